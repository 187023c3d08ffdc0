//! All three levels on a CUDA stream, for data in [cudarc]'s buffers.
//!
//! Each routine takes a stream, then the arguments of its namesake in the crate's root, and returns once the work is
//! queued. It waits for the buffers' earlier work on other streams, and records its own, through cudarc's events. A
//! buffer of complex numbers holds their parts, real before imaginary.
//!
//! ```no_run
//! use tileblas::Layout::RowMajor;
//! use tileblas::cuda::{self, cudarc::driver::CudaContext};
//!
//! let stream = CudaContext::new(0)?.default_stream();
//! let (a, x) = (stream.clone_htod(&[1.0, 2.0, 2.0, 1.0])?, stream.clone_htod(&[1.0, 1.0])?);
//! let (mut y, mut sum) = (stream.alloc_zeros(2)?, stream.alloc_zeros::<f64>(1)?);
//!
//! let a = cuda::matrix(&a, 2, 2, RowMajor, 2)?;
//! cuda::gemv(&stream, 1.0, a.transposed(), cuda::vector(&x, 2, 1)?, 0.0, cuda::vector_mut(&mut y, 2, 1)?)?;
//! cuda::asum::<f64>(&stream, cuda::vector(&y, 2, 1)?, cuda::scalar(&mut sum)?)?;
//! assert_eq!(stream.clone_dtoh(&sum)?, [6.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod memory;
mod routines;
mod tensor;
mod views;

/// The version of cudarc whose types this module takes.
pub use cudarc;
pub use memory::{Input, Memory, MemoryMut, Output};
pub use routines::*;
pub use tensor::{TensorMut, TensorRef, TiledMut, TiledRef};
pub use views::*;
