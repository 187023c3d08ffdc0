//! The embedded kernels.
//!
//! They are loaded as libraries, which belong to no context: they run in any of the program's, and survive a reset.

use std::ffi::{CString, c_void};
use std::ptr::null_mut;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use cudarc::driver::sys::{self, CUdevice, CUfunction_attribute, CUkernel, CUlibrary, CUresult, CUstream};

use super::driver::{Entered, fetch};
use crate::gpu::arguments::{Format, Grid, Kernel, PIPELINE_SHARED_BYTES, Units};
use crate::gpu::error::{GpuError, check};
use crate::matrix::Precision;

#[repr(C, align(16))]
pub(super) struct Fatbin<Bytes: ?Sized>(pub Bytes);

static PORTABLE: &Fatbin<[u8]> = &Fatbin(*include_bytes!(concat!(env!("OUT_DIR"), "/portable.fatbin")));
static HOPPER: &Fatbin<[u8]> = &Fatbin(*include_bytes!(concat!(env!("OUT_DIR"), "/hopper.fatbin")));

pub(super) const PRECISIONS: [Precision; 4] = [Precision::S, Precision::D, Precision::C, Precision::Z];

pub fn are_built() -> Result<(), GpuError> {
    if PORTABLE.0.is_empty() { Err(GpuError::NoKernels) } else { Ok(()) }
}

/// When a kernel's blocks may take their places.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// Once the stream's previous kernel has finished.
    InTurn,
    /// While it finishes, which closes the gap between them. Only for Hopper's kernels that wait for it themselves.
    Early,
    /// In turn, and those along y together, as a cluster. Hopper only.
    Clustered,
}

/// The kernels that one GPU can run.
pub struct Kernels {
    families: Vec<(Format, Family)>,
    /// The last context that they were all loaded into.
    preloaded: AtomicU64,
}

struct Family {
    pack: CUkernel,
    multiply: CUkernel,
    solve: CUkernel,
}

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Kernels {}
// SAFETY: as above.
unsafe impl Sync for Kernels {}

impl Kernels {
    /// The driver must be initialised.
    pub fn load(device: CUdevice, best: Units) -> Result<Self, GpuError> {
        let portable = library(PORTABLE)?;
        let mut sources = vec![(Units::Plain, "plain", portable)];
        if best == Units::Tensor {
            sources.push((Units::Tensor, "tensor", library(HOPPER)?));
        }
        let mut families = Vec::new();
        for (units, name, source) in sources {
            for precision in PRECISIONS {
                let (letter, real) = (precision.letter(), if precision.is_double() { 'd' } else { 's' });
                let family = Family {
                    pack: kernel(source, format!("pack_{name}_{letter}"))?,
                    multiply: kernel(source, format!("multiply_{name}_{real}"))?,
                    solve: kernel(portable, format!("solve_{letter}"))?,
                };
                if units == Units::Tensor {
                    allow_shared(family.multiply, device, PIPELINE_SHARED_BYTES)?;
                }
                if units == Units::Tensor && precision.is_double() {
                    let multiply = kernel(source, format!("multiply_direct_{letter}"))?;
                    families.push((Format { precision, units: Units::Direct }, Family { multiply, ..family }));
                }
                families.push((Format { precision, units }, family));
            }
        }
        Ok(Self { families, preloaded: AtomicU64::new(u64::MAX) })
    }

    /// Loads every kernel into the current context now, since a first launch would wait for the GPU to go idle.
    pub fn preload(&self, context: &Entered) -> Result<(), GpuError> {
        let id = context.context_id()?;
        if self.preloaded.load(Relaxed) == id {
            return Ok(());
        }
        for (_, family) in &self.families {
            for kernel in [family.pack, family.multiply, family.solve] {
                preload(kernel)?;
            }
        }
        self.preloaded.store(id, Relaxed);
        Ok(())
    }

