//! A block of a matrix as memory sees it.

use std::ops::Range;

use crate::matrix::{Layout, MatRef, Scalar, Uplo};

/// One side of the diagonal `i + offset = j`, that diagonal included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask {
    pub uplo: Uplo,
    pub offset: isize,
}

impl Mask {
    /// The same mask, as seen from a block that starts at `(row, col)`.
    pub fn at(self, row: usize, col: usize) -> Self {
        Self { offset: self.offset + row as isize - col as isize, ..self }
    }

    fn transposed(self) -> Self {
        Self { uplo: self.uplo.flipped(), offset: -self.offset }
    }
}

/// Contiguous runs of elements at ascending addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub address: usize,
    pub element_bytes: usize,
    /// Elements in a run.
    pub run: usize,
    pub runs: usize,
    /// Bytes from one run to the next.
    pub pitch: usize,
    /// The elements that may be touched, taking runs as columns.
    pub mask: Option<Mask>,
}

impl Span {
    /// A masked view is reversed along both of its dimensions or along neither.
    pub fn of<T: Scalar>(view: MatRef<'_, T>, mask: Option<Mask>) -> Self {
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
            mask,
        }
    }

    pub fn run_bytes(&self) -> usize {
        self.run * self.element_bytes
    }

    /// The size of the runs laid end to end.
    pub fn bytes(&self) -> usize {
        self.run_bytes() * self.runs
    }

    /// The address past the last run.
    pub fn end(&self) -> usize {
        self.address + (self.runs - 1) * self.pitch + self.run_bytes()
    }

    /// The element of run `index` that lies on the mask's diagonal, which may be outside the run.
    pub fn diagonal(&self, index: usize) -> Option<isize> {
        self.mask.map(|mask| index as isize - mask.offset)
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
pub fn runs_down<T: Scalar>(view: MatRef<'_, T>) -> bool {
    view.row_stride().unsigned_abs() == 1
}

/// The view that `view` becomes when its runs are laid end to end at a GPU address. The host never reads through it.
pub fn relocated<'a, T: Scalar>(view: MatRef<'a, T>, address: u64) -> MatRef<'a, T> {
    let (rows, cols) = (view.rows(), view.cols());
    let (layout, ld) = if runs_down(view) { (Layout::ColMajor, rows) } else { (Layout::RowMajor, cols) };
    // SAFETY: the planner only takes addresses and strides from it.
    let mut copy = unsafe { MatRef::from_raw(address as *const T, rows, cols, layout, ld) };
    if view.row_stride() < 0 {
        copy = copy.rows_reversed();
    }
    if view.col_stride() < 0 {
        copy = copy.transposed().rows_reversed().transposed();
    }
    if view.is_conjugated() { copy.conjugated() } else { copy }
}
