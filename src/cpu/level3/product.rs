//! The way of a product: straight to its tiles if it is small, else through a plan to the threads.

use std::ops::Range;

use super::cell::Cell;
use super::factor::{Factor, Packing, Panels, has_contiguous_columns};
use super::job::Job;
use super::kernels::Kernels;
use super::machine::l2_bytes;
use super::plan::{self, Form, Method, Plan, SMALL, Shape, Supply, THIN};
use super::sweep::Sweep;
use super::{blocks, part, shared};
use crate::cpu::scratch::{self, STACK_BYTES};
use crate::matrix::{Layout, MatRef, Scalar, Uplo};
use crate::problem::{Half, Product};
use crate::threads;

/// # Safety
/// Here and below, C must be as [`Job`] says.
#[inline(always)]
pub unsafe fn run<T: Scalar>(p: &Product<'_, T>) {
    let general = Job::general(p.alpha, p.a, p.b, p.beta, p.c.as_ref());
    let mut job = Job { a: Factor { view: p.a, half: p.a_half }, half: p.c_half, ..general };
    let mut second_term = p.mirrored_term();
    loop {
        // SAFETY: the caller's promise.
        unsafe { start(&job) };
        let Some((alpha, a, b)) = second_term.take() else { return };
        job = Job { half: job.half, ..Job::general(alpha, a, b, T::ONE, job.c) };
    }
}

/// Computes a job that is part of a larger routine.
#[inline(never)]
pub unsafe fn compute<T: Scalar>(job: &Job<'_, T>) {
    // SAFETY: the caller's promise.
    unsafe { start(job) }
}

#[inline(always)]
unsafe fn start<T: Scalar>(job: &Job<'_, T>) {
    /// Up to this depth no other form wins back the time that choosing takes.
    const SHALLOW: usize = 16;
    const DIRECT: Form = Form { method: Method::Tiles, is_transposed: false };
    let kernels = Kernels::<T>::current();
    let job = if job.c.row_stride() == 1 { *job } else { job.transposed() };
    let (m, n, k) = job.size();
    let is_small = m <= SMALL && n <= SMALL && (1..=SMALL).contains(&k) && has_contiguous_columns(job.c);
    // SAFETY: the caller's promise.
    unsafe {
        if !is_small || (k > SHALLOW && Shape::of(&job).form(&kernels.geometry) != DIRECT) {
            planned(&{ job }, kernels);
        } else if job.a.half.is_none() && job.b.half.is_none() && has_contiguous_columns(job.a.view) {
            let a = Panels::in_place(job.a.view, 0, 0, kernels.geometry.mr);
            small_sweep(&job, kernels, 0..m, a);
        } else {
            small_packed(&{ job }, kernels);
        }
    }
}

#[inline(always)]
unsafe fn small_sweep<T: Scalar>(job: &Job<'_, T>, kernels: &Kernels<T>, rows: Range<usize>, a: Panels<T>) {
    let (_, n, depth) = job.size();
    let b = Panels::in_place(job.b.view, 0, 0, kernels.geometry.nr);
    // SAFETY: the caller's promise.
    unsafe { Sweep { rows, cols: 0..n, depth, a, b, beta: job.beta, lookahead: None }.across(job, kernels) }
}

/// A small product of which one factor goes through the stack.
#[inline(never)]
unsafe fn small_packed<T: Scalar>(job: &Job<'_, T>, kernels: &Kernels<T>) {
    let ((m, _, k), mr) = (job.size(), kernels.geometry.mr);
    let width = kernels.geometry.padded(k);
    if job.b.half.is_some() && (width * k * size_of::<T>() > STACK_BYTES || !has_contiguous_columns(job.a.view)) {
        // SAFETY: the caller's promise.
        return unsafe { planned(job, kernels) };
    }
    // SAFETY: the caller's promise. The stack holds the square, as just checked, or a panel of a small product.
    scratch::with(0, |stack, _| unsafe {
        let (start, mut job) = (stack.cast::<T>(), *job);
        let mut rows_at_once = mr;
        if let Some(half) = job.b.half {
            Packing { kernels, start, width, col: width as isize, panel: 0 }.mirror(job.b.view, half);
            (job.b.view, rows_at_once) = (MatRef::from_raw(start, k, k, Layout::ColMajor, width), m);
        }
        for rows in blocks(0..m, rows_at_once) {
            let a = match job.b.half {
                Some(_) => Panels::in_place(job.a.view, 0, 0, mr),
                None => job.a.pack(kernels, &rows, &(0..k), mr, start),
            };
            small_sweep(&job, kernels, rows, a);
        }
    });
}

