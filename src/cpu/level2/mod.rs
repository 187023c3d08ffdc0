//! Matrix-vector routines. None is given an empty matrix.

use crate::matrix::{Diag, Operand, Scalar, Uplo, VecMut, VecRef};
use crate::problem::{Action, Symmetry};

/// The rank of an update.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    One = 1,
    Two = 2,
}

/// The elements of row `i`, with their columns.
fn row<T: Scalar>(a: Operand<'_, T>, i: usize) -> impl Iterator<Item = (usize, *mut T)> {
    let cols = if a.is_transposed { a.stored.rows_of(i..i + 1) } else { a.stored.cols_of(i..i + 1) };
    cols.map(move |j| (j, if a.is_transposed { a.stored.ptr_at(j, i) } else { a.stored.ptr_at(i, j) }))
}

fn row_dot<T: Scalar>(a: Operand<'_, T>, i: usize, x: VecRef<'_, T>, keep: impl Fn(usize) -> bool) -> T {
    let kept = row(a, i).filter(|&(j, _)| keep(j));
    // SAFETY: the element is in the view.
    kept.fold(T::ZERO, |sum, (j, element)| sum + unsafe { *element }.conj_if(a.is_conjugated) * x.get(j))
}

fn combine<T: Scalar>(alpha: T, product: impl Fn(usize) -> T, beta: T, y: VecMut<'_, T>) {
    for i in 0..y.len() {
        let old = if beta == T::ZERO { T::ZERO } else { beta * y.as_ref().get(i) };
        // SAFETY: the element is in the view.
        unsafe { *y.ptr_at(i) = if alpha == T::ZERO { old } else { old + alpha * product(i) } };
    }
}

pub fn general<T: Scalar>(alpha: T, a: Operand<'_, T>, x: VecRef<'_, T>, beta: T, y: VecMut<'_, T>) {
    combine(alpha, |i| row_dot(a, i, x, |_| true), beta, y);
}

pub fn mirrored<T: Scalar>(
    symmetry: Symmetry,
    alpha: T,
    a: Operand<'_, T>,
    x: VecRef<'_, T>,
    beta: T,
    y: VecMut<'_, T>,
) {
    let is_hermitian = symmetry == Symmetry::Hermitian;
    let product = |i| {
        // SAFETY: the element is in the view.
        let diagonal = unsafe { *a.stored.ptr_at(i, i) }.conj_if(a.is_conjugated);
        let own = if is_hermitian { x.get(i).scale(diagonal.re()) } else { diagonal * x.get(i) };
        own + row_dot(a, i, x, |j| j != i) + row_dot(a.transposed().conjugated_if(is_hermitian), i, x, |j| j != i)
    };
    combine(alpha, product, beta, y);
}

pub fn triangular<T: Scalar>(action: Action, uplo: Uplo, diag: Diag, a: Operand<'_, T>, x: VecMut<'_, T>) {
    let is_forward = (a.stored_uplo(uplo) == Uplo::Lower) == (action == Action::Solve);
    for i in (0..x.len()).map(|i| if is_forward { i } else { x.len() - 1 - i }) {
        let (own, rest) = (x.as_ref().get(i), row_dot(a, i, x.as_ref(), |j| j != i));
        // SAFETY: the elements are in the views.
        unsafe {
            let diagonal = if diag == Diag::Unit { T::ONE } else { (*a.stored.ptr_at(i, i)).conj_if(a.is_conjugated) };
            *x.ptr_at(i) = if action == Action::Solve { (own - rest) / diagonal } else { own * diagonal + rest };
        }
    }
}

/// # Safety
/// The elements of `a` must be writable.
pub unsafe fn update<T: Scalar>(
    rank: Rank,
    symmetry: Symmetry,
    alpha: T,
    x: VecRef<'_, T>,
    y: VecRef<'_, T>,
    a: Operand<'_, T>,
) {
    let is_hermitian = symmetry == Symmetry::Hermitian;
    for i in 0..x.len() {
        for (j, element) in row(a, i) {
            let mirror = if rank == Rank::Two { (alpha * x.get(j) * y.get(i)).conj_if(is_hermitian) } else { T::ZERO };
            // SAFETY: the caller's promise.
            unsafe {
                let sum = *element + alpha * x.get(i) * y.get(j) + mirror;
                *element = if is_hermitian && i == j { T::from_real(sum.re()) } else { sum };
            }
        }
    }
}
