//! Level 3 reduced to two cases, which the CPU and the GPU each implement once.

use crate::matrix::{Diag, MatMut, MatRef, Scalar, Uplo};

/// How a square matrix is completed from one of its triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    /// `A = Aᵀ`
    Symmetric,
    /// `A = Aᴴ`. The diagonal's imaginary parts are taken as zero, and written as zero.
    Hermitian,
}

impl Symmetry {
    /// `Aᵀ` or `Aᴴ`.
    #[inline(always)]
    pub fn mirror<T: Scalar>(self, a: MatRef<'_, T>) -> MatRef<'_, T> {
        match self {
            Self::Symmetric => a.transposed(),
            Self::Hermitian => a.adjoint(),
        }
    }
}

/// The one triangle that is stored of a symmetric or Hermitian matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Half {
    pub uplo: Uplo,
    pub symmetry: Symmetry,
}

/// `C ← α A B + β C`: gemm, symm, hemm, syrk, herk, syr2k, her2k and gemmtr.
///
/// C is not empty. With `β = 0` it is not read. `α = 0` arrives as `k = 0`, and then α is not used.
#[derive(Debug)]
pub struct Product<'a, T> {
    pub alpha: T,
    /// m×k
    pub a: MatRef<'a, T>,
    /// Set if only a triangle of A is stored. `c_half` is then unset.
    pub a_half: Option<Half>,
    /// k×n
    pub b: MatRef<'a, T>,
    /// Real if C is Hermitian, and then it scales each part alone.
    pub beta: T,
    /// m×n
    pub c: MatMut<'a, T>,
    /// Set if only a triangle of C is read and written.
    pub c_half: Option<Half>,
    /// Whether the mirror image of `α A B` is added too, as in syr2k and her2k.
    pub rank2: bool,
}

impl<'a, T: Scalar> Product<'a, T> {
    /// The product of general matrices.
    #[inline(always)]
    pub fn general(alpha: T, a: MatRef<'a, T>, b: MatRef<'a, T>, beta: T, c: MatMut<'a, T>) -> Self {
        Self { alpha, a, a_half: None, b, beta, c, c_half: None, rank2: false }
    }

    /// α, A and B of the second term of a rank-2k update.
    #[inline(always)]
    pub fn mirrored_term(&self) -> Option<(T, MatRef<'a, T>, MatRef<'a, T>)> {
        let symmetry = self.c_half.filter(|_| self.rank2)?.symmetry;
        Some((self.alpha.conj_if(symmetry == Symmetry::Hermitian), symmetry.mirror(self.b), symmetry.mirror(self.a)))
    }
}

/// What a triangular matrix does to its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// `B ← α A B`
    Multiply,
    /// `B ← α A⁻¹ B`
    Solve,
}

/// trmm and trsm, from the left and in place. B is not empty, and α is not zero.
#[derive(Debug)]
pub struct Triangular<'a, T> {
    pub action: Action,
    pub alpha: T,
    /// m×m
    pub a: MatRef<'a, T>,
    pub uplo: Uplo,
    pub diag: Diag,
    /// m×n
    pub b: MatMut<'a, T>,
}

impl<T: Scalar> Triangular<'_, T> {
    /// The same problem with A in the triangle `uplo`, by reversing the order of the rows if need be.
    #[inline(always)]
    pub fn oriented(self, uplo: Uplo) -> Self {
        if self.uplo == uplo { self } else { Self { a: self.a.reversed(), uplo, b: self.b.rows_reversed(), ..self } }
    }
}

/// A Level 3 call.
#[derive(Debug)]
pub enum Problem<'a, T> {
    Product(Product<'a, T>),
    Triangular(Triangular<'a, T>),
}
