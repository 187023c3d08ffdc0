// The skeleton of a product on Hopper: one thread feeds a ring of tiles in shared memory, and eight warps consume it.
//
// Packed tiles are contiguous and already in the order that the tensor cores want, so each arrives by one bulk copy.
#pragma once

#include "../product.cuh"

constexpr int CONSUMER_THREADS = 256;
// Registers move between whole groups of four warps, so the producer brings three idle ones.
constexpr int PIPELINE_THREADS = CONSUMER_THREADS + 128;
// src/gpu/arguments.rs asks for as much at each launch.
constexpr int PIPELINE_SHARED_BYTES = 194 * 1024;

__device__ inline uint32_t shared_address(const void *pointer) { return __cvta_generic_to_shared(pointer); }

struct Barrier {
    uint64_t state;

    __device__ void initialise(int arrivals) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals) : "memory");
    }

    __device__ void arrive() {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
    }

    // Arrives, and holds the phase open until this many bytes have been copied.
    __device__ void expect(int bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)), "r"(bytes)
                     : "memory");
    }

    __device__ void copy(char *to, const char *from, int bytes) {
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
                         shared_address(to)),
                     "l"(from), "r"(bytes), "r"(shared_address(this))
                     : "memory");
    }

    __device__ void wait(int parity) {
        asm volatile("{ .reg .pred done;\n"
                     "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
                     "@!done bra again; }" ::"r"(shared_address(this)),
                     "r"(parity)
                     : "memory");
    }
};

template <class Format> struct Ring {
    static constexpr int STAGES = (PIPELINE_SHARED_BYTES - 128) / (2 * Format::BYTES);
    struct {
        char left[Format::BYTES], right[Format::BYTES];
    } stages[STAGES];
    Barrier filled[STAGES], emptied[STAGES];
};

// Where one thread stands in the ring.
template <int STAGES> struct Cursor {
    int stage = 0, lap = 0;

    __device__ void advance() {
        if (++stage == STAGES) stage = 0, lap ^= 1;
    }
};

// Asks for a job's output while its last steps are multiplied, so that beta does not wait for memory.
template <class Real> __device__ void prefetch_output(const MultiplyArguments &args, const Job &job) {
    const int bytes = args.parts * sizeof(Real), per_line = 128 / bytes;
    const bool down = llabs(args.out.row_stride) == 1;
    const int rows = min(TILE / args.parts, args.rows - job.row), cols = min(TILE, args.cols - job.col);
    for (int run = threadIdx.x % 32; run < (down ? cols : rows); run += 32) {
        for (int along = 0; along < (down ? rows : cols); along += per_line) {
            const int64_t i = job.row + (down ? along : run), j = job.col + (down ? run : along);
            const char *line = args.out.origin + (i * args.out.row_stride + j * args.out.col_stride) * bytes;
            asm volatile("prefetch.global.L2 [%0];" ::"l"(line));
        }
    }
}

template <class Format> __device__ void produce(Ring<Format> &ring, const MultiplyArguments &args) {
    Cursor<Ring<Format>::STAGES> at;
    for (int index = blockIdx.x; index < args.jobs; index += gridDim.x) {
        const Job job(args, index);
        for (int step = job.first_step; step < job.end_step && threadIdx.x % 32 == 0; step++, at.advance()) {
            const int64_t offset = int64_t(step) * Format::BYTES;
            Barrier &filled = ring.filled[at.stage];
            // A fresh barrier counts the lap before the first as complete.
            ring.emptied[at.stage].wait(at.lap ^ 1);
            filled.expect(2 * Format::BYTES);
            filled.copy(ring.stages[at.stage].left, job.left + offset, Format::BYTES);
            filled.copy(ring.stages[at.stage].right, job.right + offset, Format::BYTES);
        }
        __syncwarp();
        if (!equals(args.beta, 0)) prefetch_output<typename Format::Real>(args, job);
    }
}

template <class Format> __device__ void consume(Ring<Format> &ring, const MultiplyArguments &args) {
    Cursor<Ring<Format>::STAGES> at;
    for (int index = blockIdx.x; index < args.jobs; index += gridDim.x) {
        const Job job(args, index);
        auto sums = Format::sums(threadIdx.x / 32, threadIdx.x % 32);
        for (int step = job.first_step; step < job.end_step; step++, at.advance()) {
            const char *left = ring.stages[at.stage].left, *right = ring.stages[at.stage].right;
            ring.filled[at.stage].wait(at.lap);
            if (Format::suits_tensor_cores(left, right, job.on_diagonal(args, step))) {
                Format::add(sums, left, right);
            } else {
                sums.template add_carefully<Format>(args, job, step, left, right);
            }
            __syncwarp();
            if (threadIdx.x % 32 == 0) ring.emptied[at.stage].arrive();
        }
        if (job.shared_tile < 0 || sums.combine(args, job)) sums.store(args, job);
    }
}

// A block that has several jobs loads the next one's first tiles while it stores the last one's sums.
template <class Format> __device__ void multiply_pipelined(const MultiplyArguments &args) {
    static_assert(sizeof(Ring<Format>) <= PIPELINE_SHARED_BYTES && Ring<Format>::STAGES >= 3);
    extern __shared__ __align__(128) char shared[];
    auto &ring = *reinterpret_cast<Ring<Format> *>(shared);

    if (threadIdx.x < Ring<Format>::STAGES) {
        ring.filled[threadIdx.x].initialise(1);
        ring.emptied[threadIdx.x].initialise(CONSUMER_THREADS / 32);
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    }
    __syncthreads();

    // 40 + 2 x 232 is the 3 x 168 registers that the block starts with.
    if (threadIdx.x >= CONSUMER_THREADS) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
        if (threadIdx.x < CONSUMER_THREADS + 32) produce(ring, args);
    } else {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
        consume(ring, args);
    }
}
