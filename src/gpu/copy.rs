//! Moves runs between the caller's memory and the staging buffers.
//!
//! Runs are often shorter than a page, which is where the hardware's prefetcher gives up, so each loop prefetches into
//! the next run.

use std::ops::Range;

use super::plan::{Merge, Span};
use crate::matrix::Real;
use crate::simd::{self, Kernel, Vector};

/// Bytes between a prefetch and its use.
const AHEAD: usize = 4096;

/// Copies some runs of `host` to `slot`.
///
/// # Safety
/// The used elements of `host` must be readable, and those runs of `slot` writable.
pub unsafe fn gather(host: &Span, slot: &Span, runs: Range<usize>) {
    simd::dispatch::<f32, _>(Runs { from: host, to: slot, runs, merge: Merge::OVERWRITE });
}

/// `host ← slot + β host` on some runs.
///
/// # Safety
/// The used elements of those runs must be writable in `host` and readable in `slot`.
pub unsafe fn merge(merge: Merge, slot: &Span, host: &Span, runs: Range<usize>) {
    let runs = Runs { from: slot, to: host, runs, merge };
    if merge.precision.is_double() { simd::dispatch::<f64, _>(runs) } else { simd::dispatch::<f32, _>(runs) }
}

/// `to ← from + β to`. Its maker vouches for the memory.
struct Runs<'a> {
    from: &'a Span,
    to: &'a Span,
    runs: Range<usize>,
    merge: Merge,
}

impl<R: Real> Kernel<R> for Runs<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector<Elem = R>>(self) {
        let Self { from, to, runs, merge: Merge { beta, hermitian, .. } } = self;
        let (re, im) = (V::splat(R::from_f64(beta.re)), V::splat(R::from_f64(beta.im)));
        let parts = to.element_bytes / size_of::<R>();
        for index in runs {
            let used = to.used(index);
            let start = |span: &Span| (span.start(index) + used.start * span.element_bytes) as *mut R;
            let bytes = used.len() * to.element_bytes;
            let run = Run { from: start(from), to: start(to), bytes, pitches: [from.pitch, to.pitch] };
            let diagonal = to.diagonal(index).filter(|&at| hermitian && parts == 2 && used.contains(&(at as usize)));
            // SAFETY: all of this stays within the run's used elements.
            unsafe {
                if let Some(at) = diagonal {
                    // The kernel has zeroed the result's imaginary part, and this one may hold anything.
                    run.to.add((at as usize - used.start) * 2 + 1).write(R::ZERO);
                }
                match (beta.re == 0.0, beta.im == 0.0) {
                    (true, true) => run.overwrite::<V>(),
                    (_, true) if parts == 1 || hermitian || beta.re == 1.0 => run.update(
                        #[inline(always)]
                        |new: V, old: V| old.mul_add(re, new),
                    ),
                    _ => run.update(
                        #[inline(always)]
                        |new: V, old: V| old.mul_complex(re, im).add(new),
                    ),
                }
            }
        }
        simd::fence_streaming();
    }
}

struct Run<R> {
    from: *const R,
    to: *mut R,
    bytes: usize,
    pitches: [usize; 2],
}

impl<R: Real> Run<R> {
    /// Asks for the line that will be needed soon after byte `at`, in this run or the next.
    #[inline(always)]
    fn prefetch(&self, start: *const R, pitch: usize, at: usize) {
        let ahead = at + AHEAD.min(self.bytes);
        simd::prefetch_l2(start.wrapping_byte_add(if ahead < self.bytes { ahead } else { ahead - self.bytes + pitch }));
    }

    /// The elements may be narrower than `R`.
    #[inline(always)]
    unsafe fn overwrite<V: Vector<Elem = R>>(&self) {
        let prefetch = simd::inlined!(|at| self.prefetch(self.from, self.pitches[0], at));
        // SAFETY: the caller's promise.
        unsafe { simd::stream::<V>(self.from.cast(), self.to.cast(), self.bytes, prefetch) }
    }

    #[inline(always)]
    unsafe fn update<V: Vector<Elem = R>>(&self, combine: impl Fn(V, V) -> V) {
        let len = self.bytes / size_of::<R>();
        let body = len / V::LANES * V::LANES;
        // SAFETY: the caller's promise.
        unsafe {
            for at in (0..body).step_by(V::LANES) {
                self.prefetch(self.from, self.pitches[0], at * size_of::<R>());
                self.prefetch(self.to, self.pitches[1], at * size_of::<R>());
                combine(V::load(self.from.add(at)), V::load(self.to.add(at))).store(self.to.add(at));
            }
            let (from, to, rest) = (self.from.add(body), self.to.add(body), len - body);
            combine(V::load_first(from, rest), V::load_first(to, rest)).store_first(to, rest);
        }
    }
}
