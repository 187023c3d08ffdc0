//! Level 3 reduced to two cases, which the CPU and the GPU each implement once.

use std::ops::Range;

use crate::matrix::{Diag, MatMut, MatRef, Precision, Scalar, Uplo};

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

impl Half {
    /// A block of the whole matrix that lies on one side of its diagonal.
    pub fn block<T: Scalar>(self, a: MatRef<'_, T>, rows: Range<usize>, cols: Range<usize>) -> MatRef<'_, T> {
        let stored = (rows.start >= cols.end) == (self.uplo == Uplo::Lower);
        if stored { a } else { self.symmetry.mirror(a) }.block(rows, cols)
    }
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

/// The rank of an update in Level 2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    One = 1,
    Two = 2,
}

/// What a triangular matrix does to its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// The dimensions of a Level 3 call, and the structure that decides its cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub precision: Precision,
    pub kind: Kind,
    pub m: usize,
    pub n: usize,
    pub k: usize,
}

/// The structure of a Level 3 call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// gemm
    General,
    /// gemm whose A has been packed beforehand
    Prepacked,
    /// symm and hemm
    HalfOfA,
    /// gemmtr
    HalfOfC,
    /// syrk and herk
    RankK,
    /// syr2k and her2k
    Rank2K,
    /// trmm and trsm
    Triangular(Action),
}

impl Shape {
    /// Multiplications and additions, counted as for real numbers.
    pub fn flops(self) -> f64 {
        let halved = matches!(self.kind, Kind::HalfOfC | Kind::RankK | Kind::Triangular(_));
        self.m as f64 * self.n as f64 * self.k as f64 * if halved { 1.0 } else { 2.0 }
    }
}

/// The addresses that A, B and the output span. An empty operand has none.
pub type Extents = [Option<Range<usize>>; 3];

impl<'a, T: Scalar> Problem<'a, T> {
    /// A, B and the output, which is B again for a triangular routine.
    #[inline(always)]
    pub fn operands(&self) -> [MatRef<'_, T>; 3] {
        match self {
            Self::Product(p) => [p.a, p.b, p.c.as_ref()],
            Self::Triangular(t) => [t.a, t.b.as_ref(), t.b.as_ref()],
        }
    }

    pub fn extents(&self) -> Extents {
        self.operands().map(|operand| operand.extent())
    }

    /// The same problem, on other [operands](Self::operands) of the same shapes.
    ///
    /// # Safety
    /// They must last for `'a`. The output must be writable, and used by nothing else.
    pub unsafe fn on(&self, operands: [MatRef<'_, T>; 3]) -> Self {
        // SAFETY: the caller's promise.
        unsafe {
            let [a, b, c] = operands.map(|view| view.moved(view.ptr_at(0, 0), (view.row_stride(), view.col_stride())));
            match self {
                Self::Product(p) => Self::Product(Product { a, b, c: MatMut::from_shared(c), ..*p }),
                Self::Triangular(t) => Self::Triangular(Triangular { a, b: MatMut::from_shared(c), ..*t }),
            }
        }
    }

    pub fn shape(&self) -> Shape {
        let kind = match self {
            Self::Product(p) if p.a_half.is_some() => Kind::HalfOfA,
            Self::Product(p) if p.rank2 => Kind::Rank2K,
            Self::Product(Product { c_half: Some(half), a, b, .. }) if half.symmetry.mirror(*a) == *b => Kind::RankK,
            Self::Product(p) if p.c_half.is_some() => Kind::HalfOfC,
            Self::Product(_) => Kind::General,
            Self::Triangular(t) => Kind::Triangular(t.action),
        };
        let [a, _, c] = self.operands();
        Shape { precision: T::PRECISION, kind, m: c.rows(), n: c.cols(), k: a.cols() }
    }

    /// The same problem, lent for a while.
    pub fn reborrow(&mut self) -> Problem<'_, T> {
        match self {
            Self::Product(p) => Problem::Product(Product { c: p.c.reborrow(), ..*p }),
            Self::Triangular(t) => Problem::Triangular(Triangular { b: t.b.reborrow(), ..*t }),
        }
    }

    /// The same problem, such that no row of the output needs what the rows above it held on entry.
    pub fn top_down(self) -> Self {
        match self {
            Self::Triangular(t) if t.action == Action::Multiply => Self::Triangular(t.oriented(Uplo::Upper)),
            Self::Triangular(t) => Self::Triangular(t.oriented(Uplo::Lower)),
            product => product,
        }
    }
}

/// A rectangle of a problem's output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

/// The part of `range` that is also in `bounds`, or an empty range within `range`.
pub fn clip(range: &Range<usize>, bounds: Range<usize>) -> Range<usize> {
    let start = bounds.start.clamp(range.start, range.end);
    start..bounds.end.clamp(start, range.end)
}

/// `range` in consecutive parts of `length`, of which the last may be shorter.
pub fn chop(range: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    range.clone().step_by(length).map(move |start| start..range.end.min(start.saturating_add(length)))
}
