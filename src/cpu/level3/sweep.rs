//! Covering a block of C with tiles, for one block of k.

use std::ops::Range;

use super::blocks;
use super::factor::Panels;
use super::job::Job;
use super::kernels::{Kernels, Lookahead, Tiles};
use crate::matrix::{Scalar, Uplo};

/// A block of C, whose columns are contiguous, and the panels whose product it takes.
pub struct Sweep<T> {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
    pub depth: usize,
    /// Panels of `mr` rows, with contiguous columns.
    pub a: Panels<T>,
    /// Panels of `nr` rows.
    pub b: Panels<T>,
    pub beta: T,
    pub lookahead: Option<Lookahead>,
}

/// `length / size`, without the division's latency when a small call would feel it.
#[inline(always)]
fn whole(length: usize, size: usize) -> usize {
    if length < 2 * size { usize::from(length >= size) } else { length / size }
}

/// Every function here needs the panels to be readable, and the block as [`Job`] says.
impl<T: Scalar> Sweep<T> {
    #[inline(always)]
    fn tiles(&self, job: &Job<'_, T>) -> Tiles<T> {
        Tiles {
            count: 1,
            rows: 0,
            depth: self.depth,
            a: self.a.start,
            a_step: self.a.step,
            a_next: 0,
            conj_a: self.a.conjugated,
            b: self.b.start,
            b_step: self.b.step,
            b_col: self.b.row,
            b_next: 0,
            conj_b: self.b.conjugated,
            c: job.c.ptr_at(self.rows.start, self.cols.start).cast_mut(),
            c_col: job.c.col_stride(),
            c_next: 0,
            alpha: job.alpha,
            beta: self.beta,
            half: None,
            diagonal: 0,
            lookahead: self.lookahead,
        }
    }

    /// Row by row, so that a panel of A is reused at once. A triangle goes column by column all the same.
    #[inline(always)]
    pub unsafe fn across(&self, job: &Job<'_, T>, kernels: &Kernels<T>) {
        if job.half.is_some() {
            // SAFETY: the caller's promise.
            return unsafe { self.down(job, kernels) };
        }
        let (mr, nr) = (kernels.geometry.mr, kernels.geometry.nr);
        let mut tiles = self.tiles(job);
        (tiles.b_next, tiles.c_next) = (self.b.next, nr as isize * tiles.c_col);
        let count = whole(self.cols.len(), nr);
        let rest = self.cols.len() - count * nr;
        let mut c = tiles.c;
        for rows in blocks(self.rows.clone(), mr) {
            tiles.rows = rows.len();
            if count > 0 {
                (tiles.count, tiles.b, tiles.c) = (count, self.b.start, c);
                // SAFETY: the caller's promise.
                unsafe { kernels.tiles(tiles.rows, nr)(&tiles) };
            }
            if rest > 0 {
                tiles.count = 1;
                tiles.b = self.b.start.wrapping_offset(count as isize * self.b.next);
                tiles.c = c.wrapping_offset(count as isize * tiles.c_next);
                // SAFETY: the caller's promise.
                unsafe { kernels.tiles(tiles.rows, rest)(&tiles) };
            }
            (tiles.a, c) = (tiles.a.wrapping_offset(self.a.next), c.wrapping_add(mr));
        }
    }

    /// Column by column, so that a panel of B is reused at once and C is walked in the order of its memory.
    #[inline(always)]
    pub unsafe fn down(&self, job: &Job<'_, T>, kernels: &Kernels<T>) {
        let (geometry, mr, nr) = (&kernels.geometry, kernels.geometry.mr, kernels.geometry.nr);
        let mut tiles = self.tiles(job);
        (tiles.a_next, tiles.c_next) = (self.a.next, mr as isize);
        let uplo = job.half.map(|half| half.uplo);
        for cols in blocks(self.cols.clone(), nr) {
            let Range { start: mut row, end } = job.rows_meeting(&self.rows, &cols);
            // A tile starts anywhere in contiguous rows, but on a vector within a packed panel.
            let (mut panel, mut within) = (self.a.start.wrapping_add(row - self.rows.start), 0);
            if self.a.is_packed && row > self.rows.start && row < end {
                row -= (row - self.rows.start) & (geometry.lanes - 1);
                let panels = whole(row - self.rows.start, mr);
                panel = self.a.start.wrapping_offset(panels as isize * self.a.next);
                within = row - self.rows.start - panels * mr;
            }
            while row < end {
                tiles.rows = (mr - within).min(end - row);
                let is_crossed = uplo.is_some() && cols.start < row + tiles.rows && row < cols.end;
                let clear_until = if uplo == Some(Uplo::Upper) { end.min(cols.start) } else { end };
                let is_run = tiles.rows == mr && !is_crossed;
                tiles.count = if is_run { whole(clear_until - row, mr) } else { 1 };
                tiles.half = if is_crossed { job.half } else { None };
                tiles.diagonal = cols.start as isize - row as isize;
                (tiles.a, tiles.c) = (panel.wrapping_add(within), job.c.ptr_at(row, cols.start).cast_mut());
                let is_packed = is_run && self.a.is_packed && self.b.is_packed && cols.len() == nr;
                let kernel = if is_packed { kernels.packed_tiles } else { kernels.tiles(tiles.rows, cols.len()) };
                // SAFETY: the caller's promise.
                unsafe { kernel(&tiles) };
                row += tiles.count * tiles.rows;
                (panel, within) = (panel.wrapping_offset(tiles.count as isize * self.a.next), 0);
            }
            tiles.b = tiles.b.wrapping_offset(self.b.next);
        }
    }
}
