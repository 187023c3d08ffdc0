//! A call with operands in the GPU's memory.

use std::ffi::c_void;

use super::GpuError;
use super::cuda::{self, Card, Entered, Located, Scratch};
use super::offload::{locate, offload, terms};
use super::plan::{Place, Plan};
use crate::matrix::Scalar;
use crate::problem::Problem;
use crate::threads;

/// The most scratch that one call takes. Larger products repack their operands, at a cost of a few percent.
pub(super) const SCRATCH_BYTES: usize = 2 << 30;

/// Queues a problem on one of the program's streams.
///
/// # Safety
/// The stream must be live or null, and the operands stay borrowed until it has run the work.
pub unsafe fn enqueue<T: Scalar>(problem: Problem<'_, T>, stream: *mut c_void) -> Result<(), GpuError> {
    let found = locate(&problem)?;
    // SAFETY: the caller's promise.
    unsafe {
        let (context, _) = enter_stream(stream, &found, found[2].expect("the output is not empty"))?;
        launch(&context, &found, problem, stream)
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
pub fn holds_an_operand<T: Scalar>(problem: &Problem<'_, T>) -> bool {
    cuda::is_driver_loaded() && !locate(problem).is_ok_and(|found| on_device(&found).next().is_none())
}

/// Computes a problem that has an operand which the CPU cannot read, after all the work queued on its GPU.
pub fn run_resident<T: Scalar>(problem: Problem<'_, T>) -> Result<(), GpuError> {
    let found = locate(&problem)?;
    let home = on_device(&found).next().ok_or(GpuError::HostPointer)?;
    let card = Card::get(home.ordinal)?;
    if found.iter().flatten().any(|operand| operand.place != Place::Device) {
        let context = card.enter()?;
        all_on(&context, &found)?;
        // The pipeline lives in the primary context.
        if on_device(&found).any(|operand| !operand.context.is_null() && !context.is(operand.context)) {
            return Err(GpuError::SeveralDevices);
        }
        context.synchronise()?;
        return offload(card, &mut problem.top_down(), threads::available()).map_err(|unfinished| unfinished.cause);
    }
    // SAFETY: the context is that of a live allocation.
    let context = if home.context.is_null() { card.enter() } else { unsafe { Entered::new(|| Ok(home.context)) } }?;
    context.synchronise()?;
    // SAFETY: the work is waited for, whether or not all of it could be queued.
    let queued = unsafe { launch(&context, &found, problem, std::ptr::null_mut()) };
    queued.and(context.synchronise())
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

/// # Safety
/// As for [`enqueue`], and the stream must belong to `context`.
unsafe fn launch<T: Scalar>(
    context: &Entered,
    found: &[Option<Located>],
    problem: Problem<'_, T>,
    stream: *mut c_void,
) -> Result<(), GpuError> {
    let (card, problem) = (all_on(context, found)?, problem.top_down());
    card.kernels.preload(context)?;
    let (request, limits) = terms(card, &problem, [Place::Device; 3], SCRATCH_BYTES, 0);
    // SAFETY: the caller's promise. With nothing to transfer, the plan has one lane.
    unsafe {
        let scratch = Scratch::take(context, &card.pool, stream.cast(), request, limits)?;
        let Plan { format, kernels: [main, ..], .. } = Plan::new(&problem, &scratch.blocking, scratch.address);
        main.iter().try_for_each(|op| card.kernels.launch(stream.cast(), format, &op.work))
    }
}
