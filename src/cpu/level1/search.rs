//! The search for the greatest element: one pass of maxima, then a second look at the few vectors that hold it.
//!
//! With `NEGATES`, sizes are negated, so the least element counts as the greatest.

use num_traits::Float;

use super::abs1;
use super::walks::FAR_BYTES;
use crate::cpu::lanes::{AHEAD_BYTES, Comb, Strided, misalignment, ones, parts, span};
use crate::matrix::Scalar;
use crate::simd::entries::entries;
use crate::simd::{Vector, inlined, prefetch};

/// Vectors between two looks at whether the maximum has grown.
const GROUP: usize = 8;

entries! {
    /// The first index at which `|re| + |im|` is greatest, passing over NaN. `len > 0` elements must be readable.
    pub unsafe fn first_greatest<T, V>(len: usize, x: Strided<T>) -> usize {
        // SAFETY: the caller's promise.
        unsafe { search::<T, V, false>(len, x) }
    }

    /// The same, for the least.
    pub unsafe fn first_least<T, V>(len: usize, x: Strided<T>) -> usize {
        // SAFETY: the caller's promise.
        unsafe { search::<T, V, true>(len, x) }
    }
}

/// The size of an element, as the search ranks it.
#[inline(always)]
pub fn rank<T: Scalar, const NEGATES: bool>(element: T) -> T::Real {
    if NEGATES { -abs1(element) } else { abs1(element) }
}

/// No rank is lower.
#[inline(always)]
fn lowest<T: Scalar, const NEGATES: bool>() -> T::Real {
    if NEGATES { T::Real::neg_infinity() } else { T::Real::ZERO }
}

#[inline(always)]
unsafe fn search<T: Scalar, V: Vector<Elem = T::Real>, const NEGATES: bool>(len: usize, x: Strided<T>) -> usize {
    // SAFETY: the caller's promise.
    unsafe {
        if x.inc == 1 {
            lane_of_greatest::<T, V, true, NEGATES>(x.lanes(), len * parts::<T>(), Comb::solid::<V>()) / parts::<T>()
        } else if let Some(comb) = Comb::new::<T, V>(x.inc, 2).filter(|_| len >= 16) {
            let lane = lane_of_greatest::<T, V, false, NEGATES>(x.lanes(), span::<T>(len, x.inc), comb);
            lane / parts::<T>() / x.inc as usize
        } else {
            one_by_one::<T, NEGATES>(len, x)
        }
    }
}

#[inline(always)]
unsafe fn one_by_one<T: Scalar, const NEGATES: bool>(len: usize, x: Strided<T>) -> usize {
    let (mut best, mut greatest) = (0, lowest::<T, NEGATES>());
    for i in 0..len {
        // SAFETY: the caller's promise.
        let size = rank::<T, NEGATES>(unsafe { *x.skip(i).ptr });
        if size > greatest {
            // A branch, which is seldom taken, keeps the comparisons from waiting for each other.
            (best, greatest) = (std::hint::black_box(i), size);
        }
    }
    best
}

#[inline(always)]
unsafe fn lane_of_greatest<T: Scalar, V: Vector<Elem = T::Real>, const IS_SOLID: bool, const NEGATES: bool>(
    x: *const T::Real,
    span: usize,
    comb: Comb,
) -> usize {
    let lowest = V::splat(lowest::<T, NEGATES>());
    let sizes = inlined!(|x: V| {
        let sizes = if T::IS_COMPLEX { x.abs().add(x.abs().swap_pairs()) } else { x.abs() };
        if NEGATES { sizes.neg() } else { sizes }
    });
    let masked = inlined!(|at: usize, bits: u32| {
        // SAFETY: only the lanes of elements are read.
        let sizes = sizes(unsafe { V::load_masked(x.wrapping_add(at), V::mask_from_bits(bits)) });
        if NEGATES { V::select(V::mask_from_bits(bits), sizes, lowest) } else { sizes }
    });
    let whole =
        // SAFETY: as above.
        inlined!(|at: usize| if IS_SOLID { sizes(unsafe { V::load(x.add(at)) }) } else { masked(at, comb.bits) });
    let clipped = inlined!(|at: usize| masked(at, comb.bits_within::<V>(span - at)));

    // A few vectors stay in registers for the second look.
    let among = inlined!(|count: usize| {
        let (bits, mut sizes, mut maxima) = (ones(span), [lowest; 4], [lowest; 2]);
        for (v, size) in sizes[..count].iter_mut().enumerate() {
            *size = if v > 0 && 2 * v < count {
                whole(v * V::LANES)
            } else {
                masked(v * V::LANES, (bits >> (v * V::LANES)) as u32)
            };
            maxima[v % 2] = size.max(maxima[v % 2]);
        }
        let (greatest, mut lanes) = (maxima[0].max(maxima[1]).max_across(), 0);
        for (v, size) in sizes[..count].iter().enumerate() {
            lanes |= V::mask_bits(size.equal(greatest)) << (v * V::LANES);
        }
        // No lane is left if all are NaN.
        ((lanes & bits as u32).trailing_zeros() % u32::BITS) as usize
    });
    let fits = |count: usize| IS_SOLID && count * V::LANES <= u32::BITS as usize && span <= count * V::LANES;
    if fits(2) {
        return among(2);
    } else if fits(4) {
        return among(4);
    }

    // The greatest size so far, in every lane, and where the group that first had it begins.
    let (mut greatest, mut found, mut at) = (lowest, 0, 0);
    if IS_SOLID && span >= 4 * GROUP * V::LANES {
        greatest = whole(0).max(greatest).max_across();
        at = V::LANES - misalignment::<T, V>(x);
    }
    while at + GROUP * comb.advance < span {
        let mut maxima = [greatest; 2];
        for i in 0..GROUP {
            // The hardware does not prefetch for masked loads.
            if !IS_SOLID && span >= FAR_BYTES / size_of::<T::Real>() {
                prefetch(x.wrapping_add(at + i * comb.advance).wrapping_byte_add(2 * AHEAD_BYTES));
            }
            maxima[i % 2] = whole(at + i * comb.advance).max(maxima[i % 2]);
        }
        let maxima = maxima[0].max(maxima[1]);
        if V::mask_bits(greatest.less(maxima)) != 0 {
            (greatest, found) = (maxima.max_across(), at);
        }
        at += GROUP * comb.advance;
    }
    let (rest, mut maxima) = (at, greatest);
    while at + comb.advance < span {
        maxima = whole(at).max(maxima);
        at += comb.advance;
    }
    maxima = clipped(at).max(maxima);
    if V::mask_bits(greatest.less(maxima)) != 0 {
        (greatest, found) = (maxima.max_across(), rest);
    } else if greatest.first() == lowest.first() {
        return 0;
    }
    while found < span {
        let lanes = V::mask_bits(clipped(found).equal(greatest));
        if lanes != 0 {
            return found + lanes.trailing_zeros() as usize;
        }
        found += comb.advance;
    }
    0
}
