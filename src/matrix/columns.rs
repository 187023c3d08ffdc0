//! Dense, banded and packed storage as one thing: contiguous columns, which differ only in where they start and end.

use std::marker::PhantomData;
use std::ops::Range;

use super::{Layout, MatRef, Scalar, Uplo};

/// The elements `(i, j)` with `-above <= i - j <= below`, each `i + j·step + curve·j(j + 1)/2` past `origin`.
#[derive(Clone, Copy, Debug)]
pub struct Columns<T> {
    pub origin: *mut T,
    pub step: isize,
    /// ±1 for a packed triangle, else 0.
    pub curve: isize,
    pub rows: usize,
    pub cols: usize,
    /// Diagonals below the main one. If negative, the band ends above the main one.
    pub below: isize,
    /// Diagonals above the main one, likewise.
    pub above: isize,
}

// SAFETY: it only computes addresses.
unsafe impl<T> Send for Columns<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Columns<T> {}

impl<T> Columns<T> {
    /// The address of element `(i, j)`, which need not exist.
    #[inline(always)]
    pub fn ptr_at(&self, i: usize, j: usize) -> *mut T {
        let triangle = (j.wrapping_mul(j + 1) / 2) as isize;
        let column = (j as isize).wrapping_mul(self.step).wrapping_add(triangle.wrapping_mul(self.curve));
        self.origin.wrapping_offset(column).wrapping_add(i)
    }

    /// Elements of memory from `(i, j)` to `(i, j + 1)`.
    #[inline(always)]
    pub fn step_after(&self, j: usize) -> isize {
        self.step + self.curve * (j as isize + 1)
    }

    /// The rows in which any of `cols` has an element.
    #[inline(always)]
    pub fn rows_of(&self, cols: Range<usize>) -> Range<usize> {
        clipped(cols.start as isize - self.above, cols.end as isize + self.below, self.rows)
    }

    /// The columns in which any of `rows` has an element.
    #[inline(always)]
    pub fn cols_of(&self, rows: Range<usize>) -> Range<usize> {
        clipped(rows.start as isize - self.below, rows.end as isize + self.above, self.cols)
    }

    /// The number of elements.
    #[inline(always)]
    pub fn count(&self) -> usize {
        // The elements beyond a diagonal are a triangle, less the part of it that lies past the matrix's other side.
        let triangle = |side: isize| side.max(0).wrapping_mul(side + 1) as usize / 2;
        let beyond = |side: isize, across: usize| triangle(side).wrapping_sub(triangle(side - across as isize));
        let under = beyond(self.rows as isize - self.below - 1, self.cols);
        let over = beyond(self.cols as isize - self.above - 1, self.rows);
        self.rows.wrapping_mul(self.cols).wrapping_sub(under).wrapping_sub(over)
    }

    /// A sub-matrix, whose main diagonal starts at its own corner.
    #[inline(always)]
    pub fn block(&self, rows: Range<usize>, cols: Range<usize>) -> Self {
        let shift = rows.start as isize - cols.start as isize;
        Self {
            origin: self.ptr_at(rows.start, cols.start),
            step: self.step + self.curve * cols.start as isize,
            curve: self.curve,
            rows: rows.end - rows.start,
            cols: cols.end - cols.start,
            below: self.below - shift,
            above: self.above + shift,
        }
    }

    /// Whether every column has every row.
    #[inline(always)]
    pub fn is_rectangle(&self) -> bool {
        self.below + 1 >= self.rows as isize && self.above + 1 >= self.cols as isize
    }

    /// The most elements that a column can have.
    #[inline(always)]
    pub fn height(&self) -> usize {
        self.rows.min((self.below + self.above + 1) as usize)
    }

    /// A part of the triangle `uplo`, without what it has of the triangle's diagonal.
    #[inline(always)]
    pub fn strict(self, uplo: Uplo) -> Self {
        let is_lower = uplo == Uplo::Lower;
        Self { below: self.below - isize::from(!is_lower), above: self.above - isize::from(is_lower), ..self }
    }
}

#[inline(always)]
fn clipped(start: isize, end: isize, len: usize) -> Range<usize> {
    let end = (end.max(0) as usize).min(len);
    (start.max(0) as usize).min(end)..end
}

/// A matrix in terms of the columns that memory holds.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a, T> {
    pub stored: Columns<T>,
    pub is_transposed: bool,
    pub is_conjugated: bool,
    borrow: PhantomData<&'a T>,
}

impl<'a, T: Scalar> Operand<'a, T> {
    /// # Safety
    /// For `'a`, each element of `stored` that a routine is documented to read must be readable.
    #[inline(always)]
    pub unsafe fn new(stored: Columns<T>, layout: Layout) -> Self {
        Self { stored, is_transposed: layout == Layout::RowMajor, is_conjugated: false, borrow: PhantomData }
    }

    /// A dense matrix whose strides are positive, as are those of any view from outside this crate.
    #[inline(always)]
    pub fn dense(a: MatRef<'a, T>) -> Self {
        let is_transposed = a.row_stride() != 1;
        let a = if is_transposed { a.transposed() } else { a };
        debug_assert!(a.row_stride() == 1);
        let (origin, rows, cols) = (a.ptr_at(0, 0).cast_mut(), a.rows(), a.cols());
        let (below, above) = (rows as isize, cols as isize);
        let stored = Columns { origin, step: a.col_stride(), curve: 0, rows, cols, below, above };
        Self { stored, is_transposed, is_conjugated: a.is_conjugated(), borrow: PhantomData }
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        if self.is_transposed { self.stored.cols } else { self.stored.rows }
    }

    #[inline(always)]
    pub fn cols(&self) -> usize {
        if self.is_transposed { self.stored.rows } else { self.stored.cols }
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        Self { is_transposed: !self.is_transposed, ..self }
    }

    #[inline(always)]
    pub fn conjugated_if(self, conjugate: bool) -> Self {
        Self { is_conjugated: T::IS_COMPLEX && self.is_conjugated != conjugate, ..self }
    }

    /// Where the triangle `uplo` of the matrix lies in its storage, and the other way round.
    #[inline(always)]
    pub fn stored_uplo(&self, uplo: Uplo) -> Uplo {
        if self.is_transposed { uplo.flipped() } else { uplo }
    }

    /// One triangle of the matrix.
    #[inline(always)]
    pub fn triangle(mut self, uplo: Uplo) -> Self {
        // Both are assigned, since a store to one or the other would put the whole view in memory.
        let Columns { below, above, .. } = self.stored;
        (self.stored.below, self.stored.above) =
            if self.stored_uplo(uplo) == Uplo::Lower { (below, 0) } else { (0, above) };
        self
    }
}

/// Gives a view that wraps an [`Operand`] its transposes.
macro_rules! transposes {
    () => {
        /// `Aᵀ`
        #[inline(always)]
        #[must_use]
        pub fn transposed(self) -> Self {
            Self(self.0.transposed())
        }

        /// `Ā`
        #[inline(always)]
        #[must_use]
        pub fn conjugated(self) -> Self {
            Self(self.0.conjugated_if(true))
        }

        /// `Aᴴ`
        #[inline(always)]
        #[must_use]
        pub fn adjoint(self) -> Self {
            self.transposed().conjugated()
        }
    };
}

pub(super) use transposes;
