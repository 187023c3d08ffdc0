//! Filling panels from a matrix with contiguous rows, and emptying them into one.

use super::transfer::{Transfer, at_most, conjugated, each_vector};
use super::{Geometry, first_elements, load, opaque, reread, store, unroll, vectorised};
use crate::cpu::lanes::Factor;
use crate::matrix::Scalar;
use crate::simd::{MAX_LANES, Vector, prefetch};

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

/// Up to this many columns, the general loop would spend longer on each square's masks and class than on moving it.
const SLIVER: usize = 4;

pub const fn lanes_within<V: Vector, T: Scalar>(most: usize) -> usize {
    let lanes = Geometry::of::<V, T>().lanes;
    if lanes < most { lanes } else { most }
}

/// `value + β old`
#[inline(always)]
fn add_scaled<V: Vector<Elem = T::Real>, T: Scalar>(value: V, old: V, beta: T) -> V {
    if const { T::IS_COMPLEX } && beta.im() != T::Real::ZERO {
        Factor::new(beta, false).times_plus::<T>(old, value)
    } else {
        old.mul_add(V::splat(beta.re()), value)
    }
}

pub unsafe fn transpose<V: Vector<Elem = T::Real>, T: Scalar>(t: &Transfer<T>) {
    /// Prefetches would only slow the copy of a source that spans no more.
    const NEAR_BYTES: usize = 64 << 10;
    let lanes = const { Geometry::of::<V, T>().lanes };
    // SAFETY: the caller's promise.
    unsafe {
        if t.beta != T::ZERO {
            vectorised!(V, transpose_ragged::<V, T, true>(t));
        } else if t.cols < lanes.min(SLIVER + 1) && t.rows >= 2 * lanes && t.width.is_multiple_of(lanes) {
            vectorised!(V, transpose_tall::<V, T>(t));
        } else if t.rows.min(t.cols).min(t.width) < lanes {
            transpose_thin::<V, T>(t);
        } else if t.rows * t.source_stride.unsigned_abs() <= NEAR_BYTES / size_of::<T>() {
            vectorised!(V, transpose_whole::<V, T, false>(t));
        } else {
            vectorised!(V, transpose_whole::<V, T, true>(t));
        }
    }
}

