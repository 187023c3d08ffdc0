//! Completing a symmetric or Hermitian square from one of its triangles.

use std::ops::Range;

use super::copy::{at_most, by_class, conjugated, each_lane, lanes_within, transpose_corner};
use super::{Geometry, first_elements, load, opaque, reread, store, unroll, vectorised};
use crate::cpu::level3::split::blocks;
use crate::matrix::{Scalar, Uplo};
use crate::problem::{Half, Symmetry};
use crate::simd::{MAX_LANES, Vector, inlined};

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

pub unsafe fn mirror<V: Vector, T: Scalar>(mirror: &Mirror<T>) {
    // SAFETY: the caller's promise.
    vectorised!(V, unsafe { run_mirror::<V, T>(mirror) });
}

#[inline(always)]
unsafe fn run_mirror<V: Vector, T: Scalar>(m: &Mirror<T>) {
    let lanes = const { Geometry::of::<V, T>().lanes };
    // SAFETY: the caller's promise.
    unsafe {
        for Range { start, end } in blocks(0..m.order, lanes) {
            let m = reread(m);
            by_class!(SIZE for end - start => mirror_diagonal::<V, T, SIZE>(m, start, end - start));
            let m = reread(m);
            if end - start == lanes {
                mirror_pairs::<V, T>(m, start, lanes, true);
            } else {
                mirror_pairs::<V, T>(m, start, end - start, false);
            }
        }
    }
}

/// Completes the square of `size <= SIZE` on the diagonal at `start`.
#[inline(always)]
unsafe fn mirror_diagonal<V: Vector, T: Scalar, const SIZE: usize>(m: &Mirror<T>, start: usize, size: usize) {
    let parts = T::PRECISION.parts();
    let &Mirror { source_col, conjugate, width, half, .. } = m;
    let is_hermitian = T::IS_COMPLEX && half.symmetry == Symmetry::Hermitian;
    // A bit for each real number of a column. One mask moves down with the diagonal.
    let (below, flip) = if half.uplo == Uplo::Lower { (u32::MAX, 0) } else { (u32::MAX << parts, u32::MAX) };
    let stored = |j: usize| ((below << (j * parts)) ^ flip) & !(u32::MAX << (size * parts));
    let mut square = [V::zero(); MAX_LANES];
    // SAFETY: the caller's promise.
    unsafe {
        let mut source = m.source.offset(start as isize * (source_col + 1));
        each_lane!(j in SIZE, size => {
            let mask = V::mask_from_bits(stored(j) & !(u32::from(is_hermitian) << (j * parts + 1)));
            square[j] = conjugated::<V, T>(load(source, Some(mask)), conjugate);
            source = opaque(source.wrapping_offset(source_col));
        });
        let _ = source;
        let mut image = square;
        transpose_corner::<V, T, SIZE, SIZE>(&mut image);
        let (target, room) = (m.target.add(start * (width + 1)), at_most::<V, T>(width - start));
        each_lane!(j in SIZE, size => {
            let column = V::select(V::mask_from_bits(stored(j)), square[j], conjugated::<V, T>(image[j], is_hermitian));
            store(column, target.add(j * width), room);
        });
    }
}

/// Between the square of `size` at `start` and each earlier one lie a stored square and its image. With the constant
/// `is_whole`, nothing is masked.
#[inline(always)]
unsafe fn mirror_pairs<V: Vector, T: Scalar>(m: &Mirror<T>, start: usize, size: usize, is_whole: bool) {
    let lanes = const { Geometry::of::<V, T>().lanes };
    let &Mirror { source, source_col, conjugate, target, width, half, .. } = m;
    let is_hermitian = half.symmetry == Symmetry::Hermitian;
    for earlier in (0..start).step_by(lanes) {
        let ((row, rows), (col, cols)) = if half.uplo == Uplo::Lower {
            ((start, size), (earlier, lanes))
        } else {
            ((earlier, lanes), (start, size))
        };
        let mask = inlined!(|count: usize| if is_whole { None } else { at_most::<V, T>(count) });
        let mut square = [V::zero(); MAX_LANES];
        // SAFETY: the caller's promise.
        unsafe {
            let mut source = source.offset(col as isize * source_col).add(row);
            let read = (!is_whole).then_some(first_elements::<V, T>(rows));
            let (mut place, room) = (target.add(col * width + row), mask(width - row));
            each_lane!(j in MAX_LANES, cols => {
                square[j] = conjugated::<V, T>(load(source, read), conjugate);
                store(square[j], place, room);
                source = opaque(source.wrapping_offset(source_col));
                place = opaque(place.wrapping_add(width)).cast_mut();
            });
            let _ = (source, place);
            V::transpose(&mut square, T::PRECISION.parts());
            let (mut place, room) = (target.add(row * width + col), mask(width - col));
            each_lane!(i in MAX_LANES, rows => {
                store(conjugated::<V, T>(square[i], is_hermitian), place, room);
                place = opaque(place.wrapping_add(width)).cast_mut();
            });
            let _ = place;
        }
    }
}
