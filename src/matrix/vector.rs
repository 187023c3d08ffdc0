//! Strided views of vectors. Like those of matrices, they never form a slice over their gaps.

use std::marker::PhantomData;

use super::{Scalar, check_extent};
use crate::Error;

/// A read-only vector, whose element `i` lies `i·stride` past its pointer.
#[derive(Clone, Copy, Debug)]
pub struct VecRef<'a, T> {
    ptr: *const T,
    len: usize,
    stride: isize,
    conjugated: bool,
    borrow: PhantomData<&'a T>,
}

// SAFETY: it is a shared borrow of its elements.
unsafe impl<T: Sync> Send for VecRef<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for VecRef<'_, T> {}

impl<'a, T: Scalar> VecRef<'a, T> {
    /// Views all of `data`.
    pub fn new(data: &'a [T]) -> Self {
        // SAFETY: the elements are those of `data`.
        unsafe { Self::from_raw(data.as_ptr(), data.len(), 1) }
    }

    /// Views `len` elements of `data`, `inc` apart. A negative increment starts from the far end.
    pub fn with_inc(data: &'a [T], len: usize, inc: isize) -> Result<Self, Error> {
        check_extent(data.len(), 1, len, inc.unsigned_abs())?;
        // SAFETY: every element lies in `data`.
        Ok(unsafe { Self::from_raw(data.as_ptr(), len, inc) })
    }

    /// Views memory that is not a slice. As in the BLAS, `ptr` is the lowest address whatever the sign of `inc`.
    ///
    /// # Safety
    /// For `'a`, each element that a routine is documented to read must be readable and aligned, and written by
    /// nothing but that routine.
    #[inline(always)]
    pub unsafe fn from_raw(ptr: *const T, len: usize, inc: isize) -> Self {
        #[cold]
        #[inline(always)]
        fn far_end(len: usize, inc: isize) -> isize {
            1isize.wrapping_sub(len as isize).wrapping_mul(inc)
        }
        let first = if inc < 0 { far_end(len, inc) } else { 0 };
        Self { ptr: ptr.wrapping_offset(first), len, stride: inc, conjugated: false, borrow: PhantomData }
    }

    /// The number of elements.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Elements of memory from one of the vector to the next.
    #[inline(always)]
    pub fn stride(&self) -> isize {
        self.stride
    }

    /// The address of element `i`, which need not exist.
    #[inline(always)]
    pub fn ptr_at(&self, i: usize) -> *const T {
        self.ptr.wrapping_offset((i as isize).wrapping_mul(self.stride))
    }

    /// Element `i`. Panics if there is none.
    #[inline(always)]
    pub fn get(&self, i: usize) -> T {
        assert!(i < self.len, "{i} is outside the vector");
        // SAFETY: the element is in the view.
        unsafe { self.ptr_at(i).read() }.conj_if(self.conjugated)
    }

    /// Whether the elements are the conjugates of what memory holds. Never true of a real vector.
    #[inline(always)]
    pub fn is_conjugated(&self) -> bool {
        T::IS_COMPLEX && self.conjugated
    }

    /// `x̄`
    #[inline(always)]
    #[must_use]
    pub fn conjugated(self) -> Self {
        self.conjugated_if(true)
    }

    /// `x̄` if `conjugate` is set, else `x`.
    #[inline(always)]
    #[must_use]
    pub fn conjugated_if(self, conjugate: bool) -> Self {
        Self { conjugated: T::IS_COMPLEX && self.conjugated != conjugate, ..self }
    }
}

/// A writable vector, which is never conjugated.
#[derive(Debug)]
pub struct VecMut<'a, T> {
    view: VecRef<'a, T>,
    borrow: PhantomData<&'a mut T>,
}

impl<'a, T: Scalar> VecMut<'a, T> {
    /// Views all of `data`.
    pub fn new(data: &'a mut [T]) -> Self {
        // SAFETY: the elements are those of `data`.
        unsafe { Self::from_raw(data.as_mut_ptr(), data.len(), 1) }
    }

    /// Views `len` elements of `data`, `inc` apart. A negative increment starts from the far end.
    pub fn with_inc(data: &'a mut [T], len: usize, inc: isize) -> Result<Self, Error> {
        VecRef::with_inc(data, len, inc)?;
        // SAFETY: every element lies in `data`, as just checked.
        Ok(unsafe { Self::from_raw(data.as_mut_ptr(), len, inc) })
    }

    /// Views memory that is not a slice. As in the BLAS, `ptr` is the lowest address whatever the sign of `inc`.
    ///
    /// # Safety
    /// For `'a`, each element must be writable, aligned and used by nothing but the routine that is given the view.
    #[inline(always)]
    pub unsafe fn from_raw(ptr: *mut T, len: usize, inc: isize) -> Self {
        // SAFETY: the caller promises more than a `VecRef` needs.
        Self { view: unsafe { VecRef::from_raw(ptr, len, inc) }, borrow: PhantomData }
    }

    /// The same vector, read-only for a while.
    #[inline(always)]
    pub fn as_ref(&self) -> VecRef<'_, T> {
        self.view
    }

    /// The same vector, lent for a while.
    #[inline(always)]
    pub fn reborrow(&mut self) -> VecMut<'_, T> {
        VecMut { view: self.view, borrow: PhantomData }
    }

    /// The number of elements.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.view.len
    }

    /// Whether there are none.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.view.len == 0
    }

    /// Elements of memory from one of the vector to the next.
    #[inline(always)]
    pub fn stride(&self) -> isize {
        self.view.stride
    }

    /// The address of element `i`, which need not exist.
    #[inline(always)]
    pub fn ptr_at(&self, i: usize) -> *mut T {
        self.view.ptr_at(i).cast_mut()
    }
}
