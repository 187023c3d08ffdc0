//! One product, in the form that the drivers share between threads.

use std::ops::Range;

use super::factor::Factor;
use crate::cpu::level1::abs1;
use crate::matrix::{MatRef, Scalar, Uplo};
use crate::problem::{Half, Symmetry};

/// `C ← α A Bᵀ + β C`. With both factors lying along k, a transpose of the product only swaps them.
///
/// C is written through its shared view. So a function that computes some of it is unsafe, and needs that part to be
/// writable and used by nothing else.
#[derive(Clone, Copy)]
pub struct Job<'a, T> {
    pub alpha: T,
    /// m×k. Vectors run down its columns.
    pub a: Factor<'a, T>,
    /// n×k
    pub b: Factor<'a, T>,
    pub beta: T,
    /// m×n
    pub c: MatRef<'a, T>,
    /// Set if only a triangle of C is read and written.
    pub half: Option<Half>,
    /// Whether the mirror image of `α A Bᵀ` is added too. The factors are then general, and C is a triangle.
    pub rank2: bool,
}

impl<'a, T: Scalar> Job<'a, T> {
    /// `C ← α A B + β C` for general matrices.
    #[inline(always)]
    pub fn general(alpha: T, a: MatRef<'a, T>, b: MatRef<'a, T>, beta: T, c: MatRef<'a, T>) -> Self {
        Self { alpha, a: Factor::general(a), b: Factor::general(b.transposed()), beta, c, half: None, rank2: false }
    }

    /// m, n and k.
    #[inline(always)]
    pub fn size(&self) -> (usize, usize, usize) {
        (self.c.rows(), self.c.cols(), self.a.view.cols())
    }

    /// Whether C is a Hermitian triangle.
    #[inline(always)]
    pub fn is_hermitian(&self) -> bool {
        self.half.is_some_and(|half| half.symmetry == Symmetry::Hermitian)
    }

    #[inline(always)]
    pub fn transposed(&self) -> Self {
        let half = self.half.map(|half| Half { uplo: half.uplo.flipped(), ..half });
        let factor = |factor: &Factor<'a, T>| Factor { view: factor.view.conjugated_if(false), half: factor.half };
        Self { a: factor(&self.b), b: factor(&self.a), c: self.c.transposed(), half, ..*self }
    }

    /// A copy that is made field by field where it is asked for, so that the original need never be stored.
    #[inline(always)]
    pub fn rebuilt(&self) -> Self {
        self.transposed().transposed()
    }

    /// The same product, turned so that C's columns are contiguous, or reversed.
    #[inline(always)]
    pub fn upright(&self) -> Self {
        if self.c.row_stride().unsigned_abs() == 1 { self.rebuilt() } else { self.transposed() }
    }

    /// What adds the second term of a rank-2k update, after the first. The drivers compute only a job's first term.
    #[inline(always)]
    pub fn second_term(&self) -> Self {
        let is_hermitian = self.is_hermitian();
        let image = |view: MatRef<'a, T>| Factor::general(view.conjugated_if(is_hermitian));
        let (a, b) = (image(self.b.view), image(self.a.view));
        Self {
            alpha: self.alpha.conj_if(is_hermitian),
            a,
            b,
            beta: T::ONE,
            c: self.c.conjugated_if(false),
            rank2: false,
            half: self.half,
        }
    }

    /// β for the block of k that starts at `depth`: only the first block scales.
    #[inline(always)]
    pub fn beta_at(&self, depth: usize) -> T {
        if depth == 0 { self.beta } else { T::ONE }
    }

    /// Those of `rows` in which C has an element among `cols`.
    #[inline(always)]
    pub fn rows_meeting(&self, rows: &Range<usize>, cols: &Range<usize>) -> Range<usize> {
        match self.half.map(|half| half.uplo) {
            None => rows.clone(),
            Some(Uplo::Lower) => rows.start.max(cols.start)..rows.end,
            Some(Uplo::Upper) => rows.start..rows.end.min(cols.end),
        }
    }

    /// Runs `update` on a block. A Hermitian diagonal is cleared before, when it could raise a flag, as well as after.
    #[inline(always)]
    pub unsafe fn with_real_diagonal(&self, rows: &Range<usize>, cols: &Range<usize>, update: impl FnOnce()) {
        let end = if T::IS_COMPLEX && self.is_hermitian() { rows.end.min(cols.end) } else { 0 };
        // SAFETY: the caller's promise.
        let clear = || (rows.start.max(cols.start)..end).for_each(|j| unsafe { self.clear_imaginary_part(j) });
        clear();
        update();
        clear();
    }

    /// Of an element on the diagonal.
    #[inline(always)]
    pub unsafe fn clear_imaginary_part(&self, j: usize) {
        if T::IS_COMPLEX {
            // SAFETY: the caller's promise.
            unsafe { *self.c.ptr_at(j, j).cast::<T::Real>().cast_mut().add(1) = T::Real::ZERO };
        }
    }
}

/// `value · factor`. A real factor scales each part alone, so that an infinite part meets no zero.
#[inline(always)]
pub fn scaled<T: Scalar>(value: T, factor: T) -> T {
    if factor.im() == T::Real::ZERO { value.scale(factor.re()) } else { value * factor }
}

/// `term + β old`. The element must be readable, but is not read if β is zero.
#[inline(always)]
pub unsafe fn plus_scaled<T: Scalar>(term: T, old: *const T, beta: T) -> T {
    // SAFETY: the caller's promise.
    if beta == T::ZERO { term } else { term + scaled(unsafe { *old }, beta) }
}

/// Whether a Hermitian rank-2k update may multiply A by this α beforehand, since `α A Bᴴ + ᾱ B Aᴴ` is
/// `(αA) Bᴴ + B (αA)ᴴ`. A real α has no need to, and an extreme one could take A out of range.
#[inline(always)]
pub fn is_absorbable<T: Scalar>(alpha: T) -> bool {
    alpha.im() != T::Real::ZERO && (1e-3..1e3).contains(&abs1(alpha).into())
}
