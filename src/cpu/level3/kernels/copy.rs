//! Moving elements into panels and out of them.

use super::{Geometry, first_elements, load, signs, store, unroll, vectorised};
use crate::matrix::{Scalar, Uplo};
use crate::problem::{Half, Symmetry};
use crate::simd::{MAX_LANES, Vector, prefetch};

/// A copy of a readable matrix into writable panels, each of `width` rows with contiguous columns.
pub struct Transfer<T> {
    pub rows: usize,
    pub cols: usize,
    pub source: *const T,
    /// The stride that is not 1.
    pub source_stride: isize,
    pub conjugate: bool,
    pub target: *mut T,
    /// The last panel's rows are all writable, even those that the matrix lacks.
    pub width: usize,
    pub target_col: isize,
    pub target_panel: usize,
}

/// A copy of a triangle with contiguous columns into both triangles of a square.
pub struct Mirror<T> {
    pub order: usize,
    pub half: Half,
    pub source: *const T,
    pub source_col: isize,
    pub conjugate: bool,
    pub target: *mut T,
    /// The length and the stride of its columns, at least `order`.
    pub width: usize,
}

/// Repeats `body` for each element of a vector.
macro_rules! each_lane {
    ($index:ident => $body:expr) => {
        unroll!($index in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15], Geometry::of::<V, T>().lanes => $body)
    };
}

/// The mask for a vector of which only `count` elements may be touched, unless that is all of them.
#[inline(always)]
fn at_most<V: Vector, T: Scalar>(count: usize) -> Option<V::Mask> {
    if count < const { Geometry::of::<V, T>().lanes } { Some(first_elements::<V, T>(count)) } else { None }
}

#[inline(always)]
fn conjugated<V: Vector, T: Scalar>(value: V, conjugate: bool) -> V {
    if const { T::IS_COMPLEX } { value.flip_signs(signs(false, conjugate)) } else { value }
}

pub unsafe fn copy<V: Vector, T: Scalar>(transfer: &Transfer<T>) {
    // SAFETY: the caller's promise.
    vectorised!(V, unsafe { run_copy::<V, T>(transfer) });
}

pub unsafe fn transpose<V: Vector, T: Scalar>(transfer: &Transfer<T>) {
    // SAFETY: the caller's promise.
    vectorised!(V, unsafe { run_transpose::<V, T>(transfer) });
}