#[inline(always)]
unsafe fn transpose_thin<V: Vector<Elem = T::Real>, T: Scalar>(t: &Transfer<T>) {
    // SAFETY: the caller's promise.
    vectorised!(V, unsafe { transpose_ragged::<V, T, false>(t) });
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

/// For a matrix and panels that hold a square. Nothing is masked: the last squares overlap those before them.
#[inline(always)]
unsafe fn transpose_whole<V: Vector<Elem = T::Real>, T: Scalar, const FAR: bool>(t: &Transfer<T>) {
    let lanes = const { Geometry::of::<V, T>().lanes };
    let (mut source, mut panel, mut left) = (t.source, t.target, t.rows);
    // SAFETY: the caller's promise.
    unsafe {
        while left >= lanes {
            let (mut target, mut height) = (panel, left.min(reread(t).width));
            left -= height;
            while height != 0 {
                if height < lanes {
                    source = source.offset(-((lanes - height) as isize) * reread(t).source_stride);
                    (target, height) = (target.sub(lanes - height), lanes);
                }
                height -= lanes;
                transpose_strip::<V, T>(reread(t), source, target, FAR && left + height != 0);
                (source, target) =
                    (source.wrapping_offset(lanes as isize * reread(t).source_stride), target.add(lanes));
            }
            panel = panel.wrapping_add(reread(t).target_panel);
        }
        if left != 0 {
            transpose_thin::<V, T>(&Transfer { rows: left, source, target: panel, ..*t });
        }
    }
}

/// A vector's worth of rows. With `prefetches`, the rows after them are asked for meanwhile.
#[inline(always)]
unsafe fn transpose_strip<V: Vector<Elem = T::Real>, T: Scalar>(
    t: &Transfer<T>,
    mut source: *const T,
    mut target: *mut T,
    prefetches: bool,
) {
    let Geometry { lanes, parts, .. } = const { Geometry::of::<V, T>() };
    let &Transfer { cols: mut left, source_stride, target_col, conjugate, .. } = t;
    // SAFETY: the caller's promise.
    unsafe {
        loop {
            while left >= lanes {
                let mut square = [V::zero(); MAX_LANES];
                if prefetches {
                    let mut next = source.wrapping_offset(lanes as isize * source_stride);
                    each_lane!(_i in MAX_LANES, lanes => {
                        prefetch(next);
                        next = opaque(next.wrapping_offset(source_stride));
                    });
                    let _ = next;
                }
                V::load_transposed(source.cast(), source_stride * parts as isize, &mut square, parts);
                each_lane!(j in MAX_LANES, lanes => {
                    store(conjugated::<V, T>(square[j], conjugate), target, None);
                    target = opaque(target.wrapping_offset(target_col)).cast_mut();
                });
                (source, left) = (source.add(lanes), left - lanes);
            }
            if left == 0 {
                return;
            }
            let back = lanes - left;
            (source, target, left) = (source.sub(back), target.wrapping_offset(-(back as isize) * target_col), lanes);
        }
    }
}

/// For a [`SLIVER`] of columns, and panels of whole vectors.
#[inline(always)]
unsafe fn transpose_tall<V: Vector<Elem = T::Real>, T: Scalar>(t: &Transfer<T>) {
    let (lanes, read) = (const { Geometry::of::<V, T>().lanes }, Some(first_elements::<V, T>(t.cols)));
    let (mut source, mut panel, mut within, mut left) = (t.source, t.target, 0, t.rows);
    let step = lanes as isize * t.source_stride;
    // SAFETY: the caller's promise.
    unsafe {
        while left >= lanes {
            left -= lanes;
            let (to, ahead) = ((&mut panel.add(within), t.cols, None), if left == 0 { 0 } else { step });
            square::<V, T, false, MAX_LANES, SLIVER>(t, (source, lanes, read), to, ahead);
            (source, within) = (source.wrapping_offset(step), within + lanes);
            if within == t.width {
                (panel, within) = (panel.wrapping_add(t.target_panel), 0);
            }
        }
        if left != 0 {
            transpose_thin::<V, T>(&Transfer { rows: left, source, target: panel.add(within), width: lanes, ..*t });
        }
    }
}

/// With `ADDS`, β is not zero.
#[inline(always)]
unsafe fn transpose_ragged<V: Vector<Elem = T::Real>, T: Scalar, const ADDS: bool>(t: &Transfer<T>) {
    let lanes = const { Geometry::of::<V, T>().lanes };
    each_vector!(t, |row, rows, target, room| {
        let t = reread(t);
        let (mut source, mut target) = (t.source.wrapping_offset(row as isize * t.source_stride), target);
        let ahead = if row + rows < t.rows { rows as isize * t.source_stride } else { 0 };
        let mut left = t.cols;
        // SAFETY: the caller's promise.
        unsafe {
            while ADDS && rows == lanes && left >= lanes {
                square::<V, T, ADDS, MAX_LANES, MAX_LANES>(t, (source, lanes, None), (&mut target, lanes, None), ahead);
                (source, left) = (source.wrapping_add(lanes), left - lanes);
            }
            while left != 0 {
                let cols = left.min(lanes);
                let from = (source, rows, Some(first_elements::<V, T>(cols)));
                let write = if const { Geometry::of::<V, T>().is_wide() } {
                    Some(first_elements::<V, T>(room))
                } else {
                    at_most::<V, T>(room)
                };
                by_class!(IN for rows => by_class!(OUT for cols => {
                    square::<V, T, ADDS, IN, OUT>(t, from, (&mut target, cols, write), ahead)
                }));
                (source, left) = (source.wrapping_add(lanes), left - cols);
            }
        }
    });
}

/// Reads `rows <= IN` vectors and writes `cols <= OUT`, after which `target` has moved past them.
#[inline(always)]
unsafe fn square<V: Vector<Elem = T::Real>, T: Scalar, const ADDS: bool, const IN: usize, const OUT: usize>(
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
        if const { ADDS } {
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
