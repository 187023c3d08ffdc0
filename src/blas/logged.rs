//! The log of the routines that always run on the CPU.

use crate::log::{self, Entry, Route};
use crate::matrix::Precision;

/// Evaluates `$call`, and logs it as `$routine`, a name with `?` for the letter of `$type`.
///
/// A macro, so that a call that is not logged builds no closure and can end in a jump to its kernel.
macro_rules! logged {
    ($type:ty, $routine:expr, $shape:expr, $flops:expr, $call:expr) => {
        if $crate::log::may_log() {
            $crate::blas::logged::timed(<$type>::PRECISION, $routine, &$shape, $flops as f64, move || $call)
        } else {
            $call
        }
    };
}

pub(super) use logged;

#[cold]
#[inline(never)]
pub fn timed<Output>(
    precision: Precision,
    routine: &'static str,
    shape: &[usize],
    flops: f64,
    call: impl FnOnce() -> Output,
) -> Output {
    let start = log::start();
    let output = call();
    if let Some(start) = start {
        Entry { routine, precision, shape, flops }.record(start, Route::Cpu, &"not Level 3");
    }
    output
}
