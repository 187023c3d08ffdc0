// Level 3, as formulas.
#include "routines/product.hpp"

namespace {

/// C = alpha op(A) op(B) + beta C, over the elements that `result` has.
Problem general_product(const Case &c, const Shape &result) {
    return product({{A, rectangle(result.rows, c.k, c.transa)}, {B, rectangle(c.k, c.n, c.transb)}, {C, result}},
                   {{c.alpha, {A, c.transa}, {B, c.transb}}}, c.beta);
}

Problem gemm(const Case &c) { return general_product(c, rectangle(c.m, c.n)); }

Problem gemmtr(const Case &c) { return general_product(c, triangle(General, c.uplo, c.n)); }

/// alpha op(A) B, or alpha B op(A).
Term sided(const Case &c) {
    const Factor a{A, c.transa}, b{B};
    return c.side == 'L' ? Term{c.alpha, a, b} : Term{c.alpha, b, a};
}

template <Structure structure> Problem symm(const Case &c) {
    const Shape a = triangle(structure, c.uplo, c.side == 'L' ? c.m : c.n), b = rectangle(c.m, c.n);
    return product({{A, a}, {B, b}, {C, b}}, {sided(c)}, c.beta);
}

/// alpha P Q' or alpha P' Q, where ' conjugates if C is Hermitian.
Term outer(const Case &c, Structure structure, Value alpha, Role p, Role q) {
    const char flip = structure == Hermitian ? 'C' : 'T';
    return c.transa == 'N' ? Term{alpha, {p}, {q, flip}} : Term{alpha, {p, flip}, {q}};
}

template <Structure structure> Problem syrk(const Case &c) {
    return product({{A, rectangle(c.n, c.k, c.transa)}, {C, triangle(structure, c.uplo, c.n)}},
                   {outer(c, structure, c.alpha, A, A)}, c.beta);
}

template <Structure structure> Problem syr2k(const Case &c) {
    const Shape factor = rectangle(c.n, c.k, c.transa);
    const Value mirrored_alpha = structure == Hermitian ? std::conj(c.alpha) : c.alpha;
    return product({{A, factor}, {B, factor}, {C, triangle(structure, c.uplo, c.n)}},
                   {outer(c, structure, c.alpha, A, B), outer(c, structure, mirrored_alpha, B, A)}, c.beta);
}

Problem trmm(const Case &c) {
    Shape a = triangle(Triangular, c.uplo, c.side == 'L' ? c.m : c.n);
    a.unit_diagonal = c.diag == 'U';
    return product({{A, a}, {B, rectangle(c.m, c.n)}}, {sided(c)}, 0);
}

} // namespace

std::vector<Family> level3_families() {
    constexpr std::string_view general = "transa transb m n k alpha a lda b ldb beta c ldc";
    constexpr std::string_view triangular = "uplo transa transb n k alpha a lda b ldb beta c ldc";
    return {
        {"gemm", All, general, gemm, check_product, KeepsZeros},
        {"gemmtr", All, triangular, gemmtr, check_product, KeepsZeros},
        {"symm", All, "side uplo m n alpha a lda b ldb beta c ldc", symm<Symmetric>, check_product, KeepsZeros},
        {"hemm", Complexes, "side uplo m n alpha a lda b ldb beta c ldc", symm<Hermitian>, check_product, KeepsZeros},
        {"syrk", All, "uplo trans n k alpha a lda beta c ldc", syrk<Symmetric>, check_product},
        {"herk", Complexes, "uplo trans n k real_alpha a lda real_beta c ldc", syrk<Hermitian>, check_product},
        {"syr2k", All, "uplo trans n k alpha a lda b ldb beta c ldc", syr2k<Symmetric>, check_product},
        {"her2k", Complexes, "uplo trans n k alpha a lda b ldb real_beta c ldc", syr2k<Hermitian>, check_product},
        {"trmm", All, "side uplo transa diag m n alpha a lda b ldb", trmm, check_product},
        {"trsm", All, "side uplo transa diag m n alpha a lda b ldb", trmm, check_solve, Solves | NotMonotone},
        {"gemmt", All, triangular, gemmtr, check_product, KeepsZeros | Extension},
        {"sbgemm", {""}, general, gemm, check_product, KeepsZeros | Extension | Bfloat16},
        {"gemm_bf16bf16f32", {""}, general, gemm, check_product, KeepsZeros | Extension | Bfloat16},
        {"shgemm", {""}, general, gemm, check_product, KeepsZeros | Extension | Float16},
        {"gemm_f16f16f32", {""}, general, gemm, check_product, KeepsZeros | Extension | Float16},
        // aspects/batches.cpp and aspects/extensions.cpp call these.
        {.stem = "gemm_batch", .prefixes = All, .traits = Extension},
        {.stem = "gemm_batch_strided", .prefixes = All, .traits = Extension},
        {.stem = "trsm_batch_strided", .prefixes = All, .traits = Extension},
        {.stem = "bnnm", .prefixes = {"tileblas_"}, .traits = Extension},
    };
}
