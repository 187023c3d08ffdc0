//! The choices that the BLAS spells with letters.

/// Which way a matrix's neighbours in memory lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Each column is contiguous, as in Fortran.
    ColMajor,
    /// Each row is contiguous, as in C.
    RowMajor,
}

/// One triangle of a square matrix, its diagonal included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uplo {
    /// On and above the diagonal.
    Upper,
    /// On and below the diagonal.
    Lower,
}

impl Uplo {
    /// Where this triangle lies once the matrix is transposed or reversed.
    #[inline(always)]
    #[must_use]
    pub fn flipped(self) -> Self {
        match self {
            Self::Upper => Self::Lower,
            Self::Lower => Self::Upper,
        }
    }
}

/// Whether a triangular matrix's diagonal is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diag {
    /// The diagonal is read from memory.
    NonUnit,
    /// The diagonal is all ones, and its memory is never read.
    Unit,
}

/// The side from which a structured matrix multiplies a general one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// `A B`
    Left,
    /// `B A`
    Right,
}
