//! Covering a block of C with tiles, for one block of k.

use std::ops::Range;

use super::factor::Panels;
use super::job::Job;
use super::kernels::{Geometry, Kernels, Lookahead, Tiles};
use crate::cpu::split::{Run, blocks, even_runs, full_runs, whole};
use crate::matrix::{Scalar, Uplo};
use crate::problem::Half;
use crate::simd::inlined;

/// Which way a sweep takes its tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Column by column, so that a panel of B is reused at once and C is walked in the order of its memory.
    Down,
    /// Row by row, so that a panel of A is reused at once. A triangle goes down all the same.
    Across,
}

/// A block of C, whose columns are contiguous, and the panels whose product it takes.
pub struct Sweep<T> {
    /// The first tile, and then each in turn. Its steps from tile to tile start as those from panel to panel.
    pub tiles: Tiles<T>,
    pub rows: usize,
    pub cols: usize,
    is_a_packed: bool,
    is_b_packed: bool,
}

/// Every unsafe function here needs the panels to be readable, and the block as [`Job`] says.
impl<T: Scalar> Sweep<T> {
    /// `a` has panels of `mr` rows with contiguous columns, and `b` panels of `nr` rows.
    #[inline(always)]
    pub fn new(
        job: &Job<'_, T>,
        (rows, cols, depth): (&Range<usize>, &Range<usize>, &Range<usize>),
        a: &Panels<T>,
        b: &Panels<T>,
        lookahead: Lookahead,
    ) -> Self {
        let tiles = Tiles {
            count: 0,
            rows: 0,
            depth: depth.end - depth.start,
            a: a.start,
            a_step: a.step,
            a_next: a.next,
            conj_a: a.conjugated,
            b: b.start,
            b_step: b.step,
            b_col: b.row,
            b_next: b.next,
            conj_b: b.conjugated,
            c: job.c.ptr_at(rows.start, cols.start).cast_mut(),
            c_col: job.c.col_stride(),
            c_next: 0,
            alpha: job.alpha,
            beta: job.beta_at(depth.start),
            half: job.half,
            diagonal: cols.start as isize - rows.start as isize,
            is_rank2: false,
            exchange: 0,
            lookahead,
        };
        Self {
            rows: rows.end - rows.start,
            cols: cols.end - cols.start,
            tiles,
            is_a_packed: a.is_packed,
            is_b_packed: b.is_packed,
        }
    }

    /// Has the tiles sum both terms of a rank-2k update at once, if the terms differ only in which matrix is which.
    /// Each factor must be one panel with contiguous columns.
    #[inline(always)]
    pub fn fuse_terms(&mut self) -> bool {
        let t = &mut self.tiles;
        let is_hermitian = t.is_hermitian();
        t.is_rank2 = (t.conj_a != t.conj_b) == is_hermitian && t.alpha.conj_if(is_hermitian) == t.alpha;
        t.exchange = t.b.wrapping_offset(-t.diagonal).addr().wrapping_sub(t.a.addr()) as isize;
        t.is_rank2
    }

    /// As [`run`](Self::run), for operands that are in L1. The fewer and longer runs of tiles win.
    #[inline(always)]
    pub unsafe fn run_near(&mut self, kernels: &Kernels<T>) {
        /// The most of A that stays there while it is read again and again.
        const A_BYTES: usize = 16 << 10;
        let &Geometry { mr, nr, bytes, .. } = &kernels.geometry;
        let is_tall = self.rows * nr > self.cols * mr && self.rows * self.tiles.depth * bytes < A_BYTES;
        // SAFETY: the caller's promise.
        unsafe { self.run(kernels, if is_tall { Direction::Down } else { Direction::Across }) }
    }

    /// Computes the block, and uses the sweep up.
    #[inline(always)]
    pub unsafe fn run(&mut self, kernels: &Kernels<T>, direction: Direction) {
        let (is_one_row, is_one_column) = (self.rows <= kernels.geometry.mr, self.cols <= kernels.geometry.nr);
        let goes_across = match is_one_column {
            true => self.rows <= 4 * kernels.geometry.lanes && !self.is_b_packed,
            false => is_one_row || direction == Direction::Across,
        };
        // SAFETY: the caller's promise.
        unsafe {
            if is_one_row && is_one_column && self.tiles.diagonal == 0 {
                (self.tiles.count, self.tiles.rows) = (1, self.rows);
                kernels.tiles(self.rows, self.cols)(&self.tiles);
            } else if self.tiles.half.is_none() && is_one_row && goes_across {
                self.row(kernels, self.rows);
            } else if self.tiles.half.is_none() && goes_across {
                self.across(kernels);
            } else if self.tiles.half.is_none() && !self.is_b_packed && (is_one_column || !self.is_a_packed) {
                self.columns(kernels);
            } else if let (Some(half), false) =
                (self.tiles.half, self.is_a_packed || self.rows != self.cols || self.tiles.diagonal != 0)
            {
                self.triangle(kernels, half);
            } else {
                self.down(kernels);
            }
        }
    }

