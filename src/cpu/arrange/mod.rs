//! Copies between layouts, and fills.

mod copy;
mod fill;
mod random;

pub use copy::copy;
pub use fill::fill;
