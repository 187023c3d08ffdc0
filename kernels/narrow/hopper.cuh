// Products of 16-bit numbers and of bytes on Hopper, whose copy engine reads the factors where they lie.
//
// A pair of blocks has 256 x 256 of the output. Each fetches 128 rows of R for itself, and half of L's 256 for both.
// As in hopper/pipeline.cuh, one thread feeds a ring, and each group of four warps computes 64 rows of Cᵀ = R Lᵀ.
#pragma once

#include <cuda/std/type_traits>

#include "../hopper/wgmma.cuh"
#include "arguments.cuh"

constexpr int PAIR_SIDE = 2 * TILE;
// A box is 64 rows of a factor and 128 bytes' worth of k, as 64 swizzled lines.
constexpr int BOX_ROWS = 64, LINE_BYTES = 128, BOX_BYTES = BOX_ROWS * LINE_BYTES;
// The padding spreads four columns over the banks.
constexpr int TURNED_PITCH = 32 + 8;

struct BoxRing {
    static constexpr int STAGES = 4;
    struct {
        char left[4][BOX_BYTES], right[2][BOX_BYTES];
    } stages[STAGES];
    // For each warp, 32 rows of its 16 columns.
    float turned[CONSUMER_THREADS / 32][16][TURNED_PITCH];
    Barrier filled[STAGES], emptied[STAGES];
};
// src/gpu/cuda/extension_kernels.rs asks for as much.
constexpr int MAPPED_SHARED_BYTES = 214 * 1024;

// This block's part of a pair's tile.
template <Narrow KIND> struct PairJob {
    static constexpr int STEP = KIND == Narrow::Byte ? LINE_BYTES : LINE_BYTES / 2;
    int row, col, steps;

    __device__ PairJob(const MultiplyArguments &args, int index) : steps((args.depth - 1) / STEP + 1) {
        const int2 tile = place<PAIR_SIDE>(args, 1, index);
        row = tile.x * PAIR_SIDE, col = tile.y * PAIR_SIDE + blockIdx.x % 2 * TILE;
    }
};

// Elements outside the matrix arrive as zeros. A box `for_both` goes to the same place in each block of the pair.
__device__ inline void fetch_box(Barrier &filled, char *to, const TensorMap &map, bool down, int row, int k,
                                 bool for_both) {
    const int along = down ? row : k, line = down ? k : row;
#define COPY "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
#define OPERANDS "r"(shared_address(to)), "l"(&map), "r"(along), "r"(line), "r"(shared_address(&filled))
    if (for_both) {
        asm volatile(COPY ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::OPERANDS, "h"(uint16_t(3))
                     : "memory");
    } else {
        asm volatile(COPY " [%0], [%1, {%2, %3}], [%4];" ::OPERANDS : "memory");
    }
#undef OPERANDS
#undef COPY
}

// Each warp tells both blocks that it has finished with a stage.
__device__ inline void release(Barrier &emptied) {
    if (threadIdx.x % 32 >= 2) return;
    asm volatile("{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1;\n"
                 "mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(shared_address(&emptied)),
                 "r"(threadIdx.x % 32)
                 : "memory");
}

__device__ inline void meet_partner() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }

