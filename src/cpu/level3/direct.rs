//! Products that are over before a plan would have paid: no blocks, no threads, no heap.
//!
//! Here a copy of the operands' views costs as much as the arithmetic. So the caller writes them once, as the
//! kernel's own argument, and everything after that edits them in place.

use super::factor::{Factor, Packing, Panels};
use super::form::{SMALL, THIN};
use super::job::{Job, is_absorbable};
use super::kernels::{Geometry, Kernels, Lookahead};
use super::sweep::Sweep;
use crate::cpu::lanes::Strided;
use crate::cpu::level1::map;
use crate::cpu::scratch::{STACK_BYTES, Stack};
use crate::cpu::split::blocks;
use crate::matrix::{MatRef, Scalar};
use crate::problem::Half;

/// A whole product, as a sweep over its operands where they lie.
pub struct Direct<T> {
    sweep: Sweep<T>,
    /// From one row of A to the next.
    a_row: isize,
    a_half: Option<Half>,
    b_half: Option<Half>,
    rank2: bool,
}

/// Whether an upright job may be computed directly, and is small enough to need no plan.
#[inline(always)]
pub fn is_possible<T: Scalar>(job: &Job<'_, T>, geometry: &Geometry) -> bool {
    let (m, n, k) = job.size();
    let fits = |elements: usize| elements * size_of::<T>() <= STACK_BYTES;
    (1..=SMALL).contains(&k)
        && job.c.row_stride() == 1
        && (m.max(n) <= SMALL || fits(m * n + (m + n) * k))
        && (job.b.half.is_none() || (job.a.view.row_stride() == 1 && fits(geometry.padded(k) * k)))
}

/// Whether it is possible on any instruction set, and too shallow for another form to win back the time of choosing.
#[inline(always)]
pub fn is_obvious<T: Scalar>(job: &Job<'_, T>) -> bool {
    let (m, n, k) = job.size();
    let is_a_down = job.a.view.row_stride() == 1;
    let depth = match (is_a_down, job.b.half.is_some()) {
        (true, false) if m.max(n) <= THIN / 2 => SMALL,
        (true, _) => THIN,
        (false, false) => THIN >> usize::from(job.rank2),
        (false, true) => 0,
    };
    // A long sliver would leave most lanes idle, or have a large A packed for a few columns.
    let is_sliver = || m.max(n) * k >= 384 && (m <= 4 || (n <= 2 && !is_a_down)) && job.b.half.is_none();
    m <= SMALL && n <= SMALL && k.wrapping_sub(1) < depth && job.c.row_stride() == 1 && !is_sliver()
}

/// Every unsafe function here needs a job that [`is_possible`], and its C as [`Job`] says.
impl<T: Scalar> Direct<T> {
    #[inline(always)]
    pub fn new(job: &Job<'_, T>) -> Self {
        let ((m, n, k), a_row) = (job.size(), job.a.view.row_stride());
        // The steps from panel to panel wait for the instruction set.
        let (a, b) = (Panels::in_place(job.a.view, 0, 0, 0), Panels::in_place(job.b.view, 0, 0, 0));
        let sweep = Sweep::new(job, (&(0..m), &(0..n), &(0..k)), &a, &b, Lookahead::new(None, None));
        Self { sweep, a_row, a_half: job.a.half, b_half: job.b.half, rank2: job.rank2 }
    }

    #[inline(always)]
    pub unsafe fn run(&mut self) {
        // SAFETY: the caller's promise.
        unsafe {
            if self.rank2 && !(self.a_row == 1 && self.sweep.tiles.b_col == 1 && self.sweep.fuse_terms()) {
                self.both_terms();
            } else {
                self.first_term();
            }
        }
    }

    #[inline(always)]
    unsafe fn first_term(&mut self) {
        let (kernels, tiles) = (Kernels::<T>::current(), &mut self.sweep.tiles);
        (tiles.a_next, tiles.b_next) = (kernels.geometry.mr as isize, kernels.geometry.nr as isize * tiles.b_col);
        // SAFETY: the caller's promise.
        unsafe {
            if self.b_half.is_some() {
                self.completing_b(kernels);
            } else if self.a_half.is_some() || self.a_row != 1 {
                self.packing_a(kernels);
            } else {
                self.sweep.run_near(kernels);
            }
        }
    }

    /// A rank-2k update that cannot be summed at once as it lies.
    #[inline(never)]
    unsafe fn both_terms(&mut self) {
        let (kernels, order, depth) = (Kernels::<T>::current(), self.sweep.rows, self.sweep.tiles.depth);
        let width = kernels.geometry.padded(order);
        // SAFETY: the caller's promise.
        unsafe {
            if (self.a_row != 1 || (T::IS_COMPLEX && depth <= order))
                && 2 * width * depth * size_of::<T>() <= STACK_BYTES
            {
                self.packing_both(kernels, width);
            } else {
                self.term_by_term();
            }
        }
    }

