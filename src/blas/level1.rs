//! Vector routines.
//!
//! A view's increment may be negative. If a raw view's is zero, the result is that of the sequential loop.

use super::logged::logged;
use super::target::{Target, targeted};
use crate::cpu::level1 as cpu;
pub use crate::cpu::level1::givens::{Givens, rotg, rotmg};
use crate::error::{Error, agree};
use crate::matrix::{Real, Scalar, VecMut, VecRef};

/// The length of two vectors that must have the same one.
#[inline(always)]
fn common_len(x: usize, y: usize) -> Result<usize, Error> {
    agree("the lengths of x and y", x, y).map(|()| x)
}

targeted! {
    /// `y ← α x + y`. With `α = 0`, nothing is read.
    ///
    /// ```
    /// # use tileblas::{VecMut, VecRef};
    /// let mut y = [10.0, 20.0];
    /// tileblas::axpy(2.0, VecRef::with_inc(&[1.0, 0.0, 3.0], 2, -2)?, VecMut::new(&mut y))?;
    /// assert_eq!(y, [16.0, 22.0]);
    /// # Ok::<(), tileblas::Error>(())
    /// ```
    fn axpy<T: Scalar>(on, alpha: T, x: VecRef<'_, T>, y: VecMut<'_, T>) -> (), or Error {
        let n = common_len(x.len(), y.len())?;
        if n > 0 && alpha != T::ZERO {
            return Ok(logged!(B: T, "?axpy", [n], 2 * n, on.axpy(alpha, x, y)));
        }
        Ok(on.done())
    }

    /// `x ← α x`. It multiplies even by zero, so a NaN stays.
    fn scal<T: Scalar>(on, alpha: T, x: VecMut<'_, T>) -> () {
        if !x.is_empty() && alpha != T::ONE {
            return logged!(B: T, "?scal", [x.len()], x.len(), on.scal(alpha, x));
        }
        on.done()
    }

    /// `x ← α x` for a real α, which scales each part of a complex number alone: `csscal` and `zdscal`.
    fn scal_real<T: Scalar>(on, alpha: T::Real, x: VecMut<'_, T>) -> () {
        if !x.is_empty() && alpha != T::Real::ONE {
            let name = ["sscal", "dscal", "csscal", "zdscal"][T::PRECISION as usize];
            return logged!(B: T::Real, name, [x.len()], x.len() * T::PRECISION.parts(), on.scal_real(alpha, x));
        }
        on.done()
    }

    /// `y ← x`
    fn copy<T: Scalar>(on, x: VecRef<'_, T>, y: VecMut<'_, T>) -> (), or Error {
        let n = common_len(x.len(), y.len())?;
        if n > 0 {
            return Ok(logged!(B: T, "?copy", [n], 0, on.copy(x, y)));
        }
        Ok(on.done())
    }

    /// `x ↔ y`
    fn swap<T: Scalar>(on, x: VecMut<'_, T>, y: VecMut<'_, T>) -> (), or Error {
        let n = common_len(x.len(), y.len())?;
        if n > 0 {
            return Ok(logged!(B: T, "?swap", [n], 0, on.swap(x, y)));
        }
        Ok(on.done())
    }

    /// `(x, y) ← (c x + s y, c y − s x)`
    fn rot<T: Scalar>(on, x: VecMut<'_, T>, y: VecMut<'_, T>, c: T::Real, s: T::Real) -> (), or Error {
        transform(on, ["srot", "drot", "csrot", "zdrot"][T::PRECISION as usize], x, y, [c, -s, s, c])
    }

    /// `(x, y) ← (h₁₁ x + h₁₂ y, h₂₁ x + h₂₂ y)`, where `h` is `[flag, h₁₁, h₂₁, h₁₂, h₂₂]` as [`rotmg`] leaves it.
    fn rotm<T: Real>(on, x: VecMut<'_, T>, y: VecMut<'_, T>, h: &[T; 5]) -> (), or Error {
        let matrix = match h[0] {
            flag if flag == T::from_f64(-2.0) => return common_len(x.len(), y.len()).map(|_| on.done()),
            flag if flag < T::ZERO => [h[1], h[2], h[3], h[4]],
            flag if flag == T::ZERO => [T::ONE, h[2], h[3], T::ONE],
            _ => [h[1], -T::ONE, T::ONE, h[4]],
        };
        transform(on, "?rotm", x, y, matrix)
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
    fn dot<T: Scalar>(on, x: VecRef<'_, T>, y: VecRef<'_, T>) -> T, or Error {
        let n = common_len(x.len(), y.len())?;
        let name = ["?dot", "?dotu", "?dotc"][usize::from(T::IS_COMPLEX) + usize::from(x.is_conjugated())];
        Ok(if n == 0 { on.constant(T::ZERO) } else { logged!(B: T, name, [n], 2 * n, on.dot(x, y)) })
    }

    /// `Σ xᵢ yᵢ`, multiplied and added in double precision.
    fn dsdot(on, x: VecRef<'_, f32>, y: VecRef<'_, f32>) -> f64, or Error {
        let n = common_len(x.len(), y.len())?;
        Ok(if n == 0 { on.constant(0.0) } else { logged!(B: f64, "dsdot", [n], 2 * n, on.dsdot(x, y)) })
    }

    /// `start + Σ xᵢ yᵢ`, multiplied and added in double precision, then rounded.
    fn sdsdot(on, start: f32, x: VecRef<'_, f32>, y: VecRef<'_, f32>) -> f32, or Error {
        let n = common_len(x.len(), y.len())?;
        Ok(if n == 0 { on.constant(start) } else { logged!(B: f32, "sdsdot", [n], 2 * n, on.sdsdot(start, x, y)) })
    }

    /// `√(Σ |xᵢ|²)`, without overflow or underflow on the way. Any NaN gives NaN, else any infinity gives +∞.
    ///
    /// ```
    /// let huge = 2f64.powi(1000);
    /// assert_eq!(tileblas::nrm2(tileblas::VecRef::new(&[3.0 * huge, -4.0 * huge])), 5.0 * huge);
    /// ```
    fn nrm2<T: Scalar>(on, x: VecRef<'_, T>) -> T::Real {
        if x.is_empty() {
            return on.constant(T::Real::ZERO);
        }
        let name = ["snrm2", "dnrm2", "scnrm2", "dznrm2"][T::PRECISION as usize];
        logged!(B: T::Real, name, [x.len()], 2 * x.len() * T::PRECISION.parts(), on.nrm2(x))
    }

    /// `Σ abs1(xᵢ)`
    fn asum<T: Scalar>(on, x: VecRef<'_, T>) -> T::Real {
        if x.is_empty() {
            return on.constant(T::Real::ZERO);
        }
        let name = ["sasum", "dasum", "scasum", "dzasum"][T::PRECISION as usize];
        logged!(B: T::Real, name, [x.len()], x.len() * T::PRECISION.parts(), on.asum(x))
    }

    /// The first index, from 0, at which [`abs1`] is greatest. A leading NaN wins, and a later one is passed over.
    ///
    /// ```
    /// # use tileblas::{VecRef, iamax};
    /// assert_eq!(iamax(VecRef::new(&[1.0, f32::NAN, -7.0, 7.0])), Some(2));
    /// assert_eq!(iamax(VecRef::<f32>::new(&[])), None);
    /// ```
    fn iamax<T: Scalar>(on, x: VecRef<'_, T>) -> Option<usize> {
        if x.is_empty() { on.iamax(x) } else { logged!(B: T, "i?amax", [x.len()], 0, on.iamax(x)) }
    }
}

/// Multiplies each pair `(xᵢ, yᵢ)` by a column-major 2×2 matrix.
#[inline(always)]
fn transform<T: Scalar, B: Target>(
    on: B,
    name: &'static str,
    x: VecMut<'_, T>,
    y: VecMut<'_, T>,
    matrix: [T::Real; 4],
) -> Result<B::Out<()>, Error> {
    let n = common_len(x.len(), y.len())?;
    if n > 0 {
        return Ok(logged!(B: T::Real, name, [n], 6 * n * T::PRECISION.parts(), on.transform(x, y, matrix)));
    }
    Ok(on.done())
}

/// `|re| + |im|`: `scabs1` and `dcabs1`.
#[inline(always)]
pub fn abs1<T: Scalar>(value: T) -> T::Real {
    cpu::abs1(value)
}
