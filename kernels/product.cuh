// What every product kernel shares: which tile a block owns, the sums that a thread holds, and how they are stored.
#pragma once

#include "number.cuh"

// One block's share of a product: TILE x TILE real numbers of the output.
struct Job {
    // The first element of the output.
    int row, col;
    // The tiles along k.
    int first_step, end_step;
    const char *left, *right;
    // Whether any of it lies in the part that is wanted.
    bool wanted;

    __device__ Job(const MultiplyArguments &args, int index) {
        // Blocks that run together cover a patch about as tall as it is wide, whose strips they share in the L2 cache.
        constexpr int BAND = 12;
        const int height = TILE / args.parts;
        const int down = (args.rows + height - 1) / height, across = (args.cols + TILE - 1) / TILE;
        const int band = index / (BAND * across), within = index % (BAND * across);
        const int band_height = min(BAND, down - band * BAND);
        const int i = band * BAND + within % band_height, j = within / band_height;

        row = i * height;
        col = j * TILE;
        left = args.left.origin + i * args.left.strip_bytes;
        right = args.right.origin + j * args.right.strip_bytes;
        end_step = (args.depth * args.parts + DEPTH - 1) / DEPTH;
        first_step = args.triangular ? min(end_step, max(0, row + args.left_diagonal) * args.parts / DEPTH) : 0;
        wanted = args.part == Part::Lower   ? row + height + args.out_diagonal > col
                 : args.part == Part::Upper ? row + args.out_diagonal < col + TILE
                                            : true;
    }

    // Whether this step's tile of L holds zeros that stand for the other triangle.
    __device__ bool on_diagonal(const MultiplyArguments &args, int step) const {
        return args.triangular && step * DEPTH < (row + args.left_diagonal) * args.parts + TILE;
    }
};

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

    __device__ void store(const MultiplyArguments &args, const Job &job) const {
        if (args.parts == 2) {
            store_as<Complex<Real>>(args, job);
        } else {
            store_as<Real>(args, job);
        }
    }

    template <class T> __device__ void store_as(const MultiplyArguments &args, const Job &job) const {
        constexpr int PARTS = Element<T>::PARTS, COUNT = Rows::COUNT / PARTS;
        // An empty sum does not meet alpha, which may be infinite.
        const T alpha = job.first_step < job.end_step ? Element<T>::from(args.alpha) : T{};
        const T beta = Element<T>::from(args.beta);
        const bool overwrite = equals(args.beta, 0), real_beta = args.hermitian || equals(args.beta, 1);
        // Rows are counted from this thread's first, which makes each a constant.
        const int top = job.row + rows.first / PARTS;
        const auto row = [](int i) { return Rows{0}[i * PARTS] / PARTS; };
#pragma unroll
        for (int j = 0; j < Cols::COUNT; j++) {
            const int col = job.col + cols[j], diagonal = col - args.out_diagonal - top;
            const int first = args.part == Part::Lower ? diagonal : 0;
            const int end = min(args.rows - top, args.part == Part::Upper ? diagonal + 1 : TILE);
            const auto inside = [&](int i) { return first <= row(i) && row(i) < end; };
            if (col >= args.cols) continue;
            T *const column = &args.out.at<T>(top, col);

            // A load that followed a store would have to wait for it.
            T kept[COUNT] = {};
            if (!overwrite) {
#pragma unroll
                for (int i = 0; i < COUNT; i++) {
                    if (inside(i)) kept[i] = column[row(i) * args.out.row_stride];
                }
#pragma unroll
                for (T &old : kept) old = real_beta ? old * Real(args.beta.re) : old * beta;
            }
#pragma unroll
            for (int i = 0; i < COUNT; i++) {
                T sum;
                memcpy(&sum, &at[j][i * PARTS], sizeof(T));
                const T result = real_if(alpha * sum + kept[i], args.hermitian && row(i) == diagonal);
                if (inside(i)) column[row(i) * args.out.row_stride] = result;
            }
        }
    }
};
