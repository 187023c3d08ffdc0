// Products of 16-bit numbers and of bytes, on the tensor cores of any GPU. The factors may lie anyhow.
#pragma once

#include <cuda/std/type_traits>

#include "../product.cuh"
#include "arguments.cuh"

constexpr int NARROW_THREADS = 256;

// A word holds two or four values of k. The padding spreads eight rows over the banks.
constexpr int WORDS = 16;
using WordTile = uint32_t[TILE][WORDS + 4];

// Brings a factor's tiles into shared memory, with zeros past the edges. The next travels through registers.
template <class Number> struct WordLoader {
    static constexpr int PER_WORD = 4 / sizeof(Number), EACH = TILE * WORDS / NARROW_THREADS;
    const Lines &source;
    int first_row, rows, depth;
    uint32_t next[EACH];

    // Neighbouring threads read neighbours in memory.
    __device__ int2 place(int n) const {
        const int index = n * NARROW_THREADS + threadIdx.x;
        return source.down ? int2{index % TILE, index / TILE} : int2{index / WORDS, index % WORDS};
    }

    __device__ void fetch(int64_t first_k) {
        const int64_t row_stride = source.down ? sizeof(Number) : source.pitch;
        const int64_t k_stride = source.down ? source.pitch : sizeof(Number);
        const char *const corner = source.origin + first_row * row_stride + first_k * k_stride;
        const int left = depth - first_k;
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            const int i = place(n).x, k = place(n).y * PER_WORD;
            const char *from = corner + i * row_stride + k * k_stride;
            next[n] = 0;
#pragma unroll
            for (int e = 0; e < PER_WORD; e++, from += k_stride) {
                const uint32_t x = i < rows - first_row && k + e < left ? *reinterpret_cast<const Number *>(from) : 0;
                next[n] |= x << e * 32 / PER_WORD;
            }
        }
    }

    __device__ void deliver(WordTile &tile) const {
#pragma unroll
        for (int n = 0; n < EACH; n++) tile[place(n).x][place(n).y] = next[n];
    }
};

// Lane 4g + t gives word t of R's rows g and g + 8, and of L's row g. It gets L's rows 2t and 2t + 1 with each of R's.
template <Narrow KIND, class Sum> __device__ void add_words(Sum *first, Sum *second, uint2 r, uint32_t l) {
#define HALVES(type)                                                                                                   \
    asm("mma.sync.aligned.m16n8k8.row.col.f32." type "." type ".f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"      \
        : "+f"(first[0]), "+f"(first[1]), "+f"(second[0]), "+f"(second[1])                                             \
        : "r"(r.x), "r"(r.y), "r"(l))
    if constexpr (KIND == Narrow::Byte) {
        const auto add = [&](Sum *sums, uint32_t word) {
            asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
                : "+r"(sums[0]), "+r"(sums[1])
                : "r"(word), "r"(l));
        };
        add(first, r.x), add(second, r.y);
    } else if constexpr (KIND == Narrow::Float16) {
        HALVES("f16");
    } else {
#if __CUDA_ARCH__ >= 800
        HALVES("bf16");
#else
        // Turing has no such instruction.
        const auto add = [](Sum &sum, uint32_t x, uint32_t y) {
            sum = fma(__uint_as_float(x << 16), __uint_as_float(y << 16), sum);
            sum = fma(__uint_as_float(x & 0xffff0000), __uint_as_float(y & 0xffff0000), sum);
        };
#pragma unroll 1
        for (int n = 0, lane = threadIdx.x % 32; n < 4; n++) {
            const uint32_t upper = from_lane(r.x, lane / 4 * 4 + n), lower = from_lane(r.y, lane / 4 * 4 + n);
            const uint32_t even = from_lane(l, lane % 4 * 8 + n), odd = from_lane(l, lane % 4 * 8 + 4 + n);
            add(first[0], upper, even), add(first[1], upper, odd);
            add(second[0], lower, even), add(second[1], lower, odd);
        }
#endif
    }
#undef HALVES
}

