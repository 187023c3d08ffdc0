//! Level 3 through the Rust API, on every instruction set, against sums in twice the precision.

#[path = "../support/filled.rs"]
mod filled;
mod gpu;
mod matrix;
mod oracle;

use fastrand::Rng;
use matrix::{Matrix, Shape};
use oracle::Sum;
use tileblas::Layout::ColMajor;
use tileblas::{Diag, MatMut, MatRef, Real, Scalar, Side, Uplo, c32, c64, for_each_isa};

/// Runs `$test::<T>(rng, sizes)` on shapes of every class.
macro_rules! tests {
    ($($test:ident),*) => {$(
        mod $test {
            use super::*;
            tests!($test: s f32, d f64, c c32, z c64);
        }
    )*};
    ($test:ident: $($name:ident $type:ty),*) => {$(
        #[test]
        fn $name() {
            on_many_shapes($test::<$type>);
        }
    )*};
}

tests!(gemm, gemm_packed, gemmtr, symm, rank_update, trmm, trsm);

fn on_many_shapes(test: fn(&mut Rng, [usize; 3])) {
    const SMALL: (usize, usize) = (1, 70);
    const THIN: (usize, usize) = (1, 33);
    const LONG: (usize, usize) = (130, 700);
    const MEDIUM: (usize, usize) = (60, 220);
    const LARGE: (usize, usize) = (400, 470);
    let classes = [
        (150, [SMALL; 3]),
        (4, [THIN, LONG, LONG]),
        (4, [LONG, THIN, LONG]),
        (3, [LONG, LONG, THIN]),
        (6, [THIN, THIN, LONG]),
        (3, [MEDIUM; 3]),
        (1, [LARGE; 3]),
    ];
    for_each_isa(|isa| {
        let mut rng = Rng::with_seed(isa.len() as u64);
        for (count, ranges) in classes {
            for _ in 0..count {
                let log_uniform =
                    |(least, most)| (least as f64 * (most as f64 / least as f64).powf(rng.f64())) as usize;
                let sizes = ranges.map(log_uniform);
                // Shown only if the test fails.
                println!("{isa} {sizes:?}");
                test(&mut rng, sizes);
            }
        }
    });
}

fn either<T: Copy>(rng: &mut Rng, choices: [T; 2]) -> T {
    choices[rng.usize(..2)]
}

/// α and β, often with the values that have paths of their own.
fn scalars<T: Scalar>(rng: &mut Rng) -> (T, T) {
    let alphas = [T::ONE, -T::ONE, matrix::random(rng), matrix::random(rng)];
    (alphas[rng.usize(..4)], [T::ZERO, T::ONE, matrix::random(rng)][rng.usize(..3)])
}

/// The C of a product, full of NaN if β says that it is not read.
fn output<T: Scalar>(rng: &mut Rng, m: usize, n: usize, shape: Shape, beta: T) -> Matrix<T> {
    let c = Matrix::output(rng, m, n, shape);
    if beta == T::ZERO { c.poisoned() } else { c }
}

fn gemm<T: Scalar>(rng: &mut Rng, [m, n, k]: [usize; 3]) {
    let ((alpha, beta), k) = (scalars::<T>(rng), if rng.u8(..20) == 0 { 0 } else { k });
    let (a, b) = (Matrix::input(rng, m, k, Shape::General), Matrix::input(rng, k, n, Shape::General));
    let before = output(rng, m, n, Shape::General, beta);
    let mut c = before.clone();
    tileblas::gemm(alpha, a.view(), b.view(), beta, c.view_mut()).unwrap();
    c.check(&before, rng, |i, j| Sum::of(beta, before.get(i, j)).product(alpha, k, |p| (a.get(i, p), b.get(p, j))));
}

fn gemm_packed<T: Scalar>(rng: &mut Rng, [m, n, k]: [usize; 3]) {
    let (side, k) = (either(rng, [Side::Left, Side::Right]), if rng.u8(..20) == 0 { 0 } else { k });
    let a = if side == Side::Left {
        Matrix::input(rng, m, k, Shape::General)
    } else {
        Matrix::input(rng, k, n, Shape::General)
    };
    let packed = tileblas::Prepacked::new(side, a.view()).unwrap();
    // It serves any number of products, of any width.
    for divisor in [1, 3] {
        let (m, n) = if side == Side::Left { (m, n / divisor) } else { (m / divisor, n) };
        let (rows, cols) = if side == Side::Left { (k, n) } else { (m, k) };
        let ((alpha, beta), b) = (scalars::<T>(rng), Matrix::input(rng, rows, cols, Shape::General));
        let before = output(rng, m, n, Shape::General, beta);
        let mut c = before.clone();
        tileblas::gemm_packed(alpha, &packed, b.view(), beta, c.view_mut()).unwrap();
        c.check(&before, rng, |i, j| Sum::of(beta, before.get(i, j)).product(alpha, k, sided(side, &a, &b, i, j)));
    }
}

