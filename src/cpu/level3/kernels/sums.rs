//! A tile of sums in registers: the heart of the product and of the triangular kernels.
//!
//! A complex column takes two real ones, `a·re(b)` and `a·im(b)`, so one loop serves every element type.

use std::marker::PhantomData;

use super::{Geometry, MAX_COLUMNS, MAX_VECTORS, first_elements, load, unroll};
use crate::matrix::Scalar;
use crate::simd::Vector;

/// `MV` vectors down and `NR` columns across, or as many of each as the instruction set has room for.
pub struct Sums<V, T, const MV: usize, const NR: usize> {
    pub columns: [[V; MAX_VECTORS]; MAX_COLUMNS],
    element: PhantomData<T>,
}

/// Repeats `body` for each column `j` and vector `v` of a type of [`Sums`].
macro_rules! each {
    ($j:ident, $v:ident in $sums:ty => $body:expr) => {
        unroll!($j in 0..<$sums>::COLUMNS => unroll!($v in [0 1 2], <$sums>::VECTORS => $body))
    };
}
pub(super) use each;

impl<V: Vector<Elem = T::Real>, T: Scalar, const MV: usize, const NR: usize> Sums<V, T, MV, NR> {
    pub const GEOMETRY: Geometry = Geometry::of::<V, T>();
    const MOST_VECTORS: usize = Self::GEOMETRY.vectors(Self::GEOMETRY.mr);
    pub const LANES: usize = Self::GEOMETRY.lanes;
    pub const VECTORS: usize = if MV < Self::MOST_VECTORS { MV } else { Self::MOST_VECTORS };
    pub const COLUMNS: usize = if NR < Self::GEOMETRY.nr { NR } else { Self::GEOMETRY.nr };
    /// Whether sums must be pinned, lest the compiler load far ahead and spill them to make room.
    const IS_CROWDED: bool = 2 * Self::VECTORS * Self::COLUMNS * Self::GEOMETRY.parts > V::REGISTERS;
    pub const ROWS: usize = Self::VECTORS * Self::LANES;

    #[inline(always)]
    pub fn zero() -> Self {
        Self { columns: [[V::zero(); MAX_VECTORS]; MAX_COLUMNS], element: PhantomData }
    }

    /// A sum that has just been added to.
    #[inline(always)]
    pub fn kept(sum: V) -> V {
        if const { Self::IS_CROWDED } { sum.pinned() } else { sum }
    }

    /// The lanes of the last vector that belong to a tile of so many rows.
    #[inline(always)]
    pub fn last_lanes(rows: usize) -> V::Mask {
        first_elements::<V, T>(rows - (Self::ROWS - Self::LANES))
    }

    /// The mask of vector `v`, given that of the last.
    #[inline(always)]
    pub fn mask(v: usize, last: Option<V::Mask>) -> Option<V::Mask> {
        if v + 1 == Self::VECTORS { last } else { None }
    }

    /// Adds `a bᵀ`, for a contiguous column `a` and a row `b` whose elements are `b_col` apart.
    ///
    /// # Safety
    /// Both must be readable, but for what `last` masks off the end of `a`.
    #[inline(always)]
    pub unsafe fn rank1(&mut self, a: *const T, last: Option<V::Mask>, b: *const T, b_col: isize) {
        let mut column = [V::zero(); MAX_VECTORS];
        // SAFETY: the caller's promise.
        unsafe {
            unroll!(v in [0 1 2], Self::VECTORS => column[v] = load(a.add(v * Self::LANES), Self::mask(v, last)));
            unroll!(real in 0..Self::COLUMNS * Self::GEOMETRY.parts => {
                let (j, part) = if T::IS_COMPLEX { (real / 2, real % 2) } else { (real, 0) };
                let factor = V::splat(*b.offset(j as isize * b_col).cast::<T::Real>().add(part));
                let sums = &mut self.columns[real];
                unroll!(v in [0 1 2], Self::VECTORS => {
                    sums[v] = Self::kept(column[v].mul_add(factor, sums[v]));
                });
            });
        }
    }

    /// Ends the summing: column `j` then holds elements, those of the product of the factors or their conjugates.
    #[inline(always)]
    pub fn finish(&mut self, conj_a: bool, conj_b: bool) {
        if const { T::IS_COMPLEX } {
            // ā b is the conjugate of a b̄.
            let one = T::Real::ONE;
            let turn = if conj_a == conj_b { V::splat_pair(-one, one) } else { V::splat_pair(one, -one) };
            unroll!(j in [0 1 2 3], Self::COLUMNS => unroll!(v in [0 1 2], Self::VECTORS => {
                self.columns[j][v] = self.columns[2 * j + 1][v].swap_pairs().mul_add(turn, self.columns[2 * j][v]);
            }));
            if conj_a {
                each!(j, v in Self => self.columns[j][v] = self.columns[j][v].neg_odd().pinned());
            }
        }
    }

    /// Multiplies finished sums. A real factor scales each part alone, so that an infinite part meets no zero.
    #[inline(always)]
    pub fn scale(&mut self, factor: T) {
        let (re, im) = (V::splat(factor.re()), V::splat(factor.im()));
        if const { T::IS_COMPLEX } && factor.im() != T::Real::ZERO {
            each!(j, v in Self => self.columns[j][v] = self.columns[j][v].mul_complex(re, im));
        } else if Self::VECTORS * Self::COLUMNS <= 6 || factor.re() != T::Real::ONE {
            each!(j, v in Self => self.columns[j][v] = self.columns[j][v].mul(re));
        }
    }
}
