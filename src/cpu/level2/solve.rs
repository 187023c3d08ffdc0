//! `x ← A⁻¹ x`: halves joined by products, down to blocks that are solved by substitution.

use std::ops::Range;

use num_traits::Float;

use super::product::{Form, Product};
use super::signs::Conjugation;
use crate::cpu::lanes::{Path, Strided, broadcast, parts, sign};
use crate::matrix::{Columns, Real, Scalar, Uplo};
use crate::simd::entries::entries;
use crate::simd::{Vector, inlined};

/// Up to this many terms in a row, a product would save less than it costs.
const BLOCK: usize = 16;

/// A triangular system that is not empty. Its operands must be usable, as the views that they came from promise.
#[derive(Clone, Copy)]
pub struct Solve<T> {
    pub a: Columns<T>,
    /// The triangle that `a` is.
    pub uplo: Uplo,
    pub is_transposed: bool,
    pub is_conjugated: bool,
    pub is_unit: bool,
    pub x: Strided<T>,
}

impl<T: Scalar> Solve<T> {
    /// Computes it.
    #[inline(always)]
    pub unsafe fn run(&self) {
        // SAFETY: the type's promise.
        unsafe {
            if self.a.height() <= BLOCK {
                substitute(self, 0, self.a.rows);
            } else {
                self.bisect(0..self.a.rows);
            }
        }
    }

    #[inline(always)]
    fn is_forward(&self) -> bool {
        (self.uplo == Uplo::Lower) != self.is_transposed
    }

    unsafe fn bisect(&self, range: Range<usize>) {
        // SAFETY: the type's promise. The product reads one half of x, and writes the other.
        unsafe {
            if range.len() <= BLOCK {
                return substitute(self, range.start, range.len());
            }
            let middle = range.start + (range.len() / 2).next_multiple_of(BLOCK);
            let (top, bottom) = (range.start..middle, middle..range.end);
            let (known, unknown) = if self.is_forward() { (top, bottom) } else { (bottom, top) };
            self.bisect(known.clone());
            self.eliminate(known, unknown.clone());
            self.bisect(unknown);
        }
    }

    /// Takes what the solved elements contribute from the right-hand sides of the others.
    #[inline(always)]
    unsafe fn eliminate(&self, known: Range<usize>, unknown: Range<usize>) {
        let (rows, cols) = if self.is_transposed { (known, unknown) } else { (unknown, known) };
        // A band fills only a corner.
        let within = |a: &Range<usize>, b: Range<usize>| a.start.max(b.start)..a.end.min(b.end);
        let (rows, cols) = (within(&rows, self.a.rows_of(cols.clone())), within(&cols, self.a.cols_of(rows.clone())));
        let (by_row, by_col) = (self.x.skip(rows.start), self.x.skip(cols.start));
        let (form, x, y) =
            if self.is_transposed { (Form::Transposed, by_row, by_col) } else { (Form::Straight, by_col, by_row) };
        let (a, conjugation) = (self.a.block(rows, cols), Conjugation { a: self.is_conjugated, x: false });
        // SAFETY: the caller's promise.
        unsafe { Product { a, form, conjugation, alpha: -T::ONE, x, beta: T::ONE, y, in_place: None }.run() }
    }
}

