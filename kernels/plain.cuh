// The product for any GPU.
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

// 16 bytes of a column.
template <class Real> struct alignas(16) Run {
    static constexpr int LENGTH = 16 / sizeof(Real);
    Real at[LENGTH];
};

// Part of a tile, so that two of each operand fit the 48 KiB that every GPU grants without being asked. The padding
// spreads four columns over the banks.
constexpr int SLICE = 8;
template <class Real> using Slice = Run<Real>[SLICE][(TILE + 4) / Run<Real>::LENGTH];

// Eight warps of 64 x 32, and 8 x 8 sums in each thread.
template <class Real> struct FmaUnits {
    static constexpr int RUN = Run<Real>::LENGTH;
    using Held = Sums<Real, Spread<8, RUN, 8 * RUN>, Spread<8, RUN, 4 * RUN>>;

    // Each aligned group of four lanes covers 2 x 2, which halves the shared-memory cycles of a 16-byte load.
    static __device__ Held sums(int warp, int lane) {
        const int row = lane / 4 % 4 * 2 + lane % 2, col = lane / 16 * 2 + lane / 2 % 2;
        return {{warp % 2 * 64 + row * RUN}, {warp / 2 * 32 + col * RUN}};
    }

    static __device__ void add(Held &sums, const Slice<Real> &left, const Slice<Real> &right) {
#pragma unroll
        for (int k = 0; k < SLICE; k++) {
            Run<Real> l[8 / RUN], r[8 / RUN];
#pragma unroll
            for (int n = 0; n < 8 / RUN; n++) {
                l[n] = left[k][sums.rows.first / RUN + n * 8];
                r[n] = right[k][sums.cols.first / RUN + n * 4];
            }
#pragma unroll
            for (int j = 0; j < 8; j++) {
#pragma unroll
                for (int i = 0; i < 8; i++) {
                    sums.at[j][i] = fma(l[i / RUN].at[i % RUN], r[j / RUN].at[j % RUN], sums.at[j][i]);
                }
            }
        }
    }
};

// From sm_80 on there is a small FP64 matrix instruction, which on an A100 runs at twice the FMA units' rate.
struct SmallMma {
    using Held = Sums<double, Spread<16, 2, 8>, Spread<4, 1, 8>>;

    static __device__ Held sums(int warp, int lane) {
        return {{warp % 2 * 64 + lane % 4 * 2}, {warp / 2 * 32 + lane / 4}};
    }

    static __device__ void add(Held &sums, const Slice<double> &left, const Slice<double> &right) {
        const int row = threadIdx.x / 32 % 2 * 64 + threadIdx.x % 32 / 4;
#pragma unroll
        for (int k = 0; k < SLICE; k += 4) {
            const double *l = left[k + threadIdx.x % 4]->at, *r = right[k + threadIdx.x % 4]->at;
#pragma unroll
            for (int i = 0; i < 16; i += 2) {
#pragma unroll
                for (int j = 0; j < 4; j++) {
                    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                        : "+d"(sums.at[j][i]), "+d"(sums.at[j][i + 1])
                        : "d"(r[sums.cols[j]]), "d"(l[row + i * 4]));
                }
            }
        }
    }
};

template <class Real, class Units> __device__ void multiply_plain(const MultiplyArguments &args) {
    constexpr int SLICES = DEPTH / SLICE, ACROSS = TILE / Run<Real>::LENGTH, EACH = SLICE * ACROSS / PLAIN_THREADS;
    // [buffer][role]
    __shared__ Slice<Real> shared[2][2];

    const Job job(args, blockIdx.x);
    auto sums = Units::sums(threadIdx.x / 32, threadIdx.x % 32);
    const auto tile = [](const char *strip, int step) { return strip + int64_t(step) * Plain<Real>::BYTES; };

    int step = job.first_step;
    for (; step < job.end_step && job.on_diagonal(args, step); step++) {
        sums.template add_carefully<Plain<Real>>(args, job, step, tile(job.left, step), tile(job.right, step));
    }

    // The next slice travels through registers while this one is multiplied.
    Run<Real> next[2][EACH];
    const auto fetch = [&](unsigned slice) {
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            const int run = (slice % SLICES * EACH + n) * PLAIN_THREADS + threadIdx.x;
            next[0][n] = reinterpret_cast<const Run<Real> *>(tile(job.left, slice / SLICES))[run];
            next[1][n] = reinterpret_cast<const Run<Real> *>(tile(job.right, slice / SLICES))[run];
        }
    };
    const unsigned end = job.end_step * SLICES;
    if (step < job.end_step) fetch(step * SLICES);
#pragma unroll 2
    for (unsigned slice = step * SLICES; slice < end; slice++) {
        auto &buffer = shared[slice % 2];
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            const int k = (n * PLAIN_THREADS + threadIdx.x) / ACROSS, run = threadIdx.x % ACROSS;
            buffer[0][k][run] = next[0][n];
            buffer[1][k][run] = next[1][n];
        }
        // Before the barrier, or the compiler would sink the loads to where they are needed.
        fetch(min(slice + 1, end - 1));
        __syncthreads();
        Units::add(sums, buffer[0], buffer[1]);
    }
    sums.store(args, job);
}
