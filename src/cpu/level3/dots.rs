//! A cell of a product as dot products.

use std::ops::Range;

use super::cell::Cell;
use super::factor::{Packing, Panels};
use super::kernels::{DOT_ROWS, Dots};
use super::plan::{Plan, Reach};
use crate::cpu::scratch::Stack;
use crate::cpu::split::{blocks, even_runs};
use crate::matrix::Scalar;

/// Every function here needs the rows of A to be contiguous, and the block as [`Job`](super::job::Job) says.
impl<T: Scalar> Cell<'_, T> {
    pub unsafe fn by_dots(&self, plan: &Plan, packed_b: *mut T) {
        self.each_term(|cell| {
            let is_far = plan.reach != Reach::Near && cell.rows.len() > 8 * DOT_ROWS;
            let ahead = if is_far { DOT_ROWS as isize * cell.job.a.view.row_stride() } else { 0 };
            for cols in blocks(cell.cols.clone(), plan.nc) {
                for depth in blocks(0..cell.job.size().2, plan.kc) {
                    // SAFETY: the caller's promise, and the plan sized the scratch.
                    unsafe {
                        let b = cell.columns_of_b(&cols, &depth, plan.packs_b.then_some(packed_b));
                        for rows in blocks(cell.rows.clone(), plan.mc) {
                            Cell { rows, cols: cols.clone(), ..*cell }.strip(&depth, &b, ahead);
                        }
                    }
                }
            }
            false
        });
    }

    /// For a product that [needs no plan](super::form::Shape::has_direct_dots), and whose B has contiguous rows too.
    #[inline(never)]
    pub unsafe fn by_dots_in_place(&self) {
        // SAFETY: the caller's promise.
        unsafe { self.by_dots_at_once(None) }
    }

    /// The same for any B.
    #[inline(never)]
    pub unsafe fn by_dots_on_stack(&self) {
        let mut stack = Stack::new();
        // SAFETY: the caller's promise, by which the stack holds B.
        unsafe { self.by_dots_at_once(Some(stack.start().cast())) }
    }

    #[inline(always)]
    unsafe fn by_dots_at_once(&self, packed_b: Option<*mut T>) {
        self.each_term(
            #[inline(always)]
            |cell| {
                let depth = 0..cell.job.size().2;
                // SAFETY: the caller's promise.
                unsafe { cell.strip(&depth, &cell.columns_of_b(&cell.cols, &depth, packed_b), 0) };
                false
            },
        );
    }

    /// A block of B where it lies, or else turned into `scratch`, which has room for each column in whole vectors.
    #[inline(always)]
    unsafe fn columns_of_b(&self, cols: &Range<usize>, depth: &Range<usize>, scratch: Option<*mut T>) -> Panels<T> {
        let b = Panels::in_place(self.job.b.view, cols.start, depth.start, 0);
        let Some(start) = scratch else { return b };
        let width = self.kernels.geometry.padded(depth.len());
        let packing = Packing::panels(self.kernels, start, width, cols.len());
        // SAFETY: the caller's promise.
        unsafe { packing.copy(self.job.b.view.transposed(), depth.clone(), cols.clone()) };
        Panels { start, row: width as isize, conjugated: false, ..b }
    }

    /// One block of k. `b` starts at the cell's first column.
    #[inline(always)]
    unsafe fn strip(&self, depth: &Range<usize>, b: &Panels<T>, mut ahead: isize) {
        let &Self { job, kernels, .. } = self;
        let (a, c) = (&job.a.view, &job.c);
        // A last column on its own would wait for its loads.
        let [widest, _] = even_runs(self.cols.len(), kernels.geometry.dot_columns);
        for cols in blocks(self.cols.clone(), widest.size) {
            let rows = job.rows_meeting(&self.rows, &cols);
            if rows.is_empty() {
                continue;
            }
            let dots = Dots {
                rows: rows.len(),
                depth: depth.len(),
                a: a.ptr_at(rows.start, depth.start),
                a_row: a.row_stride(),
                // Only the first columns find A cold.
                ahead: std::mem::take(&mut ahead),
                conj_a: a.is_conjugated(),
                b: b.start.wrapping_offset((cols.start - self.cols.start) as isize * b.row),
                b_col: b.row,
                conj_b: b.conjugated,
                c: c.ptr_at(rows.start, cols.start).cast_mut(),
                c_row: c.row_stride(),
                c_col: c.col_stride(),
                alpha: job.alpha,
                beta: job.beta_at(depth.start),
                uplo: job.half.map(|half| half.uplo),
                diagonal: cols.start as isize - rows.start as isize,
            };
            // SAFETY: the caller's promise.
            unsafe { job.with_real_diagonal(&rows, &cols, || kernels.dots[cols.len() - 1](&dots)) }
        }
    }
}