    /// # Safety
    /// The stream's context must be current, and the memory that the kernel names valid until it has run.
    pub unsafe fn launch(&self, stream: CUstream, format: Format, kernel: &Kernel) -> Result<(), GpuError> {
        let (_, family) =
            self.families.iter().find(|entry| entry.0 == format).expect("the format was chosen for this GPU");
        let (function, arguments): (_, *const c_void) = match kernel {
            Kernel::Pack(arguments) => (family.pack, (&raw const *arguments).cast()),
            Kernel::Multiply(arguments, _) => (family.multiply, (&raw const *arguments).cast()),
            Kernel::Direct(arguments, _) => (family.multiply, (&raw const *arguments).cast()),
            Kernel::Solve(arguments) => (family.solve, (&raw const *arguments).cast()),
        };
        let start = if matches!(kernel, Kernel::Direct(_, 2..)) { Start::Clustered } else { Start::InTurn };
        // SAFETY: the caller's promise.
        unsafe { launch(stream, function, arguments, kernel.grid(format), start) }
    }
}

/// # Safety
/// As for [`Kernels::launch`], and `arguments` must point at the structure that the kernel takes.
pub(super) unsafe fn launch(
    stream: CUstream,
    function: CUkernel,
    mut arguments: *const c_void,
    grid: Grid,
    start: Start,
) -> Result<(), GpuError> {
    let Grid { blocks, threads, shared_bytes } = grid;
    let mut attribute = sys::CUlaunchAttribute {
        id: sys::CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
        pad: [0; 4],
        value: sys::CUlaunchAttributeValue { programmaticStreamSerializationAllowed: 1 },
    };
    if start == Start::Clustered {
        attribute.id = sys::CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
        attribute.value.clusterDim =
            sys::CUlaunchAttributeValue_union__bindgen_ty_1 { x: 1, y: blocks[1] as u32, z: 1 };
    }
    let config = sys::CUlaunchConfig {
        gridDimX: blocks[0] as u32,
        gridDimY: blocks[1] as u32,
        gridDimZ: 1,
        blockDimX: threads as u32,
        blockDimY: 1,
        blockDimZ: 1,
        sharedMemBytes: shared_bytes as u32,
        hStream: stream,
        attrs: &mut attribute,
        numAttrs: u32::from(start != Start::InTurn),
    };
    // SAFETY: each kernel takes the one structure, and the driver accepts a library's kernel for a function.
    check(unsafe { sys::cuLaunchKernelEx(&config, function.cast(), (&raw mut arguments).cast(), null_mut()) })
}

/// Lets a kernel ask for more shared memory than the usual 48 KiB.
pub(super) fn allow_shared(kernel: CUkernel, device: CUdevice, bytes: usize) -> Result<(), GpuError> {
    let limit = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    // SAFETY: the handles are live.
    check(unsafe { sys::cuKernelSetAttribute(limit, bytes as i32, kernel, device) })
}

/// Loads a kernel into the current context.
pub(super) fn preload(kernel: CUkernel) -> Result<(), GpuError> {
    // SAFETY: the handle is live.
    unsafe { fetch(|function| sys::cuKernelGetFunction(function, kernel)) }.map(drop).map_err(as_old_driver)
}

pub(super) fn library(fatbin: &'static Fatbin<[u8]>) -> Result<CUlibrary, GpuError> {
    let code = fatbin.0.as_ptr().cast();
    // SAFETY: the code is a fatbin, and there are no options.
    unsafe { fetch(|out| sys::cuLibraryLoadData(out, code, null_mut(), null_mut(), 0, null_mut(), null_mut(), 0)) }
        .map_err(as_old_driver)
}

pub(super) fn kernel(library: CUlibrary, name: String) -> Result<CUkernel, GpuError> {
    let name = CString::new(name).expect("a name has no NUL");
    // SAFETY: the library is live.
    unsafe { fetch(|kernel| sys::cuLibraryGetKernel(kernel, library, name.as_ptr())) }.map_err(as_old_driver)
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