pub unsafe fn mirror<V: Vector, T: Scalar>(mirror: &Mirror<T>) {
    // SAFETY: the caller's promise.
    vectorised!(V, unsafe { run_mirror::<V, T>(mirror) });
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

#[inline(always)]
unsafe fn run_copy<V: Vector, T: Scalar>(t: &Transfer<T>) {
    /// Columns that are read side by side: few enough for the hardware to follow each.
    const GROUP: usize = 8;
    let &Transfer { source_stride, target_col, conjugate, .. } = t;
    for group in 0..t.cols.div_ceil(GROUP) {
        let (first, cols) = ((group * GROUP) as isize, GROUP.min(t.cols - group * GROUP));
        let ahead = if (group + 1) * GROUP < t.cols { GROUP as isize * source_stride } else { 0 };
        each_vector!(t, |row, rows, target, room| {
            let source = t.source.wrapping_offset(first * source_stride).wrapping_add(row);
            let target = target.wrapping_offset(first * target_col);
            macro_rules! columns {
                ($count:expr, $read:expr, $write:expr) => {
                    for col in 0..$count as isize {
                        let source = source.wrapping_offset(col * source_stride);
                        prefetch(source.wrapping_offset(ahead));
                        // SAFETY: the caller's promise.
                        unsafe {
                            let value = conjugated::<V, T>(load(source, $read), conjugate);
                            store(value, target.offset(col * target_col), $write);
                        }
                    }
                };
            }
            match (at_most::<V, T>(rows), at_most::<V, T>(room)) {
                (None, _) if cols == GROUP => columns!(GROUP, None, None),
                (_, None) => columns!(cols, Some(first_elements::<V, T>(rows)), None),
                (_, Some(write)) => columns!(cols, Some(first_elements::<V, T>(rows)), Some(write)),
            }
        });
    }
}

#[inline(always)]
unsafe fn run_transpose<V: Vector, T: Scalar>(t: &Transfer<T>) {
    let Geometry { lanes, parts, .. } = const { Geometry::of::<V, T>() };
    let &Transfer { source_stride, target_col, conjugate, cols, .. } = t;
    each_vector!(t, |row, rows, target, room| {
        let (mut source, mut target) = (t.source.wrapping_offset(row as isize * source_stride), target);
        let ahead = if row + rows < t.rows { rows as isize * source_stride } else { 0 };
        macro_rules! square {
            ($rows:expr, $cols:expr, $read:expr, $write:expr) => {{
                let (mut square, mut line) = ([V::zero(); MAX_LANES], source);
                // SAFETY: the caller's promise.
                unsafe {
                    each_lane!(i => if i < $rows {
                        prefetch(line.wrapping_offset(ahead));
                        square[i] = conjugated::<V, T>(load(line, $read), conjugate);
                        line = line.wrapping_offset(source_stride);
                    });
                    let _ = line;
                    V::transpose(&mut square, parts);
                    each_lane!(j => if j < $cols {
                        store(square[j], target, $write);
                        target = target.wrapping_offset(target_col);
                    });
                }
                source = source.wrapping_add(lanes);
            }};
        }
        let mut left = cols;
        while rows == lanes && left >= lanes {
            square!(lanes, lanes, None, None);
            left -= lanes;
        }
        let write = at_most::<V, T>(room);
        while left != 0 {
            let now = left.min(lanes);
            square!(rows, now, Some(first_elements::<V, T>(now)), write);
            left -= now;
        }
    });
}

#[inline(always)]
unsafe fn run_mirror<V: Vector, T: Scalar>(m: &Mirror<T>) {
    let Geometry { lanes, parts, .. } = const { Geometry::of::<V, T>() };
    let &Mirror { order, source, source_col, conjugate, target, width, half } = m;
    let (is_lower, is_hermitian) = (half.uplo == Uplo::Lower, T::IS_COMPLEX && half.symmetry == Symmetry::Hermitian);
    let squares = order.div_ceil(lanes);
    for across in 0..squares {
        for down in if is_lower { across..squares } else { 0..across + 1 } {
            let (row, col) = (down * lanes, across * lanes);
            let (rows, cols) = (lanes.min(order - row), lanes.min(order - col));
            // A bit for each real number that is stored of column `j` of this square.
            let (below, flip) = match is_lower {
                _ if down != across => (0, u32::MAX),
                true => (u32::MAX, 0),
                false => (u32::MAX << parts, u32::MAX),
            };
            let stored = |j: usize| ((below << (j * parts)) ^ flip) & !(u32::MAX << (rows * parts));
            let mut square = [V::zero(); MAX_LANES];
            // SAFETY: the caller's promise.
            unsafe {
                each_lane!(j => if j < cols {
                    let column = source.offset((col + j) as isize * source_col).add(row);
                    let imaginary = if is_hermitian && down == across { 2 << (j * parts) } else { 0 };
                    let mask = V::mask_from_bits(stored(j) & !imaginary);
                    square[j] = conjugated::<V, T>(load(column, Some(mask)), conjugate);
                });
                let mut image = square;
                V::transpose(&mut image, parts);
                each_lane!(j => image[j] = conjugated::<V, T>(image[j], is_hermitian));
                if down == across {
                    each_lane!(j => square[j] = V::select(V::mask_from_bits(stored(j)), square[j], image[j]));
                } else {
                    let room = at_most::<V, T>(width - col);
                    each_lane!(i => if i < rows { store(image[i], target.add((row + i) * width + col), room) });
                }
                let room = at_most::<V, T>(width - row);
                each_lane!(j => if j < cols { store(square[j], target.add((col + j) * width + row), room) });
            }
        }
    }
}
