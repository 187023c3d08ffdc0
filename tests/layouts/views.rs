//! Tensor views. Each element holds its own offset, so that reading it tells where a view points.

use tileblas::tensor::TensorRef;
use tileblas::{Error, c32, c64};

use super::*;

fn elements<const N: usize>(view: TensorRef<'_, i32, N>) -> Vec<i32> {
    indices(view.sizes()).map(|index| view.get(index).unwrap()).collect()
}

fn on_many_views(test: impl Fn(&mut Rng, TensorRef<'_, i32, 4>)) {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..2000 {
        let sizes = [0; 4].map(|_| size(rng, 5));
        let (dims, len) = dims(rng, sizes);
        let mut data: Vec<i32> = (0..len as i32).collect();
        let view = TensorMut::new(&mut data, dims).unwrap();
        assert!(indices(sizes).map(|index| offset(dims, index) as i32).eq(elements(view.as_ref())));
        test(rng, view.as_ref());
    }
}

#[test]
fn a_transpose_and_a_narrowing_keep_each_element() {
    on_many_views(|rng, view| {
        let [a, b, d] = [0; 3].map(|_| rng.usize(..4));
        let start = rng.usize(..=view.sizes()[d]);
        let end = rng.usize(start..=view.sizes()[d]);
        let changed = view.narrow(d, start..end).unwrap().transpose(a, b).unwrap();
        assert_eq!(changed.len() * view.sizes()[d], view.len() * (end - start));
        for index in indices(changed.sizes()) {
            let mut original = index;
            original.swap(a, b);
            original[d] += start;
            assert_eq!(changed.get(index), view.get(original));
        }
        assert_eq!(changed.get(changed.sizes()), None);
        assert_eq!(changed.has_shape_of(&view), changed.sizes() == view.sizes());
    });
}

#[test]
fn a_change_of_rank_succeeds_exactly_if_it_keeps_the_order() {
    on_many_views(|_, view| {
        let (all, [a, b, c, d]) = (elements(view), view.sizes());
        let is_even = |run: &[i32]| run.windows(3).all(|x| x[1] - x[0] == x[2] - x[1] && x[1] > x[0]);
        assert_eq!(view.is_contiguous(), (0..).zip(&all).all(|(n, &x)| n == x));
        assert_eq!(view.reshape([d * c, b, a]).ok().map(elements), view.is_contiguous().then(|| all.clone()));

        let inner = view.merge_inner::<2>().ok().map(|merged| (merged.sizes(), elements(merged)));
        assert_eq!(inner, is_even(&all[..all.len().min(b * c * d)]).then(|| ([a, b * c * d], all.clone())));
        let outer = view.merge_outer::<3>().ok().map(|merged| (merged.sizes(), elements(merged)));
        let firsts: Vec<_> = all.iter().copied().step_by((c * d).max(1)).collect();
        assert_eq!(outer, is_even(&firsts).then(|| ([a * b, c, d], all.clone())));

        let wider = view.add_outer::<6>().add_inner::<7>();
        assert_eq!((wider.sizes(), wider.is_contiguous()), ([1, 1, a, b, c, d, 1], view.is_contiguous()));
        assert_eq!(elements(wider.merge_outer::<5>().unwrap().merge_inner::<4>().unwrap()), all);
    });
}

#[test]
fn a_cast_keeps_the_bytes() {
    on_many_views(|_, view| {
        assert_eq!(elements(view.cast::<f32>().unwrap().cast().unwrap()), elements(view));
        let bytes = view.cast::<u8>();
        assert_eq!(bytes.is_ok(), view.strides()[3] == 1 || view.sizes()[3] <= 1);
        if let Ok(bytes) = bytes {
            let expected = elements(view).into_iter().flat_map(i32::to_ne_bytes);
            assert!(indices(bytes.sizes()).map(|index| bytes.get(index).unwrap()).eq(expected));
            assert_eq!(elements(bytes.cast().unwrap()), elements(view));
        }
    });
    let pairs = TensorRef::new(&[1.0, 2.0, 3.0, 4.0], [2, 2]).unwrap().cast::<c64>().unwrap();
    assert_eq!((pairs.sizes(), pairs.get([1, 0])), ([2, 1], Some(c64::new(3.0, 4.0))));
}

#[test]
fn only_a_view_that_is_read_may_repeat_an_element() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..3000 {
        let dims = Dims { sizes: [0; 3].map(|_| rng.usize(1..4)), strides: [0; 3].map(|_| rng.usize(..10)) };
        let mut offsets: Vec<_> = indices(dims.sizes).map(|index| offset(dims, index)).collect();
        offsets.sort_unstable();
        let mut data = vec![0u8; offsets[offsets.len() - 1] + 1];
        assert!(TensorRef::new(&data, dims).is_ok() && TensorRef::new(&data[1..], dims).is_err());
        assert!(TensorMut::new(&mut data, dims).is_err() || offsets.is_sorted_by(|a, b| a < b), "{dims:?}");
    }
}