entries! {
    /// Solves the diagonal block of order `len` from `start`, one unknown after another.
    ///
    /// Each waits for the one before, so a vector holds one number here, and the last two stay in registers.
    unsafe fn substitute<T, V>(solve: &Solve<T>, start: usize, len: usize) {
        let (a, x) = (&solve.a, solve.x.skip(start));
        let (first, mut x, down, across) = if solve.is_forward() {
            (start, x, 1, a.step_after(start))
        } else {
            (start + len - 1, x.reversed(len), -1, a.curve - a.step_after(start + len - 1))
        };
        let (corner, band) = (a.ptr_at(first, first), a.height() - 1);
        let [(row_step, row_bend), (step, bend)] =
            if solve.is_transposed { [(across, a.curve), (down, 0)] } else { [(down, 0), (across, a.curve)] };
        // The first entry of each row, and the way from there to the diagonal.
        let (mut rows, mut along_row) = (Path::new(corner, row_step, row_bend), Path::new(corner, step, bend));

        // Multiplies by i, or by −i if A is conjugated.
        let turn_signs = V::splat_pair(-sign::<T>(solve.is_conjugated), sign::<T>(solve.is_conjugated));
        let turned = inlined!(|value: V| value.swap_pairs().mul(turn_signs));
        let mut latest = [[V::zero(); 2]; 2];
        for i in 0..len {
            let terms = i.min(band);
            along_row.at = rows.advance();
            let mut entries = along_row;
            // SAFETY: the entries are the row's, and the unknowns are those that they meet.
            unsafe {
                let mut next_entry = inlined!(|| {
                    let lanes = entries.advance().cast::<T::Real>();
                    (V::splat(*lanes), V::splat(*lanes.add(parts::<T>() - 1)))
                });
                let mut rest = broadcast::<T, V>(x.ptr);
                if terms > 2 {
                    let (mut known, mut by_im) = (x.ptr.offset(-(terms as isize) * x.inc), V::zero());
                    for _ in 2..terms {
                        let ((re, im), value) = (next_entry(), broadcast::<T, V>(known));
                        (rest, by_im) = (re.neg_mul_add(value, rest), im.mul_add(value, by_im));
                        known = known.offset(x.inc);
                    }
                    if T::IS_COMPLEX {
                        rest = by_im.swap_pairs().neg_mul_add(turn_signs, rest);
                    }
                }
                for age in [1, 0] {
                    if terms > age {
                        let (re, im) = next_entry();
                        rest = re.neg_mul_add(latest[age][0], rest);
                        if T::IS_COMPLEX {
                            rest = im.neg_mul_add(latest[age][1], rest);
                        }
                    }
                }
                if !solve.is_unit {
                    rest = divide::<T, V>(rest, (*entries.at).conj_if(solve.is_conjugated));
                }
                *x.ptr = first_element::<T, V>(rest);
                latest = [[rest, turned(rest)], latest[0]];
            }
            x = x.skip(1);
            if i >= band {
                rows.at = rows.at.wrapping_offset(step);
            }
        }
    }
}

#[inline(always)]
fn first_element<T: Scalar, V: Vector<Elem = T::Real>>(vector: V) -> T {
    let (re, im) = vector.first_pair();
    T::from_parts(re, im)
}

/// Multiplies by the reciprocal, which does not wait for the dividend, wherever that is a normal number.
#[inline(always)]
fn divide<T: Scalar, V: Vector<Elem = T::Real>>(dividend: V, divisor: T) -> V {
    let (re, im, size) = (divisor.re(), divisor.im(), crate::cpu::level1::abs1(divisor));
    // Its square is normal too.
    let limit = T::Real::from_f64(if T::PRECISION.is_double() { 1e150 } else { 1e18 });
    if size < limit && size > limit.recip() {
        if !T::IS_COMPLEX {
            return dividend.mul(V::splat(re.recip()));
        }
        let scale = (re * re + im * im).recip();
        dividend.swap_pairs().mul_add(V::splat(im * scale).neg_odd(), dividend.mul(V::splat(re * scale)))
    } else {
        let quotient = divide_extreme(first_element::<T, V>(dividend), divisor);
        V::splat_pair(quotient.re(), if T::IS_COMPLEX { quotient.im() } else { quotient.re() })
    }
}

/// Divides in units of the divisor's larger part, so that nothing is squared.
#[cold]
#[inline(always)]
fn divide_extreme<T: Scalar>(dividend: T, divisor: T) -> T {
    if !T::IS_COMPLEX {
        return dividend / divisor;
    }
    let (re, im) = (divisor.re(), divisor.im());
    let (unit, direction) = if re.abs() >= im.abs() {
        (re, T::from_parts(T::Real::ONE, -im / re))
    } else {
        (im, T::from_parts(re / im, -T::Real::ONE))
    };
    let square = direction.re() * direction.re() + direction.im() * direction.im();
    let inverse = T::from_parts(direction.re() / square, direction.im() / square);
    let in_units = |z: T| T::from_parts(z.re() / unit, z.im() / unit);
    // Dividing first keeps a subnormal dividend's digits. Dividing last keeps a huge one finite.
    if unit.abs() < T::Real::ONE { in_units(dividend) * inverse } else { in_units(dividend * inverse) }
}
