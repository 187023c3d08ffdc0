//! A factor of a product, and the panels in which the kernels read it. All structure ends here.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::kernels::{Kernels, MAX_COLUMNS, Mirror, Transfer};
use crate::cpu::split::blocks;
use crate::matrix::{Layout, MatRef, Scalar, Uplo};
use crate::problem::{Half, Symmetry};
use crate::simd::MAX_LANES;

/// A matrix whose columns are numbered by k.
#[derive(Clone, Copy)]
pub struct Factor<'a, T> {
    pub view: MatRef<'a, T>,
    /// Set if only a triangle is stored.
    pub half: Option<Half>,
}

/// A block of a factor, cut into panels of equally many rows. Distances are in elements.
#[derive(Clone, Copy)]
pub struct Panels<T> {
    pub start: *const T,
    /// From one row to the next within a panel.
    pub row: isize,
    /// From one k to the next.
    pub step: isize,
    /// From one panel to the next.
    pub next: isize,
    pub conjugated: bool,
    pub is_packed: bool,
}

impl<T: Scalar> Panels<T> {
    /// A view, read where it lies.
    #[inline(always)]
    pub fn in_place(view: MatRef<'_, T>, row: usize, depth: usize, width: usize) -> Self {
        let (start, row, step) = (view.ptr_at(row, depth), view.row_stride(), view.col_stride());
        Self { start, row, step, next: row * width as isize, conjugated: view.is_conjugated(), is_packed: false }
    }

    /// What [`Factor::pack`] writes: one panel after another, each with contiguous columns.
    #[inline(always)]
    pub fn packed(start: *const T, width: usize, depth: usize) -> Self {
        Self { start, row: 1, step: width as isize, next: (width * depth) as isize, conjugated: false, is_packed: true }
    }
}

/// Whether a vector can be read down a column.
#[inline(always)]
pub fn has_contiguous_columns<T: Scalar>(view: MatRef<'_, T>) -> bool {
    view.row_stride() == 1 || view.rows() == 1
}

impl<'a, T: Scalar> Factor<'a, T> {
    #[inline(always)]
    pub fn general(view: MatRef<'a, T>) -> Self {
        Self { view, half: None }
    }

    /// Packs a block into panels of `width` rows.
    ///
    /// # Safety
    /// `target` must have room for whole panels. If the factor is symmetric, each range must start at a multiple of
    /// `width`, and end at one or at the factor's end.
    #[inline(always)]
    pub unsafe fn pack(
        &self,
        kernels: &Kernels<T>,
        rows: &Range<usize>,
        depth: &Range<usize>,
        width: usize,
        target: *mut T,
    ) -> Panels<T> {
        let target = Packing::panels(kernels, target, width, depth.len());
        // SAFETY: the caller's promise.
        unsafe {
            match self.half {
                None => target.copy(self.view, rows.clone(), depth.clone()),
                Some(half) if self.view.rows() <= width => target.mirror_any(self.view, half),
                Some(half) => Packing { ..target }.complete(&self.view, half, rows, depth),
            }
        }
        Panels::packed(target.start, width, depth.len())
    }
}

/// Writable panels of `width` rows, with contiguous columns `col` apart.
#[derive(Clone, Copy)]
pub struct Packing<'k, T> {
    pub kernels: &'k Kernels<T>,
    pub start: *mut T,
    pub width: usize,
    pub col: isize,
    /// From one panel to the next.
    pub panel: usize,
}

impl<'k, T: Scalar> Packing<'k, T> {
    /// Panels without gaps.
    #[inline(always)]
    pub fn panels(kernels: &'k Kernels<T>, start: *mut T, width: usize, depth: usize) -> Self {
        Self { kernels, start, width, col: width as isize, panel: width * depth }
    }

    /// Fills the panels with a block of a general matrix.
    #[inline(always)]
    pub unsafe fn copy(&self, view: MatRef<'_, T>, rows: Range<usize>, cols: Range<usize>) {
        let (kernel, source_stride) = match (view.row_stride(), view.col_stride()) {
            (1, stride) => (self.kernels.copy, stride),
            (stride, 1) => (self.kernels.transpose, stride),
            // SAFETY: the caller's promise.
            _ => return unsafe { Self { ..*self }.gather(view.block(rows, cols), None) },
        };
        let transfer = Transfer {
            rows: rows.len(),
            cols: cols.len(),
            source: view.ptr_at(rows.start, cols.start),
            source_stride,
            conjugate: view.is_conjugated(),
            target: self.start,
            width: self.width,
            target_col: self.col,
            target_panel: self.panel,
            beta: T::ZERO,
        };
        // SAFETY: the caller's promise.
        unsafe { kernel(&transfer) }
    }

