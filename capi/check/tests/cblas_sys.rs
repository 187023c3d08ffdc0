//! Calls through cblas-sys, whose declarations owe nothing to ours. Every result is exact.
//!
//! Matrices are row-major. Padding and unused triangles hold NaN, and the numbers differ enough to show a swap.

use cblas_sys::CBLAS_DIAG::{CblasNonUnit as NonUnit, CblasUnit as Unit};
use cblas_sys::CBLAS_LAYOUT::{CblasColMajor as Cols, CblasRowMajor as Rows};
use cblas_sys::CBLAS_SIDE::{CblasLeft as Left, CblasRight as Right};
use cblas_sys::CBLAS_TRANSPOSE::{CblasConjTrans as H, CblasNoTrans as N, CblasTrans as T};
use cblas_sys::CBLAS_UPLO::{CblasLower as Lower, CblasUpper as Upper};
use cblas_sys::*;

#[link(name = "tileblas")]
unsafe extern "C" {}

/// Runs a call on an output array, and compares what it leaves there.
macro_rules! check {
    ($out:ident = $before:expr, $call:expr => $after:expr) => {{
        let mut array = $before;
        let $out = array.as_mut_ptr();
        // SAFETY: every array has the size that the call states.
        unsafe { $call };
        assert_eq!(array, $after, "{}", stringify!($call));
    }};
}

const X: f64 = f64::NAN;
const I: [f64; 2] = [0.0, 1.0];
const ZERO: [f64; 2] = [0.0, 0.0];

#[test]
fn level1() {
    let (x, y) = ([3.0, X, -4.0].as_ptr(), [1.0, 2.0].as_ptr());
    check!(y = [1.0, 2.0], cblas_daxpy(2, 2.0, x, -2, y, 1) => [-7.0, 8.0]);
    check!(x = [1.0, 2.0, 3.0], cblas_dscal(2, 5.0, x, 2) => [5.0, 2.0, 15.0]);
    check!(y = [X; 2], cblas_dcopy(2, x, 2, y, -1) => [-4.0, 3.0]);
    check!(v = [1.0, 2.0, 3.0, 4.0], cblas_dswap(2, v, 1, v.add(2), -1) => [4.0, 3.0, 2.0, 1.0]);
    check!(v = [1.0, 2.0], cblas_drot(1, v, 1, v.add(1), 1, 3.0, 5.0) => [13.0, 1.0]);
    check!(v = [1.0, 2.0], cblas_drotm(1, v, 1, v.add(1), 1, [0.0, X, 3.0, 5.0, X].as_ptr()) => [11.0, 5.0]);
    check!(v = [0.0, 2.0, X, X], cblas_drotg(v, v.add(1), v.add(2), v.add(3)) => [2.0, 1.0, 0.0, 1.0]);
    check!(r = [X], *r = cblas_ddot(2, x, 2, y, 1) => [-5.0]);
    check!(r = [X], *r = cblas_dnrm2(2, x, 2) => [5.0]);
    check!(r = [X], *r = cblas_dasum(2, x, 2) => [7.0]);
    check!(r = [9], *r = cblas_idamax(2, x, 2) => [1]);

    let single = [4097.0f32].as_ptr();
    check!(r = [X], *r = cblas_dsdot(1, single, 1, single, 1) => [16_785_409.0]);
    check!(r = [0.0], *r = cblas_sdsdot(1, -16_785_408.0, single, 1, single, 1) => [1.0]);

    let (z, w) = (&[3.0, 4.0], &[1.0, 2.0]);
    check!(r = [[X; 2]], cblas_zdotu_sub(1, z, 1, w, 1, r) => [[-5.0, 10.0]]);
    check!(r = [[X; 2]], cblas_zdotc_sub(1, z, 1, w, 1, r) => [[11.0, 2.0]]);
    check!(r = [X], *r = cblas_dznrm2(1, z, 1) => [5.0]);
    check!(y = [[1.0, 1.0]], cblas_zaxpy(1, &I, z, 1, y, 1) => [[-3.0, 4.0]]);
    check!(x = [[1.0f32, 2.0]], cblas_csscal(1, 3.0, x, 1) => [[3.0, 6.0]]);
}

