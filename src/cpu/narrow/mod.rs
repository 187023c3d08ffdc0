//! Products of numbers narrower than `f32`.
//!
//! A block at a time, the factors are recoded as matrices of 32-bit words, which the engine of `f32` multiplies. A word
//! is one number widened, or several neighbours along k for an instruction that takes their dot product.

mod bytes;
mod halves;
mod recode;

use std::mem::MaybeUninit;
use std::ops::Range;

pub use bytes::{Quantisation, bnnm};
pub use halves::{bf16_product, f16_product};

use super::level3::split::{even_block, part};
use super::scratch::Mapping;
use crate::simd::{self, Kernel, Vector};
use crate::threads;

/// The longest side of a block of C. Recoding its factors costs about a fiftieth of multiplying them.
const SIDE: usize = 1248;
/// The most words along k in a block: twice what the engine takes at once.
const DEPTH: usize = 768;
/// A product with a side this short uses each word so few times that its block had better stay in L2.
const THIN: usize = 32;
const THIN_WORDS: usize = 96 << 10;
/// The engine needs most of a small stack for itself.
const STACK_WORDS: usize = 2 << 10;
/// The side and the depth of blocks that fit there.
const FRUGAL: usize = 14;

/// The sizes of a block, with its depth in words, and where its words go.
struct Workspace {
    rows: usize,
    cols: usize,
    depth: usize,
    a: *mut f32,
    b: *mut f32,
    /// As many words for each element of C as were asked for, with room for one more row and column.
    c: *mut f32,
}

/// Calls `body` with scratch for the blocks of an m×n product, whose depth is in words. Nothing is empty.
fn with_workspace((m, n, depth): (usize, usize, usize), c_words: usize, body: &dyn Fn(&Workspace)) {
    #[repr(align(64))]
    struct Local(MaybeUninit<[f32; STACK_WORDS]>);
    let ends = |(rows, cols, depth): (usize, usize, usize)| {
        let (a, b) = (recode::room(rows + 1, depth), recode::room(cols + 1, depth));
        [a, a + b, a + b + c_words * recode::leading_dimension(rows + 1) * (cols + 1)]
    };
    let side = |length: usize, most: usize| even_block(length, most, 48);
    let mut size = (side(m, SIDE), side(n, SIDE), even_block(depth, DEPTH, 16));
    if m.min(n) <= THIN {
        size.2 = even_block(depth, (THIN_WORDS / m.max(n)).clamp(DEPTH / 3, 4 * DEPTH), 16);
        (size.0, size.1) = (side(m, THIN_WORDS / size.2), side(n, THIN_WORDS / size.2));
    }
    let words = ends(size)[2];
    let heap = if words > STACK_WORDS { Mapping::take(words * size_of::<f32>()) } else { None };
    if words > STACK_WORDS && heap.is_none() {
        size = (m.min(FRUGAL), n.min(FRUGAL), depth.min(FRUGAL));
        assert!(ends(size)[2] <= STACK_WORDS);
    }
    let mut local = Local(MaybeUninit::uninit());
    let a: *mut f32 = heap.as_ref().map_or(local.0.as_mut_ptr().cast(), |heap| heap.start().cast());
    let [b, c, _] = ends(size).map(|end| a.wrapping_add(end));
    body(&Workspace { rows: size.0, cols: size.1, depth: size.2, a, b, c });
}

/// Runs `body`, an `#[inline(always)]` closure, on each of `lines` of `words` each. Threads share them, and the
/// compiler may vectorise it for the instruction set in use.
#[inline(always)]
fn each_line(lines: usize, words: usize, body: impl Fn(usize) + Sync) {
    /// A few microseconds' worth.
    const THREAD_WORDS: usize = 32 << 10;
    struct Lines<'a, F>(Range<usize>, &'a F);
    impl<F: Fn(usize)> Kernel<f32> for Lines<'_, F> {
        type Output = ();
        #[inline(always)]
        fn run<V: Vector<Elem = f32>>(self) {
            for line in self.0 {
                self.1(line);
            }
        }
    }
    let useful = (lines * words / THREAD_WORDS).min(lines);
    let team = if useful > 1 { useful.min(threads::available()) } else { 1 };
    threads::each_member(team, &|member| simd::dispatch(Lines(part(&(0..lines), 1, team, member), &body)));
}

/// An address that the threads of one pass share, each for its own lines.
#[derive(Clone, Copy)]
struct Shared<T>(*mut T);

// SAFETY: it only computes addresses.
unsafe impl<T> Sync for Shared<T> {}

impl<T> Shared<T> {
    #[inline(always)]
    fn at(&self, index: usize) -> *mut T {
        self.0.wrapping_add(index)
    }
}
