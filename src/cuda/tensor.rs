//! Tensors and blocked matrices in GPU memory. They change shape as [those of the host](crate::tensor) do.

use cudarc::driver::{CudaStream, sys};

use super::memory::{Input, Memory, MemoryMut, Output, address};
use super::routines::handle;
use crate::blas::On;
use crate::error::Error;
use crate::gpu::{GpuError, Queue};
use crate::matrix::{BatchMut, BatchRef, Element, MatMut, MatRef, Scalar, VecMut, VecRef};
use crate::tensor::plane::Copying;
use crate::tensor::{Dims, Exclusive, Fill, MatrixLayout, Shape, Shared, View};

/// A read-only tensor of rank `N` in GPU memory.
pub type TensorRef<'a, T, const N: usize> = View<T, Dims<N>, Input<'a, Shared<'a>>>;
/// A writable tensor of rank `N` in GPU memory.
pub type TensorMut<'a, T, const N: usize> = View<T, Dims<N>, Output<'a, Exclusive<'a>>>;
/// A read-only matrix of any layout in GPU memory.
pub type TiledRef<'a, T> = View<T, MatrixLayout, Input<'a, Shared<'a>>>;
/// A writable matrix of any layout in GPU memory.
pub type TiledMut<'a, T> = View<T, MatrixLayout, Output<'a, Exclusive<'a>>>;

fn elements<T: Element>(memory: &impl Memory<T::Part>) -> (*mut T, usize) {
    (address(memory), memory.len() / T::TYPE.parts())
}

fn queue(stream: &CudaStream) -> Result<On<Queue>, GpuError> {
    // SAFETY: the stream is live, and cudarc orders later use of the buffers after the events that callers record.
    Ok(On(unsafe { Queue::new(handle(stream)?, std::ptr::null_mut()) }))
}

impl<'a, T: Element, S: Shape> View<T, S, Input<'a, Shared<'a>>> {
    /// Views a buffer with a shape. Sizes alone stand for a contiguous tensor.
    pub fn new(memory: &'a impl Memory<T::Part>, shape: impl Into<S>) -> Result<Self, Error> {
        let (start, len) = elements(memory);
        Self::within(start, len, shape.into(), false, Input { view: Shared::TOKEN, memory })
    }

    /// Copies this view to the host, after the stream's earlier work, and waits. Both must lie alike, without gaps.
    pub fn download<R: Shape<Index = S::Index>>(
        self,
        stream: &CudaStream,
        target: View<T, R, Exclusive<'_>>,
    ) -> Result<(), Error> {
        let _use = self.borrow.memory.read(stream);
        // SAFETY: both views are ours.
        unsafe { transfer(stream, self.copying(&target)?) }
    }

    /// The view for the GPU alone to read.
    fn plain(&self) -> View<T, S, Shared<'a>> {
        self.under(Shared::TOKEN)
    }
}

impl<'a, T: Element, S: Shape> View<T, S, Output<'a, Exclusive<'a>>> {
    /// Views a buffer with a shape whose elements are distinct. Sizes alone stand for a contiguous tensor.
    pub fn new(memory: &'a mut impl MemoryMut<T::Part>, shape: impl Into<S>) -> Result<Self, Error> {
        let (start, len) = elements(memory);
        Self::within(start, len, shape.into(), true, Output { view: Exclusive::TOKEN, memory })
    }

    /// The same view, read-only for a while.
    pub fn as_ref(&self) -> View<T, S, Input<'_, Shared<'_>>> {
        self.under(Input { view: Shared::TOKEN, memory: &*self.borrow.memory })
    }

    /// The same view, lent for a while.
    pub fn reborrow(&mut self) -> View<T, S, Output<'_, Exclusive<'_>>> {
        let borrow = Output { view: Exclusive::TOKEN, memory: &mut *self.borrow.memory };
        View { start: self.start, shape: self.shape, borrow }
    }

    /// Queues the writing of what `fill` says.
    pub fn fill(&mut self, stream: &CudaStream, fill: Fill<T>) -> Result<(), Error> {
        let (view, _use) = (self.plain(), self.borrow.memory.write(stream));
        Ok(queue(stream)?.fill(fill, view)??)
    }

    /// Queues a copy of a view of the same sizes, however either lies.
    pub fn copy_from<R: Shape<Index = S::Index>>(
        &mut self,
        stream: &CudaStream,
        source: View<T, R, Input<'_, Shared<'_>>>,
    ) -> Result<(), Error> {
        let (view, _uses) = (self.plain(), [source.borrow.memory.read(stream), self.borrow.memory.write(stream)]);
        Ok(queue(stream)?.relayout(source.under(Shared::TOKEN), view)??)
    }

    /// Copies a view from the host, after the stream's earlier work, and waits. Both must lie alike, without gaps.
    pub fn upload<R: Shape<Index = S::Index>>(
        &mut self,
        stream: &CudaStream,
        source: View<T, R, Shared<'_>>,
    ) -> Result<(), Error> {
        let (job, _use) = (source.copying(self)?, self.borrow.memory.write(stream));
        // SAFETY: both views are ours.
        unsafe { transfer(stream, job) }
    }

    /// The view for the GPU alone to write.
    fn plain(&self) -> View<T, S, Exclusive<'a>> {
        self.under(Exclusive::TOKEN)
    }
}

