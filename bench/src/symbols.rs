//! Calls of a library's functions by name, and the constants of tileblas's header that they share.

use std::ffi::c_int;
use std::mem::ManuallyDrop;
use std::path::Path;

use anyhow::Result;

/// Calls a function of a library by its name. The arguments' types are its signature.
macro_rules! call {
    ($symbols:expr, $name:expr, ($($argument:expr),*) -> $output:ty) => {{
        #[allow(clippy::macro_metavars_in_unsafe)]
        // SAFETY: each use passes the types in the library's header, and the arrays that its sizes describe.
        unsafe {
            $symbols.get::<unsafe extern "C" fn($(call!(@ $argument)),*) -> $output>(&$name)?($($argument),*)
        }
    }};
    (@ $argument:expr) => { _ };
}
pub(crate) use call;

/// A library that stays loaded until the process ends, since its threads may outlive us.
pub struct Symbols(ManuallyDrop<libloading::Library>);

impl Symbols {
    /// Loads it without showing its symbols to other libraries.
    pub fn load(path: &Path) -> Result<Self> {
        // SAFETY: running this library's code is what the user asked for.
        Ok(Self(ManuallyDrop::new(unsafe { libloading::Library::new(path) }?)))
    }

    /// The address of a symbol.
    ///
    /// # Safety
    /// `T` must be the type of a pointer to it.
    pub unsafe fn get<T: Copy>(&self, name: &str) -> Result<T> {
        // SAFETY: the caller vouches for the type, and the library is never unloaded.
        Ok(*unsafe { self.0.get(name.as_bytes()) }?)
    }
}

/// CblasRowMajor.
pub const ROW_MAJOR: c_int = 101;
/// CblasColMajor.
pub const COL_MAJOR: c_int = 102;

/// A `tileblas_layout`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Layout {
    pub order: c_int,
    pub block: [c_int; 2],
    pub ld: i64,
}

impl Layout {
    /// Blocks of that size, with no gap between their stripes.
    pub const fn packed(order: c_int, block: [c_int; 2]) -> Self {
        Self { order, block, ld: 0 }
    }
}

/// Plain column-major order.
pub const COLUMNS: Layout = Layout::packed(COL_MAJOR, [1, 1]);
/// Plain row-major order.
pub const ROWS: Layout = Layout::packed(ROW_MAJOR, [1, 1]);
