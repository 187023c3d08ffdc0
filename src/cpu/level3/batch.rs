//! Batches of small members. Threads share the members, and a kernel takes the same tile of many in one run.

use std::ops::Range;

use super::factor::{Packing, Panels};
use super::form::SMALL;
use super::job::Job;
use super::kernels::{Kernels, Lookahead};
use super::machine::l2_bytes;
use super::plan;
use super::product;
use super::sweep::Sweep;
use super::triangular::{self, System};
use crate::cpu::scratch::{STACK_BYTES, Stack};
use crate::cpu::split::{blocks, even_block, part};
use crate::matrix::{BatchRef, Diag, MatRef, Scalar, Uplo};
use crate::problem::{Action, Shape};
use crate::simd::prefetch_l2;
use crate::threads;

/// The members of a run stay in L1 while one tile after another passes over them, and the next run arrives.
const RUN_BYTES: usize = 12 << 10;
/// Several passes over a longer run from memory would hide its order from the hardware's prefetcher.
const STREAMED_RUN_BYTES: usize = 4 << 10;
/// About the most that a thread can expect to find in L3.
const CACHED_BYTES: usize = 8 << 20;
/// The hardware follows a stream of smaller right-hand sides by itself.
const FETCHED_BYTES: usize = 3 << 10;

/// `Cᵢ ← α Aᵢ Bᵢ + β Cᵢ`. As in a [`Job`], C is written through its shared view.
#[derive(Clone, Copy)]
pub struct Products<'a, T> {
    pub alpha: T,
    pub a: BatchRef<'a, T>,
    pub b: BatchRef<'a, T>,
    pub beta: T,
    pub c: BatchRef<'a, T>,
}

/// `Bᵢ ← α Aᵢ⁻¹ Bᵢ`, where α is not zero.
pub struct Solves<'a, T> {
    pub alpha: T,
    pub a: BatchRef<'a, T>,
    pub uplo: Uplo,
    pub diag: Diag,
    pub b: BatchRef<'a, T>,
}

/// Gives each of the threads that `len` members of this shape can use a range of them.
pub fn share(Shape { precision, m, n, k, .. }: Shape, len: usize, compute: &(dyn Fn(Range<usize>) + Sync)) {
    let cycles = (m * precision.bytes()).div_ceil(64) * n * (k * precision.parts() / 2 + 2) + 20;
    let cycles = cycles.saturating_mul(len);
    let team = threads::at_most(plan::useful_threads(cycles).min(len), cycles);
    threads::each_member(team, &|member| compute(part(&(0..len), 1, team, member)));
}

/// Some members of a batch, whose outputs are not empty.
pub struct Members<'a, Batch> {
    pub batch: &'a Batch,
    pub range: Range<usize>,
}

pub type SomeProducts<'a, T> = Members<'a, Products<'a, T>>;
pub type SomeSolves<'a, T> = Members<'a, Solves<'a, T>>;

/// # Safety
/// Here and below, the members' outputs must be writable and used by nothing else.
#[inline(always)]
pub unsafe fn multiply<T: Scalar>(&Members { batch, ref range }: &SomeProducts<'_, T>) {
    let Products { a, b, c, .. } = *batch;
    let turned = Products { a: b.transposed(), b: a.transposed(), c: c.transposed(), ..*batch };
    let batch = if c.get(0).row_stride() == 1 { batch } else { &turned };
    let (kernels, (m, n, k)) = (Kernels::<T>::current(), batch.job(0).size());
    let can_pack = kernels.geometry.padded(m) * k * size_of::<T>() <= STACK_BYTES;
    // SAFETY: the caller's promise.
    unsafe {
        if k > 0 && m.max(n).max(k) <= SMALL && (batch.a.get(0).row_stride() == 1 || can_pack) {
            batch.by_runs(kernels, range.clone());
        } else {
            range.clone().for_each(|index| product::compute(&batch.job(index)));
        }
    }
}

#[inline(always)]
pub unsafe fn solve<T: Scalar>(&Members { batch, ref range }: &SomeSolves<'_, T>) {
    let (order, n) = (batch.b.get(0).rows(), batch.b.get(0).cols());
    let Solves { alpha, a, uplo, diag, b } = *batch;
    let system = |index| System { action: Action::Solve, alpha, a: a.get(index), uplo, diag, b: b.get(index) };
    let is_far = range.len() * order * (order + n) * size_of::<T>() > l2_bytes() / 2;
    let fetches = is_far && order.max(n) <= SMALL && order * n * size_of::<T>() >= FETCHED_BYTES;
    for index in range.clone() {
        if fetches && index + 1 < range.end {
            fetch(a.get(index + 1), Some(uplo));
            fetch(b.get(index + 1), None);
        }
        // SAFETY: the caller's promise.
        unsafe { triangular::run(&system(index)) };
    }
}

