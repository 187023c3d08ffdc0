//! The four element types.

use std::fmt::Debug;
use std::ops::Neg;

pub use num_complex::Complex;
use num_traits::{Float, NumAssign};

/// A single-precision complex number.
#[expect(non_camel_case_types)]
pub type c32 = Complex<f32>;
/// A double-precision complex number.
#[expect(non_camel_case_types)]
pub type c64 = Complex<f64>;

/// An element type as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// [`f32`]
    S,
    /// [`f64`]
    D,
    /// [`c32`]
    C,
    /// [`c64`]
    Z,
}

impl Precision {
    /// Whether an element has an imaginary part.
    #[inline(always)]
    pub const fn is_complex(self) -> bool {
        matches!(self, Self::C | Self::Z)
    }

    /// Whether the parts are `f64`.
    #[inline(always)]
    pub const fn is_double(self) -> bool {
        matches!(self, Self::D | Self::Z)
    }

    /// Real numbers in an element.
    #[inline(always)]
    pub const fn parts(self) -> usize {
        if self.is_complex() { 2 } else { 1 }
    }

    /// The size of an element.
    #[inline(always)]
    pub const fn bytes(self) -> usize {
        self.parts() * if self.is_double() { 8 } else { 4 }
    }

    /// The letter that starts a routine's name.
    pub const fn letter(self) -> char {
        ['s', 'd', 'c', 'z'][self as usize]
    }
}

/// An element type: `f32`, `f64`, [`c32`] or [`c64`].
pub trait Scalar: super::Element + Debug + NumAssign + Neg<Output = Self> {
    /// The type of each part.
    type Real: Real;
    /// This type as a value.
    const PRECISION: Precision;
    /// Whether there is an imaginary part.
    const IS_COMPLEX: bool = Self::PRECISION.is_complex();
    /// 0
    const ZERO: Self;
    /// 1
    const ONE: Self;

    /// `re + i·im`. A real type drops `im`.
    fn from_parts(re: Self::Real, im: Self::Real) -> Self;
    /// The real part.
    fn re(self) -> Self::Real;
    /// The imaginary part.
    fn im(self) -> Self::Real;

    /// `re + 0i`
    #[inline(always)]
    fn from_real(re: Self::Real) -> Self {
        Self::from_parts(re, Self::Real::ZERO)
    }

    /// The complex conjugate.
    #[inline(always)]
    fn conj(self) -> Self {
        Self::from_parts(self.re(), -self.im())
    }

    /// The conjugate if `conjugate` is set, else the number itself.
    #[inline(always)]
    fn conj_if(self, conjugate: bool) -> Self {
        if Self::IS_COMPLEX && conjugate { self.conj() } else { self }
    }

    /// Scales each part alone, so that an infinite part does not meet a zero.
    #[inline(always)]
    fn scale(self, factor: Self::Real) -> Self {
        Self::from_parts(self.re() * factor, self.im() * factor)
    }
}

/// `f32` or `f64`.
pub trait Real: Scalar<Real = Self> + Float + Into<f64> {
    /// The nearest value of this type.
    fn from_f64(value: f64) -> Self;
}

macro_rules! scalars {
    ($real:ty, $real_precision:ident, $complex_precision:ident) => {
        impl Real for $real {
            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as $real
            }
        }

        impl Scalar for $real {
            type Real = $real;
            const PRECISION: Precision = Precision::$real_precision;
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;

            #[inline(always)]
            fn from_parts(re: $real, _: $real) -> Self {
                re
            }
            #[inline(always)]
            fn re(self) -> $real {
                self
            }
            #[inline(always)]
            fn im(self) -> $real {
                0.0
            }
        }

        impl Scalar for Complex<$real> {
            type Real = $real;
            const PRECISION: Precision = Precision::$complex_precision;
            const ZERO: Self = Complex::new(0.0, 0.0);
            const ONE: Self = Complex::new(1.0, 0.0);

            #[inline(always)]
            fn from_parts(re: $real, im: $real) -> Self {
                Complex::new(re, im)
            }
            #[inline(always)]
            fn re(self) -> $real {
                self.re
            }
            #[inline(always)]
            fn im(self) -> $real {
                self.im
            }
        }
    };
}

scalars!(f32, S, C);
scalars!(f64, D, Z);
