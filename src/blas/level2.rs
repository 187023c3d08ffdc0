//! Products of a general, symmetric or Hermitian matrix and a vector.
//!
//! In all of them `β = 0` overwrites y, NaN included, and with `α = 0` neither A nor x is read. If A is empty, y is
//! left as it is. `uplo` describes the view, after any transpose.

use super::logged::logged;
use super::target::{Target, targeted};
use crate::error::{Error, agree};
use crate::matrix::{BandRef, MatRef, Operand, PackedRef, Scalar, Uplo, VecMut, VecRef};
use crate::problem::Symmetry::{self, Hermitian, Symmetric};

targeted! {
    /// `y ← α A x + β y`
    ///
    /// ```
    /// # use tileblas::{Layout::RowMajor, MatRef, VecMut, VecRef};
    /// let a = MatRef::new(&[1.0, 2.0, 3.0, 4.0], 2, 2, RowMajor)?;
    /// let mut y = [f64::NAN; 2];
    /// tileblas::gemv(1.0, a.transposed(), VecRef::new(&[1.0, 10.0]), 0.0, VecMut::new(&mut y))?;
    /// assert_eq!(y, [31.0, 42.0]);
    /// # Ok::<(), tileblas::Error>(())
    /// ```
    fn gemv<T: Scalar>(on, alpha: T, a: MatRef<'_, T>, x: VecRef<'_, T>, beta: T, y: VecMut<'_, T>) -> (), or Error {
        general(on, "?gemv", alpha, Operand::dense(a), x, beta, y)
    }

    /// `y ← α A x + β y` for a band.
    ///
    /// ```
    /// # use tileblas::{BandRef, Layout::RowMajor, VecMut, VecRef};
    /// let difference = BandRef::new(&[-1.0, 1.0, -1.0, 1.0], 2, 3, 0, 1, RowMajor)?;
    /// let mut y = [0.0; 2];
    /// tileblas::gbmv(1.0, difference, VecRef::new(&[1.0, 4.0, 9.0]), 0.0, VecMut::new(&mut y))?;
    /// assert_eq!(y, [3.0, 5.0]);
    /// # Ok::<(), tileblas::Error>(())
    /// ```
    fn gbmv<T: Scalar>(on, alpha: T, a: BandRef<'_, T>, x: VecRef<'_, T>, beta: T, y: VecMut<'_, T>) -> (), or Error {
        general(on, "?gbmv", alpha, a.0, x, beta, y)
    }
}

/// Stamps the products with a matrix of which one triangle is stored, dense, banded and packed.
macro_rules! mirrored {
    ($symmetry:ident, $dense:ident, $band:ident, $packed:ident) => {
        targeted! {
            #[doc = concat!("`y ← α A x + β y`, where A is ", stringify!($symmetry), " and one triangle is read.")]
            fn $dense<T: Scalar>(
                on,
                uplo: Uplo,
                alpha: T,
                a: MatRef<'_, T>,
                x: VecRef<'_, T>,
                beta: T,
                y: VecMut<'_, T>,
            ) -> (), or Error {
                mirrored(on, concat!("?", stringify!($dense)), $symmetry, uplo, alpha, Operand::dense(a), x, beta, y)
            }

            #[doc = concat!("As [`", stringify!($dense), "`], for a band.")]
            fn $band<T: Scalar>(
                on,
                uplo: Uplo,
                alpha: T,
                a: BandRef<'_, T>,
                x: VecRef<'_, T>,
                beta: T,
                y: VecMut<'_, T>,
            ) -> (), or Error {
                mirrored(on, concat!("?", stringify!($band)), $symmetry, uplo, alpha, a.0, x, beta, y)
            }

            #[doc = concat!("As [`", stringify!($dense), "`], for a packed triangle.")]
            fn $packed<T: Scalar>(
                on,
                alpha: T,
                a: PackedRef<'_, T>,
                x: VecRef<'_, T>,
                beta: T,
                y: VecMut<'_, T>,
            ) -> (), or Error {
                mirrored(on, concat!("?", stringify!($packed)), $symmetry, a.uplo(), alpha, a.0, x, beta, y)
            }
        }
    };
}

mirrored!(Symmetric, symv, sbmv, spmv);
mirrored!(Hermitian, hemv, hbmv, hpmv);

#[inline(always)]
fn general<T: Scalar, B: Target>(
    on: B,
    name: &'static str,
    alpha: T,
    a: Operand<'_, T>,
    x: VecRef<'_, T>,
    beta: T,
    y: VecMut<'_, T>,
) -> Result<B::Out<()>, Error> {
    if has_work(alpha, &a, x.len(), beta, y.len())? {
        let shape = [a.stored.rows, a.stored.cols];
        return Ok(logged!(matrix B: T, name, shape, 2 * a.stored.count(), on.general(alpha, a, x, beta, y)));
    }
    Ok(on.done())
}

#[inline(always)]
fn mirrored<T: Scalar, B: Target>(
    on: B,
    name: &'static str,
    symmetry: Symmetry,
    uplo: Uplo,
    alpha: T,
    a: Operand<'_, T>,
    x: VecRef<'_, T>,
    beta: T,
    y: VecMut<'_, T>,
) -> Result<B::Out<()>, Error> {
    let n = order(&a)?;
    if has_work(alpha, &a, x.len(), beta, y.len())? {
        let (uplo, a) = (a.stored_uplo(uplo), a.triangle(uplo));
        return Ok(
            logged!(matrix B: T, name, [n], 4 * a.stored.count(), on.mirrored(symmetry, uplo, alpha, a, x, beta, y)),
        );
    }
    Ok(on.done())
}

/// Checks the shapes of a product, and says whether it changes y.
#[inline(always)]
fn has_work<T: Scalar>(alpha: T, a: &Operand<'_, T>, x_len: usize, beta: T, y_len: usize) -> Result<bool, Error> {
    agree("the columns of A and the length of x", a.cols(), x_len)?;
    agree("the rows of A and the length of y", a.rows(), y_len)?;
    Ok(x_len > 0 && y_len > 0 && (alpha != T::ZERO || beta != T::ONE))
}

/// The order of a matrix that must be square.
#[inline(always)]
pub(super) fn order<T: Scalar>(a: &Operand<'_, T>) -> Result<usize, Error> {
    agree("the rows and columns of A", a.rows(), a.cols()).map(|()| a.rows())
}