fn gemmtr<T: Scalar>(rng: &mut Rng, [n, _, k]: [usize; 3]) {
    let ((alpha, beta), uplo) = (scalars::<T>(rng), either(rng, [Uplo::Lower, Uplo::Upper]));
    let (a, b) = (Matrix::input(rng, n, k, Shape::General), Matrix::input(rng, k, n, Shape::General));
    let before = output(rng, n, n, Shape::Symmetric(uplo), beta);
    let mut c = before.clone();
    tileblas::gemmtr(uplo, alpha, a.view(), b.view(), beta, c.view_mut()).unwrap();
    c.check(&before, rng, |i, j| Sum::of(beta, before.get(i, j)).product(alpha, k, |p| (a.get(i, p), b.get(p, j))));
}

/// Element `(i, j)` of `A B` or `B A`, as the pairs that are multiplied.
fn sided<'a, T: Scalar>(
    side: Side,
    a: &'a Matrix<T>,
    b: &'a Matrix<T>,
    i: usize,
    j: usize,
) -> impl Fn(usize) -> (T, T) {
    move |p| if side == Side::Left { (a.get(i, p), b.get(p, j)) } else { (b.get(i, p), a.get(p, j)) }
}

fn symm<T: Scalar>(rng: &mut Rng, [m, n, _]: [usize; 3]) {
    let ((alpha, beta), uplo) = (scalars::<T>(rng), either(rng, [Uplo::Lower, Uplo::Upper]));
    let ((side, k), is_hermitian) = (either(rng, [(Side::Left, m), (Side::Right, n)]), rng.bool());
    let a = Matrix::input(rng, k, k, if is_hermitian { Shape::Hermitian(uplo) } else { Shape::Symmetric(uplo) });
    let (b, before) = (Matrix::input(rng, m, n, Shape::General), output(rng, m, n, Shape::General, beta));
    let mut c = before.clone();
    let routine = if is_hermitian { tileblas::hemm } else { tileblas::symm };
    routine(side, uplo, alpha, a.view(), b.view(), beta, c.view_mut()).unwrap();
    c.check(&before, rng, |i, j| Sum::of(beta, before.get(i, j)).product(alpha, k, sided(side, &a, &b, i, j)));
}

/// syrk, herk, syr2k and her2k.
fn rank_update<T: Scalar>(rng: &mut Rng, [n, _, k]: [usize; 3]) {
    let ((alpha, beta), uplo) = (scalars::<T>(rng), either(rng, [Uplo::Lower, Uplo::Upper]));
    let (is_hermitian, is_rank2) = (rng.bool(), rng.bool());
    let alpha = if is_hermitian && !is_rank2 { T::from_real(alpha.re()) } else { alpha };
    let beta = if is_hermitian { T::from_real(beta.re()) } else { beta };
    let a = Matrix::input(rng, n, k, Shape::General);
    let b = if is_rank2 { Matrix::input(rng, n, k, Shape::General) } else { a.clone() };
    let before = output(rng, n, n, if is_hermitian { Shape::Hermitian(uplo) } else { Shape::Symmetric(uplo) }, beta);
    let mut c = before.clone();
    match (is_hermitian, is_rank2) {
        (false, false) => tileblas::syrk(uplo, alpha, a.view(), beta, c.view_mut()),
        (true, false) => tileblas::herk(uplo, alpha.re(), a.view(), beta.re(), c.view_mut()),
        (false, true) => tileblas::syr2k(uplo, alpha, a.view(), b.view(), beta, c.view_mut()),
        (true, true) => tileblas::her2k(uplo, alpha, a.view(), b.view(), beta.re(), c.view_mut()),
    }
    .unwrap();
    c.check(&before, rng, |i, j| {
        Sum::of(beta, before.get(i, j)).product(alpha, k, |p| (a.get(i, p), b.get(j, p).conj_if(is_hermitian))).product(
            alpha.conj_if(is_hermitian),
            k * usize::from(is_rank2),
            |p| (b.get(i, p), a.get(j, p).conj_if(is_hermitian)),
        )
    });
}

fn triangle<T: Scalar>(rng: &mut Rng, m: usize, n: usize) -> (Side, Uplo, Diag, Matrix<T>) {
    let (side, k) = either(rng, [(Side::Left, m), (Side::Right, n)]);
    let (uplo, diag) = (either(rng, [Uplo::Lower, Uplo::Upper]), either(rng, [Diag::NonUnit, Diag::Unit]));
    (side, uplo, diag, Matrix::input(rng, k, k, Shape::Triangular(uplo, diag)))
}

