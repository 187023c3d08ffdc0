// What the host passes to each kernel. src/gpu/arguments.rs declares the same structures.
#pragma once

#include <stdint.h>

// A packed operand is a grid of tiles of TILE x DEPTH real numbers. A strip is one row of that grid.
constexpr int TILE = 128;
constexpr int DEPTH = 32;
// Each tile ends in a summary of its values, padded so that the next tile is aligned.
constexpr int SUMMARY_BYTES = 128;

// A matrix in GPU memory. The strides count elements, and may be negative.
struct View {
    char *origin;
    int64_t row_stride, col_stride;

    template <class T> __device__ T &at(int64_t i, int64_t j) const {
        return reinterpret_cast<T *>(origin)[i * row_stride + j * col_stride];
    }
};

struct Packed {
    char *origin;
    int64_t strip_bytes;
};

struct Scalar {
    double re, im;
};

// Which elements of a matrix are stored, and what the others are.
enum class Structure : int32_t { General, SymmetricLower, HermitianLower, Upper, UnitUpper, StrictlyLower };

// The left operand of C = L Rᵀ spans the rows of C, and the right one its columns.
enum class Role : int32_t { Left, Right };

enum class Part : int32_t { Whole, Lower, Upper };

// The tiles of a last wave that would leave multiprocessors idle are each shared among several jobs, along k.
struct Tail {
    // A counter for each warp of each shared tile, and then a tile of partial sums for each of their jobs.
    uint32_t *arrivals;
    int32_t whole_tiles, shares;
};
constexpr int ARRIVALS = 2048;

// Packs `rows` x `depth` elements of the source, starting at its column `first_k`.
struct PackArguments {
    View source;
    Packed packed;
    // Cleared, unless null.
    uint32_t *arrivals;
    int32_t rows, depth, first_k;
    Structure structure;
    Role role;
    int32_t conjugate;
};
static_assert(sizeof(PackArguments) == 72);

// out = alpha L Rᵀ + beta out
struct MultiplyArguments {
    Packed left, right;
    View out;
    Scalar alpha, beta;
    Tail tail;
    int32_t jobs, rows, cols, depth;
    // Real numbers in an element.
    int32_t parts;
    // Only this part of `out` is used. A triangle is one of a square.
    Part part;
    int32_t hermitian;
    // If L is upper triangular, row i starts at k = i + left_diagonal.
    int32_t triangular, left_diagonal;
};
static_assert(sizeof(MultiplyArguments) == 144);

// The same product from operands that are not packed. `product.left` and `product.right` are unused.
struct DirectArguments {
    MultiplyArguments product;
    View left, right;
    int32_t conjugate_left, conjugate_right;
};
static_assert(sizeof(DirectArguments) == 200);

// b = alpha a⁻¹ b, where a is lower triangular and has at most TILE rows.
struct SolveArguments {
    View a, b;
    Scalar alpha;
    int32_t rows, cols, conjugate, unit;
};
static_assert(sizeof(SolveArguments) == 80);
