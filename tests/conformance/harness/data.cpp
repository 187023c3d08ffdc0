#include "harness/data.hpp"

#include "routines/product.hpp"

namespace {

/// A power of two that depends only on its arguments.
double grade(const Case &c, Role role, Index line) {
    return std::ldexp(1.0, int(Random(c.seed + 8 * line + role).between(-10, 10)));
}

/// Triangles are well-conditioned unless the case says otherwise, so that solutions stay modest at any size.
Value for_solve(const Case &c, const Shape &shape, Index i, Index j, Random &random) {
    const double subnormal = c.precision.least_normal() / 16;
    const bool has_subnormal = c.data == Data::SubnormalDiagonal;
    if (shape.structure != Triangular) return random.value() * (has_subnormal ? subnormal : 1);
    if (c.data == Data::IllConditioned) return (1 + random.positive()) * (i == j ? 1 : -1);
    if (i != j) return random.value() / std::sqrt(double(shape.width()));
    const Value diagonal = random.value() + (random.coin() ? 2.0 : -2.0);
    const Value turned = c.precision.complex && random.coin() ? diagonal * Value(0, 1) : diagonal;
    return has_subnormal && i == Index(c.seed % shape.rows) ? turned * subnormal : turned;
}

Value element(const Case &c, const Problem &problem, const Array &array, Index i, Index j, Random &random) {
    if (c.routine->is(Solves)) return for_solve(c, array.shape, i, j, random);
    switch (c.data) {
    case Data::Integers: return random.integer();
    case Data::Positive: return random.positive();
    case Data::Zeros: return 0;
    case Data::Graded:
        return Value(random.real(), random.real() / 4096) * grade(c, array.role, i) * grade(c, array.role, ~j);
    case Data::Underflowing: {
        const bool is_addend = array.written && problem.beta != 0.0;
        return is_addend ? 0 : random.positive() * std::sqrt(c.precision.least_normal()) / 8;
    }
    default: return random.value() * c.scale;
    }
}

void plant(const Array &array, const Plant &plant) {
    Index count = 0, seen = 0;
    array.shape.for_each([&](Index, Index) { ++count; });
    array.shape.for_each([&](Index i, Index j) {
        if (seen++ == plant.ordinal % count) array.store(i, j, plant.value);
    });
}

/// Replaces the right-hand side B by op(A) B, so that the solution is about as large as B was.
void make_solution_modest(const Case &c, const Problem &problem, const Arrays &arrays) {
    ByRole<Matrix> values;
    for (const Array &array : arrays.all) values[array.role] = array.load();
    const Matrix b = multiply(c, problem, values);
    b.for_each([&](Index i, Index j) { arrays.all.back().store(i, j, b(i, j)); });
}

} // namespace

void fill(const Case &c, const Problem &problem, const Arrays &arrays) {
    Random random(c.seed);
    for (const Array &array : arrays.all)
        if (array.read)
            array.shape.for_each(
                [&](Index i, Index j) { array.store(i, j, element(c, problem, array, i, j, random)); });
    for (const Plant &planted : c.plants)
        if (arrays[planted.role].read) plant(arrays[planted.role], planted);
    if (c.data == Data::IllConditioned) make_solution_modest(c, problem, arrays);
}
