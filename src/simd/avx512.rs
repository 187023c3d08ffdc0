//! 512-bit vectors.

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::Vector;
use super::avx2::Avx2;
use super::vector::{by_lane, lanewise, same};
use crate::matrix::Real;
use crate::settings::Isa;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Avx512<R>(__m512, PhantomData<R>);

/// Whether the CPU has every feature that [`enabled`] enables.
pub fn is_available() -> bool {
    super::avx2::is_available()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512bw")
}

#[target_feature(enable = "avx512f,avx512dq,avx512vl,avx512bw,avx2,fma,bmi1,bmi2")]
#[inline(never)]
fn enabled<Output>(body: impl FnOnce() -> Output) -> Output {
    body()
}

/// Keeps a masked load an instruction of its own.
///
/// LLVM 22 folds one into an operation with the same mask, and may later split it off again without the mask, which
/// then reads past the end of an array.
#[target_feature(enable = "avx512f")]
#[inline]
fn in_register(mut loaded: __m512) -> __m512 {
    // SAFETY: there is no instruction.
    unsafe { std::arch::asm!("/* {0} */", inout(zmm_reg) loaded, options(pure, nomem, nostack, preserves_flags)) };
    loaded
}

/// Keeps a masked shuffle one instruction. Given the constant, the compiler would make two of it.
#[target_feature(enable = "avx512f")]
#[inline]
fn hidden(mut mask: u16) -> u16 {
    // SAFETY: there is no instruction.
    unsafe { std::arch::asm!("/* {0} */", inout(kreg) mask, options(pure, nomem, nostack, preserves_flags)) };
    mask
}

impl<R: Real> Avx512<R> {
    const DOUBLE: bool = size_of::<R>() == 8;

    #[inline(always)]
    fn wrap(register: __m512) -> Self {
        Self(register, PhantomData)
    }

    #[inline(always)]
    fn low(self) -> Avx2<R> {
        // SAFETY: the type's existence proves the instruction set.
        Avx2::wrap(unsafe { _mm512_castps512_ps256(self.0) })
    }
}

/// As `by_lane!`, for intrinsics that take a mask or a pointer, whose types depend on the lane's.
macro_rules! either {
    ($single:expr, $double:expr) => {{
        // SAFETY: the type's existence proves the instruction set. Memory is the concern of the enclosing function.
        Self::wrap(unsafe { if Self::DOUBLE { _mm512_castpd_ps($double) } else { $single } })
    }};
}

impl<R: Real> Vector for Avx512<R> {
    type Elem = R;
    type Narrower = super::avx2::Avx2<R>;
    type Mask = u16;
    const ISA: Isa = Isa::Avx512;
    const LANES: usize = 64 / size_of::<R>();
    const REGISTERS: usize = 32;

    #[inline(always)]
    fn outlined<Output>(body: impl FnOnce() -> Output) -> Output {
        // SAFETY: the type's existence proves the instruction set.
        unsafe { enabled(body) }
    }

    #[inline(always)]
    fn pinned(self) -> Self {
        #[inline]
        #[target_feature(enable = "avx512f")]
        fn pin(mut register: __m512) -> __m512 {
            // SAFETY: there is no instruction.
            unsafe { std::arch::asm!("/* {} */", inout(zmm_reg) register, options(nostack, preserves_flags)) };
            register
        }
        // SAFETY: the type's existence proves the instruction set.
        Self::wrap(unsafe { pin(self.0) })
    }

    #[inline(always)]
    fn splat(value: R) -> Self {
        either!(_mm512_set1_ps(same(value)), _mm512_set1_pd(same(value)))
    }

    #[inline(always)]
    fn splat_pair(even: R, odd: R) -> Self {
        either!(
            _mm512_setr4_ps(same(even), same(odd), same(even), same(odd)),
            _mm512_setr4_pd(same(even), same(odd), same(even), same(odd))
        )
    }

    #[inline(always)]
    fn first_pair(self) -> (R, R) {
        self.low().first_pair()
    }

