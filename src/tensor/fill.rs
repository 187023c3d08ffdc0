//! What a fill writes, and the form in which both engines read that.

use crate::Error;
use crate::matrix::{Element, ElementType};

/// The value of each element `(i, j)`. A tensor is the matrix whose columns are its last dimension.
///
/// Values depend on the coordinates and the sizes alone: never on the layout or on the threads.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's formula explains its fields")]
pub enum Fill<T> {
    /// One value everywhere.
    Constant(T),
    /// One on the diagonal, and zero elsewhere.
    Identity,
    /// One value `on` the diagonal, and another `off` it.
    Diagonal { on: T, off: T },
    /// A value on the diagonal. The rest stays as it is.
    OnlyDiagonal(T),
    /// A value off the diagonal, which stays as it is.
    OffDiagonal(T),
    /// `start + i · per_row + j · per_col`, in double precision.
    Linear { start: T, per_row: T, per_col: T },
    /// `start`, `start + step` and so on, row by row.
    Sequential { start: T, step: T },
    /// Each part is drawn from `low..high`, then rounded down to `fraction_bits` binary places, if those are given.
    ///
    /// The CPU and the GPU write the same bits.
    Uniform { low: f64, high: f64, seed: u64, fraction_bits: Option<u32> },
    /// Each part is normally distributed, then rounded to the nearest number of `fraction_bits` binary places.
    Gaussian { mean: f64, deviation: f64, seed: u64, fraction_bits: Option<u32> },
}

/// More would let the grid overflow an `f32` that still has a fraction.
const MOST_FRACTION_BITS: u32 = 64;

impl<T> Fill<T> {
    /// [`Uniform`](Self::Uniform), with every bit kept.
    pub fn uniform(low: f64, high: f64, seed: u64) -> Self {
        Self::Uniform { low, high, seed, fraction_bits: None }
    }

    /// [`Gaussian`](Self::Gaussian), with every bit kept.
    pub fn gaussian(mean: f64, deviation: f64, seed: u64) -> Self {
        Self::Gaussian { mean, deviation, seed, fraction_bits: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(i64)]
pub enum Rule {
    #[default]
    Constant,
    OffDiagonal,
    OnlyDiagonal,
    Linear,
    Sequential,
    Uniform,
    Gaussian,
}

/// One pass of a fill. `kernels/layout/arguments.cuh` declares the same structure.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Recipe {
    pub rule: Rule,
    /// The constant, repeated.
    pub bytes: [u8; 16],
    /// The start, and the steps down and across, each with two parts.
    pub terms: [[f64; 2]; 3],
    /// The generator's key in each of its rounds.
    pub keys: [[u32; 2]; 10],
    /// A random number is `shift + spread · x`, and a uniform one at most `most`. All three fit the type of x.
    pub shift: f64,
    pub spread: f64,
    pub most: f64,
    /// A power of two, whose reciprocal `step` every random number is a multiple of; or zero.
    pub grid: f64,
    pub step: f64,
}

impl<T: Element> Fill<T> {
    /// The passes over a matrix, in their order.
    pub(crate) fn recipes(self) -> Result<[Option<Recipe>; 2], Error> {
        let linear = |terms| Recipe { rule: Rule::Linear, terms, ..Recipe::default() };
        let only = match self {
            Self::Constant(value) => constant(Rule::Constant, value),
            Self::OnlyDiagonal(value) => constant(Rule::OnlyDiagonal, value),
            Self::OffDiagonal(value) => constant(Rule::OffDiagonal, value),
            Self::Identity => {
                return Self::Diagonal { on: T::rounded(1.0, 0.0), off: T::rounded(0.0, 0.0) }.recipes();
            }
            Self::Diagonal { on, off } => {
                return Ok([constant(Rule::Constant, off), constant(Rule::OnlyDiagonal, on)].map(Some));
            }
            Self::Linear { start, per_row, per_col } => linear([start, per_row, per_col].map(T::to_parts)),
            Self::Sequential { start, step } => {
                Recipe { rule: Rule::Sequential, ..linear([start.to_parts(), [0.0; 2], step.to_parts()]) }
            }
            Self::Uniform { low, high, seed, fraction_bits } => {
                let [low, high] = [low, high].map(|bound| drawable(T::TYPE, bound));
                let below = if T::TYPE.is_double() { high.next_down() } else { (high as f32).next_down().into() };
                let from = |low: f64| random(T::TYPE, Rule::Uniform, [low, high - low], seed, fraction_bits);
                // Numbers are rounded down to the grid, so they are drawn from its first point in the range.
                let recipe = from(low)?;
                let first = Some((low * recipe.grid).ceil() * recipe.step)
                    .filter(|first| recipe.grid > 0.0 && first.is_finite());
                let first = first.unwrap_or(low);
                if first > low && first >= high {
                    return Err(Error::Impossible("no number from low to high has so few fractional bits"));
                }
                Recipe { most: below.max(low), ..from(first)? }
            }
            Self::Gaussian { mean, deviation, seed, fraction_bits } => {
                random(T::TYPE, Rule::Gaussian, [mean, deviation], seed, fraction_bits)?
            }
        };
        Ok([Some(only), None])
    }
}

fn constant<T: Element>(rule: Rule, value: T) -> Recipe {
    // SAFETY: an element has no padding.
    let bytes = unsafe { std::slice::from_raw_parts((&raw const value).cast::<u8>(), size_of::<T>()) };
    Recipe { rule, bytes: std::array::from_fn(|index| bytes[index % bytes.len()]), ..Recipe::default() }
}

/// The nearest value of the type in which such numbers are drawn.
fn drawable(of: ElementType, value: f64) -> f64 {
    if of.is_double() { value } else { (value as f32).into() }
}

/// Philox's schedule: each half of the seed grows by a constant.
pub fn round_keys(seed: u64) -> [[u32; 2]; 10] {
    let halves = [(seed, 0x9E37_79B9), (seed >> 32, 0xBB67_AE85)];
    std::array::from_fn(|round| halves.map(|(half, step)| half.wrapping_add(round as u64 * step) as u32))
}

fn random(
    of: ElementType,
    rule: Rule,
    scale: [f64; 2],
    seed: u64,
    fraction_bits: Option<u32>,
) -> Result<Recipe, Error> {
    let [shift, spread] = scale.map(|value| drawable(of, value));
    let cause = match rule {
        _ if fraction_bits > Some(MOST_FRACTION_BITS) => "a fill keeps at most 64 fractional bits",
        _ if shift.is_finite() && spread.is_finite() && spread >= 0.0 => {
            let bits = if of.is_integer() { Some(0) } else { fraction_bits };
            let (grid, step) = bits.map(|bits| (1u128 << bits) as f64).map_or((0.0, 0.0), |grid| (grid, 1.0 / grid));
            return Ok(Recipe { rule, keys: round_keys(seed), shift, spread, grid, step, ..Recipe::default() });
        }
        Rule::Uniform => "a uniform fill needs low ≤ high, and both and their distance finite",
        _ => "a Gaussian fill needs a finite mean, and a finite deviation that is not negative",
    };
    Err(Error::Impossible(cause))
}
