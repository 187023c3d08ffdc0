//! `x ← A⁻¹ x`: panels or halves joined by products, down to blocks that are solved by substitution.

use std::ops::Range;
use std::ptr::null_mut;

use num_traits::Float;

use super::product::{Form, Product};
use super::signs::Conjugation;
use crate::cpu::division::quotient;
use crate::cpu::lanes::{Path, Strided, broadcast, sign};
use crate::matrix::{Columns, Real, Scalar, Uplo};
use crate::simd::entries::entries;
use crate::simd::{Vector, inlined, opaque};

/// Up to this many terms in a row, a product would save less than it costs.
const BLOCK: usize = 32;
/// The columns of a large matrix that are read in one product.
const PANEL: usize = 48;
/// Rows that share each load of an unknown.
const GROUP: usize = 4;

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
            } else if self.a.height() <= 2 * PANEL {
                self.bisect(0..self.a.rows);
            } else {
                self.by_panels();
            }
        }
    }

    /// Takes the stored columns a panel at a time, whole. Halves would read them in short runs, which memory dislikes.
    #[inline(never)]
    unsafe fn by_panels(&self) {
        let (order, panels) = (self.a.rows, self.a.rows.div_ceil(PANEL));
        for turn in 0..panels {
            let start = PANEL * if self.is_forward() { turn } else { panels - 1 - turn };
            let own = start..order.min(start + PANEL);
            let others = if self.uplo == Uplo::Lower { own.end..order } else { 0..own.start };
            // SAFETY: the type's promise. The product reads one part of x, and writes another.
            unsafe {
                if self.is_transposed && !others.is_empty() {
                    self.eliminate(others.clone(), own.clone());
                }
                self.bisect(own.clone());
                if !self.is_transposed && !others.is_empty() {
                    self.eliminate(own, others);
                }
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
            if range.len() <= BLOCK - GROUP {
                return substitute(self, range.start, range.len());
            }
            let middle = range.start + (range.len() / 2).next_multiple_of(2 * GROUP);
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
    /// Each waits for the one before, so a vector holds one number here.
    unsafe fn substitute<T, V>(solve: &Solve<T>, start: usize, len: usize) {
        let (a, x) = (&solve.a, solve.x.skip(start));
        let (first, x, down, across) = if solve.is_forward() {
            (start, x, 1, a.step_after(start))
        } else {
            (start + len - 1, x.reversed(len), -1, a.curve - a.step_after(start + len - 1))
        };
        let (corner, band) = (a.ptr_at(first, first), a.height() - 1);
        let [(row_step, row_bend), (step, bend)] =
            if solve.is_transposed { [(across, a.curve), (down, 0)] } else { [(down, 0), (across, a.curve)] };
        let mut rows = Path::new(corner, row_step, row_bend);
        let arithmetic = Arithmetic::<V>::new::<T>(solve);
        // The bytes from a row's column 0 to its column `j`, and on. Only a band's rows start late, and never bend.
        let columns_from = inlined!(|j: usize| Path::<T>::new(null_mut::<T>().wrapping_offset(j as isize * step), step, bend));
        let entry = inlined!(|row: *mut T, column: *mut T| row.wrapping_byte_add(column.addr()));

        // SAFETY: the entries are those of the rows, and the unknowns are those that they meet.
        unsafe {
            // Rows with too few terms to group, whose unknowns all stay in registers.
            let singles = if band < GROUP - 1 { len } else { len % GROUP };
            let mut latest = [[V::zero(); 2]; GROUP - 2];
            for i in 0..singles {
                let (terms, row, x) = (i.min(band), rows.advance(), x.skip(i).ptr);
                let (mut rest, mut columns) = (broadcast::<T, V>(x), columns_from(i - terms));
                for age in [1, 0] {
                    if terms > age {
                        rest = arithmetic.less(rest, entry(row, columns.advance()), latest[age]);
                    }
                }
                latest = [arithmetic.finish(rest, entry(row, columns.at), x), latest[0]];
            }

            let mut i = singles;
            while i < len {
                let (mut group, mut rests) = ([corner; GROUP], [V::zero(); GROUP]);
                let (own, start) = (x.skip(i), i.saturating_sub(band));
                for r in 0..GROUP {
                    (group[r], rests[r]) = (rows.advance(), broadcast::<T, V>(own.skip(r).ptr));
                }
                let (mut columns, mut known) = (columns_from(start), x.skip(start));
                // Terms go to two sums in turn, so that they do not all wait for each other.
                let mut others = [V::zero(); GROUP];
                let mut next_column = inlined!(|count: usize, is_odd: bool| {
                    let (column, value) = (columns.advance(), broadcast::<T, V>(known.ptr));
                    for r in 0..count {
                        let entry = *entry(group[r], column);
                        if T::IS_COMPLEX || !is_odd {
                            rests[r] = V::splat(entry.re()).neg_mul_add(value, rests[r]);
                        }
                        if T::IS_COMPLEX || is_odd {
                            let part = if T::IS_COMPLEX { entry.im() } else { entry.re() };
                            others[r] = V::splat(part).neg_mul_add(value, others[r]);
                        }
                    }
                    known = known.skip(1);
                });
                // Where a band's edge crosses the group, a column reaches only the first rows.
                for count in 1..GROUP {
                    if i + count > band {
                        next_column(count, count % 2 == 1);
                    }
                }
                // The latest unknown is the last to arrive, so it waits until the sums are joined.
                let whole = i.min(band + 1 - GROUP);
                let mut early = whole as isize - 1;
                while early > 1 {
                    next_column(GROUP, true);
                    next_column(GROUP, false);
                    early = opaque(early - 2);
                }
                if early > 0 {
                    next_column(GROUP, true);
                }
                for (rest, &other) in rests.iter_mut().zip(&others) {
                    *rest = rest.add(if T::IS_COMPLEX { arithmetic.with_turn(other)[1] } else { other });
                }
                if whole > 0 {
                    let column = columns.advance();
                    for (rest, &row) in rests.iter_mut().zip(&group) {
                        *rest = arithmetic.less(*rest, entry(row, column), latest[0]);
                    }
                }
                let mut solve_row = inlined!(|r: usize| {
                    let column = columns.advance();
                    let value = arithmetic.finish(rests[r], entry(group[r], column), own.skip(r).ptr);
                    latest[0] = value;
                    for later in r + 1..GROUP {
                        rests[later] = arithmetic.less(rests[later], entry(group[later], column), value);
                    }
                });
                solve_row(0);
                solve_row(1);
                solve_row(2);
                solve_row(3);
                i = opaque((i + GROUP) as isize) as usize;
            }
        }
    }
}

/// The steps of a substitution, on numbers that fill a vector.
struct Arithmetic<V> {
    /// With a swap, they multiply by i, or by −i if A is conjugated.
    turn_signs: V,
    is_conjugated: bool,
    is_unit: bool,
}

impl<V: Vector> Arithmetic<V> {
    #[inline(always)]
    fn new<T: Scalar<Real = V::Elem>>(&Solve { is_conjugated, is_unit, .. }: &Solve<T>) -> Self {
        Self { turn_signs: V::splat(sign::<T>(is_conjugated)).neg_even(), is_conjugated, is_unit }
    }

    /// An unknown as the real and the imaginary part of an entry meet it.
    #[inline(always)]
    fn with_turn(&self, value: V) -> [V; 2] {
        [value, value.swap_pairs().mul(self.turn_signs)]
    }

    /// `rest − entry·value`
    #[inline(always)]
    unsafe fn less<T: Scalar<Real = V::Elem>>(&self, rest: V, entry: *mut T, value: [V; 2]) -> V {
        // SAFETY: the caller's promise.
        let entry = unsafe { *entry };
        let rest = V::splat(entry.re()).neg_mul_add(value[0], rest);
        if T::IS_COMPLEX { V::splat(entry.im()).neg_mul_add(value[1], rest) } else { rest }
    }

    /// Divides what is left of a right-hand side by the diagonal, and stores the unknown.
    #[inline(always)]
    unsafe fn finish<T: Scalar<Real = V::Elem>>(&self, rest: V, diagonal: *mut T, x: *mut T) -> [V; 2] {
        // SAFETY: the caller's promise.
        unsafe {
            let value = if self.is_unit { rest } else { divide::<T, V>(rest, (*diagonal).conj_if(self.is_conjugated)) };
            *x = first_element::<T, V>(value);
            self.with_turn(value)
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
            // Hidden, or the compiler may compute both branches and raise the flag of an unsafe reciprocal.
            return dividend.mul(V::splat(std::hint::black_box(re).recip()));
        }
        let scale = (re * re + im * im).recip();
        dividend.swap_pairs().mul_add(V::splat(im * scale).neg_odd(), dividend.mul(V::splat(re * scale)))
    } else if T::IS_COMPLEX {
        let quotient = quotient(first_element::<T, V>(dividend), divisor);
        V::splat_pair(quotient.re(), quotient.im())
    } else {
        // In line, since a call would keep the unknowns out of registers.
        V::splat(dividend.first() / re)
    }
}
