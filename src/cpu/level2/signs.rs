//! Conjugation as signs, which the kernels apply outside their inner loops.

use crate::cpu::lanes::{Factor, sign};
use crate::matrix::Scalar;
use crate::simd::Vector;

/// Which factors of a product `a·x` are conjugated.
#[derive(Clone, Copy)]
pub struct Conjugation {
    pub a: bool,
    pub x: bool,
}

/// The signs of the four real products in `a·x`, each ±1.
#[derive(Clone, Copy)]
pub struct Signs<V> {
    /// Of `a.re·x.re` and `a.im·x.re`.
    by_re: V,
    /// Of `a.im·x.im` and `a.re·x.im`.
    by_im: V,
}

impl<V: Vector> Signs<V> {
    #[inline(always)]
    pub fn new<T: Scalar<Real = V::Elem>>(Conjugation { a, x }: Conjugation) -> Self {
        let by_re = V::splat_pair(T::Real::ONE, sign::<T>(a));
        Self { by_re, by_im: by_re.swap_pairs().neg_even().mul(V::splat(sign::<T>(x))) }
    }

    /// `Σ a·x`, from `Σ a·x.re` and `Σ a·x.im`.
    #[inline(always)]
    pub fn join<T: Scalar>(self, by_re: V, by_im: V) -> V {
        if T::IS_COMPLEX { by_im.swap_pairs().mul_add(self.by_im, by_re.mul(self.by_re)) } else { by_re }
    }

    /// `a ↦ a·x`, element by element.
    #[inline(always)]
    pub fn factor<T: Scalar>(self, x: V) -> Factor<V> {
        if T::IS_COMPLEX {
            Factor { direct: x.dup_even().mul(self.by_re), crossed: x.dup_odd().mul(self.by_im) }
        } else {
            Factor { direct: x, crossed: x }
        }
    }

    /// The vectors whose lanes, multiplied by those of `a` and added up, give the real and imaginary parts of `Σ a·x`.
    #[inline(always)]
    pub fn split<T: Scalar>(self, x: V) -> [V; 2] {
        if !T::IS_COMPLEX {
            return [x, x];
        }
        let (for_re, _) = self.by_re.exchange(self.by_im, 1);
        let (_, for_im) = self.by_im.exchange(self.by_re, 1);
        [x.mul(for_re), x.swap_pairs().mul(for_im)]
    }
}
