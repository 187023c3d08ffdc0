//! The way of a product: straight to its tiles if it is small, else through a plan to the threads.

use std::ops::Range;

use super::cell::Cell;
use super::direct::{self, Direct};
use super::factor::Factor;
use super::job::Job;
use super::kernels::{Geometry, Kernels};
use super::machine::{l2_bytes, tune};
use super::plan::{self, Form, Plan, SMALL, Shape, Supply, THIN};
use super::shared;
use super::split::{Grid, part};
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
            (Some(half), _) if n <= THIN && k > 2 * SMALL => by_bands(job, half, geometry),
            (_, Some(half)) if m <= THIN && k > 2 * SMALL => by_bands(&job.transposed(), half, geometry),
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

/// A large symmetric factor that meets few columns is not worth packing. A band of its rows is a general matrix on
/// each side of the diagonal, which a thin product reads in place, and a smaller square between them.
#[inline(never)]
unsafe fn by_bands<T: Scalar>(job: &Job<'_, T>, half: Half, geometry: &Geometry) {
    /// Enough for a team. The number must not depend on the team, since it decides where sums are cut.
    const BANDS: usize = 16;
    let (order, n, _) = job.size();
    let product = |rows: &Range<usize>, depth: Range<usize>| {
        let is_stored = *rows == depth || (rows.start > depth.start) == (half.uplo == Uplo::Lower);
        let view = if is_stored { job.a.view } else { half.symmetry.mirror(job.a.view) };
        let a = Factor { view: view.block(rows.clone(), depth.clone()), half: (*rows == depth).then_some(half) };
        let (b, c) = (Factor::general(job.b.view.block(0..n, depth.clone())), job.c.block(rows.clone(), 0..n));
        if !depth.is_empty() {
            // SAFETY: the caller's promise, and the bands are disjoint.
            unsafe { compute(&Job { a, b, c, beta: job.beta_at(depth.start), ..*job }) }
        }
    };
    let bands = (order / tune(22, 160)).clamp(2, BANDS);
    threads::for_each(bands, plan::useful_threads(Shape::of(job).cycles(geometry)), |band| {
        let rows = part(&(0..order), geometry.mr, bands, band);
        for depth in [0..rows.start, rows.clone(), rows.end..order] {
            product(&rows, depth);
        }
    });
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
        let grid = Grid::new((m, n), team, if plan.packs_a { 2 } else { 1 }, geometry);
        threads::each_member(grid.cells(), &|member| {
            let [rows, cols] = grid.cell((m, n), job.half.map(|half| half.uplo), geometry, member);
            Cell { job, kernels, rows, cols }.compute(&plan);
        });
    }
}
