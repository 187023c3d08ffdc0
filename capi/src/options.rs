//! The options of the BLAS: enumerations in C, letters in Fortran.

#![expect(clippy::enum_variant_names, reason = "CBLAS fixes these names")]
#![expect(dead_code, reason = "only callers construct most of the variants")]

use std::ffi::c_int;

use tileblas::{Diag, Layout, Side, Uplo};

/// Which way a matrix's neighbours in memory lie.
#[repr(C)]
pub enum CBLAS_LAYOUT {
    CblasRowMajor = 101,
    CblasColMajor = 102,
}

/// What op(A) stands for.
#[repr(C)]
pub enum CBLAS_TRANSPOSE {
    CblasNoTrans = 111,
    CblasTrans = 112,
    CblasConjTrans = 113,
    /// Conjugates without transposing, as in OpenBLAS.
    CblasConjNoTrans = 114,
}

/// The triangle that is stored.
#[repr(C)]
pub enum CBLAS_UPLO {
    CblasUpper = 121,
    CblasLower = 122,
}

/// Whether a triangular matrix's diagonal is all ones, and never read.
#[repr(C)]
pub enum CBLAS_DIAG {
    CblasNonUnit = 131,
    CblasUnit = 132,
}

/// The side from which A multiplies.
#[repr(C)]
pub enum CBLAS_SIDE {
    CblasLeft = 141,
    CblasRight = 142,
}

/// What `op(A)` stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trans {
    None,
    Transpose,
    Adjoint,
    Conjugate,
}

impl Trans {
    #[inline(always)]
    pub fn transposes(self) -> bool {
        matches!(self, Self::Transpose | Self::Adjoint)
    }

    #[inline(always)]
    pub fn conjugates(self) -> bool {
        matches!(self, Self::Adjoint | Self::Conjugate)
    }

    /// The shape of `op(A)` from that of A, or the other way round.
    #[inline(always)]
    pub fn shape(self, rows: usize, cols: usize) -> (usize, usize) {
        if self.transposes() { (cols, rows) } else { (rows, cols) }
    }

    /// Where a triangle of A lies in `op(A)`.
    #[inline(always)]
    pub fn triangle(self, uplo: Uplo) -> Uplo {
        if self.transposes() { uplo.flipped() } else { uplo }
    }
}

/// An option's spellings.
pub trait Choice: Copy + 'static {
    /// The CBLAS number of the first value. The others follow it.
    const FIRST: c_int;
    /// Each value, with its Fortran letter.
    const VALUES: &[(u8, Self)];
}

impl Choice for Layout {
    const FIRST: c_int = CBLAS_LAYOUT::CblasRowMajor as c_int;
    const VALUES: &[(u8, Self)] = &[(b'R', Self::RowMajor), (b'C', Self::ColMajor)];
}

impl Choice for Trans {
    const FIRST: c_int = CBLAS_TRANSPOSE::CblasNoTrans as c_int;
    const VALUES: &[(u8, Self)] =
        &[(b'N', Self::None), (b'T', Self::Transpose), (b'C', Self::Adjoint), (b'R', Self::Conjugate)];
}

impl Choice for Uplo {
    const FIRST: c_int = CBLAS_UPLO::CblasUpper as c_int;
    const VALUES: &[(u8, Self)] = &[(b'U', Self::Upper), (b'L', Self::Lower)];
}

impl Choice for Diag {
    const FIRST: c_int = CBLAS_DIAG::CblasNonUnit as c_int;
    const VALUES: &[(u8, Self)] = &[(b'N', Self::NonUnit), (b'U', Self::Unit)];
}

impl Choice for Side {
    const FIRST: c_int = CBLAS_SIDE::CblasLeft as c_int;
    const VALUES: &[(u8, Self)] = &[(b'L', Self::Left), (b'R', Self::Right)];
}