    #[inline(never)]
    unsafe fn packing_both(&mut self, kernels: &Kernels<T>, width: usize) {
        let mut stack = Stack::new();
        let (order, t) = (self.sweep.rows, &mut self.sweep.tiles);
        let (a, depth) = (stack.start().cast::<T>(), t.depth);
        // SAFETY: the caller's promise, and the stack holds both. With contiguous columns they take no more of it.
        unsafe {
            let (b, absorbs_alpha) = (a.add(width * depth), t.is_hermitian() && is_absorbable(t.alpha));
            if absorbs_alpha && width != order {
                // The padding is scaled too, and what the stack held could raise a flag.
                a.write_bytes(0, width * depth);
            }
            for (target, source, strides) in [(a, t.a, (self.a_row, t.a_step)), (b, t.b, (t.b_col, t.b_step))] {
                let view = MatRef::from_strides(source, (order, depth), strides);
                Packing::panels(kernels, target, width, depth).copy(view, 0..order, 0..depth);
            }
            if absorbs_alpha {
                let alpha = std::mem::replace(&mut t.alpha, T::ONE).conj_if(t.conj_a);
                map::scale(width * depth, Strided::contiguous(a), Strided::contiguous(a), alpha);
            }
            (t.a, self.a_row, t.a_step, t.b, t.b_col, t.b_step) = (a, 1, width as isize, b, 1, width as isize);
            if self.sweep.fuse_terms() { self.first_term() } else { self.term_by_term() }
        }
    }

    /// See [`Job::second_term`].
    #[inline(never)]
    unsafe fn term_by_term(&mut self) {
        let Sweep { rows, cols, tiles: ref t, .. } = self.sweep;
        let (a, b, c, half) = ((t.a, self.a_row, t.a_step), (t.b, t.b_col, t.b_step), t.c, t.half);
        let is_hermitian = t.is_hermitian();
        let conjugates = (t.conj_b != is_hermitian, t.conj_a != is_hermitian);
        // SAFETY: the caller's promise.
        unsafe { self.first_term() };
        (self.sweep.rows, self.sweep.cols) = (rows, cols);
        let t = &mut self.sweep.tiles;
        ((t.a, self.a_row, t.a_step), (t.b, t.b_col, t.b_step), (t.conj_a, t.conj_b)) = (b, a, conjugates);
        (t.c, t.half, t.diagonal, t.alpha, t.beta) = (c, half, 0, t.alpha.conj_if(is_hermitian), T::ONE);
        // SAFETY: the caller's promise.
        unsafe { self.first_term() };
    }

    #[inline(never)]
    unsafe fn completing_b(&mut self, kernels: &Kernels<T>) {
        let (t, Some(Half { uplo, symmetry })) = (&mut self.sweep.tiles, &self.b_half) else { return };
        let mut stack = Stack::new();
        let (start, width) = (stack.start().cast::<T>(), kernels.geometry.padded(t.depth));
        // SAFETY: the caller's promise, by which the stack holds the square.
        unsafe {
            let b = MatRef::from_strides(t.b, (t.depth, t.depth), (t.b_col, t.b_step)).conjugated_if(t.conj_b);
            Packing::panels(kernels, start, width, t.depth).mirror(b, Half { uplo: *uplo, symmetry: *symmetry });
            (t.b, t.b_col, t.b_step, t.b_next, t.conj_b) =
                (start, 1, width as isize, kernels.geometry.nr as isize, false);
            self.sweep.run_near(kernels);
        }
    }

    /// Packs A whole if the stack holds it, else in as few parts as it holds.
    #[inline(never)]
    unsafe fn packing_a(&mut self, kernels: &Kernels<T>) {
        let Sweep { rows: m, cols: n, tiles: ref t, .. } = self.sweep;
        let (k, mr, padded) = (t.depth, kernels.geometry.mr, kernels.geometry.padded(m));
        // SAFETY: it is the job's view again.
        let view = unsafe { MatRef::from_strides(t.a, (m, k), (self.a_row, t.a_step)) }.conjugated_if(t.conj_a);
        let mut stack = Stack::new();
        let start = stack.start().cast::<T>();
        // SAFETY: the caller's promise. The stack holds a panel of any small product.
        unsafe {
            if padded * k * size_of::<T>() <= STACK_BYTES {
                let packing = Packing::panels(kernels, start, padded, k);
                match self.a_half {
                    Some(Half { uplo, symmetry }) => packing.mirror(view, Half { uplo, symmetry }),
                    None => packing.copy(view, 0..m, 0..k),
                }
                let t = &mut self.sweep.tiles;
                (t.a, t.a_step, t.conj_a) = (start, padded as isize, false);
                return self.sweep.run_near(kernels);
            }
            let (b, b_next, c, half) = (t.b, t.b_next, t.c, t.half);
            let width = STACK_BYTES / size_of::<T>() / k / mr * mr;
            for rows in blocks(0..m, width) {
                Factor { view, half: self.a_half }.pack(kernels, &rows, &(0..k), width, start);
                (self.sweep.rows, self.sweep.cols) = (rows.len(), n);
                let t = &mut self.sweep.tiles;
                (t.a, t.a_step, t.a_next, t.conj_a, t.b, t.b_next) =
                    (start, width as isize, mr as isize, false, b, b_next);
                (t.c, t.half, t.diagonal) = (c.add(rows.start), half, -(rows.start as isize));
                self.sweep.run_near(kernels);
            }
        }
    }
}
