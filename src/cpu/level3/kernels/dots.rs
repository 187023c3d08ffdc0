//! A product as dot products, with the lanes along k: for thin results of operands that are contiguous that way.

use std::mem::MaybeUninit;

use super::{Geometry, MAX_DOT_COLUMNS, first_elements, load, opaque, reread, signs, unroll, vectorised};
use crate::cpu::lanes::add_lanes;
use crate::cpu::level3::job::plus_scaled;
use crate::matrix::{Scalar, Uplo};
use crate::simd::{MAX_LANES, Vector, inlined, prefetch};

/// Rows of a full tile of dot products. The last tile may have half as many.
pub const DOT_ROWS: usize = 4;

/// `C ← α A B + β C`, for rows of A and the kernel's number of columns of B, each contiguous and readable.
pub struct Dots<T> {
    /// At least one.
    pub rows: usize,
    pub depth: usize,
    pub a: *const T,
    pub a_row: isize,
    /// From each element of A that is read to one that will be wanted soon, or zero.
    pub ahead: isize,
    pub conj_a: bool,
    pub b: *const T,
    pub b_col: isize,
    pub conj_b: bool,
    /// Writable.
    pub c: *mut T,
    pub c_row: isize,
    pub c_col: isize,
    pub alpha: T,
    pub beta: T,
    /// Set if only a triangle of C is touched.
    pub uplo: Option<Uplo>,
    /// The row in which the diagonal crosses the first column.
    pub diagonal: isize,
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
    let (mut first, mut a, mut c) = (0, d.a, d.c);
    // SAFETY: the caller's promise.
    unsafe {
        while first + DOT_ROWS / 2 < d.rows {
            tile::<V, T, DOT_ROWS, NR>(reread(d), first, a, c);
            let (d, step) = (reread(d), DOT_ROWS as isize);
            (first, a, c) = (first + DOT_ROWS, a.wrapping_offset(step * d.a_row), c.wrapping_offset(step * d.c_row));
        }
        if first < d.rows {
            tile::<V, T, { DOT_ROWS / 2 }, NR>(reread(d), first, a, c);
        }
    }
}

/// The tile that starts at row `first`, which lies at `a` and `c`. It may lack its last row.
#[inline(always)]
unsafe fn tile<V: Vector<Elem = T::Real>, T: Scalar, const MR: usize, const NR: usize>(
    d: &Dots<T>,
    first: usize,
    a: *const T,
    c: *mut T,
) {
    let lanes = const { Geometry::of::<V, T>().lanes };
    let (whole, is_full) = (d.depth - d.depth % lanes, first + MR <= d.rows);
    let (mut rows, mut cols) = ([a; DOT_ROWS], [d.b; MAX_DOT_COLUMNS]);
    // A missing row repeats the first.
    unroll!(i in [1 2 3], MR => if i + 1 < MR || is_full { rows[i] = rows[i - 1].wrapping_offset(d.a_row) });
    unroll!(j in [1 2 3], NR => cols[j] = cols[j - 1].wrapping_offset(d.b_col));

    let (mut sums, mut p) = ([[V::zero(); MAX_DOT_COLUMNS]; DOT_ROWS], 0);
    // SAFETY: the caller's promise.
    unsafe {
        while d.ahead != 0 && p < whole {
            unroll!(i in [0 1 2 3], MR => prefetch(rows[i].add(p).wrapping_offset(d.ahead)));
            add::<V, T, MR, NR>(&mut sums, rows, cols, p, None);
            p += lanes;
        }
        while p < whole {
            add::<V, T, MR, NR>(&mut sums, rows, cols, p, None);
            p += lanes;
        }
        if whole < d.depth {
            add::<V, T, MR, NR>(&mut sums, rows, cols, whole, Some(first_elements::<V, T>(d.depth - whole)));
        }
        let (d, mut terms) = (reread(d), MaybeUninit::<[T; DOT_ROWS * MAX_DOT_COLUMNS]>::uninit());
        let (terms, is_rectangle) = (terms.as_mut_ptr().cast::<T>(), d.uplo.is_none());
        if is_rectangle && is_full && d.c_row == 1 {
            fold::<V, T, MR, NR, true>(&sums, d, terms.cast());
            return update_lines::<T, NR, MR>(terms, d.beta, c, d.c_col, true);
        }
        fold::<V, T, MR, NR, false>(&sums, d, terms.cast());
        if is_rectangle && d.c_col == 1 {
            update_lines::<T, MR, NR>(terms, d.beta, c, d.c_row, is_full);
        } else {
            update_elements::<T, MR, NR>(d, opaque(terms), first, c, is_full);
        }
    }
}

