//! Triangles of a few rows, one number at a time: that is over before their slabs could be packed.

use super::job::scaled;
use super::kernels::unroll;
use super::triangular::{System, safe_reciprocal};
use crate::matrix::{Diag, Scalar, Uplo};
use crate::problem::Action;
use crate::simd::inlined;

/// The most rows.
pub const TINY: usize = 6;

impl<T: Scalar> System<'_, T> {
    /// The function for triangles of this order, which is at most [`TINY`].
    ///
    /// It returns false, having done nothing, if the diagonal has no safe reciprocal. B must be writable.
    #[inline(always)]
    pub fn tiny(order: usize) -> unsafe fn(&Self) -> bool {
        let by_order: [unsafe fn(&Self) -> bool; TINY] = [
            Self::in_registers::<1>,
            Self::in_registers::<2>,
            Self::in_registers::<3>,
            Self::in_registers::<4>,
            Self::in_registers::<5>,
            Self::in_registers::<6>,
        ];
        by_order[order - 1]
    }

    unsafe fn in_registers<const ORDER: usize>(&self) -> bool {
        let &Self { action, alpha, a, b, .. } = self;
        let (l, x) = if self.uplo == Uplo::Lower { (a, b) } else { (a.reversed(), b.rows_reversed()) };
        // The conjugate of L gives the conjugate of what L gives for the conjugate of B.
        let (conjugate, is_unit) = (T::IS_COMPLEX && l.is_conjugated(), self.diag == Diag::Unit);
        let alpha = alpha.conj_if(conjugate);
        // SAFETY: the caller's promise. Both have `ORDER` rows.
        unsafe {
            let mut diagonal = [T::ONE; ORDER];
            unroll!(i in 0..ORDER => if !is_unit {
                diagonal[i] = *l.ptr_at(i, i);
                if action == Action::Solve {
                    let Some(reciprocal) = safe_reciprocal(diagonal[i]) else { return false };
                    // Hidden, or two divisions would share a vector, whose idle lanes raise the invalid flag.
                    diagonal[i] = std::hint::black_box(reciprocal);
                }
            });
            let times_diagonal =
                |value: T, i: usize| if T::IS_COMPLEX && is_unit { value } else { value * diagonal[i] };
            let scale = inlined!(|column: &mut [T; ORDER]| if !T::IS_COMPLEX || alpha != T::ONE {
                unroll!(i in 0..ORDER => column[i] = scaled(column[i], alpha));
            });
            for j in 0..x.cols() {
                let mut column = [T::ZERO; ORDER];
                unroll!(i in 0..ORDER => column[i] = (*x.ptr_at(i, j)).conj_if(conjugate));
                if action == Action::Solve {
                    scale(&mut column);
                    unroll!(i in 0..ORDER => {
                        unroll!(p in 0..ORDER => if p < i { column[i] -= *l.ptr_at(i, p) * column[p] });
                        column[i] = times_diagonal(column[i], i);
                    });
                } else {
                    unroll!(done in 0..ORDER => {
                        let i = ORDER - 1 - done;
                        column[i] = times_diagonal(column[i], i);
                        unroll!(p in 0..ORDER => if p < i { column[i] += *l.ptr_at(i, p) * column[p] });
                    });
                    scale(&mut column);
                }
                unroll!(i in 0..ORDER => *x.ptr_at(i, j).cast_mut() = column[i].conj_if(conjugate));
            }
        }
        true
    }
}
