// Random numbers from a counter. src/cpu/arrange/random.rs draws the same ones.
#pragma once

#include "arguments.cuh"

// The low half and the high one, in one instruction. The compiler's own takes two.
__device__ inline uint2 wide_product(uint32_t a, uint32_t b) {
    uint2 halves;
    asm("{ .reg .b64 p; mul.wide.u32 p, %2, %3; mov.b64 {%0, %1}, p; }"
        : "=r"(halves.x), "=r"(halves.y)
        : "r"(a), "r"(b));
    return halves;
}

// Philox 4x32 with ten rounds (Salmon, Moraes, Dror and Shaw, 2011).
__device__ inline uint4 philox(const RoundKeys &keys, uint64_t counter, uint32_t call) {
    uint4 x = {uint32_t(counter), uint32_t(counter >> 32), call, 0};
#pragma unroll
    for (const auto &[low, high] : keys) {
        const uint2 first = wide_product(x.x, 0xD2511F53), second = wide_product(x.z, 0xCD9E8D57);
        x = {second.y ^ x.y ^ low, second.x, first.y ^ x.w ^ high, first.x};
    }
    return x;
}

// In [0, 1).
__device__ inline float unit(uint32_t bits) { return float(bits >> 8) * 0x1p-24f; }
__device__ inline double unit(uint32_t high, uint32_t low) {
    return double((uint64_t(high) << 32 | low) >> 11) * 0x1p-53;
}

// Never fused, so that every CPU gets the same bits.
__device__ inline float times_plus(float a, float b, float c) { return __fadd_rn(__fmul_rn(a, b), c); }
__device__ inline double times_plus(double a, double b, double c) { return __dadd_rn(__dmul_rn(a, b), c); }

// fmin's care for NaN is free only in single precision.
__device__ inline float at_most(float x, float most) { return fminf(x, most); }
__device__ inline double at_most(double x, double most) { return x < most ? x : most; }

__device__ inline void uniform(uint4 x, float *out) {
    out[0] = unit(x.x), out[1] = unit(x.y), out[2] = unit(x.z), out[3] = unit(x.w);
}

__device__ inline void uniform(uint4 x, double *out) { out[0] = unit(x.x, x.y), out[1] = unit(x.z, x.w); }

// Box and Muller's transform, on the special function units.
__device__ inline void gaussian(uint32_t distance, uint32_t direction, float *out) {
    float logarithm, radius;
    asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(logarithm) : "f"(fmaf(float(distance), 0x1p-32f, 0x1p-33f)));
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(radius) : "f"(fabsf(logarithm) * 1.3862944f));
    const float angle = float(int32_t(direction)) * (0x1p-31f * 3.1415927f);
    out[0] = radius * __cosf(angle), out[1] = radius * __sinf(angle);
}

__device__ inline void gaussian(uint4 x, float *out) { gaussian(x.x, x.y, out), gaussian(x.z, x.w, out + 2); }

// Taylor's coefficients of atanh(x) / x, sin(x) / x and cos(x), in powers of x^2.
struct Series {
    static constexpr int TERMS = 11;
    double atanh[TERMS]{}, sin[TERMS]{}, cos[TERMS]{};

    constexpr Series() {
        double term = 1;
        for (int n = 0; n < TERMS; n++) {
            atanh[n] = 1.0 / (2 * n + 1), cos[n] = term, sin[n] = term / (2 * n + 1);
            term = -sin[n] / (2 * n + 2);
        }
    }
};
__constant__ const Series SERIES;

__device__ inline double sum(const double (&coefficients)[Series::TERMS], double square) {
    double total = coefficients[Series::TERMS - 1];
#pragma unroll
    for (int n = Series::TERMS - 2; n >= 0; n--) total = fma(total, square, coefficients[n]);
    return total;
}

// sqrt(-2 log(tail)), for a tail in [2^-53, 1]. CUDA's own functions also pay for cases that cannot arise.
__device__ inline double radius_of(double tail) {
    // The tail is 2^exponent m, with m between the square roots of 1/2 and 2, and log m = 2 atanh((m - 1) / (m + 1)).
    const int high = __double2hiint(tail), exponent = (high - 0x3FE6A09E) >> 20;
    const double m = __hiloint2double(high - exponent * (1 << 20), __double2loint(tail));
    // Both estimates have 20 bits, which one step of the third order triples.
    double inverse, root;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(m + 1));
    const double error = fma(-(m + 1), inverse, 1.0), ratio = (m - 1) * fma(inverse, fma(error, error, error), inverse);
    const double square =
        fma(double(exponent), -1.3862943611198906, fma(-4 * ratio, sum(SERIES.atanh, ratio * ratio), 0x1p-999));
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(root) : "d"(square));
    const double radius = square * root, shortfall = fma(-radius, root, 1.0);
    return fma(radius * shortfall, fma(shortfall, 0.375, 0.5), radius);
}

__device__ inline void gaussian(uint4 x, double *out) {
    // The direction's first bit is half a turn, and the rest an angle within a quarter turn of the vertical.
    const double within = __longlong_as_double((uint64_t(x.z) << 32 | x.w) >> 11 | 0x3FFull << 52) - 1.5;
    const double angle = within * 3.141592653589793, length = radius_of(1 - unit(x.x, x.y));
    const double radius = __hiloint2double(__double2hiint(length) | (x.z & 1u << 31), __double2loint(length));
    out[0] = -radius * angle * sum(SERIES.sin, angle * angle), out[1] = radius * sum(SERIES.cos, angle * angle);
}

template <Rule RULE, class Real> struct Distribution {
    Real shift, spread, most, grid, step;

    __device__ Distribution(const Recipe &r)
        : shift(r.shift), spread(r.spread), most(r.most), grid(r.grid), step(r.step) {}

    // The numbers of the square with this counter.
    template <int COUNT> __device__ void draw(const RoundKeys &keys, uint64_t counter, Real (&out)[COUNT]) const {
        constexpr int EACH = 16 / sizeof(Real);
#pragma unroll
        for (int call = 0; call < COUNT / EACH; call++) {
            const uint4 bits = philox(keys, counter, call);
            RULE == Rule::Uniform ? uniform(bits, out + call * EACH) : gaussian(bits, out + call * EACH);
        }
#pragma unroll
        for (Real &x : out) {
            x = RULE == Rule::Uniform ? times_plus(x, spread, shift) : fma(x, spread, shift);
            if (RULE == Rule::Uniform) x = at_most(x, most);
        }
        if (grid == 0) return;
#pragma unroll
        for (Real &x : out) {
            // The grid is a power of two, and a number that it would overflow has no fraction.
            const Real whole = RULE == Rule::Uniform ? floor(x * grid) : rint(x * grid);
            if (fabs(x) < Real(0x1p52)) x = whole * step + Real(0);
        }
    }
};
