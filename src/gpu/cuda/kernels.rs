//! The embedded kernels of Level 3.

use std::ffi::c_void;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use cudarc::driver::sys::{CUdevice, CUstream};

use super::context::Entered;
use super::library::{Fatbin, Function, Library, Start};
use crate::gpu::GpuError;
use crate::gpu::arguments::{DirectArguments, Format, Kernel, PIPELINE_SHARED_BYTES, Units};
use crate::matrix::Precision;

static PORTABLE: &Fatbin<[u8]> = &Fatbin(*include_bytes!(concat!(env!("OUT_DIR"), "/portable.fatbin")));
static HOPPER: &Fatbin<[u8]> = &Fatbin(*include_bytes!(concat!(env!("OUT_DIR"), "/hopper.fatbin")));

pub(super) const PRECISIONS: [Precision; 4] = [Precision::S, Precision::D, Precision::C, Precision::Z];

pub fn are_built() -> Result<(), GpuError> {
    if PORTABLE.0.is_empty() { Err(GpuError::NoKernels) } else { Ok(()) }
}

/// The kernels that one GPU can run.
pub struct Kernels {
    families: Vec<(Format, Family)>,
    /// The last context that they were all loaded into.
    preloaded: AtomicU64,
}

struct Family {
    pack: Function,
    multiply: Function,
    /// Only direct products have another kernel for these.
    pairs: Function,
    solve: Function,
}

impl Kernels {
    /// The driver must be initialised.
    pub fn load(device: CUdevice, best: Units) -> Result<Self, GpuError> {
        let portable = Library::load(PORTABLE)?;
        let mut sources = vec![(Units::Plain, "plain", portable)];
        if best == Units::Tensor {
            sources.push((Units::Tensor, "tensor", Library::load(HOPPER)?));
        }
        let mut families = Vec::new();
        for (units, name, source) in sources {
            for precision in PRECISIONS {
                let (letter, real) = (precision.letter(), if precision.is_double() { 'd' } else { 's' });
                let multiply = source.function(&format!("multiply_{name}_{real}"))?;
                let family = Family {
                    pack: source.function(&format!("pack_{name}_{letter}"))?,
                    multiply,
                    pairs: multiply,
                    solve: portable.function(&format!("solve_{letter}"))?,
                };
                if units == Units::Tensor {
                    family.multiply.allow_shared(device, PIPELINE_SHARED_BYTES)?;
                }
                if units == Units::Tensor && precision.is_double() {
                    let multiply = source.function(&format!("multiply_direct_{letter}"))?;
                    let pairs = source.function(&format!("multiply_pairs_{letter}"))?;
                    multiply.allow_shared(device, DirectArguments::shared_bytes(1))?;
                    pairs.allow_shared(device, DirectArguments::shared_bytes(2))?;
                    families.push((Format { precision, units: Units::Direct }, Family { multiply, pairs, ..family }));
                }
                families.push((Format { precision, units }, family));
            }
        }
        Ok(Self { families, preloaded: AtomicU64::new(u64::MAX) })
    }

    /// Has every kernel [preloaded](Function::preloaded) into the current context.
    pub fn preload(&self, context: &Entered) -> Result<(), GpuError> {
        let id = context.context_id()?;
        if self.preloaded.load(Relaxed) == id {
            return Ok(());
        }
        for (_, family) in &self.families {
            for kernel in [family.pack, family.multiply, family.pairs, family.solve] {
                kernel.preloaded()?;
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
            Kernel::Pairs(arguments) => (family.pairs, (&raw const *arguments).cast()),
            Kernel::Solve(arguments) => (family.solve, (&raw const *arguments).cast()),
        };
        let start = if matches!(kernel, Kernel::Direct(_, 2..)) { Start::Clustered } else { Start::InTurn };
        // SAFETY: the caller's promise.
        unsafe { function.launch(stream, arguments, kernel.grid(format), start) }
    }
}
