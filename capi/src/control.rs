//! Settings that a program changes while it runs, and what the library says of itself.

use std::ffi::{c_char, c_int};
use std::num::NonZeroUsize;

use tileblas::Device;

/// Where Level 3 calls on host memory run, as with the variable TILEBLAS_DEVICE.
#[repr(C)]
#[expect(non_camel_case_types, dead_code, reason = "it is for the header")]
pub enum tileblas_device {
    TILEBLAS_DEVICE_AUTO = 0,
    TILEBLAS_DEVICE_CPU = 1,
    TILEBLAS_DEVICE_GPU = 2,
}

/// The library's version, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn tileblas_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The most threads that a call from this thread may use.
#[unsafe(no_mangle)]
pub extern "C" fn tileblas_get_num_threads() -> c_int {
    tileblas::num_threads() as c_int
}

/// Limits the threads of every call. A limit below 1 goes back to the environment's.
#[unsafe(no_mangle)]
pub extern "C" fn tileblas_set_num_threads(limit: c_int) {
    tileblas::set_num_threads(positive(limit));
}

/// Limits the threads of this thread's calls, or below 1 removes that limit. Returns the last one, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn tileblas_set_num_threads_local(limit: c_int) -> c_int {
    tileblas::set_num_threads_local(positive(limit)).map_or(0, |last| last.get() as c_int)
}

fn positive(limit: c_int) -> Option<NonZeroUsize> {
    NonZeroUsize::new(limit.try_into().ok()?)
}

/// The tileblas_device in force.
#[unsafe(no_mangle)]
pub extern "C" fn tileblas_get_device() -> c_int {
    tileblas::device() as c_int
}

/// Sets the tileblas_device of later calls, and returns 0. Any other number changes nothing, and returns -1.
#[unsafe(no_mangle)]
pub extern "C" fn tileblas_set_device(device: c_int) -> c_int {
    Device::ALL.get(device as usize).copied().map(tileblas::set_device).map_or(-1, |()| 0)
}

/// Writes lines of "name: value" as snprintf would, on the kernels, the threads, the GPU and the settings.
///
/// This starts NVIDIA's driver.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileblas_info(text: *mut c_char, size: usize) -> usize {
    let lines: String = tileblas::info().iter().map(|(name, value)| format!("{name}: {value}\n")).collect();
    // SAFETY: the caller gives room for `size` bytes.
    unsafe { libc::snprintf(text, size, c"%.*s".as_ptr(), lines.len() as c_int, lines.as_ptr()) as usize }
}
