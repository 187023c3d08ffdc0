//! Copies between layouts, and fills, on a CUDA stream. `kernels/layout/arguments.cuh` declares the same structures.

use std::ffi::c_void;

use cudarc::driver::sys;

use super::arguments::Grid;
use super::cuda::{Family, LayoutKernels};
use super::error::{GpuError, check};
use super::resident::{await_home, on_stream};
use super::session::Session;
use crate::matrix::ElementType;
use crate::problem::Extents;
use crate::tensor::fill::{Recipe, Rule};
use crate::tensor::plane::{Axis, Copying, Plane};

const THREADS: usize = 256;
/// The bytes of a constant run that a thread writes.
const RUN_BYTES: usize = 64;
/// A shorter side would leave most of a copy's squares empty.
const THIN: usize = 12;

#[derive(Clone, Copy)]
#[repr(C)]
struct Sweep {
    axis: u32,
    bits: u32,
}

#[repr(C)]
struct CopyArguments {
    planes: [Plane; 2],
    sweeps: [Sweep; 2],
    only_diagonal: i64,
}

#[repr(C)]
struct FillArguments {
    plane: Plane,
    recipe: Recipe,
    sweep: Sweep,
    chunks: u32,
    steps: u32,
    advance: usize,
}

const _: () = assert!(size_of::<CopyArguments>() == 648 && size_of::<FillArguments>() == 528);

fn grid(blocks: usize) -> Grid {
    // More than a grid holds are refused by the driver.
    Grid { blocks: [blocks.min(u32::MAX as usize), 1], threads: THREADS, shared_bytes: 0 }
}

/// Queues a copy.
///
/// # Safety
/// The stream must be live or null, and the planes stay borrowed until it has run the work.
pub unsafe fn enqueue_copy(job: &Copying, stream: *mut c_void) -> Result<(), GpuError> {
    let [from, to] = [job.from, job.to].map(|plane| Some(plane.extent(job.element_bytes)));
    // SAFETY: the caller's promise.
    unsafe { on_stream(stream, [from, None, to], |session| copy(session, job)) }
}

/// # Safety
/// Here and in [`fill`], the GPU must reach the planes, which stay borrowed until the stream has run the work.
unsafe fn copy(session: &Session<'_>, job: &Copying) -> Result<(), GpuError> {
    let Copying { from, to, element_bytes, only_diagonal } = *job;
    let (kernels, stream) = (LayoutKernels::get(session.context)?, session.stream.cast());
    if let Some(bytes) = job.run_bytes() {
        // SAFETY: the caller's promise.
        return check(unsafe { sys::cuMemcpyAsync(to.start as u64, from.start as u64, bytes, stream) });
    }
    // Complex numbers that are aligned only to a part move a part at a time.
    let word = 1 << (element_bytes | from.start.addr() | to.start.addr()).trailing_zeros();
    let [rows, cols] = to.sizes();
    let side = if word == 16 { 32 } else { 64 };
    let (family, blocks) = match rows.min(cols) {
        least if only_diagonal => (Family::CopySingly, least.div_ceil(THREADS)),
        ..THIN => (Family::CopySingly, (rows * cols).div_ceil(THREADS)),
        _ => (Family::CopySquares, rows.div_ceil(side) * cols.div_ceil(side)),
    };
    (0..element_bytes / word).try_for_each(|part| {
        let planes = [from, to].map(|Plane { start, axes }| Plane {
            start: start.wrapping_add(part * word),
            axes: axes.map(|axis| axis.in_parts(element_bytes / word)),
        });
        let arguments =
            CopyArguments { planes, sweeps: [from, to].map(copy_sweep), only_diagonal: only_diagonal.into() };
        // SAFETY: the caller's promise.
        unsafe { kernels.launch(stream, (family, word.ilog2() as usize), &arguments, grid(blocks)) }
    })
}

/// A warp covers 32×1, 16×2 or 8×4 elements, either way round: the shape that lies closest together.
fn copy_sweep(plane: Plane) -> Sweep {
    let fast = plane.fast_axis();
    let (axis, bits) = match plane.axes[fast].run_from(0).next_power_of_two().ilog2() {
        short @ ..=2 => (1 - fast, short),
        longer => (fast, 5u32.saturating_sub(longer)),
    };
    Sweep { axis: axis as u32, bits }
}

