//! Matrix-vector routines, as a few kernels over columns that may be dense, banded or packed.
//!
//! None is given an empty matrix. The compiler removes the checks of shapes, which the callers have made.

mod diagonals;
mod panels;
mod product;
mod signs;
mod solve;
mod strips;
mod tiles;
mod tiny;
mod triangles;
mod update;

use product::{Form, Product};
use signs::Conjugation;
use solve::Solve;
use update::Update;

use super::lanes::Strided;
use crate::matrix::{Diag, Operand, Scalar, Uplo, VecMut, VecRef};
use crate::problem::{Action, Half, Rank, Symmetry};

#[inline(always)]
fn plain_form<T>(a: &Operand<'_, T>) -> Form {
    if a.is_transposed { Form::Transposed } else { Form::Straight }
}

#[inline(always)]
fn multiply<T: Scalar>(form: Form, alpha: T, a: Operand<'_, T>, x: VecRef<'_, T>, beta: T, y: VecMut<'_, T>) {
    assert!(a.rows() == y.len() && a.cols() == x.len());
    let conjugation = Conjugation { a: a.is_conjugated, x: x.is_conjugated() };
    let (x, y) = (Strided::of(x), Strided::of_mut(&y));
    // SAFETY: the operands are those of the views, whose shapes agree.
    unsafe { Product { a: a.stored, form, conjugation, alpha, x, beta, y, in_place: None }.run() }
}

/// `y ← α A x + β y`
#[inline(always)]
pub fn general<T: Scalar>(alpha: T, a: Operand<'_, T>, x: VecRef<'_, T>, beta: T, y: VecMut<'_, T>) {
    multiply(plain_form(&a), alpha, a, x, beta, y);
}

/// `y ← α A x + β y`, where the columns of `a` are the triangle `uplo`.
#[inline(always)]
pub fn mirrored<T: Scalar>(
    symmetry: Symmetry,
    uplo: Uplo,
    alpha: T,
    a: Operand<'_, T>,
    x: VecRef<'_, T>,
    beta: T,
    y: VecMut<'_, T>,
) {
    // The transpose of a Hermitian matrix is its conjugate.
    let a = a.conjugated_if(a.is_transposed && symmetry == Symmetry::Hermitian);
    multiply(Form::Mirrored(Half { uplo, symmetry }), alpha, a, x, beta, y);
}

/// `x ← A x` or `A⁻¹ x`, where the columns of `a` are the triangle `uplo`.
#[inline(always)]
pub fn triangular<T: Scalar>(action: Action, uplo: Uplo, diag: Diag, a: Operand<'_, T>, x: VecMut<'_, T>) {
    assert!(a.rows() == x.len() && a.cols() == x.len());
    let (Operand { stored, is_transposed, is_conjugated, .. }, x, is_unit) =
        (a, Strided::of_mut(&x), diag == Diag::Unit);
    if action == Action::Solve {
        // SAFETY: the operands are those of the views, whose shapes agree.
        return unsafe { Solve { a: stored, uplo, is_transposed, is_conjugated, is_unit, x }.run() };
    }
    let (stored, beta) = if is_unit { (stored.strict(uplo), T::ONE) } else { (stored, T::ZERO) };
    let (form, conjugation) = (plain_form(&a), Conjugation { a: is_conjugated, x: false });
    let in_place = Some(a.stored_uplo(uplo) == Uplo::Lower);
    // SAFETY: as above.
    unsafe { Product { a: stored, form, conjugation, alpha: T::ONE, x, beta, y: x, in_place }.run() }
}

/// `A ← α x yᵀ + A`, and for rank two also the mirror image of `α x yᵀ`.
///
/// # Safety
/// The elements of `a` must be writable.
#[inline(always)]
pub unsafe fn update<T: Scalar>(
    rank: Rank,
    symmetry: Symmetry,
    alpha: T,
    x: VecRef<'_, T>,
    y: VecRef<'_, T>,
    a: Operand<'_, T>,
) {
    assert!(a.rows() == x.len() && a.cols() == y.len());
    let (x, y) = if a.is_transposed { (y, x) } else { (x, y) };
    let (conjugates_x, conjugates_y, is_hermitian) =
        (x.is_conjugated(), y.is_conjugated(), symmetry == Symmetry::Hermitian);
    let (x, y) = (Strided::of(x), Strided::of(y));
    // SAFETY: the operands are those of the views, whose shapes agree.
    unsafe { Update { a: a.stored, rank, is_hermitian, alpha, x, y, conjugates_x, conjugates_y }.run() }
}
