// What every product kernel shares: the sums that a thread holds, and how they are stored.
#pragma once

#include "job.cuh"
#include "number.cuh"

// COUNT indices, in runs of RUN that start STEP apart.
template <int COUNT_, int RUN, int STEP> struct Spread {
    static constexpr int COUNT = COUNT_;
    int first;
    __device__ int operator[](int n) const { return first + n / RUN * STEP + n % RUN; }
};

// The sums that one thread holds. Its rows come in adjacent pairs, so it has both parts of a complex number.
template <class Real, class Rows, class Cols> struct Sums {
    Rows rows;
    Cols cols;
    Real at[Cols::COUNT][Rows::COUNT] = {};

    // Adds one step with ordinary arithmetic, leaving out the other triangle of L so that its zeros meet no infinity.
    template <class Format>
    __device__ void add_carefully(const MultiplyArguments &args, const Job &job, int step, const char *left,
                                  const char *right) {
        const int shift = args.parts - 1;
        const Format l(left, Role::Left), r(right, Role::Right);
#pragma unroll 1
        for (int k = 0; k < DEPTH; k++) {
            const int last_row = args.triangular ? ((step * DEPTH + k) >> shift) - args.left_diagonal - job.row : TILE;
            Real factors[Cols::COUNT];
#pragma unroll
            for (int j = 0; j < Cols::COUNT; j++) factors[j] = r.read(cols[j], k);
#pragma unroll
            for (int i = 0; i < Rows::COUNT; i++) {
                const Real x = l.read(rows[i], k);
#pragma unroll
                for (int j = 0; j < Cols::COUNT; j++) {
                    if (rows[i] >> shift <= last_row) at[j][i] = fma(x, factors[j], at[j][i]);
                }
            }
        }
    }

    // Leaves this warp's share of a tile in memory. The last to arrive adds the shares up in a fixed order, and alone
    // gets true.
    __device__ bool combine(const MultiplyArguments &args, const Job &job) {
        constexpr int EACH = Cols::COUNT * Rows::COUNT, THREADS = TILE * TILE / EACH, RUN = 16 / sizeof(Real);
        uint4 *const shares = reinterpret_cast<uint4 *>(args.tail.arrivals + ARRIVALS) +
                              job.shared_tile * args.tail.shares * (TILE * TILE / RUN) + threadIdx.x;
        const auto slot = [&](int share, int n) { return shares + (share * EACH + n) / RUN * THREADS; };
#pragma unroll
        for (int n = 0; n < EACH; n += RUN) {
            uint4 run;
            memcpy(&run, &at[n / Rows::COUNT][n % Rows::COUNT], sizeof run);
            __stcg(slot(job.share, n), run);
        }
        __threadfence();
        __syncwarp();
        // The counter wraps to zero for the next launch.
        uint32_t *const counter = args.tail.arrivals + (job.shared_tile * THREADS + threadIdx.x) / 32;
        const int before = threadIdx.x % 32 == 0 ? atomicInc(counter, args.tail.shares - 1) : 0;
        if (from_lane(before, 0) < args.tail.shares - 1) return false;
        __threadfence();

        *this = {rows, cols};
#pragma unroll 1
        for (int share = 0; share < args.tail.shares; share++) {
#pragma unroll
            for (int n = 0; n < EACH; n += RUN) {
                const uint4 run = __ldcg(slot(share, n));
                Real values[RUN];
                memcpy(values, &run, sizeof run);
#pragma unroll
                for (int e = 0; e < RUN; e++) at[n / Rows::COUNT][n % Rows::COUNT + e] += values[e];
            }
        }
        return true;
    }

    __device__ void store(const MultiplyArguments &args, const Job &job) const {
        if (args.parts == 2) {
            store_as<Complex<Real>>(args, job.row, job.col, job.has_terms);
        } else {
            store_as<Real>(args, job.row, job.col, job.has_terms);
        }
    }

    // out = alpha sums + beta out, in the tile that starts at (first_row, first_col).
    template <class T>
    __device__ void store_as(const MultiplyArguments &args, int first_row, int first_col, bool has_terms) const {
        constexpr int PARTS = Element<T>::PARTS, COUNT = Rows::COUNT / PARTS;
        struct alignas(2 * sizeof(Real)) Pair {
            T at[2 / PARTS];
        };
        // An empty sum does not meet alpha, which may be infinite.
        const T alpha = has_terms ? Element<T>::from(args.alpha) : T{}, beta = Element<T>::from(args.beta);
        const bool overwrite = equals(args.beta, 0), real_beta = args.hermitian || equals(args.beta, 1);
        const auto update = [&](T &value, int j, int i) {
            T sum;
            memcpy(&sum, &at[j][i * PARTS], sizeof(T));
            value = alpha * sum + (real_beta ? value * Real(args.beta.re) : value * beta);
        };
        // Rows are counted from this thread's first, which makes each a constant.
        const int top = first_row + rows.first / PARTS;
        const auto row = [](int i) { return Rows{0}[i * PARTS] / PARTS; };
        // Half a pair fills half a sector, which memory must read before it writes.
        const bool paired = args.out.row_stride == 1 &&
                            (uintptr_t(args.out.origin) | args.out.col_stride * sizeof(T)) % sizeof(Pair) == 0;

#pragma unroll
        for (int j = 0; j < Cols::COUNT; j++) {
            const int col = first_col + cols[j], diagonal = col - top;
            const int first = args.part == Part::Lower ? diagonal : 0;
            const int end = min(args.rows - top, args.part == Part::Upper ? diagonal + 1 : TILE);
            if (col >= args.cols) continue;
            T *const column = &args.out.at<T>(top, col);

            // All the loads come first, since one that followed a store would have to wait for it.
            const bool crosses = args.part != Part::Whole && 0 <= diagonal && diagonal <= row(COUNT - 1);
            if (paired && !crosses && first <= 0 && row(COUNT - 1) < end) {
                Pair pairs[Rows::COUNT / 2] = {};
                const auto stored = [&](int n) -> Pair & { return *reinterpret_cast<Pair *>(column + row(n * 2 / PARTS)); };
#pragma unroll
                for (int n = 0; n < Rows::COUNT / 2 && !overwrite; n++) pairs[n] = stored(n);
#pragma unroll
                for (int i = 0; i < COUNT; i++) update(pairs[i * PARTS / 2].at[i % (2 / PARTS)], j, i);
#pragma unroll
                for (int n = 0; n < Rows::COUNT / 2; n++) stored(n) = pairs[n];
                continue;
            }
            T values[COUNT] = {};
            const auto inside = [&](int i) { return first <= row(i) && row(i) < end; };
#pragma unroll
            for (int i = 0; i < COUNT && !overwrite; i++) {
                if (inside(i)) values[i] = column[row(i) * args.out.row_stride];
            }
#pragma unroll
            for (int i = 0; i < COUNT; i++) {
                update(values[i], j, i);
                const T result = real_if(values[i], args.hermitian && row(i) == diagonal);
                if (inside(i)) column[row(i) * args.out.row_stride] = result;
            }
        }
    }
};
