//! Embedded code, loaded and launched.
//!
//! It is loaded as libraries, which belong to no context: they run in any of the program's, and survive a reset.

use std::ffi::{CString, c_void};
use std::ptr::null_mut;

use cudarc::driver::sys::{self, CUdevice, CUfunction_attribute, CUkernel, CUlibrary, CUresult, CUstream};

use super::driver::fetch;
use crate::gpu::arguments::Grid;
use crate::gpu::error::{GpuError, check};

#[repr(C, align(16))]
pub struct Fatbin<Bytes: ?Sized>(pub Bytes);

/// A fatbin that the driver has taken. It is never unloaded.
#[derive(Clone, Copy)]
pub struct Library(CUlibrary);

impl Library {
    /// The driver must be initialised.
    pub fn load(fatbin: &'static Fatbin<[u8]>) -> Result<Self, GpuError> {
        let code = fatbin.0.as_ptr().cast();
        // SAFETY: the code is a fatbin, and there are no options.
        unsafe { fetch(|out| sys::cuLibraryLoadData(out, code, null_mut(), null_mut(), 0, null_mut(), null_mut(), 0)) }
            .map(Self)
            .map_err(as_old_driver)
    }

    pub fn function(self, name: &str) -> Result<Function, GpuError> {
        let name = CString::new(name).expect("a name has no NUL");
        // SAFETY: the library is live.
        unsafe { fetch(|kernel| sys::cuLibraryGetKernel(kernel, self.0, name.as_ptr())) }
            .map(Function)
            .map_err(as_old_driver)
    }
}

/// When a kernel's blocks may take their places.
#[derive(Clone, Copy)]
pub struct Start {
    /// While the stream's previous kernel finishes. Only for Hopper's kernels that wait for it themselves.
    pub is_early: bool,
    /// The blocks along x and y that run together. More than one need Hopper.
    pub cluster: [usize; 2],
}

impl Start {
    pub const IN_TURN: Self = Self { is_early: false, cluster: [1, 1] };
}

/// One of a library's kernels.
#[derive(Clone, Copy)]
pub struct Function(CUkernel);

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Function {}
// SAFETY: as above.
unsafe impl Sync for Function {}

impl Function {
    /// Lets it ask for more shared memory than the usual 48 KiB.
    pub fn allow_shared(self, device: CUdevice, bytes: usize) -> Result<(), GpuError> {
        let limit = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        // SAFETY: the handles are live.
        check(unsafe { sys::cuKernelSetAttribute(limit, bytes as i32, self.0, device) })
    }

    /// Loads it into the current context now, since a first launch would wait for the GPU to go idle.
    pub fn preloaded(self) -> Result<Self, GpuError> {
        // SAFETY: the handle is live.
        unsafe { fetch(|function| sys::cuKernelGetFunction(function, self.0)) }.map(|_| self).map_err(as_old_driver)
    }

    /// # Safety
    /// The stream's context must be current, `arguments` point at the structure that the kernel takes, and the memory
    /// that it names stay valid until the kernel has run.
    pub unsafe fn launch(
        self,
        stream: CUstream,
        mut arguments: *const c_void,
        grid: Grid,
        start: Start,
    ) -> Result<(), GpuError> {
        let Grid { blocks, threads, shared_bytes } = grid;
        let attribute = |id, value| sys::CUlaunchAttribute { id, pad: [0; 4], value };
        let [x, y] = start.cluster.map(|blocks| blocks as u32);
        let mut both = [
            attribute(
                sys::CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                sys::CUlaunchAttributeValue { programmaticStreamSerializationAllowed: 1 },
            ),
            attribute(
                sys::CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                sys::CUlaunchAttributeValue {
                    clusterDim: sys::CUlaunchAttributeValue_union__bindgen_ty_1 { x, y, z: 1 },
                },
            ),
        ];
        let attributes = &mut both[usize::from(!start.is_early)..1 + usize::from(x * y > 1)];
        let config = sys::CUlaunchConfig {
            gridDimX: blocks[0] as u32,
            gridDimY: blocks[1] as u32,
            gridDimZ: 1,
            blockDimX: threads as u32,
            blockDimY: 1,
            blockDimZ: 1,
            sharedMemBytes: shared_bytes as u32,
            hStream: stream,
            attrs: attributes.as_mut_ptr(),
            numAttrs: attributes.len() as u32,
        };
        // SAFETY: each kernel takes the one structure, and the driver accepts a library's kernel for a function.
        check(unsafe { sys::cuLaunchKernelEx(&config, self.0.cast(), (&raw mut arguments).cast(), null_mut()) })
    }
}

/// A driver cannot read the code of a later major toolkit.
fn as_old_driver(error: GpuError) -> GpuError {
    match error {
        GpuError::Driver(CUresult::CUDA_ERROR_INVALID_IMAGE | CUresult::CUDA_ERROR_NO_BINARY_FOR_GPU) => {
            GpuError::OldDriver
        }
        other => other,
    }
}
