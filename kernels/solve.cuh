// Forward substitution on one diagonal block.
//
// A warp keeps one or two columns of B in registers, lane l holding rows l, l + 32, and so on. Each row in turn is
// broadcast by a shuffle, divided by its pivot and subtracted from the rows below it.
#pragma once

#include "number.cuh"

constexpr int SOLVE_THREADS = 256;

// How the pivots are applied.
enum class Pivots { Reciprocals, Divisors };

// A's diagonal, and the strip of its columns that is in use.
template <class T> struct Triangle {
    static constexpr int STRIP = 16, EACH = TILE * STRIP / SOLVE_THREADS;
    T pivots[TILE];
    T strip[STRIP][TILE + 1];
};

// Brings the strips of A into shared memory. The next one travels through registers while this one is used.
template <class T> struct StripLoader {
    static constexpr int STRIP = Triangle<T>::STRIP, EACH = Triangle<T>::EACH;
    // This thread's first element of a strip, and the step to its next. Neighbouring threads read neighbours in memory.
    int i, k, di, dk;
    T next[EACH];

    __device__ explicit StripLoader(const SolveArguments &args) {
        const bool down = llabs(args.a.row_stride) == 1;
        i = down ? threadIdx.x % TILE : threadIdx.x / STRIP, di = down ? 0 : SOLVE_THREADS / STRIP;
        k = down ? threadIdx.x / TILE : threadIdx.x % STRIP, dk = down ? SOLVE_THREADS / TILE : 0;
    }

    __device__ void fetch(const SolveArguments &args, int first_k) {
        const T *from = &args.a.at<T>(i, first_k + k);
        const int64_t step = di * args.a.row_stride + dk * args.a.col_stride;
#pragma unroll
        for (int n = 0; n < EACH; n++, from += step) {
            next[n] = first_k + k + n * dk < i + n * di && i + n * di < args.rows ? *from : T{};
        }
    }

    __device__ void deliver(const SolveArguments &args, Triangle<T> &a) const {
        __syncthreads();
#pragma unroll
        for (int n = 0; n < EACH; n++) a.strip[k + n * dk][i + n * di] = conjugate_if(next[n], args.conjugate);
        __syncthreads();
    }
};

template <Pivots PIVOTS, class T> __device__ T pivoted(const SolveArguments &args, T x, T pivot) {
    return args.unit ? x : PIVOTS == Pivots::Reciprocals ? x * pivot : divide(x, pivot);
}

// Rows past the last are zeros with a pivot of one, and no stored row depends on them.
template <class T, int COLS, Pivots PIVOTS>
__device__ void substitute(const SolveArguments &args, Triangle<T> &a, StripLoader<T> &loader) {
    constexpr int SLOTS = TILE / 32, STRIP = Triangle<T>::STRIP, UNROLL = PIVOTS == Pivots::Reciprocals ? 4 : 1;
    const int lane = threadIdx.x % 32, first_col = (blockIdx.x * SOLVE_THREADS + threadIdx.x) / 32 * COLS;
    T x[SLOTS][COLS] = {};
    const auto each_element = [&](auto visit) {
#pragma unroll
        for (int n = 0; n < SLOTS * COLS; n++) {
            const int i = n / COLS * 32 + lane, j = first_col + n % COLS;
            if (i < args.rows && j < args.cols) visit(x[n / COLS][n % COLS], args.b.at<T>(i, j), i);
        }
    };
    each_element([](T &held, const T &stored, int) { held = stored; });
    if (!equals(args.alpha, 1)) each_element([&](T &held, T &, int) { held = held * Element<T>::from(args.alpha); });

#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++) {
#pragma unroll 1
        for (int first_k = slot * 32; first_k < min(args.rows, slot * 32 + 32); first_k += STRIP) {
            loader.deliver(args, a);
            loader.fetch(args, first_k + STRIP);
#pragma unroll UNROLL
            for (int k = 0; k < STRIP; k++) {
                const int owner = first_k % 32 + k;
#pragma unroll
                for (int c = 0; c < COLS; c++) {
                    const T solved = pivoted<PIVOTS>(args, from_lane(x[slot][c], owner), a.pivots[first_k + k]);
#pragma unroll
                    for (int below = slot; below < SLOTS; below++) {
                        const T updated = subtract_product(x[below][c], a.strip[k][below * 32 + lane], solved);
                        if (below > slot || lane > owner) x[below][c] = updated;
                    }
                }
            }
        }
    }
    each_element([&](T &held, T &stored, int i) { stored = pivoted<PIVOTS>(args, held, a.pivots[i]); });
}

template <class T, int COLS> __device__ void solve_columns(const SolveArguments &args, Triangle<T> &a) {
    StripLoader<T> loader(args);
    loader.fetch(args, 0);
    const int i = threadIdx.x;
    const T diagonal = i < args.rows && !args.unit ? conjugate_if(args.a.at<T>(i, i), args.conjugate) : T{1};
    if (__syncthreads_and(has_safe_reciprocal(diagonal))) {
        if (i < TILE) a.pivots[i] = T{1} / diagonal;
        substitute<T, COLS, Pivots::Reciprocals>(args, a, loader);
    } else {
        if (i < TILE) a.pivots[i] = diagonal;
        substitute<T, COLS, Pivots::Divisors>(args, a, loader);
    }
}

// A warp takes one column, for the shortest chain, unless the grid is too small for that.
template <class T> __device__ void solve(const SolveArguments &args) {
    __shared__ Triangle<T> a;
    if (gridDim.x * SOLVE_THREADS / 32 >= args.cols) {
        solve_columns<T, 1>(args, a);
    } else {
        solve_columns<T, 2>(args, a);
    }
}

#define SOLVE_KERNEL(name, T)                                                                                          \
    extern "C" __global__ void __launch_bounds__(SOLVE_THREADS, 2) name(const SolveArguments args) { solve<T>(args); }
