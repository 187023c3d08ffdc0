//! The way of a product: straight to its tiles if it is small, else through a plan to the threads.

use std::ops::Range;

use super::cell::Cell;
use super::direct::{self, Direct};
use super::factor::Factor;
use super::job::Job;
use super::kernels::Kernels;
use super::machine::l2_bytes;
use super::plan::{self, Form, Plan, SMALL, Shape, Supply, THIN};
use super::{part, shared};
use crate::matrix::{Scalar, Uplo};
use crate::problem::Half;
use crate::threads;

/// Computes an upright job.
///
/// # Safety
/// Here and below, C must be as [`Job`] says.
#[inline(always)]
pub unsafe fn run<T: Scalar>(job: &Job<'_, T>) {
    let (kernels, shape @ Shape { m, n, k, .. }) = (Kernels::<T>::current(), Shape::of(job));
    let (geometry, may_be_direct) = (&kernels.geometry, direct::is_possible(job, &kernels.geometry));
    // SAFETY: the caller's promise.
    unsafe {
        match (job.a.half, job.b.half) {
            _ if k == 0 => scale(job),
            (Some(half), _) if n <= THIN && k > 2 * SMALL => halve_symmetric(job, half),
            (_, Some(half)) if m <= THIN && k > 2 * SMALL => halve_symmetric(&job.transposed(), half),
            _ if may_be_direct && shape.a.down && m >= geometry.lanes => Direct::new(job).run(),
            // One plan serves both terms, unless their factors are stored differently.
            _ if job.rank2 && (shape.a.down, shape.a.along) != (shape.b.down, shape.b.along) => {
                compute(&Job { rank2: false, ..*job });
                compute(&job.second_term());
            }
            _ => match shape.form(geometry, may_be_direct) {
                Form::PLAIN if may_be_direct => Direct::new(job).run(),
                form => {
                    let useful =
                        if m.max(n).max(k) <= SMALL { 1 } else { plan::useful_threads(shape.cycles(geometry)) };
                    in_form(job, kernels, form, if useful > 1 { useful.min(threads::available()) } else { 1 });
                }
            },
        }
    }
}

/// Computes a job that is part of a larger routine.
#[inline(never)]
pub unsafe fn compute<T: Scalar>(job: &Job<'_, T>) {
    // SAFETY: the caller's promise.
    unsafe { run(&job.upright()) }
}

#[inline(never)]
unsafe fn scale<T: Scalar>(job: &Job<'_, T>) {
    // Adding −0 changes nothing, not even a zero's sign.
    let zero = if job.beta == T::ZERO { T::ZERO } else { -T::ZERO };
    // SAFETY: the caller's promise.
    unsafe { job.merge(&(0..job.c.rows()), &(0..job.c.cols()), job.beta, |_, _| zero) }
}

/// A large symmetric factor that meets few columns is not worth packing: its off-diagonal half is a general matrix,
/// which two thin products read in place.
#[inline(never)]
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
#[inline(never)]
pub unsafe fn in_form<T: Scalar>(job: &Job<'_, T>, kernels: &Kernels<T>, form: Form, team: usize) {
    let geometry = &kernels.geometry;

    let job = if form.is_transposed { &job.transposed() } else { job };
    let plan = Plan::new(&Shape::of(job), form.method, geometry, l2_bytes());
    let (m, n, _) = job.size();
    // SAFETY: the caller's promise, and the cells of a grid are disjoint.
    unsafe {
        if plan.b == Supply::Shared && shared::compute(job, kernels, &plan, team) {
            if job.rank2 {
                in_form(&job.second_term(), kernels, Form::PLAIN, team);
            }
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
