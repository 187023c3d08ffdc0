//! Division for the solves, by a diagonal element that has no safe reciprocal.

use num_traits::Float;

use crate::matrix::Scalar;

/// `dividend / divisor`. Complex numbers are divided in units of the divisor's larger part, so that nothing is squared.
#[cold]
#[inline(never)]
pub fn quotient<T: Scalar>(dividend: T, divisor: T) -> T {
    if !T::IS_COMPLEX {
        return dividend / divisor;
    }
    let (re, im) = (divisor.re(), divisor.im());
    let (unit, direction) = if re.abs() >= im.abs() {
        (re, T::from_parts(T::Real::ONE, -im / re))
    } else {
        (im, T::from_parts(re / im, -T::Real::ONE))
    };
    let square = direction.re() * direction.re() + direction.im() * direction.im();
    let inverse = T::from_parts(direction.re() / square, direction.im() / square);
    let in_units = |z: T| T::from_parts(z.re() / unit, z.im() / unit);
    // Dividing first keeps a tiny dividend's digits. A huge one stays finite if whichever step shrinks it comes first.
    let is_tiny = dividend.re().abs().max(dividend.im().abs()) < T::Real::min_positive_value().sqrt();
    if is_tiny || unit.abs() >= T::Real::ONE { in_units(dividend) * inverse } else { in_units(dividend * inverse) }
}