    /// A rectangle, in at most two calls for each column of tiles.
    #[inline(never)]
    unsafe fn columns(&mut self, kernels: &Kernels<T>) {
        let (nr, tiles) = (kernels.geometry.nr, &mut self.tiles);
        let (a, b_panel) = (tiles.a, std::mem::take(&mut tiles.b_next));
        tiles.c_next = kernels.geometry.mr as isize;
        while self.cols > nr {
            let c = tiles.c;
            // SAFETY: the caller's promise.
            unsafe { column(kernels, tiles, self.rows, nr) };
            (tiles.a, tiles.b) = (a, tiles.b.wrapping_offset(b_panel));
            (tiles.c, self.cols) = (c.wrapping_offset(nr as isize * tiles.c_col), self.cols - nr);
        }
        tiles.lookahead.stay_within_b();
        // SAFETY: the caller's promise.
        unsafe { column(kernels, tiles, self.rows, self.cols) }
    }

    /// A rectangle, row by row. A sliver of a tile waits for its own sums, so where the factors lie in place the tiles
    /// are as equal as they can be.
    #[inline(never)]
    unsafe fn across(&mut self, kernels: &Kernels<T>) {
        let &Geometry { mr, lanes, .. } = &kernels.geometry;
        let Tiles { a_next: a_panel, b, .. } = self.tiles;
        loop {
            let is_sliver_next = !self.is_a_packed && self.rows > mr && self.rows <= 4 * lanes;
            let (rows, c) = (if is_sliver_next { 2 * lanes } else { self.rows.min(mr) }, self.tiles.c);
            // SAFETY: the caller's promise.
            unsafe { self.row(kernels, rows) };
            self.rows -= rows;
            if self.rows == 0 {
                return;
            }
            let tiles = &mut self.tiles;
            tiles.a = tiles.a.wrapping_offset(if self.is_a_packed { a_panel } else { rows as isize });
            (tiles.b, tiles.c) = (b, c.wrapping_add(rows));
        }
    }

    /// One row of tiles, in at most two calls.
    #[inline(never)]
    unsafe fn row(&mut self, kernels: &Kernels<T>, rows: usize) {
        let (nr, by_columns) = (kernels.geometry.nr, kernels.tiles_of_height(rows));
        let [first, second] = if self.is_b_packed { full_runs(self.cols, nr) } else { even_runs(self.cols, nr) };
        (self.tiles.rows, self.tiles.a_next) = (rows, 0);
        let (is_b_packed, tiles) = (self.is_b_packed, &mut self.tiles);
        let compute = inlined!(|tiles: &mut Tiles<T>, run: Run| {
            (tiles.count, tiles.c_next) = (run.count, run.size as isize * tiles.c_col);
            if !is_b_packed {
                tiles.b_next = run.size as isize * tiles.b_col;
            }
            // SAFETY: the caller's promise.
            unsafe { by_columns[run.size - 1](tiles) }
        });
        compute(tiles, first);
        if second.count != 0 {
            tiles.b = tiles.b.wrapping_offset(tiles.count as isize * tiles.b_next);
            tiles.c = tiles.c.wrapping_offset(tiles.count as isize * tiles.c_next);
            compute(tiles, second);
        }
    }

