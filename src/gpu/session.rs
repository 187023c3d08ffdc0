//! A stream on which a call queues its kernels.

use std::ffi::c_void;

use super::GpuError;
use super::cuda::{Card, Entered, Loan, Scratch};
use super::offload::terms;
use super::plan::{Place, Plan};
use crate::matrix::Scalar;
use crate::problem::Problem;

/// The most scratch that one call takes. Larger products repack their operands, at a cost of a few percent.
const SCRATCH_BYTES: usize = 2 << 30;

/// A stream whose context is current.
pub struct Session<'a> {
    pub stream: *mut c_void,
    pub context: &'a Entered,
    pub card: &'static Card,
    /// The most scratch that may be borrowed at a time.
    pub memory: usize,
}

impl<'a> Session<'a> {
    /// # Safety
    /// The stream must be live or null, and belong to the context, which is on that card.
    pub unsafe fn new(context: &'a Entered, card: &'static Card, stream: *mut c_void, memory: usize) -> Self {
        Self { stream, context, card, memory: memory.min(SCRATCH_BYTES) }
    }

    pub fn borrow(&self, bytes: usize) -> Result<Loan<'_>, GpuError> {
        // SAFETY: the stream is live, and belongs to the context.
        unsafe { Loan::take(self.context, &self.card.pool, self.stream.cast(), bytes) }
    }

    /// Queues a Level 3 problem.
    ///
    /// # Safety
    /// The GPU must reach the operands, which stay borrowed until the stream has run the work.
    pub unsafe fn queue<T: Scalar>(&self, problem: Problem<'_, T>) -> Result<(), GpuError> {
        let (&Self { stream, context, card, memory }, problem) = (self, problem.top_down());
        card.kernels.preload(context)?;
        let (request, limits) = terms(card, &problem, [Place::Device; 3], memory, 0);
        // SAFETY: the caller's promise. With nothing to transfer, the plan has one lane.
        unsafe {
            let scratch = Scratch::take(context, &card.pool, stream.cast(), request, limits)?;
            let Plan { kernels: [main, ..], .. } = Plan::new(&problem, &scratch.blocking, scratch.address);
            main.iter().try_for_each(|op| card.kernels.launch(stream.cast(), op.work.0, &op.work.1))
        }
    }
}
