//! 128-bit vectors in plain Rust, which the compiler maps to whatever the architecture always has.

use super::Vector;
use crate::matrix::Real;
use crate::settings::Isa;

/// With `f64`, the last two lanes are unused and the compiler drops them.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Portable<R>([R; 4]);

/// A vector whose lane `$i` is `$value`.
macro_rules! lanes {
    ($i:ident => $value:expr) => {
        lanes!($i => $value, 0 1 2 3)
    };
    ($i:ident => $value:expr, $($index:literal)*) => {
        Self([$(if const { $index < Self::LANES } {
            let $i: usize = $index;
            $value
        } else {
            R::ZERO
        }),*])
    };
}

/// `a·b + c`. Without the instruction, fusing would be a slow library call.
#[inline(always)]
fn mul_add<R: Real>(a: R, b: R, c: R) -> R {
    if cfg!(any(target_arch = "aarch64", target_feature = "fma")) { a.mul_add(b, c) } else { a * b + c }
}

impl<R: Real> Portable<R> {
    #[inline(always)]
    fn mask_where(holds: impl Fn(usize) -> bool) -> u32 {
        (0..Self::LANES).fold(0, |bits, i| bits | u32::from(holds(i)) << i)
    }
}

impl<R: Real> Vector for Portable<R> {
    type Elem = R;
    type Narrower = Self;
    type Mask = u32;
    const ISA: Isa = Isa::Portable;
    const LANES: usize = 16 / size_of::<R>();
    const REGISTERS: usize = 16;

    #[inline(never)]
    fn outlined<Output>(body: impl FnOnce() -> Output) -> Output {
        body()
    }

    #[inline(always)]
    fn splat(value: R) -> Self {
        Self([value; 4])
    }

    #[inline(always)]
    fn splat_pair(even: R, odd: R) -> Self {
        Self([even, odd, even, odd])
    }

    #[inline(always)]
    fn first_pair(self) -> (R, R) {
        (self.0[0], self.0[1])
    }

    #[inline(always)]
    fn mask_from_bits(bits: u32) -> u32 {
        bits & !(u32::MAX << Self::LANES)
    }

    #[inline(always)]
    fn mask_bits(mask: u32) -> u32 {
        mask
    }

    #[inline(always)]
    fn select(mask: u32, inside: Self, outside: Self) -> Self {
        lanes!(i => if mask >> i & 1 != 0 { inside.0[i] } else { outside.0[i] })
    }

    #[inline(always)]
    unsafe fn load(source: *const R) -> Self {
        // SAFETY: the caller's promise.
        unsafe { lanes!(i => *source.add(i)) }
    }

    #[inline(always)]
    unsafe fn load_masked(source: *const R, mask: u32) -> Self {
        // SAFETY: the caller's promise.
        unsafe { lanes!(i => if mask >> i & 1 != 0 { *source.wrapping_add(i) } else { R::ZERO }) }
    }

    #[inline(always)]
    unsafe fn load_pair(source: *const R) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::splat_pair(*source, *source.add(1)) }
    }

    #[inline(always)]
    unsafe fn store(self, target: *mut R) {
        // SAFETY: the caller's promise.
        unsafe { self.store_masked(target, u32::MAX) }
    }

    #[inline(always)]
    unsafe fn store_masked(self, target: *mut R, mask: u32) {
        for i in 0..Self::LANES {
            if mask >> i & 1 != 0 {
                // SAFETY: the caller's promise.
                unsafe { *target.wrapping_add(i) = self.0[i] };
            }
        }
    }

    #[inline(always)]
    unsafe fn load_piece(source: *const R, lanes: usize) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::load_first(source, lanes) }
    }

    #[inline(always)]
    unsafe fn load_singles(source: *const f32, bits: u32) -> Self {
        // SAFETY: the caller's promise.
        unsafe { lanes!(i => if bits >> i & 1 != 0 { R::from_f64((*source.wrapping_add(i)).into()) } else { R::ZERO }) }
    }

    #[inline(always)]
    fn abs_at_most(self, limit: Self) -> Self {
        lanes!(i => if self.0[i].abs() < limit.0[i] { self.0[i].abs() } else { limit.0[i] })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        lanes!(i => self.0[i] + other.0[i])
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        lanes!(i => self.0[i] - other.0[i])
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        lanes!(i => self.0[i] * other.0[i])
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        lanes!(i => mul_add(self.0[i], factor.0[i], addend.0[i]))
    }

    #[inline(always)]
    fn neg_mul_add(self, factor: Self, addend: Self) -> Self {
        lanes!(i => mul_add(-self.0[i], factor.0[i], addend.0[i]))
    }

    #[inline(always)]
    fn mul_add_sub(self, factor: Self, addend: Self) -> Self {
        self.mul_add(factor, addend.neg_even())
    }

    #[inline(always)]
    fn flip_signs(self, signs: Self) -> Self {
        lanes!(i => if signs.0[i].is_sign_negative() { -self.0[i] } else { self.0[i] })
    }

    #[inline(always)]
    fn abs(self) -> Self {
        lanes!(i => self.0[i].abs())
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        lanes!(i => if self.0[i] > other.0[i] { self.0[i] } else { other.0[i] })
    }

    #[inline(always)]
    fn less(self, other: Self) -> u32 {
        Self::mask_where(|i| self.0[i] < other.0[i])
    }

    #[inline(always)]
    fn equal(self, other: Self) -> u32 {
        Self::mask_where(|i| self.0[i] == other.0[i])
    }

    #[inline(always)]
    fn swap_pairs(self) -> Self {
        lanes!(i => self.0[i ^ 1])
    }

    #[inline(always)]
    fn dup_even(self) -> Self {
        lanes!(i => self.0[i & !1])
    }

    #[inline(always)]
    fn dup_odd(self) -> Self {
        lanes!(i => self.0[i | 1])
    }

    #[inline(always)]
    fn exchange(self, other: Self, width: usize) -> (Self, Self) {
        (
            lanes!(i => if i & width == 0 { self.0[i] } else { other.0[i ^ width] }),
            lanes!(i => if i & width == 0 { self.0[i ^ width] } else { other.0[i] }),
        )
    }

    #[inline(always)]
    fn shift_in(self, previous: Self, lanes: usize) -> Self {
        lanes!(i => if i < lanes { previous.0[Self::LANES - lanes + i] } else { self.0[i - lanes] })
    }

    #[inline(always)]
    fn sum_pairs(self) -> (R, R) {
        if Self::LANES == 2 { self.first_pair() } else { (self.0[0] + self.0[2], self.0[1] + self.0[3]) }
    }
}
