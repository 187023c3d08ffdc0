// Numbers. The precision is a run-time value, so every check is compiled once for s, d, c and z.
#pragma once

#include <cfloat>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstring>

using Index = std::int64_t;
/// Holds an element of any precision exactly.
using Value = std::complex<double>;
/// The oracle's arithmetic.
using Wide = std::complex<long double>;
static_assert(LDBL_MANT_DIG >= DBL_MANT_DIG + 11 && LDBL_MAX_EXP > 2 * DBL_MAX_EXP, "the oracle needs a wider type");

struct Precision {
    bool single;
    bool complex;
    /// Unless it is 0, numbers are real and are stored in 16 bits, of which this many are the fraction.
    int half_fraction = 0;

    Precision real() const { return {single, false, half_fraction}; }
    Index bytes() const { return (half_fraction ? 2 : single ? 4 : 8) * (complex ? 2 : 1); }
    double epsilon() const { return single ? FLT_EPSILON : DBL_EPSILON; }
    double largest() const { return single ? FLT_MAX : DBL_MAX; }
    double least_normal() const { return single ? FLT_MIN : DBL_MIN; }
    double least_subnormal() const { return single ? FLT_TRUE_MIN : DBL_TRUE_MIN; }

    Value load(const void *from) const {
        return half_fraction ? load_half(from) : single ? load_as<float>(from) : load_as<double>(from);
    }
    void store(void *to, Value x) const {
        half_fraction ? store_half(to, x.real()) : single ? store_as<float>(to, x) : store_as<double>(to, x);
    }
    Value round(Value x) const {
        std::byte cell[sizeof x];
        store(cell, x);
        return load(cell);
    }

  private:
    int half_bias() const { return (1 << (14 - half_fraction)) - 1; }
    double load_half(const void *from) const {
        std::uint16_t bits;
        std::memcpy(&bits, from, sizeof bits);
        const int one = 1 << half_fraction, exponent = (bits & 0x7fff) / one, fraction = bits % one;
        const double size = exponent > 2 * half_bias() ? (fraction ? NAN : INFINITY)
                                                       : std::ldexp(exponent ? one + fraction : 2 * fraction,
                                                                    exponent - half_bias() - half_fraction);
        return bits >> 15 ? -size : size;
    }
    /// Truncates a number that is zero, normal in 16 bits or not finite.
    void store_half(void *to, double x) const {
        const int one = 1 << half_fraction;
        std::uint16_t bits = std::signbit(x) << 15;
        if (!std::isfinite(x)) bits |= (2 * half_bias() + 1) * one + (std::isnan(x) ? one / 2 : 0);
        else if (x != 0)
            bits |=
                (std::ilogb(x) + half_bias() - 1) * one + int(std::ldexp(std::abs(x), half_fraction - std::ilogb(x)));
        std::memcpy(to, &bits, sizeof bits);
    }
    template <class Real> Value load_as(const void *from) const {
        Real re, im = 0;
        std::memcpy(&re, from, sizeof re);
        if (complex) std::memcpy(&im, static_cast<const Real *>(from) + 1, sizeof im);
        return {re, im};
    }
    template <class Real> void store_as(void *to, Value x) const {
        const Real re = Real(x.real()), im = Real(x.imag());
        std::memcpy(to, &re, sizeof re);
        if (complex) std::memcpy(static_cast<Real *>(to) + 1, &im, sizeof im);
    }
};

inline constexpr Precision Float{true, false}, Double{false, false};

/// Seeded, and the same on every platform, unlike the distributions of <random>.
class Random {
  public:
    explicit Random(std::uint64_t seed) : state(seed) {}

    /// SplitMix64.
    std::uint64_t bits() {
        std::uint64_t z = state += 0x9e3779b97f4a7c15;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }
    bool coin() { return bits() & 1; }
    Index between(Index low, Index high) { return low + Index(bits() % std::uint64_t(high - low + 1)); }
    template <class List> auto pick(const List &list) { return list[between(0, Index(std::size(list)) - 1)]; }

    /// In [0.1, 1): never so small that a lost term hides in the rounding.
    double positive() { return 0.1 + 0.9 * 0x1p-53 * double(Index(bits() >> 11)); }
    double real() { return positive() * double(Index(bits() & 2) - 1); }
    Value value() { return {real(), real()}; }
    /// Each part is 1 or 2, with either sign.
    Value integer() {
        static constexpr double parts[] = {-2, -1, 1, 2};
        return {parts[bits() % 4], parts[bits() % 4]};
    }

  private:
    std::uint64_t state;
};
