//! Kernels that add up a term for each element. Each needs `len > 0` elements of its vectors to be readable.
//!
//! Long sums align their loads, which rotates the elements around the ring of all the accumulators' lanes. The ring is
//! then folded in halves, which adds the same pairs however it was rotated, so alignment never changes the bits.

use super::walks::{FAR_BYTES, kernels, prefetch_both};
use crate::cpu::lanes::{Comb, Strided, load, misalignment, ones, parts, span};
use crate::matrix::{Precision, Real, Scalar};
use crate::simd::entries::entries;
use crate::simd::{Vector, inlined, opaque};

/// Accumulators: enough for two additions a cycle, each four cycles long.
const RING: usize = 8;
/// Up to here, aligning the loads and folding the ring would cost more than they save.
const SHORT_BYTES: usize = 640;

kernels! {
    /// `Σ xᵢ yᵢ`, where `x` may be conjugated.
    pub unsafe fn dot<T, V>(len, x, y, conjugates: bool) -> T {
        if T::IS_COMPLEX {
            let step = inlined!(|[direct, crossed]: [V; 2], x: V, y: V| {
                [x.mul_add(y, direct), x.mul_add(y.swap_pairs(), crossed)]
            });
            // SAFETY: the caller's promise.
            let [direct, crossed] = unsafe { sum::<T, V, 2>(len, x, y, step) };
            let (by_re, by_im) = direct.exchange(crossed, 1);
            let (re, im) = by_re.add(if conjugates { by_im.neg_odd() } else { by_im.neg_even() }).sum_pairs();
            T::from_parts(re, im)
        } else {
            // SAFETY: the caller's promise.
            T::from_real(unsafe { real_dot::<T, V>(len, x, y) })
        }
    }

    /// `Σ |re| + |im|`. Here and below, `y` is `x`.
    pub unsafe fn asum<T, V>(len, x, y) -> T::Real {
        // SAFETY: the caller's promise.
        unsafe { sum::<T, V, 1>(len, x, y, inlined!(|[sum]: [V; 1], x: V, _: V| [sum.add(x.abs())]))[0].sum() }
    }

    /// The sum of the squares of all parts, each first brought within `least..=most`. NaN counts as `most`.
    pub unsafe fn clamped_squares<T, V>(len, x, y, least: T::Real, most: T::Real) -> T::Real {
        let step = inlined!(|[sum]: [V; 1], x: V, _: V| {
            let x = x.abs_at_most(V::splat(most)).max(V::splat(least));
            [x.mul_add(x, sum)]
        });
        // SAFETY: the caller's promise.
        unsafe { sum::<T, V, 1>(len, x, y, step)[0].sum() }
    }

    /// The sum of the squares of all parts, each first raised to `least` and multiplied by `scale`.
    pub unsafe fn scaled_squares<T, V>(len, x, y, least: T::Real, scale: T::Real) -> T::Real {
        let step = inlined!(|[sum]: [V; 1], x: V, _: V| {
            let x = V::splat(least).max(x.abs()).mul(V::splat(scale));
            [x.mul_add(x, sum)]
        });
        // SAFETY: the caller's promise.
        unsafe { sum::<T, V, 1>(len, x, y, step)[0].sum() }
    }
}

entries! {
    /// `Σ xᵢ yᵢ` in the precision of `T`, which is `f64`.
    pub unsafe fn wide_dot<T, V>(len: usize, x: Strided<f32>, y: Strided<f32>) -> T::Real {
        if const { matches!(T::PRECISION, Precision::D) } {
            // SAFETY: the caller's promise.
            unsafe { real_dot::<f32, V>(len, x, y) }
        } else {
            unreachable!()
        }
    }
}

#[inline(always)]
unsafe fn real_dot<T: Scalar, V: Vector>(len: usize, x: Strided<T>, y: Strided<T>) -> V::Elem {
    // SAFETY: the caller's promise.
    unsafe { sum::<T, V, 1>(len, x, y, inlined!(|[sum]: [V; 1], x: V, y: V| [x.mul_add(y, sum)]))[0].sum() }
}

/// Reads the lanes that `bits` selects, and widens them if the vector's are wider.
#[inline(always)]
unsafe fn fetch_masked<R: Real, V: Vector>(source: *const R, bits: u32) -> V {
    // SAFETY: the caller's promise.
    unsafe {
        if const { size_of::<R>() == size_of::<V::Elem>() } {
            V::load_masked(source.cast(), V::mask_from_bits(bits))
        } else {
            V::load_singles(source.cast(), bits)
        }
    }
}

/// Likewise for a whole vector, or one element.
#[inline(always)]
unsafe fn fetch<R: Real, V: Vector>(source: *const R, lanes: usize) -> V {
    // SAFETY: the caller's promise.
    unsafe {
        if const { size_of::<R>() == size_of::<V::Elem>() } {
            load(source.cast(), lanes)
        } else if lanes == V::LANES {
            V::load_singles(source.cast(), u32::MAX)
        } else {
            V::load_piece(&V::Elem::from_f64((*source).into()), 1)
        }
    }
}

