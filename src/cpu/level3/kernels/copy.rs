//! Filling panels from a matrix with contiguous columns.

use super::transfer::{Transfer, at_most, conjugated, each_vector};
use super::{Geometry, first_elements, load, opaque, reread, store, unroll, vectorised};
use crate::cpu::split::blocks;
use crate::matrix::Scalar;
use crate::simd::{Vector, prefetch};

/// Columns that are read side by side: few enough for the hardware to follow each.
const GROUP: usize = 8;

pub unsafe fn copy<V: Vector, T: Scalar>(t: &Transfer<T>) {
    let geometry @ Geometry { lanes, .. } = const { Geometry::of::<V, T>() };
    // SAFETY: the caller's promise.
    unsafe {
        match geometry.vectors(t.width) {
            _ if t.rows < t.width || 2 * t.width < lanes => copy_any::<V, T>(t),
            1 if t.width < lanes => vectorised!(V, copy_panels::<V, T, 0>(t)),
            1 => vectorised!(V, copy_panels::<V, T, 1>(t)),
            2 => vectorised!(V, copy_panels::<V, T, 2>(t)),
            3 => vectorised!(V, copy_panels::<V, T, 3>(t)),
            _ => copy_any::<V, T>(t),
        }
    }
}

#[inline(always)]
unsafe fn copy_any<V: Vector, T: Scalar>(t: &Transfer<T>) {
    // SAFETY: the caller's promise.
    vectorised!(V, unsafe { run_copy::<V, T>(t) });
}

/// For panels so many vectors wide, where none stands for two halves. The last may overlap the one before it.
#[inline(always)]
unsafe fn copy_panels<V: Vector, T: Scalar, const VECTORS: usize>(t: &Transfer<T>) {
    let lanes = const { Geometry::of::<V, T>().lanes };
    let (count, last) = (t.rows / t.width, t.width - if VECTORS == 0 { lanes / 2 } else { lanes });
    for group in blocks(0..t.cols, GROUP) {
        let &Transfer { source_stride, target_col, conjugate, width, target_panel, .. } = reread(t);
        let ahead = if group.end < t.cols { GROUP as isize * source_stride } else { 0 };
        let mut corner = t.source.wrapping_offset(group.start as isize * source_stride);
        let mut panel = t.target.wrapping_offset(group.start as isize * target_col);
        for _ in 0..count {
            let (mut source, mut target) = (corner, panel);
            for _ in group.clone() {
                unroll!(v in [0 1 2], if VECTORS == 0 { 2 } else { VECTORS } => {
                    let row = if v + 1 == VECTORS || (VECTORS, v) == (0, 1) { last } else { v * lanes };
                    if v == 0 || const { Geometry::of::<V, T>().is_wide() && VECTORS > 1 } {
                        prefetch(source.wrapping_add(row).wrapping_offset(ahead));
                    }
                    // SAFETY: the caller's promise.
                    unsafe {
                        if VECTORS == 0 {
                            let half = V::load_piece(source.add(row).cast(), V::LANES / 2);
                            conjugated::<V, T>(half, conjugate).store_piece(target.add(row).cast(), V::LANES / 2);
                        } else {
                            store(conjugated::<V, T>(load(source.add(row), None), conjugate), target.add(row), None);
                        }
                    }
                });
                (source, target) = (opaque(source.wrapping_offset(source_stride)), target.wrapping_offset(target_col));
            }
            (corner, panel) = (corner.wrapping_add(width), panel.wrapping_add(target_panel));
        }
    }
    let done = count * t.width;
    if done < t.rows {
        let (source, target) = (t.source.wrapping_add(done), t.target.wrapping_add(count * t.target_panel));
        // SAFETY: the caller's promise.
        unsafe { copy_any::<V, T>(&Transfer { rows: t.rows - done, source, target, ..*t }) };
    }
}

#[inline(always)]
unsafe fn run_copy<V: Vector, T: Scalar>(t: &Transfer<T>) {
    for group in 0..t.cols.div_ceil(GROUP) {
        let (first, cols) = ((group * GROUP) as isize, GROUP.min(t.cols - group * GROUP));

        each_vector!(t, |row, rows, target, room| {
            let t @ &Transfer { source_stride, target_col, conjugate, .. } = reread(t);
            let ahead = if (group + 1) * GROUP < t.cols { GROUP as isize * source_stride } else { 0 };
            let source = t.source.wrapping_offset(first * source_stride).wrapping_add(row);
            let target = target.wrapping_offset(first * target_col);
            macro_rules! columns {
                ($count:expr, $read:expr, $write:expr) => {
                    for col in 0..$count as isize {
                        let source = opaque(source.wrapping_offset(col * source_stride));
                        prefetch(source.wrapping_offset(ahead));
                        // SAFETY: the caller's promise.
                        unsafe {
                            let value = conjugated::<V, T>(load(source, $read), conjugate);
                            store(value, target.offset(col * target_col), $write);
                        }
                    }
                };
            }
            match (at_most::<V, T>(rows), at_most::<V, T>(room)) {
                (None, _) if cols == GROUP => columns!(GROUP, None, None),
                (_, None) => columns!(cols, Some(first_elements::<V, T>(rows)), None),
                (_, Some(write)) => columns!(cols, Some(first_elements::<V, T>(rows)), Some(write)),
            }
        });
    }
}
