//! The ways of a batch or a narrow product to the GPU: on a stream, from host memory, and under a standard name.

use std::ffi::c_void;

use super::arguments::Grid;
use super::cuda::{Card, ExtensionKernels, Scratch, Streams};
use super::device::Launcher;
use super::offload::{places, run_plan, with_lanes};
use super::plan::{Lane, Limits, Planned};
use super::prepacked::allowance;
use super::resident::{await_home, on_stream};
use super::session::Session;
use super::{GpuError, Unfinished, startup};
use crate::{settings, threads};

/// A batch or a narrow product.
pub trait Extension: Planned {
    /// # Safety
    /// The session's GPU must reach the operands, which stay borrowed until its stream has run the work.
    unsafe fn queue(&self, session: &Session<'_>) -> Result<(), GpuError>;
}

impl Session<'_> {
    /// The first use loads them.
    pub fn extension_kernels(&self) -> Result<&'static ExtensionKernels, GpuError> {
        self.card.extension_kernels(self.context)
    }

    /// Queues one of the extensions' kernels.
    ///
    /// # Safety
    /// The arguments must be the kernel's, and the memory that they name valid until it has run.
    pub unsafe fn launch<A>(&self, name: &str, arguments: &A, grid: Grid) -> Result<(), GpuError> {
        // SAFETY: the caller's promise, and the stream's context is current.
        unsafe { self.extension_kernels()?.launch(self.stream.cast(), name, arguments, grid) }
    }
}

/// As [`enqueue`](super::enqueue).
///
/// # Safety
/// The same.
pub unsafe fn enqueue_extension(call: &impl Extension, stream: *mut c_void) -> Result<(), GpuError> {
    // SAFETY: the caller's promise.
    unsafe { on_stream(stream, call.extents(), |session| call.queue(session)) }
}

/// As [`run_resident`](super::run_resident).
pub fn run_resident_extension(mut call: impl Extension) -> Result<(), GpuError> {
    let (context, card, is_mixed) = await_home(call.extents())?;
    if is_mixed {
        return offload_extension(card, &mut call, threads::available()).map_err(|unfinished| unfinished.cause);
    }
    // SAFETY: the work is waited for, whether or not all of it could be queued.
    let queued = unsafe { call.queue(&Session::new(&context, card, std::ptr::null_mut(), allowance())) };
    queued.and(context.synchronise())
}

/// As [`offload`](super::offload()). The plan has half of the memory that is allowed, and its launches the other half.
pub fn offload_extension<E: Extension>(card: &'static Card, call: &mut E, threads: usize) -> Result<(), Unfinished> {
    let places = places(call.extents())?;
    startup::load_extensions(card)?;
    with_lanes(card, |context, lanes| {
        let limits =
            Limits { memory: allowance() / 2, tile: settings::get().gpu_tile, transfer: lanes.staging.slot_bytes };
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
        unsafe { part.queue(&Session::new(&context, self.card, self.stream(lane).cast(), allowance() / 2)) }
    }
}
