//! What the library says of itself.

use std::ffi::c_char;

/// The library's version, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn tileblas_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
