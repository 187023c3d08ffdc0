//! trmm and trsm. The triangle is halved until a kernel can take it whole, and what lies between the halves is a
//! general product.

use std::mem::MaybeUninit;
use std::ops::Range;

use num_traits::Float;

use super::factor::{Packing, has_contiguous_columns};
use super::form::{SMALL, THIN, is_aliased};
use super::job::{Job, scaled};
use super::kernels::{Geometry, Kernels, Slab};
use super::plan;
use super::product;
use super::tiny::TINY;
use crate::cpu::division::quotient;
use crate::cpu::scratch;
use crate::cpu::split::{blocks, part, whole};
use crate::matrix::{Diag, Layout, MatRef, Real, Scalar, Uplo};
use crate::problem::Action;
use crate::threads;

/// The largest triangle that a kernel takes whole. A tile's height of right-hand sides then about fills L1.
const LEAF: usize = 192;

/// The largest triangles whose right-hand sides a team divides: however few each member gets, and however many.
const SPLIT: (usize, usize) = (512, 1024);

/// In shorter rows of B, a member would spend its time on the cache lines that it shares with its neighbours.
const CROWDED_BYTES: usize = 256;

/// A [`Triangular`](crate::problem::Triangular) that threads can share: B is written through its shared view.
#[derive(Clone, Copy)]
pub struct System<'a, T> {
    pub action: Action,
    pub alpha: T,
    pub a: MatRef<'a, T>,
    pub uplo: Uplo,
    pub diag: Diag,
    pub b: MatRef<'a, T>,
}

/// # Safety
/// Here and below, B must be writable and used by nothing else.
#[inline(always)]
pub unsafe fn run<T: Scalar>(system: &System<'_, T>) {
    let (kernels, order, n) = (Kernels::current(), system.b.rows(), system.b.cols());
    // Up to this `m²n` in real products, vectors do not repay the way to their kernel, which may take two transposes.
    let tiny_work = if system.b.col_stride() == 1 { 100 } else { 256 };
    // SAFETY: the caller's promise.
    unsafe {
        if order.max(n) > SMALL || (order > THIN / 2 && plan::useful_threads(system.cycles(&kernels.geometry)) > 1) {
            system.plan(kernels);
        } else if order > TINY
            || order * order * n * T::PRECISION.parts().pow(2) > tiny_work
            || !System::tiny(order)(system)
        {
            system.leaf(kernels, false);
        }
    }
}

