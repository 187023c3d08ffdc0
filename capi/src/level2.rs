//! Matrix-vector routines. Operands are built in the order of their arguments, so that the first bad one is reported.

use tileblas::{PackedMut, PackedRef, Real, Scalar};

use crate::operands::{Op, band, diagonals, matrix, matrix_mut, op, vector, vector_mut};

/// Calls the symmetric routine for a real `T`, and the Hermitian one for a complex `T`.
macro_rules! self_adjoint {
    ($on:ident.$symmetric:ident | $hermitian:ident $arguments:tt) => {
        if const { T::IS_COMPLEX } { $on.$hermitian $arguments? } else { $on.$symmetric $arguments? }
    };
}

routines! {
    /// y = alpha op(A) x + beta y
    fn gemv<Scalar> [s sgemv, d dgemv, c cgemv, z zgemv](
        layout: Layout, trans: Trans, m: Size, n: Size,
        alpha: Scalar, a: In, lda: Stride, x: In, incx: Stride, beta: Scalar, y: Out, incy: Stride,
    ) -> Nothing, for [cblas cuda fortran scipy numpy] |on| {
        let a = matrix(layout, (m, n), a, lda)?.op(trans);
        on.gemv(alpha, a, vector(a.cols(), x, incx)?, beta, vector_mut(a.rows(), y, incy)?)?
    }

    /// y = alpha op(A) x + beta y, where A is a band
    fn gbmv<Scalar> [s sgbmv, d dgbmv, c cgbmv, z zgbmv](
        layout: Layout, trans: Trans, m: Size, n: Size, kl: Size, ku: Size,
        alpha: Scalar, a: In, lda: Stride, x: In, incx: Stride, beta: Scalar, y: Out, incy: Stride,
    ) -> Nothing, for [cblas cuda fortran scipy] |on| {
        let a = band(layout, (m, n), (kl, ku), a, lda)?.op(trans);
        on.gbmv(alpha, a, vector(a.cols(), x, incx)?, beta, vector_mut(a.rows(), y, incy)?)?
    }

    /// y = alpha A x + beta y, where A = A^H
    fn hemv<Scalar> [s ssymv, d dsymv, c chemv, z zhemv](
        layout: Layout, uplo: Uplo, n: Size,
        alpha: Scalar, a: In, lda: Stride, x: In, incx: Stride, beta: Scalar, y: Out, incy: Stride,
    ) -> Nothing, for [cblas cuda fortran scipy] |on| {
        let a = matrix(layout, (n, n), a, lda)?;
        self_adjoint!(on.symv | hemv(uplo, alpha, a, vector(n, x, incx)?, beta, vector_mut(n, y, incy)?))
    }

    /// y = alpha A x + beta y, where A = A^H is a band
    fn hbmv<Scalar> [s ssbmv, d dsbmv, c chbmv, z zhbmv](
        layout: Layout, uplo: Uplo, n: Size, k: Size,
        alpha: Scalar, a: In, lda: Stride, x: In, incx: Stride, beta: Scalar, y: Out, incy: Stride,
    ) -> Nothing, for [cblas cuda fortran scipy] |on| {
        let a = band(layout, (n, n), diagonals(uplo, k), a, lda)?;
        self_adjoint!(on.sbmv | hbmv(uplo, alpha, a, vector(n, x, incx)?, beta, vector_mut(n, y, incy)?))
    }

    /// y = alpha A x + beta y, where A = A^H is packed
    fn hpmv<Scalar> [s sspmv, d dspmv, c chpmv, z zhpmv](
        layout: Layout, uplo: Uplo, n: Size,
        alpha: Scalar, ap: In, x: In, incx: Stride, beta: Scalar, y: Out, incy: Stride,
    ) -> Nothing, for [cblas cuda fortran scipy] |on| {
        let a = PackedRef::from_raw(ap, n, uplo, layout);
        self_adjoint!(on.spmv | hpmv(alpha, a, vector(n, x, incx)?, beta, vector_mut(n, y, incy)?))
    }

    /// A = alpha x y^T + A
    fn ger<Scalar> [s sger, d dger, c cgeru, z zgeru](
        layout: Layout, m: Size, n: Size, alpha: Scalar, x: In, incx: Stride, y: In, incy: Stride, a: Out, lda: Stride,
    ) -> Nothing, for [cblas cuda fortran scipy] |on| {
        on.ger(alpha, vector(m, x, incx)?, vector(n, y, incy)?, matrix_mut(layout, (m, n), a, lda)?)?
    }

    /// A = alpha x y^H + A
    fn gerc<Scalar> [c cgerc, z zgerc](
        layout: Layout, m: Size, n: Size, alpha: Scalar, x: In, incx: Stride, y: In, incy: Stride, a: Out, lda: Stride,
    ) -> Nothing, for [cblas cuda fortran scipy] |on| {
        let (x, y) = (vector(m, x, incx)?, vector(n, y, incy)?.conjugated());
        on.ger(alpha, x, y, matrix_mut(layout, (m, n), a, lda)?)?
    }

    /// A = alpha x y^H + conj(alpha) y x^H + A, on one triangle
    fn her2<Scalar> [s ssyr2, d dsyr2, c cher2, z zher2](
        layout: Layout, uplo: Uplo, n: Size,
        alpha: Scalar, x: In, incx: Stride, y: In, incy: Stride, a: Out, lda: Stride,
    ) -> Nothing, for [cblas cuda fortran scipy] |on| {
        let (x, y) = (vector(n, x, incx)?, vector(n, y, incy)?);
        self_adjoint!(on.syr2 | her2(uplo, alpha, x, y, matrix_mut(layout, (n, n), a, lda)?))
    }

    /// A = alpha x y^H + conj(alpha) y x^H + A, where A is packed
    fn hpr2<Scalar> [s sspr2, d dspr2, c chpr2, z zhpr2](
        layout: Layout, uplo: Uplo, n: Size, alpha: Scalar, x: In, incx: Stride, y: In, incy: Stride, ap: Out,
    ) -> Nothing, for [cblas cuda fortran scipy] |on| {
        let (x, y) = (vector(n, x, incx)?, vector(n, y, incy)?);
        self_adjoint!(on.spr2 | hpr2(alpha, x, y, PackedMut::from_raw(ap, n, uplo, layout)))
    }
}

