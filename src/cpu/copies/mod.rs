//! Scaled copies and sums of matrices, with or without a transpose. None is given an empty matrix.

pub mod in_place;
mod squares;

use std::ops::Range;

use super::{level1, share};
use crate::cpu::split::part;
use crate::matrix::{MatMut, MatRef, Scalar, VecMut, VecRef};
use crate::simd::MAX_LANES;
use crate::threads;

/// The threads that repay their dispatch on an output of so many bytes.
pub fn team_for(bytes: usize) -> usize {
    /// A few microseconds' worth.
    const THREAD_BYTES: usize = 128 << 10;
    share::at_most(bytes / THREAD_BYTES, 2 * bytes)
}

/// `C ← α A + β C`, for matrices of one shape. A zero α or β keeps its matrix from being read.
pub fn add<T: Scalar>(alpha: T, a: MatRef<'_, T>, beta: T, c: MatMut<'_, T>) {
    let c = c.as_ref();
    assert!((a.rows(), a.cols()) == (c.rows(), c.cols()));
    let (a, c) = if c.row_stride() == 1 { (a, c) } else { (a.transposed(), c.transposed()) };
    let (all_rows, all_cols) = (0..c.rows(), 0..c.cols());
    let block = |rows: Range<usize>, cols: Range<usize>| {
        let (a, c) = (a.block(rows.clone(), cols.clone()), c.block(rows, cols));
        // SAFETY: C is ours, and the blocks are disjoint.
        unsafe {
            if c.is_empty() {
            } else if a.row_stride() == 1 || alpha == T::ZERO {
                by_columns(alpha, a, beta, c);
            } else {
                squares::add_transposed(&squares::Sum { alpha, a, beta, c });
            }
        }
    };
    match team_for(c.rows() * c.cols() * size_of::<T>()) {
        1 => block(0..c.rows(), 0..c.cols()),
        team if c.cols() >= team * MAX_LANES * 4 || c.cols() >= c.rows() => {
            threads::each_member(team, &|member| block(all_rows.clone(), part(&all_cols, MAX_LANES, team, member)));
        }
        team => threads::each_member(team, &|member| block(part(&all_rows, MAX_LANES, team, member), all_cols.clone())),
    }
}

/// # Safety
/// C must be writable, and used by nothing but A. Both have contiguous columns.
unsafe fn by_columns<T: Scalar>(alpha: T, a: MatRef<'_, T>, beta: T, c: MatRef<'_, T>) {
    let is_solid = |matrix: MatRef<'_, T>| matrix.col_stride() == matrix.rows() as isize;
    let (len, count) = if is_solid(a) && is_solid(c) { (c.rows() * c.cols(), 1) } else { (c.rows(), c.cols()) };
    for j in 0..count {
        // SAFETY: the caller's promise.
        let (x, y) =
            unsafe { (VecRef::from_raw(a.ptr_at(0, j), len, 1), VecMut::from_raw(c.ptr_at(0, j).cast_mut(), len, 1)) };
        level1::axpby(alpha, x.conjugated_if(a.is_conjugated()), beta, y);
    }
}
