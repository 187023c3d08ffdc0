// Many small products. The factors' tiles share their room with the output's, which follows them.
#pragma once

#include "../plain.cuh"
#include "tiles.cuh"

// One thread's COUNT rows of a factor. They are spread so that its neighbours read the neighbouring 16 bytes, or lines.
template <class T, int COUNT> struct Factor {
    static constexpr int RUN = Run<T>::LENGTH;
    const Members &source;
    Held<T> tile;
    int thread, threads;

    __device__ int row(int n, bool down) const {
        return down ? (thread + n / RUN * threads) * RUN + n % RUN : thread + n * threads;
    }
    __device__ int row(int n) const { return row(n, source.down); }
    __device__ T get(int n, int k) const { return tile.get(row(n), k); }

    // RUN values of k, from `first_k` on.
    template <bool DOWN> __device__ void read(int first_k, T (&values)[RUN][COUNT]) const {
#pragma unroll
        for (int n = 0; n < COUNT; n++) {
            const int i = DOWN ? n / RUN * RUN : n, k = DOWN ? n % RUN : 0;
            const int line = DOWN ? first_k + k : row(i, DOWN), along = DOWN ? row(i, DOWN) : first_k;
            const int byte = tile.start + line * source.pitch + along * sizeof(T);
            const auto run = *reinterpret_cast<const Run<T> *>(room + byte);
#pragma unroll
            for (int e = 0; e < RUN; e++) values[DOWN ? k : e][DOWN ? i + e : i] = run.at[e];
        }
    }
};

template <class T, int COLS> struct SmallProduct {
    static constexpr int RUN = Run<T>::LENGTH;
    Factor<T, HELD_ROWS> left;
    Factor<T, COLS> right;
    T sums[COLS][HELD_ROWS] = {};

    __device__ void add_term(const T (&l)[HELD_ROWS], const T (&r)[COLS]) {
#pragma unroll
        for (int n = 0; n < COLS * HELD_ROWS; n++) {
            T &sum = sums[n / HELD_ROWS][n % HELD_ROWS];
            sum = subtract_product(sum, -l[n % HELD_ROWS], r[n / HELD_ROWS]);
        }
    }

    template <bool LEFT_DOWN, bool RIGHT_DOWN> __device__ void add_runs(int depth) {
        // Unrolling more would spill.
        constexpr int UNROLL = sizeof(T) == 8 ? 1 : 2;
#pragma unroll UNROLL
        for (int k = 0; k + RUN <= depth; k += RUN) {
            T l[RUN][HELD_ROWS], r[RUN][COLS];
            left.template read<LEFT_DOWN>(k, l);
            right.template read<RIGHT_DOWN>(k, r);
#pragma unroll
            for (int e = 0; e < RUN; e++) add_term(l[e], r[e]);
        }
    }

    __device__ void add(int depth) {
        if (left.source.down) {
            right.source.down ? add_runs<true, true>(depth) : add_runs<true, false>(depth);
        } else {
            right.source.down ? add_runs<false, true>(depth) : add_runs<false, false>(depth);
        }
#pragma unroll 1
        for (int k = depth / RUN * RUN; k < depth; k++) {
            T l[HELD_ROWS], r[COLS];
#pragma unroll
            for (int i = 0; i < HELD_ROWS; i++) l[i] = left.get(i, k);
#pragma unroll
            for (int j = 0; j < COLS; j++) r[j] = right.get(j, k);
            add_term(l, r);
        }
    }

    __device__ void update(const BatchArguments &args, Held<T> out) const {
        const T alpha = Element<T>::from(args.alpha), beta = Element<T>::from(args.beta);
        const bool overwrite = equals(args.beta, 0), keep = Element<T>::PARTS == 2 && equals(args.beta, 1);
#pragma unroll
        for (int n = 0; n < COLS * HELD_ROWS; n++) {
            const int i = left.row(n % HELD_ROWS), j = right.row(n / HELD_ROWS);
            const T old = overwrite ? T{} : out.get(i, j);
            out.set(i, j, alpha * sums[n / HELD_ROWS][n % HELD_ROWS] + (keep ? old : old * beta));
        }
    }
};

template <class T> __device__ void multiply_batch(const BatchArguments &args) {
    constexpr int COLS = HELD_COLS<T>;
    const Group<T> group(args);
    const int down = args.threads_down.value, across = args.threads_across.value;
    const Stretch rows = Stretch::piece(group.tile % unsigned(args.tiles_down), down * HELD_ROWS, args.rows);
    const Stretch cols = Stretch::piece(group.tile / unsigned(args.tiles_down), across * COLS, args.cols);
    int column = args.threads_down.quotient(threadIdx.x), row = args.threads_down.remainder(threadIdx.x);
    if ((down | across) % 2 == 0) {
        // As in plain.cuh, each four lanes cover 2 x 2.
        const int pair = args.threads_down.remainder(threadIdx.x / 2);
        column = args.threads_down.quotient(threadIdx.x / 2) * 2 + pair % 2, row = (pair & ~1) + threadIdx.x % 2;
    }
    const int member = args.threads_across.quotient(column);
    SmallProduct<T, COLS> product{{args.left, {args.left, member}, row, down},
                                  {args.right, {args.right, member}, args.threads_across.remainder(column), across}};

#pragma unroll 1
    for (int k = 0; k < args.depth; k += args.tile_depth) {
        const Stretch depth{k, min(args.tile_depth, args.depth - k)};
        group.fetch(args.left, rows, depth);
        group.fetch(args.right, cols, depth);
        await_tiles();
        group.conjugate(args.left), group.conjugate(args.right);
        if (member < group.count) product.add(depth.count);
        __syncthreads();
    }
    if (!equals(args.beta, 0)) {
        group.fetch(args.out, rows, cols);
        await_tiles();
    }
    if (member < group.count) product.update(args, {args.out, member});
    __syncthreads();
    group.store(args.out, rows, cols);
}
