//! What the safe API can refuse.

use crate::gpu::GpuError;

/// Why a view could not be made, or a call was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The view would reach past the end of its slice.
    #[error("the view needs {needed} elements, but the slice has {len}")]
    SliceTooShort {
        /// Elements from the first of the view to its last.
        needed: usize,
        /// Elements in the slice.
        len: usize,
    },
    /// Neighbouring columns, rows or elements would overlap.
    #[error("the stride is {stride}, but must be at least {least}")]
    StrideTooSmall {
        /// The leading dimension or increment that was given.
        stride: usize,
        /// The smallest one that fits.
        least: usize,
    },
    /// Two dimensions that must agree do not.
    #[error("{what} must agree, but are {left} and {right}")]
    Mismatch {
        /// The two dimensions, in words.
        what: &'static str,
        /// The first of them.
        left: usize,
        /// The second.
        right: usize,
    },
    /// A matrix in GPU memory has more rows or columns than an `i32` counts.
    #[error("a matrix in GPU memory cannot have {size} rows or columns")]
    TooLarge {
        /// The larger dimension.
        size: usize,
    },
    /// A range or a dimension is not one of the tensor's.
    #[error("{what} ends at {end}, but there are only {size}")]
    OutOfRange {
        /// Which of the two, in words.
        what: &'static str,
        /// One past the last index that was asked for.
        end: usize,
        /// The size of the dimension, or the rank.
        size: usize,
    },
    /// There is no such layout, view, cast or fill, for this cause.
    #[error("{0}")]
    Impossible(&'static str),
    /// The host has no room for a prepacked operand.
    #[error("cannot allocate {bytes} bytes")]
    OutOfMemory {
        /// What the operand takes.
        bytes: usize,
    },
    /// An operand is in GPU memory, and the GPU failed. Only after this error may the output have changed.
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

/// Requires two dimensions to be equal.
#[inline(always)]
pub(crate) fn agree(what: &'static str, left: usize, right: usize) -> Result<(), Error> {
    if left == right { Ok(()) } else { Err(Error::Mismatch { what, left, right }) }
}
