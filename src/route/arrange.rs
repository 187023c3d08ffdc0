//! The route of a fill or a copy, which is simply where its arrays are.

use std::ffi::c_void;

use super::reach;
use super::reason::Reason;
use crate::gpu::{self, GpuError};
use crate::log::{self, Entry, Route};
use crate::matrix::Precision;
use crate::problem::Extents;
use crate::process::Uncancellable;

/// Queues the work on a stream if there is one, and else finishes it on the side that holds the arrays.
///
/// `work` is given the stream to use, or none for the CPU. The last extent is the output's.
pub fn arrange(
    (routine, shape): (&'static str, [usize; 2]),
    extents: Extents,
    stream: Option<*mut c_void>,
    work: &dyn Fn(Option<*mut c_void>) -> Result<(), GpuError>,
) -> Result<(), GpuError> {
    let (start, output) = (log::start(), extents[2].as_ref().map_or(0, |extent| extent.start));
    let starts = extents.each_ref().map(|extent| extent.as_ref().map_or(output, |extent| extent.start));
    let (route, reason): (_, &dyn std::fmt::Display) = if stream.is_some() {
        work(stream)?;
        (Route::Gpu, &Reason::Queued)
    } else if reach::are_remembered(starts) || reach::is_on_host(extents.clone()) {
        work(None)?;
        (Route::Cpu, &log::NOT_LEVEL_3)
    } else {
        let _whole = Uncancellable::begin();
        gpu::arrange_resident(extents, &|stream| work(Some(stream)))?;
        (Route::Gpu, &Reason::DevicePointer)
    };
    if let Some(start) = start {
        // There is no arithmetic to count, and the name has no letter.
        Entry { routine, precision: Precision::S, shape: &shape, flops: 0.0 }.record(start, route, reason);
    }
    Ok(())
}