#[inline(never)]
unsafe fn planned<T: Scalar>(job: &Job<'_, T>, kernels: &Kernels<T>) {
    let (m, n, k) = job.size();
    let job = &if job.b.half.is_some() { job.transposed() } else { *job };
    // SAFETY: the caller's promise.
    unsafe {
        match job.a.half {
            // Adding −0 changes nothing, not even a zero's sign.
            _ if k == 0 => {
                job.merge(&(0..m), &(0..n), job.beta, |_, _| if job.beta == T::ZERO { T::ZERO } else { -T::ZERO })
            }
            Some(half) if job.c.cols() <= THIN && k > 2 * SMALL => halve_symmetric(job, half),
            _ => {
                let cycles = Shape::of(job).cycles(&kernels.geometry);
                let useful = if m.max(n).max(k) <= SMALL { 1 } else { plan::useful_threads(cycles) };
                on_threads(job, kernels, if useful > 1 { useful.min(threads::available()) } else { 1 });
            }
        }
    }
}

/// A large symmetric factor that meets few columns is not worth packing: its off-diagonal half is a general matrix,
/// which two thin products read in place.
unsafe fn halve_symmetric<T: Scalar>(job: &Job<'_, T>, half: Half) {
    let (order, n, _) = job.size();
    let middle = (order / 2).next_multiple_of(SMALL / 4);
    let (first, second) = (0..middle, middle..order);
    let product = |rows: &Range<usize>, depth: &Range<usize>| {
        let is_stored = rows == depth || (rows.start > depth.start) == (half.uplo == Uplo::Lower);
        let view = if is_stored { job.a.view } else { half.symmetry.mirror(job.a.view) };
        let a = Factor { view: view.block(rows.clone(), depth.clone()), half: (rows == depth).then_some(half) };
        let (b, c) = (Factor::general(job.b.view.block(0..n, depth.clone())), job.c.block(rows.clone(), 0..n));
        // SAFETY: the caller's promise.
        unsafe { compute(&Job { a, b, c, beta: job.beta_at(depth.start), ..*job }) }
    };
    for (rows, depth) in [(&first, &first), (&first, &second), (&second, &first), (&second, &second)] {
        product(rows, depth);
    }
}

/// Computes a job, whose k is not zero, with a team of at most `team`.
pub unsafe fn on_threads<T: Scalar>(job: &Job<'_, T>, kernels: &Kernels<T>, team: usize) {
    let geometry = &kernels.geometry;
    let form = Shape::of(job).form(geometry);
    let job = &if form.is_transposed { job.transposed() } else { *job };
    let plan = Plan::new(&Shape::of(job), form.method, geometry, l2_bytes());
    let (m, n, _) = job.size();
    // SAFETY: the caller's promise, and the cells of a grid are disjoint.
    unsafe {
        if plan.b == Supply::Shared && shared::compute(job, kernels, &plan, team) {
            return;
        }
        if team == 1 {
            return Cell { job, kernels, rows: 0..m, cols: 0..n }.compute(&plan);
        }
        let (down, across) = plan::grid(m, n, team, if plan.packs_a { 2 } else { 1 }, geometry);
        threads::each_member(down * across, &|member| {
            let cols = strip(job, geometry.nr, across, member / down);
            let rows = part(&job.rows_meeting(&(0..m), &cols), geometry.mr, down, member % down);
            Cell { job, kernels, rows, cols }.compute(&plan);
        });
    }
}

/// Strip `index` of C's columns cut into `strips` of about equal area, at multiples of `unit`.
fn strip<T: Scalar>(job: &Job<'_, T>, unit: usize, strips: usize, index: usize) -> Range<usize> {
    let n = job.c.cols();
    let Some(half) = job.half else { return part(&(0..n), unit, strips, index) };
    let edge = |index: usize| {
        let from_tip = |strips_there: usize| (n * n / strips * strips_there).isqrt();
        let col = if half.uplo == Uplo::Upper { from_tip(index) } else { n - from_tip(strips - index) };
        match index {
            0 => 0,
            _ if index == strips => n,
            _ => n.min((col + unit / 2) / unit * unit),
        }
    };
    edge(index)..edge(index + 1)
}
