//! One safe generic function for each operation: shapes checked, quick returns taken, variants reduced to one case.

mod arrange;
mod batch;
mod copies;
mod level1;
mod level2;
mod level2_triangular;
mod level2_update;
mod level3;
mod logged;
mod narrow;
mod prepacked;
mod target;

pub use batch::*;
pub use copies::*;
pub use level1::*;
pub use level2::*;
pub use level2_triangular::*;
pub use level2_update::*;
pub use level3::*;
pub use narrow::*;
pub use prepacked::*;
pub use target::{Cpu, On, Target};
