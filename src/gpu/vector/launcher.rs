//! One call's way to its stream: the operands are checked first, so that a refused call launches nothing.

use std::ops::Range;

use super::Queue;
use super::arguments::{Kernel, MOST_THREADS};
use crate::gpu::GpuError;
use crate::gpu::arguments::{Grid, Units};
use crate::gpu::cuda::{Card, Entered, Loan, Located, Start, VectorKernels, Visit};
use crate::gpu::prepacked::allowance;
use crate::gpu::resident::enter_stream;
use crate::matrix::{Columns, Scalar, VecRef};

/// The most scratch that one call takes. With less than it wants, a call is slower but still right.
const SCRATCH_BYTES: usize = 256 << 20;

/// The addresses that an operand spans. An empty extent is an operand that is not used.
pub type Extent = Range<usize>;

pub fn of_values<T>(address: usize, count: usize) -> Extent {
    address..address.saturating_add(count * size_of::<T>())
}

pub fn of_vector<T: Scalar>(x: VecRef<'_, T>) -> Extent {
    let Some(last) = x.len().checked_sub(1) else { return 0..0 };
    let (first, last) = (x.ptr_at(0) as usize, x.ptr_at(last) as usize);
    first.min(last)..of_values::<T>(first.max(last), 1).end
}

/// The matrix must not be empty, and must have its main diagonal.
pub fn of_columns<T>(a: &Columns<T>) -> Extent {
    let last = a.cols_of(0..a.rows).end - 1;
    let corner = a.ptr_at(a.rows_of(last..last + 1).end - 1, last);
    a.origin as usize..of_values::<T>(corner as usize, 1).end
}

/// A stream whose context is current, and whose GPU can reach the call's operands.
pub struct Launcher {
    queue: Queue,
    context: Entered,
    card: &'static Card,
    kernels: &'static VectorKernels,
}

impl Launcher {
    /// The first operand is an output.
    pub fn new<const N: usize>(queue: Queue, operands: [Extent; N]) -> Result<Self, GpuError> {
        let _visit = Visit::begin()?;
        let mut found = [None; N];
        for (place, extent) in found.iter_mut().zip(operands).filter(|(_, extent)| !extent.is_empty()) {
            *place = Some(Located::of(extent)?);
        }
        // SAFETY: a queue's stream is live.
        let (context, card) = unsafe { enter_stream(queue.stream, &found, found[0].ok_or(GpuError::HostPointer)?) }?;
        Ok(Self { queue, kernels: VectorKernels::get(&context, &Kernel::NAMES)?, context, card })
    }

    /// The threads that the GPU runs at once, given the registers that these kernels use.
    pub fn capacity(&self) -> usize {
        self.card.rates.multiprocessors * MOST_THREADS
    }

    /// As much of `wanted` bytes as the cap and the GPU allow, which may be none.
    pub fn scratch(&self, wanted: usize) -> Result<Loan<'_>, GpuError> {
        let mut bytes = wanted.min(SCRATCH_BYTES).min(allowance());
        loop {
            // SAFETY: the stream is live, and belongs to the context.
            match unsafe { Loan::take(&self.context, &self.card.pool, self.queue.stream.cast(), bytes) } {
                Err(GpuError::OutOfMemory) => bytes /= 4,
                taken => return taken,
            }
        }
    }

    /// The most blocks that can wait for each other.
    pub fn largest_cluster(&self) -> usize {
        if self.card.best == Units::Tensor { 8 } else { 1 }
    }

    pub fn launch<T: Scalar>(&self, kernel: Kernel, blocks: [usize; 2], threads: usize) -> Result<(), GpuError> {
        self.launch_clusters::<T>(kernel, blocks, 1, threads)
    }

    /// The same, in clusters of so many blocks along x.
    pub fn launch_clusters<T: Scalar>(
        &self,
        kernel: Kernel,
        blocks: [usize; 2],
        cluster: usize,
        threads: usize,
    ) -> Result<(), GpuError> {
        let (index, arguments) = kernel.parts();
        let start = Start { is_early: self.card.best == Units::Tensor, cluster: [cluster, 1] };
        let (stream, grid) = (self.queue.stream.cast(), Grid { blocks, threads, shared_bytes: 0 });
        // SAFETY: the arguments are the kernel's, and name scratch and the operands, which outlive the stream's work.
        unsafe { self.kernels.launch(stream, index, T::PRECISION, arguments.cast(), grid, start) }
    }
}
