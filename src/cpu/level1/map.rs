//! Kernels that change each element by itself.
//!
//! Each needs `len > 0` elements of its vectors to be usable, and gives the same bits however it meets an element.

use super::walks::{kernels, prefetch_both};
use crate::cpu::lanes::{Comb, Factor, Strided, for_each_piece, load, misalignment, ones, parts, span, store};
use crate::matrix::Scalar;
use crate::settings::Isa;
use crate::simd::{self, Vector, inlined, opaque};

/// Vectors in flight at once.
const UNROLL: usize = 4;
/// From this many vectors, aligning the stores pays for its masked start.
const ALIGN_FROM: usize = 16;

kernels! {
    /// `y ← α x + y`, where `x` may be conjugated.
    pub unsafe fn axpy<T, V>(len, x, y, alpha: T, conjugates: bool) {
        let alpha = Factor::<V>::new(alpha, conjugates);
        // SAFETY: the caller's promise.
        unsafe { map::<T, V, false>(len, x, y, inlined!(|x: V, y: V| (x, alpha.times_plus::<T>(x, y)))) }
    }

    /// `y ← α x + β y`
    pub unsafe fn axpby<T, V>(len, x, y, alpha: T, beta: T) {
        let (alpha, beta) = (Factor::<V>::new(alpha, false), Factor::<V>::new(beta, false));
        let step = inlined!(|x: V, y: V| (x, alpha.times_plus::<T>(x, beta.times::<T>(y))));
        // SAFETY: the caller's promise.
        unsafe { map::<T, V, false>(len, x, y, step) }
    }

    /// `y ← α x`
    pub unsafe fn scale<T, V>(len, x, y, alpha: T) {
        let alpha = Factor::<V>::new(alpha, false);
        // SAFETY: the caller's promise.
        unsafe { map::<T, V, false>(len, x, y, inlined!(|x: V, _: V| (x, alpha.times::<T>(x)))) }
    }

    /// `y ← x`, with the real parts multiplied by one number and the imaginary parts by another.
    pub unsafe fn scale_parts<T, V>(len, x, y, re: T::Real, im: T::Real) {
        let factors = if T::IS_COMPLEX { V::splat_pair(re, im) } else { V::splat(re) };
        // SAFETY: the caller's promise.
        unsafe { map::<T, V, false>(len, x, y, inlined!(|x: V, _: V| (x, x.mul(factors)))) }
    }

    /// `y ← x`
    pub unsafe fn copy<T, V>(len, x, y) {
        // SAFETY: the caller's promise.
        unsafe { map::<T, V, false>(len, x, y, inlined!(|x: V, _: V| (x, x))) }
    }

    /// `x ↔ y`
    pub unsafe fn swap<T, V>(len, x, y) {
        // SAFETY: the caller's promise.
        unsafe { map::<T, V, true>(len, x, y, inlined!(|x: V, y: V| (y, x))) }
    }

    /// `(x, y) ← (a x + b y, c x + d y)`
    pub unsafe fn transform<T, V>(len, x, y, a: T::Real, b: T::Real, c: T::Real, d: T::Real) {
        let (a, b, c, d) = (V::splat(a), V::splat(b), V::splat(c), V::splat(d));
        let step = inlined!(|x: V, y: V| (x.mul_add(a, y.mul(b)), y.mul_add(d, x.mul(c))));
        // SAFETY: the caller's promise.
        unsafe { map::<T, V, true>(len, x, y, step) }
    }
}

simd::entries::entries! {
    /// Copies to memory without first reading it into the caches. The vectors must not overlap.
    pub unsafe fn stream<T, V>(len: usize, x: *const T, y: *mut T) {
        // SAFETY: the caller's promise.
        unsafe { simd::stream::<V>(x.cast(), y.cast(), len * size_of::<T>(), |_| ()) };
        simd::fence_streaming();
    }
}

