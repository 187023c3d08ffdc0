//! A cell of a product as dot products.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::cell::Cell;
use super::factor::{Packing, Panels};
use super::job::scaled;
use super::kernels::{DOT_ROWS, Dots, MAX_DOT_COLUMNS};
use super::plan::{Plan, Reach};
use super::split::blocks;
use crate::matrix::Scalar;
use crate::simd::MAX_LANES;

/// The most rows for one call of the kernel: whole tiles.
pub const STRIP: usize = 8 * DOT_ROWS;

/// Every function here needs the rows of A to be contiguous, and the block as [`Job`](super::job::Job) says.
impl<T: Scalar> Cell<'_, T> {
    pub unsafe fn by_dots(&self, plan: &Plan, packed_b: *mut T) {
        self.each_term(|cell| {
            let &Cell { job, kernels, .. } = cell;
            let ahead = (plan.reach != Reach::Near && cell.rows.len() > STRIP)
                .then_some(DOT_ROWS as isize * job.a.view.row_stride());
            for cols in blocks(cell.cols.clone(), plan.nc) {
                for depth in blocks(0..job.size().2, plan.kc) {
                    let mut b = Panels::in_place(job.b.view, cols.start, depth.start, 0);
                    if plan.packs_b {
                        let width = kernels.geometry.padded(depth.len());
                        b = Panels { start: packed_b, row: width as isize, conjugated: false, ..b };
                        let packing = Packing::panels(kernels, packed_b, width, cols.len());
                        // SAFETY: the plan sized the scratch.
                        unsafe { packing.copy(job.b.view.transposed(), depth.clone(), cols.clone()) };
                    }
                    for rows in blocks(cell.rows.clone(), plan.mc) {
                        // SAFETY: the caller's promise.
                        unsafe { Cell { rows, cols: cols.clone(), ..*cell }.strip(&depth, &b, ahead) };
                    }
                }
            }
            false
        });
    }

    /// A whole cell of at most [`STRIP`] rows, whose B has contiguous rows too.
    #[inline(never)]
    pub unsafe fn by_dots_in_place(&self) {
        self.each_term(
            #[inline(always)]
            |cell| {
                let b = Panels::in_place(cell.job.b.view, cell.cols.start, 0, 0);
                // SAFETY: the caller's promise.
                unsafe { cell.strip(&(0..cell.job.size().2), &b, None) };
                false
            },
        );
    }

    /// One block of k, for a cell of at most [`STRIP`] rows. `b` starts at its first column.
    #[inline(always)]
    unsafe fn strip(&self, depth: &Range<usize>, b: &Panels<T>, mut ahead: Option<isize>) {
        let &Self { job, kernels, .. } = self;
        let (a, alpha, beta) = (&job.a.view, job.alpha, job.beta_at(depth.start));
        let mut sums = MaybeUninit::<[T; STRIP * MAX_DOT_COLUMNS + MAX_LANES]>::uninit();
        let out = sums.as_mut_ptr().cast::<T>();
        // A last column on its own would wait for its loads.
        let most = kernels.geometry.dot_columns;
        for cols in blocks(self.cols.clone(), if self.cols.len() == most + 1 { most / 2 + 1 } else { most }) {
            let (rows, width) = (job.rows_meeting(&self.rows, &cols), cols.len());
            if rows.is_empty() {
                continue;
            }
            let dots = Dots {
                rows: rows.len(),
                depth: depth.len(),
                a: a.ptr_at(rows.start, depth.start),
                a_row: a.row_stride(),
                // Only the first columns find A cold.
                ahead: ahead.take(),
                conj_a: a.is_conjugated(),
                b: b.start.wrapping_offset((cols.start - self.cols.start) as isize * b.row),
                b_col: b.row,
                conj_b: b.conjugated,
                out,
            };
            // SAFETY: the caller's promise, and the kernel writes the sums that are merged.
            unsafe {
                kernels.dots[width - 1](&dots);
                job.merge(&rows, &cols, beta, |i, j| scaled(*out.add(i * width + j), alpha));
            }
        }
    }
}
