//! The log of the routines whose route is not chosen.

use crate::log::{self, Entry, Route};
use crate::matrix::Precision;

/// Evaluates `$call`, and logs it as `$routine`, a name with `?` for the letter of `$type`. It ran on the target
/// that comes first, or else on the CPU.
///
/// A macro, so that a call that is not logged builds no closure and can end in a jump to its kernel.
macro_rules! logged {
    ($target:ident: $type:ty, $routine:expr, $shape:expr, $flops:expr, $call:expr) => {
        if $crate::log::may_log() {
            let is_queued = <$target as $crate::blas::Target>::QUEUES;
            $crate::blas::logged::timed(is_queued, <$type>::PRECISION, $routine, &$shape, $flops as f64, move || $call)
        } else {
            $call
        }
    };
    ($($arguments:tt)*) => {{
        use $crate::blas::Cpu;
        logged!(Cpu: $($arguments)*)
    }};
}

pub(super) use logged;

#[cold]
#[inline(never)]
pub fn timed<Output>(
    is_queued: bool,
    precision: Precision,
    routine: &'static str,
    shape: &[usize],
    flops: f64,
    call: impl FnOnce() -> Output,
) -> Output {
    let start = log::start();
    let output = call();
    if let Some(start) = start {
        let (route, why) = if is_queued { (Route::Gpu, log::QUEUED) } else { (Route::Cpu, "not Level 3") };
        Entry { routine, precision, shape, flops }.record(start, route, &why);
    }
    output
}
