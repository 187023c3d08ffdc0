//! Updates of rank one and two.
//!
//! With `α = 0` they do nothing. Otherwise a Hermitian diagonal's imaginary part is ignored, and becomes zero.

use super::level2::order;
use super::logged::logged;
use super::target::{Target, targeted};
use crate::error::{Error, agree};
use crate::matrix::{MatMut, Operand, PackedMut, Scalar, Uplo, VecRef};
use crate::problem::Rank;
use crate::problem::Symmetry::{self, Hermitian, Symmetric};

targeted! {
    /// `A ← α x yᵀ + A`. Conjugate y for `gerc`.
    ///
    /// ```
    /// # use tileblas::{Layout::RowMajor, MatMut, VecRef};
    /// let mut a = [1.0; 4];
    /// tileblas::ger(1.0, VecRef::new(&[1.0, 2.0]), VecRef::new(&[10.0, 30.0]), MatMut::new(&mut a, 2, 2, RowMajor)?)?;
    /// assert_eq!(a, [11.0, 31.0, 21.0, 61.0]);
    /// # Ok::<(), tileblas::Error>(())
    /// ```
    fn ger<T: Scalar>(on, alpha: T, x: VecRef<'_, T>, y: VecRef<'_, T>, a: MatMut<'_, T>) -> (), or Error {
        let name = ["?ger", "?geru", "?gerc"][usize::from(T::IS_COMPLEX) + usize::from(y.is_conjugated())];
        update(on, name, Rank::One, Symmetric, alpha, x, y, Operand::dense(a.as_ref()))
    }
}

/// Stamps the updates of one triangle, dense and packed.
macro_rules! triangle_updates {
    ($(
        $(#[$doc:meta])* $dense:ident, $packed:ident($alpha:ident: $type:ty, $($vector:ident),*) = $call:expr;
    )*) => {targeted! {$(
        $(#[$doc])*
        fn $dense<T: Scalar>(
            on,
            uplo: Uplo,
            $alpha: $type,
            $($vector: VecRef<'_, T>,)*
            a: MatMut<'_, T>,
        ) -> (), or Error {
            update_triangle(on, concat!("?", stringify!($dense)), $call, Operand::dense(a.as_ref()).triangle(uplo))
        }

        #[doc = concat!("As [`", stringify!($dense), "`], for a packed triangle.")]
        fn $packed<T: Scalar>(
            on,
            $alpha: $type,
            $($vector: VecRef<'_, T>,)*
            a: PackedMut<'_, T>,
        ) -> (), or Error {
            update_triangle(on, concat!("?", stringify!($packed)), $call, a.as_ref().0)
        }
    )*}};
}

triangle_updates! {
    /// `A ← α x xᵀ + A` on one triangle of A.
    syr, spr(alpha: T, x) = (Rank::One, Symmetric, alpha, x, x);
    /// `A ← α x xᴴ + A` on one triangle of the Hermitian A.
    her, hpr(alpha: T::Real, x) = (Rank::One, Hermitian, T::from_real(alpha), x, x.conjugated());
    /// `A ← α x yᵀ + α y xᵀ + A` on one triangle of A.
    syr2, spr2(alpha: T, x, y) = (Rank::Two, Symmetric, alpha, x, y);
    /// `A ← α x yᴴ + ᾱ y xᴴ + A` on one triangle of the Hermitian A.
    her2, hpr2(alpha: T, x, y) = (Rank::Two, Hermitian, alpha, x, y.conjugated());
}

#[inline(always)]
fn update_triangle<T: Scalar, B: Target>(
    on: B,
    name: &'static str,
    (rank, symmetry, alpha, x, y): (Rank, Symmetry, T, VecRef<'_, T>, VecRef<'_, T>),
    a: Operand<'_, T>,
) -> Result<B::Out<()>, Error> {
    order(&a)?;
    update(on, name, rank, symmetry, alpha, x, y, a)
}

/// Adds `α x yᵀ` to `a`, which comes from a writable view, and for rank two also that matrix's mirror image.
#[inline(always)]
fn update<T: Scalar, B: Target>(
    on: B,
    name: &'static str,
    rank: Rank,
    symmetry: Symmetry,
    alpha: T,
    x: VecRef<'_, T>,
    y: VecRef<'_, T>,
    a: Operand<'_, T>,
) -> Result<B::Out<()>, Error> {
    agree("the rows of A and the length of x", a.rows(), x.len())?;
    agree("the columns of A and the length of y", a.cols(), y.len())?;
    if !x.is_empty() && !y.is_empty() && alpha != T::ZERO {
        return Ok(logged!(
            matrix B: T,
            name,
            [x.len(), y.len()],
            2 * rank as usize * a.stored.count(),
            // SAFETY: every caller took `a` from a writable view that it holds.
            unsafe { on.update(rank, symmetry, alpha, x, y, a) }
        ));
    }
    Ok(on.done())
}
