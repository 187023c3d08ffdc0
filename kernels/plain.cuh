// The product on ordinary FMA units, for any GPU.
#pragma once

#include "pack.cuh"
#include "product.cuh"

constexpr int PLAIN_THREADS = 256;

// A tile as DEPTH columns of TILE numbers.
template <class R> struct Plain {
    using Real = R;
    static constexpr int BYTES = TILE * DEPTH * sizeof(Real) + SUMMARY_BYTES;

    const Real *values;

    __device__ Plain(const char *tile, Role) : values(reinterpret_cast<const Real *>(tile)) {}
    __device__ Real read(int row, int k) const { return values[k * TILE + row]; }

    static __device__ void write(const Staged<Real> &tile, Role, char *out) {
#pragma unroll
        for (int n = threadIdx.x; n < TILE * DEPTH; n += PACK_THREADS) {
            reinterpret_cast<Real *>(out)[n] = tile[n % TILE][n / TILE];
        }
    }
};

// Eight warps of 64 x 32, and 8 x 8 sums in each thread.
template <class Real> __device__ void multiply_plain(const MultiplyArguments &args) {
    constexpr int RUN = 16 / sizeof(Real), SLICE = 8, SLICES = DEPTH / SLICE;
    struct alignas(16) Run {
        Real at[RUN];
    };
    constexpr int RUNS = SLICE * TILE / RUN, EACH = RUNS / PLAIN_THREADS;
    // [buffer][role]. Slices of a tile fit the 48 KiB that every GPU grants without being asked.
    __shared__ Run shared[2][2][RUNS];

    const Job job(args, blockIdx.x);
    if (!job.wanted) return;
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    // Each aligned group of four lanes covers 2 x 2, which halves the shared-memory cycles of a 16-byte load.
    const int lane_row = lane / 4 % 4 * 2 + lane % 2, lane_col = lane / 16 * 2 + lane / 2 % 2;
    Sums<Real, Spread<8, RUN, 8 * RUN>, Spread<8, RUN, 4 * RUN>> sums{{warp % 2 * 64 + lane_row * RUN},
                                                                      {warp / 2 * 32 + lane_col * RUN}};
    const auto tile = [](const char *strip, int step) { return strip + int64_t(step) * Plain<Real>::BYTES; };

    int step = job.first_step;
    for (; step < job.end_step && job.on_diagonal(args, step); step++) {
        sums.template add_carefully<Plain<Real>>(args, job, step, tile(job.left, step), tile(job.right, step));
    }

    // The next slice travels through registers while this one is multiplied.
    Run next[2][EACH];
    const auto fetch = [&](unsigned slice) {
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            const int run = slice % SLICES * RUNS + n * PLAIN_THREADS + threadIdx.x;
            next[0][n] = reinterpret_cast<const Run *>(tile(job.left, slice / SLICES))[run];
            next[1][n] = reinterpret_cast<const Run *>(tile(job.right, slice / SLICES))[run];
        }
    };
    const unsigned end = job.end_step * SLICES;
    if (step < job.end_step) fetch(step * SLICES);
#pragma unroll 2
    for (unsigned slice = step * SLICES; slice < end; slice++) {
        auto &buffer = shared[slice % 2];
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            buffer[0][n * PLAIN_THREADS + threadIdx.x] = next[0][n];
            buffer[1][n * PLAIN_THREADS + threadIdx.x] = next[1][n];
        }
        __syncthreads();
        fetch(min(slice + 1, end - 1));
#pragma unroll
        for (int k = 0; k < SLICE; k++) {
            Run left[8 / RUN], right[8 / RUN];
#pragma unroll
            for (int n = 0; n < 8 / RUN; n++) {
                left[n] = buffer[0][k * TILE / RUN + sums.rows.first / RUN + n * 8];
                right[n] = buffer[1][k * TILE / RUN + sums.cols.first / RUN + n * 4];
            }
#pragma unroll
            for (int j = 0; j < 8; j++) {
#pragma unroll
                for (int i = 0; i < 8; i++) {
                    sums.at[j][i] = fma(left[i / RUN].at[i % RUN], right[j / RUN].at[j % RUN], sums.at[j][i]);
                }
            }
        }
    }
    sums.store(args, job);
}
