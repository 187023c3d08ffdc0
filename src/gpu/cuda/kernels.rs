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
    /// A direct product has one kernel for single squares, and one for pairs.
    multiply: Vec<Function>,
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
                    multiply: vec![multiply],
                    solve: portable.function(&format!("solve_{letter}"))?,
                };
                if units == Units::Tensor {
                    multiply.allow_shared(device, PIPELINE_SHARED_BYTES)?;
                }
                if units == Units::Tensor && precision.is_double() {
                    let direct = |(squares, name)| {
                        let kernel = source.function(&format!("multiply_{name}_{letter}"))?;
                        kernel.allow_shared(device, DirectArguments::shared_bytes(squares)).map(|()| kernel)
                    };
                    let multiply = (1..).zip(["direct", "pairs"]).map(direct).collect::<Result<_, _>>()?;
                    families.push((Format { precision, units: Units::Direct }, Family { multiply, ..family }));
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
            for kernel in [&family.pack, &family.solve].into_iter().chain(&family.multiply) {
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
            Kernel::Multiply(arguments, _) => (family.multiply[0], (&raw const *arguments).cast()),
            Kernel::Direct(arguments, dealt) => (family.multiply[dealt.squares - 1], (&raw const *arguments).cast()),
            Kernel::Solve(arguments) => (family.solve, (&raw const *arguments).cast()),
        };
        let start = match kernel {
            Kernel::Direct(_, dealt) => Start { is_early: dealt.overlaps, cluster: [1, dealt.shares] },
            _ => Start::IN_TURN,
        };
        // SAFETY: the caller's promise.
        unsafe { function.launch(stream, arguments, kernel.grid(format), start) }
    }
}
