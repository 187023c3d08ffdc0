//! A product as dot products, with the lanes along k: for thin results of operands that are contiguous that way.

use super::{Geometry, MAX_DOT_COLUMNS, first_elements, load, reread, signs, unroll, vectorised};
use crate::matrix::Scalar;
use crate::simd::{MAX_LANES, Vector, prefetch};

/// Rows of a tile of dot products.
pub const DOT_ROWS: usize = 4;

/// Rows of A and the kernel's number of columns of B, each contiguous and readable.
pub struct Dots<T> {
    pub rows: usize,
    pub depth: usize,
    pub a: *const T,
    pub a_row: isize,
    /// From each element of A that is read to one that will be wanted soon.
    pub ahead: Option<isize>,
    pub conj_a: bool,
    pub b: *const T,
    pub b_col: isize,
    pub conj_b: bool,
    /// Receives `A B` with its rows contiguous. It has room for whole tiles, and then a vector.
    pub out: *mut T,
}

/// By row, then real column. A complex product takes two: part by part, and crosswise.
type Sums<V> = [[V; MAX_DOT_COLUMNS]; DOT_ROWS];

pub unsafe fn dots<V: Vector<Elem = T::Real>, T: Scalar, const NR: usize>(dots: &Dots<T>) {
    if const { NR <= Geometry::of::<V, T>().dot_columns } {
        // SAFETY: the caller's promise.
        vectorised!(V, unsafe { run::<V, T, NR>(dots) });
    }
}

#[inline(always)]
unsafe fn run<V: Vector<Elem = T::Real>, T: Scalar, const NR: usize>(d: &Dots<T>) {
    let lanes = const { Geometry::of::<V, T>().lanes };
    let whole = d.depth - d.depth % lanes;
    for tile in 0..d.rows.div_ceil(DOT_ROWS) {
        let (first, d) = (tile * DOT_ROWS, reread(d));
        // Rows past the end repeat the last.
        let mut a = [d.a; DOT_ROWS];
        unroll!(i in [0 1 2 3], DOT_ROWS => a[i] = d.a.wrapping_offset((first + i).min(d.rows - 1) as isize * d.a_row));

        let mut sums = [[V::zero(); MAX_DOT_COLUMNS]; DOT_ROWS];
        // SAFETY: the caller's promise.
        unsafe {
            let mut p = 0;
            if let Some(ahead) = d.ahead {
                while p < whole {
                    unroll!(i in [0 1 2 3], DOT_ROWS => prefetch(a[i].add(p).wrapping_offset(ahead)));
                    add::<V, T, NR>(&mut sums, d, a, p, None);
                    p += lanes;
                }
            }
            while p < whole {
                add::<V, T, NR>(&mut sums, d, a, p, None);
                p += lanes;
            }
            if whole < d.depth {
                add::<V, T, NR>(&mut sums, d, a, whole, Some(first_elements::<V, T>(d.depth - whole)));
            }
            write::<V, T, NR>(&sums, d, d.out.add(first * NR).cast());
        }
    }
}

#[inline(always)]
unsafe fn add<V: Vector<Elem = T::Real>, T: Scalar, const NR: usize>(
    sums: &mut Sums<V>,
    d: &Dots<T>,
    rows: [*const T; DOT_ROWS],
    p: usize,
    mask: Option<V::Mask>,
) {
    let mut b = [V::zero(); MAX_DOT_COLUMNS];
    // SAFETY: the caller's promise.
    unsafe {
        unroll!(real in [0 1 2 3], NR * T::PRECISION.parts() => {
            let column: V = load(d.b.offset((real / T::PRECISION.parts()) as isize * d.b_col).add(p), mask);
            b[real] = if T::IS_COMPLEX && real % 2 == 1 { column.swap_pairs() } else { column };
        });
        unroll!(i in [0 1 2 3], DOT_ROWS => {
            // Pinned, or the compiler would read it again for each column.
            let a = load::<V, T>(rows[i].add(p), mask).pinned();
            unroll!(real in [0 1 2 3], NR * T::PRECISION.parts() => {
                sums[i][real] = a.mul_add(b[real], sums[i][real]).pinned();
            });
            // Still wanted here, or the last sum would take its register, and the sums would rotate and spill.
            a.pinned();
        });
    }
}

/// Adds up the lanes of all the sums together, by a transpose that halves the number of vectors in each round.
#[inline(always)]
unsafe fn write<V: Vector<Elem = T::Real>, T: Scalar, const NR: usize>(sums: &Sums<V>, d: &Dots<T>, out: *mut T::Real) {
    let columns = NR * T::PRECISION.parts();
    let part_signs = [signs::<V>(false, d.conj_a == d.conj_b), signs::<V>(d.conj_b, d.conj_a)];
    let mut all = [V::zero(); MAX_LANES];
    unroll!(i in [0 1 2 3], DOT_ROWS => unroll!(real in [0 1 2 3], NR * T::PRECISION.parts() => {
        let sum = sums[i][real];
        all[i * columns + real] = if T::IS_COMPLEX { sum.flip_signs(part_signs[real % 2]) } else { sum };
    }));
    let mut count = DOT_ROWS * columns;
    unroll!(round in [0 1 2 3], V::LANES.ilog2() => {
        unroll!(pair in 0..MAX_LANES / 2 => if 2 * pair < count {
            let (evens, odds) = all[2 * pair].exchange(all[(2 * pair + 1).min(count - 1)], 1 << round);
            all[pair] = evens.add(odds);
        });
        count = count.div_ceil(2);
    });
    // SAFETY: the caller's promise of room.
    unroll!(v in 0..MAX_LANES / 2 => if v < count { unsafe { all[v].store(out.add(v * V::LANES)) } });
}
