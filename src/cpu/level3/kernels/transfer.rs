//! What the kernels that fill panels share: their argument, and the walk down its vectors.

use super::{Geometry, first_elements, signs};
use crate::matrix::Scalar;
use crate::simd::Vector;

/// A copy of a readable matrix into writable panels, each of `width` rows with contiguous columns.
pub struct Transfer<T> {
    pub rows: usize,
    pub cols: usize,
    pub source: *const T,
    /// The stride that is not 1.
    pub source_stride: isize,
    pub conjugate: bool,
    pub target: *mut T,
    /// The last panel's rows are all writable, even those that the matrix lacks, which may or may not be written.
    pub width: usize,
    pub target_col: isize,
    pub target_panel: usize,
    /// For a transposing copy: what the target held is added, times this, unless it is zero.
    pub beta: T,
}

/// The mask for a vector of which only `count` elements may be touched, unless that is all of them.
#[inline(always)]
pub fn at_most<V: Vector, T: Scalar>(count: usize) -> Option<V::Mask> {
    if count < const { Geometry::of::<V, T>().lanes } { Some(first_elements::<V, T>(count)) } else { None }
}

#[inline(always)]
pub fn conjugated<V: Vector, T: Scalar>(value: V, conjugate: bool) -> V {
    if const { T::IS_COMPLEX } { value.flip_signs(signs(false, conjugate)) } else { value }
}

/// Runs `body` for each vector down the matrix, given its first row, the rows that it has, its place in the first
/// column of its panel, and the room there.
macro_rules! each_vector {
    ($transfer:ident, |$row:ident, $rows:ident, $target:ident, $room:ident| $body:expr) => {{
        let lanes = const { Geometry::of::<V, T>().lanes };
        let (mut $row, mut panel, mut within) = (0, $transfer.target, 0);
        while $row < $transfer.rows {
            let ($target, $room) = (panel.wrapping_add(within), ($transfer.width - within).min(lanes));
            let $rows = $room.min($transfer.rows - $row);
            $body;
            ($row, within) = ($row + $room, within + $room);
            if within == $transfer.width {
                (panel, within) = (panel.wrapping_add($transfer.target_panel), 0);
            }
        }
    }};
}
pub(super) use each_vector;