macro_rules! rank_one {
    ($bound:ident: $dense:ident $dense_names:tt, $packed:ident $packed_names:tt) => {
        routines! {
            /// A = alpha x x^H + A, on one triangle
            fn $dense<$bound> $dense_names(
                layout: Layout, uplo: Uplo, n: Size, alpha: Real, x: In, incx: Stride, a: Out, lda: Stride,
            ) -> Nothing, for [cblas cuda fortran scipy] |on| {
                on.$dense(uplo, alpha, vector(n, x, incx)?, matrix_mut(layout, (n, n), a, lda)?)?
            }

            /// A = alpha x x^H + A, where A is packed
            fn $packed<$bound> $packed_names(
                layout: Layout, uplo: Uplo, n: Size, alpha: Real, x: In, incx: Stride, ap: Out,
            ) -> Nothing, for [cblas cuda fortran scipy] |on| {
                on.$packed(alpha, vector(n, x, incx)?, PackedMut::from_raw(ap, n, uplo, layout))?
            }
        }
    };
}

rank_one!(Real: syr [s ssyr, d dsyr], spr [s sspr, d dspr]);
rank_one!(Scalar: her [c cher, z zher], hpr [c chpr, z zhpr]);

macro_rules! triangular {
    (
        #[doc = $doc:literal]
        $dense:ident $dense_names:tt, $band:ident $band_names:tt, $packed:ident $packed_names:tt
    ) => {
        routines! {
            #[doc = $doc]
            fn $dense<Scalar> $dense_names(
                layout: Layout, uplo: Uplo, trans: Trans, diag: Diag, n: Size, a: In, lda: Stride, x: Out, incx: Stride,
            ) -> Nothing, for [cblas cuda fortran scipy] |on| {
                let a = op(layout, trans, (n, n), a, lda)?;
                on.$dense(trans.triangle(uplo), diag, a, vector_mut(n, x, incx)?)?
            }

            #[doc = $doc]
            /// and a band
            fn $band<Scalar> $band_names(
                layout: Layout, uplo: Uplo, trans: Trans, diag: Diag, n: Size, k: Size,
                a: In, lda: Stride, x: Out, incx: Stride,
            ) -> Nothing, for [cblas cuda fortran scipy] |on| {
                let a = band(layout, (n, n), diagonals(uplo, k), a, lda)?.op(trans);
                on.$band(trans.triangle(uplo), diag, a, vector_mut(n, x, incx)?)?
            }

            #[doc = $doc]
            /// and packed
            fn $packed<Scalar> $packed_names(
                layout: Layout, uplo: Uplo, trans: Trans, diag: Diag, n: Size, ap: In, x: Out, incx: Stride,
            ) -> Nothing, for [cblas cuda fortran scipy] |on| {
                on.$packed(diag, PackedRef::from_raw(ap, n, uplo, layout).op(trans), vector_mut(n, x, incx)?)?
            }
        }
    };
}

triangular! {
    /// x = op(A) x, where A is triangular
    trmv [s strmv, d dtrmv, c ctrmv, z ztrmv],
    tbmv [s stbmv, d dtbmv, c ctbmv, z ztbmv],
    tpmv [s stpmv, d dtpmv, c ctpmv, z ztpmv]
}
triangular! {
    /// x = op(A)^-1 x, where A is triangular
    trsv [s strsv, d dtrsv, c ctrsv, z ztrsv],
    tbsv [s stbsv, d dtbsv, c ctbsv, z ztbsv],
    tpsv [s stpsv, d dtpsv, c ctpsv, z ztpsv]
}
