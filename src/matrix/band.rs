//! Views of band matrices.

use super::columns::transposes;
use super::{Columns, Layout, Operand, Scalar, check_extent, runs};
use crate::Error;

/// A read-only matrix that is zero but for the main diagonal, `below` diagonals under it and `above` over it.
///
/// Column-major, element `(i, j)` lies at `above + i − j + j·ld`; row-major, at `below + j − i + i·ld`. The corners of
/// that storage which lie outside the matrix are never read.
#[derive(Clone, Copy, Debug)]
pub struct BandRef<'a, T>(pub(crate) Operand<'a, T>);

impl<'a, T: Scalar> BandRef<'a, T> {
    /// Views `data` as a band without padding.
    pub fn new(
        data: &'a [T],
        rows: usize,
        cols: usize,
        below: usize,
        above: usize,
        layout: Layout,
    ) -> Result<Self, Error> {
        Self::with_ld(data, rows, cols, below, above, layout, width(below, above))
    }

    /// Views `data` as a band whose columns (rows, if row-major) start `ld` elements apart.
    pub fn with_ld(
        data: &'a [T],
        rows: usize,
        cols: usize,
        below: usize,
        above: usize,
        layout: Layout,
        ld: usize,
    ) -> Result<Self, Error> {
        check_extent(data.len(), width(below, above), runs(rows, cols, layout).1, ld)?;
        // SAFETY: every element lies in `data`.
        Ok(unsafe { Self::from_raw(data.as_ptr(), rows, cols, below, above, layout, ld) })
    }

    /// Views memory that is not a slice.
    ///
    /// # Safety
    /// For `'a`, each element that a routine is documented to read must be readable, aligned and not written.
    #[inline(always)]
    pub unsafe fn from_raw(
        ptr: *const T,
        rows: usize,
        cols: usize,
        below: usize,
        above: usize,
        layout: Layout,
        ld: usize,
    ) -> Self {
        let (rows, cols, below, above) = match layout {
            Layout::ColMajor => (rows, cols, below, above),
            Layout::RowMajor => (cols, rows, above, below),
        };
        let (origin, step) = (ptr.wrapping_add(above).cast_mut(), (ld as isize).wrapping_sub(1));
        let (below, above) = (below.min(rows) as isize, above.min(cols) as isize);
        // SAFETY: the caller's promise.
        Self(unsafe { Operand::new(Columns { origin, step, curve: 0, rows, cols, below, above }, layout) })
    }

    /// The number of rows.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.0.rows()
    }

    /// The number of columns.
    #[inline(always)]
    pub fn cols(&self) -> usize {
        self.0.cols()
    }

    transposes!();
}

fn width(below: usize, above: usize) -> usize {
    below.saturating_add(above).saturating_add(1)
}
