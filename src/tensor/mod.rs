//! Layouts, tensor views and fills: arranging, slicing and initialising data, on the host or on a GPU.
//!
//! A [`View`] is borrowed memory and a [`Shape`]: the [`Dims`] of a tensor, or the [`MatrixLayout`] of a matrix that
//! lies in blocks. This module's views borrow slices, and those of [`cuda`](crate::cuda) borrow GPU memory.
//!
//! ```
//! use tileblas::tensor::{Fill, TensorMut, TiledMut, Tiling};
//!
//! let (mut plain, mut panels) = ([0.0; 12], [0.0; 8]);
//! let mut a = TensorMut::new(&mut plain, [4, 3])?;
//! a.fill(Fill::Sequential { start: 0.0, step: 1.0 })?;
//!
//! let mut b = TiledMut::new(&mut panels, Tiling::row_interleaved(2).packed(4, 2)?)?;
//! b.copy_from(a.as_ref().narrow(1, 1..3)?)?;
//! assert_eq!(panels, [1.0, 4.0, 2.0, 5.0, 7.0, 10.0, 8.0, 11.0]);
//! # Ok::<(), tileblas::Error>(())
//! ```

mod dims;
pub(crate) mod fill;
mod layout;
mod operands;
pub(crate) mod plane;
mod view;

pub use crate::matrix::Element;
pub use dims::{Dims, MAX_RANK};
pub use fill::Fill;
pub use layout::{MatrixLayout, Tiling};
pub use view::{Exclusive, Shape, Shared, TensorMut, TensorRef, TiledMut, TiledRef, View};
