//! A matrix that is packed once, and the products that read its panels as they lie.
//!
//! It takes the place of B in the transposed product, whose panels the kernels expect from far away and prefetch. The
//! other factor is usually thin, and stays in L2.

use std::alloc;
use std::ops::Range;
use std::ptr::NonNull;

use super::cell::Cell;
use super::factor::{Packing, Panels, has_contiguous_columns};
use super::form::Shape;
use super::grid::Grid;
use super::job::Job;
use super::kernels::{Kernels, Lookahead};
use super::machine::l2_bytes;
use super::plan::team_size;
use super::sweep::{Direction, Sweep};
use crate::cpu::copies::team_for;
use crate::cpu::scratch::{self, HUGE_PAGE};
use crate::cpu::split::{blocks, even_block};
use crate::error::Error;
use crate::matrix::{MatRef, Scalar};
use crate::tensor::{MatrixLayout, TiledRef, Tiling};
use crate::threads;

/// The deepest panel. Two of them, and the other factor's rows of a tile, fit L1.
const DEPTH: usize = 192;
/// It suits the GPU's tiles too.
const DEPTH_UNIT: usize = 32;
/// The columns of a block of C that is summed in scratch: enough to repay packing the other factor, and whole panels.
const BUFFERED: usize = 480;

/// An m×k matrix in a block-linear layout, whose blocks are the kernels' panels.
pub struct PackedPanels<T: 'static> {
    kernels: &'static Kernels<T>,
    layout: MatrixLayout,
    start: NonNull<T>,
    allocation: alloc::Layout,
}

// SAFETY: it owns its elements, which nothing writes after `new`.
unsafe impl<T: Scalar> Send for PackedPanels<T> {}
// SAFETY: as above.
unsafe impl<T: Scalar> Sync for PackedPanels<T> {}

impl<T: Scalar> PackedPanels<T> {
    pub fn new(a: MatRef<'_, T>) -> Result<Self, Error> {
        let (kernels, m, k) = (super::kernels(), a.rows(), a.cols());
        let (nr, kc) = (kernels.geometry.nr, even_block(k, DEPTH, DEPTH_UNIT).max(1));
        let layout = Tiling::col_block_linear(nr, kc).packed(m, k)?;
        let bytes = layout.capacity().saturating_mul(size_of::<T>());
        let is_large = bytes >= 2 * HUGE_PAGE;
        let allocation = alloc::Layout::from_size_align(bytes.max(1), if is_large { HUGE_PAGE } else { 64 });
        let allocation = allocation.map_err(|_| Error::OutOfMemory { bytes })?;
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc(allocation) }).ok_or(Error::OutOfMemory { bytes })?;
        if is_large {
            // SAFETY: it is only advice, on memory that is ours.
            unsafe { libc::madvise(start.as_ptr().cast(), bytes, libc::MADV_HUGEPAGE) };
        }
        let packed = Self { kernels, layout, start: start.cast(), allocation };
        // Parts of about a megabyte.
        let height = BUFFERED * (DEPTH / kc);
        let down = m.div_ceil(height);
        threads::for_each(down * k.div_ceil(kc), team_for(bytes), |task| {
            let (row, depth) = (task % down * height, task / down * kc);
            let panels = Packing::panels(kernels, packed.at(row, depth), nr, kc);
            // SAFETY: the layout has room for whole panels, and the tasks' are disjoint.
            unsafe { panels.copy(a, row..m.min(row + height), depth..k.min(depth + kc)) }
        });
        Ok(packed)
    }

    pub fn layout(&self) -> MatrixLayout {
        self.layout
    }

    /// A part that is not empty, and starts at the corner of a panel.
    pub fn part(&self, rows: Range<usize>, depth: Range<usize>) -> TiledRef<'_, T> {
        let ([m, k], tiling) = (self.layout.sizes(), self.layout.tiling());
        assert!(rows.end <= m && depth.end <= k && rows.start % tiling.block[0] + depth.start % tiling.block[1] == 0);
        let layout = tiling.with_ld(rows.len(), depth.len(), self.layout.ld());
        // SAFETY: the elements are among those that `new` wrote.
        let part = layout.and_then(|layout| unsafe { TiledRef::from_raw(self.at(rows.start, depth.start), layout) });
        part.expect("a part of a layout is a layout")
    }

    fn at(&self, row: usize, depth: usize) -> *mut T {
        self.start.as_ptr().wrapping_add(self.layout.offset(row, depth).expect("the element exists"))
    }
}

impl<T> Drop for PackedPanels<T> {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it so.
        unsafe { alloc::dealloc(self.start.as_ptr().cast(), self.allocation) }
    }
}

/// Some columns of a job whose B is prepacked. The view of that B is not read.
pub struct Columns<'a, T: 'static> {
    pub job: Job<'a, T>,
    pub b: &'a PackedPanels<T>,
    pub cols: Range<usize>,
}

