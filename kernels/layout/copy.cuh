// Copies between any two layouts. Elements are words, and keep their bits.
#pragma once

#include "arguments.cuh"

// A square goes through shared memory, so that each side is walked in the order of its own memory.
template <class Word> __device__ void copy_squares(const CopyArguments &args) {
    constexpr int SIDE = sizeof(Word) == 16 ? 32 : 64, LINES = LAYOUT_THREADS / SIDE, EACH = SIDE / LINES;
    constexpr int PITCH = SIDE + 1;
    __shared__ Word square[SIDE * PITCH];
    // For each plane and axis. They are negative past the edge.
    __shared__ int64_t offsets[2][2][SIDE];

    const unsigned t = threadIdx.x, down = (args.planes[0].axes[0].len + SIDE - 1) / SIDE;
    if (t < 4 * SIDE) {
        const unsigned plane = t / SIDE / 2, side = t / SIDE % 2;
        const Axis &axis = args.planes[plane].axes[side];
        const uint64_t index = uint64_t(side ? blockIdx.x / down : blockIdx.x % down) * SIDE + t % SIDE;
        offsets[plane][side][t % SIDE] = index < axis.len ? int64_t(axis.at(index)) : -1;
    }
    __syncthreads();

    const auto each = [&](int plane, auto visit) {
        const auto [axis, bits] = args.sweeps[plane];
        const unsigned along = (t >> bits) % SIDE, first = (t & ((1 << bits) - 1)) | (t / SIDE >> bits << bits);
        const int64_t own = offsets[plane][axis][along];
        Word *line = reinterpret_cast<Word *>(args.planes[plane].start) + own;
        const unsigned corner = axis ? along * PITCH + first : first * PITCH + along, step = axis ? 1 : PITCH;
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            const int64_t other = offsets[plane][1 - axis][first + n * LINES];
            visit(n, square[corner + n * LINES * step], line + other, (own | other) >= 0);
        }
    };
    // All the loads are in flight before the first is used.
    Word words[EACH];
    each(0, [&](int n, Word &, const Word *source, bool exists) { words[n] = exists ? *source : Word{}; });
    each(0, [&](int n, Word &staged, const Word *, bool) { staged = words[n]; });
    __syncthreads();
    each(1, [&](int, Word &staged, Word *target, bool exists) {
        if (exists) *target = staged;
    });
}

// A thread to an element, for a diagonal or for a matrix too thin to fill the squares.
template <class Word> __device__ void copy_singly(const CopyArguments &args) {
    const auto &[from, to] = args.planes;
    const uint64_t rows = to.axes[0].len, cols = to.axes[1].len,
                   n = uint64_t(blockIdx.x) * LAYOUT_THREADS + threadIdx.x;
    const uint64_t j = args.only_diagonal ? n : n / rows, i = args.only_diagonal ? n : n - j * rows;
    if (i < rows && j < cols) to.at<Word>(i, j) = from.at<Word>(i, j);
}
