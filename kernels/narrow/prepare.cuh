// The passes that come before a product on Hopper.
#pragma once

#include "arguments.cuh"

constexpr int PREPARE_THREADS = 256;

// A warp copies PIECE numbers of a line, and stores them four at a time. The target's padding takes the excess.
template <class Number> __device__ void copy_lines(const Lines &from, const Lines &to) {
    struct alignas(4 * sizeof(Number)) Four {
        Number at[4];
    };
    constexpr int EACH = 4, PIECE = 32 * 4 * EACH;
    const unsigned length = from.bytes / sizeof(Number), pieces = (length + PIECE - 1) / PIECE;
    const unsigned warp = blockIdx.x * (PREPARE_THREADS / 32) + threadIdx.x / 32;
    if (from.origin == to.origin || warp / pieces >= from.count) return;
    const unsigned line = warp / pieces, first = warp % pieces * PIECE + threadIdx.x % 32 * 4;
    const Number *source = reinterpret_cast<const Number *>(from.origin + line * from.pitch) + first;
    Four *target = reinterpret_cast<Four *>(to.origin + line * to.pitch) + first / 4;
    const int left = length - first;
    Four values[EACH];
#pragma unroll
    for (int n = 0; n < 4 * EACH; n++) {
        const int index = n / 4 * 128 + n % 4;
        values[n / 4].at[n % 4] = index < left ? __ldg(source + index) : 0;
    }
#pragma unroll
    for (int n = 0; n < EACH; n++) {
        if (n * 128 < left) target[n * 32] = values[n];
    }
}

// A warp sums an aligned line of bytes.
__device__ inline void sum_lines(const PrepareArguments &args, int factor) {
    const Lines &lines = args.to[factor];
    const int line = blockIdx.x * (PREPARE_THREADS / 32) + threadIdx.x / 32;
    const int lane = threadIdx.x % 32, bytes = lines.bytes;
    if (line >= lines.count) return;
    const auto *start = reinterpret_cast<const uint8_t *>(lines.origin + line * lines.pitch);
    uint32_t sum = lane < bytes % 16 ? start[bytes - 1 - lane] : 0;
#pragma unroll 4
    for (int n = lane; n < bytes / 16; n += 32) {
        const uint4 run = __ldg(reinterpret_cast<const uint4 *>(start) + n);
        for (const uint32_t word : {run.x, run.y, run.z, run.w}) sum = __dp4a(word, 0x01010101u, sum);
    }
    sum = __reduce_add_sync(~0u, sum);
    if (lane == 0) args.terms[factor][line] = args.constant[factor] + args.factor[factor] * sum;
}
