//! Classes of shapes, from which cases are drawn at random.

use anyhow::Result;
use fastrand::Rng;

use crate::blas::{Arg, Case, Formula, Precision, Routine, Scalars, Storage};
use crate::cli::Options;

const WIDEST_BAND: usize = 128;
const SKINNY: (usize, usize) = (2, 32);

/// A range of problems.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Small,
    Skinny,
    Medium,
    Large,
    Level2,
    Level1,
}

/// A size from `least` to `most`, whose logarithm is uniform.
fn log_uniform(rng: &mut Rng, (least, most): (usize, usize)) -> usize {
    let ratio = (most + 1) as f64 / least as f64;
    ((least as f64 * ratio.powf(rng.f64())) as usize).min(most)
}

impl Class {
    /// The level, the range of sizes, and how many cases are drawn by default.
    fn extent(self) -> (u8, (usize, usize), usize) {
        match self {
            Self::Small => (3, (2, 64), 102),
            Self::Skinny => (3, (128, 4000), 34),
            Self::Medium => (3, (64, 512), 34),
            Self::Large => (3, (512, 4000), 12),
            Self::Level2 => (2, (4, 4000), 66),
            Self::Level1 => (1, (4, 10_000_000), 44),
        }
    }

    /// Draws cases from the options' seed. No routine comes up again before all the others have.
    pub fn draw(self, options: &Options) -> Result<Vec<Case>> {
        let (level, (least, most), count) = self.extent();
        let range = (least, most.min(options.max_size.unwrap_or(most)).max(least));
        let mut rng = Rng::with_seed(options.seed.rotate_left(8) ^ self as u64);
        let mut deck = options.selected_routines()?;
        deck.retain(|(routine, _)| routine.level() == level && !routine.is_extension);
        rng.shuffle(&mut deck);
        let dealt = deck.iter().cycle().take(options.count.unwrap_or(count));
        Ok(dealt
            .map(|&(routine, precision)| {
                let sizes = self.sizes(routine, range, &mut rng);
                draw_settings(routine, precision, sizes, options, &mut rng)
            })
            .collect())
    }

    fn sizes(self, routine: &Routine, range: (usize, usize), rng: &mut Rng) -> Vec<usize> {
        if routine.storage == Storage::Band {
            // Square, or most of a narrow band's rows or columns would be empty.
            let n = log_uniform(rng, range);
            let size = |arg| if routine.is_bandwidth(arg) { log_uniform(rng, (1, WIDEST_BAND.min(n - 1))) } else { n };
            return routine.dimensions().map(size).collect();
        }
        let count = routine.dimensions().count();
        // A bit for each dimension that is thin: some, but not all.
        let thin = if self == Self::Skinny { rng.usize(1..(1 << count) - 1) } else { 0 };
        (0..count).map(|index| log_uniform(rng, if thin >> index & 1 == 1 { SKINNY } else { range })).collect()
    }
}

fn draw_settings(
    routine: &'static Routine,
    precision: Precision,
    sizes: Vec<usize>,
    options: &Options,
    rng: &mut Rng,
) -> Case {
    let mut variants = routine.variants(precision);
    // Everything is drawn whatever the options, so that they change a seed's settings and not its shapes.
    let (variant, fortran, increment) = (rng.usize(..variants.len()), rng.bool(), rng.usize(2..=4));
    let scalars = [Scalars::General, Scalars::Overwrite, Scalars::Update][rng.usize(..3)];
    // Scaling by 1 returns at once.
    let has_scalars = routine.formula != Formula::Scale && (routine.takes(Arg::Alpha) || routine.takes(Arg::RealAlpha));
    let row_major = options.row_major && routine.takes(Arg::Matrix);
    Case {
        options: variants.swap_remove(variant),
        fortran: fortran && !row_major,
        row_major,
        odd: routine.takes(Arg::Matrix) && routine.storage != Storage::Packed,
        increment: if options.strided && routine.takes(Arg::Vector) { increment } else { 1 },
        scalars: if has_scalars { scalars } else { Scalars::General },
        ..Case::new(routine, precision, sizes)
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    fn draw(class: Class, seed: &str) -> Vec<Case> {
        class.draw(&Options::parse_from(["bench", "--seed", seed])).unwrap()
    }

    #[test]
    fn the_seed_decides_the_cases() {
        assert_eq!(draw(Class::Level2, "7"), draw(Class::Level2, "7"));
        assert_ne!(draw(Class::Level2, "7"), draw(Class::Level2, "8"));
    }

    #[test]
    fn cases_stay_in_their_class() {
        for case in draw(Class::Small, "1") {
            assert!(
                case.largest_size() <= 64 && case.operands().iter().all(|operand| operand.stride % 2 == 1),
                "{case}"
            );
        }
        for case in draw(Class::Skinny, "1") {
            assert!(case.largest_size() >= 128 && case.sizes.iter().any(|&size| size <= 32), "{case}");
        }
    }
}
