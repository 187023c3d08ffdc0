//! The conventions of the BLAS that we displace, on which the program was built.
//!
//! They are learnt by asking that BLAS a question whose answer tells them apart.

#[cfg(target_arch = "x86_64")]
pub mod complex_result;
mod geadd;
mod integers;
pub mod loader;

use std::cell::Cell;

pub use integers::is_known_narrow;

use crate::arguments::Width;

/// How a symbol's name was made from the routine's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// The standard name.
    Plain,
    /// With SciPy's prefix.
    Prefixed,
    /// With a suffix that promises 64-bit integers.
    Suffixed,
}

impl Naming {
    /// The size of the integers that callers of such a name pass.
    #[inline(always)]
    pub fn width(self) -> Width {
        match self {
            Self::Plain => integers::width(),
            Self::Prefixed => Width::Narrow,
            Self::Suffixed => Width::Wide,
        }
    }
}

/// Questions another BLAS. `None` if this thread is doing so already, and that BLAS has called us back.
fn inquire<R>(questions: impl FnOnce() -> R) -> Option<R> {
    thread_local!(static INQUIRING: Cell<bool> = const { Cell::new(false) });
    (!INQUIRING.replace(true)).then(|| {
        let answer = crate::stamp::abort_on_panic(questions);
        INQUIRING.set(false);
        answer
    })
}