#[test]
fn level2() {
    let (x, y) = ([1.0, 10.0].as_ptr(), [2.0, X, 3.0].as_ptr());
    let general = [1.0, 2.0, 3.0, X, 4.0, 5.0, 6.0].as_ptr();
    // The upper triangle of [2 3; 3 4].
    let (dense, band, packed) = ([2.0, 3.0, X, 4.0].as_ptr(), [2.0, 3.0, 4.0, X].as_ptr(), [2.0, 3.0, 4.0].as_ptr());
    check!(y = [1.0; 3], cblas_dgemv(Rows, T, 2, 3, 2.0, general, 4, x, 1, -1.0, y, 1) => [81.0, 103.0, 125.0]);
    check!(y = [X; 2], cblas_dgbmv(Rows, N, 2, 2, 0, 1, 1.0, band, 2, x, 1, 0.0, y, 1) => [32.0, 40.0]);
    check!(y = [X; 2], cblas_dsymv(Rows, Upper, 2, 1.0, dense, 2, x, 1, 0.0, y, 1) => [32.0, 43.0]);
    check!(y = [X; 2], cblas_dsbmv(Rows, Upper, 2, 1, 1.0, band, 2, x, 1, 0.0, y, 1) => [32.0, 43.0]);
    check!(y = [X; 2], cblas_dspmv(Rows, Upper, 2, 1.0, packed, x, 1, 0.0, y, -1) => [43.0, 32.0]);
    check!(x = [1.0, 10.0], cblas_dtrmv(Rows, Upper, N, Unit, 2, dense, 2, x, 1) => [31.0, 10.0]);
    check!(x = [1.0, 10.0], cblas_dtbmv(Rows, Upper, T, NonUnit, 2, 1, band, 2, x, 1) => [2.0, 43.0]);
    check!(x = [32.0, 40.0], cblas_dtpsv(Rows, Upper, N, NonUnit, 2, packed, x, 1) => [1.0, 10.0]);
    check!(a = [1.0; 4], cblas_dger(Rows, 2, 2, 1.0, x, 1, y, 2, a, 2) => [3.0, 4.0, 21.0, 31.0]);
    check!(a = [1.0; 4], cblas_dsyr(Rows, Lower, 2, 2.0, x, 1, a, 2) => [3.0, 1.0, 21.0, 201.0]);
    check!(a = [1.0; 3], cblas_dspr2(Rows, Upper, 2, 1.0, x, 1, y, 2, a) => [5.0, 24.0, 61.0]);

    let (z, w) = (&[3.0, 4.0], &[1.0, 2.0]);
    check!(y = [[X; 2]], cblas_zgemv(Rows, H, 1, 1, &I, z, 1, w, 1, &ZERO, y, 1) => [[-2.0, 11.0]]);
    check!(a = [ZERO], cblas_zgerc(Rows, 1, 1, &I, z, 1, w, 1, a, 1) => [[2.0, 11.0]]);
    check!(a = [[1.0, 7.0]], cblas_zher(Rows, Upper, 1, 2.0, z, 1, a, 1) => [[51.0, 0.0]]);
}

#[test]
fn level3() {
    let (a, b) = ([1.0, 2.0, 3.0, X, 4.0, 5.0, 6.0].as_ptr(), [1.0, 10.0, 100.0].as_ptr());
    let upper = [2.0, 3.0, X, 4.0].as_ptr();
    check!(c = [1.0; 2], cblas_dgemm(Rows, N, T, 2, 1, 3, 2.0, a, 4, b, 3, -1.0, c, 1) => [641.0, 1307.0]);
    check!(c = [X; 3], cblas_dgemm(Cols, N, N, 3, 1, 2, 1.0, a, 4, b, 2, 0.0, c, 3) => [41.0, 52.0, 63.0]);
    check!(c = [X; 2], cblas_dsymm(Rows, Right, Upper, 1, 2, 1.0, upper, 2, b, 2, 0.0, c, 2) => [32.0, 43.0]);
    check!(c = [1.0; 4], cblas_dsyrk(Rows, Lower, N, 2, 3, 1.0, a, 4, 2.0, c, 2) => [16.0, 1.0, 34.0, 79.0]);
    check!(c = [1.0], cblas_dsyr2k(Rows, Upper, N, 1, 3, 1.0, a, 3, b, 3, 3.0, c, 1) => [645.0]);
    check!(b = [1.0, 10.0], cblas_dtrmm(Rows, Left, Upper, T, Unit, 2, 1, 2.0, upper, 2, b, 1) => [2.0, 26.0]);
    check!(b = [2.0, 43.0], cblas_dtrsm(Rows, Right, Upper, N, NonUnit, 1, 2, 1.0, upper, 2, b, 2) => [1.0, 10.0]);
    check!(c = [1.0f32], cblas_sgemm(Rows, N, N, 1, 1, 1, 2.0, &3.0, 1, &5.0, 1, 7.0, c, 1) => [37.0]);

    let (z, w) = (&[3.0, 4.0], &[1.0, 2.0]);
    check!(c = [[X; 2]], cblas_zgemm(Rows, H, N, 1, 1, 1, &I, z, 1, w, 1, &ZERO, c, 1) => [[-2.0, 11.0]]);
    check!(c = [[X; 2]], cblas_zhemm(Rows, Left, Upper, 1, 1, &I, z, 1, w, 1, &ZERO, c, 1) => [[-6.0, 3.0]]);
    check!(c = [[1.0, 7.0]], cblas_zherk(Rows, Upper, N, 1, 1, 2.0, z, 1, 3.0, c, 1) => [[53.0, 0.0]]);
    check!(c = [[1.0, 7.0]], cblas_zher2k(Rows, Upper, N, 1, 1, &I, z, 1, w, 1, 3.0, c, 1) => [[7.0, 0.0]]);
    let i = &[0.0f32, 1.0];
    check!(c = [[1.0, 2.0]], cblas_cgemm(Cols, T, H, 1, 1, 1, i, i, 1, i, 1, i, c, 1) => [[-2.0, 2.0]]);
}
