//! The types that a view can hold.

use half::{bf16, f16};

use super::{c32, c64};

/// An element type of views and fills. Any bits are a value of it, so views can be cast from one to another.
pub trait Element: Sealed + Copy + Send + Sync + 'static {
    /// What a buffer in GPU memory holds for it: the parts of a complex number, or the bits of a 16-bit one.
    type Part;
}

pub trait Sealed {
    const TYPE: ElementType;
    /// The real and the imaginary part, exactly.
    fn to_parts(self) -> [f64; 2];
    /// Rounds to nearest. Integers are given whole numbers, and saturate.
    fn rounded(re: f64, im: f64) -> Self;
}

macro_rules! elements {
    ($($variant:ident $type:ident $part:ty, |$x:ident| $parts:expr, |$re:ident, $im:pat_param| $rounded:expr;)*) => {
        /// An element type as a value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum ElementType {
            $($variant),*
        }

        impl ElementType {
            pub const NAMES: &[&str] = &[$(stringify!($type)),*];

            pub fn bytes(self) -> usize {
                [$(size_of::<$type>()),*][self as usize]
            }
        }

        $(
            impl Element for $type {
                type Part = $part;
            }

            impl Sealed for $type {
                const TYPE: ElementType = ElementType::$variant;

                #[inline]
                fn to_parts(self) -> [f64; 2] {
                    let $x = self;
                    $parts
                }

                #[inline]
                fn rounded($re: f64, $im: f64) -> Self {
                    $rounded
                }
            }
        )*
    };
}

// The GPU reaches the 16-bit types through f32, so the CPU does too.
elements! {
    F32 f32 f32, |x| [x.into(), 0.0], |re, _| re as f32;
    F64 f64 f64, |x| [x, 0.0], |re, _| re;
    C32 c32 f32, |x| [x.re.into(), x.im.into()], |re, im| c32::new(re as f32, im as f32);
    C64 c64 f64, |x| [x.re, x.im], |re, im| c64::new(re, im);
    F16 f16 u16, |x| [x.into(), 0.0], |re, _| f16::from_f32(re as f32);
    Bf16 bf16 u16, |x| [x.into(), 0.0], |re, _| bf16::from_f32(re as f32);
    U8 u8 u8, |x| [x.into(), 0.0], |re, _| re as u8;
    I8 i8 i8, |x| [x.into(), 0.0], |re, _| re as i8;
    I32 i32 i32, |x| [x.into(), 0.0], |re, _| re as i32;
}

impl ElementType {
    pub const fn parts(self) -> usize {
        if matches!(self, Self::C32 | Self::C64) { 2 } else { 1 }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::U8 | Self::I8 | Self::I32)
    }

    /// Whether its random numbers are drawn as `f64`, rather than as `f32`.
    pub const fn is_double(self) -> bool {
        matches!(self, Self::F64 | Self::C64 | Self::I32)
    }
}
