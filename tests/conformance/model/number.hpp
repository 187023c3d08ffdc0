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

    Precision real() const { return {single, false}; }
    Index bytes() const { return (single ? 4 : 8) * (complex ? 2 : 1); }
    double epsilon() const { return single ? FLT_EPSILON : DBL_EPSILON; }
    double largest() const { return single ? FLT_MAX : DBL_MAX; }
    double least_normal() const { return single ? FLT_MIN : DBL_MIN; }
    double least_subnormal() const { return single ? FLT_TRUE_MIN : DBL_TRUE_MIN; }

    Value load(const void *from) const { return single ? load_as<float>(from) : load_as<double>(from); }
    void store(void *to, Value x) const { single ? store_as<float>(to, x) : store_as<double>(to, x); }
    Value round(Value x) const {
        std::byte cell[sizeof x];
        store(cell, x);
        return load(cell);
    }

  private:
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
