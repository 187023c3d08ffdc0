//! The routines on vectors and whole matrices that the standard lacks.
//!
//! In all of them `β = 0` overwrites the output, NaN included, and with `α = 0` the input is not read.

use super::logged::logged;
use crate::cpu::copies::in_place::Change;
use crate::cpu::{copies, level1};
use crate::error::{Error, agree};
use crate::matrix::{Layout, MatMut, MatRef, Scalar, VecMut, VecRef};

/// The first index, from 0, at which [`abs1`](crate::abs1) is least. Only a leading NaN wins.
///
/// ```
/// assert_eq!(tileblas::iamin(tileblas::VecRef::new(&[7.0, f32::NAN, -1.0, 1.0])), Some(2));
/// ```
#[inline(always)]
pub fn iamin<T: Scalar>(x: VecRef<'_, T>) -> Option<usize> {
    if x.is_empty() { None } else { Some(logged!(T, "i?amin", [x.len()], 0, level1::iamin(x))) }
}

/// `y ← α x + β y`
///
/// ```
/// # use tileblas::{VecMut, VecRef};
/// let mut y = [10.0, 20.0];
/// tileblas::axpby(2.0, VecRef::new(&[1.0, 3.0]), 0.5, VecMut::new(&mut y))?;
/// assert_eq!(y, [7.0, 16.0]);
/// # Ok::<(), tileblas::Error>(())
/// ```
#[inline(always)]
pub fn axpby<T: Scalar>(alpha: T, x: VecRef<'_, T>, beta: T, y: VecMut<'_, T>) -> Result<(), Error> {
    agree("the lengths of x and y", x.len(), y.len())?;
    if !x.is_empty() {
        logged!(T, "?axpby", [x.len()], 3 * x.len(), level1::axpby(alpha, x, beta, y));
    }
    Ok(())
}

/// `B ← α A`. Transpose or conjugate the view of A to have that copied. With `α = 1` every bit is kept.
///
/// ```
/// # use tileblas::{Layout::RowMajor, MatMut, MatRef};
/// let a = MatRef::new(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 2, 3, RowMajor)?;
/// let mut b = [0.0; 6];
/// tileblas::omatcopy(1.0, a.transposed(), MatMut::new(&mut b, 3, 2, RowMajor)?)?;
/// assert_eq!(b, [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
/// # Ok::<(), tileblas::Error>(())
/// ```
pub fn omatcopy<T: Scalar>(alpha: T, a: MatRef<'_, T>, b: MatMut<'_, T>) -> Result<(), Error> {
    add("?omatcopy", alpha, a, T::ZERO, b)
}

/// `C ← α A + β C`
pub fn geadd<T: Scalar>(alpha: T, a: MatRef<'_, T>, beta: T, c: MatMut<'_, T>) -> Result<(), Error> {
    add("?geadd", alpha, a, beta, c)
}

fn add<T: Scalar>(routine: &'static str, alpha: T, a: MatRef<'_, T>, beta: T, c: MatMut<'_, T>) -> Result<(), Error> {
    let (m, n) = (c.rows(), c.cols());
    agree("the rows of the input and of the output", a.rows(), m)?;
    agree("the columns of the input and of the output", a.cols(), n)?;
    if !a.is_empty() {
        logged!(T, routine, [m, n], m * n * if beta == T::ZERO { 1 } else { 3 }, copies::add(alpha, a, beta, c));
    }
    Ok(())
}

/// What [`imatcopy`] finds in its memory, and what it leaves there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rearrangement {
    /// Of both matrices.
    pub layout: Layout,
    /// Of A.
    pub rows: usize,
    /// Of A.
    pub cols: usize,
    /// The leading dimension of A.
    pub old_ld: usize,
    /// The leading dimension of the result.
    pub new_ld: usize,
    /// Whether the result is transposed.
    pub transposes: bool,
    /// Whether the result is conjugated.
    pub conjugates: bool,
}

/// Replaces the matrix A at the start of `data` by `α op(A)`, in at most 2 MiB of scratch.
///
/// What was an element of A and is none of the result holds no particular value. Nothing else changes.
///
/// ```
/// # use tileblas::{Layout, Rearrangement};
/// let mut data = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
/// let layout = Layout::RowMajor;
/// let how = Rearrangement { layout, rows: 2, cols: 3, old_ld: 3, new_ld: 2, transposes: true, conjugates: false };
/// tileblas::imatcopy(10.0, &mut data, how)?;
/// assert_eq!(data, [10.0, 40.0, 20.0, 50.0, 30.0, 60.0]);
/// # Ok::<(), tileblas::Error>(())
/// ```
pub fn imatcopy<T: Scalar>(alpha: T, data: &mut [T], how: Rearrangement) -> Result<(), Error> {
    let (new_rows, new_cols) = if how.transposes { (how.cols, how.rows) } else { (how.rows, how.cols) };
    MatRef::with_ld(data, how.rows, how.cols, how.layout, how.old_ld)?;
    MatRef::with_ld(data, new_rows, new_cols, how.layout, how.new_ld)?;
    // SAFETY: both matrices lie in `data`, as just checked.
    unsafe { imatcopy_raw(alpha, data.as_mut_ptr(), how) };
    Ok(())
}

/// [`imatcopy`] on memory that is not a slice.
///
/// # Safety
/// Each leading dimension must fit its matrix. The elements of both must be writable, aligned and used by nothing else.
pub unsafe fn imatcopy_raw<T: Scalar>(alpha: T, start: *mut T, how: Rearrangement) {
    let Rearrangement { old_ld, new_ld, transposes, .. } = how;
    let (rows, cols) = if how.layout == Layout::ColMajor { (how.rows, how.cols) } else { (how.cols, how.rows) };
    let conjugates = T::IS_COMPLEX && how.conjugates;
    let change = Change { start, rows, cols, old_ld, new_ld, alpha, transposes, conjugates };
    if rows > 0 && cols > 0 {
        // SAFETY: the caller's promise.
        logged!(T, "?imatcopy", [how.rows, how.cols], rows * cols, unsafe { change.apply() });
    }
}
