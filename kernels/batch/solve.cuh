// Many small solves, by forward substitution on HELD_ROWS rows at a time.
//
// Threads are numbered by their rows first, so that whole warps solve, and then retire, together.
#pragma once

#include "tiles.cuh"

// Right wherever `has_safe_reciprocal` holds, since the square is then in range.
template <class R> __device__ R safe_reciprocal(R x) { return 1 / x; }
template <class R> __device__ Complex<R> safe_reciprocal(Complex<R> x) {
    return conjugate_if(x, true) * (1 / (x.re * x.re + x.im * x.im));
}

// Replaces the block's diagonals by their reciprocals, unless one of those is unsafe.
template <class T> __device__ bool invert_diagonals(const BatchArguments &args, int members) {
    const auto each = [&](auto visit) {
#pragma unroll 1
        for (int n = threadIdx.x; n < members * args.left.lines.value; n += BATCH_THREADS) {
            const int i = args.left.lines.remainder(n);
            if (i < args.rows) visit(Held<T>(args.left, args.left.lines.quotient(n)).slot(i, i).value);
        }
    };
    bool safe = true;
    each([&](T diagonal) { safe &= has_safe_reciprocal(diagonal); });
    if (!__syncthreads_and(safe)) return false;
    each([](T &diagonal) { diagonal = safe_reciprocal(diagonal); });
    __syncthreads();
    return true;
}

// One thread's part of a member.
template <class T, int COLS> struct SmallSolve {
    const BatchArguments &args;
    Held<T> a, b;
    int top, first_col;

    // Rows past the last repeat it, and no stored row depends on them.
    __device__ int row(int i) const { return min(top + i, args.rows - 1); }
    __device__ int col(int j) const { return first_col + j * args.threads_across.value; }

    // Makes an upper triangle a lower one.
    __device__ void reverse() {
        a.start += (args.rows - 1) * (a.row_stride + a.col_stride), b.start += (args.rows - 1) * b.row_stride;
        a.row_stride *= -1, a.col_stride *= -1, b.row_stride *= -1;
    }

    __device__ T scaled(int i, int j) const {
        return equals(args.alpha, 1) ? b.get(i, j) : b.get(i, j) * Element<T>::from(args.alpha);
    }

    // Every thread of the block must call this, or else the next.
    __device__ void by_reciprocals(bool works) const {
        T x[HELD_ROWS][COLS];
#pragma unroll
        for (int n = 0; n < HELD_ROWS * COLS; n++) {
            if (works) x[n / COLS][n % COLS] = scaled(row(n / COLS), col(n % COLS));
        }
#pragma unroll 1
        for (int k = 0; k < args.rows; k += HELD_ROWS) {
            if (works && top == k) solve(x);
            __syncthreads();
            if (works && top > k) eliminate(x, k);
        }
    }

    // The threads of the first rows solve whole columns, slowly.
    __device__ void by_division(bool works) const {
#pragma unroll 1
        for (int n = 0; works && top == 0 && n < COLS * args.rows; n++) {
            const int i = n / COLS, j = col(n % COLS);
            T x = scaled(i, j);
#pragma unroll 1
            for (int k = 0; k < i; k++) x = subtract_product(x, a.get(i, k), b.get(k, j));
            b.set(i, j, x / a.get(i, i));
        }
        __syncthreads();
    }

  private:
    // Leaves this thread's rows of the solution in shared memory.
    __device__ void solve(T (&x)[HELD_ROWS][COLS]) const {
#pragma unroll
        for (int i = 0; i < HELD_ROWS; i++) {
#pragma unroll
            for (int k = 0; k < i; k++) subtract(x[i], a.get(row(i), row(k)), x[k]);
            const T pivot = a.get(row(i), row(i));
#pragma unroll
            for (int j = 0; j < COLS; j++) x[i][j] = args.unit_diagonal ? x[i][j] : x[i][j] * pivot;
        }
#pragma unroll
        for (int n = 0; n < HELD_ROWS * COLS; n++) {
            if (top + n / COLS < args.rows) b.set(top + n / COLS, col(n % COLS), x[n / COLS][n % COLS]);
        }
    }

    // Takes away the solved rows that start at `first_k`.
    __device__ void eliminate(T (&x)[HELD_ROWS][COLS], int first_k) const {
#pragma unroll
        for (int k = first_k; k < first_k + HELD_ROWS; k++) {
            T solved[COLS];
#pragma unroll
            for (int j = 0; j < COLS; j++) solved[j] = b.get(k, col(j));
#pragma unroll
            for (int i = 0; i < HELD_ROWS; i++) subtract(x[i], a.get(row(i), k), solved);
        }
    }

    static __device__ void subtract(T (&x)[COLS], T weight, const T (&solved)[COLS]) {
#pragma unroll
        for (int j = 0; j < COLS; j++) x[j] = subtract_product(x[j], weight, solved[j]);
    }
};

template <class T> __device__ void solve_batch(const BatchArguments &args) {
    constexpr int COLS = HELD_COLS<T>;
    const Group<T> group(args);
    const Stretch rows{0, args.rows}, cols = Stretch::piece(group.tile, args.threads_across.value * COLS, args.cols);
    group.fetch(args.left, rows, rows);
    group.fetch(args.out, rows, cols);

    const unsigned line = args.threads_across.quotient(threadIdx.x), together = args.together;
    const int member = line % together, top = line / together * HELD_ROWS;
    const int first_col = args.threads_across.remainder(threadIdx.x);
    const bool works = member < group.count && top < args.rows;
    SmallSolve<T, COLS> solve{args, {args.left, member}, {args.out, member}, top, first_col};
    if (args.upper) solve.reverse();

    await_tiles();
    group.conjugate(args.left);
    if (args.unit_diagonal || invert_diagonals<T>(args, group.count)) {
        solve.by_reciprocals(works);
    } else {
        solve.by_division(works);
    }
    group.store(args.out, rows, cols);
}
