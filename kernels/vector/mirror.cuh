// The partials of a large symmetric or Hermitian product, for which each element is read once and used twice.
//
// A block has a tile of rows and a slice of columns. A warp takes a few whole columns of that at a time: it sums each
// down its lanes at once, and keeps the sums of the rows in registers until the end.
#pragma once

#include "product.cuh"

namespace vector {

template <class R> __device__ R from_partner(R x, int distance) { return __shfl_xor_sync(~0u, x, distance); }
template <class R> __device__ Complex<R> from_partner(Complex<R> x, int distance) {
    return {from_partner(x.re, distance), from_partner(x.im, distance)};
}

template <class T> __device__ void mirror(const ProductArguments &args) {
    constexpr int ROWS = MIRROR_ROWS<T>, SLOTS = ROWS / 32, COLS = 128 / (SLOTS * sizeof(T)), WARPS = THREADS / 32;
    __shared__ T row_sums[WARPS][ROWS];
    const Columns &a = args.a;
    const Range tile = piece(blockIdx.x, ROWS) & Range{0, a.rows};
    const Range cols = a.cols_of(tile) & piece(blockIdx.y, args.slice);
    if (cols.empty()) return;
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const int64_t first_row = tile.start + lane;

    // conj(a) x is conj(a conj(x)), so the elements are used as they are stored.
    const bool conjugate_across = a.conjugate, conjugate_down = a.conjugate != (args.form == Form::Hermitian);
    T across[SLOTS]{}, x_of_row[SLOTS]{};
#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++) {
        const int64_t i = first_row + 32 * slot;
        if (i < tile.end) x_of_row[slot] = conjugate_if(args.x.get<T>(i), conjugate_down);
    }

    T *const column_sums = reinterpret_cast<T *>(args.mirrored_partials) + blockIdx.x * a.cols;
    const auto multiply = [&](int64_t first_col, int count, auto is_stored) {
        T elements[COLS][SLOTS], x_of_col[COLS], down[COLS]{};
        Walk<T> walk = Walk<T>::across(a, first_row, first_col, 1);
#pragma unroll
        for (int c = 0; c < COLS; c++) {
            const T *const top = walk.next();
            x_of_col[c] = c < count ? conjugate_if(args.x.get<T>(first_col + c), conjugate_across) : T{};
#pragma unroll
            for (int slot = 0; slot < SLOTS; slot++) elements[c][slot] = is_stored(c, slot) ? top[32 * slot] : T{};
        }
#pragma unroll
        for (int c = 0; c < COLS; c++) {
#pragma unroll
            for (int slot = 0; slot < SLOTS; slot++) {
                if (!is_stored(c, slot)) continue;
                across[slot] = across[slot] + elements[c][slot] * x_of_col[c];
                down[c] = down[c] + elements[c][slot] * x_of_row[slot];
            }
        }
#pragma unroll
        for (int distance = 16; distance > 0; distance /= 2) {
            for (T &sum : down) sum = sum + from_partner(sum, distance);
        }
#pragma unroll
        for (int c = 0; c < COLS; c++) {
            if (lane == 0 && c < count) column_sums[first_col + c] = conjugate_if(down[c], conjugate_down);
        }
    };

    // Most columns cross the whole tile, and need no mask. The others get a loop of their own.
    const Range full = tile.end - tile.start == ROWS ? a.cols_of({tile.end - 1, tile.start + 1}) & cols : Range{};
    const auto is_full = [&](int64_t first_col) { return full.start <= first_col && first_col + COLS <= full.end; };
    for (int64_t first_col = cols.start + warp * COLS; first_col < cols.end; first_col += WARPS * COLS) {
        if (is_full(first_col)) multiply(first_col, COLS, [](int, int) { return true; });
    }
    for (int64_t first_col = cols.start + warp * COLS; first_col < cols.end; first_col += WARPS * COLS) {
        if (is_full(first_col)) continue;
        const int count = min(cols.end - first_col, int64_t(COLS));
        Window windows[COLS];
#pragma unroll
        for (int c = 0; c < COLS; c++) {
            windows[c] = Window(c < count ? a.rows_of({first_col + c, first_col + c + 1}) : Range{}, first_row);
        }
        multiply(first_col, count, [&](int c, int slot) { return windows[c].has(32 * slot); });
    }

#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++) row_sums[warp][32 * slot + lane] = across[slot];
    __syncthreads();
    if (const int64_t i = tile.start + threadIdx.x; i < tile.end) {
        T sum{};
        for (const auto &sums : row_sums) sum = sum + sums[threadIdx.x];
        store(reinterpret_cast<T *>(args.partials) + blockIdx.y * a.rows + i, conjugate_if(sum, conjugate_across));
    }
}

} // namespace vector
