//! The lanes of a tile that belong to C, at its edges and along its diagonal.

use super::{MAX_COLUMNS, store};
use crate::matrix::{Scalar, Uplo};
use crate::simd::Vector;

/// The part of a tile that belongs to C.
pub trait Region<V: Vector> {
    /// The lanes of vector `v` of `vectors` in column `j`, unless it has them all.
    fn mask(&self, j: usize, v: usize, vectors: usize) -> Option<V::Mask>;

    /// A vector of C without the lanes that count as zero, whether it was just read or is about to be written.
    #[inline(always)]
    fn trim(&self, _j: usize, _v: usize, result: V) -> V {
        result
    }

    /// Writes the lanes that [`mask`](Self::mask) gave.
    #[inline(always)]
    unsafe fn store<T>(&self, value: V, target: *mut T, mask: Option<V::Mask>) {
        // SAFETY: the caller's promise that they are writable.
        unsafe { store(value, target, mask) }
    }
}

/// All but the lanes that are masked off each column's last vector.
pub struct Edge<Mask>(pub Option<Mask>);

impl<V: Vector> Region<V> for Edge<V::Mask> {
    #[inline(always)]
    fn mask(&self, _: usize, v: usize, vectors: usize) -> Option<V::Mask> {
        if v + 1 == vectors { self.0 } else { None }
    }
}

/// One side of a diagonal. Each field has a bit for each real number down a column.
pub struct Triangle {
    /// The triangle's part of the first column, starting `MAX_COLUMNS` bits above the tile.
    inside: u64,
    rows: u64,
    /// As `inside`: the imaginary part of the diagonal.
    imaginary: u64,
    /// All ones if that counts as zero.
    hermitian: u32,
    parts: usize,
}

impl Triangle {
    /// For a tile of `rows` rows, in whose row `diagonal` the diagonal crosses its first column.
    #[inline(always)]
    pub fn new<T: Scalar>(uplo: Uplo, is_hermitian: bool, diagonal: isize, rows: usize) -> Self {
        let parts = T::PRECISION.parts();
        // The diagonal is at most a tile's width above the tile, so its bit fits with that much room below.
        let first = 1u64 << (diagonal * parts as isize + MAX_COLUMNS as isize);
        let inside = if uplo == Uplo::Lower { first.wrapping_neg() } else { (first << parts) - 1 };
        let hermitian = u32::from(is_hermitian).wrapping_neg();
        Self { inside, rows: !(u64::MAX << (rows * parts)), imaginary: first << 1, hermitian, parts }
    }
}

impl<V: Vector> Region<V> for Triangle {
    #[inline(always)]
    fn mask(&self, j: usize, v: usize, _: usize) -> Option<V::Mask> {
        let rows = V::mask_from_bits((self.rows >> (v * V::LANES)) as u32);
        Some(V::mask_shifted((self.inside >> (v * V::LANES)) as u32, MAX_COLUMNS - j * self.parts, rows))
    }

    #[inline(always)]
    fn trim(&self, j: usize, v: usize, result: V) -> V {
        if self.parts == 1 {
            return result;
        }
        let bits = (self.imaginary >> (v * V::LANES)) as u32;
        let diagonal = V::mask_shifted(bits, MAX_COLUMNS - j * self.parts, V::mask_from_bits(self.hermitian));
        // Pinned, so that what was in those lanes cannot reach the arithmetic and raise a flag.
        V::select(diagonal, V::zero(), result).pinned()
    }

    #[inline(always)]
    unsafe fn store<T>(&self, value: V, target: *mut T, mask: Option<V::Mask>) {
        if let Some(mask) = mask {
            // SAFETY: the caller's promise that they are writable.
            unsafe { value.store_run(target.cast(), mask, false) }
        }
    }
}
