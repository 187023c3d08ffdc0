//! Sums of products in twice the precision of `f64`, with the error that a sum in working precision may have.

use num_traits::Float;
use tileblas::{Scalar, c64};

/// A real sum, and what rounding has lost of it.
#[derive(Clone, Copy, Default)]
struct Compensated(f64, f64);

impl Compensated {
    fn add_product(&mut self, x: f64, y: f64) {
        let product = x * y;
        let sum = self.0 + product;
        let taken = sum - self.0;
        *self = Self(sum, self.1 + x.mul_add(y, -product) + ((self.0 - (sum - taken)) + (product - taken)));
    }
}

#[derive(Clone, Copy, Default)]
pub struct Sum {
    re: Compensated,
    im: Compensated,
    /// The sum of the terms' moduli.
    size: f64,
    terms: usize,
}

fn widen<T: Scalar>(x: T) -> c64 {
    c64::new(x.re().into(), x.im().into())
}

impl Sum {
    /// `β c`, where a zero β ignores c.
    pub fn of<T: Scalar>(beta: T, c: T) -> Self {
        Self::default().product(T::ONE, usize::from(beta != T::ZERO), |_| (beta, c))
    }

    /// Adds `α Σ x y` over the pairs `0..k`.
    pub fn product<T: Scalar>(mut self, alpha: T, k: usize, pair: impl Fn(usize) -> (T, T)) -> Self {
        let (alpha, mut inner) = (widen(alpha), Self::default());
        for (x, y) in (0..k).map(pair) {
            inner.add_product(widen(x), widen(y));
            self.size += (alpha * widen(x) * widen(y)).norm_sqr().sqrt();
        }
        self.add_product(alpha, c64::new(inner.re.0, inner.im.0));
        self.add_product(alpha, c64::new(inner.re.1, inner.im.1));
        Self { terms: self.terms + k, ..self }
    }

    fn add_product(&mut self, x: c64, y: c64) {
        self.re.add_product(x.re, y.re);
        self.re.add_product(-x.im, y.im);
        self.im.add_product(x.re, y.im);
        self.im.add_product(x.im, y.re);
    }

    /// Requires `actual` to lie within the bound of a sum in any order: a rounding for each term, and a few for α, β
    /// or a reciprocal. A complex product's error is √8 roundings.
    #[track_caller]
    pub fn check<T: Scalar>(&self, actual: T, at: (usize, usize)) {
        let rounding = T::Real::epsilon().into() / 2.0 * if T::IS_COMPLEX { 8f64.sqrt() } else { 1.0 };
        let (bound, actual) = ((self.terms + 3) as f64 * rounding * self.size, widen(actual));
        let error = ((actual.re - self.re.0) - self.re.1).hypot((actual.im - self.im.0) - self.im.1);
        assert!(error <= bound, "{at:?} is {actual}, which is off by {error:e}; the bound is {bound:e}");
    }
}
