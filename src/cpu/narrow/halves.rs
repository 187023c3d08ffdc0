//! `bf16` and `f16` factors, with sums in `f32`.

use std::mem::MaybeUninit;

use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};

use super::recode::{Code, codes, recode};
use super::{THIN, each_workspace};
use crate::cpu::level3::{self, WordEngine};
use crate::matrix::{MatMut, MatRef};
use crate::problem::Product;
#[cfg(target_arch = "x86_64")]
use crate::simd::amx;

/// With a shorter side, the other forms that `f32` has for thin products win more than pairs do.
const PAIRS_FROM: usize = 16;
/// The `m·n·k` that repays AMX's packing.
#[cfg(target_arch = "x86_64")]
const TILES_FROM: usize = 1 << 15;

codes! {
    PairedBf16: |number: bf16| -> bf16 { number }
    // `to_f32` would also quieten a NaN, which the product does anyway.
    WideBf16: |number: bf16| -> f32 { f32::from_bits(u32::from(number.to_bits()) << 16) }
}

struct WideF16;

impl Code for WideF16 {
    type Number = f16;
    type Part = f32;

    #[inline(always)]
    fn part(number: f16) -> f32 {
        number.to_f32()
    }

    #[inline(always)]
    fn parts(numbers: &[f16], parts: &mut [MaybeUninit<f32>]) {
        parts.fill(MaybeUninit::new(0.0));
        // SAFETY: they have just been written.
        numbers.convert_to_f32_slice(unsafe { &mut *(std::ptr::from_mut(parts) as *mut [f32]) });
    }
}

/// `C ← α A B + β C`, where the shapes agree and C is not empty.
pub fn bf16_product(alpha: f32, a: MatRef<'_, bf16>, b: MatRef<'_, bf16>, beta: f32, c: MatMut<'_, f32>) {
    let (a, b, mut c) = upright(a, b, c);
    let is_wide = c.rows().min(c.cols()) >= PAIRS_FROM;
    #[cfg(target_arch = "x86_64")]
    if is_wide && a.cols() >= PAIRS_FROM && c.rows() * c.cols() >= TILES_FROM / a.cols() && amx::is_permitted() {
        // SAFETY: Linux has given its permission.
        if unsafe { super::tiled::product::<amx::Amx>(alpha, a, b, beta, c.reborrow()) } {
            return;
        }
    }
    match WordEngine::brain_pairs().filter(|_| is_wide) {
        Some(engine) => product::<PairedBf16>(Some(engine), alpha, a, b, beta, c),
        None => product::<WideBf16>(None, alpha, a, b, beta, c),
    }
}

/// As [`bf16_product`].
pub fn f16_product(alpha: f32, a: MatRef<'_, f16>, b: MatRef<'_, f16>, beta: f32, c: MatMut<'_, f32>) {
    let (a, b, c) = upright(a, b, c);
    product::<WideF16>(None, alpha, a, b, beta, c);
}

/// The same product as `A Bᵀ`, into contiguous columns.
fn upright<'a, N: Copy>(
    a: MatRef<'a, N>,
    b: MatRef<'a, N>,
    c: MatMut<'a, f32>,
) -> (MatRef<'a, N>, MatRef<'a, N>, MatMut<'a, f32>) {
    if c.row_stride() == 1 { (a, b.transposed(), c) } else { (b.transposed(), a, c.transposed()) }
}

/// An [`upright`] product. Without an engine, each word is one `f32`.
fn product<C: Code<Number: Default>>(
    engine: Option<WordEngine>,
    alpha: f32,
    a: MatRef<'_, C::Number>,
    b: MatRef<'_, C::Number>,
    beta: f32,
    c: MatMut<'_, f32>,
) {
    let (m, n, k) = (c.rows(), c.cols(), a.cols());
    if k == 0 {
        return plain(0.0, MatRef::empty(m), MatRef::empty(n), beta, c);
    }
    let steady = (m.min(n) > 2 * THIN).then(|| engine.unwrap_or_else(WordEngine::singles).steady());
    let (engine, c) = (steady.or(engine), c.as_ref());
    each_workspace((m, n, k.div_ceil(C::PARTS)), 0, steady, &|space| {
        for cols in space.col_blocks() {
            for depth in space.depth_blocks(0..k, C::PARTS) {
                let beta = if depth.start == 0 { beta } else { 1.0 };
                // SAFETY: the workspace has room for these blocks. The cell is ours, and has contiguous columns.
                unsafe {
                    let b = recode::<C>(b.block(cols.clone(), depth.clone()), Default::default(), 0, space.b);
                    for rows in space.row_blocks() {
                        let a = recode::<C>(a.block(rows.clone(), depth.clone()), Default::default(), 0, space.a);
                        let c = c.block(rows, cols.clone());
                        match engine {
                            Some(engine) => engine.product(alpha, a, b, beta, c),
                            None => plain(alpha, a, b, beta, MatMut::from_shared(c)),
                        }
                    }
                }
            }
        }
    });
}

/// `C ← α A Bᵀ + β C`
fn plain(alpha: f32, a: MatRef<'_, f32>, b: MatRef<'_, f32>, beta: f32, c: MatMut<'_, f32>) {
    level3::product(Product::general(alpha, a, b.transposed(), beta, c));
}
