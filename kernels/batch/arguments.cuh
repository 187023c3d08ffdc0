// What the host passes to the kernels of batches. src/gpu/batch/arguments.rs declares the same structures.
#pragma once

#include "../arguments.cuh"

// The threads of a solve's block, and the most of a product's.
constexpr int BATCH_THREADS = 256;
// A thread holds this many rows of one member's output.
constexpr int HELD_ROWS = 4;

// Divides numbers below 2¹⁶ with one multiplication.
struct Divisor {
    uint32_t value, magic;

    __device__ int quotient(int n) const { return __umulhi(2 * n, magic); }
    __device__ int remainder(int n) const { return n - quotient(n) * value; }
};

// Which end of each line lies beyond the diagonal, and need not be copied.
enum class Trim : int32_t { Nothing, Head, Tail };

// One operand of a batch, and the room for a block's tiles of it. All distances are in bytes.
struct Members {
    char *origin;
    int64_t line_stride, member_stride;
    // Whether the contiguous lines are columns. They are the same in shared memory.
    int32_t down, conjugate;
    Trim trim;
    // The bytes of one access: 4, 8 or 16.
    int32_t unit;
    // The units in a line of a tile, and its lines.
    Divisor units, lines;
    // In shared memory: where the first tile starts, and the distances between lines and between tiles.
    int32_t offset, pitch, size;
};
static_assert(sizeof(Members) == 72);

// out = alpha L Rᵀ + beta out, or out = alpha L⁻¹ out. A block has the same tile of several members.
struct BatchArguments {
    Members left, right, out;
    Scalar alpha, beta;
    int64_t count;
    int32_t rows, cols, depth;
    // The members of a block, and the tiles of a member.
    int32_t together, tiles_down, tiles;
    // The threads that share a tile, along its two sides, and the values of k that it has room for.
    Divisor threads_down, threads_across;
    int32_t tile_depth;
    int32_t upper, unit_diagonal;
};
static_assert(sizeof(BatchArguments) == 312);