template <Narrow KIND> __device__ void produce_boxes(BoxRing &ring, const MappedArguments &args) {
    const MultiplyArguments &product = args.narrow.product;
    const bool reads_output = KIND != Narrow::Byte && !equals(product.beta, 0);
    Cursor<BoxRing::STAGES> at;
    for (int index = blockIdx.x / 2; index < product.jobs; index += gridDim.x / 2) {
        const PairJob<KIND> job(product, index);
        for (int step = 0; step < job.steps; step++, at.advance()) {
            if (threadIdx.x % 32 == 0) {
                auto &stage = ring.stages[at.stage];
                Barrier &filled = ring.filled[at.stage];
                ring.emptied[at.stage].wait(at.lap ^ 1);
                filled.expect(sizeof stage);
#pragma unroll
                for (int n = 0; n < 2; n++) {
                    const int box = blockIdx.x % 2 * 2 + n, k = step * job.STEP;
                    const int row = job.row + box * BOX_ROWS, col = job.col + n * BOX_ROWS;
                    fetch_box(filled, stage.left[box], args.left, args.narrow.left.down, row, k, true);
                    fetch_box(filled, stage.right[n], args.right, args.narrow.right.down, col, k, false);
                }
            }
            __syncwarp();
            // Each of the last 32 steps asks for four columns of the output, so that beta does not wait for memory.
            const int i = job.row + threadIdx.x % 8 * 32, j = (job.steps - 1 - step) * 4 + threadIdx.x % 32 / 8;
            if (reads_output && j < TILE && i < product.rows && job.col + j < product.cols) {
                asm volatile("prefetch.global.L2 [%0];" ::"l"(&product.out.at<float>(i, job.col + j)));
            }
        }
    }
}

// A 64 x 256 accumulator, which continues the layout of `Wgmma`.
template <Narrow KIND> struct WideWgmma {
    cuda::std::conditional_t<KIND == Narrow::Byte, uint32_t, float> d[128];

#define FOUR(c, n) c(d[n]), c(d[n + 1]), c(d[n + 2]), c(d[n + 3])
#define SIXTEEN(c, n) FOUR(c, n), FOUR(c, n + 4), FOUR(c, n + 8), FOUR(c, n + 12)
#define HALF(c, n) SIXTEEN(c, n), SIXTEEN(c, n + 16), SIXTEEN(c, n + 32), SIXTEEN(c, n + 48)
#define TEN(t) "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4,%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"
#define MULTIPLY(c, shape, options)                                                                                    \
    asm volatile("{ .reg .pred keep; setp.ne.b32 keep, %130, 0;\n"                                                     \
                 "wgmma.mma_async.sync.aligned.m64n256" shape " {" TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6)     \
                     TEN(7) TEN(8) TEN(9) TEN(10) TEN(11) "%120,%121,%122,%123,%124,%125,%126,%127},"                  \
                 "%128, %129, keep" options "; }"                                                                      \
                 : HALF(c, 0), HALF(c, 64)                                                                             \
                 : "l"(a.bits()), "l"(b.bits()), "r"(int(accumulate)), "n"(int(A_DOWN)), "n"(int(B_DOWN)))

    // d = a bᵀ + (accumulate ? d : 0), for 32 bytes' worth of k.
    template <bool A_DOWN, bool B_DOWN> __device__ void multiply(Descriptor a, Descriptor b, bool accumulate) {
        if constexpr (KIND == Narrow::Byte) {
            MULTIPLY("+r", "k32.s32.u8.u8", "");
        } else if constexpr (KIND == Narrow::Float16) {
            MULTIPLY("+f", "k16.f32.f16.f16", ", 1, 1, %131, %132");
        } else {
            MULTIPLY("+f", "k16.f32.bf16.bf16", ", 1, 1, %131, %132");
        }
    }

    __device__ void finish() {
        if constexpr (KIND == Narrow::Byte) {
            asm volatile("wgmma.wait_group.sync.aligned 0;" : HALF("+r", 0), HALF("+r", 64)::"memory");
        } else {
            asm volatile("wgmma.wait_group.sync.aligned 0;" : HALF("+f", 0), HALF("+f", 64)::"memory");
        }
    }
#undef MULTIPLY
#undef TEN
#undef HALF
#undef SIXTEEN
#undef FOUR

    // One step is in flight while the next is issued.
    template <bool LEFT_DOWN, bool RIGHT_DOWN>
    __device__ void sum(BoxRing &ring, Cursor<BoxRing::STAGES> &at, int steps) {
        // The same in every lane, and the shuffle tells the compiler so.
        const int group = from_lane(threadIdx.x / 128, 0);
        const auto operand = [](const char *boxes, bool down, int quarter) {
            const Descriptor first = Descriptor(boxes, down ? BOX_BYTES : 16).swizzled();
            return first.advanced(quarter * (down ? BOX_BYTES : LINE_BYTES) / 4);
        };
        int previous = 0;
#pragma unroll 1
        for (int step = 0; step < steps; step++, at.advance()) {
            const auto &stage = ring.stages[at.stage];
            ring.filled[at.stage].wait(at.lap);
            asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
            for (int quarter = 0; quarter < 4; quarter++) {
                multiply<RIGHT_DOWN, LEFT_DOWN>(operand(stage.right[group], RIGHT_DOWN, quarter),
                                                operand(stage.left[0], LEFT_DOWN, quarter), step > 0 || quarter > 0);
            }
            asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
            if (step > 0) release(ring.emptied[previous]);
            previous = at.stage;
        }
        finish();
        release(ring.emptied[previous]);
    }
};

