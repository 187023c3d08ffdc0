// Hopper's FP64 matrix instruction.
#pragma once

// C += A Bᵀ on 16 x 8 x 8. Lane 4g + t has C[g][2t], C[g][2t + 1] and the same of row g + 8; A[g][t] and A[g + 8][t]
// in `low`, and the same of column t + 4 in `high`; and B[g][t] and B[g][t + 4].
__device__ inline void mma(double &c0, double &c1, double &c2, double &c3, double2 low, double2 high, double2 b) {
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+d"(c0), "+d"(c1), "+d"(c2), "+d"(c3)
        : "d"(low.x), "d"(low.y), "d"(high.x), "d"(high.y), "d"(b.x), "d"(b.y));
}
