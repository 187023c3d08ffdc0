//! A block of a matrix as memory sees it.

use std::ops::Range;

use crate::matrix::{Diag, MatRef, Uplo};

/// One side of the diagonal `i + offset = j`, that diagonal included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask {
    pub uplo: Uplo,
    pub offset: isize,
}

impl Mask {
    /// What is read of a triangular matrix.
    pub fn triangle(uplo: Uplo, diag: Diag) -> Self {
        let skipped = isize::from(diag == Diag::Unit);
        Self { uplo, offset: if uplo == Uplo::Lower { -skipped } else { skipped } }
    }

    /// The same mask, as seen from a block that starts at `(row, col)`.
    pub fn at(self, row: usize, col: usize) -> Self {
        Self { offset: self.offset + row as isize - col as isize, ..self }
    }

    fn transposed(self) -> Self {
        Self { uplo: self.uplo.flipped(), offset: -self.offset }
    }
}

/// Contiguous runs of elements, of one matrix or of several alike. Within each, their addresses ascend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub address: usize,
    pub element_bytes: usize,
    /// Elements in a run.
    pub run: usize,
    pub runs: usize,
    /// Bytes from one run to the next.
    pub pitch: usize,
    /// Runs in each matrix, and the bytes by which the next one starts later than the pitch would have it.
    pub matrix_runs: usize,
    pub gap: isize,
    /// The elements of each matrix that may be touched, taking runs as columns.
    pub mask: Option<Mask>,
}

impl Span {
    /// A masked view is reversed along both of its dimensions or along neither.
    pub fn of<T: Copy>(view: MatRef<'_, T>, mask: Option<Mask>) -> Self {
        let (view, mut mask) =
            if runs_down(view) { (view, mask) } else { (view.transposed(), mask.map(Mask::transposed)) };
        let (run, runs) = (view.rows(), view.cols());
        if view.row_stride() < 0 {
            mask = mask.map(|mask| mask.at(run, runs).transposed());
        }
        let lowest = |stride: isize, count: usize| if stride < 0 { count - 1 } else { 0 };
        Self {
            address: view.ptr_at(lowest(view.row_stride(), run), lowest(view.col_stride(), runs)) as usize,
            element_bytes: size_of::<T>(),
            run,
            runs,
            pitch: view.col_stride().unsigned_abs() * size_of::<T>(),
            matrix_runs: runs,
            gap: 0,
            mask,
        }
    }

    /// Some of the matrices like this one that lie `stride` elements apart.
    pub fn members(self, members: Range<usize>, stride: isize) -> Self {
        let step = stride.wrapping_mul(self.element_bytes as isize);
        let address = self.address.wrapping_add_signed(step.wrapping_mul(members.start as isize));
        let gap = step.wrapping_sub_unsigned(self.runs * self.pitch);
        Self { address, runs: self.runs * members.len(), gap, ..self }
    }

    /// The address of run `index`.
    pub fn start(&self, index: usize) -> usize {
        (self.address + index * self.pitch).wrapping_add_signed((index / self.matrix_runs) as isize * self.gap)
    }

    pub fn run_bytes(&self) -> usize {
        self.run * self.element_bytes
    }

    /// The size of the runs laid end to end.
    pub fn bytes(&self) -> usize {
        self.run_bytes() * self.runs
    }

    /// The element of run `index` that lies on the mask's diagonal, which may be outside the run.
    pub fn diagonal(&self, index: usize) -> Option<isize> {
        self.mask.map(|mask| (index % self.matrix_runs) as isize - mask.offset)
    }

    /// The elements of run `index` that may be touched.
    pub fn used(&self, index: usize) -> Range<usize> {
        let within = |element: isize| element.clamp(0, self.run as isize) as usize;
        match self.mask.map(|mask| mask.uplo).zip(self.diagonal(index)) {
            None => 0..self.run,
            Some((Uplo::Lower, diagonal)) => within(diagonal)..self.run,
            Some((Uplo::Upper, diagonal)) => 0..within(diagonal + 1),
        }
    }
}

/// Whether columns are contiguous, rather than rows.
pub fn runs_down<T: Copy>(view: MatRef<'_, T>) -> bool {
    view.row_stride().unsigned_abs() == 1
}

/// The view that `view` becomes when its runs are laid end to end at a GPU address. The host never reads through it.
pub fn relocated<'a, T: Copy>(view: MatRef<'a, T>, address: u64) -> MatRef<'a, T> {
    let (rows, cols) = (view.rows(), view.cols());
    let strides = if runs_down(view) { (1, rows as isize) } else { (cols as isize, 1) };
    // SAFETY: the planner only takes addresses and strides from it.
    let mut copy = unsafe { view.moved(address as *const T, strides) };
    if view.row_stride() < 0 {
        copy = copy.rows_reversed();
    }
    if view.col_stride() < 0 {
        copy = copy.transposed().rows_reversed().transposed();
    }
    copy
}
