//! Vector routines.

use fastrand::Rng;
use tileblas::{Real, Scalar, VecMut, VecRef, abs1, c64};

use crate::{Spaced, everywhere, fractions, increment, nan, number, size, small, smalls};

/// Many short lengths, and one that is cut into segments.
fn lengths(rng: &mut Rng) -> Vec<usize> {
    (0..40).chain((0..40).map(|_| size(rng, 1200))).chain([70_001]).collect()
}

/// Two vectors, which mostly have the same increment.
fn pair<T: Scalar>(rng: &mut Rng, x: &[T], y: &[T]) -> (Spaced<T>, Spaced<T>) {
    let inc = increment(rng);
    (Spaced::new(rng, x, inc), if rng.u8(..4) == 0 { Spaced::anyhow(rng, y) } else { Spaced::new(rng, y, inc) })
}

#[test]
fn elementwise_routines_change_their_elements_alone() {
    fn test<T: Scalar>(rng: &mut Rng) {
        for len in lengths(rng) {
            let (a, b, alpha, conjugates) = (smalls::<T>(rng, len), smalls::<T>(rng, len), small::<T>(rng), rng.bool());
            let (mut x, mut y) = pair(rng, &a, &b);
            let (c, s) = (alpha.re(), T::Real::from_f64(2.0));
            tileblas::axpy(alpha, x.view().conjugated_if(conjugates), y.view_mut()).unwrap();
            let b: Vec<T> = (0..len).map(|i| b[i] + alpha * a[i].conj_if(conjugates)).collect();
            y.check("axpy", |i| b[i]);
            tileblas::swap(x.view_mut(), y.view_mut()).unwrap();
            tileblas::rot(y.view_mut(), x.view_mut(), c, s).unwrap();
            let rotated = |i: usize| a[i].scale(c) + b[i].scale(s);
            x.check("swap and rot", |i| b[i].scale(c) - a[i].scale(s));
            tileblas::copy(y.view().conjugated_if(conjugates), x.view_mut()).unwrap();
            tileblas::scal(alpha, x.view_mut());
            x.check("copy and scal", |i| alpha * rotated(i).conj_if(conjugates));
            tileblas::scal_real(s, y.view_mut());
            y.check("scal_real", |i| rotated(i).scale(s));
        }
    }
    everywhere!(test);
}

#[test]
fn reductions_see_every_element_once() {
    fn test<T: Scalar>(rng: &mut Rng) {
        for len in lengths(rng) {
            let (mut a, b, (conj_x, conj_y)) = (smalls::<T>(rng, len), smalls::<T>(rng, len), (rng.bool(), rng.bool()));
            for _ in 0..len.min(2) {
                a[rng.usize(..len)] = number(-4.0, 3.0);
            }
            let (x, y) = pair(rng, &a, &b);
            let dot = (0..len).fold(T::ZERO, |sum, i| sum + a[i].conj_if(conj_x) * b[i].conj_if(conj_y));
            assert_eq!(tileblas::dot(x.view().conjugated_if(conj_x), y.view().conjugated_if(conj_y)), Ok(dot));
            assert_eq!(tileblas::asum(x.view()).into(), a.iter().map(|&z| abs1(z).into()).sum::<f64>());
            let squares: f64 = a.iter().map(|&z| (z * z.conj()).re().into()).sum();
            assert_eq!(tileblas::nrm2(x.view()), T::Real::from_f64(squares.sqrt()));
            let first_greatest = (0..len).reduce(|best, i| if abs1(a[i]) > abs1(a[best]) { i } else { best });
            assert_eq!(tileblas::iamax(x.view()), first_greatest);
        }
    }
    everywhere!(test);
}

#[test]
fn sums_have_the_same_bits_at_any_alignment() {
    fn test<T: Scalar>(rng: &mut Rng) {
        for len in [7, 100, 129, 333, 1000] {
            let values = fractions::<T>(rng, len, -0.5);
            let mut sums = || {
                let (x, y) = (Spaced::new(rng, &values, 1), Spaced::new(rng, &values, 1));
                (tileblas::dot(x.view(), y.view()), tileblas::asum(x.view()), tileblas::nrm2(x.view()))
            };
            let first = sums();
            (0..20).for_each(|_| assert_eq!(sums(), first));
        }
    }
    everywhere!(test);
}

