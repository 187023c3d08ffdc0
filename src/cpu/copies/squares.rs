//! The transposing kernel: squares of vectors, turned in registers.

use crate::cpu::lanes::{Factor, parts, width};
use crate::cpu::level3::split::blocks;
use crate::matrix::{MatRef, Scalar};
use crate::simd::entries::entries;
use crate::simd::{MAX_LANES, Vector, inlined, prefetch};

/// Rows of A that are read side by side. Their current lines stay in L1, and their pages in the TLB.
const BAND: usize = 128;

/// `C ← α A + β C`, where A's rows and C's columns are contiguous, and α is not zero.
pub struct Sum<'a, T> {
    pub alpha: T,
    pub a: MatRef<'a, T>,
    pub beta: T,
    pub c: MatRef<'a, T>,
}

entries! {
    /// C must be writable, and used by nothing else.
    pub unsafe fn add_transposed<T, V>(sum: &Sum<'_, T>) {
        let side = width::<T, V>();
        for band in blocks(0..sum.c.rows(), BAND) {
            for cols in blocks(0..sum.c.cols(), side) {
                for rows in blocks(band.clone(), side) {
                    let (corner, size) = ((rows.start, cols.start), (rows.len(), cols.len()));
                    // SAFETY: the caller's promise.
                    unsafe {
                        if size == (side, side) {
                            square::<T, V, true>(sum, corner, (side, side));
                        } else {
                            square::<T, V, false>(sum, corner, size);
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
unsafe fn square<T: Scalar, V: Vector<Elem = T::Real>, const IS_WHOLE: bool>(
    &Sum { alpha, a, beta, c }: &Sum<'_, T>,
    (row, col): (usize, usize),
    (rows, cols): (usize, usize),
) {
    let side = width::<T, V>();
    // SAFETY: here and below, only the elements of the square are touched.
    let load = inlined!(|source: *const T, count: usize| unsafe {
        if IS_WHOLE { V::load(source.cast()) } else { V::load_first(source.cast(), count * parts::<T>()) }
    });
    let mut storage = [V::zero(); MAX_LANES];
    let vectors = &mut storage[..side];
    let mut source = a.ptr_at(row, col);
    for (i, vector) in vectors.iter_mut().enumerate() {
        if i < rows {
            prefetch(source.wrapping_add(2 * side));
            *vector = load(source, cols);
            source = source.wrapping_offset(a.row_stride());
        }
    }
    V::transpose(vectors, parts::<T>());
    // A plain copy keeps every bit.
    if alpha != T::ONE {
        let alpha = Factor::<V>::new(alpha, a.is_conjugated());
        for vector in &mut *vectors {
            *vector = alpha.times::<T>(*vector);
        }
    } else if a.is_conjugated() {
        for vector in &mut *vectors {
            *vector = vector.neg_odd();
        }
    }
    let mut target = c.ptr_at(row, col).cast_mut();
    if beta != T::ZERO {
        let beta = Factor::<V>::new(beta, false);
        for (j, vector) in vectors.iter_mut().enumerate() {
            if j < cols {
                *vector = beta.times_plus::<T>(load(c.ptr_at(row, col + j), rows), *vector);
            }
        }
    }
    for (j, vector) in vectors.iter().enumerate() {
        if j < cols {
            prefetch(target.wrapping_offset(side as isize * c.col_stride()));
            // SAFETY: as above.
            unsafe {
                if IS_WHOLE {
                    vector.store(target.cast())
                } else {
                    vector.store_first(target.cast(), rows * parts::<T>())
                }
            }
            target = target.wrapping_offset(c.col_stride());
        }
    }
}
