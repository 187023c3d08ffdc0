//! The conventions of the BLAS that a program was built on.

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
        if self == Self::Suffixed { Width::Wide } else { Width::Narrow }
    }
}
