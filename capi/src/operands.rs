//! Arrays with their strides: checked, and turned into views.
//!
//! Every function here is unsafe for one reason: the pointer must be to the array that the other arguments describe.

use tileblas::{Layout, MatMut, MatRef, Scalar};

use crate::arguments::{Named, Refusal};
use crate::options::Trans;

#[inline(always)]
fn leading_dimension(ld: Named, layout: Layout, (rows, cols): (usize, usize)) -> Result<usize, Refusal> {
    ld.at_least(if layout == Layout::ColMajor { rows } else { cols }.max(1))
}

/// A matrix that is read.
#[inline(always)]
pub unsafe fn matrix<T: Scalar>(
    layout: Layout,
    shape: (usize, usize),
    a: *const T,
    ld: Named,
) -> Result<MatRef<'static, T>, Refusal> {
    // SAFETY: the caller's promise.
    Ok(unsafe { MatRef::from_raw(a, shape.0, shape.1, layout, leading_dimension(ld, layout, shape)?) })
}

/// `op(A)`, whose shape is given.
#[inline(always)]
pub unsafe fn op<T: Scalar>(
    layout: Layout,
    trans: Trans,
    (rows, cols): (usize, usize),
    a: *const T,
    ld: Named,
) -> Result<MatRef<'static, T>, Refusal> {
    // SAFETY: the caller's promise.
    Ok(trans.apply(unsafe { matrix(layout, trans.shape(rows, cols), a, ld) }?))
}

/// A matrix that is written.
#[inline(always)]
pub unsafe fn matrix_mut<T: Scalar>(
    layout: Layout,
    shape: (usize, usize),
    a: *mut T,
    ld: Named,
) -> Result<MatMut<'static, T>, Refusal> {
    // SAFETY: the caller's promise.
    Ok(unsafe { MatMut::from_raw(a, shape.0, shape.1, layout, leading_dimension(ld, layout, shape)?) })
}
