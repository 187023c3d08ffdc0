//! One thread's part of a product, from start to finish.

use std::ops::Range;

use super::factor::Panels;
use super::form::Method;
use super::job::{Job, plus_scaled};
use super::kernels::{Kernels, Transfer, opaque};
use super::plan::Plan;
use super::sweep::Sweep;
use crate::cpu::scratch;
use crate::cpu::split::blocks;
use crate::matrix::{Layout, MatRef, Scalar};

/// A block of C, which starts at a whole panel of a symmetric factor.
pub struct Cell<'a, T> {
    pub job: &'a Job<'a, T>,
    pub kernels: &'a Kernels<T>,
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

/// Every function here needs the block as [`Job`] says.
impl<T: Scalar> Cell<'_, T> {
    #[inline(never)]
    pub unsafe fn compute(&self, plan: &Plan) {
        let geometry = &self.kernels.geometry;
        let needed = plan.scratch(geometry).iter().sum::<usize>() * size_of::<T>();
        scratch::with(needed, |start, bytes| {
            let plan = if bytes < needed { &plan.frugal(geometry) } else { plan };
            // SAFETY: the caller's promise, and the scratch is what the plan needs.
            unsafe {
                match plan.method {
                    Method::Tiles => self.by_tiles(plan, start.cast()),
                    Method::Dots => self.by_dots(plan, start.cast()),
                }
            }
        });
    }

    /// The same block of another job.
    #[inline(always)]
    fn of<'b>(&'b self, job: &'b Job<'b, T>) -> Cell<'b, T> {
        Cell { job, kernels: self.kernels, rows: self.rows.clone(), cols: self.cols.clone() }
    }

    /// Calls `add` for the first term, and for a second unless it returns that it has added both.
    #[inline(always)]
    pub fn each_term(&self, add: impl Fn(&Cell<'_, T>) -> bool) {
        if !add(self) && self.job.rank2 {
            add(&self.of(&self.job.second_term()));
        }
    }

    unsafe fn by_tiles(&self, plan: &Plan, scratch: *mut T) {
        let (job, geometry) = (self.job, &self.kernels.geometry);
        let [a_size, b_size, _] = plan.scratch(geometry);
        let (packed_a, packed_b) = (scratch, scratch.wrapping_add(a_size));
        let buffer = packed_b.wrapping_add(b_size);
        for cols in blocks(self.cols.clone(), plan.nc) {
            for rows in blocks(job.rows_meeting(&self.rows, &cols), plan.mc) {
                let block = Cell { rows: rows.clone(), cols: cols.clone(), ..*self };
                // SAFETY: the caller's promise, and the plan sized the buffer.
                block.each_term(|block| unsafe {
                    if !plan.is_buffered {
                        return block.sum_block(plan, packed_a, packed_b);
                    }
                    block.through_buffer(buffer, |block| _ = block.sum_block(plan, packed_a, packed_b));
                    false
                });
            }
        }
    }

    /// Has `sum` compute the first term in a buffer, whose columns are whole vectors, and merges that into C.
    #[inline(always)]
    pub unsafe fn through_buffer(&self, buffer: *mut T, sum: impl FnOnce(&Cell<'_, T>)) {
        let (Self { rows, cols, .. }, ld) = (self, self.kernels.geometry.padded(self.rows.len()));
        let origin = buffer.wrapping_sub(rows.start + cols.start * ld);
        // SAFETY: the caller's promise. Of the view only this block is used, which is the buffer.
        unsafe {
            let c = MatRef::from_raw(origin, rows.end, cols.end, Layout::ColMajor, ld);
            sum(&self.of(&Job { beta: T::ZERO, c, half: None, rank2: false, ..*self.job }));
            self.merge_buffer(buffer, ld);
        }
    }

    /// `C ← buffer + β C`
    unsafe fn merge_buffer(&self, buffer: *const T, ld: usize) {
        let &Self { job, ref rows, ref cols, kernels } = self;
        if job.half.is_some() || job.c.col_stride() != 1 {
            // SAFETY: the caller's promise.
            return unsafe { job.with_real_diagonal(rows, cols, || self.merge_singly(buffer, ld)) };
        }
        let transfer = Transfer {
            rows: cols.len(),
            cols: rows.len(),
            source: buffer,
            source_stride: ld as isize,
            conjugate: false,
            target: job.c.ptr_at(rows.start, cols.start).cast_mut(),
            width: cols.len(),
            target_col: job.c.row_stride(),
            target_panel: 0,
            beta: job.beta,
        };
        // SAFETY: the caller's promise.
        unsafe { (kernels.transpose)(&transfer) }
    }

    /// The same, one element at a time.
    #[inline(always)]
    unsafe fn merge_singly(&self, buffer: *const T, ld: usize) {
        let (&Self { job, ref rows, ref cols, .. }, &Job { c, beta, .. }) = (self, self.job);
        for j in cols.clone() {
            let live = job.rows_meeting(rows, &(j..j + 1));
            let (mut element, mut i) = (c.ptr_at(live.start, j).cast_mut(), live.start);
            while i < live.end {
                // SAFETY: the caller's promise.
                unsafe { *element = plus_scaled(*buffer.add(i - rows.start + (j - cols.start) * ld), element, beta) };
                // Too short to repay the checks that vectorising would put before it.
                (element, i) = (opaque(element.wrapping_offset(c.row_stride())).cast_mut(), i + 1);
            }
        }
    }

    /// The whole sum over k, for a cell of at most `mc` by `nc`. Returns whether that took in a second term too.
    #[inline(never)]
    unsafe fn sum_block(&self, plan: &Plan, packed_a: *mut T, packed_b: *mut T) -> bool {
        let mut is_complete = false;
        let &Self { job, kernels, ref rows, .. } = self;
        let (mr, nr) = (kernels.geometry.mr, kernels.geometry.nr);
        let packs_b = plan.packs_b;
        for depth in blocks(0..job.size().2, plan.kc) {
            let a = match plan.packs_a {
                // SAFETY: the plan sized the scratch, and aligned the blocks of a symmetric factor.
                true => unsafe { job.a.pack(kernels, rows, &depth, mr, packed_a) },
                false => Panels::in_place(job.a.view, rows.start, depth.start, mr),
            };
            for cols in blocks(self.cols.clone(), if packs_b { nr } else { self.cols.len() }) {
                if job.rows_meeting(rows, &cols).is_empty() {
                    continue;
                }
                let b = match packs_b {
                    // SAFETY: as for A.
                    true => unsafe { job.b.pack(kernels, &cols, &depth, nr, packed_b) },
                    false => Panels::in_place(job.b.view, cols.start, depth.start, nr),
                };
                let lookahead = plan.lookahead(&a, &b, (rows.len(), cols.len()), &kernels.geometry);
                let mut sweep = Sweep::new(job, (rows, &cols, &depth), &a, &b, lookahead);
                is_complete = job.rank2 && !plan.packs_a && !packs_b && b.row == 1 && sweep.fuse_terms();
                // SAFETY: the caller's promise.
                unsafe { sweep.run(kernels, plan.direction) }
            }
        }
        is_complete
    }
}