/// Replaces `(x, y)` by `step(x, y)`, or only `y`. The compiler drops a load that `step` ignores.
#[inline(always)]
unsafe fn map<T: Scalar, V: Vector<Elem = T::Real>, const WRITES_X: bool>(
    len: usize,
    mut x: Strided<T>,
    mut y: Strided<T>,
    step: impl Fn(V, V) -> (V, V),
) {
    let plain = inlined!(|x: *mut T::Real, y: *mut T::Real, lanes: usize| {
        // SAFETY: here and below, only the lanes of elements are touched.
        unsafe {
            let (new_x, new_y) = step(load(x, lanes), load(y, lanes));
            store(new_y, y, lanes);
            if WRITES_X {
                store(new_x, x, lanes);
            }
        }
    });
    let masked = inlined!(|x: *mut T::Real, y: *mut T::Real, mask: V::Mask| {
        // SAFETY: as above.
        unsafe {
            let (new_x, new_y) = step(V::load_masked(x, mask), V::load_masked(y, mask));
            new_y.store_masked(y, mask);
            if WRITES_X {
                new_x.store_masked(x, mask);
            }
        }
    });

    if x.inc != 1 || y.inc != 1 {
        // Elsewhere a masked store costs more than its elements would.
        let comb =
            if V::ISA == Isa::Avx512 && x.inc == y.inc && len >= 16 { Comb::new::<T, V>(x.inc, 3) } else { None };
        if let Some(comb) = comb {
            let (span, mut at) = (span::<T>(len, x.inc), 0);
            while at + comb.advance < span {
                // The hardware does not prefetch for masked accesses.
                prefetch_both(x.lanes().wrapping_add(at), y.lanes().wrapping_add(at));
                masked(x.lanes().wrapping_add(at), y.lanes().wrapping_add(at), V::mask_from_bits(comb.bits));
                at += comb.advance;
            }
            let last = V::mask_from_bits(comb.bits_within::<V>(span - at));
            return masked(x.lanes().wrapping_add(at), y.lanes().wrapping_add(at), last);
        }
        let mut next = inlined!(|| {
            plain(x.lanes(), y.lanes(), parts::<T>());
            (x, y) = (x.skip(1), y.skip(1));
        });
        let mut left = len as isize;
        while left >= 4 {
            for _ in 0..4 {
                next();
            }
            left = opaque(left - 4);
        }
        for i in 0..3 {
            if i < left {
                next();
            }
        }
        return;
    }

    let (mut x, mut y, mut left) = (x.lanes(), y.lanes(), len * parts::<T>());
    if left >= UNROLL * V::LANES {
        let before = misalignment::<T, V>(y);
        if before != 0 && left >= ALIGN_FROM * V::LANES {
            masked(x.wrapping_sub(before), y.wrapping_sub(before), V::mask_from_bits(!ones(before) as u32));
            let done = V::LANES - before;
            (x, y, left) = (x.wrapping_add(done), y.wrapping_add(done), left - done);
        }
        while left >= UNROLL * V::LANES {
            let mut new = [(V::zero(), V::zero()); UNROLL];
            // SAFETY: as above.
            unsafe {
                for (i, new) in new.iter_mut().enumerate() {
                    *new = step(V::load(x.add(i * V::LANES)), V::load(y.add(i * V::LANES)));
                }
                for (i, new) in new.iter().enumerate() {
                    new.1.store(y.add(i * V::LANES));
                }
                for (i, new) in new.iter().enumerate() {
                    if WRITES_X {
                        new.0.store(x.add(i * V::LANES));
                    }
                }
                (x, y, left) = (x.add(UNROLL * V::LANES), y.add(UNROLL * V::LANES), left - UNROLL * V::LANES);
            }
        }
    }
    for i in 0..UNROLL - 1 {
        if left < (i + 1) * V::LANES {
            break;
        }
        plain(x.wrapping_add(i * V::LANES), y.wrapping_add(i * V::LANES), V::LANES);
    }
    for_each_piece::<T, V>(
        left,
        inlined!(|at: usize, lanes: usize| plain(x.wrapping_add(at), y.wrapping_add(at), lanes)),
    );
}
