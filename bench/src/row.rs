//! The results of one case, and the figures that follow from them.

use std::time::Duration;

use crate::blas::{Case, Formula};
use crate::mode::Mode;
use crate::race::{Score, Status};

/// Every library's score on a case.
pub struct Row {
    pub case: Case,
    /// tileblas's, then the peers'.
    pub scores: Vec<Score>,
    /// The best peer's time over ours, or its error over ours: above 1 is a win.
    pub ratio: Option<f64>,
    /// The fraction of the machine's ceiling that tileblas reached.
    pub ceiling: Option<f64>,
}

impl Row {
    /// Compares scores. `least_seconds` is the time at the machine's ceiling.
    pub fn new(mode: Mode, case: Case, scores: Vec<Score>, least_seconds: Option<f64>) -> Self {
        let cost = |score: &Score| {
            if mode == Mode::Accuracy { score.error } else { score.seconds }.filter(|_| score.status == Status::Right)
        };
        let over_ours = |theirs: Option<f64>| Some(theirs? / cost(&scores[0])?);
        let ratio = over_ours(scores[1..].iter().filter_map(cost).reduce(f64::min));
        Self { case, ratio, ceiling: over_ours(least_seconds), scores }
    }

    /// tileblas's rate.
    pub fn tflops(&self) -> Option<f64> {
        self.seconds().map(|seconds| self.case.flops() / seconds / 1e12)
    }

    /// tileblas's time.
    pub fn seconds(&self) -> Option<f64> {
        self.scores[0].seconds
    }

    /// tileblas's rate in Level 1 or 2, in GB/s.
    pub fn bandwidth(&self) -> Option<f64> {
        self.seconds().map(|seconds| self.work(Mode::Resident).0 / seconds)
    }

    /// Whether tileblas got the case wrong, or could not run it.
    pub fn has_failed(&self) -> bool {
        self.scores[0].status != Status::Right
    }

    /// The work in a call, in the unit that suits it, and the unit of the rate.
    pub fn work(&self, mode: Mode) -> (f64, &'static str) {
        let (read, written) = self.case.bytes();
        let only_copies = matches!(self.case.routine.formula, Formula::Duplicate | Formula::Axpy);
        match (self.case.routine.level() == 3 && !only_copies, mode) {
            (true, _) if mode.is_cpu() || matches!(mode, Mode::Routing | Mode::SingleCall) => {
                (self.case.flops() / 1e9, "GFLOP/s")
            }
            (true, _) => (self.case.flops() / 1e12, "TFLOP/s"),
            _ => ((read + 2 * written) as f64 / 1e9, "GB/s"),
        }
    }

    /// Its line in a table whose column of cases has this width.
    pub fn line(&self, mode: Mode, width: usize) -> String {
        let (work, unit) = if mode == Mode::Accuracy { (0.0, "u") } else { self.work(mode) };
        let cell = |score: &Score| match (&score.status, score.error, score.seconds) {
            (Status::Wrong, ..) => "WRONG".into(),
            (Status::Failed(_), ..) => "FAILED".into(),
            (_, Some(error), _) if mode == Mode::Accuracy => format!("{error:.2}"),
            (_, _, Some(seconds)) => format!("{:.2}", work / seconds),
            _ => "-".into(),
        };
        let cells: String = self.scores.iter().map(|score| format!("{:>10}", cell(score))).collect();
        let time = self.seconds().filter(|_| mode != Mode::Accuracy).map(duration).unwrap_or_default();
        let ratio = self.ratio.map(|ratio| format!("{ratio:.2}x")).unwrap_or_default();
        let ceiling = self.ceiling.map(|fraction| format!("{:.0}%", 100.0 * fraction)).unwrap_or_default();
        format!("{:width$}{time:>10}{cells} {unit:7}{ratio:>8}{ceiling:>8}", self.case).trim_end().into()
    }
}

fn duration(seconds: f64) -> String {
    // `Duration` stops at whole nanoseconds.
    if seconds < 1e-6 { format!("{:.1}ns", seconds * 1e9) } else { format!("{:.1?}", Duration::from_secs_f64(seconds)) }
}
