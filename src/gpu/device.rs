//! All that the pipeline asks of a GPU. Tests implement it with a simulator.

use super::GpuError;
use super::plan::{Lane, Span};

/// Five [lanes](Lane) of asynchronous work. Nothing orders one lane against another.
pub trait Device {
    /// Queues a copy of pinned runs to consecutive GPU addresses, on [`Lane::Up`].
    ///
    /// # Safety
    /// Here and below, all the memory named must stay valid, and free of races, until the lane has passed the work.
    unsafe fn upload(&mut self, from: &Span, to: u64) -> Result<(), GpuError>;

    /// Queues a copy to contiguous pinned memory, on [`Lane::Down`].
    ///
    /// # Safety
    /// See [`upload`](Self::upload).
    unsafe fn download(&mut self, from: u64, to: &Span) -> Result<(), GpuError>;

    /// Queues a mark that carries a number.
    fn mark(&mut self, lane: Lane, number: usize) -> Result<(), GpuError>;

    /// Takes the lane's oldest mark, if the lane has passed it. Never waits.
    fn passed(&mut self, lane: Lane) -> Result<Option<usize>, GpuError>;
}

/// A device that can run a plan's launches.
pub trait Launcher<Launch>: Device {
    /// # Safety
    /// See [`Device::upload`].
    unsafe fn launch(&mut self, lane: Lane, launch: &Launch) -> Result<(), GpuError>;
}
