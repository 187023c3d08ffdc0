//! Views that borrow a buffer in GPU memory. Nothing here lets the CPU read through one.

use cudarc::driver::{CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, SyncOnDrop};

mod sealed {
    use super::{CudaStream, SyncOnDrop};

    /// Makes a stream wait until the buffer may be used. Dropping the result records the use.
    pub trait Read {
        fn read<'a>(&'a self, stream: &'a CudaStream) -> SyncOnDrop<'a>;
    }

    pub trait Write: Read {
        fn write<'a>(&'a mut self, stream: &'a CudaStream) -> SyncOnDrop<'a>;
    }
}

/// A `CudaSlice`, `CudaView` or `CudaViewMut`.
pub trait Memory<R>: DevicePtr<R> + sealed::Read {}
/// A `CudaSlice` or `CudaViewMut`.
pub trait MemoryMut<R>: Memory<R> + sealed::Write {}

macro_rules! buffers {
    ($trait:ident $sealed:ident $method:ident $cudarc:ident [$($mutable:tt)?] $buffer:ty) => {
        impl<R> $trait<R> for $buffer {}
        impl<R> sealed::$sealed for $buffer {
            fn $method<'a>(&'a $($mutable)? self, stream: &'a CudaStream) -> SyncOnDrop<'a> {
                self.$cudarc(stream).1
            }
        }
    };
}

buffers!(Memory Read read device_ptr [] CudaSlice<R>);
buffers!(Memory Read read device_ptr [] CudaView<'_, R>);
buffers!(Memory Read read device_ptr [] CudaViewMut<'_, R>);
buffers!(MemoryMut Write write device_ptr_mut [mut] CudaSlice<R>);
buffers!(MemoryMut Write write device_ptr_mut [mut] CudaViewMut<'_, R>);

/// A view of GPU memory that a routine reads.
#[derive(Clone, Copy)]
pub struct Input<'a, V> {
    pub(super) view: V,
    pub(super) memory: &'a dyn sealed::Read,
}

/// A view of GPU memory that a routine writes.
pub struct Output<'a, V> {
    pub(super) view: V,
    pub(super) memory: &'a mut dyn sealed::Write,
}

/// The address of a buffer's first element.
pub(super) fn address<R, E>(memory: &impl Memory<R>) -> *mut E {
    let (address, use_of_it) = memory.device_ptr(memory.stream());
    // Nothing has been read, and a record would hide an earlier reader on another stream.
    std::mem::forget(use_of_it);
    address as *mut E
}

impl<'a, V> Input<'a, V> {
    pub(super) fn lend(self, stream: &'a CudaStream) -> (V, SyncOnDrop<'a>) {
        (self.view, self.memory.read(stream))
    }
}

impl<'a, V> Output<'a, V> {
    pub(super) fn lend(self, stream: &'a CudaStream) -> (V, SyncOnDrop<'a>) {
        (self.view, self.memory.write(stream))
    }
}
