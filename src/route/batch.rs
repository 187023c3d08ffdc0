//! Whether the members of a batch stay together, or each takes its own route.

use std::ffi::c_void;
use std::fmt::Display;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::{Reason, SHORTCUT, SMALL, open_shortcut, reach, volume};
use crate::gpu::{self, GpuError};
use crate::log::{self, Entry, Route};
use crate::matrix::Scalar;
use crate::problem::{Problem, Shape};
use crate::settings::{self, Device};
use crate::threads;

/// From this `m·n·k`, one member can keep a whole machine busy.
const LARGE: usize = 1 << 24;
/// With this many members for each thread, an uneven share wastes less than splitting each member would.
const PLENTY: usize = 4;
/// Up to this `m·n·k`, a member takes a GPU's batch kernels less time than launches of its own would.
const SMALL_ON_GPU: usize = 1 << 25;
/// One block works through all of a tile's k, which pays only if there is a member for each so many steps.
const STEPS_PER_MEMBER: usize = 256;

/// Calls `together` and logs the batch, unless its `len` members, which are like `first`, should be routed one by one.
pub fn run_together<T: Scalar>(
    routine: &'static str,
    first: Problem<'_, T>,
    len: usize,
    together: &dyn Fn(Shape),
) -> bool {
    let (start, shape, volume) = (log::start(), first.shape(), volume(&first));
    let is_obvious = volume < SHORTCUT.load(Relaxed) && reach::is_remembered(&first);
    let stays = is_obvious || {
        let device = settings::overrides::device();
        open_shortcut(start, device);
        let is_small = volume < SMALL || (volume < LARGE && len >= PLENTY * threads::available());
        is_small && device != Device::Gpu && reach::is_on_host(&first)
    };
    if stays {
        together(shape);
        record(routine, shape, len, start, Route::Cpu, &"small members");
    }
    stays
}

/// Queues and logs the batch, unless its members should be queued one by one. Says whether it did.
///
/// # Safety
/// As for [`gpu::enqueue_batch`], whatever the members' size.
pub unsafe fn enqueue_together<T: Scalar>(
    routine: &'static str,
    first: Problem<'_, T>,
    strides: [isize; 3],
    len: usize,
    stream: *mut c_void,
) -> Result<bool, GpuError> {
    let (start, shape) = (log::start(), first.shape());
    let volume = shape.m.saturating_mul(shape.n).saturating_mul(shape.k.max(1));
    let is_small = volume <= SMALL_ON_GPU && shape.k / STEPS_PER_MEMBER <= len;
    if is_small {
        // SAFETY: the caller's promise.
        unsafe { gpu::enqueue_batch(&first, strides, len, stream) }?;
        record(routine, shape, len, start, Route::Gpu, &Reason::Queued);
    }
    Ok(is_small)
}

fn record(routine: &'static str, shape: Shape, len: usize, start: Option<Instant>, route: Route, why: &dyn Display) {
    if let Some(start) = start {
        let (Shape { precision, m, n, k, .. }, flops) = (shape, shape.flops() * len as f64);
        Entry { routine, precision, shape: &[m, n, k, len], flops }.record(start, route, why);
    }
}
