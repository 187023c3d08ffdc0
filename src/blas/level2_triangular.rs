//! Products and solves with a triangular matrix and a vector. `uplo` describes the view, after any transpose.

use super::level2::order;
use super::logged::logged;
use super::target::{Target, targeted};
use crate::error::{Error, agree};
use crate::matrix::{BandRef, Diag, MatRef, Operand, PackedRef, Scalar, Uplo, VecMut};
use crate::problem::Action::{self, Multiply, Solve};

/// Stamps an action for dense, banded and packed triangles.
macro_rules! triangular {
    ($(#[$doc:meta])* $action:ident, $dense:ident, $band:ident, $packed:ident) => {targeted! {
        $(#[$doc])*
        fn $dense<T: Scalar>(on, uplo: Uplo, diag: Diag, a: MatRef<'_, T>, x: VecMut<'_, T>) -> (), or Error {
            triangular(on, concat!("?", stringify!($dense)), $action, uplo, diag, Operand::dense(a), x)
        }

        #[doc = concat!("As [`", stringify!($dense), "`], for a band.")]
        fn $band<T: Scalar>(on, uplo: Uplo, diag: Diag, a: BandRef<'_, T>, x: VecMut<'_, T>) -> (), or Error {
            triangular(on, concat!("?", stringify!($band)), $action, uplo, diag, a.0, x)
        }

        #[doc = concat!("As [`", stringify!($dense), "`], for a packed triangle.")]
        fn $packed<T: Scalar>(on, diag: Diag, a: PackedRef<'_, T>, x: VecMut<'_, T>) -> (), or Error {
            triangular(on, concat!("?", stringify!($packed)), $action, a.uplo(), diag, a.0, x)
        }
    }};
}

triangular! {
    /// `x ← A x`, where A is triangular.
    Multiply, trmv, tbmv, tpmv
}

triangular! {
    /// `x ← A⁻¹ x` by substitution, where A is triangular. A zero on the diagonal gives infinities or NaNs.
    ///
    /// ```
    /// # use tileblas::{Diag, Layout::RowMajor, MatRef, Uplo, VecMut};
    /// let a = MatRef::new(&[2.0, 0.0, 1.0, 4.0], 2, 2, RowMajor)?;
    /// let mut x = [2.0, 9.0];
    /// tileblas::trsv(Uplo::Lower, Diag::NonUnit, a, VecMut::new(&mut x))?;
    /// assert_eq!(x, [1.0, 2.0]);
    /// # Ok::<(), tileblas::Error>(())
    /// ```
    Solve, trsv, tbsv, tpsv
}

#[inline(always)]
fn triangular<T: Scalar, B: Target>(
    on: B,
    name: &'static str,
    action: Action,
    uplo: Uplo,
    diag: Diag,
    a: Operand<'_, T>,
    x: VecMut<'_, T>,
) -> Result<B::Out<()>, Error> {
    let n = order(&a)?;
    agree("the order of A and the length of x", n, x.len())?;
    if n > 0 {
        let (stored_uplo, a) = (a.stored_uplo(uplo), a.triangle(uplo));
        return Ok(
            logged!(matrix B: T, name, [n], 2 * a.stored.count(), on.triangular(action, stored_uplo, diag, a, x)),
        );
    }
    Ok(on.done())
}
