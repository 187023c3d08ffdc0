//! Vector routines.
//!
//! A view's increment may be negative. If a raw view's is zero, the result is that of the sequential loop.

use super::logged::logged;
use crate::cpu::level1 as cpu;
pub use crate::cpu::level1::givens::{Givens, rotg, rotmg};
use crate::error::{Error, agree};
use crate::matrix::{Real, Scalar, VecMut, VecRef};

/// The length of two vectors that must have the same one.
#[inline(always)]
fn common_len(x: usize, y: usize) -> Result<usize, Error> {
    agree("the lengths of x and y", x, y).map(|()| x)
}

/// `y ← α x + y`. With `α = 0`, nothing is read.
///
/// ```
/// # use tileblas::{VecMut, VecRef};
/// let mut y = [10.0, 20.0];
/// tileblas::axpy(2.0, VecRef::with_inc(&[1.0, 0.0, 3.0], 2, -2)?, VecMut::new(&mut y))?;
/// assert_eq!(y, [16.0, 22.0]);
/// # Ok::<(), tileblas::Error>(())
/// ```
#[inline(always)]
pub fn axpy<T: Scalar>(alpha: T, x: VecRef<'_, T>, y: VecMut<'_, T>) -> Result<(), Error> {
    let n = common_len(x.len(), y.len())?;
    if n > 0 && alpha != T::ZERO {
        logged!(T, "?axpy", [n], 2 * n, cpu::axpy(alpha, x, y));
    }
    Ok(())
}

/// `x ← α x`. It multiplies even by zero, so a NaN stays.
#[inline(always)]
pub fn scal<T: Scalar>(alpha: T, x: VecMut<'_, T>) {
    if !x.is_empty() && alpha != T::ONE {
        logged!(T, "?scal", [x.len()], x.len(), cpu::scal(alpha, x));
    }
}

/// `x ← α x` for a real α, which scales each part of a complex number alone: `csscal` and `zdscal`.
#[inline(always)]
pub fn scal_real<T: Scalar>(alpha: T::Real, x: VecMut<'_, T>) {
    if !x.is_empty() && alpha != T::Real::ONE {
        let name = ["sscal", "dscal", "csscal", "zdscal"][T::PRECISION as usize];
        logged!(T::Real, name, [x.len()], x.len() * T::PRECISION.parts(), cpu::scal_real(alpha, x));
    }
}

/// `y ← x`
#[inline(always)]
pub fn copy<T: Scalar>(x: VecRef<'_, T>, y: VecMut<'_, T>) -> Result<(), Error> {
    let n = common_len(x.len(), y.len())?;
    if n > 0 {
        logged!(T, "?copy", [n], 0, cpu::copy(x, y));
    }
    Ok(())
}

/// `x ↔ y`
#[inline(always)]
pub fn swap<T: Scalar>(x: VecMut<'_, T>, y: VecMut<'_, T>) -> Result<(), Error> {
    let n = common_len(x.len(), y.len())?;
    if n > 0 {
        logged!(T, "?swap", [n], 0, cpu::swap(x, y));
    }
    Ok(())
}

/// `(x, y) ← (c x + s y, c y − s x)`
#[inline(always)]
pub fn rot<T: Scalar>(x: VecMut<'_, T>, y: VecMut<'_, T>, c: T::Real, s: T::Real) -> Result<(), Error> {
    transform(["srot", "drot", "csrot", "zdrot"][T::PRECISION as usize], x, y, [c, -s, s, c])
}

/// `(x, y) ← (h₁₁ x + h₁₂ y, h₂₁ x + h₂₂ y)`, where `h` is `[flag, h₁₁, h₂₁, h₁₂, h₂₂]` as [`rotmg`] leaves it.
#[inline(always)]
pub fn rotm<T: Real>(x: VecMut<'_, T>, y: VecMut<'_, T>, h: &[T; 5]) -> Result<(), Error> {
    let matrix = match h[0] {
        flag if flag == T::from_f64(-2.0) => return common_len(x.len(), y.len()).map(drop),
        flag if flag < T::ZERO => [h[1], h[2], h[3], h[4]],
        flag if flag == T::ZERO => [T::ONE, h[2], h[3], T::ONE],
        _ => [h[1], -T::ONE, T::ONE, h[4]],
    };
    transform("?rotm", x, y, matrix)
}