    /// For reversed views, which only the recovery from a GPU's fault brings.
    #[cold]
    unsafe fn gather(self, view: MatRef<'_, T>, half: Option<Half>) {
        for (i, j) in (0..view.rows()).flat_map(|i| (0..view.cols()).map(move |j| (i, j))) {
            let element = match half {
                Some(Half { symmetry: Symmetry::Hermitian, .. }) if i == j => T::from_real(view.get(i, j).re()),
                Some(Half { uplo, symmetry }) if (i >= j) != (uplo == Uplo::Lower) => symmetry.mirror(view).get(i, j),
                _ => view.get(i, j),
            };
            // SAFETY: the caller's promise.
            unsafe {
                *self.start.add(i / self.width * self.panel + i % self.width).offset(j as isize * self.col) = element
            };
        }
    }

    /// Fills the panels with a block of a matrix of which one triangle is stored.
    unsafe fn complete(&self, &view: &MatRef<'_, T>, half: Half, rows: &Range<usize>, cols: &Range<usize>) {
        let image = half.symmetry.mirror(view);
        let (lower, upper) = if half.uplo == Uplo::Lower { (view, image) } else { (image, view) };
        let at = |row: usize, col: usize| Self {
            start: self.start.wrapping_add((row - rows.start) * cols.len() + (col - cols.start) * self.width),
            ..*self
        };
        let copy = |view, rows: Range<usize>, cols: Range<usize>| {
            if !rows.is_empty() && !cols.is_empty() {
                // SAFETY: the caller's promise.
                unsafe { at(rows.start, cols.start).copy(view, rows, cols) }
            }
        };
        copy(upper, rows.start..rows.end.min(cols.start), cols.clone());
        for square in blocks(rows.start.max(cols.start)..rows.end.min(cols.end), self.width) {
            copy(lower, square.clone(), cols.start..square.start);
            let block = view.block(square.clone(), square.clone());
            // SAFETY: the caller's promise.
            unsafe { at(square.start, square.start).mirror_any(block, half) };
            copy(upper, square.clone(), square.end..cols.end);
        }
        copy(lower, rows.start.max(cols.end)..rows.end, cols.clone());
    }

    /// As [`mirror`](Self::mirror), also for a panel of B that is not whole vectors wide.
    #[inline(always)]
    unsafe fn mirror_any(&self, view: MatRef<'_, T>, half: Half) {
        let (order, width) = (view.rows(), self.kernels.geometry.padded(self.width));
        let mut square = MaybeUninit::<[T; MAX_LANES * MAX_COLUMNS]>::uninit();
        let start = square.as_mut_ptr().cast::<T>();
        // SAFETY: the caller's promise, and the array holds a square as wide as any tile.
        unsafe {
            if width == self.width {
                return self.mirror(view, half);
            }
            Self::panels(self.kernels, start, width, order).mirror(view, half);
            self.copy(MatRef::from_raw(start, order, order, Layout::ColMajor, width), 0..order, 0..order);
        }
    }

    /// Fills one panel with a square of which one triangle is stored. Its columns are `width` apart: whole vectors.
    #[inline(always)]
    pub unsafe fn mirror(&self, view: MatRef<'_, T>, half: Half) {
        let (order, target, width) = (view.rows(), self.start, self.width);
        let (source_col, is_mirrored) = match (view.row_stride(), view.col_stride()) {
            (1, stride) => (stride, false),
            (stride, 1) => (stride, true),
            // SAFETY: the caller's promise.
            _ => return unsafe { Self { ..*self }.gather(view.block(0..order, 0..order), Some(half)) },
        };
        // The matrix is its own mirror image, whose columns are contiguous if its rows are.
        let (source, is_hermitian) = (view.ptr_at(0, 0), half.symmetry == Symmetry::Hermitian);
        let conjugate = view.is_conjugated() != (is_mirrored && is_hermitian);
        let half = Half { uplo: if is_mirrored { half.uplo.flipped() } else { half.uplo }, ..half };
        // SAFETY: the caller's promise.
        unsafe { (self.kernels.mirror)(&Mirror { order, half, source, source_col, conjugate, target, width }) }
    }
}