/// Folds the elements into `N` vectors of sums with `step`, which may also be given lanes of zeros.
#[inline(always)]
unsafe fn sum<T: Scalar, V: Vector, const N: usize>(
    len: usize,
    mut x: Strided<T>,
    mut y: Strided<T>,
    step: impl Fn([V; N], V, V) -> [V; N],
) -> [V; N] {
    let plain = inlined!(|sums: [V; N], x: *mut T::Real, y: *mut T::Real, lanes: usize| {
        // SAFETY: here and below, only the lanes of elements are read.
        unsafe { step(sums, fetch(x, lanes), fetch(y, lanes)) }
    });
    let masked = inlined!(|sums: [V; N], x: *mut T::Real, y: *mut T::Real, bits: u32| {
        // SAFETY: as above.
        unsafe { step(sums, fetch_masked(x, bits), fetch_masked(y, bits)) }
    });
    let mut ring = [[V::zero(); N]; RING];

    if x.inc != 1 || y.inc != 1 {
        if let Some(comb) = Comb::new::<T, V>(x.inc, 2).filter(|_| x.inc == y.inc && len >= 16) {
            let (x, y, span, mut at) = (x.lanes(), y.lanes(), span::<T>(len, x.inc), 0);
            while at + 4 * comb.advance < span {
                for sums in &mut ring[..4] {
                    if span >= FAR_BYTES / size_of::<T::Real>() {
                        prefetch_both(x.wrapping_add(at), y.wrapping_add(at));
                    }
                    *sums = masked(*sums, x.wrapping_add(at), y.wrapping_add(at), comb.bits);
                    at += comb.advance;
                }
            }
            let mut sums = fold(ring, 4);
            while at < span {
                sums = masked(sums, x.wrapping_add(at), y.wrapping_add(at), comb.bits_within::<V>(span - at));
                at += comb.advance;
            }
            return sums;
        }
        for _ in 0..len / 4 {
            for sums in &mut ring[..4] {
                *sums = plain(*sums, x.lanes(), y.lanes(), parts::<T>());
                (x, y) = (x.skip(1), y.skip(1));
            }
        }
        let mut sums = fold(ring, 4);
        for i in 0..3 {
            if i < len % 4 {
                sums = plain(sums, x.skip(i).lanes(), y.skip(i).lanes(), parts::<T>());
            }
        }
        return sums;
    }

    let (mut x, mut y, mut left) = (x.lanes(), y.lanes(), len * parts::<T>());
    if left <= V::LANES {
        return masked(ring[0], x, y, ones(left) as u32);
    } else if left <= SHORT_BYTES / size_of::<V::Elem>() {
        let mut sums = [ring[0]; 2];
        while left > 2 * V::LANES {
            for sums in &mut sums {
                *sums = plain(*sums, x, y, V::LANES);
                (x, y) = (x.wrapping_add(V::LANES), y.wrapping_add(V::LANES));
            }
            left = opaque((left - 2 * V::LANES) as isize) as usize;
        }
        if left > V::LANES {
            sums[0] = plain(sums[0], x, y, V::LANES);
            (x, y, left) = (x.wrapping_add(V::LANES), y.wrapping_add(V::LANES), left - V::LANES);
        }
        (ring[0], ring[1]) = (sums[0], masked(sums[1], x, y, ones(left) as u32));
        return fold(ring, 2);
    }

    // Lanes outside the vector must add nothing at all, since how many there are depends on the alignment.
    let edge = inlined!(|old: [V; N], x: *mut T::Real, y: *mut T::Real, bits: u32| {
        let mut new = masked(old, x, y, bits);
        for (new, old) in new.iter_mut().zip(old) {
            *new = V::select(V::mask_from_bits(bits), *new, old);
        }
        new
    });
    let (count, before) = (RING / N, misalignment::<T, V>(x));
    ring[count - 1] = edge(ring[count - 1], x.wrapping_sub(before), y.wrapping_sub(before), !ones(before) as u32);
    let done = V::LANES - before;
    (x, y, left) = (x.wrapping_add(done), y.wrapping_add(done), left - done);
    while left >= count * V::LANES {
        for sums in &mut ring[..count] {
            *sums = plain(*sums, x, y, V::LANES);
            (x, y, left) = (x.wrapping_add(V::LANES), y.wrapping_add(V::LANES), left - V::LANES);
        }
    }
    // The rest takes up to three runs of vectors. After each, the ring turns so that the next accumulator is first.
    let mut run = inlined!(|vectors: usize| {
        if vectors < count && left & (vectors * V::LANES) != 0 {
            let before = ring;
            for (i, &sums) in before[..count].iter().enumerate() {
                let at = i * V::LANES;
                ring[(i + count - vectors) % count] =
                    if i < vectors { plain(sums, x.wrapping_add(at), y.wrapping_add(at), V::LANES) } else { sums };
            }
            (x, y) = (x.wrapping_add(vectors * V::LANES), y.wrapping_add(vectors * V::LANES));
        }
    });
    run(4);
    run(2);
    run(1);
    ring[0] = edge(ring[0], x, y, ones(left % V::LANES) as u32);
    fold(ring, count)
}

/// Adds up the first `count` accumulators, by halves.
#[inline(always)]
fn fold<V: Vector, const N: usize>(mut ring: [[V; N]; RING], count: usize) -> [V; N] {
    for half in [4, 2, 1] {
        for i in 0..half * N {
            if half < count {
                ring[i / N][i % N] = ring[i / N][i % N].add(ring[i / N + half][i % N]);
            }
        }
    }
    ring[0]
}
