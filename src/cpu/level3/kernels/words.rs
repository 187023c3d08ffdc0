//! Tiles whose factors are [`Words`]. They stand in for those of `f32`, so that its planner and packing serve both.
//!
//! Beyond what [`Tiles`] asks, A must be readable in whole vectors. For integers, α is ignored and β is 0 or 1.

use super::{Geometry, Kernels, MAX_COLUMNS, MAX_VECTORS, Tiles, instances, load, opaque, reread, store, unroll};
use crate::simd::words::Words;
use crate::simd::{Vector, prefetch, prefetch_l2};

impl Kernels<f32> {
    /// The kernels for one kind of word, if the CPU has it. Only the tiles and the copies mean anything.
    pub fn for_words<W: Words>() -> Option<&'static Self> {
        W::is_available().then_some(
            const {
                &Self {
                    tiles: [
                        instances!(self::strided[W, 1] for 1 2 3 4 5 6 7 8),
                        instances!(self::strided[W, 2] for 1 2 3 4 5 6 7 8),
                        instances!(self::strided[W, 3] for 1 2 3 4 5 6 7 8),
                    ],
                    packed_tiles: packed::<W>,
                    ..Self::of::<W::Lanes>()
                }
            },
        )
    }
}

/// The vectors and the columns of a tile of `mv` by `nr`, or as many of each as there is room for.
const fn size<W: Words>(mv: usize, nr: usize) -> (usize, usize) {
    let full = Geometry::of::<W::Lanes, f32>();
    let vectors = full.vectors(full.mr);
    (if mv < vectors { mv } else { vectors }, if nr < full.nr { nr } else { full.nr })
}

unsafe fn strided<W: Words, const MV: usize, const NR: usize>(t: &Tiles<f32>) {
    if const { size::<W>(MV, NR).0 == MV && size::<W>(MV, NR).1 == NR } {
        // SAFETY: the caller's promise, and the table exists only where the words do.
        unsafe { W::outlined(crate::simd::inlined!(|| run::<W, MV, NR, false>(t))) }
    }
}

unsafe fn packed<W: Words>(t: &Tiles<f32>) {
    // SAFETY: as above.
    unsafe { W::outlined(crate::simd::inlined!(|| run::<W, MAX_VECTORS, MAX_COLUMNS, true>(t))) }
}

#[inline(always)]
unsafe fn run<W: Words, const MV: usize, const NR: usize, const IS_PACKED: bool>(t: &Tiles<f32>) {
    /// Steps of k that cover the latency of L2.
    const AHEAD: isize = 8;
    let (lanes, (vectors, columns)) = (W::Lanes::LANES, const { size::<W>(MV, NR) });
    macro_rules! each {
        ($j:ident, $v:ident => $body:expr) => {
            unroll!($j in 0..size::<W>(MV, NR).1 => unroll!($v in [0 1 2], size::<W>(MV, NR).0 => $body))
        };
    }
    for tile in 0..t.count as isize {
        let t = reread(t);
        let (mut a, mut b) = (t.a.wrapping_offset(tile * t.a_next), t.b.wrapping_offset(tile * t.b_next));
        let (a_step, b_step, b_col) =
            if IS_PACKED { ((vectors * lanes) as isize, columns as isize, 1) } else { (t.a_step, t.b_step, t.b_col) };
        let c = |j: usize, v: usize| {
            let t = reread(t);
            t.c.wrapping_offset(tile * t.c_next + j as isize * t.c_col).wrapping_add(v * lanes)
        };
        each!(j, v => prefetch_l2(c(j, v).wrapping_add(lanes - 1)));
        let mut sums = [[W::Lanes::zero(); MAX_VECTORS]; MAX_COLUMNS];
        // SAFETY: the caller's promise.
        unsafe {
            for _ in 0..t.depth {
                let mut column = [W::Lanes::zero(); MAX_VECTORS];
                unroll!(v in [0 1 2], size::<W>(MV, NR).0 => {
                    column[v] = W::Lanes::load(a.add(v * lanes));
                    if (v * lanes).is_multiple_of(16) {
                        prefetch(a.wrapping_offset(AHEAD * a_step).wrapping_add(v * lanes));
                    }
                });
                unroll!(j in 0..size::<W>(MV, NR).1 => {
                    let word = W::Lanes::splat(*b.offset(j as isize * b_col));
                    unroll!(v in [0 1 2], size::<W>(MV, NR).0 => sums[j][v] = W::dot_add(column[v], word, sums[j][v]));
                });
                (a, b) = (a.wrapping_offset(a_step), opaque(b.wrapping_offset(b_step)));
            }
            let t = reread(t);
            let last =
                (!IS_PACKED).then(crate::simd::inlined!(|| W::Lanes::mask_first(t.rows - (vectors - 1) * lanes)));
            let mask = |v: usize| if v + 1 == vectors { last } else { None };
            let (alpha, beta) = (W::Lanes::splat(t.alpha), W::Lanes::splat(t.beta));
            if !W::IS_INTEGER {
                // The lanes past the tile hold anything, and must raise no flag.
                each!(j, v => sums[j][v] = match mask(v) {
                    Some(mask) => W::Lanes::select(mask, sums[j][v], W::Lanes::zero()).mul(alpha),
                    None => sums[j][v].mul(alpha),
                });
            }
            if t.beta != 0.0 {
                each!(j, v => {
                    let old: W::Lanes = load(c(j, v), mask(v));
                    sums[j][v] = W::add(if W::IS_INTEGER { old } else { old.mul(beta) }, sums[j][v]);
                });
            }
            each!(j, v => store(sums[j][v], c(j, v), mask(v)));
        }
    }
}
