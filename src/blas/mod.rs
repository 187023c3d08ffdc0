//! One safe generic function for each operation: shapes checked, quick returns taken, variants reduced to one case.

mod level1;
mod level2;
mod level2_triangular;
mod level2_update;
mod level3;
mod logged;
mod target;

pub use level1::*;
pub use level2::*;
pub use level2_triangular::*;
pub use level2_update::*;
pub use level3::*;
pub use target::{Cpu, On, Target};
