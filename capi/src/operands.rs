//! Arrays with their strides: checked, and turned into views.
//!
//! Every function here is unsafe for one reason: the pointer must be to the array that the other arguments describe.

use tileblas::{BandRef, Layout, MatMut, MatRef, PackedRef, Scalar, Uplo, VecMut, VecRef};

use crate::arguments::{Named, Refusal};
use crate::options::Trans;

/// A view that can be transposed.
pub trait Op {
    /// `op(A)`
    fn op(self, trans: Trans) -> Self;
}

macro_rules! ops {
    ($($view:ident)*) => {$(
        impl<T: Scalar> Op for $view<'_, T> {
            #[inline(always)]
            fn op(self, trans: Trans) -> Self {
                match trans {
                    Trans::None => self,
                    Trans::Transpose => self.transposed(),
                    Trans::Adjoint => self.adjoint(),
                    Trans::Conjugate => self.conjugated(),
                }
            }
        }
    )*};
}

ops!(MatRef BandRef PackedRef);

#[inline(always)]
pub fn leading_dimension(ld: Named, layout: Layout, (rows, cols): (usize, usize)) -> Result<usize, Refusal> {
    ld.at_least(if layout == Layout::ColMajor { rows } else { cols }.max(1))
}

/// A matrix that is read.
#[inline(always)]
pub unsafe fn matrix<T: Copy>(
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
    Ok(unsafe { matrix(layout, trans.shape(rows, cols), a, ld) }?.op(trans))
}

/// As [`op`], but for any conjugation.
#[inline(always)]
pub unsafe fn real_op<T: Copy>(
    layout: Layout,
    trans: Trans,
    (rows, cols): (usize, usize),
    a: *const T,
    ld: Named,
) -> Result<MatRef<'static, T>, Refusal> {
    // SAFETY: the caller's promise.
    let a = unsafe { matrix(layout, trans.shape(rows, cols), a, ld) }?;
    Ok(if trans.transposes() { a.transposed() } else { a })
}

/// A matrix that is written.
#[inline(always)]
pub unsafe fn matrix_mut<T: Copy>(
    layout: Layout,
    shape: (usize, usize),
    a: *mut T,
    ld: Named,
) -> Result<MatMut<'static, T>, Refusal> {
    // SAFETY: the caller's promise.
    Ok(unsafe { MatMut::from_raw(a, shape.0, shape.1, layout, leading_dimension(ld, layout, shape)?) })
}

/// A band, with so many diagonals below and above the main one.
#[inline(always)]
pub unsafe fn band<T: Scalar>(
    layout: Layout,
    (rows, cols): (usize, usize),
    (below, above): (usize, usize),
    a: *const T,
    ld: Named,
) -> Result<BandRef<'static, T>, Refusal> {
    let ld = ld.require(ld.value > 0 && ld.value as usize > below + above)? as usize;
    // SAFETY: the caller's promise.
    Ok(unsafe { BandRef::from_raw(a, rows, cols, below, above, layout, ld) })
}

/// The diagonals below and above the main one, of a band that has `k` of them in one triangle.
#[inline(always)]
pub fn diagonals(uplo: Uplo, k: usize) -> (usize, usize) {
    if uplo == Uplo::Lower { (k, 0) } else { (0, k) }
}

/// A vector of Level 2 that is read.
#[inline(always)]
pub unsafe fn vector<T: Scalar>(len: usize, x: *const T, inc: Named) -> Result<VecRef<'static, T>, Refusal> {
    // SAFETY: the caller's promise.
    Ok(unsafe { VecRef::from_raw(x, len, inc.require(inc.value != 0)?) })
}

/// A vector of Level 2 that is written.
#[inline(always)]
pub unsafe fn vector_mut<T: Scalar>(len: usize, x: *mut T, inc: Named) -> Result<VecMut<'static, T>, Refusal> {
    // SAFETY: the caller's promise.
    Ok(unsafe { VecMut::from_raw(x, len, inc.require(inc.value != 0)?) })
}
