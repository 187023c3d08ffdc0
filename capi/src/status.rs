//! The statuses of the `tileblas_cuda_` routines.

use std::ffi::{CStr, CString, c_char, c_int};
use std::sync::OnceLock;

use tileblas::GpuError;

use crate::arguments::{Named, Refusal};

/// The argument that is refused with status −1, −2 and so on.
const ARGUMENTS: [&str; 35] = [
    "layout",
    "side",
    "uplo",
    "trans",
    "transa",
    "transb",
    "diag",
    "m",
    "n",
    "k",
    "lda",
    "ldb",
    "ldc",
    "kl",
    "ku",
    "incx",
    "incy",
    "strideb",
    "stridec",
    "batch_size",
    "a_offset",
    "b_offset",
    "rows",
    "cols",
    "from",
    "to",
    "order",
    "block_rows",
    "block_cols",
    "ld",
    "low",
    "high",
    "mean",
    "deviation",
    "fraction_bits",
];

/// The cause of status 1, 2 and so on.
const CAUSES: [GpuError; 11] = [
    GpuError::NoKernels,
    GpuError::NoDriver,
    GpuError::OldDriver,
    GpuError::NoDevice,
    GpuError::Forked,
    GpuError::Exiting,
    GpuError::NotStarted,
    GpuError::OutOfMemory,
    GpuError::HostPointer,
    GpuError::SeveralDevices,
    GpuError::NoExtensionKernels,
];

/// Added to any other error of the driver, all of which are below it.
const DRIVER: c_int = 1000;
const UNLISTED: c_int = DRIVER - 1;

pub fn status(result: Result<(), Refusal>) -> c_int {
    let number = |index: Option<usize>| index.map_or(UNLISTED, |index| index as c_int + 1);
    match result {
        Ok(()) => 0,
        Err(Refusal::Argument(Named { name, .. }) | Refusal::Number(Named { name, .. })) => {
            -number(ARGUMENTS.iter().position(|&listed| name.rsplit('.').next() == Some(listed)))
        }
        Err(Refusal::Gpu(GpuError::Driver(code))) => DRIVER + code as c_int,
        Err(Refusal::Gpu(error)) => number(CAUSES.iter().position(|&cause| cause == error)),
    }
}

/// The cause of a status, as text that is never freed.
///
/// 0 is success, a negative status names a bad argument, and one above 1000 is 1000 plus the driver's CUresult.
#[unsafe(no_mangle)]
pub extern "C" fn tileblas_cuda_status_message(status: c_int) -> *const c_char {
    const UNKNOWN: &CStr = c"unknown status";
    const COUNT: usize = ARGUMENTS.len() + 2 * DRIVER as usize;
    static MESSAGES: [OnceLock<CString>; COUNT] = [const { OnceLock::new() }; COUNT];
    let index = status.unsigned_abs().wrapping_sub(1) as usize;
    let describe = || match CAUSES.get(index) {
        _ if status < 0 => format!("the argument {} is not valid", ARGUMENTS[index]),
        _ if status == 0 => "success".into(),
        Some(cause) => cause.to_string(),
        None if status > DRIVER => format!("the CUDA driver failed with error {}", status - DRIVER),
        None => UNKNOWN.to_string_lossy().into(),
    };
    let slot = MESSAGES.get(ARGUMENTS.len().wrapping_add_signed(status as isize));
    slot.map_or(UNKNOWN, |slot| slot.get_or_init(|| CString::new(describe()).unwrap_or_default())).as_ptr()
}