/// Asks for a matrix, or one of its triangles, to be brought into L2.
#[inline(always)]
fn fetch<T: Scalar>(view: MatRef<'_, T>, uplo: Option<Uplo>) {
    let (view, uplo) = if view.row_stride() == 1 { (view, uplo) } else { (view.transposed(), uplo.map(Uplo::flipped)) };
    for j in 0..view.cols() {
        let rows = uplo.map_or(0..view.rows(), |uplo| if uplo == Uplo::Lower { j..view.rows() } else { 0..j + 1 });
        blocks(rows, 64 / size_of::<T>()).for_each(|line| prefetch_l2(view.ptr_at(line.end - 1, j)));
    }
}

impl<'a, T: Scalar> Products<'a, T> {
    #[inline(always)]
    fn job(&self, index: usize) -> Job<'a, T> {
        let (a, b, c) = (self.a.get(index), self.b.get(index), self.c.get(index));
        let (a, b) = match self.alpha == T::ZERO {
            true => (MatRef::empty(c.rows()), MatRef::empty(c.cols()).transposed()),
            false => (a, b),
        };
        Job::general(self.alpha, a, b, self.beta, c)
    }

    /// C's columns are contiguous. So are A's, or else the stack holds a packed A.
    #[inline(never)]
    unsafe fn by_runs(&self, kernels: &Kernels<T>, mut range: Range<usize>) {
        let (job, geometry) = (self.job(range.start), &kernels.geometry);
        let ((m, n, k), a) = (job.size(), job.a.view);
        let (mr, nr) = (even_block(m, geometry.mr, geometry.lanes), even_block(n, geometry.nr, 1));
        let (packs_a, width) = (a.row_stride() != 1, geometry.padded(m));
        let bytes = (m * n + k * (m + n)) * size_of::<T>();
        let is_streamed = (m > mr || n > nr) && range.len() * bytes > CACHED_BYTES;
        let longest = (if is_streamed { STREAMED_RUN_BYTES } else { RUN_BYTES }
            / (bytes + usize::from(packs_a) * width * k * size_of::<T>()))
        .max(1);
        let is_far = range.len() * bytes > l2_bytes() / 2;

        let mut stack = Stack::new();
        let packed = stack.start().cast::<T>();
        let a_panels = if packs_a { Panels::packed(packed, width, k) } else { Panels::in_place(a, 0, 0, 0) };
        let (b_panels, whole) = (Panels::in_place(job.b.view, 0, 0, 0), (&(0..m), &(0..n), &(0..k)));
        let t = &mut Sweep::new(&job, whole, &a_panels, &b_panels, Lookahead::new(None, None)).tiles;
        while !range.is_empty() {
            let first = range.start;
            let (count, c_next) = self.c.even_run(first, range.len().min(longest));
            let (count, b_next) = self.b.even_run(first, count);
            let (count, a_next) = self.a.even_run(first, count);
            range.start += count;
            let (mut a_start, b_start, c_start) = (self.a.start(first), self.b.start(first), self.c.start(first));
            if is_far && !range.is_empty() {
                let ahead = |batch: &BatchRef<'_, T>, now: *const T| {
                    batch.start(range.start).addr().wrapping_sub(now.addr()) as isize / size_of::<T>() as isize
                };
                let a_ahead = ahead(&self.a, if packs_a { packed } else { a_start });
                t.lookahead = Lookahead::new(Some((a_ahead, ahead(&self.b, b_start))), Some(ahead(&self.c, c_start)));
            }
            (t.count, t.a_next, t.b_next, t.c_next) = (count, a_next, b_next, c_next);
            if packs_a {
                // Members that continue each other's rows are one tall matrix, whose panels they are.
                let stacked = if a_next == m as isize * a.row_stride() { count } else { 1 };
                for member in (0..count).step_by(stacked) {
                    let (source, start) =
                        (a_start.wrapping_offset(member as isize * a_next), packed.wrapping_add(member * width * k));
                    let packing = Packing { kernels, start, width: m, col: width as isize, panel: width * k };
                    // SAFETY: those are the members' elements, and the stack holds a run.
                    unsafe {
                        let tall = MatRef::from_strides(source, (stacked * m, k), (a.row_stride(), a.col_stride()));
                        packing.copy(tall.conjugated_if(a.is_conjugated()), 0..stacked * m, 0..k);
                    }
                }
                (a_start, t.a_next) = (packed, a_panels.next);
            }
            for cols in blocks(0..n, nr) {
                t.b = b_start.wrapping_offset(cols.start as isize * t.b_col);
                for rows in blocks(0..m, mr) {
                    let c = c_start.wrapping_offset(cols.start as isize * t.c_col).wrapping_add(rows.start);
                    (t.rows, t.a, t.c) = (rows.len(), a_start.wrapping_add(rows.start), c.cast_mut());
                    // SAFETY: the caller's promise.
                    unsafe { kernels.tiles(rows.len(), cols.len())(t) };
                }
            }
        }
    }
}
