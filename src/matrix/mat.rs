//! Strided views of matrices.
//!
//! A view holds a raw pointer and never forms a slice over its memory: the gaps between its elements may belong to
//! another view, or be written by another thread.

use std::marker::PhantomData;
use std::ops::Range;

use super::{Layout, Scalar, check_extent, runs};
use crate::Error;

/// A read-only matrix, whose element `(i, j)` lies `i·row_stride + j·col_stride` past its pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MatRef<'a, T> {
    ptr: *const T,
    rows: usize,
    cols: usize,
    row_stride: isize,
    col_stride: isize,
    conjugated: bool,
    borrow: PhantomData<&'a T>,
}

// SAFETY: it is a shared borrow of its elements.
unsafe impl<T: Sync> Send for MatRef<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for MatRef<'_, T> {}

impl<'a, T: Copy> MatRef<'a, T> {
    /// Views `data` as a matrix without padding.
    pub fn new(data: &'a [T], rows: usize, cols: usize, layout: Layout) -> Result<Self, Error> {
        Self::with_ld(data, rows, cols, layout, runs(rows, cols, layout).0)
    }

    /// Views `data` as a matrix whose columns (rows, if row-major) start `ld` elements apart.
    pub fn with_ld(data: &'a [T], rows: usize, cols: usize, layout: Layout, ld: usize) -> Result<Self, Error> {
        let (run, count) = runs(rows, cols, layout);
        check_extent(data.len(), run, count, ld)?;
        // SAFETY: every element lies in `data`.
        Ok(unsafe { Self::from_raw(data.as_ptr(), rows, cols, layout, ld) })
    }

    /// Views memory that is not a slice.
    ///
    /// # Safety
    /// For `'a`, each element that a routine is documented to read must be readable, aligned and not written.
    #[inline(always)]
    pub unsafe fn from_raw(ptr: *const T, rows: usize, cols: usize, layout: Layout, ld: usize) -> Self {
        let (row_stride, col_stride) = match layout {
            Layout::ColMajor => (1, ld as isize),
            Layout::RowMajor => (ld as isize, 1),
        };
        Self { ptr, rows, cols, row_stride, col_stride, conjugated: false, borrow: PhantomData }
    }

    /// Views memory with any strides.
    ///
    /// # Safety
    /// As for [`from_raw`](Self::from_raw).
    #[inline(always)]
    pub(crate) unsafe fn from_strides(ptr: *const T, (rows, cols): (usize, usize), strides: (isize, isize)) -> Self {
        Self { ptr, rows, cols, row_stride: strides.0, col_stride: strides.1, conjugated: false, borrow: PhantomData }
    }

    /// A matrix without columns.
    #[inline(always)]
    pub(crate) fn empty(rows: usize) -> Self {
        // SAFETY: there are no elements.
        unsafe { Self::from_raw(std::ptr::null(), rows, 0, Layout::ColMajor, rows) }
    }

