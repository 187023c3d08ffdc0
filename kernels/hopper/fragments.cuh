// FP64 on tensor cores, by mma.m16n8k8.
//
// The instruction computes Cᵀ = R Lᵀ, so that the pairs of sums that a thread holds are adjacent rows of C. A tile is
// a sequence of 512-byte fragments, each of which a warp reads into an operand's registers by one load.
#pragma once

#include "../product.cuh"
#include "mma.cuh"
#include "summary.cuh"

struct Fragments {
    using Real = double;
    static constexpr int BYTES = TILE * DEPTH * sizeof(double) + SUMMARY_BYTES;
    // Fragments for each 8 of k.
    static constexpr int BAND = TILE / 8;

    const double *values;
    Role role;

    // Lane 4g + t holds L[g][t] and L[g][t + 4] of an 8 x 8 fragment, or R[g][t] and R[g + 8][t] of a 16 x 4 one.
    static __device__ int offset(Role role, int row, int k) {
        const int lane = row % 8 * 4 + k % 4, upper_k = k / 4 % 2;
        const int fragment = k / 8 * BAND + (role == Role::Left ? row / 8 : row / 16 * 2 + upper_k);
        return (fragment * 32 + lane) * 2 + (role == Role::Left ? upper_k : row / 8 % 2);
    }

    __device__ Fragments(const char *tile, Role role) : values(reinterpret_cast<const double *>(tile)), role(role) {}
    __device__ double read(int row, int k) const { return values[offset(role, row, k)]; }

    static __device__ void write(const Staged<double> &tile, Role role, char *out) {
        Summary::write<Fragments>(tile, out);
        const bool left = role == Role::Left;
        const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
        // Each warp writes the two fragments of its 16 rows, for each 8 of k.
        static_assert(PACK_THREADS / 32 * 16 == TILE);
#pragma unroll
        for (int n = 0; n < DEPTH / 4; n++) {
            const int row = warp * 16 + lane / 4 + (left ? n % 2 * 8 : 0), k = lane % 4 + (left ? n / 2 * 8 : n * 4);
            const double2 pair{tile[row][k], left ? tile[row][k + 4] : tile[row + 8][k]};
            reinterpret_cast<double2 *>(out)[offset(role, row, k) / 2] = pair;
        }
    }

    // The zeros of a triangle are harmless beside finite numbers.
    static __device__ bool suits_tensor_cores(const char *, const char *right, bool on_diagonal) {
        return !on_diagonal || Summary::read<Fragments>(right).largest < 0x7ff00000;
    }

    // Each warp has 64 x 32 of the output.
    using Held = Sums<double, Spread<16, 2, 8>, Spread<4, 1, 8>>;
    static __device__ Held sums(int warp, int lane) {
        return {{warp % 2 * 64 + lane % 4 * 2}, {warp / 2 * 32 + lane / 4}};
    }

    static __device__ void add(Held &sums, const char *left, const char *right) {
        const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
        const double2 *l = reinterpret_cast<const double2 *>(left) + warp % 2 * 8 * 32 + lane;
        const double2 *r = reinterpret_cast<const double2 *>(right) + warp / 2 * 4 * 32 + lane;
#pragma unroll
        for (int band = 0; band < DEPTH / 8; band++) {
            double2 a[4];
#pragma unroll
            for (int j = 0; j < 4; j++) a[j] = r[(band * BAND + j) * 32];
#pragma unroll
            for (int i = 0; i < 16; i += 2) {
                const double2 b = l[(band * BAND + i / 2) * 32];
#pragma unroll
                for (int j = 0; j < 4; j += 2) {
                    mma(sums.at[j][i], sums.at[j][i + 1], sums.at[j + 1][i], sums.at[j + 1][i + 1], a[j], a[j + 1], b);
                }
            }
        }
    }
};