    /// A whole triangle, whose A lies in place. So each column of tiles can start or end exactly on the diagonal.
    #[inline(never)]
    unsafe fn triangle(&mut self, kernels: &Kernels<T>, half: Half) {
        let (&Geometry { mr, nr, .. }, order, tiles) = (&kernels.geometry, self.rows, &mut self.tiles);
        let (a, mut c, b_panel) = (tiles.a, tiles.c, std::mem::take(&mut tiles.b_next));
        tiles.c_next = mr as isize;
        for Range { start, end } in blocks(0..order, nr) {
            if end == order && !self.is_b_packed {
                tiles.lookahead.stay_within_b();
            }
            let height = mr.min(if half.uplo == Uplo::Lower { order - start } else { end });
            let (crossed, rest) = match half.uplo {
                Uplo::Lower => (start..start + height, start + height..order),
                Uplo::Upper => (end - height..end, 0..end - height),
            };
            (tiles.a, tiles.c, tiles.rows) =
                (a.wrapping_add(crossed.start), c.wrapping_add(crossed.start), crossed.end - crossed.start);
            (tiles.half, tiles.diagonal) = (Some(half), (start - crossed.start) as isize);
            // SAFETY: the caller's promise.
            unsafe { kernels.tiles(tiles.rows, end - start)(tiles) };
            if !rest.is_empty() {
                (tiles.a, tiles.c, tiles.half) = (a.wrapping_add(rest.start), c.wrapping_add(rest.start), None);
                // SAFETY: the caller's promise.
                unsafe { column(kernels, tiles, rest.len(), end - start) };
            }
            (tiles.b, c) = (tiles.b.wrapping_offset(b_panel), c.wrapping_offset(nr as isize * tiles.c_col));
        }
    }

    #[inline(never)]
    unsafe fn down(&mut self, kernels: &Kernels<T>) {
        let (geometry, mr, tiles) = (&kernels.geometry, kernels.geometry.mr, &mut self.tiles);
        let (a, half, b_panel) = (tiles.a, tiles.half, std::mem::take(&mut tiles.b_next));
        let (mut c, mut diagonal) = (tiles.c, tiles.diagonal);
        tiles.c_next = mr as isize;
        while self.cols != 0 {
            let cols = self.cols.min(geometry.nr);
            if cols == self.cols && !self.is_b_packed {
                tiles.lookahead.stay_within_b();
            }
            // The rows that the diagonal crosses, and those that belong to C.
            let row_at = |row: isize| (row.max(0) as usize).min(self.rows);
            let crossed = row_at(diagonal)..row_at(diagonal + cols as isize);
            let (mut row, end, crossed) = match half.map(|half| half.uplo) {
                None => (0, self.rows, 0..0),
                Some(Uplo::Lower) => (crossed.start, self.rows, crossed),
                Some(Uplo::Upper) => (0, crossed.end, crossed),
            };
            // A tile starts anywhere in contiguous rows, but on a vector within a packed panel.
            let (mut panel, mut within) = (a.wrapping_add(row), 0);
            if self.is_a_packed && row != 0 && row < end {
                let panels = whole(row, mr);
                row &= !(geometry.lanes - 1);
                (panel, within) = (a.wrapping_offset(panels as isize * tiles.a_next), row - panels * mr);
            }
            while row < end {
                tiles.rows = (mr - within).min(end - row);
                let is_crossed = crossed.start < row + tiles.rows && row < crossed.end;
                let is_run = tiles.rows == mr && !is_crossed;
                tiles.count =
                    if is_run { whole(if row < crossed.start { crossed.start } else { end } - row, mr) } else { 1 };
                (tiles.half, tiles.diagonal) = (if is_crossed { half } else { None }, diagonal - row as isize);
                (tiles.a, tiles.c) = (panel.wrapping_add(within), c.wrapping_add(row));
                let is_packed = is_run && self.is_b_packed && self.is_a_packed && cols == geometry.nr;
                // SAFETY: the caller's promise.
                unsafe { (if is_packed { kernels.packed_tiles } else { kernels.tiles(tiles.rows, cols) })(tiles) };
                row += tiles.count * tiles.rows;
                (panel, within) = (panel.wrapping_offset(tiles.count as isize * tiles.a_next), 0);
            }
            (tiles.b, c) = (tiles.b.wrapping_offset(b_panel), c.wrapping_offset(cols as isize * tiles.c_col));
            (diagonal, self.cols) = (diagonal + cols as isize, self.cols - cols);
        }
    }
}

/// Computes a rectangle of at most `nr` columns, from tiles whose steps lead down it.
#[inline(always)]
unsafe fn column<T: Scalar>(kernels: &Kernels<T>, tiles: &mut Tiles<T>, rows: usize, cols: usize) {
    let mr = kernels.geometry.mr;
    let count = whole(rows, mr);
    let rest = rows - count * mr;
    // SAFETY: the caller's promise.
    unsafe {
        if count != 0 {
            (tiles.count, tiles.rows) = (count, mr);
            kernels.tiles(mr, cols)(tiles);
        }
        if rest != 0 {
            (tiles.a, tiles.c) = (tiles.a.wrapping_offset(count as isize * tiles.a_next), tiles.c.add(count * mr));
            (tiles.count, tiles.rows) = (1, rest);
            kernels.tiles(rest, cols)(tiles);
        }
    }
}
