//! Scalars and views: the vocabulary of every other module.

mod band;
mod batch;
mod columns;
mod element;
mod mat;
mod options;
mod packed;
mod scalar;
mod vector;

pub use band::BandRef;
pub use batch::{BatchMut, BatchRef};
pub(crate) use columns::{Columns, Operand};
pub use element::Element;
pub(crate) use element::ElementType;
pub use mat::{MatMut, MatRef};
pub use options::{Diag, Layout, Side, Uplo};
pub use packed::{PackedMut, PackedRef};
pub use scalar::{Complex, Precision, Real, Scalar, c32, c64};
pub use vector::{VecMut, VecRef};

use crate::Error;

/// The length and the number of a matrix's contiguous runs.
fn runs(rows: usize, cols: usize, layout: Layout) -> (usize, usize) {
    match layout {
        Layout::ColMajor => (rows, cols),
        Layout::RowMajor => (cols, rows),
    }
}

/// Requires `len` elements to hold `runs` contiguous runs of `run` elements, `stride` apart and not overlapping.
pub(crate) fn check_extent(len: usize, run: usize, runs: usize, stride: usize) -> Result<(), Error> {
    if stride < run {
        return Err(Error::StrideTooSmall { stride, least: run });
    }
    let needed = if run == 0 || runs == 0 { 0 } else { (runs - 1).saturating_mul(stride).saturating_add(run) };
    if needed > len { Err(Error::SliceTooShort { needed, len }) } else { Ok(()) }
}