// Stores the sums of 16 columns, which lie a line of `BoxRing::turned` apart.
__device__ inline void store_row(const MultiplyArguments &args, const float *sums, int row, int first_col) {
    const int count = row < args.rows ? args.cols - first_col : 0;
    const float alpha = args.alpha.re, beta = args.beta.re;
    float *const out = &args.out.at<float>(row, first_col);
    float old[16];
#pragma unroll
    for (int j = 0; j < 16; j++) old[j] = j < count && beta != 0 ? out[j * args.out.col_stride] : 0;
#pragma unroll
    for (int j = 0; j < 16; j++) {
        if (j < count) out[j * args.out.col_stride] = fma(alpha, sums[j * TURNED_PITCH], old[j] * beta);
    }
}

__device__ inline void store_wide(BoxRing &ring, const MappedArguments &args, const float (&d)[128], int row, int col) {
    const MultiplyArguments &product = args.narrow.product;
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    if ((uintptr_t(product.out.origin) | product.out.col_stride * sizeof(float)) % sizeof(float2) != 0) {
        // Pairs cannot be stored, so each lane takes a row instead, and the warp still writes whole sectors.
#pragma unroll
        for (int first = 0; first < 128; first += 16) {
            __syncwarp();
#pragma unroll
            for (int n = 0; n < 16; n += 2) {
                float *const pair = &ring.turned[warp][lane / 4 + n % 4 * 4][n / 4 * 8 + lane % 4 * 2];
                *reinterpret_cast<float2 *>(pair) = {d[first + n], d[first + n + 1]};
            }
            __syncwarp();
            store_row(product, &ring.turned[warp][0][lane], row + first * 2 + lane, col + warp * 16);
        }
        return;
    }
#pragma unroll
    for (int half = 0; half < 2; half++) {
        Sums<float, Spread<32, 2, 8>, Spread<2, 1, 8>> sums{{lane % 4 * 2}, {warp * 16 + lane / 4}};
#pragma unroll
        for (int n = 0; n < 64; n++) sums.at[n / 2 % 2][n / 4 * 2 + n % 2] = d[half * 64 + n];
        sums.store_as<float>(product, row + half * TILE, col, true);
    }
}

// Four lanes that each have two of every eight bytes trade them for eight in a row.
__device__ inline uint2 gather_bytes(uint32_t low, uint32_t high) {
    const bool second = threadIdx.x & 2, odd = threadIdx.x & 1;
    const uint32_t kept = second ? high : low, given = __shfl_xor_sync(~0u, second ? low : high, 2);
    const uint32_t front = second ? given : kept, back = second ? kept : given;
    const uint32_t own = __byte_perm(front, back, odd ? 0x7632 : 0x5410);
    const uint32_t other = __shfl_xor_sync(~0u, __byte_perm(front, back, odd ? 0x5410 : 0x7632), 1);
    return {__byte_perm(own, other, odd ? 0x1054 : 0x5410), __byte_perm(own, other, odd ? 0x3276 : 0x7632)};
}

__device__ __noinline__ void store_some(uint8_t *to, uint2 run, int count) {
#pragma unroll
    for (int e = 0; e < 8; e++) {
        if (e < count) to[e] = (e < 4 ? run.x : run.y) >> e % 4 * 8;
    }
}

