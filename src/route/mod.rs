//! CPU or GPU.

use crate::cpu;
use crate::matrix::Scalar;
use crate::problem::Problem;

/// The name under which a Level 3 call is logged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    Gemm,
    Gemmtr,
    Symm,
    Hemm,
    Syrk,
    Herk,
    Syr2k,
    Her2k,
    Trmm,
    Trsm,
}

/// Computes a Level 3 call.
#[inline(always)]
pub fn run<T: Scalar>(_routine: Routine, problem: Problem<'_, T>) {
    match problem {
        Problem::Product(product) => cpu::level3::product(product),
        Problem::Triangular(triangular) => cpu::level3::triangular(triangular),
    }
}
