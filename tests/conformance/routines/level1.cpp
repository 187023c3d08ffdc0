// Level 1: what each routine reads and writes, and its oracle.
#include "model/routine.hpp"
#include "routines/estimate.hpp"
#include "routines/rotm.hpp"

namespace {

Operand input(const Case &c, Role role) { return {role, column(c.n)}; }
Operand updated(const Case &c, Role role) { return {role, column(c.n), true, true}; }

Problem reads_x(const Case &c) { return {{input(c, X)}, c.n <= 0}; }
Problem reads_x_forwards(const Case &c) { return {{input(c, X)}, c.n <= 0 || c.spacing[X] <= 0}; }
Problem reads_both(const Case &c) { return {{input(c, X), input(c, Y)}, c.n <= 0}; }
Problem updates_both(const Case &c) { return {{updated(c, X), updated(c, Y)}, c.n <= 0}; }
Problem rotm(const Case &c) { return {{updated(c, X), updated(c, Y)}, c.n <= 0 || c.rotm[0] == -2}; }
Problem scal(const Case &c) { return {{updated(c, X)}, c.n <= 0 || c.spacing[X] <= 0 || c.alpha == 1.0}; }
Problem copy(const Case &c) { return {{input(c, X), {Y, column(c.n), false, true}}, c.n <= 0}; }
Problem axpy(const Case &c) { return {{{X, column(c.n), c.alpha != 0.0}, updated(c, Y)}, c.n <= 0 || c.alpha == 0.0}; }

Problem axpby(const Case &c) {
    return {{{X, column(c.n), c.alpha != 0.0}, {Y, column(c.n), c.beta != 0.0, true}},
            c.n <= 0 || (c.alpha == 0.0 && c.beta == 1.0)};
}

/// Runs `step(x[i], y[i])` as the sequential loop would: a zero increment visits one element n times.
template <class Step>
void check_loop(const Case &c, const Problem &problem, const Outcome &outcome, Index terms_per_step, Step step) {
    if (problem.idle) return;
    const bool fixed_x = c.spacing[X] == 0, fixed_y = c.spacing[Y] == 0;
    const Index terms = terms_per_step * (fixed_x || fixed_y ? 2 * c.n : 1);
    Estimate x, y;
    const auto check = [&](Role role, Index i, const Estimate &want) {
        if (!problem[role].written) return;
        if (terms == 0) return expect_parts(label(role, i), outcome.after[role](i), want.value);
        expect_sum(c, label(role, i), outcome.after[role](i), want, terms);
    };
    for (Index i = 0; i < c.n; ++i) {
        if (i == 0 || !fixed_x) x = outcome.before[X](i);
        if (i == 0 || !fixed_y) y = outcome.before[Y](i);
        step(x, y);
        if (i == c.n - 1 || !fixed_x) check(X, i, x);
        if (i == c.n - 1 || !fixed_y) check(Y, i, y);
    }
}

void check_copy(const Case &c, const Problem &problem, const Outcome &outcome) {
    check_loop(c, problem, outcome, 0, [](Estimate &x, Estimate &y) { y = x; });
}

void check_swap(const Case &c, const Problem &problem, const Outcome &outcome) {
    check_loop(c, problem, outcome, 0, [](Estimate &x, Estimate &y) { std::swap(x, y); });
}

void check_axpy(const Case &c, const Problem &problem, const Outcome &outcome) {
    check_loop(c, problem, outcome, 1, [&](Estimate &x, Estimate &y) { y = y + Estimate(c.alpha) * x; });
}

void check_axpby(const Case &c, const Problem &problem, const Outcome &outcome) {
    check_loop(c, problem, outcome, 2, [&](Estimate &x, Estimate &y) { y = combine(c.alpha, x, c.beta, y); });
}

void check_rotation(const Case &c, const Problem &problem, const Outcome &outcome, const Rotm &h) {
    check_loop(c, problem, outcome, 2, [&](Estimate &x, Estimate &y) {
        const Estimate rotated_x = x * Value(h.h11) + y * Value(h.h12);
        y = x * Value(h.h21) + y * Value(h.h22);
        x = rotated_x;
    });
}

void check_rot(const Case &c, const Problem &problem, const Outcome &outcome) {
    check_rotation(c, problem, outcome, {c.cosine.real(), -c.sine.real(), c.sine.real(), c.cosine.real()});
}

void check_rotm(const Case &c, const Problem &problem, const Outcome &outcome) {
    check_rotation(c, problem, outcome, Rotm::decode(c.rotm));
}

/// Which parts become Inf or NaN is fixed: a complex alpha uses all four products, a real one scales each part alone.
void check_scal(const Case &c, const Problem &problem, const Outcome &outcome) {
    if (problem.idle) return;
    const bool parts_alone = c.routine->takes("real_alpha");
    const long double factor = c.alpha.real();
    for (Index i = 0; i < c.n; ++i) {
        const Estimate x = outcome.before[X](i);
        const Value got = outcome.after[X](i);
        Estimate want = parts_alone ? Estimate(x.value * factor, x.size * std::abs(factor)) : x * c.alpha;
        if (!c.precision.complex) want.value.imag(0);
        if (c.plants.empty()) expect_sum(c, label(X, i), got, want, 1);
        else expect_parts(label(X, i), got, want.value, tolerance(c, want, 1));
    }
}

Estimate inner_product(const Case &c, Matrix x, const Matrix &y, bool conjugate) {
    if (c.n <= 0) return {};
    if (conjugate) x.for_each([&](Index i, Index) { x(i) = std::conj(x(i)); });
    return dot(&x(0), &y(0), c.n, c.precision.complex);
}

template <bool conjugate> void check_dot(const Case &c, const Problem &, const Outcome &outcome) {
    expect_sum(c, {"the result"}, outcome.result, inner_product(c, outcome.before[X], outcome.before[Y], conjugate),
               c.n);
}

/// dsdot and sdsdot work in double; only the latter adds sb and rounds to float, once.
void check_dsdot(const Case &c, const Problem &, const Outcome &outcome) {
    const bool to_float = c.routine->takes("sb");
    const Estimate want = inner_product(c, outcome.before[X], outcome.before[Y], false) + (to_float ? c.alpha : 0);
    Case in_double = c;
    in_double.precision = Double;
    const long double last_rounding = to_float && c.n > 0 ? std::abs(want.value.real()) * FLT_EPSILON : 0;
    expect(c, {"the result"}, outcome.result, want.value, tolerance(in_double, want, c.n) + last_rounding);
}

void check_nrm2(const Case &c, const Problem &, const Outcome &outcome) {
    long double squares = 0;
    for (Index i = 0; i < c.n; ++i) squares += std::norm(Wide(outcome.before[X](i)));
    const long double norm = std::sqrt(squares);
    const long double rounding = norm > 0 ? c.precision.epsilon() * norm + c.precision.least_subnormal() : 0;
    long double bound = 2 * (c.n + 1) * rounding;
    // A lost integer moves the norm by 1 / (2 norm) or more, which the bound of a long sum would hide.
    if (c.data == Data::Integers) bound = std::min(bound, 1 / (4 * norm) + 2 * rounding);
    expect_parts({"the result"}, outcome.result, norm, bound);
}

void check_asum(const Case &c, const Problem &problem, const Outcome &outcome) {
    Wide sum;
    for (Index i = 0; i < c.n && !problem.idle; ++i) sum += Estimate(outcome.before[X](i)).size;
    const Wide total = sum.real() + sum.imag();
    expect_sum(c, {"the result"}, outcome.result, {total, total}, c.n);
}

/// Counts from 1, and gives 0 if there is nothing to search.
template <int sign> void check_search(const Case &c, const Problem &problem, const Outcome &outcome) {
    const auto size = [&](Index i) {
        const Value x = outcome.before[X](i);
        return sign * c.precision.round(std::abs(x.real()) + std::abs(x.imag())).real();
    };
    Index best = 0;
    for (Index i = 1; i < c.n && !problem.idle; ++i)
        if (size(i) > size(best)) best = i;
    expect_parts({"the position, counted from 1,"}, outcome.result, problem.idle ? 0 : best + 1);
}

} // namespace

