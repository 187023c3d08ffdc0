//! The transposing kernel: squares of vectors, turned in registers.

use crate::cpu::lanes::{Factor, parts, width};
use crate::cpu::split::blocks;
use crate::matrix::{MatRef, Scalar};
use crate::settings::Isa;
use crate::simd::entries::entries;
use crate::simd::{MAX_LANES, Vector, inlined, opaque, prefetch};

/// How an instruction set's processors like their memory walked.
struct Habits {
    /// Rows of A that are read side by side. Their current lines stay in L1, and their pages in the TLB.
    band: usize,
    /// Up to this size of C, prefetches would only take the loads' turns.
    near_bytes: usize,
    /// With vectors shorter than a line, each would be asked for several times.
    prefetches_c: bool,
}

impl Habits {
    const fn of<V: Vector>() -> Self {
        match V::ISA {
            Isa::Avx512 => Self { band: 128, near_bytes: 16 << 10, prefetches_c: true },
            Isa::Avx2 | Isa::Portable => Self { band: 256, near_bytes: 128 << 10, prefetches_c: false },
        }
    }
}

/// `C ← α A + β C`, where A's rows and C's columns are contiguous, and α is not zero.
#[derive(Clone, Copy)]
pub struct Sum<'a, T> {
    pub alpha: T,
    pub a: MatRef<'a, T>,
    pub beta: T,
    pub c: MatRef<'a, T>,
}

entries! {
    /// C must be writable, and used by nothing else.
    pub unsafe fn add_transposed<T, V>(sum: &Sum<'_, T>) {
        let Sum { alpha, a, beta, c } = *sum;
        let (of_a, of_c) = (Factor::<V>::new(alpha, a.is_conjugated()), Factor::<V>::new(beta, false));
        // Masked stores can be slow. What is overwritten can be written twice, so there the last squares overlap.
        let overlaps = beta == T::ZERO && c.rows().min(c.cols()) >= width::<T, V>();
        // SAFETY: the caller's promise.
        unsafe {
            // A plain copy keeps every bit.
            if overlaps && alpha != T::ONE {
                sweep::<T, V, true>(a, c, inlined!(|new: V, _, _| of_a.times::<T>(new)));
            } else if overlaps && !a.is_conjugated() {
                sweep::<T, V, true>(a, c, inlined!(|new: V, _, _| new));
            } else {
                sweep::<T, V, false>(a, c, inlined!(|new: V, old: *const T, count: usize| {
                    let new = match (alpha == T::ONE, a.is_conjugated()) {
                        (true, false) => new,
                        (true, true) => new.neg_odd(),
                        (false, _) => of_a.times::<T>(new),
                    };
                    if beta == T::ZERO { new } else { of_c.times_plus::<T>(load::<T, V>(old, count), new) }
                }));
            }
        }
    }
}

/// `combine` is given a run of a column of A, and the address and the length of that run in C.
#[inline(always)]
unsafe fn sweep<T: Scalar, V: Vector<Elem = T::Real>, const OVERLAPS: bool>(
    a: MatRef<'_, T>,
    c: MatRef<'_, T>,
    combine: impl Fn(V, *const T, usize) -> V + Copy,
) {
    let Habits { band, near_bytes, prefetches_c } = const { Habits::of::<V>() };
    let (side, is_far) = (width::<T, V>(), c.rows() * c.cols() * size_of::<T>() > near_bytes);
    let strides = (a.row_stride(), c.col_stride());
    for band in blocks(0..c.rows(), band) {
        for cols in blocks(0..c.cols(), side) {
            let col = if OVERLAPS { cols.end - side } else { cols.start };
            let (source, target) = (a.ptr_at(0, col), c.ptr_at(0, col).cast_mut());
            for rows in blocks(band.clone(), side) {
                let row = if OVERLAPS { rows.end - side } else { rows.start };
                let (source, target) = (source.wrapping_offset(row as isize * strides.0), target.wrapping_add(row));
                for line in 0..if is_far { side as isize } else { 0 } {
                    prefetch(source.wrapping_offset(line * strides.0).wrapping_add(2 * side));
                    if prefetches_c {
                        prefetch(target.wrapping_offset((side as isize + line) * strides.1));
                    }
                }
                // SAFETY: the caller's promise.
                unsafe {
                    if OVERLAPS || (rows.len(), cols.len()) == (side, side) {
                        square(source, target, strides, (side, side), combine);
                    } else {
                        square(source, target, strides, (rows.len(), cols.len()), combine);
                    }
                }
            }
        }
    }
}

#[inline(always)]
unsafe fn load<T: Scalar, V: Vector<Elem = T::Real>>(source: *const T, count: usize) -> V {
    // SAFETY: the caller's promise that so many elements are readable.
    unsafe {
        if count == width::<T, V>() {
            V::load(source.cast())
        } else {
            V::load_first(source.cast(), count * parts::<T>())
        }
    }
}

#[inline(always)]
unsafe fn square<T: Scalar, V: Vector<Elem = T::Real>>(
    source: *const T,
    mut target: *mut T,
    strides: (isize, isize),
    (rows, cols): (usize, usize),
    combine: impl Fn(V, *const T, usize) -> V,
) {
    let mut storage = [V::zero(); MAX_LANES];
    let vectors = &mut storage[..width::<T, V>()];
    // SAFETY: only the elements of the square are touched.
    unsafe {
        if (rows, cols) == (vectors.len(), vectors.len()) {
            V::load_transposed(source.cast(), strides.0 * parts::<T>() as isize, vectors, parts::<T>());
        } else {
            for (i, vector) in vectors.iter_mut().enumerate() {
                if i < rows {
                    *vector = load::<T, V>(source.offset(i as isize * strides.0), cols);
                }
            }
            V::transpose(vectors, parts::<T>());
        }
        for (j, vector) in vectors.iter().enumerate() {
            if j < cols {
                let vector = combine(*vector, target, rows);
                if rows == width::<T, V>() {
                    vector.store(target.cast());
                } else {
                    vector.store_first(target.cast(), rows * parts::<T>());
                }
                target = target.wrapping_offset(opaque(strides.1));
            }
        }
    }
}
