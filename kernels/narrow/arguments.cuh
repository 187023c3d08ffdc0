// What the host passes to the products of 16-bit and 8-bit numbers. src/gpu/narrow/arguments.rs declares the same.
#pragma once

#include "../arguments.cuh"

enum class Narrow { Bfloat16, Float16, Byte };

// A factor, as contiguous lines of bytes.
struct Lines {
    char *origin;
    int64_t pitch, bytes;
    int32_t count;
    // Whether each line is one value of k.
    int32_t down;
};

// Both factors, one for each y of the grid: copied to aligned lines, or summed along them.
struct PrepareArguments {
    Lines from[2], to[2];
    // For each line, `constant + factor * sum`, which wraps.
    uint32_t *terms[2];
    uint32_t factor[2], constant[2];
};
static_assert(sizeof(PrepareArguments) == 160);

// out = alpha L Rᵀ + beta out, or bnnm. The output's columns are contiguous.
struct NarrowArguments {
    MultiplyArguments product;
    Lines left, right;
    int32_t left_offset, right_offset, out_offset, multiplier;
};
static_assert(sizeof(NarrowArguments) == 224);

// The driver's description of a matrix for the copy engine.
struct alignas(64) TensorMap {
    uint64_t opaque[16];
};

struct MappedArguments {
    TensorMap left, right;
    NarrowArguments narrow;
    // What bnnm's offsets add to each row and to each column, padded to whole tiles.
    const uint32_t *row_terms, *col_terms;
};
static_assert(sizeof(MappedArguments) == 512);

// bnnm's result, from the sum with its offset times the multiplier.
__device__ inline uint8_t to_byte(int64_t scaled) {
    int32_t whole;
    asm("cvt.sat.s32.s64 %0, %1;" : "=r"(whole) : "l"(scaled));
    return min(max(whole, 0) + (1u << 20) >> 21, 255u);
}