#[inline(always)]
unsafe fn add<V: Vector<Elem = T::Real>, T: Scalar, const MR: usize, const NR: usize>(
    sums: &mut Sums<V>,
    rows: [*const T; DOT_ROWS],
    cols: [*const T; MAX_DOT_COLUMNS],
    p: usize,
    mask: Option<V::Mask>,
) {
    let mut b = [V::zero(); MAX_DOT_COLUMNS];
    // SAFETY: the caller's promise.
    unsafe {
        unroll!(real in [0 1 2 3], NR * T::PRECISION.parts() => {
            let is_crosswise = T::IS_COMPLEX && real % 2 == 1;
            b[real] = match is_crosswise {
                true => b[real & !1].swap_pairs(),
                false => load(cols[real / T::PRECISION.parts()].add(p), mask),
            };
        });
        unroll!(i in [0 1 2 3], MR => {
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

/// Writes `α A B` by rows or by columns, in whole vectors.
#[inline(always)]
unsafe fn fold<V: Vector<Elem = T::Real>, T: Scalar, const MR: usize, const NR: usize, const BY_COLUMNS: bool>(
    sums: &Sums<V>,
    d: &Dots<T>,
    terms: *mut T::Real,
) {
    let (parts, columns) = (T::PRECISION.parts(), NR * T::PRECISION.parts());
    let part_signs = [signs::<V>(false, d.conj_a == d.conj_b), signs::<V>(d.conj_b, d.conj_a)];
    let mut all = [V::zero(); MAX_LANES];
    unroll!(i in [0 1 2 3], MR => unroll!(real in [0 1 2 3], NR * T::PRECISION.parts() => {
        let sum = sums[i][real];
        let place = if BY_COLUMNS { (real / parts * MR + i) * parts + real % parts } else { i * columns + real };
        all[place] = if T::IS_COMPLEX { sum.flip_signs(part_signs[real % 2]) } else { sum };
    }));
    let all = add_lanes(all, MR * columns);
    let (re, im) = (V::splat(d.alpha.re()), V::splat(d.alpha.im()));
    unroll!(v in 0..(MR * NR * T::PRECISION.parts()).div_ceil(V::LANES) => {
        let sums = all[v * V::LANES];
        // A real α scales each part alone, so that an infinite part meets no zero.
        let term = if d.alpha.im() == T::Real::ZERO { sums.mul(re) } else { sums.mul_complex(re, im) };
        // SAFETY: the caller's promise of room.
        unsafe { term.store(terms.add(v * V::LANES)) }
    });
}

/// `C ← terms + β C` on contiguous lines, perhaps without the last. The compiler makes a short vector of each.
#[inline(always)]
unsafe fn update_lines<T: Scalar, const LINES: usize, const LENGTH: usize>(
    terms: *const T,
    beta: T,
    mut line: *mut T,
    stride: isize,
    has_last: bool,
) {
    let mut update = inlined!(|beta: T| {
        unroll!(i in [0 1 2 3], LINES => if i + 1 < LINES || has_last {
            let mut new = [T::ZERO; LENGTH];
            // SAFETY: the caller's promise.
            unsafe {
                unroll!(j in [0 1 2 3], LENGTH => new[j] = plus_scaled(*terms.add(i * LENGTH + j), line.add(j), beta));
                line.cast::<[T; LENGTH]>().write(new);
            }
            line = line.wrapping_offset(stride);
        })
    });
    if beta == T::ZERO { update(T::ZERO) } else { update(beta) }
}

/// The same for any tile.
#[inline(always)]
unsafe fn update_elements<T: Scalar, const MR: usize, const NR: usize>(
    d: &Dots<T>,
    terms: *const T,
    first: usize,
    mut row: *mut T,
    is_full: bool,
) {
    let &Dots { c_row, c_col, beta, .. } = d;
    // With this sign, an element's distance below the diagonal is its depth inside the triangle.
    let sign = d.uplo.map_or(0, |uplo| if uplo == Uplo::Lower { 1 } else { -1 });
    let below = first as isize - d.diagonal;
    for i in 0..MR - usize::from(!is_full) {
        unroll!(j in [0 1 2 3], NR => if (below + i as isize - j as isize) * sign >= 0 {
            let element = row.wrapping_offset(j as isize * c_col);
            // SAFETY: the caller's promise.
            unsafe { *element = plus_scaled(*terms.add(i * NR + j), element, beta) };
        });
        row = opaque(row.wrapping_offset(c_row)).cast_mut();
    }
}
