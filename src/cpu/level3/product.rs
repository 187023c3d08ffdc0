//! The way of a product: straight to its tiles if it is small, else through a plan to the threads.

use std::ops::Range;

use super::cell::Cell;
use super::direct::{self, Direct};
use super::factor::{Factor, Packing};
use super::form::{Form, Method, SMALL, Shape, THIN};
use super::grid::Grid;
use super::job::{Job, scaled};
use super::kernels::{Geometry, Kernels};
use super::machine::l2_bytes;
use super::plan::{self, Plan};
use super::{rank2, shared};
use crate::cpu::scratch::{Mapping, STACK_BYTES, Stack};
use crate::cpu::split::part;
use crate::matrix::{Layout, MatRef, Scalar, Uplo};
use crate::problem::Half;
use crate::threads;

/// Computes an upright job.
///
/// # Safety
/// Here and below, C must be as [`Job`] says.
#[inline(always)]
pub unsafe fn run<T: Scalar>(job: &Job<'_, T>) {
    let (kernels, shape @ Shape { m, n, k, .. }) = (Kernels::<T>::current(), Shape::of(job));
    let geometry = &kernels.geometry;
    let may_be_direct = direct::is_possible(job, geometry) && !plan::is_heavy(shape.cycles(geometry));
    // SAFETY: the caller's promise.
    unsafe {
        match (job.a.half, job.b.half) {
            _ if k == 0 => scale(job),
            (Some(half), _) if n <= THIN && k > 2 * SMALL => by_bands(job, half, geometry),
            (_, Some(half)) if m <= THIN && k > 2 * SMALL => by_bands(&job.transposed(), half, geometry),
            _ if may_be_direct && shape.a.down && m >= geometry.lanes => Direct::new(job).run(),
            _ if shape.is_few_dots(geometry) && direct_dots(job, kernels, shape.has_fewer_dots_turned()) => {}
            _ if job.rank2 && k <= THIN && n > SMALL && rank2::in_one_pass(job, kernels, plan::team_size) => {}
            // One plan serves both terms, unless their factors are stored differently.
            _ if job.rank2 && (shape.a.down, shape.a.along) != (shape.b.down, shape.b.along) => {
                compute(&Job { rank2: false, ..*job });
                compute(&job.second_term());
            }
            _ => match shape.form(geometry, may_be_direct) {
                Form::PLAIN if may_be_direct => Direct::new(job).run(),
                Form::TURNED
                    if may_be_direct && !job.rank2 && job.a.half.or(job.b.half).is_none() && turned(job, kernels) => {}
                Form { method: Method::Dots, is_transposed } if direct_dots(job, kernels, is_transposed) => {}
                form => in_form(job, kernels, form, None, plan::team_size(shape.cycles(geometry))),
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

/// Computes some columns of a general product that has `all_cols`, on at most `threads`. Their bits do not depend on
/// which columns they are computed with.
pub unsafe fn columns<T: Scalar>(job: &Job<'_, T>, all_cols: usize, threads: usize) {
    let (kernels, shape) = (Kernels::<T>::current(), Shape::of(job));
    let (geometry, whole) = (&kernels.geometry, Shape { n: all_cols, ..shape });
    let form = whole.form(geometry, false);
    let whole = if form.is_transposed { whole.transposed() } else { whole };
    let kc = Plan::new(&whole, form.method, None, geometry, l2_bytes()).kc;
    let team = threads.min(plan::useful_threads(shape.cycles(geometry))).max(1);
    // SAFETY: the caller's promise.
    unsafe { in_form(job, kernels, form, Some(kc), team) }
}

/// Computes the transpose of a small product on the stack, from factors that it can read in place, and adds that to C.
/// Returns whether it could.
#[inline(never)]
unsafe fn turned<T: Scalar>(job: &Job<'_, T>, kernels: &Kernels<T>) -> bool {
    let ((m, n, _), job) = (job.size(), &job.transposed());
    let mut stack = Stack::new();
    let is_possible = kernels.geometry.padded(n) * m * size_of::<T>() <= STACK_BYTES && job.a.view.row_stride() == 1;
    if is_possible {
        let whole = Cell { job, kernels, rows: 0..n, cols: 0..m };
        // SAFETY: the caller's promise, and the stack holds the result.
        unsafe { whole.through_buffer(stack.start().cast(), |buffered| Direct::new(buffered.job).run()) }
    }
    is_possible
}

/// Computes a product, or its transpose, as dot products if that needs no plan. Returns whether it could.
#[inline(always)]
unsafe fn direct_dots<T: Scalar>(job: &Job<'_, T>, kernels: &Kernels<T>, is_transposed: bool) -> bool {
    let job = if is_transposed { &job.transposed() } else { job };
    let shape = Shape::of(job);
    let (whole, is_possible) =
        (Cell { job, kernels, rows: 0..shape.m, cols: 0..shape.n }, shape.has_direct_dots(&kernels.geometry));
    if is_possible {
        // SAFETY: the caller's promise.
        unsafe { if shape.b.along { whole.by_dots_in_place() } else { whole.by_dots_on_stack() } }
    }
    is_possible
}

/// `C ← β C`
#[inline(never)]
unsafe fn scale<T: Scalar>(job: &Job<'_, T>) {
    let (m, n, _) = job.size();
    let is_hermitian = job.is_hermitian();
    for j in 0..n {
        let rows = job.rows_meeting(&(0..m), &(j..j + 1));
        let start = job.c.ptr_at(if job.c.row_stride() < 0 { rows.end - 1 } else { rows.start }, j).cast_mut();
        // SAFETY: the caller's promise. An upright C has contiguous columns, perhaps reversed.
        unsafe {
            if is_hermitian {
                job.clear_imaginary_part(j);
            }
            let column = std::slice::from_raw_parts_mut(start, rows.len());
            if job.beta == T::ZERO {
                column.fill(T::ZERO);
            } else {
                column.iter_mut().for_each(|element| *element = scaled(*element, job.beta));
            }
        }
    }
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
    let bands = (order / THIN.max(geometry.mr)).clamp(2, BANDS);
    threads::for_each(bands, plan::team_size(Shape::of(job).cycles(geometry)), |band| {
        let rows = part(&(0..order), geometry.mr, bands, band);
        for depth in [0..rows.start, rows.clone(), rows.end..order] {
            product(&rows, depth);
        }
    });
}

/// Computes a job, whose k is not zero, with a team of at most `team`, and with blocks of depth `kc` if that is set.
#[inline(never)]
pub unsafe fn in_form<T: Scalar>(job: &Job<'_, T>, kernels: &Kernels<T>, form: Form, kc: Option<usize>, team: usize) {
    let geometry = &kernels.geometry;
    let job = if form.is_transposed { &job.transposed() } else { job };
    let shape = Shape::of(job);
    let plan = Plan::new(&shape, form.method, kc, geometry, l2_bytes()).for_team(&shape, team, geometry, l2_bytes());
    // SAFETY: the caller's promise.
    unsafe {
        if plan.shares_b(&shape, team) && shared::compute(job, kernels, &plan, team) {
            if job.rank2 {
                in_form(&job.second_term(), kernels, Form::PLAIN, Some(plan.kc), team);
            }
        } else if team > 1 {
            by_cells(job, kernels, &plan, team);
        } else if job.b.half.is_none() || !with_b_completed(job, kernels, plan.kc) {
            Cell { job, kernels, rows: 0..shape.m, cols: 0..shape.n }.compute(&plan);
        }
    }
}

/// Completes a symmetric B of modest size once, where a cell would complete each panel for each block of rows.
/// Returns whether it has computed the job.
#[inline(never)]
unsafe fn with_b_completed<T: Scalar>(job: &Job<'_, T>, kernels: &Kernels<T>, kc: usize) -> bool {
    const MOST_BYTES: usize = 4 << 20;
    let (order, ld) = (job.b.view.rows(), spread(job.b.view.rows(), &kernels.geometry));
    let bytes = (ld * order).saturating_mul(size_of::<T>());
    let (Some(half), Some(scratch)) = (job.b.half, (bytes < MOST_BYTES).then(|| Mapping::take(bytes)).flatten()) else {
        return false;
    };
    let start = scratch.start().cast::<T>();
    // SAFETY: the caller's promise, and the scratch holds the square. Its transpose is stored, so that B lies along k.
    unsafe {
        Packing::panels(kernels, start, ld, order)
            .mirror(job.b.view.transposed(), Half { uplo: half.uplo.flipped(), ..half });
        let b = Factor::general(MatRef::from_raw(start, order, order, Layout::RowMajor, ld));
        in_form(&Job { b, ..*job }, kernels, Form::PLAIN, Some(kc), 1);
    }
    true
}

/// A stride for columns of this length. An odd number of vectors spreads them over the caches' sets.
pub fn spread(length: usize, geometry: &Geometry) -> usize {
    geometry.padded(length) | geometry.lanes
}

/// Gives each member a cell, in parts that others can take over if the work is long enough to repay that.
#[inline(never)]
unsafe fn by_cells<T: Scalar>(job: &Job<'_, T>, kernels: &Kernels<T>, plan: &Plan, team: usize) {
    const MOST_PARTS: usize = 4;
    const PART_CYCLES: usize = 20_000;
    let (geometry, shape @ Shape { m, n, k, .. }) = (&kernels.geometry, Shape::of(job));
    let units = (if shape.a.is_half { geometry.mr } else { geometry.lanes }, geometry.nr);
    let grid = Grid::new((m, n, k), team, if plan.packs_a { 2 } else { 1 }, units.0, geometry);
    // Cutting the rows repeats the packing of B, and cutting the columns that of A.
    let by_rows = if plan.packs_b { 0 } else { m / grid.down / geometry.mr };
    let by_cols = n / grid.across / if plan.packs_a { 3 * SMALL } else { THIN };
    let parts = (shape.cycles(geometry) / grid.cells() / PART_CYCLES).min(by_rows.max(by_cols)).clamp(1, MOST_PARTS);
    let compute = |member: usize, index: usize| {
        let [mut rows, mut cols] = grid.cell((m, n), job.half.map(|half| half.uplo), units, member);
        if by_cols >= parts {
            cols = part(&cols, geometry.nr, parts, index);
        } else {
            rows = part(&rows, geometry.mr, parts, index);
        }
        // SAFETY: the caller's promise, and the parts of a grid's cells are disjoint.
        unsafe { Cell { job, kernels, rows, cols }.compute(plan) }
    };
    if parts == 1 {
        threads::each_member(grid.cells(), &|member| compute(member, 0));
    } else {
        threads::each_part(grid.cells(), parts as u8, &compute);
    }
}
