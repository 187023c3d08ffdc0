//! `A x`: a strip of rows stays in registers while the columns go by.

use std::ops::Range;

use super::signs::{Conjugation, Signs};
use crate::cpu::lanes::{Strided, ones, parts, width};
use crate::matrix::{Columns, Scalar};
use crate::simd::entries::entries;
use crate::simd::{Vector, inlined};

/// Vectors in a strip: their lanes must fit the 64 bits of a window.
const TALLEST: usize = 4;
/// Columns that a tall matrix is read by at once: as many streams as the prefetchers follow.
const GROUP: usize = 16;

entries! {
    /// Writes `A x` to `sums`, which must have room for whole vectors. The operands must be readable.
    pub unsafe fn product<T, V>(a: &Columns<T>, x: Strided<T>, sums: *mut T, conjugation: Conjugation) {
        let (signs, width) = (Signs::<V>::new::<T>(conjugation), width::<T, V>());
        let (a, sums) = (*a, sums.cast::<T::Real>());
        // In a narrow band, most of a tall strip would be masked off.
        let tallest = if a.below + a.above < (2 * width) as isize { width } else { TALLEST * width };
        let height = a.height();
        let is_grouped = height > 2 * TALLEST * width && a.cols > GROUP && a.cols * height > (32 << 10) / size_of::<T>();
        let mut cols = 0..if is_grouped { GROUP } else { a.cols };
        let mut rows = 0..a.rows;
        loop {
            while rows.start < rows.end {
                let end = rows.end.min(rows.start + tallest);
                let strip = Strip { a, x, rows: rows.start..end, cols: cols.clone(), sums, signs };
                // SAFETY: the caller's promise.
                unsafe {
                    match (end - rows.start - 1) / width {
                        0 => strip.run::<1>(),
                        1 => strip.run::<2>(),
                        2 => strip.run::<3>(),
                        _ => strip.run::<TALLEST>(),
                    }
                }
                rows.start = end;
            }
            if cols.end == a.cols {
                return;
            }
            cols = cols.end..a.cols.min(cols.end + GROUP);
            rows = a.rows_of(cols.clone());
            rows = rows.start - rows.start % width..a.rows.min(rows.end.next_multiple_of(width));
        }
    }
}

/// What some columns give to some rows. The columns from 0 overwrite the sums, and later ones add to them.
struct Strip<T: Scalar, V> {
    a: Columns<T>,
    x: Strided<T>,
    rows: Range<usize>,
    cols: Range<usize>,
    sums: *mut T::Real,
    signs: Signs<V>,
}

impl<T: Scalar, V: Vector<Elem = T::Real>> Strip<T, V> {
    /// `N` is the number of vectors that the rows take.
    #[inline(always)]
    unsafe fn run<const N: usize>(self) {
        let Self { a, x, rows, cols, sums, signs } = self;
        let parts = parts::<T>();
        // Columns take turns among this many sets of sums, so that several multiply-adds are always under way.
        let sets = const { if T::IS_COMPLEX { 1 + (N == 1) as usize } else { 2 + 2 * (N == 1) as usize } };
        // [set][vector][part of x]
        let mut partial = [[[V::zero(); 2]; N]; 4];

        let (some, all) = (a.cols_of(rows.clone()), a.cols_across(rows.clone()));
        let (mut j, end) = (some.start.max(cols.start), some.end.min(cols.end));
        let (mut column, mut step, mut x) = (a.ptr_at(rows.start, j), a.step_after(j), x.skip(j));
        let row_bits = u64::MAX >> (64 - (rows.end - rows.start) * parts);
        let last = V::mask_from_bits((row_bits >> ((N - 1) * V::LANES)) as u32);
        // The last column that reaches the strip's first row.
        let topmost = rows.start as isize + a.above;

        while j < end {
            let is_inside = all.contains(&j);
            let stop = end.min(if is_inside {
                all.end
            } else if j < all.start {
                all.start
            } else {
                end
            });
            let mut left = stop - j;
            let mut next = inlined!(|| {
                let current = (column.cast::<T::Real>(), x.lanes());
                (column, step, x) = (column.wrapping_offset(step), step + a.curve, x.skip(1));
                current
            });
            if is_inside {
                'inside: loop {
                    for set in &mut partial[..sets] {
                        let (column, x) = next();
                        for (v, sums) in set.iter_mut().enumerate() {
                            // SAFETY: every row of the strip is in this column.
                            unsafe {
                                let at = column.add(v * V::LANES);
                                let entries = if v + 1 < N { V::load(at) } else { V::load_masked(at, last) };
                                for (part, sum) in sums[..parts].iter_mut().enumerate() {
                                    *sum = entries.mul_add(V::splat(*x.add(part)), *sum);
                                }
                            }
                        }
                        left -= 1;
                        if left == 0 {
                            break 'inside;
                        }
                    }
                }
            } else {
                // The lanes that the column holds. They slide down by an element for each column.
                let mut top = j as isize - topmost;
                let bottom = (top + a.above + a.below + 1) as usize * parts;
                let mut window = u64::MAX << (top.max(0) as usize * parts) & u64::MAX >> (64 - bottom.min(64));
                'edge: loop {
                    for set in &mut partial[..sets] {
                        let (column, x) = next();
                        for (v, sums) in set.iter_mut().enumerate() {
                            let mask = V::mask_from_bits(((window & row_bits) >> (v * V::LANES)) as u32);
                            // SAFETY: the mask has only rows that are in this column.
                            unsafe {
                                let entries = V::load_masked(column.wrapping_add(v * V::LANES), mask);
                                for (part, sum) in sums[..parts].iter_mut().enumerate() {
                                    *sum = entries.mul_add_masked(V::splat(*x.add(part)), *sum, mask);
                                }
                            }
                        }
                        window = (window << parts) + u64::from(top < 0) * ones(parts);
                        (top, left) = (top + 1, left - 1);
                        if left == 0 {
                            break 'edge;
                        }
                    }
                }
            }
            j = stop;
        }

        for v in 0..N {
            let total = inlined!(|part: usize| match sets {
                1 => partial[0][v][part],
                2 => partial[0][v][part].add(partial[1][v][part]),
                _ => partial[0][v][part].add(partial[1][v][part]).add(partial[2][v][part].add(partial[3][v][part])),
            });
            let product = signs.join::<T>(total(0), total(1));
            // SAFETY: the sums have room for whole vectors.
            unsafe {
                let at = sums.add(rows.start * parts + v * V::LANES);
                if cols.start == 0 { product } else { product.add(V::load(at)) }.store(at);
            }
        }
    }
}
