//! What every instruction set provides, and what follows from it.

use crate::matrix::{Real, Scalar};
use crate::settings::Isa;

/// The most lanes in any [`Vector`].
pub const MAX_LANES: usize = 16;

/// A register of real numbers. A complex number takes a pair of lanes, with its real part in the even one.
pub trait Vector: Copy + Send + Sync + 'static {
    /// The type of a lane.
    type Elem: Real;
    /// The next narrower vector that every processor with this one has, or else the same.
    type Narrower: Vector<Elem = Self::Elem>;
    /// A set of lanes.
    type Mask: Copy;
    /// The instruction set.
    const ISA: Isa;
    /// Lanes in a register: a power of two, from 2 to [`MAX_LANES`].
    const LANES: usize;
    /// How many registers there are.
    const REGISTERS: usize;

    /// Runs `body`, an `#[inline(always)]` closure, as a function of its own with this instruction set enabled.
    fn outlined<Output>(body: impl FnOnce() -> Output) -> Output;

    /// `value` in every lane.
    fn splat(value: Self::Elem) -> Self;
    /// `even` and `odd` in every pair of lanes.
    fn splat_pair(even: Self::Elem, odd: Self::Elem) -> Self;
    /// Lane 0.
    #[inline(always)]
    fn first(self) -> Self::Elem {
        self.first_pair().0
    }
    /// Lanes 0 and 1.
    fn first_pair(self) -> (Self::Elem, Self::Elem);

    /// The lanes whose bits are set. Bits past the last lane are ignored.
    fn mask_from_bits(bits: u32) -> Self::Mask;
    /// A bit for each lane.
    fn mask_bits(mask: Self::Mask) -> u32;
    /// The first `count` lanes, where `count <= LANES`.
    #[inline(always)]
    fn mask_first(count: usize) -> Self::Mask {
        Self::mask_from_bits(!(u32::MAX << count))
    }
    /// Lanes `start..end`, where neither passes `LANES`.
    #[inline(always)]
    fn mask_range(start: usize, end: usize) -> Self::Mask {
        Self::mask_from_bits(!(u32::MAX << end) & (u32::MAX << start))
    }
    /// Those lanes of `within` whose bits are set in `bits >> shift`. With a constant shift, several masks from the
    /// same bits cost an instruction or two each.
    #[inline(always)]
    fn mask_shifted(bits: u32, shift: usize, within: Self::Mask) -> Self::Mask {
        Self::mask_from_bits(bits >> shift & Self::mask_bits(within))
    }
    /// `inside` on the mask's lanes, and `outside` on the others.
    fn select(mask: Self::Mask, inside: Self, outside: Self) -> Self;

    /// Reads all lanes.
    ///
    /// # Safety
    /// They must be readable. Here and below, pointers need only the alignment of one lane.
    unsafe fn load(source: *const Self::Elem) -> Self;
    /// Reads the mask's lanes, and zeros the others without touching their memory.
    ///
    /// # Safety
    /// The mask's lanes must be readable.
    unsafe fn load_masked(source: *const Self::Elem, mask: Self::Mask) -> Self;
    /// Reads two numbers into every pair of lanes.
    ///
    /// # Safety
    /// Both must be readable.
    unsafe fn load_pair(source: *const Self::Elem) -> Self;
    /// Writes all lanes.
    ///
    /// # Safety
    /// They must be writable.
    unsafe fn store(self, target: *mut Self::Elem);
    /// Writes all lanes past the caches. The thread must call [`fence_streaming`](super::fence_streaming) before they
    /// are read.
    ///
    /// # Safety
    /// They must be writable, and aligned to the whole vector.
    #[inline(always)]
    unsafe fn store_streaming(self, target: *mut Self::Elem) {
        // SAFETY: the caller's promise.
        unsafe { self.store(target) }
    }
    /// Writes the mask's lanes, without touching the memory of the others.
    ///
    /// # Safety
    /// The mask's lanes must be writable.
    unsafe fn store_masked(self, target: *mut Self::Elem, mask: Self::Mask);
    /// The same for a mask whose lanes are consecutive, and which is known to start at lane 0 if `is_prefix`.
    ///
    /// # Safety
    /// The mask's lanes must be writable.
    #[inline(always)]
    unsafe fn store_run(self, target: *mut Self::Elem, mask: Self::Mask, _is_prefix: bool) {
        // SAFETY: the caller's promise.
        unsafe { self.store_masked(target, mask) }
    }

    /// Reads the first `lanes`, a constant power of two below `LANES`, and zeros the others.
    ///
    /// A load waits for any masked store that overlaps it, even on lanes that are masked off. Pieces never do.
    ///
    /// # Safety
    /// Those lanes must be readable.
    unsafe fn load_piece(source: *const Self::Elem, lanes: usize) -> Self;
    /// Writes the first `lanes`, a constant power of two below `LANES`.
    ///
    /// # Safety
    /// Those lanes must be writable.
    #[inline(always)]
    unsafe fn store_piece(self, target: *mut Self::Elem, lanes: usize) {
        // SAFETY: the caller's promise, and a vector's lanes lie in order from its start.
        unsafe { target.copy_from_nonoverlapping((&raw const self).cast(), lanes) }
    }
    /// As [`load_masked`](Self::load_masked) with the mask of `bits`, from single-precision numbers.
    ///
    /// # Safety
    /// Those numbers must be readable.
    unsafe fn load_singles(source: *const f32, bits: u32) -> Self;

    /// `self + other`
    fn add(self, other: Self) -> Self;
    /// `self − other`
    fn sub(self, other: Self) -> Self;
    /// `self · other`
    fn mul(self, other: Self) -> Self;
    /// `self · factor + addend`. This and its kin are fused wherever the instruction set can.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// `addend − self · factor`
    fn neg_mul_add(self, factor: Self, addend: Self) -> Self;
    /// `self · factor − addend` in even lanes, and `self · factor + addend` in odd ones.
    fn mul_add_sub(self, factor: Self, addend: Self) -> Self;
    /// `self · factor + addend` on the mask's lanes, and `addend` on the others.
    #[inline(always)]
    fn mul_add_masked(self, factor: Self, addend: Self, mask: Self::Mask) -> Self {
        Self::select(mask, self.mul_add(factor, addend), addend)
    }
    /// Flips the sign of each lane in which `signs` holds −0. Its other lanes hold +0.
    fn flip_signs(self, signs: Self) -> Self;
    /// `|self|`
    fn abs(self) -> Self;
    /// The greater in each lane, and `other` where either is NaN.
    fn max(self, other: Self) -> Self;
    /// The lesser of `|self|` and the positive `limit`, which also replaces NaN.
    fn abs_at_most(self, limit: Self) -> Self;
    /// The lanes where `self < other`. No NaN compares, or raises a flag if it is quiet.
    fn less(self, other: Self) -> Self::Mask;
    /// The lanes where `self == other`.
    fn equal(self, other: Self) -> Self::Mask;

    /// Swaps the lanes of each pair.
    fn swap_pairs(self) -> Self;
    /// Each even lane, twice.
    fn dup_even(self) -> Self;
    /// Each odd lane, twice.
    fn dup_odd(self) -> Self;
    /// Swaps the odd blocks of `self` with the even blocks of `other`. A block has `width` lanes: 1, 2, 4 or 8, and
    /// fewer than `LANES`.
    fn exchange(self, other: Self, width: usize) -> (Self, Self);
    /// Moves the lanes up by `lanes`, 1 or 2, and fills the first ones with the last of `previous`.
    fn shift_in(self, previous: Self, lanes: usize) -> Self;
    /// Adds the pairs of lanes together.
    fn sum_pairs(self) -> (Self::Elem, Self::Elem);

    /// The same vector, which the compiler must have in a register at this point among the other such points.
    #[inline(always)]
    fn pinned(self) -> Self {
        self
    }

    /// All zeros.
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(Self::Elem::ZERO)
    }

    /// `−self`
    #[inline(always)]
    fn neg(self) -> Self {
        self.flip_signs(Self::splat(-Self::Elem::ZERO))
    }

    /// Negates the odd lanes, which conjugates complex numbers.
    #[inline(always)]
    fn neg_odd(self) -> Self {
        self.flip_signs(Self::splat_pair(Self::Elem::ZERO, -Self::Elem::ZERO))
    }

    /// Negates the even lanes.
    #[inline(always)]
    fn neg_even(self) -> Self {
        self.flip_signs(Self::splat_pair(-Self::Elem::ZERO, Self::Elem::ZERO))
    }

    /// Multiplies complex numbers by `re + i·im`, each part of which fills both lanes of a pair.
    #[inline(always)]
    fn mul_complex(self, re: Self, im: Self) -> Self {
        self.mul_add_sub(re, self.swap_pairs().mul(im))
    }

    /// Adds the lanes together.
    #[inline(always)]
    fn sum(self) -> Self::Elem {
        let (even, odd) = self.sum_pairs();
        even + odd
    }

    /// The greatest lane, in every lane. None may be NaN.
    #[inline(always)]
    fn max_across(mut self) -> Self {
        for width in [8, 4, 2, 1] {
            if width < Self::LANES {
                let (evens, odds) = self.exchange(self, width);
                self = evens.max(odds);
            }
        }
        self
    }

    /// Reads the first `count <= LANES` lanes, and zeros the others.
    ///
    /// # Safety
    /// Those lanes must be readable.
    #[inline(always)]
    unsafe fn load_first(source: *const Self::Elem, count: usize) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::load_masked(source, Self::mask_first(count)) }
    }

    /// Writes the first `count <= LANES` lanes.
    ///
    /// # Safety
    /// Those lanes must be writable.
    #[inline(always)]
    unsafe fn store_first(self, target: *mut Self::Elem, count: usize) {
        // SAFETY: the caller's promise.
        unsafe { self.store_run(target, Self::mask_first(count), true) }
    }

    /// Transposes the square in the first `LANES / parts` of `rows`, whose elements take `parts` lanes, 1 or 2.
    #[inline(always)]
    fn transpose(rows: &mut [Self], parts: usize) {
        exchange_rows(rows, parts, 1);
        exchange_rows(rows, parts, 2);
        exchange_rows(rows, parts, 4);
        exchange_rows(rows, parts, 8);
    }

    /// Reads such a square, transposed. Its rows start `stride` lanes apart.
    ///
    /// # Safety
    /// They must be readable.
    #[inline(always)]
    unsafe fn load_transposed(source: *const Self::Elem, stride: isize, rows: &mut [Self], parts: usize) {
        // SAFETY: the caller's promise.
        unsafe { load_rows(source, stride, &mut rows[..Self::LANES / parts]) };
        Self::transpose(rows, parts);
    }
}