/// Multiplies each pair `(xᵢ, yᵢ)` by a column-major 2×2 matrix.
#[inline(always)]
fn transform<T: Scalar>(
    name: &'static str,
    x: VecMut<'_, T>,
    y: VecMut<'_, T>,
    matrix: [T::Real; 4],
) -> Result<(), Error> {
    let n = common_len(x.len(), y.len())?;
    if n > 0 {
        logged!(T::Real, name, [n], 6 * n * T::PRECISION.parts(), cpu::transform(x, y, matrix));
    }
    Ok(())
}

/// `Σ xᵢ yᵢ`. Conjugate a view for the inner product of complex vectors.
///
/// ```
/// # use tileblas::{VecRef, c64};
/// let x = [c64::new(3.0, 4.0)];
/// let x = VecRef::new(&x);
/// assert_eq!(tileblas::dot(x, x)?, c64::new(-7.0, 24.0));
/// assert_eq!(tileblas::dot(x.conjugated(), x)?, c64::new(25.0, 0.0));
/// # Ok::<(), tileblas::Error>(())
/// ```
#[inline(always)]
pub fn dot<T: Scalar>(x: VecRef<'_, T>, y: VecRef<'_, T>) -> Result<T, Error> {
    let n = common_len(x.len(), y.len())?;
    let name = ["?dot", "?dotu", "?dotc"][usize::from(T::IS_COMPLEX) + usize::from(x.is_conjugated())];
    Ok(if n == 0 { T::ZERO } else { logged!(T, name, [n], 2 * n, cpu::dot(x, y)) })
}

/// `Σ xᵢ yᵢ`, multiplied and added in double precision.
#[inline(always)]
pub fn dsdot(x: VecRef<'_, f32>, y: VecRef<'_, f32>) -> Result<f64, Error> {
    let n = common_len(x.len(), y.len())?;
    Ok(if n == 0 { 0.0 } else { logged!(f64, "dsdot", [n], 2 * n, cpu::dsdot(x, y)) })
}

/// `start + Σ xᵢ yᵢ`, multiplied and added in double precision, then rounded.
#[inline(always)]
pub fn sdsdot(start: f32, x: VecRef<'_, f32>, y: VecRef<'_, f32>) -> Result<f32, Error> {
    let n = common_len(x.len(), y.len())?;
    Ok(if n == 0 { start } else { logged!(f32, "sdsdot", [n], 2 * n, (f64::from(start) + cpu::dsdot(x, y)) as f32) })
}

/// `√(Σ |xᵢ|²)`, without overflow or underflow on the way. Any NaN gives NaN, else any infinity gives +∞.
///
/// ```
/// let huge = 2f64.powi(1000);
/// assert_eq!(tileblas::nrm2(tileblas::VecRef::new(&[3.0 * huge, -4.0 * huge])), 5.0 * huge);
/// ```
#[inline(always)]
pub fn nrm2<T: Scalar>(x: VecRef<'_, T>) -> T::Real {
    if x.is_empty() {
        return T::Real::ZERO;
    }
    let name = ["snrm2", "dnrm2", "scnrm2", "dznrm2"][T::PRECISION as usize];
    logged!(T::Real, name, [x.len()], 2 * x.len() * T::PRECISION.parts(), cpu::nrm2(x))
}

/// `Σ abs1(xᵢ)`
#[inline(always)]
pub fn asum<T: Scalar>(x: VecRef<'_, T>) -> T::Real {
    if x.is_empty() {
        return T::Real::ZERO;
    }
    let name = ["sasum", "dasum", "scasum", "dzasum"][T::PRECISION as usize];
    logged!(T::Real, name, [x.len()], x.len() * T::PRECISION.parts(), cpu::asum(x))
}

/// The first index, from 0, at which [`abs1`] is greatest. A leading NaN wins, and a later one is passed over.
///
/// ```
/// # use tileblas::{VecRef, iamax};
/// assert_eq!(iamax(VecRef::new(&[1.0, f32::NAN, -7.0, 7.0])), Some(2));
/// assert_eq!(iamax(VecRef::<f32>::new(&[])), None);
/// ```
#[inline(always)]
pub fn iamax<T: Scalar>(x: VecRef<'_, T>) -> Option<usize> {
    if x.is_empty() { None } else { Some(logged!(T, "i?amax", [x.len()], 0, cpu::iamax(x))) }
}

/// `|re| + |im|`: `scabs1` and `dcabs1`.
#[inline(always)]
pub fn abs1<T: Scalar>(value: T) -> T::Real {
    cpu::abs1(value)
}
