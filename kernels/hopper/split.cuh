// FP32 on tensor cores, at full accuracy.
//
// An f32 is exactly high + middle + low, three bf16. Six of the nine cross products carry all but about 2⁻²³ of a
// product. Tensor cores truncate as they accumulate, so each step starts from zero, takes the small terms first, and
// is added to the running sum by ordinary FP32.
#pragma once

#include <cuda_bf16.h>

#include "../plain.cuh"
#include "summary.cuh"
#include "wgmma.cuh"

struct Split {
    using Real = float;
    enum Plane { HIGH, MIDDLE, LOW, PLANES };
    // A plane is DEPTH / 8 columns, each holding 8 values of k for every row.
    static constexpr int COLUMN_BYTES = TILE * 16, PLANE_BYTES = DEPTH / 8 * COLUMN_BYTES;
    static constexpr int BYTES = PLANES * PLANE_BYTES + SUMMARY_BYTES;

    static __device__ int exponent(uint32_t bits) { return int(bits >> 23) - 127; }

    // The low part is then normal or zero, and the high part does not round to infinity. Other tiles are `Plain`.
    static __device__ bool splittable(Summary s) { return exponent(s.smallest) >= -102 && exponent(s.largest) < 127; }

    const char *tile;
    bool split;

    __device__ Split(const char *tile, Role) : tile(tile), split(splittable(Summary::read<Split>(tile))) {}

    __device__ float read(int row, int k) const {
        if (!split) return Plain<float>(tile, Role::Left).read(row, k);
        const auto *high = reinterpret_cast<const __nv_bfloat16 *>(tile + k / 8 * COLUMN_BYTES) + row * 8 + k % 8;
        return float(high[LOW * PLANE_BYTES / 2]) + float(high[MIDDLE * PLANE_BYTES / 2]) + float(*high);
    }

    static __device__ void write(const Staged<float> &tile, Role role, char *out) {
        if (!splittable(Summary::write<Split>(tile, out))) return Plain<float>::write(tile, role, out);
#pragma unroll
        for (int n = threadIdx.x; n < TILE * DEPTH / 8; n += PACK_THREADS) {
            struct alignas(16) {
                __nv_bfloat162 pairs[4];
            } parts[PLANES];
#pragma unroll
            for (int pair = 0; pair < 4; pair++) {
                const float *values = &tile[n % TILE][n / TILE * 8 + pair * 2];
                float2 rest{values[0], values[1]};
                for (auto &part : parts) {
                    part.pairs[pair] = __float22bfloat162_rn(rest);
                    rest = {rest.x - __low2float(part.pairs[pair]), rest.y - __high2float(part.pairs[pair])};
                }
            }
#pragma unroll
            for (int plane = 0; plane < PLANES; plane++) {
                reinterpret_cast<uint4 *>(out + plane * PLANE_BYTES)[n] = reinterpret_cast<uint4 &>(parts[plane]);
            }
        }
    }

    // No term that matters underflows, and no step overflows. Both are finite, so a triangle's zeros are harmless.
    static __device__ bool suits_tensor_cores(const char *left, const char *right, bool) {
        const Summary l = Summary::read<Split>(left), r = Summary::read<Split>(right);
        return splittable(l) && splittable(r) && exponent(l.smallest) + exponent(r.smallest) >= -100 &&
               exponent(l.largest) + exponent(r.largest) <= 118;
    }

    // Each group of four warps has 128 x 64 of the output, as Cᵀ = R Lᵀ.
    using Held = Sums<float, Spread<32, 2, 8>, Spread<2, 1, 8>>;
    static __device__ Held sums(int warp, int lane) { return {{lane % 4 * 2}, {warp * 16 + lane / 4}}; }

    static __device__ void add(Held &sums, const char *left, const char *right) {
        const auto operand = [](const char *rows, int plane, int half) {
            return Descriptor(rows, COLUMN_BYTES).advanced(plane * PLANE_BYTES + half * 2 * COLUMN_BYTES);
        };
        // The same in every lane, and the shuffle tells the compiler so.
        const int group = from_lane(threadIdx.x / 128, 0);
        constexpr Plane TERMS[6][2] = {{LOW, HIGH},    {HIGH, LOW},    {MIDDLE, MIDDLE},
                                       {MIDDLE, HIGH}, {HIGH, MIDDLE}, {HIGH, HIGH}};
        Wgmma step;
        step.begin();
#pragma unroll
        for (int term = 0; term < 6; term++) {
#pragma unroll
            for (int half = 0; half < DEPTH / 16; half++) {
                step.multiply(operand(right + group * 64 * 16, TERMS[term][0], half),
                              operand(left, TERMS[term][1], half), term > 0 || half > 0);
            }
        }
        step.finish();
#pragma unroll
        for (int n = 0; n < 64; n++) sums.at[n / 2 % 2][n / 4 * 2 + n % 2] += step.d[n];
    }
};
