//! Vector routines. They refuse nothing: a length that is not positive means that there is nothing to do.

use tileblas::{Real, Scalar, VecMut, VecRef};

/// `f32`, for the routines that exist in no other precision.
pub trait Single: Scalar<Real = f32> {}
impl Single for f32 {}

/// The length of a vector for scal, asum and iamax, to which an increment that is not positive means no elements.
#[inline(always)]
fn forward(n: usize, inc: isize) -> usize {
    if inc > 0 { n } else { 0 }
}

routines! {
    /// y = alpha x + y
    fn axpy<Scalar> [s saxpy, d daxpy, c caxpy, z zaxpy](
        n: Length, alpha: Scalar, x: In, incx: Int, y: Out, incy: Int,
    ) -> Nothing, for [cblas cuda fortran scipy numpy] |on| {
        on.axpy(alpha, VecRef::from_raw(x, n, incx), VecMut::from_raw(y, n, incy))?
    }

    /// y = alpha x + beta y
    fn axpby<Scalar> [s saxpby, d daxpby, c caxpby, z zaxpby](
        n: Length, alpha: Scalar, x: In, incx: Int, beta: Scalar, y: Out, incy: Int,
    ) -> Nothing, for [cblas fortran] {
        tileblas::axpby(alpha, VecRef::from_raw(x, n, incx), beta, VecMut::from_raw(y, n, incy))?
    }

    /// x = alpha x
    fn scal<Scalar> [s sscal, d dscal, c cscal, z zscal](
        n: Length, alpha: Scalar, x: Out, incx: Int,
    ) -> Nothing, for [cblas cuda fortran scipy] |on| {
        on.scal(alpha, VecMut::from_raw(x, forward(n, incx), incx))
    }

    /// x = alpha x, for a real alpha
    fn scal_real<Scalar> [c csscal, z zdscal](
        n: Length, alpha: Real, x: Out, incx: Int,
    ) -> Nothing, for [cblas cuda fortran scipy] |on| {
        on.scal_real(alpha, VecMut::from_raw(x, forward(n, incx), incx))
    }

    /// y = x
    fn copy<Scalar> [s scopy, d dcopy, c ccopy, z zcopy](
        n: Length, x: In, incx: Int, y: Out, incy: Int,
    ) -> Nothing, for [cblas cuda fortran scipy scipy_64] |on| {
        on.copy(VecRef::from_raw(x, n, incx), VecMut::from_raw(y, n, incy))?
    }

    /// Exchanges x and y
    fn swap<Scalar> [s sswap, d dswap, c cswap, z zswap](
        n: Length, x: Out, incx: Int, y: Out, incy: Int,
    ) -> Nothing, for [cblas cuda fortran scipy] |on| {
        on.swap(VecMut::from_raw(x, n, incx), VecMut::from_raw(y, n, incy))?
    }

    /// x^T y
    fn dot<Real> [s sdot, d ddot](
        n: Length, x: In, incx: Int, y: In, incy: Int,
    ) -> Scalar, for [cblas cuda fortran fortran_sub scipy numpy] |on| {
        on.dot(VecRef::from_raw(x, n, incx), VecRef::from_raw(y, n, incy))?
    }

    /// result = x^T y
    fn dotu<Scalar> [c cdotu, z zdotu](
        n: Length, x: In, incx: Int, y: In, incy: Int,
    ) -> Scalar, for [cblas_sub cuda fortran_dot fortran_sub scipy numpy_sub] |on| {
        on.dot(VecRef::from_raw(x, n, incx), VecRef::from_raw(y, n, incy))?
    }

    /// result = x^H y
    fn dotc<Scalar> [c cdotc, z zdotc](
        n: Length, x: In, incx: Int, y: In, incy: Int,
    ) -> Scalar, for [cblas_sub cuda fortran_dot fortran_sub scipy numpy_sub] |on| {
        on.dot(VecRef::from_raw(x, n, incx).conjugated(), VecRef::from_raw(y, n, incy))?
    }

    /// x^T y, in double precision
    fn dsdot<Single> [s dsdot](
        n: Length, x: In, incx: Int, y: In, incy: Int,
    ) -> Double, for [cblas cuda fortran fortran_sub scipy] |on| {
        on.dsdot(VecRef::from_raw(x.cast(), n, incx), VecRef::from_raw(y.cast(), n, incy))?
    }

    /// alpha + x^T y, in double precision
    fn sdsdot<Single> [s sdsdot](
        n: Length, alpha: Real, x: In, incx: Int, y: In, incy: Int,
    ) -> Real, for [cblas cuda fortran fortran_sub scipy] |on| {
        on.sdsdot(alpha, VecRef::from_raw(x.cast(), n, incx), VecRef::from_raw(y.cast(), n, incy))?
    }

    /// The Euclidean norm of x
    fn nrm2<Scalar> [s snrm2, d dnrm2, c scnrm2, z dznrm2](
        n: Length, x: In, incx: Int,
    ) -> Real, for [cblas cuda fortran fortran_sub scipy] |on| {
        on.nrm2(VecRef::from_raw(x, n, incx))
    }

    /// The sum of |re| + |im| over x
    fn asum<Scalar> [s sasum, d dasum, c scasum, z dzasum](
        n: Length, x: In, incx: Int,
    ) -> Real, for [cblas cuda fortran fortran_sub scipy] |on| {
        on.asum(VecRef::from_raw(x, forward(n, incx), incx))
    }

    /// The index, from 0, of the first element with the largest |re| + |im|
    fn iamax<Scalar> [s isamax, d idamax, c icamax, z izamax](
        n: Length, x: In, incx: Int,
    ) -> Index, for [cblas cuda fortran fortran_sub scipy] |on| {
        on.iamax(VecRef::from_raw(x, forward(n, incx), incx))
    }

    /// The index, from 0, of the first element with the least |re| + |im|
    fn iamin<Scalar> [s isamin, d idamin, c icamin, z izamin](
        n: Length, x: In, incx: Int,
    ) -> Index, for [cblas fortran] {
        tileblas::iamin(VecRef::from_raw(x, forward(n, incx), incx))
    }

    /// |re| + |im|
    fn scabs1<Scalar> [c scabs1](z: Scalar) -> Real, for [cblas fortran fortran_sub] {
        tileblas::abs1(z)
    }

    /// |re| + |im|
    fn dcabs1<Scalar> [z dcabs1](z: Scalar) -> Real, for [cblas fortran fortran_sub scipy] {
        tileblas::abs1(z)
    }

    /// (x, y) = (c x + s y, c y - s x)
    fn rot<Scalar> [s srot, d drot, c csrot, z zdrot](
        n: Length, x: Out, incx: Int, y: Out, incy: Int, c: Real, s: Real,
    ) -> Nothing, for [cblas cuda fortran scipy] |on| {
        on.rot(VecMut::from_raw(x, n, incx), VecMut::from_raw(y, n, incy), c, s)?
    }

    /// Finds the rotation (c, s) that zeros b in (a, b)
    fn rotg<Scalar> [s srotg, d drotg, c crotg, z zrotg](
        a: Out, b: Out, c: RealOut, s: Out,
    ) -> Nothing, for [cblas fortran scipy] {
        let givens = tileblas::rotg(*a, *b);
        (*c, *s, *a) = (givens.c, givens.s, givens.r);
        // A complex b is only an input.
        if !T::IS_COMPLEX {
            *b = givens.z;
        }
    }

    /// Applies the modified rotation in the five numbers of p to x and y
    fn rotm<Real> [s srotm, d drotm](
        n: Length, x: Out, incx: Int, y: Out, incy: Int, p: In,
    ) -> Nothing, for [cblas fortran scipy] {
        if n > 0 {
            tileblas::rotm(VecMut::from_raw(x, n, incx), VecMut::from_raw(y, n, incy), &*p.cast())?
        }
    }

    /// Finds the modified rotation p that zeros y in (sqrt(d1) x, sqrt(d2) y)
    fn rotmg<Real> [s srotmg, d drotmg](
        d1: Out, d2: Out, x: Out, y: Scalar, p: Out,
    ) -> Nothing, for [cblas fortran scipy] {
        tileblas::rotmg(&mut *d1, &mut *d2, &mut *x, y, &mut *p.cast())
    }
}

macro_rules! lsame {
    ($($name:ident)*) => {$(
        /// Whether two letters are the same but for case. The result fills a Fortran `LOGICAL` of either width.
        ///
        /// cbindgen:ignore
        #[unsafe(no_mangle)]
        extern "C" fn $name(a: &u8, b: &u8) -> i64 {
            a.eq_ignore_ascii_case(b).into()
        }
    )*};
}

lsame!(lsame_ lsame_64_ scipy_lsame_);
