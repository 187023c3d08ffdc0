// FP64 on tensor cores, straight from general operands, without packing.
//
// A block has one or two squares of C side by side. Three single ones share a multiprocessor, so the waves are short
// and each block's start and end hide behind the others' arithmetic; where there are too few for that, a cluster of
// blocks shares each along k. A pair shares its rows of L, without which a deep product is bound by the L2 cache.
#pragma once

#include <cooperative_groups.h>

#include "../chain.cuh"
#include "../product.cuh"
#include "mma.cuh"

// For each square.
constexpr int DIRECT_THREADS = 128;

template <int SQUARES> __device__ int own_square() { return SQUARES == 1 ? 0 : threadIdx.x / DIRECT_THREADS; }

// SIDE x 16 elements of an operand in shared memory, laid out as in global memory: by columns if DOWN, else by rows.
template <class T, bool DOWN> struct Slab {
    static constexpr int PARTS = Element<T>::PARTS, SIDE = 64 / PARTS, DEEP = 16;
    static constexpr int RUN = DOWN ? SIDE : DEEP, RUNS = DOWN ? DEEP : SIDE;

    // In bytes. Swizzled, so that a load of eight rows by four of k meets each bank once.
    static __device__ uint32_t offset(uint32_t along, uint32_t run) {
        return (run * RUN + (along ^ (PARTS == 1 ? run % 4 * 4 : DOWN ? run % 4 * 2 : run % 2 * 4))) * sizeof(T);
    }

    // The address of a thread's first element.
    uint32_t first;

    static __device__ Slab in_runs(uint32_t slab, int along, int run) { return {slab + offset(along, run)}; }
    static __device__ Slab from(uint32_t slab, int row, int k) { return in_runs(slab, DOWN ? row : k, DOWN ? k : row); }

    // The swizzle is linear in the bits, and stays within 128 bytes. So constant steps that share no bit with the
    // thread's own position need few registers.
    __device__ uint32_t step(int along, int run) const {
        return (first ^ offset(along, run) % 128) + offset(along, run) / 128 * 128;
    }

    template <class Value> __device__ Value read(int row, int k) const {
        return *static_cast<const Value *>(__cvta_shared_to_generic(step(DOWN ? row : k, DOWN ? k : row)));
    }
};

// Whether an operand can be copied 16 aligned bytes at a time, with no pair of real numbers across an edge.
template <class T> __device__ bool is_wide(const View &view, int rows, int depth) {
    if (sizeof(T) == 16) return uintptr_t(view.origin) % 16 == 0;
    const bool down = llabs(view.row_stride) == 1;
    const int64_t step = down ? view.row_stride : view.col_stride, pitch = down ? view.col_stride : view.row_stride;
    return step == 1 && (uintptr_t(view.origin) / 8 | pitch | (down ? rows : depth)) % 2 == 0;
}

// Copies one operand's slabs, BYTES at a time. Each of THREADS takes the same place in every few runs.
template <class T, bool DOWN, int BYTES, int THREADS> struct Loader {
    using Layout = Slab<T, DOWN>;
    static constexpr int EACH = BYTES > sizeof(T) ? 2 : 1, STEP = THREADS * EACH / Layout::RUN;

    const char *next;
    // Elements and runs from this thread's first to the operand's edges.
    int along_left, runs_left;

    static __device__ int along() { return threadIdx.x % THREADS * EACH % Layout::RUN; }
    static __device__ int run() { return threadIdx.x % THREADS * EACH / Layout::RUN; }

    __device__ Loader(const View &view, int first_row, int rows, int first_k, int depth) {
        const int row = first_row + (DOWN ? along() : run()), k = first_k + (DOWN ? run() : along());
        next = reinterpret_cast<const char *>(&view.at<T>(row, k));
        along_left = DOWN ? rows - row : depth - k;
        runs_left = DOWN ? depth - k : rows - row;
    }

    // What lies past an edge is not read, and arrives as zeros.
    static __device__ void copy(uint32_t to, const char *from, bool outside) {
#define COPY(cache)                                                                                                    \
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; cp.async." cache ".shared.global [%0], [%1], %3, p; }" ::"r"(to), \
                 "l"(from), "r"(int(outside)), "n"(BYTES)                                                              \
                 : "memory")
        if constexpr (BYTES == 16) {
            COPY("cg");
        } else {
            COPY("ca");
        }
#undef COPY
    }

    __device__ void load(uint32_t slab, const View &view) {
        const Layout own = Layout::in_runs(slab, along(), run());
        const int64_t pitch = (DOWN ? view.col_stride : view.row_stride) * int64_t(STEP * sizeof(T));
        const int runs = along_left > 0 ? runs_left : 0;
        const char *from = next;
#pragma unroll
        for (int n = 0; n < Layout::RUNS; n += STEP, from += pitch) {
            const uint32_t to = own.step(0, n);
            copy(to, from, n >= runs);
            if (BYTES < sizeof(T)) copy(to + 8, from + 8, n >= runs);
        }
        next += view.col_stride * int64_t(Layout::DEEP * sizeof(T));
        (DOWN ? runs_left : along_left) -= Layout::DEEP;
    }
};

