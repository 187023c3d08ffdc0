// Level 2, as formulas. A vector is a matrix of one column.
#include "routines/estimate.hpp"
#include "routines/product.hpp"

namespace {

template <Storage storage> Problem gemv(const Case &c) {
    const Shape a = storage == Banded ? Shape{{c.m, c.n, c.kl, c.ku}, Banded} : rectangle(c.m, c.n);
    const Pattern op_a = c.transa == 'N' ? Pattern(a) : a.transposed();
    // Unlike gemm, an empty product does not apply beta.
    return product({{A, a}, {X, column(op_a.columns)}, {Y, column(op_a.rows)}}, {{c.alpha, {A, c.transa}, {X}}},
                   a.empty() ? 1 : c.beta);
}

template <Structure structure, Storage storage> Problem symv(const Case &c) {
    return product({{A, triangle(structure, c.uplo, c.n, storage, c.k)}, {X, column(c.n)}, {Y, column(c.n)}},
                   {{c.alpha, {A}, {X}}}, c.beta);
}

template <Storage storage> Problem trmv(const Case &c) {
    Shape a = triangle(Triangular, c.uplo, c.n, storage, c.k);
    a.unit_diagonal = c.diag == 'U';
    return product({{A, a}, {X, column(c.n)}}, {{1, {A, c.transa}, {X}}}, 0);
}

template <char flip> Problem ger(const Case &c) {
    return product({{X, column(c.m)}, {Y, column(c.n)}, {A, rectangle(c.m, c.n)}}, {{c.alpha, {X}, {Y, flip}}}, 1);
}

// Conjugation leaves real numbers alone, so the next two serve the symmetric routines too.

template <Structure structure, Storage storage> Problem syr(const Case &c) {
    return product({{X, column(c.n)}, {A, triangle(structure, c.uplo, c.n, storage)}}, {{c.alpha, {X}, {X, 'C'}}}, 1);
}

template <Structure structure, Storage storage> Problem syr2(const Case &c) {
    return product({{X, column(c.n)}, {Y, column(c.n)}, {A, triangle(structure, c.uplo, c.n, storage)}},
                   {{c.alpha, {X}, {Y, 'C'}}, {std::conj(c.alpha), {Y}, {X, 'C'}}}, 1);
}

bool transposes(const Case &c) { return c.transa == 'T' || c.transa == 'C'; }

/// output = alpha op(A) + beta output
Problem copy(const Case &c, Role output, Value beta) {
    const Shape a = rectangle(c.m, c.n), result = rectangle(c.m, c.n, transposes(c) ? 'T' : 'N');
    const bool idle = a.empty() || (c.alpha == 0.0 && beta == 1.0);
    return {{{A, a, c.alpha != 0.0}, {output, result, beta != 0.0, true}}, idle, {}, beta};
}

Problem omatcopy(const Case &c) { return copy(c, B, 0); }
Problem geadd(const Case &c) { return copy(c, C, c.beta); }

void check_copy(const Case &c, const Problem &problem, const Outcome &outcome) {
    if (problem.idle) return;
    const Role output = problem.operands.back().role;
    problem[output].shape.for_each([&](Index i, Index j) {
        const Value a = transposes(c) ? outcome.before[A](j, i) : outcome.before[A](i, j);
        const Value term = c.transa == 'C' || c.transa == 'R' ? std::conj(a) : a;
        const Estimate want = combine(c.alpha, term, problem.beta, outcome.before[output](i, j));
        expect_sum(c, label(output, i, j), outcome.after[output](i, j), want, 1);
    });
}

} // namespace

std::vector<Family> level2_families() {
    constexpr auto check = check_product;
    return {
        {"gemv", All, "trans m n alpha a lda x incx beta y incy", gemv<Dense>, check, KeepsZeros},
        {"gbmv", All, "trans m n kl ku alpha a lda x incx beta y incy", gemv<Banded>, check, KeepsZeros},

        {"symv", Reals, "uplo n alpha a lda x incx beta y incy", symv<Symmetric, Dense>, check, KeepsZeros},
        {"sbmv", Reals, "uplo n k alpha a lda x incx beta y incy", symv<Symmetric, Banded>, check, KeepsZeros},
        {"spmv", Reals, "uplo n alpha a x incx beta y incy", symv<Symmetric, Packed>, check, KeepsZeros},
        {"hemv", Complexes, "uplo n alpha a lda x incx beta y incy", symv<Hermitian, Dense>, check, KeepsZeros},
        {"hbmv", Complexes, "uplo n k alpha a lda x incx beta y incy", symv<Hermitian, Banded>, check, KeepsZeros},
        {"hpmv", Complexes, "uplo n alpha a x incx beta y incy", symv<Hermitian, Packed>, check, KeepsZeros},

        {"trmv", All, "uplo trans diag n a lda x incx", trmv<Dense>, check},
        {"tbmv", All, "uplo trans diag n k a lda x incx", trmv<Banded>, check},
        {"tpmv", All, "uplo trans diag n a x incx", trmv<Packed>, check},
        {"trsv", All, "uplo trans diag n a lda x incx", trmv<Dense>, check_solve, Solves | NotMonotone},
        {"tbsv", All, "uplo trans diag n k a lda x incx", trmv<Banded>, check_solve, Solves | NotMonotone},
        {"tpsv", All, "uplo trans diag n a x incx", trmv<Packed>, check_solve, Solves | NotMonotone},

        {"ger", Reals, "m n alpha x incx y incy a lda", ger<'T'>, check},
        {"geru", Complexes, "m n alpha x incx y incy a lda", ger<'T'>, check},
        {"gerc", Complexes, "m n alpha x incx y incy a lda", ger<'C'>, check},
        {"syr", Reals, "uplo n alpha x incx a lda", syr<Symmetric, Dense>, check},
        {"spr", Reals, "uplo n alpha x incx a", syr<Symmetric, Packed>, check},
        {"her", Complexes, "uplo n real_alpha x incx a lda", syr<Hermitian, Dense>, check},
        {"hpr", Complexes, "uplo n real_alpha x incx a", syr<Hermitian, Packed>, check},
        {"syr2", Reals, "uplo n alpha x incx y incy a lda", syr2<Symmetric, Dense>, check},
        {"spr2", Reals, "uplo n alpha x incx y incy a", syr2<Symmetric, Packed>, check},
        {"her2", Complexes, "uplo n alpha x incx y incy a lda", syr2<Hermitian, Dense>, check},
        {"hpr2", Complexes, "uplo n alpha x incx y incy a", syr2<Hermitian, Packed>, check},
        {"omatcopy", All, "order any_trans m n alpha a lda b ldb", omatcopy, check_copy, Extension | Copies},
        {"geadd", All, "m n alpha a lda beta c ldc", geadd, check_copy, Extension | Copies},
        // aspects/extensions.cpp calls it.
        {.stem = "imatcopy", .prefixes = All, .traits = Extension},
    };
}
