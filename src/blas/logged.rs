//! The log of the routines whose route is not chosen.

use std::time::Instant;

use crate::log::{self, Entry, Route};
use crate::matrix::Precision;

/// Evaluates `$call`, and logs it as `$routine`, a name with `?` for the letter of `$type`. It ran on the target
/// that comes first, or else on the CPU.
///
/// The logged call is out of line, so that the other saves no registers and can end in a jump to its kernel. A call
/// marked `matrix` stays in line: a closure would put the matrix's view in memory, from where copying it stalls.
macro_rules! logged {
    (matrix $target:ident: $type:ty, $routine:expr, $shape:expr, $flops:expr, $call:expr) => {{
        let mut timer = None;
        if $crate::log::may_log() {
            $crate::blas::logged::Timer::start(&mut timer, <$type>::PRECISION, $routine, $shape, $flops as f64);
        }
        let output = $call;
        if let Some(timer) = &timer {
            timer.record(<$target as $crate::blas::Target>::QUEUES);
        }
        output
    }};
    ($target:ident: $type:ty, $routine:expr, $shape:expr, $flops:expr, $call:expr) => {
        if $crate::log::may_log() {
            $crate::blas::logged::apart(move || logged!(matrix $target: $type, $routine, $shape, $flops, $call))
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
pub fn apart<Output>(call: impl FnOnce() -> Output) -> Output {
    call()
}

/// A call that is being timed.
pub struct Timer<const N: usize> {
    start: Instant,
    precision: Precision,
    routine: &'static str,
    shape: [usize; N],
    flops: f64,
}

impl<const N: usize> Timer<N> {
    #[cold]
    #[inline(never)]
    pub fn start(timer: &mut Option<Self>, precision: Precision, routine: &'static str, shape: [usize; N], flops: f64) {
        *timer = log::start().map(|start| Self { start, precision, routine, shape, flops });
    }

    #[cold]
    #[inline(never)]
    pub fn record(&self, is_queued: bool) {
        let Self { start, precision, routine, ref shape, flops } = *self;
        let (route, why) = if is_queued { (Route::Gpu, log::QUEUED) } else { (Route::Cpu, log::NOT_LEVEL_3) };
        Entry { routine, precision, shape, flops }.record(start, route, &why);
    }
}
