//! Settings that a program changes while it runs, and what tileblas finds on the machine.

use std::num::NonZeroUsize;

use crate::settings::{self, Device};
use crate::{gpu, route, simd, threads};

/// The most threads that a call from this thread may use.
pub fn num_threads() -> usize {
    threads::limit()
}

/// Limits the threads of every call. `None` goes back to the environment's limit.
///
/// ```
/// tileblas::set_num_threads(std::num::NonZeroUsize::new(1));
/// assert_eq!(tileblas::num_threads(), 1);
/// ```
pub fn set_num_threads(limit: Option<NonZeroUsize>) {
    settings::overrides::set_threads(limit);
}

/// Limits the threads of calls from this thread, ahead of [`set_num_threads`]. Returns the limit that it replaces.
pub fn set_num_threads_local(limit: Option<NonZeroUsize>) -> Option<NonZeroUsize> {
    settings::overrides::replace_local_threads(limit)
}

/// Where Level 3 calls on host memory run.
pub fn device() -> Device {
    settings::overrides::device()
}

/// Replaces `TILEBLAS_DEVICE` for later calls.
pub fn set_device(device: Device) {
    settings::overrides::set_device(device);
    route::SHORTCUT.close();
}

/// The kernels, the threads, the GPU and the settings in force, each under a name. This starts NVIDIA's driver.
pub fn info() -> Vec<(&'static str, String)> {
    let settings = settings::get();
    let word = |value: &dyn std::fmt::Debug| format!("{value:?}").to_lowercase();
    let log = [["off", "summary"], ["calls", "calls,summary"]];
    vec![
        ("version", env!("CARGO_PKG_VERSION").into()),
        ("isa", word(&simd::isa())),
        ("threads", num_threads().to_string()),
        ("gpu", gpu::describe().unwrap_or_else(|cause| format!("none ({cause})"))),
        ("device", word(&device())),
        ("gpu_memory", settings.gpu_memory.map_or("half of what is free".into(), |bytes| bytes.to_string())),
        ("gpu_kernels", if settings.gpu_portable { "portable" } else { "auto" }.into()),
        ("gpu_tile", settings.gpu_tile.map_or("unset".into(), |side| side.to_string())),
        ("log", log[usize::from(settings.log.calls)][usize::from(settings.log.summary)].into()),
    ]
}
