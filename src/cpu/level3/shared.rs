//! A large product, for which a team packs each block of B once and shares it.
//!
//! The work is a sequence of steps, each a block of k over a block of C. In a step the members pack B together, then
//! each packs A for a cell of C and sweeps the cell's columns a chunk at a time. One who finishes early takes chunks
//! from a cell that lags. There are two buffers for B and no barrier, so members may be a step apart, and one that
//! arrives late or never holds nobody up.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::factor::Panels;
use super::grid::Grid;
use super::job::Job;
use super::kernels::Kernels;
use super::plan::Plan;
use super::sweep::{Direction, Sweep};
use crate::cpu::scratch::Mapping;
use crate::cpu::split::{blocks, even_block, part};
use crate::matrix::Scalar;
use crate::threads;

/// The most bytes in a block of B. It is as wide as that allows, since A is packed again for each.
const B_BYTES: usize = 7 << 20;
/// The most cells down a step, for each member.
const CELLS_DOWN: usize = 32;
/// Columns in a chunk: a multiple of every `nr`.
const CHUNK: usize = 24;
/// Fewer chunks than this take less time than packing A for them.
const WORTH_STEALING: usize = 3;

/// Numbered tasks, counted on from step to step. Its own cache lines keep one member's claims from slowing another's.
#[derive(Default)]
#[repr(align(128))]
struct Tasks {
    claimed: AtomicUsize,
    done: AtomicUsize,
}

impl Tasks {
    /// Claims the next task, if its number is among these.
    fn claim(&self, among: Range<usize>) -> Option<usize> {
        self.claimed.fetch_update(Relaxed, Relaxed, |next| among.contains(&next).then_some(next + 1)).ok()
    }

    fn wait_for(&self, count: usize) {
        threads::wait_until(|| self.done.load(Acquire) >= count);
    }
}

struct Team<'a, T> {
    job: &'a Job<'a, T>,
    kernels: &'a Kernels<T>,
    plan: &'a Plan,
    size: usize,
    /// The rows and columns of C in a step.
    step_size: (usize, usize),
    /// Over each step.
    grid: Grid,
    /// For each cell in each step.
    chunks: usize,
    cells: Vec<Tasks>,
    /// For each buffer, the parts of B packed into it.
    packing: [Tasks; 2],
    buffers: Mapping,
    buffer_size: usize,
}

struct Step {
    number: usize,
    rows: Range<usize>,
    cols: Range<usize>,
    depth: Range<usize>,
}

/// Computes a job with a team of at most `size`. Returns false, having done nothing, if there is no scratch for that.
///
/// # Safety
/// C must be as [`Job`] says.
pub unsafe fn compute<T: Scalar>(job: &Job<'_, T>, kernels: &Kernels<T>, plan: &Plan, size: usize) -> bool {
    let a_bytes = plan.scratch(&kernels.geometry)[0] * size_of::<T>();
    let (Some(team), Some(own)) = (Team::new(job, kernels, plan, size), Mapping::take(a_bytes)) else { return false };
    // SAFETY: the caller's promise. The caller's own work completes the job, whoever else takes part.
    threads::team(size, &|member| unsafe {
        if member == 0 {
            team.work(member, own.start().cast());
        } else if let Some(own) = Mapping::take(a_bytes) {
            team.work(member, own.start().cast());
        }
    });
    true
}

impl<'a, T: Scalar> Team<'a, T> {
    fn new(job: &'a Job<'a, T>, kernels: &'a Kernels<T>, plan: &'a Plan, size: usize) -> Option<Self> {
        let ((m, n, _), geometry) = (job.size(), &kernels.geometry);
        let rows = even_block(m, plan.mc * CELLS_DOWN * size, geometry.mr);
        let cols = even_block(n, B_BYTES / size_of::<T>() / plan.kc, geometry.nr);
        // A triangle leaves half of the cells empty. Where A's blocks outnumber the members, each gets as many.
        let cells = if job.half.is_some() && size > 1 { 2 * size } else { size };
        let Grid { mut down, across } = Grid::new((rows, cols, plan.kc), cells, 3, geometry.mr, geometry);
        down *= rows.div_ceil(plan.mc).div_ceil(down);
        let chunks = if size == 1 { 1 } else { cols.div_ceil(across * CHUNK) };
        let buffer_size = geometry.padded(cols.next_multiple_of(geometry.nr) * plan.kc);
        let buffers = Mapping::take(size.min(2) * buffer_size * size_of::<T>())?;
        let mut cells = Vec::new();
        cells.try_reserve_exact(down * across).ok()?;
        cells.resize_with(down * across, Tasks::default);
        let (step_size, grid, packing) = ((rows, cols), Grid { down, across }, Default::default());
        Some(Self { job, kernels, plan, size, step_size, grid, chunks, cells, packing, buffers, buffer_size })
    }