    #[inline(always)]
    fn mask_from_bits(bits: u32) -> u16 {
        bits as u16
    }

    #[inline(always)]
    fn mask_bits(mask: u16) -> u32 {
        if Self::DOUBLE { u32::from(mask as u8) } else { u32::from(mask) }
    }

    #[inline(always)]
    fn mask_shifted(bits: u32, shift: usize, within: u16) -> u16 {
        // SAFETY: the type's existence proves the instruction set.
        unsafe {
            let bits = _mm512_set1_epi32(bits as i32);
            if Self::DOUBLE {
                let own = _mm512_setr_epi64(1, 2, 4, 8, 16, 32, 64, 128);
                let own = _mm512_sllv_epi64(own, _mm512_set1_epi64(shift as i64));
                _mm512_mask_test_epi64_mask(within as u8, bits, own).into()
            } else {
                let own =
                    _mm512_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768);
                _mm512_mask_test_epi32_mask(within, bits, _mm512_sllv_epi32(own, _mm512_set1_epi32(shift as i32)))
            }
        }
    }

    #[inline(always)]
    fn select(mask: u16, inside: Self, outside: Self) -> Self {
        either!(
            _mm512_mask_blend_ps(mask, outside.0, inside.0),
            _mm512_mask_blend_pd(mask as u8, _mm512_castps_pd(outside.0), _mm512_castps_pd(inside.0))
        )
    }

    #[inline(always)]
    unsafe fn load(source: *const R) -> Self {
        either!(_mm512_loadu_ps(source.cast()), _mm512_loadu_pd(source.cast()))
    }

    #[inline(always)]
    unsafe fn load_masked(source: *const R, mask: u16) -> Self {
        either!(
            in_register(_mm512_maskz_loadu_ps(mask, source.cast())),
            _mm512_castps_pd(in_register(_mm512_castpd_ps(_mm512_maskz_loadu_pd(mask as u8, source.cast()))))
        )
    }

    #[inline(always)]
    unsafe fn load_pair(source: *const R) -> Self {
        either!(
            _mm512_castpd_ps(_mm512_set1_pd(source.cast::<f64>().read_unaligned())),
            _mm512_broadcast_f64x2(_mm_loadu_pd(source.cast()))
        )
    }

    #[inline(always)]
    unsafe fn store(self, target: *mut R) {
        by_lane!(_mm512_storeu_ps, _mm512_storeu_pd; target, self.0)
    }

    #[inline(always)]
    unsafe fn store_streaming(self, target: *mut R) {
        by_lane!(_mm512_stream_ps, _mm512_stream_pd; target, self.0)
    }

    #[inline(always)]
    unsafe fn store_masked(self, target: *mut R, mask: u16) {
        // SAFETY: the caller's promise.
        unsafe {
            if Self::DOUBLE {
                _mm512_mask_storeu_pd(target.cast(), mask as u8, _mm512_castps_pd(self.0));
            } else {
                _mm512_mask_storeu_ps(target.cast(), mask, self.0);
            }
        }
    }

    #[inline(always)]
    unsafe fn load_piece(source: *const R, lanes: usize) -> Self {
        // SAFETY: the caller's promise.
        unsafe {
            let low = if lanes == Self::LANES / 2 { Avx2::load(source) } else { Avx2::load_piece(source, lanes) };
            Self::wrap(_mm512_zextps256_ps512(low.0))
        }
    }

    #[inline(always)]
    unsafe fn load_singles(source: *const f32, bits: u32) -> Self {
        either!(in_register(_mm512_maskz_loadu_ps(bits as u16, source)), {
            // All lanes are the usual case, and need no mask.
            let singles = if bits == u32::MAX {
                _mm256_loadu_ps(source)
            } else {
                _mm512_castps512_ps256(in_register(_mm512_castps256_ps512(_mm256_maskz_loadu_ps(bits as u8, source))))
            };
            _mm512_cvtps_pd(singles)
        })
    }

    lanewise! {
        abs_at_most(limit) = _mm512_range_ps::<0b1010>, _mm512_range_pd::<0b1010>;
        add(other) = _mm512_add_ps, _mm512_add_pd;
        sub(other) = _mm512_sub_ps, _mm512_sub_pd;
        mul(other) = _mm512_mul_ps, _mm512_mul_pd;
        mul_add(factor, addend) = _mm512_fmadd_ps, _mm512_fmadd_pd;
        neg_mul_add(factor, addend) = _mm512_fnmadd_ps, _mm512_fnmadd_pd;
        mul_add_sub(factor, addend) = _mm512_fmaddsub_ps, _mm512_fmaddsub_pd;
        flip_signs(signs) = _mm512_xor_ps, _mm512_xor_pd;
        abs() = _mm512_abs_ps, _mm512_abs_pd;
        max(other) = _mm512_max_ps, _mm512_max_pd;
        swap_pairs() = _mm512_permute_ps::<0xB1>, _mm512_permute_pd::<0x55>;
        dup_even() = _mm512_moveldup_ps, _mm512_movedup_pd;
        dup_odd() = _mm512_movehdup_ps, _mm512_permute_pd::<0xFF>;
    }

    #[inline(always)]
    fn less(self, other: Self) -> u16 {
        self.compare::<_CMP_LT_OQ>(other)
    }

    #[inline(always)]
    fn equal(self, other: Self) -> u16 {
        self.compare::<_CMP_EQ_OQ>(other)
    }

    #[inline(always)]
    fn exchange(self, other: Self, width: usize) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        // SAFETY: the type's existence proves the instruction set.
        let (evens, odds) = unsafe {
            let (c, d) = (_mm512_castps_pd(a), _mm512_castps_pd(b));
            match width * size_of::<R>() {
                4 => (_mm512_mask_moveldup_ps(a, hidden(0xAAAA), b), _mm512_mask_movehdup_ps(b, hidden(0x5555), a)),
                8 => (_mm512_castpd_ps(_mm512_unpacklo_pd(c, d)), _mm512_castpd_ps(_mm512_unpackhi_pd(c, d))),
                16 => (
                    _mm512_castpd_ps(_mm512_permutex2var_pd(c, _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13), d)),
                    _mm512_castpd_ps(_mm512_permutex2var_pd(c, _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15), d)),
                ),
                _ => (_mm512_shuffle_f32x4::<0x44>(a, b), _mm512_shuffle_f32x4::<0xEE>(a, b)),
            }
        };
        (Self::wrap(evens), Self::wrap(odds))
    }

    #[inline(always)]
    fn shift_in(self, previous: Self, lanes: usize) -> Self {
        Self::wrap(match lanes * size_of::<R>() {
            4 => by_lane!(_mm512_alignr_epi32::<15>, _mm512_alignr_epi32::<15>; self.0, previous.0),
            8 => by_lane!(_mm512_alignr_epi32::<14>, _mm512_alignr_epi64::<7>; self.0, previous.0),
            _ => by_lane!(_mm512_alignr_epi32::<12>, _mm512_alignr_epi64::<6>; self.0, previous.0),
        })
    }

    #[inline(always)]
    fn sum_pairs(self) -> (R, R) {
        // SAFETY: the type's existence proves the instruction set.
        let high = Avx2::wrap(unsafe { _mm512_extractf32x8_ps::<1>(self.0) });
        self.low().add(high).sum_pairs()
    }
}

impl<R: Real> Avx512<R> {
    #[inline(always)]
    fn compare<const PREDICATE: i32>(self, other: Self) -> u16 {
        // SAFETY: the type's existence proves the instruction set.
        unsafe {
            if Self::DOUBLE {
                u16::from(_mm512_cmp_pd_mask::<PREDICATE>(_mm512_castps_pd(self.0), _mm512_castps_pd(other.0)))
            } else {
                _mm512_cmp_ps_mask::<PREDICATE>(self.0, other.0)
            }
        }
    }
}
