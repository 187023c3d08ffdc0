//! Moving elements into panels and out of them.

use super::{Geometry, first_elements, load, opaque, reread, signs, store, unroll, vectorised};
use crate::matrix::Scalar;
use crate::settings::Isa;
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
    /// For a transposing copy: what the target held is added, times this, unless it is zero.
    pub beta: T,
}

/// Repeats `body` for each index below `count`, which is at most the constant `most` and the elements of a vector.
macro_rules! each_lane {
    ($index:ident in $most:ident, $count:expr => $body:expr) => {
        'lanes: {
            unroll!($index in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15], lanes_within::<V, T>($most) => {
                if $index > 0 && $index == $count {
                    break 'lanes;
                }
                $body
            })
        }
    };
}
pub(super) use each_lane;

pub const fn lanes_within<V: Vector, T: Scalar>(most: usize) -> usize {
    let lanes = Geometry::of::<V, T>().lanes;
    if lanes < most { lanes } else { most }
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

/// `value + β old`
#[inline(always)]
fn add_scaled<V: Vector<Elem = T::Real>, T: Scalar>(value: V, old: V, beta: T) -> V {
    if const { T::IS_COMPLEX } && beta.im() != T::Real::ZERO {
        old.mul_complex(V::splat(beta.re()), V::splat(beta.im())).add(value)
    } else {
        old.mul_add(V::splat(beta.re()), value)
    }
}

pub unsafe fn copy<V: Vector, T: Scalar>(transfer: &Transfer<T>) {
    // SAFETY: the caller's promise.
    vectorised!(V, unsafe { run_copy::<V, T>(transfer) });
}

pub unsafe fn transpose<V: Vector<Elem = T::Real>, T: Scalar>(transfer: &Transfer<T>) {
    // SAFETY: the caller's promise.
    vectorised!(V, unsafe { run_transpose::<V, T>(transfer) });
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
    for group in 0..t.cols.div_ceil(GROUP) {
        let (first, cols) = ((group * GROUP) as isize, GROUP.min(t.cols - group * GROUP));

        each_vector!(t, |row, rows, target, room| {
            let t @ &Transfer { source_stride, target_col, conjugate, .. } = reread(t);
            let ahead = if (group + 1) * GROUP < t.cols { GROUP as isize * source_stride } else { 0 };
            let source = t.source.wrapping_offset(first * source_stride).wrapping_add(row);
            let target = target.wrapping_offset(first * target_col);
            macro_rules! columns {
                ($count:expr, $read:expr, $write:expr) => {
                    for col in 0..$count as isize {
                        let source = opaque(source.wrapping_offset(col * source_stride));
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

/// Evaluates `body` with the constant `class` set to the first of 4, 8 and 16 that holds `size` or a whole vector.
macro_rules! by_class {
    ($class:ident for $size:expr => $body:expr) => {
        if const { Geometry::of::<V, T>().lanes <= 4 } || $size <= 4 {
            const $class: usize = 4;
            $body
        } else if const { Geometry::of::<V, T>().lanes <= 8 } || $size <= 8 {
            const $class: usize = 8;
            $body
        } else if const { Geometry::of::<V, T>().lanes > 8 } {
            const $class: usize = 16;
            $body
        }
    };
}
pub(super) use by_class;

/// Transposes the first `IN` vectors into the first `OUT`, leaving out the exchanges that do not concern them.
#[inline(always)]
pub fn transpose_corner<V: Vector, T: Scalar, const IN: usize, const OUT: usize>(square: &mut [V; MAX_LANES]) {
    let Geometry { lanes, parts, .. } = const { Geometry::of::<V, T>() };
    unroll!(round in [0 1 2 3], Geometry::of::<V, T>().lanes.ilog2() => {
        // The far exchanges come where there are the fewest vectors.
        let distance = if IN <= OUT { 1 << round } else { lanes >> (round + 1) };
        unroll!(pair in 0..Geometry::of::<V, T>().lanes / 2 => if distance < IN.max(OUT) {
            let i = pair + (pair & !(distance - 1));
            (square[i], square[i + distance]) = square[i].exchange(square[i + distance], distance * parts);
        });
    });
}

#[inline(always)]
unsafe fn run_transpose<V: Vector<Elem = T::Real>, T: Scalar>(t: &Transfer<T>) {
    let lanes = const { Geometry::of::<V, T>().lanes };
    each_vector!(t, |row, rows, target, room| {
        let t = reread(t);
        let (mut source, mut target) = (t.source.wrapping_offset(row as isize * t.source_stride), target);
        let ahead = if row + rows < t.rows { rows as isize * t.source_stride } else { 0 };
        let mut left = t.cols;
        // SAFETY: the caller's promise.
        unsafe {
            while rows == lanes && left >= lanes {
                square::<V, T, MAX_LANES, MAX_LANES>(t, (source, lanes, None), (&mut target, lanes, None), ahead);
                (source, left) = (source.wrapping_add(lanes), left - lanes);
            }
            while left != 0 {
                let cols = left.min(lanes);
                let from = (source, rows, Some(first_elements::<V, T>(cols)));
                let write = if const { matches!(V::ISA, Isa::Avx512) } {
                    Some(first_elements::<V, T>(room))
                } else {
                    at_most::<V, T>(room)
                };
                by_class!(IN for rows => by_class!(OUT for cols => {
                    square::<V, T, IN, OUT>(t, from, (&mut target, cols, write), ahead)
                }));
                (source, left) = (source.wrapping_add(lanes), left - cols);
            }
        }
    });
}

/// Reads `rows <= IN` vectors and writes `cols <= OUT`, after which `target` has moved past them.
#[inline(always)]
unsafe fn square<V: Vector<Elem = T::Real>, T: Scalar, const IN: usize, const OUT: usize>(
    t: &Transfer<T>,
    (mut source, rows, read): (*const T, usize, Option<V::Mask>),
    (target, cols, write): (&mut *mut T, usize, Option<V::Mask>),
    ahead: isize,
) {
    let &Transfer { source_stride, target_col, conjugate, .. } = t;
    let mut square = [V::zero(); MAX_LANES];
    // SAFETY: the caller's promise.
    unsafe {
        each_lane!(i in IN, rows => {
            prefetch(source.wrapping_offset(ahead));
            square[i] = conjugated::<V, T>(load(source, read), conjugate);
            source = opaque(source.wrapping_offset(source_stride));
        });
        let _ = source;
        transpose_corner::<V, T, IN, OUT>(&mut square);
        if t.beta != T::ZERO {
            let mut old = target.cast_const();
            each_lane!(j in OUT, cols => {
                square[j] = add_scaled(square[j], load(old, write), t.beta);
                old = opaque(old.wrapping_offset(target_col));
            });
            let _ = old;
        }
        each_lane!(j in OUT, cols => {
            store(square[j], *target, write);
            *target = opaque(target.wrapping_offset(target_col)).cast_mut();
        });
    }
}
