//! Views of many matrices of one shape.

use std::marker::PhantomData;

use super::{Layout, MatMut, MatRef, Scalar, check_extent, runs};
use crate::Error;

/// Where the members of a batch start.
#[derive(Clone, Copy, Debug)]
enum Starts<T> {
    /// Each so many elements after the one before.
    Strided(isize),
    Listed(*const *const T),
}

/// Read-only matrices that differ only in where they start.
#[derive(Clone, Copy, Debug)]
pub struct BatchRef<'a, T> {
    /// The shape and the strides of all, and the start of the first if they are strided.
    model: MatRef<'a, T>,
    starts: Starts<T>,
    len: usize,
}

// SAFETY: it is a shared borrow of its elements, and of its list.
unsafe impl<T: Sync> Send for BatchRef<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for BatchRef<'_, T> {}

impl<'a, T: Scalar> BatchRef<'a, T> {
    /// Views `data` as `len` matrices without padding, one after another.
    pub fn new(data: &'a [T], len: usize, rows: usize, cols: usize, layout: Layout) -> Result<Self, Error> {
        let size = rows.saturating_mul(cols);
        check_extent(data.len(), size, len, size)?;
        let ld = runs(rows, cols, layout).0;
        // SAFETY: every element lies in `data`.
        unsafe {
            Ok(Self::from_raw_strided(MatRef::from_raw(data.as_ptr(), rows, cols, layout, ld), size as isize, len))
        }
    }

    /// One matrix, `len` times.
    pub fn repeated(matrix: MatRef<'a, T>, len: usize) -> Self {
        // SAFETY: every member is that view.
        unsafe { Self::from_raw_strided(matrix, 0, len) }
    }

    /// `len` matrices like `first`, each `stride` elements after the one before.
    ///
    /// # Safety
    /// Each must be fit for [`MatRef::from_raw`].
    pub unsafe fn from_raw_strided(first: MatRef<'a, T>, stride: isize, len: usize) -> Self {
        Self { model: first, starts: Starts::Strided(stride), len }
    }

    /// `len` matrices like `model`, at the addresses in a list. A null list stands for null addresses.
    ///
    /// # Safety
    /// The list must stay readable and unchanged for `'a`, and each matrix must be fit for [`MatRef::from_raw`].
    pub unsafe fn from_raw_listed(model: MatRef<'a, T>, starts: *const *const T, len: usize) -> Self {
        Self { model, starts: if starts.is_null() { Starts::Strided(0) } else { Starts::Listed(starts) }, len }
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A member. Panics if there is none.
    #[inline(always)]
    pub fn get(&self, index: usize) -> MatRef<'a, T> {
        let model = self.model;
        let (shape, strides) = ((model.rows(), model.cols()), (model.row_stride(), model.col_stride()));
        // SAFETY: the constructors' promise.
        unsafe { MatRef::from_strides(self.start(index), shape, strides) }.conjugated_if(model.is_conjugated())
    }

    /// Each member transposed.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { model: self.model.transposed(), ..self }
    }

    /// Each member conjugated.
    #[must_use]
    pub fn conjugated(self) -> Self {
        Self { model: self.model.conjugated(), ..self }
    }

    /// The elements from one member to the next, unless they are listed.
    pub(crate) fn stride(&self) -> Option<isize> {
        if let Starts::Strided(stride) = self.starts { Some(stride) } else { None }
    }

    /// The address of a member's first element. Panics if there is no such member.
    #[inline(always)]
    pub(crate) fn start(&self, index: usize) -> *const T {
        assert!(index < self.len, "{index} is outside the batch");
        match self.starts {
            Starts::Strided(stride) => self.model.ptr_at(0, 0).wrapping_offset(stride.wrapping_mul(index as isize)),
            // SAFETY: the list has `len` addresses.
            Starts::Listed(list) => unsafe { *list.add(index) },
        }
    }

    /// How many of the `most` members from `first` on are evenly spaced, and by how many elements.
    #[inline(always)]
    pub(crate) fn even_run(&self, first: usize, most: usize) -> (usize, isize) {
        let gap = |index: usize| self.start(index).addr().wrapping_sub(self.start(index - 1).addr()) as isize;
        let bytes = match self.starts {
            Starts::Strided(stride) => return (most, stride),
            Starts::Listed(_) if most > 1 && gap(first + 1) % size_of::<T>() as isize == 0 => gap(first + 1),
            Starts::Listed(_) => return (1, 0),
        };
        ((2..most).find(|count| gap(first + count) != bytes).unwrap_or(most), bytes / size_of::<T>() as isize)
    }
}

/// Writable matrices that differ only in where they start, and share no element.
#[derive(Debug)]
pub struct BatchMut<'a, T> {
    view: BatchRef<'a, T>,
    borrow: PhantomData<&'a mut T>,
}

impl<'a, T: Scalar> BatchMut<'a, T> {
    /// Views `data` as `len` matrices without padding, one after another.
    pub fn new(data: &'a mut [T], len: usize, rows: usize, cols: usize, layout: Layout) -> Result<Self, Error> {
        BatchRef::new(data, len, rows, cols, layout)?;
        // SAFETY: the elements are distinct and lie in `data`, as just checked.
        unsafe {
            let first = MatMut::from_raw(data.as_mut_ptr(), rows, cols, layout, runs(rows, cols, layout).0);
            Ok(Self::from_raw_strided(first, rows.wrapping_mul(cols) as isize, len))
        }
    }

    /// As [`BatchRef::from_raw_strided`].
    ///
    /// # Safety
    /// Each matrix must be fit for [`MatMut::from_raw`].
    pub unsafe fn from_raw_strided(first: MatMut<'a, T>, stride: isize, len: usize) -> Self {
        // SAFETY: the caller promises more than a `BatchRef` needs.
        Self { view: unsafe { BatchRef::from_raw_strided(first.into_ref(), stride, len) }, borrow: PhantomData }
    }

    /// As [`BatchRef::from_raw_listed`].
    ///
    /// # Safety
    /// The list must stay readable and unchanged for `'a`, and each matrix must be fit for [`MatMut::from_raw`].
    pub unsafe fn from_raw_listed(model: MatMut<'a, T>, starts: *const *mut T, len: usize) -> Self {
        // SAFETY: the caller promises more than a `BatchRef` needs.
        Self { view: unsafe { BatchRef::from_raw_listed(model.into_ref(), starts.cast(), len) }, borrow: PhantomData }
    }

    /// The same matrices, read-only for a while.
    pub fn as_ref(&self) -> BatchRef<'_, T> {
        self.view
    }

    /// A member, through a shared view of the batch.
    ///
    /// # Safety
    /// Nothing else may use that member while the result lives.
    #[inline(always)]
    pub(crate) unsafe fn lend(&self, index: usize) -> MatMut<'_, T> {
        // SAFETY: the caller's promise.
        unsafe { MatMut::from_shared(self.view.get(index)) }
    }
}
