//! The routines on the CPU's vector units.

pub mod level3;
