// Real and complex elements behind one interface.
#pragma once

#include "arguments.cuh"

// Aligned to one real number only, as the caller's arrays may be.
template <class R> struct Complex {
    R re, im;
};

template <class T> struct Element {
    using Real = T;
    static constexpr int PARTS = 1;
    static __device__ T from(Scalar x) { return T(x.re); }
};

template <class R> struct Element<Complex<R>> {
    using Real = R;
    static constexpr int PARTS = 2;
    static __device__ Complex<R> from(Scalar x) { return {R(x.re), R(x.im)}; }
};

__device__ inline bool equals(Scalar x, double real) { return x.re == real && x.im == 0; }

template <class R> __device__ Complex<R> operator+(Complex<R> a, Complex<R> b) { return {a.re + b.re, a.im + b.im}; }
template <class R> __device__ Complex<R> operator-(Complex<R> a, Complex<R> b) { return {a.re - b.re, a.im - b.im}; }
template <class R> __device__ Complex<R> operator-(Complex<R> a) { return {-a.re, -a.im}; }
template <class R> __device__ Complex<R> operator*(Complex<R> a, R b) { return {a.re * b, a.im * b}; }
template <class R> __device__ Complex<R> operator/(Complex<R> a, R b) { return {a.re / b, a.im / b}; }

template <class R> __device__ Complex<R> operator*(Complex<R> a, Complex<R> b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

// c - a b, in the fewest instructions.
template <class R> __device__ R subtract_product(R c, R a, R b) { return fma(-a, b, c); }
template <class R> __device__ Complex<R> subtract_product(Complex<R> c, Complex<R> a, Complex<R> b) {
    return {fma(a.im, b.im, fma(-a.re, b.re, c.re)), fma(-a.im, b.re, fma(-a.re, b.im, c.im))};
}

template <class R> __device__ R conjugate_if(R x, bool) { return x; }
template <class R> __device__ Complex<R> conjugate_if(Complex<R> x, bool wanted) {
    return {x.re, wanted ? -x.im : x.im};
}

template <class R> __device__ R real_if(R x, bool) { return x; }
template <class R> __device__ Complex<R> real_if(Complex<R> x, bool wanted) { return {x.re, wanted ? R(0) : x.im}; }

template <class T> __device__ T one_if(bool wanted) { return wanted ? T{1} : T{}; }

template <class R> __device__ R magnitude(R x) { return fabs(x); }
template <class R> __device__ R magnitude(Complex<R> x) { return fmax(fabs(x.re), fabs(x.im)); }

// Scaled, so that squaring the divisor neither overflows nor underflows.
template <class R> __device__ Complex<R> operator/(Complex<R> a, Complex<R> b) {
    const R scale = magnitude(b);
    const Complex<R> unit = b / scale;
    return a / scale * (conjugate_if(unit, true) / (unit.re * unit.re + unit.im * unit.im));
}

// One copy of a division, where its speed is of no account.
template <class T, class Divisor> __device__ __noinline__ T divide(T x, Divisor divisor) { return x / divisor; }

// Far from both ends of the range, a reciprocal is as good as a division, and off the critical path of a solve.
template <class T> __device__ bool has_safe_reciprocal(T x) {
    const auto size = magnitude(x);
    return sizeof(size) == 4 ? 0x1p-60f < size && size < 0x1p60f : 0x1p-500 < size && size < 0x1p500;
}

template <class R> __device__ R from_lane(R x, int lane) { return __shfl_sync(~0u, x, lane); }
template <class R> __device__ Complex<R> from_lane(Complex<R> x, int lane) {
    return {from_lane(x.re, lane), from_lane(x.im, lane)};
}
