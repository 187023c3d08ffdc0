//! `A x`: a strip of rows stays in registers while the columns go by.

use std::ops::Range;

use super::signs::{Conjugation, Signs};
use crate::cpu::lanes::{Path, Strided, ones, parts, width};
use crate::matrix::{Columns, Scalar};
use crate::simd::entries::entries;
use crate::simd::{Vector, inlined, opaque};

/// Vectors in a strip: their lanes must fit the 64 bits of a window.
const TALLEST: usize = 4;

/// Whether this kernel beats the panels, which read a tall matrix in fewer streams.
#[inline(always)]
pub fn suit<T>(a: &Columns<T>) -> bool {
    a.height() * size_of::<T>() <= 1 << 10
}

entries! {
    /// Writes `A x` to `sums`, which must have room for whole vectors. The operands must be readable.
    pub unsafe fn product<T, V>(a: &Columns<T>, x: Strided<T>, sums: *mut T, conjugation: Conjugation) {
        let (signs, width) = (Signs::<V>::new::<T>(conjugation), width::<T, V>());
        let (a, sums) = (*a, sums.cast::<T::Real>());
        // In a narrow band, most of a tall strip would be masked off.
        let tallest = if a.below + a.above < (2 * width) as isize { width } else { TALLEST * width };
        let mut start = 0;
        while start < a.rows {
            let end = a.rows.min(start + tallest);
            let strip = Strip { a, x, rows: start..end, sums, signs };
            // SAFETY: the caller's promise.
            unsafe {
                match (end - start - 1) / width {
                    0 => strip.run::<1>(),
                    1 => strip.run::<2>(),
                    2 => strip.run::<3>(),
                    _ => strip.run::<TALLEST>(),
                }
            }
            start = opaque(end as isize) as usize;
        }
    }
}

/// The rows of a few vectors.
struct Strip<T: Scalar, V> {
    a: Columns<T>,
    x: Strided<T>,
    rows: Range<usize>,
    sums: *mut T::Real,
    signs: Signs<V>,
}

impl<T: Scalar, V: Vector<Elem = T::Real>> Strip<T, V> {
    /// `N` is the number of vectors that the rows take.
    #[inline(always)]
    unsafe fn run<const N: usize>(self) {
        let Self { a, x, rows, sums, signs } = self;
        let parts = parts::<T>();
        // Columns take turns among this many sets of sums, so that several multiply-adds are always under way.
        let sets = const { if T::IS_COMPLEX { 1 + (N == 1) as usize } else { 2 + 2 * (N == 1) as usize } };
        // [set][vector][part of x]
        let mut partial = [[[V::zero(); 2]; N]; 4];

        let (first, last_row) = (rows.start as isize, rows.end as isize - 1);
        // The columns from `lowest` reach the strip's last row, and those up to `topmost` its first.
        let (lowest, topmost) = (last_row - a.below, first + a.above);
        let mut j = (first - a.below).max(0);
        let end = (last_row + a.above + 1).min(a.cols as isize);
        let (mut path, mut x) = (Path::along_row(&a, rows.start, j as usize), x.skip(j as usize));
        let row_bits = u64::MAX >> (64 - (rows.end - rows.start) * parts);
        let last = V::mask_from_bits((row_bits >> ((N - 1) * V::LANES)) as u32);

        while j < end {
            let is_inside = lowest <= j && j <= topmost;
            let stop = match () {
                () if is_inside => end.min(topmost + 1),
                () if j < lowest && lowest <= topmost => end.min(lowest),
                () => end,
            };
            let mut left = stop - j;
            let mut next = inlined!(|| {
                let current = (path.advance().cast::<T::Real>(), x.lanes());
                x = x.skip(1);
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
                let mut top = j - topmost;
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

        let [first, second, third, fourth] = &partial;
        for (v, first) in first.iter().enumerate() {
            let total = inlined!(|part: usize| match sets {
                1 => first[part],
                2 => first[part].add(second[v][part]),
                _ => first[part].add(second[v][part]).add(third[v][part].add(fourth[v][part])),
            });
            let product = signs.join::<T>(total(0), total(1));
            // SAFETY: the sums have room for whole vectors.
            unsafe { product.store(sums.add(rows.start * parts + v * V::LANES)) };
        }
    }
}
