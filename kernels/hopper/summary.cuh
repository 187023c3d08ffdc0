// The range of a tile's values, from which a product decides whether tensor cores may multiply it.
#pragma once

#include "../pack.cuh"

// The upper 32 bits of a magnitude, which order as the magnitudes do, with NaN above infinity.
__device__ inline uint32_t magnitude_bits(float x) { return __float_as_uint(x) & 0x7fffffff; }
__device__ inline uint32_t magnitude_bits(double x) { return __double2hiint(x) & 0x7fffffff; }

struct alignas(8) Summary {
    // As `magnitude_bits`. Zeros are left out of the smallest.
    uint32_t smallest, largest;

    template <class Format> static __device__ Summary read(const char *tile) {
        return *reinterpret_cast<const Summary *>(tile + Format::BYTES - SUMMARY_BYTES);
    }

    // Called by the whole block, which all gets the answer.
    template <class Format> static __device__ Summary write(const Staged<typename Format::Real> &tile, char *out) {
        __shared__ Summary warps[PACK_THREADS / 32];
        // Subtracting one sends zero to the top.
        uint32_t below_smallest = ~0u - 1, largest = 0;
#pragma unroll
        for (int n = threadIdx.x; n < TILE * DEPTH; n += PACK_THREADS) {
            const uint32_t bits = magnitude_bits(tile[n / DEPTH][n % DEPTH]);
            below_smallest = min(below_smallest, bits - 1);
            largest = max(largest, bits);
        }
        Summary all{__reduce_min_sync(~0u, below_smallest) + 1, __reduce_max_sync(~0u, largest)};
        if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = all;
        __syncthreads();
        for (const Summary warp : warps) all = {min(all.smallest, warp.smallest), max(all.largest, warp.largest)};
        if (threadIdx.x < SUMMARY_BYTES / sizeof(Summary)) {
            reinterpret_cast<Summary *>(out + Format::BYTES - SUMMARY_BYTES)[threadIdx.x] = all;
        }
        return all;
    }
};