/// # Safety
/// Here and below, those columns of C must be as [`Job`] says.
pub unsafe fn multiply<T: Scalar>(&mut Columns { ref job, b, ref cols }: &mut Columns<'_, T>) {
    let (kernels, (m, _, k)) = (b.kernels, job.size());
    let geometry = &kernels.geometry;
    // What a GPU has left may start within a panel.
    let first = cols.end.min(cols.start.next_multiple_of(geometry.nr));
    let size = (m, cols.end - first);
    let team = team_size(Shape { n: size.1, ..Shape::of(job) }.cycles(geometry));
    let grid = Grid::new((size.0, size.1.max(1), k), team, 2, geometry.lanes, geometry);
    // SAFETY: the caller's promise, and the cells are disjoint.
    unsafe {
        if cols.start < first {
            compute(&Cell { job, kernels, rows: 0..m, cols: cols.start..first }, b);
        }
        threads::each_member(grid.cells(), &|member| {
            let [rows, cols] = grid.cell(size, None, (geometry.lanes, geometry.nr), member);
            if !rows.is_empty() && !cols.is_empty() {
                compute(&Cell { job, kernels, rows, cols: first + cols.start..first + cols.end }, b);
            }
        });
    }
}

#[inline(never)]
unsafe fn compute<T: Scalar>(cell: &Cell<'_, T>, b: &PackedPanels<T>) {
    /// The sides of blocks whose scratch fits the stack: a multiple of every `mr` and `nr`.
    const FRUGAL: usize = 48;
    let (&Cell { job, kernels, .. }, [nr, kc]) = (cell, b.layout.tiling().block);
    let (mr, is_buffered) = (kernels.geometry.mr, !has_contiguous_columns(job.c));
    let mc = even_block(cell.rows.len(), l2_bytes() * 3 / 8 / size_of::<T>() / kc, mr).next_multiple_of(mr);
    let nc = cell.cols.len().min(if is_buffered { BUFFERED } else { usize::MAX });
    let needed = mc * (kc + if is_buffered { nc } else { 0 }) * size_of::<T>();
    scratch::with(needed, |scratch, bytes| {
        let (mc, nc, most_depth) = if bytes < needed { (mr, FRUGAL, FRUGAL) } else { (mc, nc, kc) };
        let (packed_a, buffer) = (scratch.cast::<T>(), scratch.cast::<T>().wrapping_add(mc * most_depth));
        // SAFETY: as below.
        let sum = |Cell { job, rows, cols, .. }: &Cell<'_, T>| unsafe {
            for depth in blocks(0..job.size().2, kc).flat_map(|stripe| blocks(stripe, most_depth)) {
                let a = job.a.pack(kernels, rows, &depth, mr, packed_a);
                let b = Panels::packed(b.at(cols.start, depth.start), nr, kc);
                let lookahead = Lookahead::new(Some((8 * a.step, b.next)), Some(0));
                Sweep::new(job, (rows, cols, &depth), &a, &b, lookahead).run(kernels, Direction::Down);
            }
        };
        for (rows, cols) in blocks(cell.cols.clone(), nc)
            .flat_map(|cols| blocks(cell.rows.clone(), mc).map(move |rows| (rows, cols.clone())))
        {
            let block = Cell { rows, cols, ..*cell };
            // SAFETY: the caller's promise, and the scratch holds a block of A and, if need be, one of C.
            unsafe { if is_buffered { block.through_buffer(buffer, sum) } else { sum(&block) } }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::super::{product, product_prepacked};
    use super::*;
    use crate::matrix::{Layout, MatMut};
    use crate::problem::Product;
    use crate::tensor::{Fill, TensorMut};

    /// Small whole numbers make every order of summation exact.
    #[test]
    fn any_rows_can_be_finished_even_without_scratch() {
        let (m, n, k) = (131, 53, 300);
        let [a, b, c] = [m * k, k * n, m * n].map(|len| {
            let mut data = vec![0.0f64; len];
            let fill = Fill::Uniform { low: -9.0, high: 9.0, seed: len as u64, fraction_bits: Some(0) };
            TensorMut::new(&mut data, [len]).unwrap().fill(fill).unwrap();
            data
        });
        let a = MatRef::new(&a, m, k, Layout::RowMajor).unwrap();
        let (packed, b) = (PackedPanels::new(a).unwrap(), MatRef::new(&b, k, n, Layout::ColMajor).unwrap());
        for (layout, is_exhausted) in
            [Layout::ColMajor, Layout::RowMajor].into_iter().flat_map(|l| [(l, false), (l, true)])
        {
            let (mut expected, mut actual) = (c.clone(), c.clone());
            product(Product::general(2.0, a, b, -1.0, MatMut::new(&mut expected, m, n, layout).unwrap()));
            scratch::IS_EXHAUSTED.set(is_exhausted);
            for rows in [0..7, 7..8, 8..101, 101..m] {
                let c = MatMut::new(&mut actual, m, n, layout).unwrap();
                product_prepacked(&packed, Product::general(2.0, a, b, -1.0, c), rows);
            }
            scratch::IS_EXHAUSTED.set(false);
            assert_eq!(actual, expected);
        }
    }
}
