//! Instructions that multiply the narrow numbers within 32-bit words, and add each word's products to a 32-bit sum.
//!
//! Words and sums travel as the bits of `f32` lanes, so whatever moves those without arithmetic moves them too.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::mem::transmute;

use super::Vector;
use super::portable::Portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};

/// A kind of word. Its functions need [`is_available`](Self::is_available).
pub trait Words: 'static {
    /// A register of words, or of sums.
    type Lanes: Vector<Elem = f32>;
    /// Whether the sums are wrapping `i32`, and not `f32`.
    const IS_INTEGER: bool;

    /// Whether the CPU has the instructions, and they belong to the instruction set in use.
    fn is_available() -> bool;
    /// As [`Vector::outlined`].
    unsafe fn outlined(body: impl FnOnce());
    /// `sums` plus the dot product of each word of `a` with that of `b`.
    unsafe fn dot_add(a: Self::Lanes, b: Self::Lanes, sums: Self::Lanes) -> Self::Lanes;
    /// Adds sums.
    unsafe fn add(a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
}

/// Two `i16` in each word, on any CPU.
pub struct ShortPairs;

impl Words for ShortPairs {
    type Lanes = Portable<f32>;
    const IS_INTEGER: bool = true;

    fn is_available() -> bool {
        true
    }

    #[inline(always)]
    unsafe fn outlined(body: impl FnOnce()) {
        body();
    }

    #[inline(always)]
    unsafe fn dot_add(a: Self::Lanes, b: Self::Lanes, sums: Self::Lanes) -> Self::Lanes {
        // SAFETY: all are 128 bits, any of which are valid.
        unsafe {
            let (a, b) = (transmute::<Self::Lanes, [i16; 8]>(a), transmute::<Self::Lanes, [i16; 8]>(b));
            let product = |part: usize| i32::from(a[part]) * i32::from(b[part]);
            let dots = [0, 2, 4, 6].map(|even| product(even).wrapping_add(product(even + 1)));
            Self::add(transmute::<[i32; 4], Self::Lanes>(dots), sums)
        }
    }

    #[inline(always)]
    unsafe fn add(a: Self::Lanes, b: Self::Lanes) -> Self::Lanes {
        // SAFETY: as above.
        unsafe {
            let (a, b) = (transmute::<Self::Lanes, [i32; 4]>(a), transmute::<Self::Lanes, [i32; 4]>(b));
            transmute::<[i32; 4], Self::Lanes>([0, 1, 2, 3].map(|lane| a[lane].wrapping_add(b[lane])))
        }
    }
}

#[cfg(target_arch = "x86_64")]
macro_rules! words {
    ($(
        $(#[$doc:meta])*
        $name:ident: $vector:ident with $feature:tt, integer $is_integer:literal, add $add:ident,
        |$a:ident, $b:ident, $sums:ident| $dot_add:expr;
    )*) => {$(
        $(#[$doc])*
        pub struct $name;

        #[expect(clippy::missing_transmute_annotations)]
        impl Words for $name {
            type Lanes = $vector<f32>;
            const IS_INTEGER: bool = $is_integer;

            fn is_available() -> bool {
                super::isa() == Self::Lanes::ISA && is_x86_feature_detected!($feature)
            }

            #[inline(always)]
            unsafe fn outlined(body: impl FnOnce()) {
                #[target_feature(enable = "avx2,fma,bmi1,bmi2")]
                #[target_feature(enable = $feature)]
                #[inline(never)]
                fn enabled(body: impl FnOnce()) {
                    body();
                }
                // SAFETY: the caller's promise.
                unsafe { enabled(body) }
            }

            #[inline(always)]
            unsafe fn dot_add(a: Self::Lanes, b: Self::Lanes, sums: Self::Lanes) -> Self::Lanes {
                // SAFETY: the caller's promise. Registers of one size are valid with any bits.
                unsafe {
                    let ($a, $b, $sums) = (transmute(a), transmute(b), transmute(sums));
                    transmute($dot_add)
                }
            }

            #[inline(always)]
            unsafe fn add(a: Self::Lanes, b: Self::Lanes) -> Self::Lanes {
                // SAFETY: as above.
                unsafe { transmute($add(transmute(a), transmute(b))) }
            }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
words! {
    /// Two `i16` in each word.
    ShortPairs256: Avx2 with "avx2", integer true, add _mm256_add_epi32,
    |a, b, sums| _mm256_add_epi32(sums, _mm256_madd_epi16(a, b));

    /// Two `i16` in each word.
    ShortPairs512: Avx512 with "avx512bw", integer true, add _mm512_add_epi32,
    |a, b, sums| _mm512_add_epi32(sums, _mm512_madd_epi16(a, b));

    /// Four bytes in each word: unsigned in `a`, and signed in `b`.
    ByteQuads: Avx512 with "avx512vnni", integer true, add _mm512_add_epi32,
    |a, b, sums| _mm512_dpbusd_epi32(sums, a, b);

    /// Two `bf16` in each word. It always rounds to nearest, and takes what is subnormal as zero.
    BrainPairs: Avx512 with "avx512bf16", integer false, add _mm512_add_ps,
    |a, b, sums| _mm512_dpbf16_ps(sums, a, b);
}
