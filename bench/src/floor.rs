//! The speeds that tileblas aims at, and whether a run reached them.

use std::fmt;

use serde::Serialize;

use crate::blas::Case;
use crate::row::Row;

/// A case at this fraction of the machine's ceiling has nothing left to win.
const AT_CEILING: f64 = 0.9;

/// What is asked of some cases. Ratios are against the best peer for each case.
#[derive(Clone, Copy)]
pub enum Goal {
    /// The geometric mean of the ratios.
    Mean(f64),
    /// The same, over the cases that are not at the ceiling.
    MeanBelowCeiling(f64),
    /// Every ratio.
    Each(f64),
    /// The ratio of every case that is not at the ceiling.
    EachBelowCeiling(f64),
    /// The ratio of every case that runs slower than `tflops`.
    EachUnless { ratio: f64, tflops: f64 },
    /// The ratio of every case that moves less than 90% of so many GB/s, counting an updated output twice.
    EachBelowBandwidth { ratio: f64, bandwidth: f64 },
    /// Every rate.
    Tflops(f64),
    /// Every bandwidth, as a share of the best that any library reached in the suite's dgemv.
    ShareOfDgemv(f64),
}

/// A goal, and the cases that it covers.
#[derive(Clone, Copy)]
pub struct Floor {
    goal: Goal,
    scope: &'static str,
    covers: fn(&Case) -> bool,
}

/// A floor beside what was measured.
#[derive(Serialize)]
pub struct Verdict {
    pub floor: String,
    /// Absent if every case is excused.
    pub measured: Option<f64>,
    pub met: bool,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let measured = self.measured.map_or("-".into(), |measured| format!("{measured:.2}"));
        write!(formatter, "  {:6} {measured:>6}  {}", if self.met { "met" } else { "MISSED" }, self.floor)
    }
}

/// The geometric mean, unless there are no values.
pub fn geometric_mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value.ln(), count + 1.0));
    (count > 0.0).then(|| f64::exp(sum / count))
}

impl Goal {
    /// This goal for all of a suite's cases.
    pub fn for_all(self) -> Floor {
        self.for_some("all cases", |_| true)
    }

    /// This goal for the cases that `scope` describes and `covers` selects.
    pub fn for_some(self, scope: &'static str, covers: fn(&Case) -> bool) -> Floor {
        Floor { goal: self, scope, covers }
    }
}

impl Floor {
    /// The verdict, unless none of the covered cases was measured. A case that tileblas failed misses any floor.
    pub fn judge(&self, rows: &[Row]) -> Option<Verdict> {
        let covered = || rows.iter().filter(|row| (self.covers)(&row.case));
        let best_bandwidth = |row: &Row| Some(row.bandwidth()? / row.ratio.unwrap_or(1.0).min(1.0));
        let dgemv = rows.iter().filter(|row| row.case.name() == "dgemv").filter_map(best_bandwidth).reduce(f64::max);
        let figure = |row: &Row| match self.goal {
            Goal::Tflops(_) => row.tflops(),
            Goal::ShareOfDgemv(_) => Some(row.bandwidth()? / dgemv?),
            _ => row.ratio,
        };
        covered().find_map(figure)?;
        let is_excused = |row: &Row| match self.goal {
            Goal::MeanBelowCeiling(_) | Goal::EachBelowCeiling(_) => {
                row.ceiling.is_some_and(|fraction| fraction >= AT_CEILING)
            }
            Goal::EachUnless { tflops, .. } => row.tflops().is_some_and(|rate| rate >= tflops),
            Goal::EachBelowBandwidth { bandwidth, .. } => row.seconds().is_some_and(|seconds| {
                let ((read, written), passes) = (row.case.bytes(), if row.case.beta().norm() == 0.0 { 1 } else { 2 });
                (read + passes * written) as f64 / seconds >= AT_CEILING * bandwidth * 1e9
            }),
            _ => false,
        };
        let figures = covered().filter(|row| !is_excused(row)).filter_map(figure);
        let is_mean = matches!(self.goal, Goal::Mean(_) | Goal::MeanBelowCeiling(_));
        let measured = if is_mean { geometric_mean(figures) } else { figures.reduce(f64::min) };
        let (least, text) = match self.goal {
            Goal::Mean(ratio) => (ratio, format!("mean of {ratio:.2}x")),
            Goal::MeanBelowCeiling(ratio) => {
                (ratio, format!("mean of {ratio:.2}x, without those at 90% of the ceiling"))
            }
            Goal::Each(ratio) => (ratio, format!("none under {ratio:.2}x")),
            Goal::EachBelowCeiling(ratio) => {
                (ratio, format!("none under {ratio:.2}x unless it is at 90% of the ceiling"))
            }
            Goal::EachUnless { ratio, tflops } => {
                (ratio, format!("none under {ratio:.2}x unless it reaches {tflops} TFLOP/s"))
            }
            Goal::EachBelowBandwidth { ratio, bandwidth } => {
                (ratio, format!("none under {ratio:.2}x unless it moves 90% of {bandwidth} GB/s"))
            }
            Goal::Tflops(tflops) => (tflops, format!("{tflops} TFLOP/s")),
            Goal::ShareOfDgemv(share) => (share, format!("{share} of dgemv's bandwidth")),
        };
        let met = measured.is_none_or(|measured| measured >= least) && !covered().any(Row::has_failed);
        Some(Verdict { floor: format!("{}: {text}", self.scope), measured, met })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mode::Mode;
    use crate::race::{Score, Status};

    /// A product of 2 TFLOP that takes us `ours` seconds and the one peer `theirs`.
    fn row(status: Status, ours: f64, theirs: f64) -> Row {
        let score = |status, seconds| Score {
            library: String::new(),
            status,
            error: None,
            seconds: Some(seconds),
            samples: vec![],
        };
        let scores = vec![score(status, ours), score(Status::Right, theirs)];
        Row::new(Mode::Offload, "dgemm:10000".parse().unwrap(), scores, None)
    }

    #[test]
    fn either_side_of_a_two_sided_floor_meets_it() {
        let floor = Goal::EachUnless { ratio: 2.5, tflops: 40.0 }.for_all();
        let is_met = |ours, theirs| floor.judge(&[row(Status::Right, ours, theirs)]).unwrap().met;
        assert!(is_met(0.1, 0.3));
        assert!(is_met(0.04, 0.05));
        assert!(!is_met(0.1, 0.2));
    }

    #[test]
    fn a_wrong_result_misses_the_floor() {
        let floor = Goal::Mean(2.0).for_all();
        assert!(floor.judge(&[row(Status::Right, 1.0, 1.0), row(Status::Right, 1.0, 9.0)]).unwrap().met);
        assert!(!floor.judge(&[row(Status::Wrong, 1.0, 9.0), row(Status::Right, 1.0, 9.0)]).unwrap().met);
    }
}
