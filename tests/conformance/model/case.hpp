// One call to be made, as plain data: its arguments, what its arrays hold and where they lie.
#pragma once

#include "model/number.hpp"

#include <array>
#include <cfenv>
#include <vector>

struct Routine;
struct Symbol;

enum Role { A, B, C, X, Y };
inline constexpr char role_names[] = "abcxy";
template <class T> using ByRole = std::array<T, 5>;

enum class Data {
    Random,
    Integers,          ///< So small that sums are exact in any order, and the tolerance is zero.
    Positive,          ///< Real and positive: every directed rounding pushes the result the same way.
    Graded,            ///< Rows, columns and imaginary parts of very different sizes.
    Zeros,             ///< But for what is planted.
    Underflowing,      ///< Normal factors whose products are all subnormal.
    IllConditioned,    ///< A triangle with a huge inverse, and a modest solution.
    SubnormalDiagonal, ///< One diagonal element whose reciprocal overflows, and a finite solution.
};

enum class Arrangement {
    Separate,
    Aliased,     ///< The inputs are one array.
    Identical,   ///< The inputs and the output are one array.
    Interleaved, ///< The operands are disjoint blocks of one array.
    Fenced,      ///< Read-only pages lie between an output's columns, or elements.
    Far,         ///< Strides so long that offsets pass 2^32.
};

/// Replaces the element that comes `ordinal`-th, row by row; the count wraps around.
struct Plant {
    Role role;
    Index ordinal;
    Value value;
};

/// Replaces the argument that comes `index`-th in the routine's parameters. An option is given by its letter.
struct BadArgument {
    std::size_t index;
    Index value;
};

struct Case {
    const Routine *routine = nullptr;
    const Symbol *symbol = nullptr;
    Precision precision{};

    char layout = 'C', side = 'L', uplo = 'U', transa = 'N', transb = 'N', diag = 'N';
    bool lower_case = false;
    Index m = 0, n = 0, k = 0, kl = 0, ku = 0;
    Value alpha = 1, beta = 1, cosine, sine;
    std::array<double, 5> rotm{};
    /// A vector's increment, or what a matrix's leading dimension has beyond the least.
    ByRole<Index> spacing{};
    std::vector<BadArgument> bad;

    std::uint64_t seed = 0;
    Data data = Data::Random;
    double scale = 1;
    std::vector<Plant> plants;

    Arrangement arrangement = Arrangement::Separate;
    /// Whether arrays end at a guard page, or begin at one.
    bool at_end = false;
    /// How many reals lie between an array and that page.
    Index shift = 0;
    bool null_if_unused = false;
    /// Repeats the call at these shifts, and demands the same bits.
    std::vector<Index> other_shifts;

    int rounding = FE_TONEAREST;
    bool flush_to_zero = false;
    int forbidden_flags = FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO;

    bool row_major() const { return layout == 'R'; }
};