    /// The number of rows.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline(always)]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Whether there are no elements.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rows == 0 || self.cols == 0
    }

    /// Elements from one row to the next. This or [`col_stride`](Self::col_stride) is ±1.
    #[inline(always)]
    pub fn row_stride(&self) -> isize {
        self.row_stride
    }

    /// Elements from one column to the next.
    #[inline(always)]
    pub fn col_stride(&self) -> isize {
        self.col_stride
    }

    /// The address of element `(i, j)`, which need not exist.
    #[inline(always)]
    pub fn ptr_at(&self, i: usize, j: usize) -> *const T {
        let offset =
            (i as isize).wrapping_mul(self.row_stride).wrapping_add((j as isize).wrapping_mul(self.col_stride));
        self.ptr.wrapping_offset(offset)
    }

    /// `Aᵀ`
    #[inline(always)]
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows, row_stride: self.col_stride, col_stride: self.row_stride, ..self }
    }

    /// A sub-matrix. Panics if it is not inside this one.
    #[inline(always)]
    #[must_use]
    pub fn block(self, rows: Range<usize>, cols: Range<usize>) -> Self {
        assert!(rows.start <= rows.end && rows.end <= self.rows, "the block's rows are outside the matrix");
        assert!(cols.start <= cols.end && cols.end <= self.cols, "the block's columns are outside the matrix");
        Self { ptr: self.ptr_at(rows.start, cols.start), rows: rows.len(), cols: cols.len(), ..self }
    }

    /// The addresses that it spans, unless it is empty.
    pub(crate) fn extent(&self) -> Option<Range<usize>> {
        let (last_row, last_col) = (self.rows.checked_sub(1)?, self.cols.checked_sub(1)?);
        let ends = |stride: isize, last: usize| if stride < 0 { (last, 0) } else { (0, last) };
        let (rows, cols) = (ends(self.row_stride, last_row), ends(self.col_stride, last_col));
        Some(self.ptr_at(rows.0, cols.0).addr()..self.ptr_at(rows.1, cols.1).wrapping_add(1).addr())
    }

    /// A matrix of the same shape and conjugation, elsewhere.
    ///
    /// # Safety
    /// As for [`from_raw`](Self::from_raw).
    pub(crate) unsafe fn moved<'b>(self, ptr: *const T, (row_stride, col_stride): (isize, isize)) -> MatRef<'b, T> {
        let Self { rows, cols, conjugated, .. } = self;
        MatRef { ptr, rows, cols, row_stride, col_stride, conjugated, borrow: PhantomData }
    }

    /// # Safety
    /// `U` must be `T`.
    #[inline(always)]
    pub(crate) unsafe fn cast<U: Copy>(self) -> MatRef<'a, U> {
        // SAFETY: the caller's promise.
        unsafe { MatRef::from_strides(self.ptr.cast(), (self.rows, self.cols), (self.row_stride, self.col_stride)) }
    }

    /// The last row first.
    #[inline(always)]
    #[must_use]
    pub(crate) fn rows_reversed(self) -> Self {
        Self { ptr: self.ptr_at(self.rows.saturating_sub(1), 0), row_stride: self.row_stride.wrapping_neg(), ..self }
    }

    /// The last row and the last column first, which swaps the triangles.
    #[inline(always)]
    #[must_use]
    pub(crate) fn reversed(self) -> Self {
        self.rows_reversed().transposed().rows_reversed().transposed()
    }
}

impl<T: Scalar> MatRef<'_, T> {
    /// Whether the elements are the conjugates of what memory holds. Never true of a real matrix.
    #[inline(always)]
    pub fn is_conjugated(&self) -> bool {
        T::IS_COMPLEX && self.conjugated
    }

    /// Element `(i, j)`. Panics if there is none.
    #[inline(always)]
    pub fn get(&self, i: usize, j: usize) -> T {
        assert!(i < self.rows && j < self.cols, "({i}, {j}) is outside the matrix");
        // SAFETY: the element is in the view.
        unsafe { self.ptr_at(i, j).read() }.conj_if(self.conjugated)
    }

    /// `Ā`
    #[inline(always)]
    #[must_use]
    pub fn conjugated(self) -> Self {
        self.conjugated_if(true)
    }

    /// `Ā` if `conjugate` is set, else `A`.
    #[inline(always)]
    #[must_use]
    pub(crate) fn conjugated_if(self, conjugate: bool) -> Self {
        Self { conjugated: T::IS_COMPLEX && self.conjugated != conjugate, ..self }
    }

    /// `Aᴴ`
    #[inline(always)]
    #[must_use]
    pub fn adjoint(self) -> Self {
        self.transposed().conjugated()
    }
}

/// A writable matrix. It has the shape and the strides of a [`MatRef`], and is never conjugated.
#[derive(Debug)]
pub struct MatMut<'a, T> {
    view: MatRef<'a, T>,
    borrow: PhantomData<&'a mut T>,
}

impl<'a, T: Copy> MatMut<'a, T> {
    /// Views `data` as a matrix without padding.
    pub fn new(data: &'a mut [T], rows: usize, cols: usize, layout: Layout) -> Result<Self, Error> {
        Self::with_ld(data, rows, cols, layout, runs(rows, cols, layout).0)
    }