impl<'a, T: Element, S: Shape<Index = [usize; 2]>> View<T, S, Output<'a, Exclusive<'a>>> {
    /// Queues a copy of a vector to the diagonal.
    pub fn copy_diagonal_from(&mut self, stream: &CudaStream, source: TensorRef<'_, T, 1>) -> Result<(), Error> {
        let (view, _uses) = (self.plain(), [source.borrow.memory.read(stream), self.borrow.memory.write(stream)]);
        Ok(queue(stream)?.copy_diagonal_in(source.plain(), view)??)
    }
}

impl<'a, T: Element, S: Shape<Index = [usize; 2]>> View<T, S, Input<'a, Shared<'a>>> {
    /// Queues a copy of the diagonal to a vector.
    pub fn copy_diagonal_to(self, stream: &CudaStream, target: TensorMut<'_, T, 1>) -> Result<(), Error> {
        let (view, _uses) = (target.plain(), [self.borrow.memory.read(stream), target.borrow.memory.write(stream)]);
        Ok(queue(stream)?.copy_diagonal_out(self.plain(), view)??)
    }
}

/// Copies between the host and the GPU. It waits, since the borrow of the host's memory ends with the call.
///
/// # Safety
/// The source must be readable, and the target writable.
unsafe fn transfer(stream: &CudaStream, job: Option<Copying>) -> Result<(), Error> {
    let Some(job) = job else { return Ok(()) };
    let cause = "a copy between the host and the GPU needs views that lie alike, without gaps";
    let (bytes, handle) = (job.run_bytes().ok_or(Error::Impossible(cause))?, handle(stream)?);
    // SAFETY: the caller's promise, and the copy is waited for.
    let queued = unsafe { sys::cuMemcpyAsync(job.to.start as u64, job.from.start as u64, bytes, handle.cast()) };
    Ok(queued.result().and(stream.synchronize()).map_err(|error| GpuError::Driver(error.0))?)
}

/// Stamps the conversions to the views that the routines take. The kernels count a row or a column in 32 bits.
macro_rules! operands {
    ($($tensor:ident $rank:literal $bound:ident: $method:ident -> $wrapper:ident $view:ident;)*) => {$(
        impl<'a, T: $bound> $tensor<'a, T, $rank> {
            #[doc = concat!("As the host's `", stringify!($method), "`, for the routines of this module.")]
            pub fn $method(self) -> Result<$wrapper<'a, $view<'a, T>>, Error> {
                match self.sizes().into_iter().rev().take(2).max() {
                    Some(size) if $rank > 1 && size > i32::MAX as usize => Err(Error::TooLarge { size }),
                    _ => Ok($wrapper { view: self.plain().$method()?, memory: self.borrow.memory }),
                }
            }
        }
    )*};
}

operands! {
    TensorRef 1 Scalar: vector -> Input VecRef;
    TensorMut 1 Scalar: vector -> Output VecMut;
    TensorRef 2 Element: matrix -> Input MatRef;
    TensorMut 2 Element: matrix -> Output MatMut;
    TensorRef 3 Scalar: batch -> Input BatchRef;
    TensorMut 3 Scalar: batch -> Output BatchMut;
}
