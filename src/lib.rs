//! A BLAS that runs each call where it is fastest: on its own CUDA kernels or its own SIMD kernels.
//!
//! Routines take views, so a layout, a transpose or a sub-matrix is a property of the operand and never a flag.
//!
//! ```
//! use tileblas::{Layout, MatMut, MatRef};
//!
//! let a = MatRef::new(&[1.0, 2.0, 3.0, 4.0], 2, 2, Layout::RowMajor)?;
//! let mut c = [0.0; 4];
//! tileblas::gemm(1.0, a, a.transposed(), 0.0, MatMut::new(&mut c, 2, 2, Layout::RowMajor)?)?;
//! assert_eq!(c, [5.0, 11.0, 11.0, 25.0]);
//! # Ok::<(), tileblas::Error>(())
//! ```

mod blas;
mod control;
mod cpu;
pub mod cuda;
mod error;
mod extension;
mod gpu;
mod log;
mod matrix;
mod objects;
mod problem;
mod process;
mod route;
mod settings;
mod simd;
pub mod tensor;
mod threads;

pub use blas::*;
pub use control::*;
pub use error::Error;
pub use gpu::{GpuError, Queue};
pub use half::{bf16, f16};
pub use matrix::{
    BandRef, BatchMut, BatchRef, Complex, Diag, Layout, MatMut, MatRef, PackedMut, PackedRef, Precision, Real, Scalar,
    Side, Uplo, VecMut, VecRef, c32, c64,
};
#[doc(hidden)]
pub use objects::visit_objects;
pub use settings::Device;
#[doc(hidden)]
pub use settings::say;
#[doc(hidden)]
pub use simd::for_each_isa;
