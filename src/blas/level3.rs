//! Matrix-matrix routines.
//!
//! In all of them `β = 0` overwrites the output, NaN included, and with `α = 0` the inputs are not read.

use std::ffi::c_void;

use crate::error::{Error, agree};
use crate::gpu::GpuError;
use crate::matrix::{Diag, MatMut, MatRef, Scalar, Side, Uplo};
use crate::problem::{Action, Half, Problem, Product, Symmetry, Triangular};
use crate::route;

/// A Level 3 call whose shapes agree, and that has not run yet.
///
/// Each constructor takes the arguments of the function of the same name, which is the usual way to make the call.
#[derive(Debug)]
#[must_use = "nothing is computed until the call is run"]
pub struct Call<'a, T> {
    routine: &'static str,
    /// `None` after a quick return.
    pub(super) problem: Option<Problem<'a, T>>,
}

/// Stamps a routine twice: as a constructor of [`Call`], and as a function that runs it.
macro_rules! routines {
    ($($(#[$doc:meta])* fn $name:ident($($arg:ident: $type:ty),*) $body:block)*) => {
        impl<'a, T: Scalar> Call<'a, T> {$(
            #[doc = concat!("A call of [`", stringify!($name), "`].")]
            #[inline(always)]
            pub fn $name($($arg: $type),*) -> Result<Self, Error> $body
        )*}
        $(
            $(#[$doc])*
            #[inline(always)]
            pub fn $name<'a, T: Scalar>($($arg: $type),*) -> Result<(), Error> {
                Ok(Call::$name($($arg),*)?.run()?)
            }
        )*
    };
}

routines! {
    /// `C ← α A B + β C`
    ///
    /// ```
    /// # use tileblas::{Layout::RowMajor, MatMut, MatRef};
    /// let a = MatRef::new(&[1.0, 2.0, 3.0], 1, 3, RowMajor)?;
    /// let mut c = [100.0];
    /// tileblas::gemm(2.0, a, a.transposed(), 1.0, MatMut::new(&mut c, 1, 1, RowMajor)?)?;
    /// assert_eq!(c, [128.0]);
    /// # Ok::<(), tileblas::Error>(())
    /// ```
    fn gemm(alpha: T, a: MatRef<'a, T>, b: MatRef<'a, T>, beta: T, c: MatMut<'a, T>) {
        Self::product("?gemm", Product::general(alpha, a, b, beta, c))
    }

    /// `C ← α A B + β C` on one triangle of C.
    fn gemmtr(uplo: Uplo, alpha: T, a: MatRef<'a, T>, b: MatRef<'a, T>, beta: T, c: MatMut<'a, T>) {
        let c_half = Some(Half { uplo, symmetry: Symmetry::Symmetric });
        Self::product("?gemmtr", Product { c_half, ..Product::general(alpha, a, b, beta, c) })
    }

    /// `C ← α A B + β C`, or `α B A + β C` from the right, where one triangle of the symmetric A is stored.
    fn symm(side: Side, uplo: Uplo, alpha: T, a: MatRef<'a, T>, b: MatRef<'a, T>, beta: T, c: MatMut<'a, T>) {
        let half = Half { uplo, symmetry: Symmetry::Symmetric };
        Self::mirrored_product("?symm", side, half, Product::general(alpha, a, b, beta, c))
    }

    /// `C ← α A B + β C`, or `α B A + β C` from the right, where one triangle of the Hermitian A is stored.
    fn hemm(side: Side, uplo: Uplo, alpha: T, a: MatRef<'a, T>, b: MatRef<'a, T>, beta: T, c: MatMut<'a, T>) {
        let half = Half { uplo, symmetry: Symmetry::Hermitian };
        Self::mirrored_product("?hemm", side, half, Product::general(alpha, a, b, beta, c))
    }

    /// `C ← α A Aᵀ + β C` on one triangle of C.
    ///
    /// ```
    /// # use tileblas::{Layout::RowMajor, MatMut, MatRef, Uplo};
    /// let a = MatRef::new(&[1.0, 2.0], 2, 1, RowMajor)?;
    /// let mut c = [9.0; 4];
    /// tileblas::syrk(Uplo::Lower, 1.0, a, 0.0, MatMut::new(&mut c, 2, 2, RowMajor)?)?;
    /// assert_eq!(c, [1.0, 9.0, 2.0, 4.0]);
    /// # Ok::<(), tileblas::Error>(())
    /// ```
    fn syrk(uplo: Uplo, alpha: T, a: MatRef<'a, T>, beta: T, c: MatMut<'a, T>) {
        let c_half = Some(Half { uplo, symmetry: Symmetry::Symmetric });
        Self::product("?syrk", Product { c_half, ..Product::general(alpha, a, a.transposed(), beta, c) })
    }

    /// `C ← α A Aᴴ + β C` on one triangle of the Hermitian C.
    fn herk(uplo: Uplo, alpha: T::Real, a: MatRef<'a, T>, beta: T::Real, c: MatMut<'a, T>) {
        let product = Product::general(T::from_real(alpha), a, a.adjoint(), T::from_real(beta), c);
        Self::product("?herk", Product { c_half: Some(Half { uplo, symmetry: Symmetry::Hermitian }), ..product })
    }

    /// `C ← α A Bᵀ + α B Aᵀ + β C` on one triangle of C.
    fn syr2k(uplo: Uplo, alpha: T, a: MatRef<'a, T>, b: MatRef<'a, T>, beta: T, c: MatMut<'a, T>) {
        let product = Product::general(alpha, a, b.transposed(), beta, c);
        let c_half = Some(Half { uplo, symmetry: Symmetry::Symmetric });
        Self::product("?syr2k", Product { c_half, rank2: true, ..product })
    }

    /// `C ← α A Bᴴ + ᾱ B Aᴴ + β C` on one triangle of the Hermitian C.
    fn her2k(uplo: Uplo, alpha: T, a: MatRef<'a, T>, b: MatRef<'a, T>, beta: T::Real, c: MatMut<'a, T>) {
        let product = Product::general(alpha, a, b.adjoint(), T::from_real(beta), c);
        let c_half = Some(Half { uplo, symmetry: Symmetry::Hermitian });
        Self::product("?her2k", Product { c_half, rank2: true, ..product })
    }

    /// `B ← α A B`, or `α B A` from the right, where A is triangular. `uplo` describes the view, after any transpose.
    fn trmm(side: Side, uplo: Uplo, diag: Diag, alpha: T, a: MatRef<'a, T>, b: MatMut<'a, T>) {
        Self::triangular("?trmm", side, Triangular { action: Action::Multiply, alpha, a, uplo, diag, b })
    }

    /// `B ← α A⁻¹ B`, or `α B A⁻¹` from the right, by substitution. `uplo` describes the view, after any transpose.
    ///
    /// ```
    /// # use tileblas::{Diag, Layout::RowMajor, MatMut, MatRef, Side, Uplo};
    /// let a = MatRef::new(&[2.0, 0.0, 1.0, 4.0], 2, 2, RowMajor)?;
    /// let mut b = [2.0, 9.0];
    /// tileblas::trsm(Side::Left, Uplo::Lower, Diag::NonUnit, 1.0, a, MatMut::new(&mut b, 2, 1, RowMajor)?)?;
    /// assert_eq!(b, [1.0, 2.0]);
    /// # Ok::<(), tileblas::Error>(())
    /// ```
    fn trsm(side: Side, uplo: Uplo, diag: Diag, alpha: T, a: MatRef<'a, T>, b: MatMut<'a, T>) {
        Self::triangular("?trsm", side, Triangular { action: Action::Solve, alpha, a, uplo, diag, b })
    }
}

impl<'a, T: Scalar> Call<'a, T> {
    /// Computes the result wherever that is fastest.
    ///
    /// This fails only if an operand is in GPU memory and the GPU fails. The output may then be partly written.
    #[inline(always)]
    pub fn run(self) -> Result<(), GpuError> {
        match self.problem {
            Some(problem) => route::run(self.routine, problem),
            None => Ok(()),
        }
    }

    /// Queues the call on a CUDA stream, and returns without waiting. The operands are in memory that its GPU can read.
    ///
    /// # Safety
    /// `stream` must be a live `CUstream`, or null. The operands stay borrowed until the stream has run the call.
    pub unsafe fn enqueue(self, stream: *mut c_void) -> Result<(), GpuError> {
        // SAFETY: the caller's promise.
        self.problem.map_or(Ok(()), |problem| unsafe { route::enqueue(self.routine, problem, stream) })
    }

    #[inline(always)]
    fn product(routine: &'static str, mut p: Product<'a, T>) -> Result<Self, Error> {
        let (m, n) = (p.c.rows(), p.c.cols());
        agree_as_product(&p.a, &p.b, &p.c)?;
        if p.c_half.is_some() {
            agree("the rows and columns of C", m, n)?;
        }
        if p.alpha == T::ZERO {
            (p.a, p.a_half, p.b) = (p.a.block(0..m, 0..0), None, p.b.block(0..0, 0..n));
        }
        let changes_nothing = m == 0 || n == 0 || (p.a.cols() == 0 && p.beta == T::ONE);
        Ok(Self { routine, problem: (!changes_nothing).then_some(Problem::Product(p)) })
    }

    #[inline(always)]
    fn mirrored_product(routine: &'static str, side: Side, half: Half, p: Product<'a, T>) -> Result<Self, Error> {
        agree("the rows and columns of A", p.a.rows(), p.a.cols())?;
        // C = B A is Cᵀ = Aᵀ Bᵀ.
        let (a, uplo, b, c) = match side {
            Side::Left => (p.a, half.uplo, p.b, p.c),
            Side::Right => (p.a.transposed(), half.uplo.flipped(), p.b.transposed(), p.c.transposed()),
        };
        Self::product(routine, Product { a, a_half: Some(Half { uplo, ..half }), b, c, ..p })
    }

    #[inline(always)]
    fn triangular(routine: &'static str, side: Side, t: Triangular<'a, T>) -> Result<Self, Error> {
        // X A is (Aᵀ Xᵀ)ᵀ.
        let t = match side {
            Side::Left => t,
            Side::Right => Triangular { a: t.a.transposed(), uplo: t.uplo.flipped(), b: t.b.transposed(), ..t },
        };
        let (m, n) = (t.b.rows(), t.b.cols());
        agree("the rows and columns of A", t.a.rows(), t.a.cols())?;
        agree("the order of A and the side of B that it meets", t.a.rows(), m)?;
        if t.alpha == T::ZERO {
            let zeroing = Product::general(T::ZERO, MatRef::empty(m), MatRef::empty(n).transposed(), T::ZERO, t.b);
            return Self::product(routine, zeroing);
        }
        Ok(Self { routine, problem: (m > 0 && n > 0).then_some(Problem::Triangular(t)) })
    }
}

/// Requires C to have the shape of `A B`.
#[inline(always)]
pub(super) fn agree_as_product<In: Copy, Out: Copy>(
    a: &MatRef<'_, In>,
    b: &MatRef<'_, In>,
    c: &MatMut<'_, Out>,
) -> Result<(), Error> {
    agree("the rows of the product and of C", a.rows(), c.rows())?;
    agree("the columns of the product and of C", b.cols(), c.cols())?;
    agree("the inner dimensions of the factors", a.cols(), b.rows())
}
