//! Why a call went where it did, as `TILEBLAS_LOG=calls` says it.

use std::fmt;
use std::time::Duration;

use super::history::Choice;
use crate::gpu::GpuError;
use crate::settings::Device;

#[derive(Clone, Copy, Debug)]
pub enum Reason {
    Setting(Device),
    DevicePointer,
    Queued,
    Small,
    OnlyScales,
    Rounding,
    Unavailable(GpuError),
    /// The seconds that the GPU would have saved so far.
    NotEarned(f64),
    ProgramAwaitsCuda,
    Starting,
    Chosen(Choice),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = Duration::from_secs_f64;
        match *self {
            Self::Setting(Device::Gpu) => write!(f, "TILEBLAS_DEVICE=gpu"),
            Self::Setting(_) => write!(f, "TILEBLAS_DEVICE=cpu"),
            Self::DevicePointer => write!(f, "an operand is in GPU memory"),
            Self::Queued => f.write_str(crate::log::QUEUED),
            Self::Small => write!(f, "too small for a GPU"),
            Self::OnlyScales => write!(f, "nothing to multiply"),
            Self::Rounding => write!(f, "directed rounding"),
            Self::Unavailable(cause) => write!(f, "{cause}"),
            Self::NotEarned(saved) => {
                write!(f, "a GPU would have saved {:.0?} so far, less than its start", time(saved))
            }
            Self::ProgramAwaitsCuda => write!(f, "the program has loaded CUDA and not started it"),
            Self::Starting => write!(f, "the GPU is starting"),
            Self::Chosen(Choice { expected: [cpu, gpu], trial, .. }) => {
                let trial = if trial { "; timing the runner-up" } else { "" };
                write!(f, "expected {:.1?} on the CPU, {:.1?} on the GPU{trial}", time(cpu), time(gpu))
            }
        }
    }
}