// What a thread holds of both operands, for half of a slab's depth.
struct Factors {
    static constexpr int DEEP = 8;
    double2 left[4], right[4];
};

// Each warp has a quarter of a square.
template <class T> struct Quarter;

template <> struct Quarter<double> {
    Sums<double, Spread<8, 2, 8>, Spread<4, 1, 8>> sums;

    __device__ Quarter(int warp, int lane) : sums{{warp % 2 * 32 + lane % 4 * 2}, {warp / 2 * 32 + lane / 4}} {}

    template <class L, class R> __device__ Factors read(uint32_t left, uint32_t right, int k) const {
        const L l = L::from(left, threadIdx.x / 32 % 2 * 32 + threadIdx.x % 32 / 4, threadIdx.x % 4);
        const R r = R::from(right, sums.cols.first, threadIdx.x % 4);
        Factors factors;
#pragma unroll
        for (int n = 0; n < 4; n++) {
            const int col = n / 2 * 16, at = k + n % 2 * 4;
            factors.right[n] = {r.template read<double>(col, at), r.template read<double>(col + 8, at)};
            factors.left[n] = {l.template read<double>(n * 8, k), l.template read<double>(n * 8, k + 4)};
        }
        return factors;
    }

    __device__ void add(const DirectArguments &, const Factors &factors) {
#pragma unroll
        for (int i = 0; i < 8; i += 2) {
#pragma unroll
            for (int j = 0; j < 4; j += 2) {
                mma(sums.at[j][i], sums.at[j][i + 1], sums.at[j + 1][i], sums.at[j + 1][i + 1], factors.right[j],
                    factors.right[j + 1], factors.left[i / 2]);
            }
        }
    }
};

// The instruction's two halves of k take the real and imaginary parts of L, and its two halves of rows give those of C.
template <> struct Quarter<Complex<double>> {
    Sums<double, Spread<8, 4, 16>, Spread<2, 1, 8>> sums;

    __device__ Quarter(int warp, int lane) : sums{{warp % 2 * 32 + lane % 4 * 4}, {warp / 2 * 16 + lane / 4}} {}

    static __device__ double negate_if(double x, int wanted) {
        return __hiloint2double(__double2hiint(x) ^ wanted << 31, __double2loint(x));
    }

    template <class L, class R> __device__ Factors read(uint32_t left, uint32_t right, int k) const {
        const L l = L::from(left, threadIdx.x / 32 % 2 * 16 + threadIdx.x % 32 / 4, threadIdx.x % 4);
        const R r = R::from(right, sums.cols.first, threadIdx.x % 4);
        Factors factors;
#pragma unroll
        for (int n = 0; n < 4; n++) {
            factors.left[n] = l.template read<double2>(n % 2 * 8, k + n / 2 * 4);
            factors.right[n] = r.template read<double2>(n % 2 * 8, k + n / 2 * 4);
        }
        return factors;
    }

    __device__ void add(const DirectArguments &args, const Factors &factors) {
#pragma unroll
        for (int n = 0; n < 4; n++) {
            const double2 r{factors.right[n].x, negate_if(factors.right[n].y, args.conjugate_right)};
            // i r, or -i r for a conjugated L.
            const double2 turned{negate_if(r.y, args.conjugate_left ^ 1), negate_if(r.x, args.conjugate_left)};
            double *const column = sums.at[n % 2];
#pragma unroll
            for (int i = 0; i < 8; i += 4) {
                mma(column[i], column[i + 2], column[i + 1], column[i + 3], r, turned, factors.left[n / 2 * 2 + i / 4]);
            }
        }
    }
};

// A stage has a slab of L, and one of R for each square. src/gpu/arguments.rs asks for their memory.
constexpr int DIRECT_STAGES = 4, SLAB_BYTES = 8192;