/// Loads vectors that lie `stride` elements apart, all of which must be readable.
#[inline(always)]
pub(super) unsafe fn load_rows<V: Vector>(mut source: *const V::Elem, stride: isize, rows: &mut [V]) {
    for row in rows {
        // SAFETY: the caller's promise that they are readable.
        *row = unsafe { V::load(source) };
        source = source.wrapping_offset(super::opaque(stride));
    }
}

/// One round of a transpose, between the rows that are `distance` apart.
#[inline(always)]
pub(super) fn exchange_rows<V: Vector>(rows: &mut [V], parts: usize, distance: usize) {
    if distance * parts < V::LANES {
        for pair in 0..V::LANES / parts / 2 {
            let i = pair + (pair & !(distance - 1));
            (rows[i], rows[i + distance]) = rows[i].exchange(rows[i + distance], distance * parts);
        }
    }
}

/// Calls the intrinsic for the lane type `R`, reinterpreting the arguments and the result, which have the same bits.
#[cfg(target_arch = "x86_64")]
macro_rules! by_lane {
    ($single:expr, $double:expr; $($argument:expr),*) => {{
        #[allow(unused_unsafe, clippy::missing_transmute_annotations, clippy::useless_transmute)]
        // SAFETY: the type's existence proves the instruction set. Memory is the concern of the enclosing function.
        unsafe {
            if const { size_of::<R>() == 8 } {
                std::mem::transmute($double($(std::mem::transmute($argument)),*))
            } else {
                std::mem::transmute($single($(std::mem::transmute($argument)),*))
            }
        }
    }};
}

/// Defines methods that are one intrinsic each, on registers alone.
#[cfg(target_arch = "x86_64")]
macro_rules! lanewise {
    ($($name:ident($($argument:ident),*) = $single:expr, $double:expr;)*) => {$(
        #[inline(always)]
        fn $name(self $(, $argument: Self)*) -> Self {
            Self::wrap(by_lane!($single, $double; self.0 $(, $argument.0)*))
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
pub(super) use {by_lane, lanewise};

/// `value` as the type that it already has, which generic code cannot see.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn same<From: Real, To: Real>(value: From) -> To {
    assert!(size_of::<From>() == size_of::<To>());
    // SAFETY: there is one real type of each size.
    unsafe { std::mem::transmute_copy(&value) }
}
