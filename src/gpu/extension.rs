//! A batch's or a narrow product's way to its stream.

use std::ffi::c_void;
use std::ops::Range;

use super::GpuError;
use super::arguments::Grid;
use super::cuda::{Card, Entered, ExtensionKernels, Loan, Located, Visit};
use super::resident::enter_stream;
use crate::matrix::MatRef;

/// The addresses that a matrix with positive strides spans, if it is not empty.
pub fn extent<T: Copy>(a: MatRef<'_, T>) -> Option<Range<usize>> {
    (!a.is_empty()).then(|| a.ptr_at(0, 0).addr()..a.ptr_at(a.rows() - 1, a.cols() - 1).wrapping_add(1).addr())
}

/// A stream whose context is current, and whose GPU can reach the call's operands.
pub struct Session {
    stream: *mut c_void,
    context: Entered,
    pub card: &'static Card,
    pub kernels: &'static ExtensionKernels,
}

impl Session {
    /// The last operand is the output.
    ///
    /// # Safety
    /// The stream must be live or null.
    pub unsafe fn begin(stream: *mut c_void, operands: [Option<Range<usize>>; 3]) -> Result<Self, GpuError> {
        let _visit = Visit::begin()?;
        let [a, b, c] = operands.map(|extent| extent.map(Located::of).transpose());
        let found = [a?, b?, c?];
        // SAFETY: the caller's promise.
        let (context, card) = unsafe { enter_stream(stream, &found, found[2].expect("the output is not empty")) }?;
        Ok(Self { stream, kernels: card.extension_kernels(&context)?, context, card })
    }

    pub fn borrow(&self, bytes: usize) -> Result<Loan<'_>, GpuError> {
        // SAFETY: the stream is live, and belongs to the context.
        unsafe { Loan::take(&self.context, &self.card.pool, self.stream.cast(), bytes) }
    }

    /// # Safety
    /// The arguments must be the kernel's, and the memory that they name valid until it has run.
    pub unsafe fn launch<A>(&self, name: &str, arguments: &A, grid: Grid) -> Result<(), GpuError> {
        // SAFETY: the caller's promise, and the stream's context is current.
        unsafe { self.kernels.launch(self.stream.cast(), name, arguments, grid) }
    }
}
