//! A call with operands in the GPU's memory.

use std::ffi::c_void;

use super::GpuError;
use super::cuda::{self, Card, Entered, Located, Visit};
use super::offload::{locate, offload};
use super::plan::Place;
use super::prepacked::allowance;
use super::session::Session;
use crate::matrix::Scalar;
use crate::problem::{Extents, Problem};
use crate::threads;

/// Queues a problem on one of the program's streams.
///
/// # Safety
/// The stream must be live or null, and the operands stay borrowed until it has run the work.
pub unsafe fn enqueue<T: Scalar>(problem: Problem<'_, T>, stream: *mut c_void) -> Result<(), GpuError> {
    // SAFETY: the caller's promise.
    unsafe { on_stream(stream, problem.extents(), |session| session.queue(problem)) }
}

/// Has `work` queue a call on one of the program's streams, if its GPU can reach the operands. The output is not empty.
///
/// # Safety
/// The stream must be live or null.
pub(super) unsafe fn on_stream(
    stream: *mut c_void,
    extents: Extents,
    work: impl FnOnce(&Session<'_>) -> Result<(), GpuError>,
) -> Result<(), GpuError> {
    let _visit = Visit::begin()?;
    let found = locate(extents)?;
    // SAFETY: the caller's promise, and the context is the stream's.
    unsafe {
        let (context, card) = enter_stream(stream, &found, found[2].expect("the output is not empty"))?;
        work(&Session::new(&context, card, stream, allowance()))
    }
}

/// Enters the context of one of the program's streams, if its GPU can reach the operands.
///
/// # Safety
/// The stream must be live or null.
pub(super) unsafe fn enter_stream(
    stream: *mut c_void,
    found: &[Option<Located>],
    output: Located,
) -> Result<(Entered, &'static Card), GpuError> {
    if found.iter().flatten().any(|operand| operand.place == Place::Pageable) {
        return Err(GpuError::HostPointer);
    }
    // SAFETY: the caller's promise, and the context is that of a live allocation.
    let context = unsafe { Card::get(output.ordinal)?.enter_for(stream.cast(), output.context) }?;
    all_on(&context, found).map(|card| (context, card))
}

/// Whether an operand that the CPU cannot read may be a GPU's, and is not, say, a page that is filled on demand.
pub fn holds_an_operand(extents: Extents) -> bool {
    cuda::is_driver_loaded() && !locate(extents).is_ok_and(|found| on_device(&found).next().is_none())
}

/// Computes a problem that has an operand which the CPU cannot read, after all the work queued on its GPU.
pub fn run_resident<T: Scalar>(problem: Problem<'_, T>) -> Result<(), GpuError> {
    let (context, card, is_mixed) = await_home(problem.extents())?;
    if is_mixed {
        return offload(card, &mut problem.top_down(), threads::available()).map_err(|unfinished| unfinished.cause);
    }
    // SAFETY: the work is waited for, whether or not all of it could be queued.
    let queued = unsafe { Session::new(&context, card, std::ptr::null_mut(), allowance()).queue(problem) };
    queued.and(context.synchronise())
}

/// Enters the context of the operands that are on a GPU, and waits for its work. Also says whether any is on the host.
pub(super) fn await_home(extents: Extents) -> Result<(Entered, &'static Card, bool), GpuError> {
    let found = locate(extents)?;
    let home = on_device(&found).next().ok_or(GpuError::HostPointer)?;
    let is_mixed = found.iter().flatten().any(|operand| operand.place != Place::Device);
    // The pipeline lives in the primary context.
    let context = match is_mixed || home.context.is_null() {
        true => Card::get(home.ordinal)?.enter()?,
        // SAFETY: the context is that of a live allocation.
        false => unsafe { Entered::new(|| Ok(home.context)) }?,
    };
    let card = all_on(&context, &found)?;
    if is_mixed && on_device(&found).any(|operand| !operand.context.is_null() && !context.is(operand.context)) {
        return Err(GpuError::SeveralDevices);
    }
    context.synchronise()?;
    Ok((context, card, is_mixed))
}

fn on_device(found: &[Option<Located>]) -> impl Iterator<Item = &Located> {
    found.iter().flatten().filter(|operand| operand.place == Place::Device && !operand.managed)
}

/// The context's GPU, if the operands are there. A kernel that faulted would poison the program's own CUDA.
fn all_on(context: &Entered, found: &[Option<Located>]) -> Result<&'static Card, GpuError> {
    let ordinal = context.ordinal()?;
    if on_device(found).all(|operand| operand.ordinal == ordinal) {
        Card::get(ordinal)
    } else {
        Err(GpuError::SeveralDevices)
    }
}
