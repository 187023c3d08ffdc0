//! 256-bit vectors with fused multiply-adds.

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::Vector;
use super::vector::{by_lane, exchange_rows, lanewise, load_rows, same};
use crate::matrix::Real;
use crate::settings::Isa;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Avx2<R>(pub(super) __m256, PhantomData<R>);

/// Whether the CPU has every feature that [`enabled`] enables.
pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
}

#[target_feature(enable = "avx2,fma,bmi1,bmi2")]
#[inline(never)]
fn enabled<Output>(body: impl FnOnce() -> Output) -> Output {
    body()
}

impl<R: Real> Avx2<R> {
    const DOUBLE: bool = size_of::<R>() == 8;

    #[inline(always)]
    pub(super) fn wrap(register: __m256) -> Self {
        Self(register, PhantomData)
    }

    /// Moves `lane`, which is less than `LANES`, and those after it to the front.
    #[inline(always)]
    fn starting_at(self, lane: usize) -> Self {
        const ASCENDING: &[i32; 16] = &[0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7];
        let order = ASCENDING.as_ptr().wrapping_byte_add(lane * size_of::<R>());
        // SAFETY: the type's existence proves the instruction set, and a vector from there ends within the array.
        Self::wrap(unsafe { _mm256_permutevar8x32_ps(self.0, _mm256_loadu_si256(order.cast())) })
    }
}

/// As `by_lane!`, for operations that take more than one intrinsic.
macro_rules! either {
    ($single:expr, $double:expr) => {{
        // SAFETY: the type's existence proves the instruction set. Memory is the concern of the enclosing function.
        Self::wrap(unsafe { if Self::DOUBLE { _mm256_castpd_ps($double) } else { $single } })
    }};
}

impl<R: Real> Vector for Avx2<R> {
    type Elem = R;
    type Narrower = Self;
    /// Only the top bit of each lane counts.
    type Mask = __m256;
    const ISA: Isa = Isa::Avx2;
    const LANES: usize = 32 / size_of::<R>();
    const REGISTERS: usize = 16;

    #[inline(always)]
    fn outlined<Output>(body: impl FnOnce() -> Output) -> Output {
        // SAFETY: the type's existence proves the instruction set.
        unsafe { enabled(body) }
    }

    #[inline(always)]
    fn pinned(self) -> Self {
        #[inline]
        #[target_feature(enable = "avx")]
        fn pin(mut register: __m256) -> __m256 {
            // SAFETY: there is no instruction.
            unsafe { std::arch::asm!("/* {} */", inout(ymm_reg) register, options(nostack, preserves_flags)) };
            register
        }
        // SAFETY: the type's existence proves the instruction set.
        Self::wrap(unsafe { pin(self.0) })
    }

    #[inline(always)]
    fn splat(value: R) -> Self {
        either!(_mm256_set1_ps(same(value)), _mm256_set1_pd(same(value)))
    }

    #[inline(always)]
    fn splat_pair(even: R, odd: R) -> Self {
        either!(
            _mm256_unpacklo_ps(_mm256_set1_ps(same(even)), _mm256_set1_ps(same(odd))),
            _mm256_setr_pd(same(even), same(odd), same(even), same(odd))
        )
    }

    #[inline(always)]
    fn first_pair(self) -> (R, R) {
        // SAFETY: the register begins with two lanes, and any bits are a number.
        let [even, odd]: [R; 2] = unsafe { std::mem::transmute_copy(&self.0) };
        (even, odd)
    }

    #[inline(always)]
    fn mask_from_bits(bits: u32) -> __m256 {
        Self::mask_shifted(bits, 0, Self::splat(-R::ZERO).0)
    }