#[test]
fn nrm2_spans_the_whole_range_and_iamax_passes_over_nan() {
    fn test<T: Scalar>(rng: &mut Rng) {
        let exponents = if T::PRECISION.is_double() { -1074..1021 } else { -149..125 };
        for exponent in exponents {
            let (unit, mut values) = (f64::from(exponent).exp2(), vec![T::ZERO; 2 + size(rng, 200)]);
            (values[0], *values.last_mut().unwrap()) = (number(3.0 * unit, 0.0), number(-4.0 * unit, 0.0));
            assert_eq!(tileblas::nrm2(Spaced::anyhow(rng, &values).view()).into(), 5.0 * unit, "2^{exponent}");
        }
        for len in [3, 40, 700] {
            let mut values = smalls::<T>(rng, len);
            values[len - 1] = number(f64::NEG_INFINITY, 0.0);
            assert_eq!(tileblas::nrm2(VecRef::new(&values)).into(), f64::INFINITY);
            values[len / 2] = nan();
            assert!(tileblas::nrm2(VecRef::new(&values)).into().is_nan());
            assert_eq!(tileblas::iamax(VecRef::new(&values)), Some(len - 1));
            values[0] = nan();
            assert_eq!(tileblas::iamax(VecRef::new(&values)), Some(0));
        }
    }
    everywhere!(test);
}

#[test]
fn dsdot_keeps_what_single_precision_would_lose() {
    tileblas::for_each_isa(|_| {
        let rng = &mut Rng::with_seed(3);
        for len in lengths(rng) {
            let (x, y) = pair(rng, &vec![4097.0; len], &vec![4099.0; len]);
            assert_eq!(tileblas::dsdot(x.view(), y.view()), Ok(len as f64 * 4097.0 * 4099.0));
        }
        assert_eq!(tileblas::sdsdot(-16785408.0, VecRef::new(&[4097.0]), VecRef::new(&[4097.0])), Ok(1.0));
    });
}

#[test]
fn a_zero_increment_gives_the_sequential_result() {
    tileblas::for_each_isa(|_| {
        let (ones, mut total) = (vec![1.0; 40_000], 5.0);
        // SAFETY: every element of each view is the one number.
        unsafe {
            tileblas::axpy(2.0, VecRef::new(&ones), VecMut::from_raw(&raw mut total, ones.len(), 0)).unwrap();
            assert_eq!(tileblas::nrm2(VecRef::from_raw(&raw const total, 9, 0)), 3.0 * 80_005.0);
        }
    });
}

#[test]
fn rotations_zero_their_second_element_at_any_scale() {
    let close = |actual: f64, expected: f64| assert!((actual - expected).abs() < 1e-15, "{actual} for {expected}");
    for unit in [1e-300, 1.0, 1e300] {
        let real = tileblas::rotg(3.0 * unit, -4.0 * unit);
        [(real.c, -0.6), (real.s, 0.8), (real.r / unit / 5.0, -1.0), (real.z * 0.6, -1.0)]
            .into_iter()
            .for_each(|(actual, expected)| close(actual, expected));
        let (a, b) = (c64::new(0.3, -0.4), c64::new(0.1, 0.7));
        let complex = tileblas::rotg(a * unit, b * unit);
        close((a * complex.c + complex.s * b - complex.r / unit).norm(), 0.0);
        close((b * complex.c - complex.s.conj() * a).norm(), 0.0);
    }
    for weights in [(2.0, 1.0), (1.0, 9.0), (1e-20, 3e-21), (1e25, 1e30)] {
        let ((mut d1, mut d2), mut r, mut h) = (weights, 3.0, [f64::NAN; 5]);
        tileblas::rotmg(&mut d1, &mut d2, &mut r, 2.0, &mut h);
        let (mut x, mut y) = ([3.0], [2.0]);
        tileblas::rotm(VecMut::new(&mut x), VecMut::new(&mut y), &h).unwrap();
        close(x[0] / r, 1.0);
        close(y[0] * (d2 / d1).sqrt() / r, 0.0);
        close(d1 * r * r / (9.0 * weights.0 + 4.0 * weights.1), 1.0);
    }
}