fn trmm<T: Scalar>(rng: &mut Rng, [m, n, _]: [usize; 3]) {
    let (alpha, (side, uplo, diag, a)) = (scalars::<T>(rng).0, triangle(rng, m, n));
    let before = Matrix::output(rng, m, n, Shape::General);
    let mut b = before.clone();
    tileblas::trmm(side, uplo, diag, alpha, a.view(), b.view_mut()).unwrap();
    b.check(&before, rng, |i, j| Sum::default().product(alpha, a.view().rows(), sided(side, &a, &before, i, j)));
}

/// Substitution is backward stable: the residual obeys the bound of a product.
fn trsm<T: Scalar>(rng: &mut Rng, [m, n, _]: [usize; 3]) {
    let (alpha, (side, uplo, diag, a)) = (scalars::<T>(rng).0, triangle(rng, m, n));
    let b = Matrix::output(rng, m, n, Shape::General);
    let mut x = b.clone();
    tileblas::trsm(side, uplo, diag, alpha, a.view(), x.view_mut()).unwrap();
    x.check_rest_is_as(&b);
    for (i, j) in x.sample(rng) {
        let residual = Sum::of(-alpha, b.get(i, j)).product(T::ONE, a.view().rows(), sided(side, &a, &x, i, j));
        residual.check(T::ZERO, (i, j));
    }
}

#[test]
fn an_infinity_reaches_only_what_depends_on_it() {
    let mut rng = Rng::with_seed(1);
    for_each_isa(|_| {
        for order in (1..40).chain([100, 300]) {
            let (n, row) = (rng.usize(1..60), rng.usize(..order));
            let (uplo, col) = (either(&mut rng, [Uplo::Lower, Uplo::Upper]), rng.usize(..n));
            let a = Matrix::<f64>::input(&mut rng, order, order, Shape::Triangular(uplo, Diag::NonUnit));
            let mut b = Matrix::output(&mut rng, order, n, Shape::General);
            b.view_mut().set(row, col, f64::INFINITY);
            let routine = if rng.bool() { tileblas::trmm } else { tileblas::trsm };
            routine(Side::Left, uplo, Diag::NonUnit, 1.0, a.view(), b.view_mut()).unwrap();
            for (i, j) in (0..order).flat_map(|i| (0..n).map(move |j| (i, j))) {
                let depends = j == col && if uplo == Uplo::Lower { i >= row } else { i <= row };
                assert_eq!(b.get(i, j).is_finite(), !depends, "({i}, {j}) of {order}×{n}");
            }
        }
    });
}

#[test]
fn a_diagonal_without_a_reciprocal_is_divided_by() {
    fn solve<T: Scalar>(size: f64) {
        let mut rng = Rng::with_seed(2);
        let d = T::from_parts(Real::from_f64(size), Real::from_f64(-size));
        let mut a = Matrix::output(&mut rng, 2, 2, Shape::General);
        let mut b = Matrix::output(&mut rng, 2, 1, Shape::General);
        [(0, 0), (1, 0), (1, 1)].into_iter().for_each(|(i, j)| a.view_mut().set(i, j, d));
        [(0, d), (1, -d)].into_iter().for_each(|(i, value)| b.view_mut().set(i, 0, value));
        tileblas::trsm(Side::Left, Uplo::Lower, Diag::NonUnit, T::ONE, a.view(), b.view_mut()).unwrap();
        assert_eq!([b.get(0, 0), b.get(1, 0)], [T::ONE, -T::ONE - T::ONE]);
    }
    solve::<f32>(1e-42);
    solve::<f64>(1e-320);
    solve::<c32>(1e-42);
    solve::<c64>(1e-320);
    solve::<c32>(1e30);
    solve::<c64>(1e300);
}

#[test]
fn a_huge_quotient_stays_finite() {
    // The second element sends the whole block down the path of division.
    let a = [c64::new(0.75, 0.75), c64::ZERO, c64::ZERO, c64::new(1e200, 0.0)];
    let mut b = [c64::new(1.5e308, 0.0), c64::ONE];
    let (a, x) = (MatRef::new(&a, 2, 2, ColMajor).unwrap(), MatMut::new(&mut b, 2, 1, ColMajor).unwrap());
    tileblas::trsm(Side::Left, Uplo::Lower, Diag::NonUnit, c64::ONE, a, x).unwrap();
    assert!((b[0] / 1e308 - c64::new(1.0, -1.0)).norm() < 4.0 * f64::EPSILON, "{}", b[0]);
}
