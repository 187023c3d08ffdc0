//! The BLAS as data: its routines, one call of a routine, and that call's operands. Nothing here runs anything.

mod case;
mod operand;
mod pattern;
mod precision;
mod routine;

pub use case::{COSINE, Case, Data, SINE, Scalars};
pub use operand::{Operand, Storage, Structure};
pub use pattern::expand;
pub use precision::{BYTE_OFFSET, Precision};
pub use routine::{Arg, Formula, Op, Routine, select};
