//! A call as data: the copies and kernels that compute it, and what each must wait for.
//!
//! One planner serves operands in host memory, in GPU memory and in both, and problems of any size. It touches neither
//! the operands nor the GPU. The extensions share its [schedule], and launch parts of themselves where it has kernels.

mod batch;
mod blocking;
mod builder;
mod narrow;
mod product;
mod ring;
mod schedule;
mod solve;
mod span;
mod waves;

pub use blocking::{Blocking, Limits, Request};
pub use span::Span;

use super::arguments::{Format, Kernel, Packed, Scalar};
use crate::extension::Divisible;
use crate::matrix::{self, Precision};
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
    pub precision: Precision,
    pub beta: Scalar,
    pub hermitian: bool,
}

impl Merge {
    pub const OVERWRITE: Self = Self { precision: Precision::S, beta: Scalar { re: 0.0, im: 0.0 }, hermitian: false };
}

/// Everything that a call does on the GPU.
#[derive(Debug)]
pub struct Plan<Launch = (Format, Kernel)> {
    pub uploads: Vec<Op<Transfer>>,
    /// The lanes of [`Lane::COMPUTE`].
    pub kernels: [Vec<Op<Launch>>; 3],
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

    /// The same for a general product, with these tiles in the place of its A.
    pub fn prepacked<T: matrix::Scalar>(
        problem: &Problem<'_, T>,
        a: Packed,
        blocking: &Blocking,
        scratch: u64,
    ) -> Self {
        let Problem::Product(p) = problem else { unreachable!("only a product has a prepacked operand") };
        product::plan(builder::Builder::new(blocking, scratch), &product::Sum::from(p).prepacked(a))
    }
}

impl<Launch> Plan<Launch> {
    /// The number of operations in each lane.
    pub fn lengths(&self) -> Clock {
        let [main, even, odd] = self.kernels.each_ref().map(Vec::len);
        [self.uploads.len(), main, even, odd, self.downloads.len()]
    }
}

/// An extension that can be planned. The places are those of A, B and the output.
pub trait Planned: Divisible {
    /// The size of its parts.
    type Cut;

    /// The largest parts that fit, if any do, and the scratch that they take.
    fn cut(&self, places: [Place; 3], limits: Limits) -> Option<(Self::Cut, usize)>;

    /// Each launch is a part whose operands are all on the GPU.
    fn plan(&self, places: [Place; 3], cut: &Self::Cut, scratch: u64) -> Plan<Self>;
}
