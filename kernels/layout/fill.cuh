// Fills of any layout. A thread writes squares of 2 x 2, which are what one counter's random numbers cover: so the
// values do not depend on the layout, and in either order they are stored in pairs.
#pragma once

#include "random.cuh"

struct Half {
    uint16_t bits;
};
struct Bfloat {
    uint16_t bits;
};

// Rounds to nearest. Integers arrive whole, and saturate.
template <class Part, class Real> __device__ void convert(Real x, Part &to) { to = Part(x); }
template <class Real> __device__ void convert(Real x, uint8_t &to) { to = min(max(int(x), 0), 255); }
template <class Real> __device__ void convert(Real x, int8_t &to) { to = min(max(int(x), -128), 127); }
template <class Real> __device__ void convert(Real x, Half &to) {
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(to.bits) : "f"(float(x)));
}
template <class Real> __device__ void convert(Real x, Bfloat &to) {
    const uint32_t bits = __float_as_uint(float(x));
    to.bits = x != x ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

template <class Part, int PARTS> struct Number {
    Part parts[PARTS];
};

template <int BYTES> struct WordOf {
    using Type = uint4;
};
template <> struct WordOf<2> {
    using Type = uint16_t;
};
template <> struct WordOf<4> {
    using Type = uint32_t;
};
template <> struct WordOf<8> {
    using Type = uint2;
};

// The same value, which the compiler then keeps in registers. Left alone, it works it out again in each turn of a loop.
__device__ inline uint64_t kept(uint64_t value) {
    asm volatile("" : "+l"(value));
    return value;
}

// Writes two neighbours, as whole words if they are aligned.
template <class T> struct PairWriter {
    using Word = typename WordOf<2 * sizeof(T)>::Type;
    T *target;
    bool is_aligned = uintptr_t(target) % sizeof(Word) == 0;

    __device__ void write(const T (&pair)[2]) const {
        if (is_aligned) {
            Word words[sizeof(pair) / sizeof(Word)];
            memcpy(words, pair, sizeof(pair));
#pragma unroll
            for (int n = 0; n < int(sizeof(pair) / sizeof(Word)); n++)
                __stwb(reinterpret_cast<Word *>(target) + n, words[n]);
        } else {
            target[0] = pair[0], target[1] = pair[1];
        }
    }
};

// A square's first element, and its number when the squares are counted row by row.
struct Corner {
    uint64_t i, j, number;
};

// Writes what `make` gives for each of this thread's squares. They lie along two lines, y and y + 1.
template <class T, bool SPARES_DIAGONAL, class Make> __device__ void each_square(const FillArguments &args, Make make) {
    const auto [axis, bits] = args.sweep;
    const Axis &fast = args.plane.axes[axis], &slow = args.plane.axes[1 - axis];
    const unsigned lanes = 1 << bits, chunk = blockIdx.x % args.chunks, band = blockIdx.x / args.chunks;
    const uint64_t y = 2 * (uint64_t(band) * (LAYOUT_THREADS >> bits) + (threadIdx.x >> bits));
    const uint64_t first = 2 * (uint64_t(chunk) * lanes * args.steps + (threadIdx.x & (lanes - 1)));
    if (y >= slow.len || first >= fast.len) return;

    const uint64_t across = (args.plane.axes[1].len + 1) / 2, numbers = kept(axis ? lanes : lanes * across);
    const Corner origin = {axis ? y : first, axis ? first : y};
    Corner corner = {origin.i, origin.j, origin.i / 2 * across + origin.j / 2};
    // Two elements of each line.
    const auto next = [&](T(&pairs)[2][2]) {
        T square[2][2];
        make(corner, square);
        pairs[0][0] = square[0][0], pairs[0][1] = axis ? square[0][1] : square[1][0];
        pairs[1][1] = square[1][1], pairs[1][0] = axis ? square[1][0] : square[0][1];
        corner = {corner.i + (axis ? 0 : 2 * lanes), corner.j + (axis ? 2 * lanes : 0), corner.number + numbers};
    };
    // A last line stands in for the one that it lacks, and is written after it.
    T *const start = reinterpret_cast<T *>(args.plane.start);
    const bool has_two_lines = y + 1 < slow.len;
    T *const lines[2] = {start + slow.at(y), start + slow.at(y + has_two_lines)};
    const uint64_t end = min(fast.len, first + 2 * lanes * args.steps);
    T pairs[2][2];

    // Nearly all squares are whole, and at even distances.
    const bool meets_diagonal = SPARES_DIAGONAL && first <= y && y < end;
    const auto whole_from = [&](uint64_t x) { return unsigned(end - 1 - x + 2 * lanes - 1) >> (bits + 1); };
    const unsigned whole = args.advance && !meets_diagonal ? whole_from(first) : 0;
    // Warps on one pair of lines keep in step for as long as the last thread has work. Where the lines are not aligned
    // they share sectors, whose parts must meet in the cache.
    const uint64_t last = first | (2 * lanes - 2);
    const bool is_in_step = !SPARES_DIAGONAL && args.advance && lanes == LAYOUT_THREADS && last < fast.len;
    const unsigned alone = whole - (is_in_step ? whole_from(last) : 0);
    const uint64_t offset = fast.at(first);
    PairWriter<T> writers[2] = {{lines[0] + offset}, {lines[1] + offset}};
#pragma unroll 1
    for (unsigned left = whole; left > 0; left--) {
        next(pairs);
        if (left > alone) __syncthreads();
        writers[1].write(pairs[1]);
        writers[0].write(pairs[0]);
        writers[0].target += args.advance, writers[1].target += args.advance;
    }
#pragma unroll 1
    for (uint64_t x = first + 2 * lanes * whole; x < end; x += 2 * lanes) {
        next(pairs);
        const uint64_t here = fast.at(x), beside = fast.at(x + 1);
        const bool has_two = x + 1 < end, is_wanted = !SPARES_DIAGONAL || x != y;
        if (is_wanted) lines[0][here] = pairs[0][0];
        if (has_two) lines[0][beside] = pairs[0][1];
        if (has_two_lines) lines[1][here] = pairs[1][0];
        if (has_two_lines && has_two && is_wanted) lines[1][beside] = pairs[1][1];
    }
}

// `Real` is the type in which random numbers are drawn.
template <class Part, int PARTS, class Real, Rule RULE> __device__ void fill_randomly(const FillArguments &args) {
    using T = Number<Part, PARTS>;
    const Distribution<RULE, Real> distribution(args.recipe);
    each_square<T, false>(args, [&](Corner corner, T(&square)[2][2]) {
        Real numbers[4 * PARTS];
        distribution.draw(args.recipe.keys, corner.number, numbers);
#pragma unroll
        for (int n = 0; n < 4 * PARTS; n++) convert(numbers[n], square[n / PARTS / 2][n / PARTS % 2].parts[n % PARTS]);
    });
}

template <class Part, int PARTS> __device__ void fill_regularly(const FillArguments &args) {
    using T = Number<Part, PARTS>;
    const Recipe &recipe = args.recipe;
    T value;
    memcpy(&value, recipe.bytes, sizeof(T));
    const auto constant = [&](Corner, T(&square)[2][2]) {
        square[0][0] = square[0][1] = square[1][0] = square[1][1] = value;
    };
    if (recipe.rule == Rule::Constant) return each_square<T, false>(args, constant);
    if (recipe.rule == Rule::OffDiagonal) return each_square<T, true>(args, constant);
    if (recipe.rule == Rule::OnlyDiagonal) {
        const uint64_t n = uint64_t(blockIdx.x) * LAYOUT_THREADS + threadIdx.x;
        if (n < min(args.plane.axes[0].len, args.plane.axes[1].len)) args.plane.at<T>(n, n) = value;
        return;
    }
    const uint64_t ahead = recipe.rule == Rule::Sequential ? args.plane.axes[1].len : 0;
    each_square<T, false>(args, [&](Corner corner, T(&square)[2][2]) {
        const auto &[start, down, across] = recipe.terms;
#pragma unroll
        for (int n = 0; n < 4 * PARTS; n++) {
            const int row = n / PARTS / 2, col = n / PARTS % 2, p = n % PARTS;
            const double left = times_plus(double(corner.i) + row, down[p], start[p]);
            const double steps = double((corner.i + row) * ahead + corner.j + col);
            convert(times_plus(steps, across[p], left), square[row][col].parts[p]);
        }
    });
}

// A constant over runs of bytes, one for each row of the plane. The pattern is that of any aligned 16 of them.
__device__ inline void fill_runs(const FillArguments &args) {
    char *const run = args.plane.start + args.plane.axes[0].at(blockIdx.x / args.chunks);
    const uintptr_t start = uintptr_t(run), end = start + args.plane.axes[1].len;
    uint4 word;
    memcpy(&word, args.recipe.bytes, 16);
#pragma unroll
    for (int n = 0; n < 4; n++) {
        const uint64_t index = (uint64_t(blockIdx.x % args.chunks) * 4 + n) * LAYOUT_THREADS + threadIdx.x;
        const uintptr_t at = (start / 16 + index) * 16;
        char *target = run + (at - start);
        if (start <= at && at + 16 <= end) {
            *reinterpret_cast<uint4 *>(target) = word;
        } else {
#pragma unroll 1
            for (int byte = at < start ? start - at : 0; byte < 16 && at + byte < end; byte++)
                target[byte] = args.recipe.bytes[byte];
        }
    }
}