// Eight warps of 64 x 32.
template <Narrow KIND> struct WordProduct {
    static constexpr bool BYTES = KIND == Narrow::Byte;
    using Loader = WordLoader<cuda::std::conditional_t<BYTES, uint8_t, uint16_t>>;
    static constexpr int STEP = WORDS * Loader::PER_WORD;

    int2 corner;
    Loader left, right;
    Sums<cuda::std::conditional_t<BYTES, int32_t, float>, Spread<16, 2, 8>, Spread<4, 1, 8>> sums;
    // Of bytes: the sum of row `threadIdx.x` of L's tile, or else of R's.
    int64_t line_sum = 0;

    __device__ WordProduct(const NarrowArguments &args, int2 tile)
        : corner{tile.x * TILE, tile.y * TILE}, left{args.left, corner.x, args.product.rows, args.product.depth},
          right{args.right, corner.y, args.product.cols, args.product.depth},
          sums{{int(threadIdx.x / 32 % 2 * 64 + threadIdx.x % 4 * 2)},
               {int(threadIdx.x / 64 * 32 + threadIdx.x % 32 / 4)}} {}

    __device__ void add(int64_t first_k, int64_t end_k) {
        __shared__ WordTile tiles[2];
        const int row = threadIdx.x / 32 % 2 * 64 + threadIdx.x % 32 / 4;
#pragma unroll 1
        for (int64_t k = first_k - STEP; k < end_k; k += STEP) {
            if (k >= first_k) {
                __syncthreads();
                left.deliver(tiles[0]), right.deliver(tiles[1]);
                __syncthreads();
            }
            if (k + STEP < end_k) left.fetch(k + STEP), right.fetch(k + STEP);
#pragma unroll 1
            for (int first = 0; first < WORDS && k >= first_k; first += 4) {
                const int word = first + threadIdx.x % 4;
#pragma unroll
                for (int n = 0; n < 16; n++) {
                    const int i = n / 2 * 2, j = n % 2 * 2;
                    const uint2 r{tiles[1][sums.cols[j]][word], tiles[1][sums.cols[j + 1]][word]};
                    add_words<KIND>(&sums.at[j][i], &sums.at[j + 1][i], r, tiles[0][row + i * 4][word]);
                }
#pragma unroll
                for (int n = 0; n < 4 && BYTES; n++) {
                    line_sum += __dp4a(tiles[threadIdx.x / TILE][threadIdx.x % TILE][first + n], 0x01010101u, 0u);
                }
            }
        }
    }
};

template <Narrow KIND> __device__ void multiply_halves(const NarrowArguments &args) {
    WordProduct<KIND> product(args, place<TILE>(args.product, 1, blockIdx.x));
    product.add(0, args.product.depth);
    product.sums.template store_as<float>(args.product, product.corner.x, product.corner.y, args.product.depth > 0);
}

// Σ (l - p)(r - q) is Σ l r - q Σ l - p Σ r + k p q.
__device__ inline void multiply_bytes(const NarrowArguments &args) {
    // This many products of two bytes add up within 32 bits.
    constexpr int SAFE_DEPTH = 1 << 15;
    __shared__ int64_t line_sums[2 * TILE];
    WordProduct<Narrow::Byte> product(args, place<TILE>(args.product, 1, blockIdx.x));
    auto &sums = product.sums;
    const int64_t depth = args.product.depth, p = args.left_offset, q = args.right_offset;

    // Seldom used, and so left out of the registers.
    volatile int64_t totals[64] = {};
#pragma unroll 1
    for (int64_t k = 0; k < depth; k += SAFE_DEPTH) {
        product.add(k, min(depth, k + SAFE_DEPTH));
#pragma unroll
        for (int n = 0; n < 64; n++) totals[n] = totals[n] + sums.at[n / 16][n % 16];
        sums = {sums.rows, sums.cols};
    }
    line_sums[threadIdx.x] = product.line_sum;
    __syncthreads();
#pragma unroll 1
    for (int n = 0; n < 64; n++) {
        const int i = sums.rows[n % 16], j = sums.cols[n / 16];
        if (i >= args.product.rows - product.corner.x || j >= args.product.cols - product.corner.y) continue;
        const int64_t sum = totals[n] - q * line_sums[i] - p * line_sums[TILE + j] + depth * p * q + args.out_offset;
        // Beyond this, any multiplier but zero saturates the result.
        const int64_t bounded = min(max(sum, int64_t(INT32_MIN)), int64_t(INT32_MAX));
        args.product.out.at<uint8_t>(product.corner.x + i, product.corner.y + j) = to_byte(bounded * args.multiplier);
    }
}
