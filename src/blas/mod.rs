//! One safe generic function for each operation: shapes checked, quick returns taken, variants reduced to one case.

mod level3;

pub use level3::*;