    unsafe fn work(&self, member: usize, packed_a: *mut T) {
        let (m, n, k) = self.job.size();
        let mut number = 0;
        for rows in blocks(0..m, self.step_size.0) {
            for cols in blocks(0..n, self.step_size.1).filter(|cols| !self.job.rows_meeting(&rows, cols).is_empty()) {
                for depth in blocks(0..k, self.plan.kc) {
                    let step = Step { number, rows: rows.clone(), cols: cols.clone(), depth };
                    // SAFETY: the caller's promise.
                    unsafe {
                        self.pack_b(&step);
                        self.sweep_cells(&step, member, packed_a);
                    }
                    number += 1;
                }
            }
        }
    }

    /// Where the panel that starts at `col` is packed.
    fn packed_b(&self, step: &Step, col: usize) -> *mut T {
        let buffer = step.number % self.size.min(2) * self.buffer_size;
        self.buffers.start().cast::<T>().wrapping_add(buffer + (col - step.cols.start) * step.depth.len())
    }

    /// The numbers of the tasks that pack a step's B.
    fn parts_of_b(&self, step: &Step) -> Range<usize> {
        let parts = if self.size == 1 { 1 } else { 2 * self.size };
        step.number / 2 * parts..(step.number / 2 + 1) * parts
    }

    /// Returns once every part is claimed, which is before all are packed.
    unsafe fn pack_b(&self, step: &Step) {
        let (tasks, parts, nr) = (&self.packing[step.number % 2], self.parts_of_b(step), self.kernels.geometry.nr);
        if tasks.claimed.load(Relaxed) >= parts.end {
            return;
        }
        // The step before last must have finished with the buffer.
        self.cells.iter().for_each(|cell| cell.wait_for(step.number.saturating_sub(1) * self.chunks));
        while let Some(task) = tasks.claim(parts.clone()) {
            let cols = part(&step.cols, nr, parts.len(), task - parts.start);
            // SAFETY: this part of the buffer is ours, and the plan aligned the blocks of a symmetric factor.
            unsafe { self.job.b.pack(self.kernels, &cols, &step.depth, nr, self.packed_b(step, cols.start)) };
            tasks.done.fetch_add(1, Release);
        }
    }

    /// Returns once every cell has been started, by a member who will see it through.
    unsafe fn sweep_cells(&self, step: &Step, member: usize, packed_a: *mut T) {
        let (count, first) = (self.cells.len(), step.number * self.chunks);
        // Each member starts from the same cell in every step, whose block of C it may still have in its cache.
        let order = (0..count).map(|turn| (member * count / self.size + turn) % count);
        for wanted in [first..first + 1, first..(first + self.chunks + 1).saturating_sub(WORTH_STEALING)] {
            for cell in order.clone() {
                let tasks = &self.cells[cell];
                if tasks.claimed.load(Relaxed) < wanted.end {
                    tasks.wait_for(first);
                    if let Some(task) = tasks.claim(wanted.clone()) {
                        // SAFETY: the caller's promise.
                        unsafe { self.sweep_chunks(step, cell, task, packed_a) };
                    }
                }
            }
        }
    }

    /// Sweeps the chunk that was claimed as `task`, and then as many more of its cell as can be claimed.
    unsafe fn sweep_chunks(&self, step: &Step, cell: usize, task: usize, packed_a: *mut T) {
        let &Self { job, kernels, grid: Grid { down, across }, chunks, .. } = self;
        let (mr, nr, depth) = (kernels.geometry.mr, kernels.geometry.nr, step.depth.len());
        let (tasks, first) = (&self.cells[cell], step.number * chunks);
        let (rows, cols) = (part(&step.rows, mr, down, cell % down), part(&step.cols, nr, across, cell / down));
        let (mut a, mut next) = (None, Some(task));
        while let Some(task) = next {
            let cols = part(&cols, nr, chunks, task - first);
            if !cols.is_empty() && !job.rows_meeting(&rows, &cols).is_empty() {
                // SAFETY: the caller's promise. The chunk is ours, and its earlier steps are done.
                unsafe {
                    let a = *a.get_or_insert_with(|| job.a.pack(kernels, &rows, &step.depth, mr, packed_a));
                    self.packing[step.number % 2].wait_for(self.parts_of_b(step).end);
                    let b = Panels::packed(self.packed_b(step, cols.start), nr, depth);
                    let lookahead = self.plan.lookahead(&a, &b, (rows.len(), cols.len()), &kernels.geometry);
                    Sweep::new(job, (&rows, &cols, &step.depth), &a, &b, lookahead).run(kernels, Direction::Down);
                }
            }
            tasks.done.fetch_add(1, Release);
            next = tasks.claim(first..first + chunks);
        }
    }
}
