// Forward substitution on one diagonal block.
//
// A warp keeps a few columns of B in registers, lane l holding rows l, l + 32, and so on. Each solved row is broadcast
// by a shuffle and subtracted from the rows below it.
#pragma once

#include "number.cuh"

constexpr int SOLVE_THREADS = 256;
constexpr int SOLVE_WARP_COLS = 4;

template <class T> struct Pivot {
    enum { One, Reciprocal, Divisor } kind;
    T value;

    // Far from both ends of the range, a reciprocal is as good as a division, and off the critical path.
    static __device__ Pivot of(T diagonal) {
        const auto size = magnitude(diagonal);
        const bool safe = sizeof(size) == 4 ? 0x1p-100f < size && size < 0x1p100f : 0x1p-990 < size && size < 0x1p990;
        return safe ? Pivot{Reciprocal, T{1} / diagonal} : Pivot{Divisor, diagonal};
    }
};

template <class T> __device__ __noinline__ T divide(T x, T divisor) { return x / divisor; }

template <class T> __device__ void solve(const SolveArguments &args) {
    constexpr int SLOTS = TILE / 32, STRIP = 16, EACH = TILE * STRIP / SOLVE_THREADS;
    // STRIP columns of A.
    __shared__ T strip[STRIP][TILE + 1];
    __shared__ Pivot<T> pivots[TILE];

    const int lane = threadIdx.x % 32;
    const int first_col = (blockIdx.x * SOLVE_THREADS + threadIdx.x) / 32 * SOLVE_WARP_COLS;
    const auto a = [&](int i, int k) { return conjugate_if(args.a.at<T>(i, k), args.conjugate); };

    // The next strip travels through registers while this one is used.
    const bool down = llabs(args.a.row_stride) == 1;
    const auto strip_row = [&](int n) { return down ? threadIdx.x % TILE : (n * SOLVE_THREADS + threadIdx.x) / STRIP; };
    const auto strip_col = [&](int n) { return down ? (n * SOLVE_THREADS + threadIdx.x) / TILE : threadIdx.x % STRIP; };
    T next[EACH];
    const auto fetch = [&](int first_k) {
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            const int i = strip_row(n), k = first_k + strip_col(n);
            next[n] = k < i && i < args.rows ? a(i, k) : T{};
        }
    };
    fetch(0);

    T x[SLOTS][SOLVE_WARP_COLS];
    const auto each_element = [&](auto visit) {
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
#pragma unroll
            for (int c = 0; c < SOLVE_WARP_COLS; c++) {
                const int i = slot * 32 + lane, j = first_col + c;
                visit(x[slot][c], args.b.at<T>(i, j), i < args.rows && j < args.cols);
            }
        }
    };
    each_element([](T &held, T &stored, bool inside) { held = inside ? stored : T{}; });
    if (!equals(args.alpha, 1)) each_element([&](T &held, T &, bool) { held = held * Element<T>::from(args.alpha); });
    if (threadIdx.x < args.rows) {
        pivots[threadIdx.x] = args.unit ? Pivot<T>{Pivot<T>::One} : Pivot<T>::of(a(threadIdx.x, threadIdx.x));
    }

#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++) {
#pragma unroll 1
        for (int first_k = slot * 32; first_k < min(args.rows, slot * 32 + 32); first_k += STRIP) {
            __syncthreads();
#pragma unroll
            for (int n = 0; n < EACH; n++) strip[strip_col(n)][strip_row(n)] = next[n];
            __syncthreads();
            fetch(first_k + STRIP);
#pragma unroll 2
            for (int k = first_k; k < min(args.rows, first_k + STRIP); k++) {
                const Pivot<T> pivot = pivots[k];
                T solved[SOLVE_WARP_COLS];
#pragma unroll
                for (int c = 0; c < SOLVE_WARP_COLS; c++) solved[c] = from_lane(x[slot][c], k % 32);
                if (pivot.kind == Pivot<T>::Reciprocal) {
                    for (T &value : solved) value = value * pivot.value;
                } else if (pivot.kind == Pivot<T>::Divisor) {
                    for (T &value : solved) value = divide(value, pivot.value);
                }
#pragma unroll
                for (int below = slot; below < SLOTS; below++) {
                    const T factor = strip[k - first_k][below * 32 + lane];
#pragma unroll
                    for (int c = 0; c < SOLVE_WARP_COLS; c++) {
                        T &held = x[below][c];
                        if (below > slot || lane > k % 32) held = held - factor * solved[c];
                        if (below == slot && lane == k % 32) held = solved[c];
                    }
                }
            }
        }
    }
    each_element([](T &held, T &stored, bool inside) {
        if (inside) stored = held;
    });
}

#define SOLVE_KERNEL(name, T)                                                                                          \
    extern "C" __global__ void __launch_bounds__(SOLVE_THREADS) name(const SolveArguments args) { solve<T>(args); }