#[test]
fn indices_fit_32_bits_up_to_the_last_offset() {
    let fits = |dims: Dims<2>| {
        // SAFETY: no element is read.
        unsafe { TensorRef::<u8, 2>::from_raw(std::ptr::dangling(), dims) }.unwrap().fits_32_bit_indices()
    };
    assert!(fits([1, i32::MAX as usize].into()) && !fits([2, 1 << 30].into()));
    assert!(
        !fits(Dims { sizes: [2, 2], strides: [1 << 31, 1] }) && !fits(Dims { sizes: [1 << 16; 2], strides: [0; 2] })
    );
}

#[test]
fn an_impossible_view_names_its_cause() {
    fn cause<V>(view: Result<V, Error>) -> String {
        view.err().unwrap().to_string()
    }
    let data = [0f32; 24];
    let (view, square) = (TensorRef::new(&data, [2, 3, 4]).unwrap(), TensorRef::new(&data, [4, 5]).unwrap());
    let turned = view.transpose(1, 2).unwrap();
    #[expect(clippy::reversed_empty_ranges, reason = "it is to be refused")]
    let causes = [
        (cause(TensorRef::new(&data, [5, 5])), "the view needs 25 elements, but the slice has 24"),
        (cause(TensorRef::new(&data, [usize::MAX, 2])), "the offsets overflow 63 bits"),
        (cause(TensorMut::new(&mut [0u8; 9], Dims { sizes: [2, 3], strides: [2, 1] })), "must be at least 3"),
        (cause(view.transpose(0, 3)), "the dimension ends at 4, but there are only 3"),
        (cause(view.narrow(1, 1..4)), "the range ends at 4, but there are only 3"),
        (cause(view.narrow(1, 2..1)), "the range ends before it starts"),
        (cause(view.reshape([5, 5])), "must agree, but are 24 and 25"),
        (cause(view.reshape([usize::MAX, 2, 0])), "the offsets overflow 63 bits"),
        (cause(turned.reshape([24])), "a reshape needs a contiguous view"),
        (cause(turned.merge_inner::<2>()), "the dimensions to merge are not evenly spaced"),
        (cause(turned.cast::<c32>()), "a cast to another size needs a contiguous last dimension"),
        (cause(square.cast::<c32>()), "the last dimension is not a whole number of the new elements"),
        (cause(square.narrow(1, 0..4).unwrap().cast::<c32>()), "a stride is not a whole number of the new elements"),
        (cause(view.cast::<u8>().unwrap().narrow(2, 1..5).unwrap().cast::<f32>()), "not aligned for the new type"),
        (cause(TensorRef::new(&data, Dims { sizes: [2, 2], strides: [2, 4] }).unwrap().matrix()), "are contiguous"),
        (cause(TensorRef::new(&data, Dims { sizes: [2, 2], strides: [0, 1] }).unwrap().matrix()), "at least 2"),
    ];
    for (actual, expected) in causes {
        assert!(actual.ends_with(expected), "{actual}");
    }
}

#[test]
fn views_go_into_the_routines() {
    let (rng, mut multiplied) = (&mut Rng::with_seed(4), 0);
    for _ in 0..600 {
        let [len, m, n, k] = [4, 12, 12, 12].map(|most| size(rng, most));
        let [(of_a, a), (of_b, b), (of_c, mut c)] = [[len, m, k], [len, k, n], [len, m, n]].map(|sizes| {
            let (dims, len) = dims(rng, sizes);
            (dims, noise::<i8>(rng, len).into_iter().map(f64::from).collect::<Vec<_>>())
        });
        let mut expected = c.clone();
        for [member, i, j] in indices([len, m, n]) {
            let terms = (0..k).map(|p| a[offset(of_a, [member, i, p])] * b[offset(of_b, [member, p, j])]);
            expected[offset(of_c, [member, i, j])] += terms.sum::<f64>();
        }
        let (a, b) = (TensorRef::new(&a, of_a).unwrap(), TensorRef::new(&b, of_b).unwrap());
        let mut whole = TensorMut::new(&mut c, of_c).unwrap();
        let (Ok(left), Ok(right), Ok(out)) = (a.batch(), b.batch(), whole.reborrow().batch()) else { continue };
        tileblas::gemm_batch(3.0, left, right, 1.0, out).unwrap();
        for member in 0..len {
            let [a, b] =
                [a, b].map(|x| x.narrow(0, member..member + 1).unwrap().merge_outer().unwrap().matrix().unwrap());
            let c = whole.reborrow().narrow(0, member..member + 1).unwrap().merge_outer().unwrap();
            tileblas::gemm(-2.0, a, b, 1.0, c.matrix().unwrap()).unwrap();
        }
        assert_eq!(c, expected, "{of_a:?} {of_b:?} {of_c:?}");
        multiplied += 1;
    }
    assert!(multiplied > 150);

    let column = TensorRef::new(&[1.0, 3.0, 2.0, 4.0], [2, 2]).unwrap().narrow(1, 1..2).unwrap().merge_inner().unwrap();
    assert_eq!(tileblas::nrm2(column.vector().unwrap()), 5.0);
}
