#include "routines/product.hpp"

#include "model/failure.hpp"
#include "routines/estimate.hpp"

namespace {

/// What the stored elements stand for: mirrored, with the diagonal that the structure implies, then transposed.
Matrix meaning(const Shape &shape, const Matrix &stored, bool transpose, bool conjugate) {
    const bool mirrored = shape.structure == Symmetric || shape.structure == Hermitian;
    Pattern pattern = transpose ? shape.transposed() : Pattern(shape);
    if (mirrored) pattern.below = pattern.above = shape.below + shape.above;
    Matrix full(pattern);
    shape.for_each([&](Index i, Index j) {
        Value x = conjugate ? std::conj(stored(i, j)) : stored(i, j);
        if (i == j && shape.structure == Hermitian) x.imag(0);
        if (i == j && shape.unit_diagonal) x = 1;
        if (transpose) std::swap(i, j);
        full(i, j) = x;
        if (mirrored) full(j, i) = shape.structure == Hermitian ? std::conj(x) : x;
    });
    return full;
}

/// A term's factors. The right one is transposed, so an element of the product is a dot of two rows.
struct Factors {
    Matrix left, right;
    bool complex;

    Factors(const Case &c, const Problem &problem, const Term &term, const Matrix &a, const Matrix &b)
        : left(meaning(problem[term.left.role].shape, a, term.left.trans != 'N', term.left.trans == 'C')),
          right(meaning(problem[term.right.role].shape, b, term.right.trans == 'N', term.right.trans == 'C')),
          complex(c.precision.complex) {}

    /// Element (i, j), which adds its count of products to `terms`. `omit` may name the first or last of them.
    Estimate at(Index i, Index j, Index &terms, Index omit = -1) const {
        Index begin = std::max(left.begin(i), right.begin(j)), end = std::min(left.end(i), right.end(j));
        if (omit >= 0) omit == begin ? ++begin : --end;
        if (begin >= end) return {};
        terms += end - begin;
        return dot(&left(i, begin), &right(j, begin), end - begin, complex);
    }
};

} // namespace

Problem product(std::vector<Operand> operands, std::vector<Term> terms, Value beta) {
    Problem problem{.operands = std::move(operands), .beta = beta};
    for (const Term &term : terms)
        if (term.alpha != 0.0 && !problem[term.left.role].shape.empty() && !problem[term.right.role].shape.empty())
            problem.terms.push_back(term);
    for (Operand &operand : problem.operands)
        operand.read = std::ranges::any_of(problem.terms, [&](const Term &term) {
            return term.left.role == operand.role || term.right.role == operand.role;
        });
    Operand &output = problem.operands.back();
    output.written = true;
    output.read |= beta != 0.0;
    problem.idle = output.shape.empty() || (problem.terms.empty() && beta == 1.0);
    return problem;
}

Matrix multiply(const Case &c, const Problem &problem, const ByRole<Matrix> &values) {
    const Term &term = problem.terms.front();
    const Factors factors(c, problem, term, values[term.left.role], values[term.right.role]);
    Matrix result(problem.operands.back().shape);
    Index terms = 0;
    result.for_each([&](Index i, Index j) { result(i, j) = Value(factors.at(i, j, terms).value); });
    return result;
}

void check_product(const Case &c, const Problem &problem, const Outcome &outcome) {
    if (problem.idle) return;
    std::vector<Factors> factors;
    for (const Term &term : problem.terms)
        factors.emplace_back(c, problem, term, outcome.before[term.left.role], outcome.before[term.right.role]);

    const Operand &output = problem.operands.back();
    output.shape.for_each([&](Index i, Index j) {
        const bool real_only = i == j && output.shape.structure == Hermitian;
        const Value old = outcome.before[output.role](i, j), got = outcome.after[output.role](i, j);
        Estimate want;
        Index terms = 0;
        if (problem.beta != 0.0) want = Estimate(problem.beta) * (real_only ? Value(old.real()) : old);
        for (std::size_t t = 0; t < factors.size(); ++t)
            want = want + Estimate(problem.terms[t].alpha) * factors[t].at(i, j, terms);
        if (real_only) {
            expect_parts({"the imaginary part of the diagonal", i}, got.imag(), 0);
            want.value.imag(0);
        }
        expect_sum(c, label(output.role, i, j), got, want, terms);
    });
}

// Each unknown must follow, by one step of substitution, from the others as the library computed them. That is the
// componentwise backward error bound, which holds however ill-conditioned A is, and it traces each Inf and NaN.
void check_solve(const Case &c, const Problem &problem, const Outcome &outcome) {
    if (problem.terms.empty()) return check_product(c, problem, outcome);
    const Term &term = problem.terms.front();
    const Operand &output = problem.operands.back();
    const Matrix &a = outcome.before[A], &b = outcome.before[output.role], &x = outcome.after[output.role];
    const bool on_left = term.left.role == A;
    const Factors factors(c, problem, term, on_left ? a : x, on_left ? x : a);

    output.shape.for_each([&](Index i, Index j) {
        const Wide diagonal = on_left ? factors.left(i, i) : factors.right(j, j);
        // Complex division by Inf gives 0 or NaN, by the method.
        if (c.precision.complex && std::isinf(diagonal.real())) return;
        Index terms = 4; // The division, with room for a reciprocal or a complex quotient.
        const Estimate known = factors.at(i, j, terms, on_left ? i : j), given = Estimate(term.alpha) * b(i, j);
        const Wide sum = given.value - known.value, parts = tolerance(c, given + known, terms);
        const Wide want = c.precision.complex ? sum / diagonal : sum.real() / diagonal.real();
        // Division mixes the parts, so they share one bound.
        const long double error = parts.real() + (c.precision.complex ? parts.imag() : 0);
        const long double bound = error / std::sqrt(std::norm(diagonal)) + c.precision.least_subnormal();
        expect(c, label(output.role, i, j), x(i, j), want, {bound, bound});
    });
}
