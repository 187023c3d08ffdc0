// y = alpha op(A) x + beta y, for dense, banded and packed columns.
//
// A block has 2^log_height outputs, and a team of threads for each. `gather` sums their terms, in one slice of
// x if there are partials; `finish` then adds the partials in a fixed order.
#pragma once

#include "arguments.cuh"

namespace vector {

// A thread's output within its block, and its place in that output's team.
struct Seat {
    int output, member, team;

    // Neighbouring threads take neighbouring rows of the storage.
    __device__ Seat(int log_height, bool runs_down) : team(blockDim.x >> log_height) {
        output = runs_down ? threadIdx.x >> (__ffs(team) - 1) : threadIdx.x & ((1 << log_height) - 1);
        member = runs_down ? threadIdx.x & (team - 1) : threadIdx.x >> log_height;
    }
};

// The sums of each team's members, in shared memory.
template <class T> class Sums {
    T *cells;
    // Odd, to spread a team over the banks.
    int pitch;

  public:
    __device__ explicit Sums(int log_height) : pitch(1 << log_height | 1) {
        __shared__ T shared[MOST_THREADS * 3 / 2];
        cells = shared;
    }

    __device__ T &operator[](Seat seat) { return cells[seat.member * pitch + seat.output]; }

    // For the first threads of the block, the total of the output with their number.
    __device__ T total(int log_height) {
        constexpr int FAN = 8;
        const Seat seat(log_height, false);
        T sum{};
        for (int left = seat.team; left > 0; left /= FAN) {
            __syncthreads();
            const int adders = max(left / FAN, 1);
            if (seat.member < adders) {
                sum = (*this)[seat];
#pragma unroll
                for (int n = 1; n < FAN; n++) {
                    if (n < left) sum = sum + cells[(seat.member + n * adders) * pitch + seat.output];
                }
                (*this)[seat] = sum;
            }
            if (adders == 1) break;
        }
        return sum;
    }
};

__device__ inline bool is_mirrored(const ProductArguments &args) { return args.form >= Form::Symmetric; }

__device__ inline int64_t count_outputs(const ProductArguments &args) {
    return args.form == Form::Transposed ? args.a.cols : args.a.rows;
}

// The indices of x that some outputs meet, along their rows or down their columns.
__device__ inline Range terms_of(const Columns &a, bool runs_down, Range outputs) {
    return runs_down ? a.rows_of(outputs) : a.cols_of(outputs);
}

// Completes output i. The columns of a mirrored matrix leave its diagonal out, so that it is counted once.
template <class T> __device__ void conclude(const ProductArguments &args, int64_t i, T sum) {
    const auto times = [](Scalar factor, T z) { return equals(factor, 1) ? z : Element<T>::from(factor) * z; };
    T *const y = args.y.at<T>(i);
    const T old = equals(args.beta, 0) ? T{} : times(args.beta, *y);
    if (is_mirrored(args)) {
        const T diagonal = conjugate_if(*args.a.at<T>(i, i), args.a.conjugate);
        sum = sum + real_if(diagonal, args.form == Form::Hermitian) * args.x.get<T>(i);
    }
    store(y, equals(args.alpha, 0) ? old : old + times(args.alpha, sum));
}

// This thread's share of the terms of output i.
template <class T>
__device__ T sweep(const ProductArguments &args, bool runs_down, Seat seat, int64_t i, Range slice) {
    constexpr int COUNT = 2 * BATCH<T>;
    const Range own = terms_of(args.a, runs_down, {i, i + 1}) & slice;
    if (own.empty()) return {};
    // Neighbouring rows start at the same column, so that their loads coalesce.
    const int64_t leader = runs_down ? i : i & -args.in_step;
    const int64_t k = (terms_of(args.a, runs_down, {leader, i + 1}) & slice).start + seat.member;
    Walk<T> walk = runs_down ? Walk<T>::down(args.a, k, i, seat.team) : Walk<T>::across(args.a, i, k, seat.team);
    const T *x_place = args.x.at<T>(k);
    const int64_t x_step = seat.team * args.x.stride;
    // conj(a) x is conj(a conj(x)), which leaves one conjugation in the loop.
    const bool conjugate = args.a.conjugate != (runs_down && args.form == Form::Hermitian);
    T sum{};
    const auto add_terms = [&](auto load) {
        Window window(own, k);
        for (int left = own.end - k; left > 0; left -= COUNT * seat.team, window.advance(COUNT * seat.team)) {
            T a[COUNT]{}, x[COUNT]{};
#pragma unroll
            for (int n = 0; n < COUNT; n++, x_place += x_step) {
                const T *const place = walk.next();
                if (window.has(n * seat.team)) a[n] = load(place), x[n] = load(x_place);
            }
#pragma unroll
            for (int n = 0; n < COUNT; n++) sum = sum + a[n] * conjugate_if(x[n], conjugate != args.x.conjugate);
        }
    };
    // Parts of four bytes are too small to load one by one, if the addresses allow better.
    if constexpr (Element<T>::PARTS == 2 && sizeof(T) == sizeof(float2)) {
        if ((uintptr_t(args.a.origin) | uintptr_t(args.x.origin)) % sizeof(T) == 0) {
            add_terms([](const T *place) {
                const float2 pair = *reinterpret_cast<const float2 *>(place);
                return T{pair.x, pair.y};
            });
            return conjugate_if(sum, conjugate);
        }
    }
    add_terms([](const T *place) { return *place; });
    return conjugate_if(sum, conjugate);
}

// Waits for the other blocks of the cluster, if there is one. It does not order their writes.
__device__ inline void meet_cluster() {
#if __CUDA_ARCH__ >= 900
    if (__clusterSizeInBlocks() > 1) asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
#endif
}

// Has the team ask for all of a short column at once, which the memory serves faster than a piece in each round.
template <class T> __device__ void prefetch_column(const Columns &a, Seat seat, int64_t j) {
    const Range own = a.rows_of({j, j + 1});
    const int64_t i = own.start + seat.member * (128 / sizeof(T));
    if (i < own.end) asm volatile("prefetch.global.L2 [%0];" ::"l"(a.at<T>(i, j)));
}

template <class T> __device__ void gather(const ProductArguments &args) {
    const int64_t outputs = count_outputs(args);
    const Range tile = piece(blockIdx.x, 1 << args.log_height) & Range{0, outputs};
    const Range slice = piece(blockIdx.y, args.slice);
    const bool is_transposed = args.form == Form::Transposed;
    if (args.partials && (terms_of(args.a, is_transposed, tile) & slice).empty()) return;

    if (const Seat seat(args.log_height, true); args.prefetches && tile.start + seat.output < outputs) {
        prefetch_column<T>(args.a, seat, tile.start + seat.output);
    }
    Sums<T> sums(args.log_height);
#pragma unroll 1
    for (int pass = 0; pass <= int(is_mirrored(args)); pass++) {
        const bool runs_down = is_transposed || pass == 1;
        const Seat seat(args.log_height, runs_down);
        const int64_t i = tile.start + seat.output;
        T sum = i < outputs ? sweep<T>(args, runs_down, seat, i, slice) : T{};
        if (pass == 1) {
            __syncthreads();
            sum = sum + sums[seat];
        }
        sums[seat] = sum;
    }
    // This also ends the block's reading of x, which may be y.
    const T sum = sums.total(args.log_height);
    meet_cluster();
    const int64_t i = tile.start + threadIdx.x;
    if (i >= tile.end) return;
    if (args.partials) store(reinterpret_cast<T *>(args.partials) + blockIdx.y * outputs + i, sum);
    else conclude(args, i, sum);
}

// The rows of a tile of `mirror`.
template <class T> constexpr int MIRROR_ROWS = sizeof(T) == 16 ? 128 : 256;

template <class T> __device__ void finish(const ProductArguments &args) {
    const Seat seat(args.log_height, false);
    const int64_t outputs = count_outputs(args), i = (int64_t(blockIdx.x) << args.log_height) + seat.output;
    T sum{};
    // Only pieces that hold some of an output's terms are sure to have written a partial for it.
    const auto add = [&](const char *partials, Range terms, int64_t size) {
        if (!partials || terms.empty() || i >= outputs) return;
        const int last = (terms.end - 1) / size;
#pragma unroll 8
        for (int index = terms.start / size + seat.member; index <= last; index += seat.team) {
            sum = sum + reinterpret_cast<const T *>(partials)[index * outputs + i];
        }
    };
    add(args.partials, terms_of(args.a, args.form == Form::Transposed, {i, i + 1}), args.slice);
    add(args.mirrored_partials, args.a.rows_of({i, i + 1}), MIRROR_ROWS<T>);
    Sums<T> sums(args.log_height);
    sums[seat] = sum;
    sum = sums.total(args.log_height);
    if (seat.member == 0 && i < outputs) conclude(args, i, sum);
}

} // namespace vector
