//! The embedded kernels.
//!
//! They are loaded as libraries, which belong to no context: they run in any of the program's, and survive a reset.

use std::ffi::{CString, c_void};
use std::ptr::null_mut;

use cudarc::driver::sys::{self, CUdevice, CUfunction_attribute, CUkernel, CUlibrary, CUresult, CUstream};

use super::driver::fetch;
use crate::gpu::arguments::{Format, Grid, Kernel, PIPELINE_SHARED_BYTES, Units};
use crate::gpu::error::{GpuError, check};
use crate::matrix::Precision;

#[repr(C, align(16))]
struct Fatbin<Bytes: ?Sized>(Bytes);

static PORTABLE: &Fatbin<[u8]> = &Fatbin(*include_bytes!(concat!(env!("OUT_DIR"), "/portable.fatbin")));
static HOPPER: &Fatbin<[u8]> = &Fatbin(*include_bytes!(concat!(env!("OUT_DIR"), "/hopper.fatbin")));

const PRECISIONS: [Precision; 4] = [Precision::S, Precision::D, Precision::C, Precision::Z];

pub fn are_built() -> Result<(), GpuError> {
    if PORTABLE.0.is_empty() { Err(GpuError::NoKernels) } else { Ok(()) }
}

/// The kernels that one GPU can run.
pub struct Kernels(Vec<(Format, Family)>);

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
                    let limit = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
                    // SAFETY: the handles are live.
                    check(unsafe {
                        sys::cuKernelSetAttribute(limit, PIPELINE_SHARED_BYTES as i32, family.multiply, device)
                    })?;
                }
                if units == Units::Tensor && precision.is_double() {
                    let multiply = kernel(source, format!("multiply_direct_{letter}"))?;
                    families.push((Format { precision, units: Units::Direct }, Family { multiply, ..family }));
                }
                families.push((Format { precision, units }, family));
            }
        }
        Ok(Self(families))
    }

    /// Loads every kernel into the current context now, since a first launch would wait for the GPU to go idle.
    pub fn preload(&self) -> Result<(), GpuError> {
        for (_, family) in &self.0 {
            for kernel in [family.pack, family.multiply, family.solve] {
                // SAFETY: the handle is live.
                unsafe { fetch(|function| sys::cuKernelGetFunction(function, kernel)) }.map_err(as_old_driver)?;
            }
        }
        Ok(())
    }

    /// # Safety
    /// The stream's context must be current, and the memory that the kernel names valid until it has run.
    pub unsafe fn launch(&self, stream: CUstream, format: Format, kernel: &Kernel) -> Result<(), GpuError> {
        let (_, family) = self.0.iter().find(|entry| entry.0 == format).expect("the format was chosen for this GPU");
        let (function, mut arguments): (_, *const c_void) = match kernel {
            Kernel::Pack(arguments) => (family.pack, (&raw const *arguments).cast()),
            Kernel::Multiply(arguments, _) => (family.multiply, (&raw const *arguments).cast()),
            Kernel::Direct(arguments) => (family.multiply, (&raw const *arguments).cast()),
            Kernel::Solve(arguments) => (family.solve, (&raw const *arguments).cast()),
        };
        let Grid { blocks, threads, shared_bytes } = kernel.grid(format);
        let ([x, y], threads, shared) = (blocks.map(|count| count as u32), threads as u32, shared_bytes as u32);
        let arguments = (&raw mut arguments).cast();
        // SAFETY: each kernel takes the one structure, and the driver accepts a library's kernel for a function.
        check(unsafe {
            sys::cuLaunchKernel(function.cast(), x, y, 1, threads, 1, 1, shared, stream, arguments, null_mut())
        })
    }
}

fn library(fatbin: &'static Fatbin<[u8]>) -> Result<CUlibrary, GpuError> {
    let code = fatbin.0.as_ptr().cast();
    // SAFETY: the code is a fatbin, and there are no options.
    unsafe { fetch(|out| sys::cuLibraryLoadData(out, code, null_mut(), null_mut(), 0, null_mut(), null_mut(), 0)) }
        .map_err(as_old_driver)
}

fn kernel(library: CUlibrary, name: String) -> Result<CUkernel, GpuError> {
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
