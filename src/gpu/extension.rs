//! The ways of a batch or a narrow product to the GPU: on a stream, from host memory, and under a standard name.

use std::ffi::c_void;

use super::arguments::Grid;
use super::cuda::{Card, Entered, ExtensionKernels, Loan, Scratch, Streams, Visit};
use super::device::Launcher;
use super::offload::{locate, places, run_plan, with_lanes};
use super::plan::{Lane, Limits, Planned};
use super::resident::{SCRATCH_BYTES, await_home, enter_stream};
use super::{GpuError, Unfinished, startup};
use crate::{settings, threads};

/// A batch or a narrow product.
pub trait Extension: Planned {
    /// # Safety
    /// The session's GPU must reach the operands, which stay borrowed until its stream has run the work.
    unsafe fn queue(&self, session: &Session<'_>) -> Result<(), GpuError>;
}

/// A stream whose context is current.
pub struct Session<'a> {
    pub stream: *mut c_void,
    pub context: &'a Entered,
    pub card: &'static Card,
    pub kernels: &'static ExtensionKernels,
    /// The most scratch that may be borrowed at a time.
    pub memory: usize,
}

impl<'a> Session<'a> {
    /// # Safety
    /// The stream must be live or null, and belong to the context, which is on that card.
    unsafe fn new(
        context: &'a Entered,
        card: &'static Card,
        stream: *mut c_void,
        memory: usize,
    ) -> Result<Self, GpuError> {
        Ok(Self { stream, context, card, kernels: card.extension_kernels(context)?, memory: memory.min(SCRATCH_BYTES) })
    }

    pub fn borrow(&self, bytes: usize) -> Result<Loan<'_>, GpuError> {
        // SAFETY: the stream is live, and belongs to the context.
        unsafe { Loan::take(self.context, &self.card.pool, self.stream.cast(), bytes) }
    }

    /// # Safety
    /// The arguments must be the kernel's, and the memory that they name valid until it has run.
    pub unsafe fn launch<A>(&self, name: &str, arguments: &A, grid: Grid) -> Result<(), GpuError> {
        // SAFETY: the caller's promise, and the stream's context is current.
        unsafe { self.kernels.launch(self.stream.cast(), name, arguments, grid) }
    }
}

/// What the settings allow one call. From host memory, its plan has half and its launches the other half.
fn memory() -> usize {
    super::prepacked::allowance()
}

/// As [`enqueue`](super::enqueue).
///
/// # Safety
/// The same.
pub unsafe fn enqueue_extension(call: &impl Extension, stream: *mut c_void) -> Result<(), GpuError> {
    let _visit = Visit::begin()?;
    let found = locate(call.extents())?;
    // SAFETY: the caller's promise.
    unsafe {
        let (context, card) = enter_stream(stream, &found, found[2].expect("the output is not empty"))?;
        call.queue(&Session::new(&context, card, stream, memory())?)
    }
}

/// As [`run_resident`](super::run_resident).
pub fn run_resident_extension(mut call: impl Extension) -> Result<(), GpuError> {
    let (context, card, is_mixed) = await_home(call.extents())?;
    if is_mixed {
        return offload_extension(card, &mut call, threads::available()).map_err(|unfinished| unfinished.cause);
    }
    // SAFETY: the work is waited for, whether or not all of it could be queued.
    let queued = unsafe { call.queue(&Session::new(&context, card, std::ptr::null_mut(), memory())?) };
    queued.and(context.synchronise())
}

/// As [`offload`](super::offload()).
pub fn offload_extension<E: Extension>(card: &'static Card, call: &mut E, threads: usize) -> Result<(), Unfinished> {
    let places = places(call.extents())?;
    startup::load_extensions(card)?;
    with_lanes(card, |context, lanes| {
        let limits =
            Limits { memory: memory() / 2, tile: settings::get().gpu_tile, transfer: lanes.staging.slot_bytes };
        let stream = lanes.streams.stream(Lane::Main);
        // SAFETY: the stream is one of this context's, the call is borrowed, and the scratch is held.
        unsafe {
            let scratch = Scratch::fit(context, &card.pool, stream, limits, &|limits| call.cut(places, limits))?;
            run_plan(&call.plan(places, &scratch.blocking, scratch.address), lanes, threads)
        }
    })
}

impl<E: Extension> Launcher<E> for Streams {
    unsafe fn launch(&mut self, lane: Lane, part: &E) -> Result<(), GpuError> {
        let context = self.card.enter()?;
        // SAFETY: the caller's promise, and the lanes live in the primary context.
        unsafe { part.queue(&Session::new(&context, self.card, self.stream(lane).cast(), memory() / 2)?) }
    }
}
