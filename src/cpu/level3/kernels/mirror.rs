//! Completing a symmetric or Hermitian square from one of its triangles.

use super::transfer::conjugated;
use super::transpose::{by_class, each_lane, lanes_within, transpose_corner};
use super::{Geometry, first_elements, load, opaque, reread, store, unroll, vectorised};
use crate::matrix::{Scalar, Uplo};
use crate::problem::{Half, Symmetry};
use crate::simd::{MAX_LANES, Vector};

/// A copy of a triangle with contiguous columns into both triangles of a square.
pub struct Mirror<T> {
    pub order: usize,
    pub half: Half,
    pub source: *const T,
    pub source_col: isize,
    pub conjugate: bool,
    pub target: *mut T,
    /// The length and the stride of its columns: whole vectors, and at least `order`.
    pub width: usize,
}

pub unsafe fn mirror<V: Vector, T: Scalar>(m: &Mirror<T>) {
    // SAFETY: the caller's promise.
    unsafe {
        if m.order > const { Geometry::of::<V, T>().lanes } {
            match m.half.uplo {
                Uplo::Lower => vectorised!(V, off_diagonal::<V, T, true>(m)),
                Uplo::Upper => vectorised!(V, off_diagonal::<V, T, false>(m)),
            }
        }
        vectorised!(V, diagonal::<V, T>(m));
    }
}

/// Completes the squares along the diagonal.
#[inline(always)]
unsafe fn diagonal<V: Vector, T: Scalar>(m: &Mirror<T>) {
    let lanes = const { Geometry::of::<V, T>().lanes };
    let (mut source, mut target, mut left) = (m.source, m.target, m.order);
    // SAFETY: the caller's promise.
    unsafe {
        while left > lanes {
            square::<V, T, MAX_LANES>(reread(m), &mut source, &mut target, lanes);
            (source, target, left) = (source.add(lanes), target.add(lanes), left - lanes);
        }
        by_class!(SIZE for left => square::<V, T, SIZE>(reread(m), &mut source, &mut target, left));
    }
}

/// Completes a square of `size <= SIZE` on the diagonal. Both pointers end as many columns further on.
#[inline(always)]
unsafe fn square<V: Vector, T: Scalar, const SIZE: usize>(
    m: &Mirror<T>,
    source: &mut *const T,
    target: &mut *mut T,
    size: usize,
) {
    let (parts, &Mirror { source_col, conjugate, width, half, .. }) = (T::PRECISION.parts(), m);
    let is_hermitian = T::IS_COMPLEX && half.symmetry == Symmetry::Hermitian;
    // A bit for each real number that is read in the first column, which moves down with the diagonal.
    let corner = 1u32 << MAX_LANES;
    let triangle = if half.uplo == Uplo::Lower { corner.wrapping_neg() } else { (corner << parts) - 1 };
    let (bits, rows) = (triangle & !(u32::from(is_hermitian) << (MAX_LANES + 1)), first_elements::<V, T>(size));
    let mut square = [V::zero(); MAX_LANES];
    // SAFETY: the caller's promise.
    unsafe {
        each_lane!(j in SIZE, size => {
            let stored = V::mask_shifted(bits, MAX_LANES - j * parts, rows);
            square[j] = conjugated::<V, T>(load(*source, Some(stored)), conjugate);
            *source = opaque(source.wrapping_offset(source_col));
        });
        let mut image = square;
        transpose_corner::<V, T, SIZE, SIZE>(&mut image);
        each_lane!(j in SIZE, size => {
            let stored = V::mask_shifted(bits, MAX_LANES - j * parts, rows);
            store(V::select(stored, square[j], conjugated::<V, T>(image[j], is_hermitian)), *target, None);
            *target = opaque(target.wrapping_add(width)).cast_mut();
        });
    }
}

/// Copies each square off the diagonal to its own place and to its image's. It is taken row by row in a lower
/// triangle, and column by column in an upper one, so that only the last line of squares is ragged.
#[inline(always)]
unsafe fn off_diagonal<V: Vector, T: Scalar, const IS_LOWER: bool>(m: &Mirror<T>) {
    let lanes = const { Geometry::of::<V, T>().lanes };
    let mut start = lanes;
    // SAFETY: the caller's promise.
    unsafe {
        while start + lanes <= reread(m).order {
            line::<V, T, IS_LOWER>(reread(m), start, lanes, None);
            start += lanes;
        }
        let size = reread(m).order - start;
        if size != 0 {
            line::<V, T, IS_LOWER>(reread(m), start, size, IS_LOWER.then_some(first_elements::<V, T>(size)));
        }
    }
}

/// The squares that lead up to the one of `size` on the diagonal at `start`. Their columns have the lanes of `mask`.
#[inline(always)]
unsafe fn line<V: Vector, T: Scalar, const IS_LOWER: bool>(
    m: &Mirror<T>,
    start: usize,
    size: usize,
    mask: Option<V::Mask>,
) {
    let lanes = const { Geometry::of::<V, T>().lanes };
    let &Mirror { source_col, conjugate, target, width, half, .. } = m;
    let (rows, cols) = if IS_LOWER { (size, lanes) } else { (lanes, size) };
    let mut source = m.source.wrapping_offset(start as isize * if IS_LOWER { 1 } else { source_col });
    // Where the line goes in the lower triangle and in the upper.
    let (mut across, mut down) = (target.wrapping_add(start), target.wrapping_add(start * width));
    for _ in 0..start / lanes {
        let mut square = [V::zero(); MAX_LANES];
        let (mut from, (mut stored, mut image)) = (source, if IS_LOWER { (across, down) } else { (down, across) });
        // SAFETY: the caller's promise.
        unsafe {
            each_lane!(j in MAX_LANES, cols => {
                square[j] = conjugated::<V, T>(load(from, mask), conjugate);
                store(square[j], stored, None);
                from = opaque(from.wrapping_offset(source_col));
                stored = opaque(stored.wrapping_add(width)).cast_mut();
            });
            V::transpose(&mut square, T::PRECISION.parts());
            each_lane!(i in MAX_LANES, rows => {
                store(conjugated::<V, T>(square[i], half.symmetry == Symmetry::Hermitian), image, None);
                image = opaque(image.wrapping_add(width)).cast_mut();
            });
        }
        (source, across) = if IS_LOWER { (from, stored) } else { (source.wrapping_add(lanes), image) };
        down = down.wrapping_add(lanes);
    }
}