    /// Views `data` as a matrix whose columns (rows, if row-major) start `ld` elements apart.
    pub fn with_ld(data: &'a mut [T], rows: usize, cols: usize, layout: Layout, ld: usize) -> Result<Self, Error> {
        MatRef::with_ld(data, rows, cols, layout, ld)?;
        // SAFETY: the elements are distinct and lie in `data`, as just checked.
        Ok(unsafe { Self::from_raw(data.as_mut_ptr(), rows, cols, layout, ld) })
    }

    /// Views memory that is not a slice.
    ///
    /// # Safety
    /// For `'a`, each element that a routine is documented to use must be writable, aligned and used by nothing else.
    #[inline(always)]
    pub unsafe fn from_raw(ptr: *mut T, rows: usize, cols: usize, layout: Layout, ld: usize) -> Self {
        // SAFETY: the caller promises more than a `MatRef` needs.
        Self::wrap(unsafe { MatRef::from_raw(ptr, rows, cols, layout, ld) })
    }

    #[inline(always)]
    fn wrap(view: MatRef<'a, T>) -> Self {
        Self { view, borrow: PhantomData }
    }

    /// Writes through a view that threads have shared.
    ///
    /// # Safety
    /// As for [`from_raw`](Self::from_raw), and the view must not be conjugated.
    #[inline(always)]
    pub(crate) unsafe fn from_shared(view: MatRef<'a, T>) -> Self {
        Self::wrap(view)
    }

    /// # Safety
    /// Only one of the two may use any element at a time.
    pub(crate) unsafe fn alias(&self) -> Self {
        Self::wrap(self.view)
    }

    /// The same matrix, read-only from now on.
    #[inline(always)]
    pub(crate) fn into_ref(self) -> MatRef<'a, T> {
        self.view
    }

    /// The same matrix, read-only for a while.
    #[inline(always)]
    pub fn as_ref(&self) -> MatRef<'_, T> {
        self.view
    }

    /// The same matrix, lent for a while.
    #[inline(always)]
    pub fn reborrow(&mut self) -> MatMut<'_, T> {
        MatMut::wrap(self.view)
    }

    /// The number of rows.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.view.rows
    }

    /// The number of columns.
    #[inline(always)]
    pub fn cols(&self) -> usize {
        self.view.cols
    }

    /// Elements from one row to the next. This or [`col_stride`](Self::col_stride) is ±1.
    #[inline(always)]
    pub fn row_stride(&self) -> isize {
        self.view.row_stride
    }

    /// Elements from one column to the next.
    #[inline(always)]
    pub fn col_stride(&self) -> isize {
        self.view.col_stride
    }

    /// The address of element `(i, j)`, which need not exist.
    #[inline(always)]
    pub fn ptr_at(&self, i: usize, j: usize) -> *mut T {
        self.view.ptr_at(i, j).cast_mut()
    }

    /// Overwrites element `(i, j)`. Panics if there is none.
    #[inline(always)]
    pub fn set(&mut self, i: usize, j: usize, value: T) {
        assert!(i < self.rows() && j < self.cols(), "({i}, {j}) is outside the matrix");
        // SAFETY: the element is in the view, which is borrowed exclusively.
        unsafe { self.ptr_at(i, j).write(value) }
    }

    /// `Aᵀ`
    #[inline(always)]
    #[must_use]
    pub fn transposed(self) -> Self {
        Self::wrap(self.view.transposed())
    }

    /// A sub-matrix. Panics if it is not inside this one.
    #[inline(always)]
    #[must_use]
    pub fn block(self, rows: Range<usize>, cols: Range<usize>) -> Self {
        Self::wrap(self.view.block(rows, cols))
    }

    /// The rows before `row`, and the rest. Panics if `row` is past the end.
    #[inline(always)]
    pub fn split_at_row(self, row: usize) -> (Self, Self) {
        let (rows, cols) = (self.rows(), self.cols());
        (Self::wrap(self.view.block(0..row, 0..cols)), Self::wrap(self.view.block(row..rows, 0..cols)))
    }

    /// The last row first.
    #[inline(always)]
    #[must_use]
    pub(crate) fn rows_reversed(self) -> Self {
        Self::wrap(self.view.rows_reversed())
    }
}
