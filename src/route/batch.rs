//! Whether the members of a batch stay together on the CPU, or each takes its own route.

use std::sync::atomic::Ordering::Relaxed;

use super::{SHORTCUT, SMALL, open_shortcut, reach, volume};
use crate::log::{self, Entry, Route};
use crate::matrix::Scalar;
use crate::problem::{Problem, Shape};
use crate::settings::{self, Device};
use crate::threads;

/// From this `m·n·k`, one member can keep a whole machine busy.
const LARGE: usize = 1 << 24;
/// With this many members for each thread, an uneven share wastes less than splitting each member would.
const PLENTY: usize = 4;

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
        if let Some(start) = start {
            let (Shape { precision, m, n, k, .. }, flops) = (shape, shape.flops() * len as f64);
            Entry { routine, precision, shape: &[m, n, k, len], flops }.record(start, Route::Cpu, &"small members");
        }
    }
    stays
}
