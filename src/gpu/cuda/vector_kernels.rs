//! The embedded kernels of Levels 1 and 2, which are loaded only if a program queues such a call.

use std::ffi::c_void;

use cudarc::driver::sys::CUstream;
use once_cell::sync::OnceCell;

use super::context::Entered;
use super::kernels::PRECISIONS;
use super::library::{Fatbin, Function, Library, Start};
use crate::gpu::GpuError;
use crate::gpu::arguments::Grid;
use crate::matrix::Precision;

static VECTOR: &Fatbin<[u8]> = &Fatbin(*include_bytes!(concat!(env!("OUT_DIR"), "/vector.fatbin")));

/// Each kernel in every precision.
pub struct VectorKernels(Vec<Function>);

impl VectorKernels {
    /// The first call loads all the kernels into its context, so that no later one waits for the GPU to go idle.
    pub fn get(_context: &Entered, names: &[&str]) -> Result<&'static Self, GpuError> {
        static LOADED: OnceCell<VectorKernels> = OnceCell::new();
        LOADED.get_or_try_init(|| {
            let source = Library::load(VECTOR)?;
            let names =
                names.iter().flat_map(|name| PRECISIONS.map(|precision| format!("{name}_{}", precision.letter())));
            names.map(|name| source.function(&name)?.preloaded()).collect::<Result<_, _>>().map(Self)
        })
    }

    /// # Safety
    /// As for [`Function::launch`], of the kernel whose name had this index.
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
        unsafe { self.0[index * PRECISIONS.len() + precision as usize].launch(stream, arguments, grid, start) }
    }
}
