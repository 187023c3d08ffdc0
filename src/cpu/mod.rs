//! The routines on the CPU's vector units.

mod lanes;
pub mod level1;
pub mod level2;
pub mod level3;
mod scratch;
