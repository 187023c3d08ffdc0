//! The routines on the CPU's vector units.

pub mod arrange;
pub mod copies;
mod division;
mod lanes;
pub mod level1;
pub mod level2;
pub mod level3;
pub mod narrow;
mod scratch;
mod share;
mod split;
