//! The statistics of the random fills. Each bound is five standard deviations, or a chance of about one in a million.

use tileblas::{Scalar, c32, c64};

use super::*;

const SIZES: [usize; 2] = [301, 333];

/// The parts of a matrix, row by row.
fn drawn<T: Scalar + Value>(fill: Fill<T>) -> Vec<f64> {
    let data = filled(T::ZERO, SIZES, fill);
    data.iter().flat_map(|x| [x.re().into(), x.im().into()].into_iter().take(T::PRECISION.parts())).collect()
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let len = values.len() as f64;
    values.sum::<f64>() / len
}

/// Kolmogorov's test, of numbers that should be uniform in (0, 1).
fn assert_uniform(mut values: Vec<f64>) {
    let len = values.len() as f64;
    values.sort_by(f64::total_cmp);
    let distance = values.iter().enumerate().map(|(rank, x)| (x - rank as f64 / len).abs()).fold(0.0, f64::max);
    assert!(distance * len.sqrt() < 2.7, "{distance}");
}

/// Pearson's test, of cells that should be equally likely.
fn assert_even(cells: usize, hits: impl Iterator<Item = usize>) {
    let mut counts = vec![0.0; cells];
    hits.for_each(|cell| counts[cell] += 1.0);
    let (expected, freedom) = (mean(counts.iter().copied()), (cells - 1) as f64);
    let statistic: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
    assert!((statistic - freedom).abs() < 5.0 * (2.0 * freedom).sqrt(), "{statistic} over {cells} cells");
}

/// Requires uniform numbers to say nothing of their neighbours, across and down, or of those of another seed.
fn assert_independent(values: &[f64], others: &[f64]) {
    let row = values.len() / SIZES[0];
    for later in [1, 2, 3, 4, row, row + 1, 2 * row].map(|lag| &values[lag..]).into_iter().chain([others]) {
        assert_even(256, values.iter().zip(later).map(|(x, y)| (x * 16.0) as usize * 16 + (y * 16.0) as usize));
    }
}

/// The normal distribution function, by its series.
fn normal(x: f64) -> f64 {
    let terms = (1..120).scan(x, |term, n| Some(std::mem::replace(term, *term * x * x / f64::from(2 * n + 1))));
    0.5 + terms.sum::<f64>() * (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt()
}

#[test]
fn uniform_numbers_are_uniform_and_independent() {
    fn test<T: Scalar + Value>(seed: u64) {
        let unit =
            |seed| drawn::<T>(Fill::uniform(-3.0, 5.0, seed)).iter().map(|x| (x + 3.0) / 8.0).collect::<Vec<_>>();
        let values = unit(seed);
        assert!(values.iter().all(|x| (0.0..1.0).contains(x)));
        assert_independent(&values, &unit(seed ^ 1));
        assert_independent(&values, &unit(seed ^ 1 << 63));
        // The last bits that the type holds are as random as the first.
        let last = if T::PRECISION.is_double() { 53 } else { 24 };
        assert_even(256, values.iter().map(|x| (x * 2f64.powi(last)) as usize % 256));
        assert_uniform(values);
    }
    (0..).zip([test::<f32>, test::<f64>, test::<c32>, test::<c64>]).for_each(|(seed, test)| test(seed));
}

#[test]
fn gaussian_numbers_are_normal_and_independent() {
    fn test<T: Scalar + Value>(seed: u64) {
        let unit =
            |seed| drawn::<T>(Fill::gaussian(2.0, 0.5, seed)).iter().map(|x| (x - 2.0) / 0.5).collect::<Vec<_>>();
        let values = unit(seed);
        // The first moments, and the variance of each.
        for (power, moment, variance) in [(1, 0.0, 1.0), (2, 1.0, 2.0), (3, 0.0, 15.0), (4, 3.0, 96.0)] {
            let error = mean(values.iter().map(|x| x.powi(power))) - moment;
            assert!(error.abs() < 5.0 * (variance / values.len() as f64).sqrt(), "moment {power} is off by {error}");
        }
        let [values, others] = [values, unit(seed + 1)].map(|all| all.into_iter().map(normal).collect::<Vec<_>>());
        assert_independent(&values, &others);
        assert_uniform(values);
    }
    (0..).zip([test::<f32>, test::<f64>, test::<c32>, test::<c64>]).for_each(|(seed, test)| test(seed));
}

#[test]
fn only_the_fractional_bits_that_are_asked_for_are_kept() {
    let (seed, fraction_bits) = (10, Some(3));
    let eighths = drawn::<f32>(Fill::Uniform { low: -4.0, high: 4.0, seed, fraction_bits });
    assert!(
        eighths.iter().zip(drawn::<f32>(Fill::uniform(-4.0, 4.0, seed))).all(|(x, y)| x * 8.0 == (y * 8.0).floor())
    );
    assert_even(64, eighths.iter().map(|x| (x * 8.0 + 32.0) as usize));

    let eighths = drawn::<c64>(Fill::Gaussian { mean: 0.0, deviation: 1.0, seed, fraction_bits });
    assert!(
        eighths.iter().zip(drawn::<c64>(Fill::gaussian(0.0, 1.0, seed))).all(|(x, y)| x * 8.0 == (y * 8.0).round())
    );
}

#[test]
fn integers_cover_their_range_evenly() {
    let bytes = filled(0u8, [100_000], Fill::uniform(0.0, 256.0, 11));
    assert_even(256, bytes.into_iter().map(usize::from));
}

#[test]
fn the_upper_bound_is_never_drawn() {
    let next = 1f32.next_up().into();
    assert!(drawn::<f32>(Fill::uniform(1.0, next, 12)).iter().all(|&x| x == 1.0));
    assert!(drawn::<f64>(Fill::uniform(2.0, 2.0, 12)).iter().all(|&x| x == 2.0));
}
