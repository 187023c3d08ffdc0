//! The construction of plane rotations.

use num_traits::Float;

use crate::matrix::{Real, Scalar};

/// A rotation with `c a + s b = r` and `c b − s̄ a = 0`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Givens<T: Scalar> {
    /// The cosine.
    pub c: T::Real,
    /// The sine.
    pub s: T,
    /// What `a` becomes. It has the sign of the larger real input, `b` on a tie, or the phase of a complex `a`.
    pub r: T,
    /// What the BLAS leaves in `b`. Real: `s` if `|a| > |b|`, else `1/c`, or 1 if `c = 0`. Complex: `b` itself.
    pub z: T,
}

/// The rotation that zeros `b` in the pair `(a, b)`, computed without overflow on the way.
///
/// ```
/// let givens = tileblas::rotg(0.0, -2.0);
/// assert_eq!((givens.c, givens.s, givens.r), (0.0, 1.0, -2.0));
/// ```
pub fn rotg<T: Scalar>(a: T, b: T) -> Givens<T> {
    if b == T::ZERO {
        return Givens { c: T::Real::ONE, s: T::ZERO, r: a, z: if T::IS_COMPLEX { b } else { T::ZERO } };
    }
    if T::IS_COMPLEX {
        return complex_rotation(a, b);
    }
    let Givens { c, s, r, z } = real_rotation(a.re(), b.re());
    Givens { c, s: T::from_real(s), r: T::from_real(r), z: T::from_real(z) }
}

fn real_rotation<R: Real>(a: R, b: R) -> Givens<R> {
    if a == R::ZERO {
        return Givens { c: R::ZERO, s: R::ONE, r: b, z: R::ONE };
    }
    let a_is_larger = a.abs() > b.abs();
    let unit = unit_for(a).max(unit_for(b));
    let (x, y) = (a / unit, b / unit);
    let length = (x * x + y * y).sqrt().copysign(if a_is_larger { a } else { b });
    let (c, s) = (x / length, y / length);
    let z = match () {
        () if a_is_larger => s,
        () if c == R::ZERO => R::ONE,
        () => c.recip(),
    };
    Givens { c, s, r: length * unit, z }
}

fn complex_rotation<T: Scalar>(a: T, b: T) -> Givens<T> {
    let over = |z: T, divisor: T::Real| T::from_parts(z.re() / divisor, z.im() / divisor);
    let square = |z: T| z.re() * z.re() + z.im() * z.im();
    // The phase has a unit of its own, since `a` may vanish beside `b`.
    let own = over(a, unit_for(a));
    let own_length = square(own).sqrt();
    let phase = if a == T::ZERO { T::ONE } else { over(own, own_length) };
    let unit = unit_for(a).max(unit_for(b));
    let (x, y) = (over(a, unit), over(b, unit));
    let length = (square(x) + square(y)).sqrt();
    let c = own_length / length * (unit_for(a) / unit);
    Givens { c, s: phase * over(y.conj(), length), r: phase.scale(length).scale(unit), z: b }
}

/// A finite, normal number, in units of which the parts of `z` can be squared.
fn unit_for<T: Scalar>(z: T) -> T::Real {
    let least = T::Real::min_positive_value();
    z.re().abs().max(z.im().abs()).max(least).min(least.recip())
}

/// Finds the modified rotation H that zeros `y` in `(√d₁ x, √d₂ y)`, and updates the weights and `x`.
///
/// `h` receives `[flag, h₁₁, h₂₁, h₁₂, h₂₂]`, without the entries that the flag implies: −2 is the identity, 0 has ones
/// on the diagonal, 1 has `h₁₂ = 1` and `h₂₁ = −1`, and −1 implies none. Weights with no solution give zeros.
pub fn rotmg<R: Real>(d1: &mut R, d2: &mut R, x: &mut R, y: R, h: &mut [R; 5]) {
    let (p1, p2) = (*d1 * *x, *d2 * y);
    let (q1, q2) = (p1 * *x, p2 * y);
    let is_negative = *d1 < R::ZERO;
    if !is_negative && p2 == R::ZERO {
        h[0] = R::from_f64(-2.0);
        return;
    }
    let solution = if is_negative {
        None
    } else if q1.abs() > q2.abs() {
        let (h21, h12) = (-y / *x, p2 / p1);
        let growth = R::ONE - h12 * h21;
        (growth > R::ZERO).then(|| (R::ZERO, [[R::ONE, h12], [h21, R::ONE]], *d1 / growth, *d2 / growth, *x * growth))
    } else if q2 < R::ZERO {
        None
    } else {
        let (h11, h22) = (p1 / p2, *x / y);
        let growth = R::ONE + h11 * h22;
        Some((R::ONE, [[h11, R::ONE], [-R::ONE, h22]], *d2 / growth, *d1 / growth, y * growth))
    };
    let (flag, [mut top, mut bottom]);
    (flag, [top, bottom], *d1, *d2, *x) = solution.unwrap_or((-R::ONE, [[R::ZERO; 2]; 2], R::ZERO, R::ZERO, R::ZERO));
    let [first, second] = &mut top;
    let was_rescaled = rescale(d1, [first, second, x]) | rescale(d2, bottom.each_mut());
    h[0] = if was_rescaled { -R::ONE } else { flag };
    if h[0] != R::ZERO {
        (h[1], h[4]) = (top[0], bottom[1]);
    }
    if h[0] != R::ONE {
        (h[2], h[3]) = (bottom[0], top[1]);
    }
}

/// Brings a weight within 2⁻²⁴..2²⁴, and scales its row to make up for that. Returns whether anything changed.
fn rescale<R: Real, const N: usize>(weight: &mut R, mut row: [&mut R; N]) -> bool {
    let (step, before) = (R::from_f64(4096.0), *weight);
    while weight.is_finite() && *weight != R::ZERO {
        let factor = match weight.abs() {
            size if size >= step * step => step,
            size if size <= (step * step).recip() => step.recip(),
            _ => return *weight != before,
        };
        *weight /= factor * factor;
        row.iter_mut().for_each(|entry| **entry *= factor);
    }
    false
}