impl<T: Scalar> System<'_, T> {
    #[inline(never)]
    unsafe fn plan(&self, kernels: &Kernels<T>) {
        // SAFETY: the caller's promise.
        unsafe { self.halve(kernels, self.b.cols(), plan::team_size(self.cycles(&kernels.geometry))) }
    }

    #[inline(always)]
    fn cycles(&self, geometry: &Geometry) -> usize {
        let (order, n) = (self.b.rows(), self.b.cols());
        let turning = if has_contiguous_columns(self.b.transposed()) { 0 } else { 2 * geometry.transposing(order, n) };
        (geometry.vectors(n) * order).saturating_mul(order * geometry.parts / 4 + 4).saturating_add(turning)
    }

    /// Computes some of a call's `all_cols` right-hand sides, on at most `threads`. Neither how many these are nor
    /// the threads have a say in where the triangle is cut, so the bits are the same.
    #[inline(never)]
    pub(super) unsafe fn halve(&self, kernels: &Kernels<T>, all_cols: usize, threads: usize) {
        let (order, n, geometry) = (self.b.rows(), self.b.cols(), &kernels.geometry);
        // Members that keep to their own columns never meet, but each reads all of the triangle.
        let width =
            if has_contiguous_columns(self.b.transposed()) { geometry.lanes } else { geometry.lanes.min(geometry.nr) };
        // A single column would count as contiguous both ways, and might take another form.
        let width = width.max(2);
        let team = threads.min(plan::useful_threads(self.cycles(geometry))).min(n / width);
        let is_worth_reading = n > THIN && order <= (16 * n / threads).clamp(SPLIT.0, SPLIT.1);
        // The kernel wastes the lanes that lack a right-hand side, which a thin product does not.
        let is_leaf = order <= if all_cols < geometry.mr { SMALL } else { LEAF };
        if team > 1 && (is_leaf || is_worth_reading) {
            return threads::each_member(team, &|member| {
                let b = self.b.block(0..order, part(&(0..n), width, team, member));
                // SAFETY: the caller's promise, and the members' columns are disjoint.
                unsafe { Self { b, ..*self }.halve(kernels, all_cols, 1) }
            });
        } else if is_leaf {
            // A third of the columns or more shares too few of its lines to repay the copies.
            let is_crowded = 3 * n < all_cols && n * geometry.bytes < CROWDED_BYTES && order > THIN / 2;
            // SAFETY: the caller's promise.
            return unsafe { self.leaf(kernels, is_crowded) };
        }
        let unit = if self.b.row_stride() == 1 { geometry.mr } else { geometry.nr };
        let middle = (order / 2 + unit / 2) / unit * unit;
        // The late unknowns depend on the early ones.
        let (early, late) =
            if self.uplo == Uplo::Lower { (0..middle, middle..order) } else { (middle..order, 0..middle) };
        let half = |rows: &Range<usize>, alpha| Self {
            alpha,
            a: self.a.block(rows.clone(), rows.clone()),
            b: self.b.block(rows.clone(), 0..n),
            ..*self
        };
        let (between, from, to) =
            (self.a.block(late.clone(), early.clone()), half(&early, self.alpha), half(&late, self.alpha));
        // SAFETY: the caller's promise, and the halves of B are disjoint.
        unsafe {
            if self.action == Action::Solve {
                from.halve(kernels, all_cols, threads);
                product::columns(&Job::general(-T::ONE, between, from.b, self.alpha, to.b), all_cols, threads);
                Self { alpha: T::ONE, ..to }.halve(kernels, all_cols, threads);
            } else {
                to.halve(kernels, all_cols, threads);
                product::columns(&Job::general(self.alpha, between, from.b, T::ONE, to.b), all_cols, threads);
                from.halve(kernels, all_cols, threads);
            }
        }
    }

    /// A triangle of at most [`LEAF`] rows. A crowded B is worked on in a copy.
    #[inline(always)]
    unsafe fn leaf(&self, kernels: &Kernels<T>, is_crowded: bool) {
        let order = self.b.rows();
        let l = if self.uplo == Uplo::Lower { self.a } else { self.a.reversed() };
        let mut reciprocals = MaybeUninit::<[T; LEAF]>::uninit();
        let diagonal = match (self.diag, self.action) {
            (Diag::Unit, _) => None,
            (_, Action::Multiply) => Some((l.ptr_at(0, 0), l.row_stride() + l.col_stride())),
            (_, Action::Solve) => {
                let start = reciprocals.as_mut_ptr().cast::<T>();
                for i in 0..order {
                    // SAFETY: the caller's promise. The element is in the view, and the array has room.
                    unsafe {
                        let Some(reciprocal) = safe_reciprocal(*l.ptr_at(i, i)) else { return self.divide() };
                        *start.add(i) = reciprocal;
                    }
                }
                Some((start.cast_const(), 1))
            }
        };
        let mut slab = Slab {
            order,
            count: 0,
            width: 0,
            x: std::ptr::null_mut(),
            x_step: 0,
            l: l.ptr_at(0, 0),
            l_row: l.row_stride(),
            l_col: l.col_stride(),
            conjugated: l.is_conjugated(),
            diagonal,
            alpha: self.alpha,
        };
        // SAFETY: the caller's promise.
        unsafe {
            if has_contiguous_columns(self.b.transposed()) && !is_crowded && (order <= SMALL || !is_aliased(self.b)) {
                self.apply(kernels, &mut slab, self.b.ptr_at(0, 0).cast_mut(), self.b.row_stride(), self.b.cols());
            } else {
                self.packed_slabs(kernels, &mut slab);
            }
        }
    }

    /// Takes B through a panel, in which its right-hand sides lie side by side. Low slabs go several at once.
    #[inline(never)]
    unsafe fn packed_slabs(&self, kernels: &Kernels<T>, slab: &mut Slab<T>) {
        let (geometry, order, n) = (&kernels.geometry, slab.order, self.b.cols());
        // Two transposes take longer than the arithmetic of columns this short.
        // SAFETY: the caller's promise.
        if order + T::PRECISION.parts() <= 4 && unsafe { Self::tiny(order)(self) } {
            return;
        }
        let mut most = geometry.mr;
        while most < n && most * order * size_of::<T>() <= 4 << 10 {
            most *= 2;
        }
        let needed = most * order * size_of::<T>();
        scratch::with(needed, |panel, bytes| {
            for cols in blocks(0..n, if bytes < needed { geometry.lanes } else { most }) {
                let (start, width) = (panel.cast::<T>(), geometry.padded(cols.len()));
                // SAFETY: the caller's promise, and the panel has room.
                unsafe {
                    Packing::panels(kernels, start, width, order).copy(self.b.transposed(), cols.clone(), 0..order);

                    self.apply(kernels, slab, start, width as isize, cols.len());
                    let result = MatRef::from_raw(start, order, cols.len(), Layout::RowMajor, width);
                    let (result, col) = match (self.b.row_stride(), self.b.col_stride()) {
                        (1, col) => (result, col),
                        (col, 1) => (result.transposed(), col),
                        _ => {
                            self.scatter(start, width, cols);
                            continue;
                        }
                    };
                    let start = self.b.ptr_at(0, cols.start).cast_mut();
                    let unpacking = Packing { kernels, start, width: result.rows(), col, panel: 0 };
                    unpacking.copy(result, 0..result.rows(), 0..result.cols());
                }
            }
        });
    }

    /// Unpacks a panel into a reversed B.
    #[cold]
    unsafe fn scatter(&self, panel: *const T, width: usize, cols: Range<usize>) {
        for (i, j) in (0..self.b.rows()).flat_map(|i| cols.clone().map(move |j| (i, j))) {
            // SAFETY: the caller's promise.
            unsafe { *self.b.ptr_at(i, j).cast_mut() = *panel.add(i * width + j - cols.start) };
        }
    }

    #[inline(always)]
    unsafe fn apply(&self, kernels: &Kernels<T>, slab: &mut Slab<T>, x: *mut T, step: isize, width: usize) {
        // An upper triangle was reversed to make it lower.
        let last = x.wrapping_offset((slab.order - 1) as isize * step);
        (slab.x, slab.x_step) = if self.uplo == Uplo::Upper { (last, -step) } else { (x, step) };
        let (geometry, by_vectors) =
            (&kernels.geometry, if self.action == Action::Solve { &kernels.solve } else { &kernels.multiply });
        let full = whole(width, geometry.mr);
        for (count, width) in [(full, geometry.mr), (1, width - full * geometry.mr)] {
            if count != 0 && width != 0 {
                (slab.count, slab.width) = (count, width);
                // SAFETY: the caller's promise.
                unsafe { by_vectors[geometry.vectors(width) - 1](slab) };
                slab.x = slab.x.wrapping_add(count * width);
            }
        }
    }

    /// Solves one element at a time, for a diagonal that has no safe reciprocal.
    #[cold]
    unsafe fn divide(&self) {
        let (l, x) =
            if self.uplo == Uplo::Lower { (self.a, self.b) } else { (self.a.reversed(), self.b.rows_reversed()) };
        for j in 0..x.cols() {
            for i in 0..x.rows() {
                let rest = (0..i).fold(scaled(x.get(i, j), self.alpha), |rest, p| rest - l.get(i, p) * x.get(p, j));
                // SAFETY: the caller's promise.
                unsafe { *x.ptr_at(i, j).cast_mut() = quotient(rest, l.get(i, i)) };
            }
        }
    }
}

/// `1 / d`, unless finding it would overflow, or lose digits to underflow.
#[inline(always)]
pub fn safe_reciprocal<T: Scalar>(d: T) -> Option<T> {
    let tiny = T::Real::min_positive_value();
    // A complex reciprocal passes through the square of the modulus.
    let least = if T::IS_COMPLEX { tiny.sqrt() * T::Real::from_f64(2.0) } else { tiny };
    let is_modest = |part: T::Real| part.abs() <= least.recip();
    if !(is_modest(d.re()) && is_modest(d.im()) && (d.re().abs() >= least || d.im().abs() >= least)) {
        return None;
    }
    Some(if T::IS_COMPLEX { d.conj().scale((d * d.conj()).re().recip()) } else { T::from_real(d.re().recip()) })
}
