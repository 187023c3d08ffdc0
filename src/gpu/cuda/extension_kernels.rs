//! The embedded kernels of batches and narrow products, which are loaded only once such a call goes to the GPU.

use cudarc::driver::sys::{self, CUdevice, CUdevice_attribute, CUstream};

use super::driver::fetch;
use super::library::{Fatbin, Function, Library, Start};
use crate::gpu::arguments::{Grid, Units};
use crate::gpu::error::GpuError;

static PORTABLE: &Fatbin<[u8]> = &Fatbin(*include_bytes!(concat!(env!("OUT_DIR"), "/extensions.fatbin")));
static HOPPER: &Fatbin<[u8]> = &Fatbin(*include_bytes!(concat!(env!("OUT_DIR"), "/hopper_extensions.fatbin")));

/// In the order of the precisions.
pub const MULTIPLY_BATCH: [&str; 4] = ["multiply_batch_s", "multiply_batch_d", "multiply_batch_c", "multiply_batch_z"];
pub const SOLVE_BATCH: [&str; 4] = ["solve_batch_s", "solve_batch_d", "solve_batch_c", "solve_batch_z"];
/// In the order of the narrow types.
pub const MULTIPLY_NARROW: [&str; 3] = ["multiply_bf16", "multiply_f16", "multiply_u8"];
/// The rest run only on Hopper.
pub const MULTIPLY_MAPPED: [&str; 3] = ["multiply_mapped_bf16", "multiply_mapped_f16", "multiply_mapped_u8"];
pub const COPY_LINES: [&str; 2] = ["copy_bytes", "copy_halves"];
pub const SUM_LINES: &str = "sum_bytes";

/// The shared memory that a block of a mapped product asks for.
pub const MAPPED_SHARED_BYTES: usize = 214 << 10;

/// Those that one GPU can run.
pub struct ExtensionKernels {
    named: Vec<(&'static str, Function)>,
    /// The shared memory that a block of a solve may have.
    pub solve_bytes: usize,
}

impl ExtensionKernels {
    /// Loads them all into the current context, so that no later call waits for the GPU to go idle.
    pub(super) fn load(device: CUdevice, best: Units) -> Result<Self, GpuError> {
        let most = CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
        // SAFETY: the driver is initialised.
        let solve_bytes = unsafe { fetch(|bytes| sys::cuDeviceGetAttribute(bytes, most, device)) }? as usize;
        let mut named = Vec::new();
        let mut add = |source: Library, names: &[&'static str], shared_bytes: Option<usize>| {
            names.iter().try_for_each(|&name| {
                let kernel = source.function(name)?;
                shared_bytes.map_or(Ok(()), |bytes| kernel.allow_shared(device, bytes))?;
                kernel.preloaded().map(|kernel| named.push((name, kernel)))
            })
        };
        let portable = Library::load(PORTABLE)?;
        add(portable, &MULTIPLY_BATCH, None)?;
        add(portable, &SOLVE_BATCH, Some(solve_bytes))?;
        add(portable, &MULTIPLY_NARROW, None)?;
        if best == Units::Tensor {
            let hopper = Library::load(HOPPER)?;
            add(hopper, &MULTIPLY_MAPPED, Some(MAPPED_SHARED_BYTES))?;
            add(hopper, &COPY_LINES, None)?;
            add(hopper, &[SUM_LINES], None)?;
        }
        Ok(Self { named, solve_bytes })
    }

    /// # Safety
    /// As for [`Function::launch`].
    pub unsafe fn launch<A>(&self, stream: CUstream, name: &str, arguments: &A, grid: Grid) -> Result<(), GpuError> {
        let &(_, kernel) = self.named.iter().find(|entry| entry.0 == name).expect("the kernel was chosen for this GPU");
        // SAFETY: the caller's promise.
        unsafe { kernel.launch(stream, std::ptr::from_ref(arguments).cast(), grid, Start::IN_TURN) }
    }
}
