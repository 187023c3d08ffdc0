#include "routines/estimate.hpp"

#include "model/failure.hpp"

namespace {

bool finite(Wide x) { return std::isfinite(x.real()) && std::isfinite(x.imag()); }

bool close(long double got, long double want, long double tolerance) {
    if (std::isnan(want)) return std::isnan(got);
    return got == want || (std::isfinite(want) && std::abs(got - want) <= tolerance);
}

[[noreturn]] void reject(Label label, Value got, Wide want, const std::string &why) {
    const std::string place = label.i < 0   ? ""
                              : label.j < 0 ? text('[', label.i, ']')
                                            : text('[', label.i, ',', label.j, ']');
    throw Failure(text(label.name, place, " is ", got, ", expected ", want, why));
}

Estimate real_dot(const Value *x, const Value *y, Index n) {
    // Two sums hide the latency of long double; this loop is most of the suite's time.
    long double sum = 0, other = 0;
    double size = 0;
    for (Index i = 0; i < n; ++i) {
        sum += static_cast<long double>(x[i].real()) * y[i].real();
        size += std::abs(x[i].real() * y[i].real());
        std::swap(sum, other);
    }
    return {sum + other, size};
}

Estimate complex_dot(const Value *x, const Value *y, Index n) {
    long double re = 0, im = 0;
    for (Index i = 0; i < n; ++i) {
        const long double a = x[i].real(), b = x[i].imag();
        re += a * y[i].real() - b * y[i].imag();
        im += a * y[i].imag() + b * y[i].real();
    }
    double re_size = 0, im_size = 0;
    for (Index i = 0; i < n; ++i) {
        re_size += std::abs(x[i].real() * y[i].real()) + std::abs(x[i].imag() * y[i].imag());
        im_size += std::abs(x[i].real() * y[i].imag()) + std::abs(x[i].imag() * y[i].real());
    }
    return {{re, im}, {re_size, im_size}};
}

} // namespace

Estimate dot(const Value *x, const Value *y, Index n, bool complex) {
    return complex ? complex_dot(x, y, n) : real_dot(x, y, n);
}

Wide tolerance(const Case &c, const Estimate &estimate, Index terms) {
    if (c.data == Data::Integers || estimate.size == Wide(0)) return 0;
    // A term passes through at most `terms` additions, its own product, alpha and beta. Each rounding is within epsilon
    // in any mode, or within the least subnormal if it underflows. Complex arithmetic rounds twice as often.
    const long double roundings = (terms + 3) * (c.precision.complex ? 2 : 1);
    const long double epsilon = c.precision.epsilon(), underflow = c.precision.least_subnormal();
    return roundings * (epsilon * estimate.size + Wide(underflow, underflow));
}

Label label(Role role, Index i, Index j) {
    static constexpr const char *names[] = {"a", "b", "c", "x", "y"};
    return {names[role], i, j};
}

void expect_parts(Label label, Value got, Wide want, Wide tolerance) {
    if (!close(got.real(), want.real(), tolerance.real()) || !close(got.imag(), want.imag(), tolerance.imag()))
        reject(label, got, want, text(" within ", tolerance));
}

void expect(const Case &c, Label label, Value got, Wide want, Wide tolerance) {
    if (!c.precision.complex) {
        want.imag(0);
    } else if (!finite(want)) {
        if (finite(got)) reject(label, got, want, "");
        return;
    }
    if (c.flush_to_zero) {
        if (got != 0.0) reject(label, got, 0, " under flush-to-zero");
        return;
    }
    expect_parts(label, got, want, tolerance);
    if (c.data == Data::Positive && c.rounding != FE_TONEAREST) {
        const long double excess = got.real() - want.real(), oracle_error = tolerance.real() / 1024;
        if ((c.rounding == FE_UPWARD ? -excess : excess) > oracle_error)
            reject(label, got, want, ": rounded the wrong way");
    }
}
