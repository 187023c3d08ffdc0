//! A call as data: the copies and kernels that compute it, and what each must wait for.
//!
//! One planner serves operands in host memory, in GPU memory and in both, and problems of any size. It touches neither
//! the operands nor the GPU.

mod blocking;
mod builder;
mod product;
mod ring;
mod solve;
mod span;
mod waves;

pub use blocking::{Blocking, Limits, Request};
pub use span::Span;

use super::arguments::{Format, Kernel, Scalar};
use crate::matrix;
use crate::problem::{Action, Piece, Problem};

/// Where an operand lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Ordinary host memory, which travels through the staging buffers.
    Pageable,
    /// Host memory that the GPU can read directly.
    Pinned,
    /// The GPU's memory.
    Device,
}

/// A queue of work that runs in order, beside the other queues.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Up,
    /// Packing, and whatever else later kernels depend on.
    Main,
    /// Products alternate between two lanes, so that one fills the multiprocessors that the other's last wave leaves.
    Even,
    Odd,
    Down,
}

impl Lane {
    pub const ALL: [Self; 5] = [Self::Up, Self::Main, Self::Even, Self::Odd, Self::Down];
    pub const COMPUTE: [Self; 3] = [Self::Main, Self::Even, Self::Odd];
}

/// A count of operations for each [`Lane`].
pub type Clock = [usize; Lane::ALL.len()];

/// Work that may start once so many operations of each lane have finished.
#[derive(Debug)]
pub struct Op<Work> {
    pub after: Clock,
    pub work: Work,
}

/// A copy between the caller's memory and the GPU, where the runs lie end to end.
#[derive(Debug)]
pub struct Transfer {
    pub host: Span,
    pub device: u64,
    /// Whether it bypasses the staging buffers.
    pub direct: bool,
}

/// How a downloaded result enters the output: `C ← result + β C`.
#[derive(Clone, Copy, Debug)]
pub struct Merge {
    pub beta: Scalar,
    pub hermitian: bool,
}

impl Merge {
    pub const OVERWRITE: Self = Self { beta: Scalar { re: 0.0, im: 0.0 }, hermitian: false };
}

/// Everything that a call does on the GPU.
#[derive(Debug)]
pub struct Plan {
    pub format: Format,
    pub uploads: Vec<Op<Transfer>>,
    /// The lanes of [`Lane::COMPUTE`].
    pub kernels: [Vec<Op<Kernel>>; 3],
    pub downloads: Vec<Op<Transfer>>,
    /// The part of the output that each download finishes. Within a column they come from the top down.
    pub pieces: Vec<Piece>,
    pub merge: Merge,
}

impl Plan {
    /// Plans a [top-down](Problem::top_down) problem, with `blocking.bytes()` of scratch at the GPU address `scratch`.
    pub fn new<T: matrix::Scalar>(problem: &Problem<'_, T>, blocking: &Blocking, scratch: u64) -> Self {
        let builder = builder::Builder::new(blocking, scratch);
        match problem {
            Problem::Product(p) => product::plan(builder, &p.into()),
            Problem::Triangular(t) if t.action == Action::Multiply => product::plan(builder, &t.into()),
            Problem::Triangular(t) => solve::plan(builder, t),
        }
    }

    /// The number of operations in each lane.
    pub fn lengths(&self) -> Clock {
        let [main, even, odd] = self.kernels.each_ref().map(Vec::len);
        [self.uploads.len(), main, even, odd, self.downloads.len()]
    }
}
