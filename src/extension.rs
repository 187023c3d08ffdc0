//! Narrow products and strided batches, as the route and both engines see them.

use half::{bf16, f16};

use crate::matrix::{BatchRef, MatMut, MatRef, Precision, Scalar};
use crate::problem::{Extents, Kind, Piece, Problem, Shape};

/// A call of whose output any rectangle is a call of the same kind.
pub trait Divisible: Sized + Sync {
    fn extents(&self) -> Extents;

    /// All of the output. A batch counts as one row, with a column for each member.
    fn whole(&self) -> Piece;

    /// # Safety
    /// Nothing else may use that piece of the output while the result does.
    unsafe fn part(&self, piece: &Piece) -> Self;
}

/// The numbers that [`bnnm`](crate::bnnm) applies to its matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quantisation {
    /// Taken from each element of A.
    pub a_offset: u8,
    /// Taken from each element of B.
    pub b_offset: u8,
    /// Added to each sum.
    pub c_offset: i32,
    /// Then multiplies it, in units of 2⁻²¹.
    pub c_mult: i32,
}

/// What is multiplied, and what becomes of the sums.
#[derive(Clone, Copy, Debug)]
pub enum Arithmetic {
    Bfloat16 { alpha: f32, beta: f32 },
    Float16 { alpha: f32, beta: f32 },
    Bytes(Quantisation),
}

impl Arithmetic {
    /// α and β
    pub fn scalars(self) -> (f32, f32) {
        match self {
            Self::Bfloat16 { alpha, beta } | Self::Float16 { alpha, beta } => (alpha, beta),
            Self::Bytes(_) => (1.0, 0.0),
        }
    }

    /// The same, with `β = 0`.
    pub fn overwriting(mut self) -> Self {
        if let Self::Bfloat16 { beta, .. } | Self::Float16 { beta, .. } = &mut self {
            *beta = 0.0;
        }
        self
    }

    pub fn numbers(self) -> Numbers {
        match self {
            Self::Bfloat16 { .. } => Numbers::Bfloat16,
            Self::Float16 { .. } => Numbers::Float16,
            Self::Bytes(_) => Numbers::Bytes,
        }
    }
}

/// The type of a narrow product's factors, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numbers {
    Bfloat16,
    Float16,
    Bytes,
}

/// The type of a narrow product's factors.
pub trait Number: Copy + Send + Sync + 'static {
    /// That of its output.
    type Out: Copy + Send + Sync;
}

impl Number for bf16 {
    type Out = f32;
}

impl Number for f16 {
    type Out = f32;
}

impl Number for u8 {
    type Out = u8;
}

/// `C ← A B`, in an arithmetic that is that of `N`. The shapes agree, C is not empty, and `α = 0` arrives as `k = 0`.
pub struct Narrow<'a, N: Number> {
    pub arithmetic: Arithmetic,
    pub a: MatRef<'a, N>,
    pub b: MatRef<'a, N>,
    pub c: MatMut<'a, N::Out>,
}

impl<N: Number> Narrow<'_, N> {
    pub fn shape(&self) -> Shape {
        Shape { precision: Precision::S, kind: Kind::General, m: self.c.rows(), n: self.c.cols(), k: self.a.cols() }
    }
}

impl<N: Number> Divisible for Narrow<'_, N> {
    fn extents(&self) -> Extents {
        [self.a.extent(), self.b.extent(), self.c.as_ref().extent()]
    }

    fn whole(&self) -> Piece {
        Piece { rows: 0..self.c.rows(), cols: 0..self.c.cols() }
    }

    unsafe fn part(&self, Piece { rows, cols }: &Piece) -> Self {
        let k = self.a.cols();
        let (a, b) = (self.a.block(rows.clone(), 0..k), self.b.block(0..k, cols.clone()));
        // SAFETY: the caller's promise.
        Self { a, b, c: unsafe { self.c.alias() }.block(rows.clone(), cols.clone()), ..*self }
    }
}

/// `len` general products or solves like `first`, whose [operands](Problem::operands) lie `strides` apart.
pub struct Batch<'a, T> {
    pub first: Problem<'a, T>,
    pub strides: [isize; 3],
    pub len: usize,
}

impl<'a, T: Scalar> Batch<'a, T> {
    pub fn operands(&self) -> [BatchRef<'_, T>; 3] {
        let views = self.first.operands();
        // SAFETY: those are the members.
        [0, 1, 2].map(|index| unsafe { BatchRef::from_raw_strided(views[index], self.strides[index], self.len) })
    }

    /// # Safety
    /// Nothing else may use that member's output while the result does.
    pub unsafe fn member(&self, index: usize) -> Problem<'a, T> {
        // SAFETY: the caller's promise.
        unsafe { self.first.on(self.operands().map(|operand| operand.get(index))) }
    }
}

impl<T: Scalar> Divisible for Batch<'_, T> {
    fn extents(&self) -> Extents {
        let first = self.first.extents();
        [0, 1, 2].map(|index| {
            let reach = self.strides[index].wrapping_mul(((self.len - 1) * size_of::<T>()) as isize);
            let first = first[index].as_ref()?;
            Some(first.start.wrapping_add_signed(reach.min(0))..first.end.wrapping_add_signed(reach.max(0)))
        })
    }

    fn whole(&self) -> Piece {
        Piece { rows: 0..1, cols: 0..self.len }
    }

    unsafe fn part(&self, Piece { cols: members, .. }: &Piece) -> Self {
        // SAFETY: the caller's promise.
        Self { first: unsafe { self.member(members.start) }, len: members.len(), ..*self }
    }
}
