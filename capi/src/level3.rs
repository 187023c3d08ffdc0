//! Matrix-matrix routines.

use tileblas::{Call, Scalar, Side};

use crate::operands::{matrix, matrix_mut, op};

/// The shape of the square A that meets an m×n matrix from `side`.
#[inline(always)]
pub fn square(side: Side, m: usize, n: usize) -> (usize, usize) {
    if side == Side::Left { (m, m) } else { (n, n) }
}

/// Routines that share a signature, and differ in the constructor of their call.
macro_rules! mirrored_product {
    ($(#[doc = $doc:literal])* $routine:ident $names:tt) => {
        routines! {
            $(#[doc = $doc])*
            fn $routine<Scalar> $names(
                layout: Layout, side: Side, uplo: Uplo, m: Size, n: Size,
                alpha: Scalar, a: In, lda: Stride, b: In, ldb: Stride, beta: Scalar, c: Out, ldc: Stride,
            ) -> Call, for [cblas cuda fortran scipy] {
                let (a, b) = (matrix(layout, square(side, m, n), a, lda)?, matrix(layout, (m, n), b, ldb)?);
                Call::$routine(side, uplo, alpha, a, b, beta, matrix_mut(layout, (m, n), c, ldc)?)?
            }
        }
    };
}

macro_rules! product_on_a_triangle {
    ($(#[doc = $doc:literal])* $routine:ident $names:tt $interfaces:tt) => {
        routines! {
            $(#[doc = $doc])*
            fn $routine<Scalar> $names(
                layout: Layout, uplo: Uplo, transa: Trans, transb: Trans, n: Size, k: Size,
                alpha: Scalar, a: In, lda: Stride, b: In, ldb: Stride, beta: Scalar, c: Out, ldc: Stride,
            ) -> Call, for $interfaces {
                let (a, b) = (op(layout, transa, (n, k), a, lda)?, op(layout, transb, (k, n), b, ldb)?);
                Call::gemmtr(uplo, alpha, a, b, beta, matrix_mut(layout, (n, n), c, ldc)?)?
            }
        }
    };
}

macro_rules! rank_k {
    ($(#[doc = $doc:literal])* $routine:ident $names:tt $trans:ident $factor:ident $($interface:ident)?) => {
        routines! {
            $(#[doc = $doc])*
            fn $routine<Scalar> $names(
                layout: Layout, uplo: Uplo, trans: $trans, n: Size, k: Size,
                alpha: $factor, a: In, lda: Stride, beta: $factor, c: Out, ldc: Stride,
            ) -> Call, for [cblas cuda fortran scipy $($interface)?] {
                let a = op(layout, trans, (n, k), a, lda)?;
                Call::$routine(uplo, alpha, a, beta, matrix_mut(layout, (n, n), c, ldc)?)?
            }
        }
    };
}

macro_rules! rank_2k {
    ($(#[doc = $doc:literal])* $routine:ident $names:tt $trans:ident $beta:ident) => {
        routines! {
            $(#[doc = $doc])*
            fn $routine<Scalar> $names(
                layout: Layout, uplo: Uplo, trans: $trans, n: Size, k: Size,
                alpha: Scalar, a: In, lda: Stride, b: In, ldb: Stride, beta: $beta, c: Out, ldc: Stride,
            ) -> Call, for [cblas cuda fortran scipy] {
                let (a, b) = (op(layout, trans, (n, k), a, lda)?, op(layout, trans, (n, k), b, ldb)?);
                Call::$routine(uplo, alpha, a, b, beta, matrix_mut(layout, (n, n), c, ldc)?)?
            }
        }
    };
}

macro_rules! triangular {
    ($(#[doc = $doc:literal])* $routine:ident $names:tt) => {
        routines! {
            $(#[doc = $doc])*
            fn $routine<Scalar> $names(
                layout: Layout, side: Side, uplo: Uplo, transa: Trans, diag: Diag, m: Size, n: Size,
                alpha: Scalar, a: In, lda: Stride, b: Out, ldb: Stride,
            ) -> Call, for [cblas cuda fortran scipy] {
                let a = op(layout, transa, square(side, m, n), a, lda)?;
                Call::$routine(side, transa.triangle(uplo), diag, alpha, a, matrix_mut(layout, (m, n), b, ldb)?)?
            }
        }
    };
}

routines! {
    /// C = alpha op(A) op(B) + beta C
    fn gemm<Scalar> [s sgemm, d dgemm, c cgemm, z zgemm](
        layout: Layout, transa: Trans, transb: Trans, m: Size, n: Size, k: Size,
        alpha: Scalar, a: In, lda: Stride, b: In, ldb: Stride, beta: Scalar, c: Out, ldc: Stride,
    ) -> Call, for [cblas cuda fortran scipy numpy] {
        let (a, b) = (op(layout, transa, (m, k), a, lda)?, op(layout, transb, (k, n), b, ldb)?);
        Call::gemm(alpha, a, b, beta, matrix_mut(layout, (m, n), c, ldc)?)?
    }
}

product_on_a_triangle! {
    /// C = alpha op(A) op(B) + beta C, on one triangle of C
    gemmtr [s sgemmtr, d dgemmtr, c cgemmtr, z zgemmtr] [cblas cuda fortran]
}
product_on_a_triangle! {
    /// The older name of gemmtr
    gemmt [s sgemmt, d dgemmt, c cgemmt, z zgemmt] [cblas fortran]
}
mirrored_product! {
    /// C = alpha A B + beta C, or alpha B A + beta C from the right, where A is symmetric
    symm [s ssymm, d dsymm, c csymm, z zsymm]
}
mirrored_product! {
    /// C = alpha A B + beta C, or alpha B A + beta C from the right, where A is Hermitian
    hemm [c chemm, z zhemm]
}
rank_k! {
    /// C = alpha op(A) op(A)^T + beta C, on one triangle of C
    syrk [s ssyrk, d dsyrk, c csyrk, z zsyrk] SymmetricTrans Scalar numpy
}
rank_k! {
    /// C = alpha op(A) op(A)^H + beta C, on one triangle of C
    herk [c cherk, z zherk] HermitianTrans Real
}
rank_2k! {
    /// C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, on one triangle of C
    syr2k [s ssyr2k, d dsyr2k, c csyr2k, z zsyr2k] SymmetricTrans Scalar
}
rank_2k! {
    /// C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, on one triangle of C
    her2k [c cher2k, z zher2k] HermitianTrans Real
}
triangular! {
    /// B = alpha op(A) B, or alpha B op(A) from the right, where A is triangular
    trmm [s strmm, d dtrmm, c ctrmm, z ztrmm]
}
triangular! {
    /// B = alpha op(A)^-1 B, or alpha B op(A)^-1 from the right, where A is triangular
    trsm [s strsm, d dtrsm, c ctrsm, z ztrsm]
}
