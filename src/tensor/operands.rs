//! Tensors of ranks 1 to 3 as the vectors, matrices and batches that the routines take.

use super::{Dims, Element, TensorMut, TensorRef, View};
use crate::Error;
use crate::matrix::{BatchMut, BatchRef, Layout, MatMut, MatRef, Scalar, VecMut, VecRef};

/// The last two dimensions as a matrix whose rows or columns are contiguous and do not overlap.
///
/// # Safety
/// The result must not outlive the view's borrow.
unsafe fn matrix<'a, T: Element, const N: usize, B>(view: &View<T, Dims<N>, B>) -> Result<MatRef<'a, T>, Error> {
    let Dims { sizes, strides } = view.shape;
    let [rows, cols] = [N - 2, N - 1].map(|d| (sizes[d], (sizes[d] > 1 && !view.is_empty()).then_some(strides[d])));
    let (layout, run, stride) = match (rows.1, cols.1) {
        (Some(1), _) => (Layout::ColMajor, rows.0, cols.1),
        (_, Some(1) | None) => (Layout::RowMajor, cols.0, rows.1),
        (None, _) => (Layout::ColMajor, rows.0, cols.1),
        _ => return Err(Error::Impossible("a routine needs a matrix whose rows or columns are contiguous")),
    };
    match stride.unwrap_or(run.max(1)) {
        stride if stride < run => Err(Error::StrideTooSmall { stride, least: run }),
        // SAFETY: the elements are the view's.
        ld => Ok(unsafe { MatRef::from_raw(view.start, rows.0, cols.0, layout, ld) }),
    }
}

/// The stride of the first dimension, or 1 if it has none.
fn outer_stride<const N: usize>(dims: Dims<N>) -> isize {
    if dims.sizes[0] > 1 { dims.strides[0] as isize } else { 1 }
}

impl<'a, T: Scalar> TensorRef<'a, T, 1> {
    /// The view that Levels 1 and 2 take.
    pub fn vector(self) -> Result<VecRef<'a, T>, Error> {
        match outer_stride(self.shape) {
            0 => Err(Error::StrideTooSmall { stride: 0, least: 1 }),
            // SAFETY: the elements are the view's.
            stride => Ok(unsafe { VecRef::from_raw(self.start, self.len(), stride) }),
        }
    }
}

impl<'a, T: Scalar> TensorMut<'a, T, 1> {
    /// The view that Levels 1 and 2 take.
    pub fn vector(self) -> Result<VecMut<'a, T>, Error> {
        // SAFETY: the elements are the view's.
        Ok(unsafe { VecMut::from_raw(self.start, self.len(), outer_stride(self.shape)) })
    }
}

impl<'a, T: Element> TensorRef<'a, T, 2> {
    /// The view that the routines take. Its rows or its columns must be contiguous.
    pub fn matrix(self) -> Result<MatRef<'a, T>, Error> {
        // SAFETY: the borrow passes to the result.
        unsafe { matrix(&self) }
    }
}

impl<'a, T: Element> TensorMut<'a, T, 2> {
    /// The view that the routines take. Its rows or its columns must be contiguous.
    pub fn matrix(self) -> Result<MatMut<'a, T>, Error> {
        // SAFETY: the exclusive borrow passes to the result.
        unsafe { Ok(MatMut::from_shared(matrix(&self)?)) }
    }
}

impl<'a, T: Scalar> TensorRef<'a, T, 3> {
    /// The view that the batched routines take, with a member for each first index.
    pub fn batch(self) -> Result<BatchRef<'a, T>, Error> {
        // SAFETY: the members are the view's, and its borrow passes to the result.
        unsafe { Ok(BatchRef::from_raw_strided(matrix(&self)?, outer_stride(self.shape), self.shape.sizes[0])) }
    }
}

impl<'a, T: Scalar> TensorMut<'a, T, 3> {
    /// The view that the batched routines take, with a member for each first index.
    pub fn batch(self) -> Result<BatchMut<'a, T>, Error> {
        // SAFETY: the members are the view's, whose elements are distinct, and its borrow passes to the result.
        unsafe {
            let first = MatMut::from_shared(matrix(&self)?);
            Ok(BatchMut::from_raw_strided(first, outer_stride(self.shape), self.shape.sizes[0]))
        }
    }
}