std::vector<Family> level1_families() {
    using enum Returns;
    constexpr std::array norms{"s", "d", "sc", "dz"};
    constexpr std::string_view xy = "n x incx y incy";
    return {
        {"copy", All, xy, copy, check_copy, InPlace},
        {"swap", All, xy, updates_both, check_swap, InPlace},
        {"axpy", All, "n alpha x incx y incy", axpy, check_axpy, InPlace},
        {"scal", All, "n alpha x incx", scal, check_scal},
        {"scal", {nullptr, nullptr, "cs", "zd"}, "n real_alpha x incx", scal, check_scal},
        {"rot", {"s", "d", "cs", "zd"}, "n x incx y incy cos sin", updates_both, check_rot, NotMonotone},
        {"rotm", Reals, "n x incx y incy param", rotm, check_rotm, NotMonotone},
        {"dot", Reals, xy, reads_both, check_dot<false>, KeepsZeros, Element},
        {"dotu", Complexes, xy, reads_both, check_dot<false>, KeepsZeros, Element},
        {"dotc", Complexes, xy, reads_both, check_dot<true>, KeepsZeros, Element},
        {"dsdot", {""}, xy, reads_both, check_dsdot, KeepsZeros, Double},
        {"sdsdot", {""}, "n sb x incx y incy", reads_both, check_dsdot, KeepsZeros, Real},
        {"nrm2", norms, "n x incx", reads_x, check_nrm2, NotMonotone, Real},
        {"asum", norms, "n x incx", reads_x_forwards, check_asum, 0, Real},
        {"amax", {"is", "id", "ic", "iz"}, "n x incx", reads_x_forwards, check_search<1>, NotMonotone, Position},
        {"amin",
         {"is", "id", "ic", "iz"},
         "n x incx",
         reads_x_forwards,
         check_search<-1>,
         NotMonotone | Extension,
         Position},
        {"axpby", All, "n alpha x incx beta y incy", axpby, check_axpby, Extension},
        // These take no vectors; aspects/rotations.cpp and aspects/auxiliary.cpp call them.
        {"rotg", All},
        {"rotmg", Reals},
        {.stem = "cabs1", .prefixes = {nullptr, nullptr, "s", "d"}, .returns = Real},
        {"lsame", {""}},
        {"xerbla_array", {""}},
    };
}
