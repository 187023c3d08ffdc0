//! Copies on the CPU, against a loop over the coordinates. Padding must stay as it was.

use tileblas::tensor::{TensorRef, TiledMut, TiledRef};
use tileblas::{Error, c32, c64, for_each_isa};

use super::*;

fn relayout<T: Value>(rng: &mut Rng, from: MatrixLayout, to: MatrixLayout) {
    let skew = rng.usize(..3);
    let (a, mut b) = (noise::<T>(rng, from.capacity()), noise::<T>(rng, skew + to.capacity()));
    let mut expected = b.clone();
    for [i, j] in indices(to.sizes()) {
        expected[skew + to.offset(i, j).unwrap()] = a[from.offset(i, j).unwrap()];
    }
    TiledMut::new(&mut b[skew..], to).unwrap().copy_from(TiledRef::new(&a, from).unwrap()).unwrap();
    assert!(b == expected, "{from:?} to {to:?}");
}

#[test]
fn between_any_two_layouts() {
    fn test<T: Value>(rng: &mut Rng) {
        for _ in 0..60 {
            let sizes = [size(rng, 400), size(rng, 400)];
            let (from, to) = (layout(rng, sizes), layout(rng, sizes));
            relayout::<T>(rng, from, to);
        }
    }
    for_each_isa(|_| for_each_type!(test));
}

#[test]
fn beyond_the_caches() {
    for_each_isa(|_| {
        let rng = &mut Rng::with_seed(5);
        let tilings =
            [Tiling::ROW_MAJOR, Tiling::col_interleaved(6), Tiling::row_block_linear(8, 12), Tiling::COL_MAJOR];
        for (from, to) in tilings.into_iter().zip(tilings.into_iter().cycle().skip(1)) {
            relayout::<c64>(
                rng,
                from.packed(1001, 1103).unwrap(),
                to.with_ld(1001, 1103, to.packed(1001, 1103).unwrap().ld() + 3).unwrap(),
            );
        }
        for [rows, cols] in [[2101, 2099], [1_500_001, 3], [40, 110_000]] {
            let [from, to] = [Tiling::COL_MAJOR, Tiling::ROW_MAJOR].map(|tiling| tiling.packed(rows, cols).unwrap());
            relayout::<f32>(rng, from, to);
        }
        let [from, to] = [Tiling::ROW_MAJOR, Tiling::COL_MAJOR].map(|tiling| tiling.packed(4101, 4099).unwrap());
        relayout::<u8>(rng, from, to);
    });
}

#[test]
fn into_columns_that_share_a_caches_sets() {
    let (from, to) = (Tiling::ROW_MAJOR.packed(300, 200).unwrap(), Tiling::COL_MAJOR.with_ld(300, 200, 1024).unwrap());
    for_each_type!(relayout, from, to);
}

fn between_tensors<T: Value, const N: usize>(rng: &mut Rng, sizes: [usize; N]) {
    let ((mut from, from_len), (to, to_len)) = (dims(rng, sizes), dims(rng, sizes));
    if N > 0 && rng.u8(..8) == 0 {
        from.strides[rng.usize(..N)] = 0;
    }
    let (a, mut b) = (noise::<T>(rng, from_len), noise::<T>(rng, to_len));
    let mut expected = b.clone();
    indices(sizes).for_each(|index| expected[offset(to, index)] = a[offset(from, index)]);
    TensorMut::new(&mut b, to).unwrap().copy_from(TensorRef::new(&a, from).unwrap()).unwrap();
    assert!(b == expected, "{from:?} to {to:?}");
}

#[test]
fn between_tensors_of_any_rank() {
    let rng = &mut Rng::with_seed(6);
    for _ in 0..200 {
        let [a, b, c] = [0; 3].map(|_| size(rng, 90));
        let small = [0; 8].map(|_| size(rng, 3));
        between_tensors::<u8, 0>(rng, []);
        between_tensors::<c32, 1>(rng, [a]);
        between_tensors::<f32, 3>(rng, [a, b, c]);
        between_tensors::<f64, 8>(rng, small);
    }
    (0..4).for_each(|_| between_tensors::<c64, 4>(rng, [12, 70, 9, 150]));
}

#[test]
fn every_bit_is_kept() {
    let rng = &mut Rng::with_seed(7);
    // All are NaNs, and half of them signal.
    let a: Vec<i32> = (0..40 * 64).map(|_| rng.i32(..) | 0x7f80_0001).collect();
    let mut b = vec![0; a.len()];
    let from = TensorRef::new(&a, [40, 64]).unwrap().cast::<c32>().unwrap();
    let mut to = TensorMut::new(&mut b, [32, 80]).unwrap().cast::<c32>().unwrap().transpose(0, 1).unwrap();
    to.copy_from(from).unwrap();
    assert!(indices([40, 32, 2]).all(|[i, j, part]| b[j * 80 + i * 2 + part] == a[i * 64 + j * 2 + part]));
}

#[test]
fn a_diagonal_goes_in_and_out() {
    fn test<T: Value>(rng: &mut Rng) {
        for _ in 0..30 {
            let sizes = [size(rng, 60), size(rng, 60)];
            let (layout, len, stride) = (layout(rng, sizes), sizes[0].min(sizes[1]), rng.usize(1..4));
            let (x, mut a, mut y) =
                (noise::<T>(rng, len * stride), noise::<T>(rng, layout.capacity()), noise::<T>(rng, len));
            let mut expected = a.clone();
            (0..len).for_each(|i| expected[layout.offset(i, i).unwrap()] = x[i * stride]);
            let mut view = TiledMut::new(&mut a, layout).unwrap();
            view.copy_diagonal_from(TensorRef::new(&x, Dims { sizes: [len], strides: [stride] }).unwrap()).unwrap();
            view.as_ref().transposed().copy_diagonal_to(TensorMut::new(&mut y, [len]).unwrap()).unwrap();
            assert!(a == expected && y.iter().eq(x.iter().step_by(stride)), "{layout:?}");
        }
    }
    for_each_type!(test);
}

#[test]
fn other_sizes_are_refused_and_nothing_changes() {
    let (a, mut b) = ([1u8; 6], [2u8; 6]);
    let mut view = TensorMut::new(&mut b, [2, 3]).unwrap();
    assert!(matches!(
        view.copy_from(TensorRef::new(&a, [3, 2]).unwrap()),
        Err(Error::Mismatch { left: 3, right: 2, .. })
    ));
    assert!(matches!(view.copy_diagonal_from(TensorRef::new(&a, [3]).unwrap()), Err(Error::Mismatch { .. })));
    assert_eq!(b, [2; 6]);
}