// The depth is such that each sum, with its terms, fits 32 bits.
__device__ inline void store_wide(BoxRing &, const MappedArguments &args, uint32_t (&d)[128], int row, int first_col) {
    const NarrowArguments &narrow = args.narrow;
    const View &out = narrow.product.out;
    const int quad = threadIdx.x % 4, col = first_col + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
    const int64_t bias = int64_t(narrow.out_offset) * narrow.multiplier;
    const uint32_t col_terms[2] = {__ldg(args.col_terms + col), __ldg(args.col_terms + col + 8)};
    // [column][pair of groups of eight rows]
    uint32_t words[2][16] = {};
#pragma unroll
    for (int n = 0; n < 32; n++) {
        const uint2 row_terms = __ldg(reinterpret_cast<const uint2 *>(args.row_terms + row) + n * 4 + quad);
#pragma unroll
        for (int e = 0; e < 4; e++) {
            const int32_t sum = d[n * 4 + e] + col_terms[e / 2] + (e % 2 ? row_terms.y : row_terms.x);
            words[e / 2][n / 2] += to_byte(int64_t(sum) * narrow.multiplier + bias) << (n % 2 * 2 + e % 2) * 8;
        }
    }
    const bool aligned = (uintptr_t(out.origin) | out.col_stride) % 8 == 0;
#pragma unroll
    for (int n = 0; n < 16; n++) {
        const uint2 run = gather_bytes(words[n / 8][n % 8 * 2], words[n / 8][n % 8 * 2 + 1]);
        const int i = row + n % 8 * 32 + quad * 8, j = col + n / 8 * 8;
        const int count = j < narrow.product.cols ? narrow.product.rows - i : 0;
        uint8_t *const to = reinterpret_cast<uint8_t *>(out.origin) + j * out.col_stride + i;
        if (aligned && count >= 8) {
            *reinterpret_cast<uint2 *>(to) = run;
        } else if (count > 0) {
            store_some(to, run, count);
        }
    }
}

template <Narrow KIND> __device__ void consume_boxes(BoxRing &ring, const MappedArguments &args) {
    Cursor<BoxRing::STAGES> at;
    for (int index = blockIdx.x / 2; index < args.narrow.product.jobs; index += gridDim.x / 2) {
        const PairJob<KIND> job(args.narrow.product, index);
        WideWgmma<KIND> tile;
        const bool left_down = args.narrow.left.down, right_down = args.narrow.right.down;
        if (KIND == Narrow::Byte || (!left_down && !right_down)) {
            tile.template sum<false, false>(ring, at, job.steps);
        } else if (!left_down) {
            tile.template sum<false, true>(ring, at, job.steps);
        } else if (!right_down) {
            tile.template sum<true, false>(ring, at, job.steps);
        } else {
            tile.template sum<true, true>(ring, at, job.steps);
        }
        store_wide(ring, args, tile.d, job.row, job.col);
    }
}

template <Narrow KIND> __device__ void multiply_mapped(const MappedArguments &args) {
    // The swizzle repeats every eight lines.
    constexpr int ALIGNMENT = 8 * LINE_BYTES;
    static_assert(sizeof(BoxRing) + ALIGNMENT <= MAPPED_SHARED_BYTES);
    extern __shared__ __align__(128) char shared[];
    auto &ring = *reinterpret_cast<BoxRing *>(shared + -shared_address(shared) % ALIGNMENT);

    if (threadIdx.x < BoxRing::STAGES) {
        ring.filled[threadIdx.x].initialise(1);
        ring.emptied[threadIdx.x].initialise(2 * CONSUMER_THREADS / 32);
        asm volatile("fence.mbarrier_init.release.cluster; fence.proxy.async.shared::cta;" ::: "memory");
    }
    meet_partner();

    // A block outlives its partner's last use of its barriers.
    if (threadIdx.x >= CONSUMER_THREADS) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
        if (threadIdx.x < CONSUMER_THREADS + 32) produce_boxes<KIND>(ring, args);
        meet_partner();
    } else {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
        consume_boxes<KIND>(ring, args);
        meet_partner();
    }
}
