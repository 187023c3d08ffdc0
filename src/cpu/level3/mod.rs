//! Level 3 on the CPU.

use crate::matrix::Scalar;
use crate::problem::{Product, Triangular};

pub fn product<T: Scalar>(_: Product<'_, T>) {
    todo!()
}

pub fn triangular<T: Scalar>(_: Triangular<'_, T>) {
    todo!()
}
