//! Products of numbers narrower than `f32`.
//!
//! A block at a time, the factors are recoded as matrices of 32-bit words, which the engine of `f32` multiplies. A word
//! is one number widened, or several neighbours along k for an instruction that takes their dot product. AMX has
//! an engine of its own.

mod bytes;
mod halves;
mod recode;
#[cfg(target_arch = "x86_64")]
mod tiled;

use std::mem::MaybeUninit;
use std::ops::Range;

use super::level3::WordEngine;
use super::scratch::Mapping;
use crate::cpu::share;
use crate::cpu::split::{blocks, even_block, part};
use crate::extension::{Arithmetic, Narrow, Number, Numbers};
use crate::matrix::MatMut;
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

/// Computes a product. With `k = 0` it scales C.
#[inline(always)]
pub fn product<N: Number>(Narrow { arithmetic, a, b, c }: Narrow<'_, N>) {
    let c = c.as_ref();
    // SAFETY: the arithmetic is that of `N`, so the casts change nothing. C is ours.
    unsafe {
        match arithmetic {
            Arithmetic::Bfloat16 { alpha, beta } => {
                halves::bf16_product(alpha, a.cast(), b.cast(), beta, MatMut::from_shared(c.cast()));
            }
            Arithmetic::Float16 { alpha, beta } => {
                halves::f16_product(alpha, a.cast(), b.cast(), beta, MatMut::from_shared(c.cast()));
            }
            Arithmetic::Bytes(how) => bytes::bnnm(a.cast(), b.cast(), MatMut::from_shared(c.cast()), how),
        }
    }
}

/// Roughly how many times as fast as in `f32` a large product is.
pub fn speedup(numbers: Numbers) -> f64 {
    match numbers {
        #[cfg(target_arch = "x86_64")]
        Numbers::Bfloat16 if simd::amx::is_offered() => 5.0,
        Numbers::Bytes if WordEngine::byte_quads().is_some() => 3.0,
        Numbers::Bytes => 1.5,
        Numbers::Bfloat16 | Numbers::Float16 => 1.0,
    }
}

/// A cell of C, the size of its blocks, with their depth in words, and where their words go.
struct Workspace {
    cell: [Range<usize>; 2],
    size: (usize, usize, usize),
    a: *mut f32,
    b: *mut f32,
    /// As many words for each element of C as were asked for, with room for one more row and column.
    c: *mut f32,
}

impl Workspace {
    fn row_blocks(&self) -> impl Iterator<Item = Range<usize>> {
        blocks(self.cell[0].clone(), self.size.0)
    }

    fn col_blocks(&self) -> impl Iterator<Item = Range<usize>> {
        blocks(self.cell[1].clone(), self.size.1)
    }

    /// For numbers of which `parts` share a word.
    fn depth_blocks(&self, range: Range<usize>, parts: usize) -> impl Iterator<Item = Range<usize>> {
        blocks(range, self.size.2 * parts)
    }
}

/// Calls `body` for cells that cover an m×n product, whose depth is in words. Nothing is empty.
///
/// Given an engine, each thread takes a cell of a modest product, and its words never leave its cache. Otherwise there
/// is one cell, and the threads share each pass over each block.
fn each_workspace(
    (m, n, depth): (usize, usize, usize),
    c_words: usize,
    splitter: Option<WordEngine>,
    body: &(dyn Fn(&Workspace) + Sync),
) {
    let is_thin = m.min(n) <= THIN;
    let most = if is_thin { (THIN_WORDS / m.max(n)).clamp(DEPTH / 3, 4 * DEPTH) } else { DEPTH };
    let block_depth = even_block(depth, most, 16);
    let most_side = if is_thin { THIN_WORDS / block_depth } else { SIDE };
    let in_cell = |cell: [Range<usize>; 2]| {
        let [rows, cols] = cell.each_ref().map(|side| even_block(side.len(), most_side, 48));
        with_scratch(cell, (rows, cols, block_depth), c_words, body);
    };
    match splitter.filter(|_| m * n <= SIDE * SIDE && m.max(n) > THIN) {
        Some(engine) => engine.each_cell((m, n, depth), &in_cell),
        None => in_cell([0..m, 0..n]),
    }
}

fn with_scratch(cell: [Range<usize>; 2], mut size: (usize, usize, usize), c_words: usize, body: &dyn Fn(&Workspace)) {
    #[repr(align(64))]
    struct Local(MaybeUninit<[f32; STACK_WORDS]>);
    let ends = |(rows, cols, depth): (usize, usize, usize)| {
        let (a, b) = (recode::room(rows + 1, depth), recode::room(cols + 1, depth));
        [a, a + b, a + b + c_words * recode::leading_dimension(rows + 1) * (cols + 1)]
    };
    let words = ends(size)[2];
    let heap = if words > STACK_WORDS { Mapping::take(words * size_of::<f32>()) } else { None };
    if words > STACK_WORDS && heap.is_none() {
        size = (FRUGAL, FRUGAL, FRUGAL);
        assert!(ends(size)[2] <= STACK_WORDS);
    }
    let mut local = Local(MaybeUninit::uninit());
    let a: *mut f32 = heap.as_ref().map_or(local.0.as_mut_ptr().cast(), |heap| heap.start().cast());
    let [b, c, _] = ends(size).map(|end| a.wrapping_add(end));
    body(&Workspace { cell, size, a, b, c });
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
    let team = share::at_most((lines * words / THREAD_WORDS).min(lines), lines * words * size_of::<u32>());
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
