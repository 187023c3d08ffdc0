//! The quantised product of bytes.
//!
//! The words hold the bytes as they are, and each factor gets one more row, which is full of its offset. With S the
//! product of those, `Σ (aᵢ − p)(bⱼ − q)` is `S[i,j] − S[i,last] − S[last,j] + S[last,last]`, even where S wraps.

use std::ops::Range;
use std::slice;

use super::recode::{Code, codes, leading_dimension, recode};
use super::{Shared, Workspace, each_line, each_workspace};
use crate::cpu::level3::WordEngine;
use crate::cpu::split::blocks;
use crate::extension::Quantisation;
use crate::matrix::{Layout, MatMut, MatRef};
use crate::simd::inlined;

/// The bits of a result's fraction.
const SHIFT: u32 = 21;
/// This many products of two bytes add up within an `i32`.
const SAFE_DEPTH: usize = 1 << 15;

codes! {
    Unsigned: |byte: u8| -> u8 { byte }
    // Less 128, as its offset will be too.
    Signed: |byte: u8| -> i8 { (byte ^ 0x80) as i8 }
    Short: |byte: u8| -> i16 { byte.into() }
}

/// See [`bnnm`](crate::bnnm). The shapes agree, and C is not empty.
pub fn bnnm(a: MatRef<'_, u8>, b: MatRef<'_, u8>, c: MatMut<'_, u8>, quantisation: Quantisation) {
    let (a, b) = ((a, quantisation.a_offset), (b.transposed(), quantisation.b_offset));
    let (a, b, c) = if c.row_stride() == 1 { (a, b, c.as_ref()) } else { (b, a, c.as_ref().transposed()) };
    let job = Job { a, b, c, scaling: Scaling::new(quantisation) };
    // SAFETY: C is ours.
    unsafe {
        match WordEngine::byte_quads() {
            Some(engine) => job.run::<Unsigned, Signed>(engine),
            None => job.run::<Short, Short>(WordEngine::short_pairs()),
        }
    }
}

/// The product `A Bᵀ` of two matrices with their offsets. C has contiguous columns, and is written through its view.
struct Job<'a> {
    a: (MatRef<'a, u8>, u8),
    b: (MatRef<'a, u8>, u8),
    c: MatRef<'a, u8>,
    scaling: Scaling,
}

/// Every unsafe function here needs C to be writable, and used by nothing else.
impl Job<'_> {
    unsafe fn run<A: Code<Number = u8>, B: Code<Number = u8>>(&self, engine: WordEngine) {
        let (m, n, k) = (self.c.rows(), self.c.cols(), self.a.0.cols());
        if k == 0 {
            // SAFETY: the caller's promise.
            return (0..n)
                .for_each(|j| unsafe { self.c.ptr_at(0, j).cast_mut().write_bytes(self.scaling.exact(0), m) });
        }
        // A longer sum is gathered in an `i64` for each element.
        let c_words = if k > SAFE_DEPTH { 3 } else { 1 };
        each_workspace((m, n, k.div_ceil(A::PARTS)), c_words, Some(engine), &|space| {
            for cols in space.col_blocks() {
                for rows in space.row_blocks() {
                    let (height, width) = (rows.len() + 1, cols.len() + 1);
                    // SAFETY: the caller's promise, and the workspace has room for these blocks.
                    unsafe {
                        let sums =
                            MatRef::from_raw(space.c, height, width, Layout::ColMajor, leading_dimension(height));
                        for stretch in blocks(0..k, SAFE_DEPTH) {
                            for depth in space.depth_blocks(stretch.clone(), A::PARTS) {
                                let beta = if depth.start == stretch.start { 0.0 } else { 1.0 };
                                let a = recode::<A>(self.a.0.block(rows.clone(), depth.clone()), self.a.1, 1, space.a);
                                let b = recode::<B>(self.b.0.block(cols.clone(), depth), self.b.1, 1, space.b);
                                engine.product(1.0, a, b, beta, sums);
                            }
                            self.deliver(space, self.c.block(rows.clone(), cols.clone()), &stretch);
                        }
                    }
                }
            }
        });
    }

    /// Takes the workspace's sums over a stretch of k into a block of C, or into the totals if more are to come.
    unsafe fn deliver(&self, space: &Workspace, c: MatRef<'_, u8>, stretch: &Range<usize>) {
        let (rows, cols, ld, k) = (c.rows(), c.cols(), leading_dimension(c.rows() + 1), self.a.0.cols());
        let sums = Shared(space.c.cast::<i32>());
        let totals = Shared(sums.at(ld * (cols + 1)).cast::<i64>());
        // SAFETY: the caller's promise. Each column is written by one thread.
        let column = inlined!(|j: usize| unsafe {
            let (own, last) =
                (slice::from_raw_parts(sums.at(j * ld), rows + 1), slice::from_raw_parts(sums.at(cols * ld), rows + 1));
            let corner = last[rows].wrapping_sub(own[rows]);
            let sums = own.iter().zip(last).map(|(own, last)| own.wrapping_sub(*last).wrapping_add(corner));
            let bytes = slice::from_raw_parts_mut(c.ptr_at(0, j).cast_mut(), rows);
            if let Some(quick) = self.scaling.quick.filter(|_| k <= SAFE_DEPTH) {
                for (byte, sum) in bytes.iter_mut().zip(sums) {
                    *byte = quick.apply(sum);
                }
                return;
            }
            for (i, (byte, sum)) in bytes.iter_mut().zip(sums).enumerate() {
                let total = totals.at(i + j * ld);
                let sum = i64::from(sum) + if stretch.start > 0 { *total } else { 0 };
                if stretch.end == k { *byte = self.scaling.exact(sum) } else { *total = sum }
            }
        });
        each_line(cols, rows, column);
    }
}

