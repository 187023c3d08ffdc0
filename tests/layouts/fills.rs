//! Fills on the CPU.

use std::num::NonZeroUsize;

use tileblas::tensor::TiledMut;
use tileblas::{c64, f16};

use super::*;

/// One of each kind.
pub fn fills<T: Value>(rng: &mut Rng) -> [Fill<T>; 9] {
    let ([a, b, c], seed) = ([0; 3].map(|_| noise::<T>(rng, 1)[0]), rng.u64(..));
    let fraction_bits = rng.bool().then(|| rng.u32(..12));
    [
        Fill::Constant(a),
        Fill::Identity,
        Fill::Diagonal { on: a, off: b },
        Fill::OnlyDiagonal(a),
        Fill::OffDiagonal(a),
        Fill::Linear { start: a, per_row: b, per_col: c },
        Fill::Sequential { start: a, step: b },
        Fill::Uniform { low: -100.0 * rng.f64(), high: 300.0 * rng.f64(), seed, fraction_bits },
        Fill::Gaussian { mean: 10.0, deviation: 3.0, seed, fraction_bits },
    ]
}

#[test]
fn each_writes_its_formula() {
    let small = |fill| filled(9, [2, 3], fill);
    assert_eq!(small(Fill::Constant(4)), [4; 6]);
    assert_eq!(small(Fill::Identity), [1, 0, 0, 0, 1, 0]);
    assert_eq!(small(Fill::Diagonal { on: 5, off: -1 }), [5, -1, -1, -1, 5, -1]);
    assert_eq!(small(Fill::OnlyDiagonal(5)), [5, 9, 9, 9, 5, 9]);
    assert_eq!(small(Fill::OffDiagonal(5)), [9, 5, 5, 5, 9, 5]);
    assert_eq!(small(Fill::Linear { start: 100, per_row: 10, per_col: -1 }), [100, 99, 98, 110, 109, 108]);
    assert_eq!(small(Fill::Sequential { start: 1, step: 2 }), [1, 3, 5, 7, 9, 11]);

    let (start, step) = (c64::new(1.0, 2.0), c64::new(0.5, -1.0));
    let expected: Vec<_> = (0..35).map(|n| start + step * f64::from(n)).collect();
    assert_eq!(filled(start, [5, 7], Fill::Sequential { start, step }), expected);
    assert_eq!(filled(f16::MAX, [1, 2], Fill::Identity), [f16::ONE, f16::ZERO]);
    assert_eq!(filled(0u8, [1, 3], Fill::Sequential { start: 100, step: 100 }), [100, 200, 255]);
    let tenths: Vec<_> = (0..30).map(|n| f64::from(n) * 0.1).collect();
    assert_eq!(filled(9.0, [10, 3], Fill::Sequential { start: 0.0, step: 0.1 }), tenths);
}

#[test]
fn rounding_keeps_uniform_numbers_in_their_range() {
    let halves = Fill::Uniform { low: 0.3, high: 0.9, seed: 1, fraction_bits: Some(1) };
    assert_eq!(filled(9.0, [9, 9], halves), [0.5; 81]);
    assert_eq!(filled(9, [9, 9], Fill::Uniform { low: 0.5, high: 1.5, seed: 1, fraction_bits: None }), [1; 81]);
}

#[test]
fn values_do_not_depend_on_the_layout() {
    fn test<T: Value>(rng: &mut Rng) {
        for _ in 0..25 {
            let (sizes, before) = ([size(rng, 90), size(rng, 90)], noise::<T>(rng, 1)[0]);
            for fill in fills(rng) {
                let layout = layout(rng, sizes);
                let [mut actual, mut expected] = [0; 2].map(|_| vec![before; layout.capacity()]);
                for ([i, j], value) in indices(sizes).zip(filled(before, sizes, fill)) {
                    expected[layout.offset(i, j).unwrap()] = value;
                }
                TiledMut::new(&mut actual, layout).unwrap().fill(fill).unwrap();
                assert!(actual == expected, "{fill:?} {layout:?}");
            }
        }
    }
    for_each_type!(test);
}

#[test]
fn a_tensor_is_the_matrix_of_its_last_dimension() {
    let rng = &mut Rng::with_seed(8);
    for _ in 0..100 {
        let sizes @ [a, b, c, d] = [0; 4].map(|_| size(rng, 7));
        for fill in fills(rng) {
            let (dims, len) = dims(rng, sizes);
            let [mut actual, mut expected] = [0; 2].map(|_| vec![-1f32; len]);
            indices(sizes).zip(filled(-1.0, [a * b * c, d], fill)).for_each(|(at, x)| expected[offset(dims, at)] = x);
            TensorMut::new(&mut actual, dims).unwrap().fill(fill).unwrap();
            assert!(actual == expected, "{fill:?} {dims:?}");
        }
    }
}

#[test]
fn values_do_not_depend_on_the_threads() {
    for sizes in [[301, 403], [3, 40_001], [40_001, 3]] {
        for fill in fills::<f64>(&mut Rng::with_seed(9)) {
            let together = filled(-1.0, sizes, fill);
            let limit = tileblas::set_num_threads_local(NonZeroUsize::new(1));
            assert!(filled(-1.0, sizes, fill) == together, "{fill:?} {sizes:?}");
            tileblas::set_num_threads_local(limit);
        }
    }
}

#[test]
fn an_impossible_fill_names_its_cause_and_changes_nothing() {
    let mut data = [7f32];
    let mut cause = |fill| TensorMut::new(&mut data, []).unwrap().fill(fill).unwrap_err().to_string();
    for (low, high) in [(1.0, 0.0), (f64::NAN, 1.0), (0.0, 1e39), (-3e38, 3e38)] {
        assert!(cause(Fill::uniform(low, high, 0)).starts_with("a uniform fill needs low ≤ high"));
    }
    for (mean, deviation) in [(0.0, -1.0), (f64::INFINITY, 1.0), (0.0, f64::NAN)] {
        assert!(cause(Fill::gaussian(mean, deviation, 0)).starts_with("a Gaussian fill needs a finite mean"));
    }
    assert!(cause(Fill::Uniform { low: 0.0, high: 1.0, seed: 0, fraction_bits: Some(65) }).contains("64 fractional"));
    let no_halves = Fill::Uniform { low: 0.1, high: 0.5, seed: 0, fraction_bits: Some(1) };
    assert!(cause(no_halves).ends_with("so few fractional bits"));
    assert_eq!(data, [7.0]);
}
