//! OpenBLAS's scaled copies and sums of matrices.

use tileblas::{Rearrangement, Scalar};

use crate::operands::{leading_dimension, matrix, matrix_mut, op};

routines! {
    /// B = alpha op(A), where A has so many rows and columns
    fn omatcopy<Scalar> [s somatcopy, d domatcopy, c comatcopy, z zomatcopy](
        order: Order, trans: Trans, rows: Size, cols: Size, alpha: Scalar, a: In, lda: Stride, b: Out, ldb: Stride,
    ) -> Nothing, for [cblas fortran] {
        let shape = trans.shape(rows, cols);
        tileblas::omatcopy(alpha, op(order, trans, shape, a, lda)?, matrix_mut(order, shape, b, ldb)?)?
    }

    /// A = alpha op(A), whose leading dimension changes from lda to ldb
    fn imatcopy<Scalar> [s simatcopy, d dimatcopy, c cimatcopy, z zimatcopy](
        order: Order, trans: Trans, rows: Size, cols: Size, alpha: Scalar, a: Out, lda: Stride, ldb: Stride,
    ) -> Nothing, for [cblas fortran] {
        let old_ld = leading_dimension(lda, order, (rows, cols))?;
        let new_ld = leading_dimension(ldb, order, trans.shape(rows, cols))?;
        let (layout, transposes, conjugates) = (order, trans.transposes(), trans.conjugates());
        tileblas::imatcopy_raw(alpha, a, Rearrangement { layout, rows, cols, old_ld, new_ld, transposes, conjugates })
    }

    /// C = alpha A + beta C. The cblas_ name is the same, unless the program was built on another signature
    fn geadd<Scalar> [s sgeadd, d dgeadd, c cgeadd, z zgeadd](
        layout: Layout, rows: Size, cols: Size, alpha: Scalar, a: In, lda: Stride, beta: Scalar, c: Out, ldc: Stride,
    ) -> Nothing, for [relayed] {
        tileblas::geadd(alpha, matrix(layout, (rows, cols), a, lda)?, beta, matrix_mut(layout, (rows, cols), c, ldc)?)?
    }
}