/// Queues one pass of a fill.
///
/// # Safety
/// As for [`enqueue_copy`].
pub unsafe fn enqueue_fill(
    plane: &Plane,
    element: ElementType,
    recipe: &Recipe,
    stream: *mut c_void,
) -> Result<(), GpuError> {
    let extents = [None, None, Some(plane.extent(element.bytes()))];
    // SAFETY: the caller's promise.
    unsafe { on_stream(stream, extents, |session| fill(session, plane, element, recipe)) }
}

unsafe fn fill(session: &Session<'_>, plane: &Plane, element: ElementType, recipe: &Recipe) -> Result<(), GpuError> {
    let (mut arguments, blocks) = cover(plane, recipe, session.card.rates.multiprocessors);
    let (of, bytes, [rows, cols]) = (element as usize, element.bytes(), plane.sizes());
    let [fast, slow] = [plane.fast_axis(), 1 - plane.fast_axis()].map(|axis| plane.axes[axis]);
    let is_in_long_runs = fast.block() == 1 && fast.stride() == 1 && fast.len * bytes >= THREADS * RUN_BYTES / 2;
    let (kernel, blocks) = match recipe.rule {
        Rule::Constant if plane.is_solid() || is_in_long_runs => {
            let (starts, len) = if plane.is_solid() { (Axis::SINGLE, rows * cols) } else { (slow, fast.len) };
            // A run may start anywhere in an aligned 16 bytes.
            let chunks = (len * bytes + 15).div_ceil(THREADS * RUN_BYTES);
            arguments.plane.axes = [starts.in_parts(bytes), Axis::even(len * bytes, 1)];
            arguments.chunks = chunks as u32;
            arguments.recipe.bytes.rotate_right(plane.start.addr() % 16);
            ((Family::ConstantRuns, 0), chunks * starts.len)
        }
        Rule::OnlyDiagonal => ((Family::Regular, of), rows.min(cols).div_ceil(THREADS)),
        Rule::Constant | Rule::OffDiagonal | Rule::Linear | Rule::Sequential => ((Family::Regular, of), blocks),
        Rule::Uniform => ((Family::Uniform, of), blocks),
        Rule::Gaussian => ((Family::Gaussian, of), blocks),
    };
    // SAFETY: the caller's promise.
    unsafe { LayoutKernels::get(session.context)?.launch(session.stream.cast(), kernel, &arguments, grid(blocks)) }
}

/// Deals a plane's squares of 2×2 to the threads, and counts their blocks.
fn cover(plane: &Plane, recipe: &Recipe, multiprocessors: usize) -> (FillArguments, usize) {
    /// The most squares for a thread, which repay its setup; and the fewest blocks for a multiprocessor that allow more
    /// than one, so that the last wave is short.
    const STEPS: usize = 64;
    const BLOCKS: usize = 16;
    let axis = plane.fast_axis();
    let (fast, slow) = (plane.axes[axis], plane.axes[1 - axis]);
    // Threads go along a run of memory, and further if there are too few lines for them.
    let (run, threads_for) = (fast.run_from(0), |len: usize| len.div_ceil(2).next_power_of_two());
    // Lines that start within a pair are written in halves of sectors, which merge best if few lines are open.
    let most = if slow.stride() % 2 == 0 { 64 } else { threads_for(run / 16).clamp(64, THREADS) };
    let lanes = threads_for(run).min(most).max(THREADS / threads_for(slow.len));
    let (along, bands) = (fast.len.div_ceil(2 * lanes), slow.len.div_ceil(2 * THREADS / lanes));
    let chunks = along.div_ceil((along * bands / (BLOCKS * multiprocessors)).clamp(1, STEPS));
    let is_regular = fast.stride() == 1 && (fast.block() == 1 || (fast.block() == run && (2 * lanes) % run == 0));
    let advance = Some(fast.at(2 * lanes)).filter(|advance| is_regular && advance % 2 == 0).unwrap_or(0);
    let (sweep, steps) = (Sweep { axis: axis as u32, bits: lanes.ilog2() }, along.div_ceil(chunks) as u32);
    (FillArguments { plane: *plane, recipe: *recipe, sweep, chunks: chunks as u32, steps, advance }, chunks * bands)
}

/// Has `enqueue` queue work on arrays that the CPU cannot read, after all the work of their GPU, and waits for it.
pub fn arrange_resident(
    extents: Extents,
    enqueue: &dyn Fn(*mut c_void) -> Result<(), GpuError>,
) -> Result<(), GpuError> {
    let (context, ..) = await_home(extents)?;
    enqueue(std::ptr::null_mut()).and(context.synchronise())
}