    #[inline(always)]
    fn mask_shifted(bits: u32, shift: usize, within: __m256) -> __m256 {
        // SAFETY: the type's existence proves the instruction set.
        unsafe {
            let to_top = if Self::DOUBLE {
                _mm256_setr_epi32(31, 31, 30, 30, 29, 29, 28, 28)
            } else {
                _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24)
            };
            let to_top = _mm256_sub_epi32(to_top, _mm256_set1_epi32(shift as i32));
            _mm256_and_ps(_mm256_castsi256_ps(_mm256_sllv_epi32(_mm256_set1_epi32(bits as i32), to_top)), within)
        }
    }

    #[inline(always)]
    fn mask_bits(mask: __m256) -> u32 {
        let bits: i32 = by_lane!(_mm256_movemask_ps, _mm256_movemask_pd; mask);
        bits as u32
    }

    #[inline(always)]
    fn select(mask: __m256, inside: Self, outside: Self) -> Self {
        Self::wrap(by_lane!(_mm256_blendv_ps, _mm256_blendv_pd; outside.0, inside.0, mask))
    }

    #[inline(always)]
    unsafe fn load(source: *const R) -> Self {
        Self::wrap(by_lane!(_mm256_loadu_ps, _mm256_loadu_pd; source))
    }

    #[inline(always)]
    unsafe fn load_masked(source: *const R, mask: __m256) -> Self {
        Self::wrap(by_lane!(_mm256_maskload_ps, _mm256_maskload_pd; source, mask))
    }

    #[inline(always)]
    unsafe fn load_pair(source: *const R) -> Self {
        either!(
            _mm256_castpd_ps(_mm256_set1_pd(source.cast::<f64>().read_unaligned())),
            _mm256_loadu2_m128d(source.cast(), source.cast())
        )
    }

    #[inline(always)]
    unsafe fn store(self, target: *mut R) {
        by_lane!(_mm256_storeu_ps, _mm256_storeu_pd; target, self.0)
    }

    #[inline(always)]
    unsafe fn store_streaming(self, target: *mut R) {
        by_lane!(_mm256_stream_ps, _mm256_stream_pd; target, self.0)
    }

    #[inline(always)]
    unsafe fn store_masked(self, target: *mut R, mask: __m256) {
        by_lane!(_mm256_maskstore_ps, _mm256_maskstore_pd; target, mask, self.0)
    }

    /// Two pieces that may overlap. On AMD's cores a masked store takes as long as a dozen plain ones.
    #[inline(always)]
    unsafe fn store_run(self, target: *mut R, mask: __m256, is_prefix: bool) {
        let bits = Self::mask_bits(mask);
        // SAFETY: the caller's promise, and the pieces lie within the run.
        unsafe {
            if bits == (1 << Self::LANES) - 1 {
                return self.store(target);
            } else if bits == 0 {
                return;
            }
            let start = if is_prefix { 0 } else { bits.trailing_zeros() as usize };
            let (first, count) =
                (if is_prefix { self } else { self.starting_at(start) }, (bits >> start).trailing_ones() as usize);
            macro_rules! pieces {
                ($lanes:expr) => {{
                    first.store_piece(target.wrapping_add(start), $lanes);
                    self.starting_at(start + count - $lanes)
                        .store_piece(target.wrapping_add(start + count - $lanes), $lanes);
                }};
            }
            match count {
                4.. if !Self::DOUBLE => pieces!(4),
                2.. => pieces!(2),
                _ => first.store_piece(target.wrapping_add(start), 1),
            }
        }
    }

    #[inline(always)]
    unsafe fn load_piece(source: *const R, lanes: usize) -> Self {
        // SAFETY: the caller's promise.
        Self::wrap(unsafe {
            _mm256_zextps128_ps256(match lanes * size_of::<R>() {
                4 => _mm_load_ss(source.cast()),
                8 => _mm_castpd_ps(_mm_set_sd(source.cast::<f64>().read_unaligned())),
                _ => _mm_loadu_ps(source.cast()),
            })
        })
    }

    #[inline(always)]
    unsafe fn load_singles(source: *const f32, bits: u32) -> Self {
        either!(_mm256_maskload_ps(source, _mm256_castps_si256(Self::mask_from_bits(bits))), {
            let mask = _mm256_castps256_ps128(Avx2::<f32>::mask_from_bits(bits));
            _mm256_cvtps_pd(_mm_maskload_ps(source, _mm_castps_si128(mask)))
        })
    }

    #[inline(always)]
    fn abs_at_most(self, limit: Self) -> Self {
        Self::wrap(by_lane!(_mm256_min_ps, _mm256_min_pd; self.abs().0, limit.0))
    }

    lanewise! {
        add(other) = _mm256_add_ps, _mm256_add_pd;
        sub(other) = _mm256_sub_ps, _mm256_sub_pd;
        mul(other) = _mm256_mul_ps, _mm256_mul_pd;
        mul_add(factor, addend) = _mm256_fmadd_ps, _mm256_fmadd_pd;
        neg_mul_add(factor, addend) = _mm256_fnmadd_ps, _mm256_fnmadd_pd;
        mul_add_sub(factor, addend) = _mm256_fmaddsub_ps, _mm256_fmaddsub_pd;
        flip_signs(signs) = _mm256_xor_ps, _mm256_xor_pd;
        max(other) = _mm256_max_ps, _mm256_max_pd;
        swap_pairs() = _mm256_permute_ps::<0xB1>, _mm256_permute_pd::<0x5>;
        dup_even() = _mm256_moveldup_ps, _mm256_movedup_pd;
        dup_odd() = _mm256_movehdup_ps, _mm256_permute_pd::<0xF>;
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self::wrap(by_lane!(_mm256_andnot_ps, _mm256_andnot_pd; Self::splat(-R::ZERO).0, self.0))
    }

    #[inline(always)]
    fn less(self, other: Self) -> __m256 {
        by_lane!(_mm256_cmp_ps::<_CMP_LT_OQ>, _mm256_cmp_pd::<_CMP_LT_OQ>; self.0, other.0)
    }

    #[inline(always)]
    fn equal(self, other: Self) -> __m256 {
        by_lane!(_mm256_cmp_ps::<_CMP_EQ_OQ>, _mm256_cmp_pd::<_CMP_EQ_OQ>; self.0, other.0)
    }

    #[inline(always)]
    fn exchange(self, other: Self, width: usize) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        // SAFETY: the type's existence proves the instruction set.
        let (evens, odds) = unsafe {
            let (c, d) = (_mm256_castps_pd(a), _mm256_castps_pd(b));
            match width * size_of::<R>() {
                4 => (
                    _mm256_blend_ps::<0xAA>(a, _mm256_moveldup_ps(b)),
                    _mm256_blend_ps::<0x55>(b, _mm256_movehdup_ps(a)),
                ),
                8 => (_mm256_castpd_ps(_mm256_unpacklo_pd(c, d)), _mm256_castpd_ps(_mm256_unpackhi_pd(c, d))),
                _ => (_mm256_permute2f128_ps::<0x20>(a, b), _mm256_permute2f128_ps::<0x31>(a, b)),
            }
        };
        (Self::wrap(evens), Self::wrap(odds))
    }

    /// Eight rows make the shuffles between halves the bottleneck, so there the loads do their work.
    #[inline(always)]
    unsafe fn load_transposed(mut source: *const R, stride: isize, rows: &mut [Self], parts: usize) {
        // SAFETY: the caller's promise, and the type's existence proves the instruction set.
        unsafe {
            if Self::LANES / parts < 8 {
                load_rows(source, stride, &mut rows[..Self::LANES / parts]);
                return Self::transpose(rows, parts);
            }
            for i in 0..4 {
                let (upper, lower) = (source.cast::<f32>(), source.offset(4 * stride).cast::<f32>());
                rows[i] = Self::wrap(_mm256_loadu2_m128(lower, upper));
                rows[i + 4] = Self::wrap(_mm256_loadu2_m128(lower.add(4), upper.add(4)));
                source = source.offset(super::opaque(stride));
            }
        }
        exchange_rows(rows, 1, 1);
        exchange_rows(rows, 1, 2);
    }

    #[inline(always)]
    fn shift_in(self, previous: Self, lanes: usize) -> Self {
        // SAFETY: the type's existence proves the instruction set.
        Self::wrap(unsafe {
            let (own, halves) = (_mm256_castps_si256(self.0), _mm256_permute2f128_ps::<0x21>(previous.0, self.0));
            match lanes * size_of::<R>() {
                4 => _mm256_castsi256_ps(_mm256_alignr_epi8::<12>(own, _mm256_castps_si256(halves))),
                8 => _mm256_castsi256_ps(_mm256_alignr_epi8::<8>(own, _mm256_castps_si256(halves))),
                _ => halves,
            }
        })
    }

    #[inline(always)]
    fn sum_pairs(self) -> (R, R) {
        // SAFETY: the type's existence proves the instruction set.
        unsafe {
            let (low, high) = (_mm256_castps256_ps128(self.0), _mm256_extractf128_ps::<1>(self.0));
            let half: __m128 = by_lane!(_mm_add_ps, _mm_add_pd; low, high);
            let pair = if Self::DOUBLE { half } else { _mm_add_ps(half, _mm_movehl_ps(half, half)) };
            Self::wrap(_mm256_castps128_ps256(pair)).first_pair()
        }
    }
}
