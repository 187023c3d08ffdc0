// What the suite knows of a routine: its parameters, its operands and its oracle.
#pragma once

#include "model/case.hpp"
#include "model/matrix.hpp"

#include <string>
#include <string_view>

/// A formal parameter, and the field of a Case that supplies it.
struct Parameter {
    enum Kind { Option, Size, Scalar, RealScalar, Array, Stride, RotmMatrix };

    std::string_view name;
    Kind kind;
    char Case::*option = nullptr;
    /// An option's Fortran letters, in the order of the CBLAS constants that start at `first_constant`.
    std::string_view letters{};
    int first_constant = 0;
    Index Case::*size = nullptr;
    Value Case::*scalar = nullptr;
    Role role = A;
};

struct Operand {
    Role role;
    Shape shape;
    /// Whether the result depends on what it holds. If not, it is full of NaN.
    bool read = true;
    bool written = false;
};

struct Factor {
    Role role;
    char trans = 'N';
};

/// alpha op(left) op(right).
struct Term {
    Value alpha;
    Factor left, right;
};

/// What a case asks of its routine.
struct Problem {
    std::vector<Operand> operands;
    /// A quick return: nothing may change.
    bool idle = false;
    /// In Levels 2 and 3, the last operand becomes the sum of the terms, plus beta times itself.
    std::vector<Term> terms{};
    Value beta = 0;

    const Operand &operator[](Role role) const;
};

/// What a call was given, and what it left.
struct Outcome {
    ByRole<Matrix> before, after;
    Value result;
};

enum class Returns { Nothing, Element, Real, Double, Position };

enum Trait {
    Solves = 1,
    /// 0 * NaN is NaN.
    KeepsZeros = 2,
    /// Accepts x == y.
    InPlace = 4,
    /// Subtracts or takes roots, so directed rounding does not bound its result from one side.
    NotMonotone = 8,
    /// Not in the standard.
    Extension = 16,
    /// Multiplies no two arrays together.
    Copies = 32,
    /// Its factors hold bfloat16 numbers, or IEEE half-precision ones.
    Bfloat16 = 64,
    Float16 = 128,
};

/// A row of the tables in routines/.
struct Family {
    std::string_view stem;
    /// For s, d, c and z; null where the precision does not exist.
    std::array<const char *, 4> prefixes;
    /// The Fortran parameters, in order.
    std::string_view signature{};
    /// Null for the routines that take no arrays.
    Problem (*problem)(const Case &) = nullptr;
    /// Throws a Failure unless the outcome is right.
    void (*oracle)(const Case &, const Problem &, const Outcome &) = nullptr;
    int traits = 0;
    Returns returns = Returns::Nothing;
};

inline constexpr std::array<const char *, 4> All{"s", "d", "c", "z"}, Reals{"s", "d"},
    Complexes{nullptr, nullptr, "c", "z"};

/// A family in one precision.
struct Routine : Family {
    std::string name;
    int level;
    Precision precision;
    /// In Levels 2 and 3 the first is the layout, which Fortran lacks, or the order, which it has.
    std::vector<Parameter> parameters;

    bool is(Trait trait) const { return traits & trait; }
    bool has_halves() const { return is(Bfloat16) || is(Float16); }
    /// Of the arrays that it only reads.
    Precision input_precision() const {
        return {precision.single, precision.complex, is(Bfloat16) ? 7 : is(Float16) ? 10 : 0};
    }
    /// The heading under which it is listed: `extensions`, or its level.
    std::string section() const;
    bool takes(std::string_view parameter) const;
    /// The letters that are valid for an option.
    std::string_view choices(const Parameter &option) const;
};

std::vector<Family> level1_families(), level2_families(), level3_families();
std::vector<Routine> all_routines();
