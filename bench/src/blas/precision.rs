//! The element types, and their encoding in memory.

use half::{bf16, f16};
use num_complex::Complex64;

/// An element type, by its BLAS letter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    S,
    D,
    C,
    Z,
    Bfloat16,
    Float16,
    /// It stands for itself less [`BYTE_OFFSET`].
    Byte,
}

/// The offset of bnnm's matrices.
pub const BYTE_OFFSET: u8 = 128;

impl Precision {
    /// The letter in a routine's name.
    pub fn letter(self) -> &'static str {
        ["s", "d", "c", "z", "", "", ""][self as usize]
    }

    /// The type of the real part.
    pub fn real(self) -> Self {
        match self {
            Self::C => Self::S,
            Self::Z => Self::D,
            real => real,
        }
    }

    /// Whether an element has two parts.
    pub fn is_complex(self) -> bool {
        self != self.real()
    }

    /// The size of an element.
    pub fn bytes(self) -> usize {
        [4, 8, 8, 16, 2, 2, 1][self as usize]
    }

    /// The unit roundoff, u.
    pub fn roundoff(self) -> f64 {
        if self.real() == Self::S { f64::from(f32::EPSILON) / 2.0 } else { f64::EPSILON / 2.0 }
    }

    /// Element `index` of an array.
    #[inline]
    pub fn read(self, array: &[u8], index: usize) -> Complex64 {
        let single = |index: usize| f64::from(f32::from_ne_bytes(array.as_chunks().0[index]));
        let double = |index: usize| f64::from_ne_bytes(array.as_chunks().0[index]);
        match self {
            Self::S => single(index).into(),
            Self::D => double(index).into(),
            Self::C => Complex64::new(single(2 * index), single(2 * index + 1)),
            Self::Z => Complex64::new(double(2 * index), double(2 * index + 1)),
            Self::Bfloat16 => bf16::from_ne_bytes(array.as_chunks().0[index]).to_f64().into(),
            Self::Float16 => f16::from_ne_bytes(array.as_chunks().0[index]).to_f64().into(),
            Self::Byte => (f64::from(array[index]) - f64::from(BYTE_OFFSET)).into(),
        }
    }

    /// Rounds `value` into element `index` of an array.
    ///
    /// A real type drops the imaginary part, and bytes spread (−1, 1) over their range.
    #[inline]
    pub fn write(self, array: &mut [u8], index: usize, value: Complex64) {
        match self {
            Self::S => array.as_chunks_mut().0[index] = (value.re as f32).to_ne_bytes(),
            Self::D => array.as_chunks_mut().0[index] = value.re.to_ne_bytes(),
            Self::Bfloat16 => array.as_chunks_mut().0[index] = bf16::from_f64(value.re).to_ne_bytes(),
            Self::Float16 => array.as_chunks_mut().0[index] = f16::from_f64(value.re).to_ne_bytes(),
            Self::Byte => array[index] = ((value.re + 1.0) * f64::from(BYTE_OFFSET)) as u8,
            Self::C | Self::Z => {
                self.real().write(array, 2 * index, value.re.into());
                self.real().write(array, 2 * index + 1, value.im.into());
            }
        }
    }
}