template <class T, int SQUARES, bool LEFT_DOWN, bool RIGHT_DOWN, int BYTES>
__device__ void accumulate(const DirectArguments &args, int2 corner, uint32_t slabs, Quarter<T> &quarter) {
    using L = Slab<T, LEFT_DOWN>;
    const MultiplyArguments &product = args.product;
    const int each = ((product.depth + L::DEEP - 1) / L::DEEP + gridDim.y - 1) / gridDim.y * L::DEEP;
    const int first_k = blockIdx.y * each, steps = (min(each, product.depth - first_k) + L::DEEP - 1) / L::DEEP;
    constexpr int ALL = SQUARES * DIRECT_THREADS;
    Loader<T, LEFT_DOWN, BYTES, ALL> left(args.left, corner.x, product.rows, first_k, product.depth);
    Loader<T, RIGHT_DOWN, BYTES, DIRECT_THREADS> right(args.right, corner.y, product.cols, first_k, product.depth);
    const auto left_slab = [&](int step) { return slabs + unsigned(step) % DIRECT_STAGES * (1 + SQUARES) * SLAB_BYTES; };
    const auto right_slab = [&](int step) { return left_slab(step) + (1 + own_square<SQUARES>()) * SLAB_BYTES; };
    const auto load = [&](int step) {
        if (step < steps) {
            left.load(left_slab(step), args.left);
            right.load(right_slab(step), args.right);
        }
        asm volatile("cp.async.commit_group;" ::: "memory");
    };
    const auto read = [&](int step, int k) {
        return quarter.template read<L, Slab<T, RIGHT_DOWN>>(left_slab(step), right_slab(step), k);
    };
    // Every thread has then also finished reading the step before, whose stage the next load takes.
    const auto await_step = [] {
        asm volatile("cp.async.wait_group %0;" ::"n"(DIRECT_STAGES - 2) : "memory");
        __syncthreads();
    };
#pragma unroll 1
    for (int step = 0; step < DIRECT_STAGES - 1; step++) load(step);
    await_step();
    // Factors are read half a step ahead, so that the tensor cores have work while the block meets. The last go unused.
    Factors early = read(0, 0);
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        const Factors late = read(step, Factors::DEEP);
        if (SQUARES == 1) load(step + DIRECT_STAGES - 1);
        quarter.add(args, early);
        if (SQUARES > 1) load(step + DIRECT_STAGES - 1);
        await_step();
        early = read(step + 1, 0);
        quarter.add(args, late);
    }
}

template <class T, int SQUARES, int BYTES>
__device__ void accumulate_any(const DirectArguments &args, int2 corner, uint32_t slabs, Quarter<T> &quarter) {
    switch ((llabs(args.left.row_stride) == 1) * 2 + (llabs(args.right.row_stride) == 1)) {
    case 0: return accumulate<T, SQUARES, false, false, BYTES>(args, corner, slabs, quarter);
    case 1: return accumulate<T, SQUARES, false, true, BYTES>(args, corner, slabs, quarter);
    case 2: return accumulate<T, SQUARES, true, false, BYTES>(args, corner, slabs, quarter);
    default: return accumulate<T, SQUARES, true, true, BYTES>(args, corner, slabs, quarter);
    }
}

// Adds the sums of the cluster's other blocks to those of its first, in order, through their shared memory.
template <class Held> __device__ void gather_shares(Held &sums, double *shared) {
    constexpr int COUNT = sizeof sums.at / sizeof(double), ROWS = sizeof sums.at[0] / sizeof(double);
    const auto cluster = cooperative_groups::this_cluster();
    if (blockIdx.y > 0) {
        __syncthreads();
#pragma unroll
        for (int n = 0; n < COUNT; n++) shared[n * DIRECT_THREADS + threadIdx.x] = sums.at[n / ROWS][n % ROWS];
    }
    cluster.sync();
#pragma unroll 1
    for (int share = 1; share < gridDim.y && blockIdx.y == 0; share++) {
        const double *theirs = cluster.map_shared_rank(shared, share) + threadIdx.x;
#pragma unroll
        for (int n = 0; n < COUNT; n++) sums.at[n / ROWS][n % ROWS] += theirs[n * DIRECT_THREADS];
    }
    // A block's memory goes when it exits.
    cluster.sync();
}

// x runs over the tiles, and y over the shares of k, which only single squares have.
template <class T, int SQUARES> __device__ void multiply_direct(const DirectArguments &args) {
    constexpr int SIDE = Slab<T, true>::SIDE;
    extern __shared__ __align__(128) char direct_stages[];
    const uint32_t slabs = __cvta_generic_to_shared(direct_stages);
    const MultiplyArguments &product = args.product;
    const int2 tile = place<SQUARES * SIDE>(product, SQUARES, blockIdx.x);
    const int2 corner{tile.x * SIDE, (tile.y * SQUARES + own_square<SQUARES>()) * SIDE};
    Quarter<T> quarter(threadIdx.x % DIRECT_THREADS / 32, threadIdx.x % 32);
    admit_next_kernel();
    if (is_wide<T>(args.left, product.rows, product.depth) && is_wide<T>(args.right, product.cols, product.depth)) {
        accumulate_any<T, SQUARES, 16>(args, corner, slabs, quarter);
    } else {
        accumulate_any<T, SQUARES, 8>(args, corner, slabs, quarter);
    }
    if (SQUARES == 1 && gridDim.y > 1) gather_shares(quarter.sums, reinterpret_cast<double *>(direct_stages));
    // The second term of a rank-2k update fills the first's last wave, and needs only its output.
    await_previous_kernel();
    if (blockIdx.y == 0) quarter.sums.template store_as<T>(product, corner.x, corner.y, product.depth > 0);
}
