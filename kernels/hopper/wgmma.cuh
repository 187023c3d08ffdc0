// Hopper's asynchronous bf16 matrix product, issued by four warps together.
#pragma once

#include "pipeline.cuh"

// Names an operand in shared memory: columns of 16 bytes for each row, `column_bytes` apart, without swizzling.
struct Descriptor {
    uint32_t low, high;

    __device__ Descriptor(const char *rows, int column_bytes)
        : low(shared_address(rows) / 16 % (1 << 14) | column_bytes / 16 << 16), high(8) {}

    __device__ Descriptor advanced(int bytes) const {
        Descriptor later = *this;
        later.low += bytes / 16;
        return later;
    }

    // The same for lines of 128 bytes, swizzled in groups of eight.
    __device__ Descriptor swizzled() const {
        Descriptor lines = *this;
        lines.high = 8 * 128 / 16 | 1 << 30;
        return lines;
    }

    __device__ uint64_t bits() const { return uint64_t(high) << 32 | low; }
};

// A 64 x 128 accumulator. Lane 4g + t of warp w has (16w + g + 8h, 8n + 2t + e) in d[4n + 2h + e].
struct Wgmma {
    float d[64];

    __device__ void begin() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

    // d = a bᵀ + (accumulate ? d : 0), for 16 values of k.
    __device__ void multiply(Descriptor a, Descriptor b, bool accumulate) {
#define FOUR(n) "+f"(d[n]), "+f"(d[n + 1]), "+f"(d[n + 2]), "+f"(d[n + 3])
#define SIXTEEN(n) FOUR(n), FOUR(n + 4), FOUR(n + 8), FOUR(n + 12)
        asm volatile("{ .reg .pred keep; setp.ne.b32 keep, %66, 0;\n"
                     "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {"
                     "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,"
                     "%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,"
                     "%44,%45,%46,%47,%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63},"
                     "%64, %65, keep, 1, 1, 0, 0; }"
                     : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)
                     : "l"(a.bits()), "l"(b.bits()), "r"(int(accumulate)));
    }

    // Naming the registers keeps the compiler from reading them before the wait.
    __device__ void finish() {
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                     : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)::"memory");
#undef SIXTEEN
#undef FOUR
    }
};
