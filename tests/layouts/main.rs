//! Layouts, tensor views, copies and fills, on shapes drawn from a seed.

mod copies;
#[path = "../support/filled.rs"]
mod filled;
mod fills;
mod gpu;
mod matrices;
mod random;
mod views;

use std::fmt::Debug;

use fastrand::Rng;
use filled::filled;
use tileblas::Layout::{ColMajor, RowMajor};
use tileblas::tensor::{Dims, Element, Fill, MatrixLayout, TensorMut, Tiling};

trait Value: Element + Debug + Default + PartialEq {}
impl<T: Element + Debug + Default + PartialEq> Value for T {}

/// Calls `$test::<T>` for each element type, with a generator of its own.
macro_rules! for_each_type {
    ($test:ident $(, $argument:expr)*) => {{
        use tileblas::{bf16, c32, c64, f16};
        let tests = [
            $test::<f32>, $test::<f64>, $test::<c32>, $test::<c64>, $test::<f16>, $test::<bf16>,
            $test::<u8>, $test::<i8>, $test::<i32>,
        ];
        (0..).zip(tests).for_each(|(seed, test)| test(&mut fastrand::Rng::with_seed(seed) $(, $argument)*));
    }};
}
use for_each_type;

fn noise<T: Value>(rng: &mut Rng, len: usize) -> Vec<T> {
    filled(T::default(), [len], Fill::uniform(1.0, 127.0, rng.u64(..)))
}

/// A size up to `most`, whose logarithm is uniform. Now and then it is zero.
fn size(rng: &mut Rng, most: usize) -> usize {
    if rng.u8(..40) == 0 { 0 } else { ((most + 1) as f64).powf(rng.f64()) as usize }
}

fn tiling(rng: &mut Rng) -> Tiling {
    let [a, b] = [0; 2].map(|_| [1, 2, 3, 4, 6, 8, 16, 24, 32, 128, 300][rng.usize(..11)]);
    let order = if rng.bool() { RowMajor } else { ColMajor };
    match rng.u8(..4) {
        0 => Tiling::contiguous(order),
        1 => Tiling::general(order, a),
        2 => Tiling::row_block_linear(a, b.min(32)),
        _ => Tiling::col_block_linear(a.min(32), b),
    }
}

fn layout(rng: &mut Rng, [rows, cols]: [usize; 2]) -> MatrixLayout {
    let tiling = tiling(rng);
    let gap = if rng.bool() { 0 } else { rng.usize(1..6) };
    tiling.with_ld(rows, cols, tiling.packed(rows, cols).unwrap().ld() + gap).unwrap()
}

/// Distinct elements, with the dimensions in any order and perhaps with gaps; and the memory that they take.
fn dims<const N: usize>(rng: &mut Rng, sizes: [usize; N]) -> (Dims<N>, usize) {
    let (mut order, mut strides, mut len) = (std::array::from_fn::<_, N, _>(|d| N - 1 - d), [0; N], 1);
    if rng.u8(..3) > 0 {
        rng.shuffle(&mut order);
    }
    for d in order {
        strides[d] = len + usize::from(rng.u8(..5) == 0);
        len = strides[d] * sizes[d].max(1);
    }
    (Dims { sizes, strides }, len)
}

/// Every index, the last the fastest.
fn indices<const N: usize>(sizes: [usize; N]) -> impl Iterator<Item = [usize; N]> {
    let Dims { strides, .. } = Dims::from(sizes);
    (0..sizes.iter().product()).map(move |n: usize| std::array::from_fn(|d| n / strides[d] % sizes[d]))
}

fn offset<const N: usize>(dims: Dims<N>, index: [usize; N]) -> usize {
    index.iter().zip(dims.strides).map(|(i, stride)| i * stride).sum()
}
