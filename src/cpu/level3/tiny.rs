//! Triangles of a few rows, one number at a time: that is over before their slabs could be packed.

use super::job::scaled;
use super::triangular::{System, safe_reciprocal};
use crate::matrix::{Diag, Scalar, Uplo};
use crate::problem::Action;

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
        // SAFETY: the caller's promise. Both have `ORDER` rows.
        unsafe {
            let element = |i: usize, j: usize| (*l.ptr_at(i, j)).conj_if(l.is_conjugated());
            let mut diagonal = [T::ONE; ORDER];
            for (i, slot) in diagonal.iter_mut().enumerate().filter(|_| self.diag == Diag::NonUnit) {
                *slot = element(i, i);
                if action == Action::Solve {
                    let Some(reciprocal) = safe_reciprocal(*slot) else { return false };
                    // Hidden, or two divisions would share a vector, whose idle lanes raise the invalid flag.
                    *slot = std::hint::black_box(reciprocal);
                }
            }
            for j in 0..x.cols() {
                let mut known = [T::ZERO; ORDER];
                for i in 0..ORDER {
                    let (place, terms) = (x.ptr_at(i, j).cast_mut(), (0..i).map(|p| element(i, p) * known[p]));
                    (known[i], *place) = if action == Action::Solve {
                        let unknown = scaled(terms.fold(scaled(*place, alpha), |rest, term| rest - term), diagonal[i]);
                        (unknown, unknown)
                    } else {
                        (*place, scaled(terms.fold(scaled(*place, diagonal[i]), |sum, term| sum + term), alpha))
                    };
                }
            }
        }
        true
    }
}
