//! The GPU engine. A Level 3 problem is [planned](plan), and the plan is run by the [pipeline] or queued on a stream.

mod arguments;
mod arrange;
mod batch;
mod copy;
mod cuda;
mod device;
mod error;
mod extension;
mod narrow;
mod offload;
mod pipeline;
mod plan;
mod prepacked;
mod resident;
mod session;
#[cfg(test)]
pub mod simulator;
mod staging;
mod startup;
mod vector;

pub use arrange::{arrange_resident, enqueue_copy, enqueue_fill};
pub use cuda::{Card, ProgramCuda, Rates, SLOT_BYTES, program_cuda};
pub use error::GpuError;
pub use extension::{Extension, enqueue_extension, offload_extension, run_resident_extension};
pub use offload::{Unfinished, offload};
pub use prepacked::{Original, PackedTiles, home_of};
pub use resident::{enqueue, holds_an_operand, run_resident};
pub use startup::{Gpu, Status, describe, give_up, start, start_and_wait, status};
pub use vector::Queue;
