//! CPU or GPU: where a Level 3 call, a batch or a narrow product runs, and how it finishes if the GPU fails.

mod arrange;
mod auto;
mod batch;
mod cost;
#[cfg(test)]
mod extension_tests;
mod history;
mod narrow;
mod prepacked;
mod reach;
mod reason;
mod share;
mod shortcut;
#[cfg(test)]
mod tests;
mod work;

use std::ffi::c_void;
use std::hint::black_box;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

pub use self::arrange::arrange;
pub use self::batch::run_together;
use self::cost::{Form, Load};
pub use self::narrow::run_narrow;
pub use self::prepacked::Operand;
use self::reason::Reason;
pub use self::shortcut::SHORTCUT;
use self::work::{Routed, Work};
use crate::cpu;
use crate::gpu::{self, Gpu, GpuError, Status, Unfinished};
use crate::log::{self, Entry, Route};
use crate::matrix::Scalar;
use crate::problem::{Problem, Shape};
use crate::process::Uncancellable;
use crate::settings::{self, Device, say};

/// Below this `m·n·k`, one core finishes before a GPU has answered.
const SMALL: usize = 1 << 19;

/// Computes a Level 3 call, which is logged as `routine`. It fails only if the CPU cannot reach an operand.
#[inline(always)]
pub fn run<T: Scalar>(routine: &'static str, problem: Problem<'_, T>) -> Result<(), GpuError> {
    if SHORTCUT.takes(&problem) {
        on_cpu(problem);
        return Ok(());
    }
    run_routed(routine, problem)
}

/// Queues a Level 3 call on a CUDA stream.
///
/// # Safety
/// As for [`gpu::enqueue`].
pub unsafe fn enqueue<T: Scalar>(
    routine: &'static str,
    problem: Problem<'_, T>,
    stream: *mut c_void,
) -> Result<(), GpuError> {
    let (start, load) = (log::start(), problem.load());
    // SAFETY: the caller's promise.
    unsafe { gpu::enqueue(problem, stream) }?;
    record(routine, load, start, Route::Gpu, Reason::Queued);
    Ok(())
}

/// Queues a batch or a narrow product on a CUDA stream.
///
/// # Safety
/// As for [`gpu::enqueue`].
pub unsafe fn enqueue_extension(routine: &'static str, call: impl Routed, stream: *mut c_void) -> Result<(), GpuError> {
    let start = log::start();
    // SAFETY: the caller's promise.
    unsafe { gpu::enqueue_extension(&call, stream) }?;
    record(routine, call.weigh(), start, Route::Gpu, Reason::Queued);
    Ok(())
}

/// Lets later small calls go straight to the CPU, unless calls are timed or meant for the GPU.
fn open_shortcut(start: Option<Instant>) {
    SHORTCUT.open(|| start.is_none() && settings::overrides::device() != Device::Gpu);
}

#[inline(always)]
fn volume<T: Scalar>(problem: &Problem<'_, T>) -> usize {
    let [a, _, c] = problem.operands();
    c.rows().wrapping_mul(c.cols()).wrapping_mul(a.cols())
}

#[inline(always)]
fn on_cpu<T: Scalar>(problem: Problem<'_, T>) {
    match problem {
        Problem::Product(product) => cpu::level3::product(product),
        Problem::Triangular(triangular) => cpu::level3::triangular(triangular),
    }
}

#[inline(never)]
fn run_routed(routine: &'static str, problem: impl Work) -> Result<(), GpuError> {
    let (start, load, device) = (log::start(), problem.load(), settings::overrides::device());
    open_shortcut(start);
    let small = load.volume() < SMALL;
    // The driver and our own waits pass cancellation points, where unwinding would abort.
    let _whole = Uncancellable::begin();
    let stay = match device {
        _ if !reach::is_on_host(problem.addresses()) => {
            problem.run_resident()?;
            record(routine, load, start, Route::Gpu, Reason::DevicePointer);
            return Ok(());
        }
        Device::Cpu => Some(Reason::Setting(device)),
        Device::Auto if small => Some(Reason::Small),
        _ if load.shape.k == 0 => Some(Reason::OnlyScales),
        _ if !rounds_to_nearest() => Some(Reason::Rounding),
        _ => None,
    };
    let (route, reason) = match stay {
        Some(reason) => stay_on_cpu(problem, reason),
        None if device == Device::Gpu => insist(problem),
        None => auto::run(problem),
    };
    record(routine, load, start, route, reason);
    Ok(())
}

fn record(routine: &'static str, load: Load, start: Option<Instant>, route: Route, reason: Reason) {
    if let Some(start) = start {
        let Shape { precision, m, n, k, .. } = load.shape;
        let shape: &[usize] = if let Form::Batch { len, .. } = load.form { &[m, n, k, len] } else { &[m, n, k] };
        Entry { routine, precision, shape, flops: load.flops() }.record(start, route, &reason);
    }
}

/// Asks the arithmetic, since a program may have set the vector unit's mode and not the C library's.
fn rounds_to_nearest() -> bool {
    let (one, tiny) = black_box((1.0f64, f64::EPSILON / 8.0));
    one + tiny == one && one - tiny == one
}

fn stay_on_cpu(problem: impl Work, reason: Reason) -> (Route, Reason) {
    problem.on_cpu();
    (Route::Cpu, reason)
}

/// `TILEBLAS_DEVICE=gpu`
fn insist(problem: impl Work) -> (Route, Reason) {
    gpu::start_and_wait();
    let cause = match gpu::status() {
        Status::Ready(gpu) => return on_gpu(gpu, problem, Reason::Setting(Device::Gpu)),
        Status::Unavailable(cause) => cause,
        Status::Stopped | Status::Starting => GpuError::NotStarted,
    };
    warn(cause);
    stay_on_cpu(problem, Reason::Unavailable(cause))
}

/// Computes on the GPU, and finishes on the CPU whatever that leaves.
fn on_gpu(gpu: &Gpu, problem: impl Work, reason: Reason) -> (Route, Reason) {
    let Some((problem, Unfinished { cause, pieces })) = problem.offload(gpu.card) else {
        return (Route::Gpu, reason);
    };
    // Memory may come free, and Level 3 has its own kernels. Most other errors poison the context.
    if !matches!(cause, GpuError::OutOfMemory | GpuError::NoExtensionKernels) {
        gpu::give_up(cause);
    }
    warn(cause);
    problem.finish(pieces);
    (Route::Fallback, Reason::Unavailable(cause))
}

/// At most one line in the life of the process.
fn warn(cause: GpuError) {
    static WARNED: AtomicBool = AtomicBool::new(false);
    if cause != GpuError::Exiting && !WARNED.swap(true, Relaxed) {
        say(format_args!("cannot use the GPU: {cause}; computing on the CPU"));
    }
}