/// From a sum to its byte: `(sum·mult + bias) >> SHIFT`, clamped.
struct Scaling {
    mult: i64,
    bias: i64,
    quick: Option<Quick>,
}

/// The same in 32 bits. Sums outside `least..=most` give the byte of the nearer end, and those inside do not overflow.
#[derive(Clone, Copy)]
struct Quick {
    least: i32,
    most: i32,
    mult: i32,
    bias: i32,
}

impl Scaling {
    fn new(Quantisation { c_offset, c_mult, .. }: Quantisation) -> Self {
        let mult = i64::from(c_mult);
        let bias = i64::from(c_offset) * mult + (1 << (SHIFT - 1));
        // To within one, the sums at which the result reaches 0 and 256.
        let [zero, full] = [0, 256 << SHIFT].map(|value: i64| (value - bias).checked_div(mult).unwrap_or(0));
        let [least, most] =
            [zero.min(full) - 1, zero.max(full) + 1].map(|sum| sum.clamp(i32::MIN.into(), i32::MAX.into()));
        let fits = |sum: i64| (sum * mult).checked_add(bias).is_some_and(|value| i32::try_from(value).is_ok());
        let quick = Quick { least: least as i32, most: most as i32, mult: c_mult, bias: bias as i32 };
        Self { mult, bias, quick: (fits(least) && fits(most)).then_some(quick) }
    }

    #[inline(always)]
    fn exact(&self, sum: i64) -> u8 {
        ((i128::from(sum) * i128::from(self.mult) + i128::from(self.bias)) >> SHIFT).clamp(0, 255) as u8
    }
}

impl Quick {
    #[inline(always)]
    fn apply(self, sum: i32) -> u8 {
        (sum.max(self.least).min(self.most).wrapping_mul(self.mult).wrapping_add(self.bias) >> SHIFT).clamp(0, 255)
            as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_scaling_is_exact() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut any = || rng.i32(..) >> rng.u32(..32);
        for _ in 0..100_000 {
            let scaling = Scaling::new(Quantisation { a_offset: 0, b_offset: 0, c_offset: any(), c_mult: any() });
            let Some(quick) = scaling.quick else { continue };
            let near = [quick.least, quick.most].map(|end| end.saturating_add(any() % 4));
            for sum in [any(), i32::MIN, i32::MAX, near[0], near[1]] {
                assert_eq!(quick.apply(sum), scaling.exact(sum.into()));
            }
        }
    }
}
