// Results in higher precision, and how far from them a library may be.
#pragma once

#include "model/case.hpp"

/// A result, and the same expression over absolute values: |A||B| for a product. The real and imaginary parts have a
/// size each, which ordinary complex arithmetic respects and the 3M method does not.
struct Estimate {
    Wide value, size;

    Estimate() = default;
    Estimate(Wide value, Wide size) : value(value), size(size) {}
    Estimate(Value x) : value(x), size(std::abs(x.real()), std::abs(x.imag())) {}

    friend Estimate operator+(const Estimate &x, const Estimate &y) { return {x.value + y.value, x.size + y.size}; }
    friend Estimate operator*(const Estimate &x, const Estimate &y) {
        const Wide p = x.size, q = y.size;
        return {x.value * y.value,
                {p.real() * q.real() + p.imag() * q.imag(), p.real() * q.imag() + p.imag() * q.real()}};
    }
};

/// alpha x + beta y, where a zero factor leaves its term out.
inline Estimate combine(Value alpha, const Estimate &x, Value beta, const Estimate &y) {
    return (alpha == 0.0 ? Estimate() : Estimate(alpha) * x) + (beta == 0.0 ? Estimate() : Estimate(beta) * y);
}

/// The sum of x[i] y[i].
Estimate dot(const Value *x, const Value *y, Index n, bool complex);

/// How far a sum of `terms` products may be from its estimate, whatever the order of the additions.
Wide tolerance(const Case &c, const Estimate &estimate, Index terms);

/// Names a result in a complaint.
struct Label {
    const char *name;
    Index i = -1, j = -1;
};

Label label(Role role, Index i, Index j = -1);

/// Each part must be within its tolerance, or the same Inf, or NaN in both.
void expect_parts(Label label, Value got, Wide want, Wide tolerance = 0);

/// As expect_parts, under the case's rounding mode. Any complex Inf or NaN stands for any other, because which one
/// arises depends on the order of the products.
void expect(const Case &c, Label label, Value got, Wide want, Wide tolerance);

inline void expect_sum(const Case &c, Label label, Value got, const Estimate &want, Index terms) {
    expect(c, label, got, want.value, tolerance(c, want, terms));
}
