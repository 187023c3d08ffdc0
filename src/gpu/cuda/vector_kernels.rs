//! The embedded kernels of Levels 1 and 2, which are loaded only if a program queues such a call.

use std::ffi::c_void;

use cudarc::driver::sys::{CUkernel, CUstream};
use once_cell::sync::OnceCell;

use super::driver::Entered;
use super::kernels::{Fatbin, PRECISIONS, Start, kernel, launch, library, preload};
use crate::gpu::GpuError;
use crate::gpu::arguments::Grid;
use crate::matrix::Precision;

static VECTOR: &Fatbin<[u8]> = &Fatbin(*include_bytes!(concat!(env!("OUT_DIR"), "/vector.fatbin")));

/// Each kernel in every precision.
pub struct VectorKernels(Vec<CUkernel>);

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for VectorKernels {}
// SAFETY: as above.
unsafe impl Sync for VectorKernels {}

impl VectorKernels {
    /// The first call loads all the kernels into its context, so that no later one waits for the GPU to go idle.
    pub fn get(_context: &Entered, names: &[&str]) -> Result<&'static Self, GpuError> {
        static LOADED: OnceCell<VectorKernels> = OnceCell::new();
        LOADED.get_or_try_init(|| {
            let source = library(VECTOR)?;
            let names =
                names.iter().flat_map(|name| PRECISIONS.map(|precision| format!("{name}_{}", precision.letter())));
            let kernels: Vec<_> = names.map(|name| kernel(source, name)).collect::<Result<_, _>>()?;
            kernels.iter().try_for_each(|&kernel| preload(kernel)).map(|()| Self(kernels))
        })
    }

    /// # Safety
    /// As for [`launch`], of the kernel whose name had this index.
    pub unsafe fn launch(
        &self,
        stream: CUstream,
        index: usize,
        precision: Precision,
        arguments: *const c_void,
        grid: Grid,
        start: Start,
    ) -> Result<(), GpuError> {
        // SAFETY: the caller's promise.
        unsafe { launch(stream, self.0[index * PRECISIONS.len() + precision as usize], arguments, grid, start) }
    }
}
