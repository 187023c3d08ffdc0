// rotg and rotmg on one thread, for numbers that a stream has yet to produce. They follow src/cpu/level1/givens.rs.
#pragma once

#include "arguments.cuh"

namespace vector {

// A finite, normal number, in units of which the parts of z can be squared.
template <class T> __device__ auto unit_for(T z) {
    const typename Element<T>::Real least = sizeof(magnitude(z)) == 4 ? 0x1p-126 : 0x1p-1022;
    return fmin(fmax(magnitude(z), least), 1 / least);
}

template <class R> __device__ void rotg(R &a, R &b, R &c, R &s) {
    if (b == 0) {
        c = 1, s = 0, b = 0;
    } else if (a == 0) {
        c = 0, s = 1, a = b, b = 1;
    } else {
        const bool a_is_larger = fabs(a) > fabs(b);
        const R unit = fmax(unit_for(a), unit_for(b)), x = divide(a, unit), y = divide(b, unit);
        const R length = copysign(sqrt(x * x + y * y), a_is_larger ? a : b);
        c = divide(x, length), s = divide(y, length);
        a = length * unit, b = a_is_larger ? s : c == 0 ? 1 : divide(R(1), c);
    }
}

template <class R> __device__ void rotg(Complex<R> &a, const Complex<R> &b, R &c, Complex<R> &s) {
    const auto is_zero = [](Complex<R> z) { return z.re == 0 && z.im == 0; };
    const auto square = [](Complex<R> z) { return z.re * z.re + z.im * z.im; };
    if (is_zero(b)) {
        c = 1, s = {};
        return;
    }
    // The phase has a unit of its own, since a may vanish beside b.
    const Complex<R> own = divide(a, unit_for(a));
    const R own_length = sqrt(square(own)), unit = fmax(unit_for(a), unit_for(b));
    const Complex<R> phase = is_zero(a) ? Complex<R>{1} : divide(own, own_length), y = divide(b, unit);
    const R length = sqrt(square(divide(a, unit)) + square(y));
    c = divide(own_length, length) * divide(unit_for(a), unit);
    s = phase * divide(conjugate_if(y, true), length);
    a = phase * length * unit;
}

// Brings a weight within 2^-24..2^24, and scales what it weighs to make up for that. Says whether it had to.
template <class R> __device__ bool rescale(R &weight, auto &...row) {
    const R before = weight;
    while (isfinite(weight) && weight != 0) {
        const bool is_large = fabs(weight) >= R(0x1p24);
        if (!is_large && fabs(weight) > R(0x1p-24)) return weight != before;
        weight *= R(is_large ? 0x1p-24 : 0x1p24);
        ((row *= R(is_large ? 0x1p12 : 0x1p-12)), ...);
    }
    return false;
}

template <class R> __device__ void rotmg(R &d1, R &d2, R &x, R y, R *h) {
    const R p1 = d1 * x, p2 = d2 * y, q1 = p1 * x, q2 = p2 * y;
    if (!(d1 < 0) && p2 == 0) {
        h[0] = -2;
        return;
    }
    const bool x_leads = fabs(q1) > fabs(q2);
    R h11 = x_leads ? 1 : divide(p1, p2), h12 = x_leads ? divide(p2, p1) : 1;
    R h21 = x_leads ? divide(-y, x) : -1, h22 = x_leads ? 1 : divide(x, y);
    R flag = x_leads ? 0 : 1;
    const R growth = h11 * h22 - h12 * h21, first = x_leads ? d1 : d2, second = x_leads ? d2 : d1;
    if (d1 < 0 || (x_leads ? !(growth > 0) : q2 < 0)) {
        flag = -1, h11 = h12 = h21 = h22 = d1 = d2 = x = 0;
    } else {
        d1 = divide(first, growth), d2 = divide(second, growth), x = (x_leads ? x : y) * growth;
    }
    if (rescale(d1, h11, h12, x) | rescale(d2, h21, h22)) flag = -1;
    h[0] = flag;
    if (flag != 0) h[1] = h11, h[4] = h22;
    if (flag != 1) h[2] = h21, h[3] = h12;
}

template <class T> __device__ void givens(const GivensArguments &args) {
    using R = Element<T>::Real;
    const auto place = [&](int index) { return reinterpret_cast<T *>(args.places[index]); };
    if (!args.modified) return rotg(*place(0), *place(1), *reinterpret_cast<R *>(place(2)), *place(3));
    if constexpr (Element<T>::PARTS == 1) rotmg(*place(0), *place(1), *place(2), R(args.y), place(3));
}

} // namespace vector
