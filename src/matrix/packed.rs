//! Views of packed triangles.

use std::marker::PhantomData;

use super::columns::transposes;
use super::{Columns, Layout, Operand, Scalar, Uplo, check_extent};
use crate::Error;

/// One read-only triangle of a square matrix, whose columns (rows, if row-major) follow each other without gaps.
#[derive(Clone, Copy, Debug)]
pub struct PackedRef<'a, T>(pub(crate) Operand<'a, T>);

impl<'a, T: Scalar> PackedRef<'a, T> {
    /// Views the first `order·(order + 1)/2` elements of `data`.
    pub fn new(data: &'a [T], order: usize, uplo: Uplo, layout: Layout) -> Result<Self, Error> {
        let len = order.checked_mul(order.saturating_add(1)).map_or(usize::MAX, |twice| twice / 2);
        check_extent(data.len(), len, 1, len)?;
        // SAFETY: every element lies in `data`.
        Ok(unsafe { Self::from_raw(data.as_ptr(), order, uplo, layout) })
    }

    /// Views memory that is not a slice.
    ///
    /// # Safety
    /// For `'a`, each element that a routine is documented to read must be readable, aligned and not written.
    #[inline(always)]
    pub unsafe fn from_raw(ptr: *const T, order: usize, uplo: Uplo, layout: Layout) -> Self {
        let n = order as isize;
        let is_lower = (uplo == Uplo::Lower) == (layout == Layout::ColMajor);
        let (step, curve, below, above) = if is_lower { (n, -1, n, 0) } else { (0, 1, 0, n) };
        let stored = Columns { origin: ptr.cast_mut(), step, curve, rows: order, cols: order, below, above };
        // SAFETY: the caller's promise.
        Self(unsafe { Operand::new(stored, layout) })
    }

    /// The number of rows, and of columns.
    #[inline(always)]
    pub fn order(&self) -> usize {
        self.0.stored.rows
    }

    /// The triangle that is stored.
    #[inline(always)]
    pub fn uplo(&self) -> Uplo {
        self.0.stored_uplo(if self.0.stored.curve < 0 { Uplo::Lower } else { Uplo::Upper })
    }

    transposes!();
}

/// A writable packed triangle.
#[derive(Debug)]
pub struct PackedMut<'a, T> {
    view: PackedRef<'a, T>,
    borrow: PhantomData<&'a mut T>,
}

impl<'a, T: Scalar> PackedMut<'a, T> {
    /// Views the first `order·(order + 1)/2` elements of `data`.
    pub fn new(data: &'a mut [T], order: usize, uplo: Uplo, layout: Layout) -> Result<Self, Error> {
        PackedRef::new(data, order, uplo, layout)?;
        // SAFETY: every element lies in `data`, as just checked.
        Ok(unsafe { Self::from_raw(data.as_mut_ptr(), order, uplo, layout) })
    }

    /// Views memory that is not a slice.
    ///
    /// # Safety
    /// For `'a`, each element must be writable, aligned and used by nothing else.
    #[inline(always)]
    pub unsafe fn from_raw(ptr: *mut T, order: usize, uplo: Uplo, layout: Layout) -> Self {
        // SAFETY: the caller promises more than a `PackedRef` needs.
        Self { view: unsafe { PackedRef::from_raw(ptr, order, uplo, layout) }, borrow: PhantomData }
    }

    /// The same triangle, read-only for a while.
    #[inline(always)]
    pub fn as_ref(&self) -> PackedRef<'_, T> {
        self.view
    }

    /// The same triangle, lent for a while.
    #[inline(always)]
    pub fn reborrow(&mut self) -> PackedMut<'_, T> {
        PackedMut { view: self.view, borrow: PhantomData }
    }
}
