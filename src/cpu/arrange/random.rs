//! Random numbers from a counter. `kernels/layout/random.cuh` draws the same ones.

use std::f64::consts::PI;

use crate::matrix::Real;
use crate::tensor::fill::{Recipe, Rule};

/// Philox 4x32 with ten rounds (Salmon, Moraes, Dror and Shaw, 2011).
#[inline(always)]
fn philox(mut x: [u32; 4], keys: &[[u32; 2]; 10]) -> [u32; 4] {
    let halves = |word: u64| (word as u32, (word >> 32) as u32);
    for [low, high] in keys {
        let (first, second) = (halves(u64::from(x[0]) * 0xD251_1F53), halves(u64::from(x[2]) * 0xCD9E_8D57));
        x = [second.1 ^ x[1] ^ low, second.0, first.1 ^ x[3] ^ high, first.0];
    }
    x
}

/// A number in [0, 1), from one word for an `f32` and from two for an `f64`.
#[inline(always)]
fn unit(words: &[u32]) -> f64 {
    match *words {
        [high, low] => ((u64::from(high) << 32 | u64::from(low)) >> 11) as f64 / (1u64 << 53) as f64,
        _ => f64::from(words[0] >> 8) / f64::from(1 << 24),
    }
}

/// Box and Muller's transform.
#[inline(always)]
fn gaussian<R: Real>(distance: &[u32], direction: &[u32]) -> [R; 2] {
    let (tail, half_turns) = match (distance, direction) {
        (&[distance], &[direction]) => {
            ((f64::from(distance) + 0.5) / (1u64 << 32) as f64, f64::from(direction as i32) / (1u64 << 31) as f64)
        }
        _ => (1.0 - unit(distance), 2.0 * unit(direction)),
    };
    let (radius, (sin, cos)) = ((-2.0 * tail.ln()).sqrt(), R::from_f64(half_turns * PI).sin_cos());
    [cos, sin].map(|part| part * R::from_f64(radius))
}

/// Draws the numbers of the square with this index, as `R`s.
#[inline(always)]
pub fn draw<R: Real>(recipe: &Recipe, index: u64, numbers: &mut [f64]) {
    let [shift, spread, most, grid] = [recipe.shift, recipe.spread, recipe.most, recipe.grid].map(R::from_f64);
    let (words, is_uniform) = (size_of::<R>() / 4, recipe.rule == Rule::Uniform);
    for (call, numbers) in numbers.chunks_exact_mut(4 / words).enumerate() {
        let bits = philox([index as u32, (index >> 32) as u32, call as u32, 0], &recipe.keys);
        for (pair, bits) in numbers.chunks_exact_mut(2).zip(bits.chunks_exact(2 * words)) {
            let (first, second) = bits.split_at(words);
            let drawn = if is_uniform {
                [first, second].map(|bits| (R::from_f64(unit(bits)) * spread + shift).min(most))
            } else {
                gaussian::<R>(first, second).map(|x| x * spread + shift)
            };
            for (number, x) in pair.iter_mut().zip(drawn) {
                *number = x.into();
                // The grid is a power of two, and a number that it would overflow has no fraction.
                if grid != R::ZERO && number.abs() < (1u64 << 52) as f64 {
                    let scaled = *number * recipe.grid;
                    *number = if is_uniform { scaled.floor() } else { scaled.round_ties_even() } * recipe.step + 0.0;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    fn philox(counter: [u32; 4], seed: u64) -> [u32; 4] {
        super::philox(counter, &crate::tensor::fill::round_keys(seed))
    }

    /// The known answers that the generator's authors publish.
    #[test]
    fn the_generator_is_philox() {
        assert_eq!(philox([0; 4], 0), [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8]);
        assert_eq!(philox([u32::MAX; 4], u64::MAX), [0x408f_276d, 0x41c8_3b0e, 0xa20b_c7c6, 0x6d54_51fd]);
        let digits_of_pi = philox([0x243f_6a88, 0x85a3_08d3, 0x1319_8a2e, 0x0370_7344], 0x299f_31d0_a409_3822);
        assert_eq!(digits_of_pi, [0xd16c_fe09, 0x94fd_cceb, 0x5001_e420, 0x2412_6ea1]);
    }
}
