//! Prints results as they arrive, and summarises each suite.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::json;

use crate::blas::{Case, Formula};
use crate::cli::Options;
use crate::floor::{Verdict, geometric_mean};
use crate::mode::Mode;
use crate::plot::{self, Panel, Series};
use crate::race::{Score, Status};
use crate::suite::Suite;

const WORST_SHOWN: usize = 6;
const FAMILIES_PER_LINE: usize = 8;

/// The results of one case.
pub struct Row {
    pub case: Case,
    /// tileblas's, then the peers'.
    scores: Vec<Score>,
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
        self.scores[0].seconds.map(|seconds| self.case.flops() / seconds / 1e12)
    }

    /// tileblas's time.
    pub fn seconds(&self) -> Option<f64> {
        self.scores[0].seconds
    }

    /// tileblas's rate in Level 1 or 2, in GB/s.
    pub fn bandwidth(&self) -> Option<f64> {
        self.scores[0].seconds.map(|seconds| self.work(Mode::Resident).0 / seconds)
    }

    /// Whether tileblas got the case wrong, or could not run it.
    pub fn has_failed(&self) -> bool {
        self.scores[0].status != Status::Right
    }

    /// The work in a call, in the unit that suits it, and the unit of the rate.
    fn work(&self, mode: Mode) -> (f64, &'static str) {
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

    fn line(&self, mode: Mode, width: usize) -> String {
        let (work, unit) = if mode == Mode::Accuracy { (0.0, "u") } else { self.work(mode) };
        let cell = |score: &Score| match (&score.status, score.error, score.seconds) {
            (Status::Wrong, ..) => "WRONG".into(),
            (Status::Failed(_), ..) => "FAILED".into(),
            (_, Some(error), _) if mode == Mode::Accuracy => format!("{error:.2}"),
            (_, _, Some(seconds)) => format!("{:.2}", work / seconds),
            _ => "-".into(),
        };
        let cells: String = self.scores.iter().map(|score| format!("{:>10}", cell(score))).collect();
        let time = self.scores[0].seconds.filter(|_| mode != Mode::Accuracy).map(duration).unwrap_or_default();
        let ratio = self.ratio.map(|ratio| format!("{ratio:.2}x")).unwrap_or_default();
        let ceiling = self.ceiling.map(|fraction| format!("{:.0}%", 100.0 * fraction)).unwrap_or_default();
        format!("{:width$}{time:>10}{cells} {unit:7}{ratio:>8}{ceiling:>8}", self.case).trim_end().into()
    }
}

fn duration(seconds: f64) -> String {
    // `Duration` stops at whole nanoseconds.
    if seconds < 1e-6 { format!("{:.1}ns", seconds * 1e9) } else { format!("{:.1?}", Duration::from_secs_f64(seconds)) }
}

/// The files of `--json` and `--plot`. They are written as results arrive, so that an interrupted run keeps them.
pub struct Log {
    json: Option<File>,
    plot: Option<(PathBuf, Vec<Panel>)>,
}

impl Log {
    /// Creates the files that were asked for.
    pub fn create(options: &Options) -> Result<Self> {
        let create = |path: &PathBuf| File::create(path).with_context(|| format!("cannot write {}", path.display()));
        options.plot.as_ref().map(create).transpose()?;
        Ok(Self { json: options.json.as_ref().map(create).transpose()?, plot: options.plot.clone().zip(Some(vec![])) })
    }

    /// Writes a line of JSON.
    pub fn write(&mut self, record: serde_json::Value) -> Result<()> {
        Ok(self.json.as_mut().map_or(Ok(()), |file| file.write_all(format!("{record}\n").as_bytes()))?)
    }

    fn draw(&mut self, suite: &Suite, rows: &[Row]) -> Result<()> {
        let (Some((path, panels)), [_, ..]) = (&mut self.plot, rows) else { return Ok(()) };
        panels.push(panel(suite, rows));
        plot::draw(path, panels)
    }
}

/// Each library's rate if the cases are of one routine, and else their ratios.
fn panel(suite: &Suite, rows: &[Row]) -> Panel {
    let (mode, name) = (suite.mode, rows[0].case.name());
    let series = |name: &str, figure: &dyn Fn(&Row) -> Option<f64>| Series {
        name: name.into(),
        points: rows.iter().filter_map(|row| Some((row.case.largest_size() as f64, figure(row)?))).collect(),
    };
    if mode == Mode::Accuracy || rows.iter().any(|row| row.case.name() != name) {
        let series = vec![series("tileblas", &|row| row.ratio)];
        return Panel { title: suite.name.clone(), unit: "ratio to the best peer", series };
    }
    let rate =
        |row: &Row, score: &Score| Some(row.work(mode).0 / score.seconds.filter(|_| score.status == Status::Right)?);
    let libraries = rows[0].scores.iter().enumerate();
    Panel {
        title: format!("{name}, {}", mode.to_possible_value().expect("no mode is hidden").get_name()),
        unit: rows[0].work(mode).1,
        series: libraries.map(|(i, score)| series(&score.library, &|row| rate(row, &row.scores[i]))).collect(),
    }
}

/// The table of one suite.
pub struct Table<'a> {
    suite: &'a Suite,
    log: &'a mut Log,
    is_brief: bool,
    /// The width of the column of cases.
    width: usize,
    rows: Vec<Row>,
}

impl<'a> Table<'a> {
    /// Prints the heading.
    pub fn start(suite: &'a Suite, libraries: &[&str], options: &Options, log: &'a mut Log) -> Self {
        let width = suite.cases.iter().map(|case| case.to_string().len()).max().unwrap_or(0);
        let libraries: String = libraries.iter().map(|name| format!("{name:>10}")).collect();
        let ceiling = if suite.mode.has_ceiling() { " ceiling" } else { "" };
        println!("\n{}\n{:10}{:width$}{:>10}{libraries}{:>16}{ceiling}", suite.name, "", "case", "time", "ratio");
        Self { suite, log, is_brief: options.brief, width, rows: vec![] }
    }

    /// Prints and logs a row, and explains any failure in it.
    pub fn add(&mut self, row: Row) -> Result<()> {
        let Row { case, scores, ratio, ceiling } = &row;
        if !self.is_brief {
            let progress = format!("{}/{}", self.rows.len() + 1, self.suite.cases.len());
            println!("{progress:>8}  {}", row.line(self.suite.mode, self.width));
        }
        for (index, Score { library, status, error, .. }) in scores.iter().enumerate() {
            match (status, error) {
                (Status::Wrong, Some(error)) => eprintln!("WRONG RESULT: {library} on {case} is off by {error:.1e} u"),
                (Status::Failed(reason), _) => eprintln!("FAILED: {library} on {case}: {reason}"),
                (Status::Unsupported, _) if index == 0 => eprintln!("MISSING: {library} has no routine for {case}"),
                _ => {}
            }
        }
        self.log.write(json!({
            "suite": self.suite.name, "mode": self.suite.mode, "case": case.to_string(), "flops": case.flops(),
            "ratio": ratio, "ceiling": ceiling, "scores": scores,
        }))?;
        self.rows.push(row);
        Ok(())
    }

    /// Prints and logs the summary, and gives the number of cases that tileblas failed.
    pub fn finish(self) -> Result<usize> {
        let mut compared: Vec<_> = self.rows.iter().filter_map(|row| Some((row.ratio?, row))).collect();
        compared.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_plain_to_see = compared.is_empty() || (compared.len() <= WORST_SHOWN && !self.is_brief);
        if !is_plain_to_see {
            println!("  worst cases");
            for (_, row) in compared.iter().take(WORST_SHOWN) {
                println!("{:10}{}", "", row.line(self.suite.mode, self.width));
            }
            print_families(&compared);
        }
        let mean = geometric_mean(compared.iter().map(|&(ratio, _)| ratio));
        if let Some(mean) = mean {
            println!("  geometric mean {mean:.2}x, over {} of {} cases", compared.len(), self.suite.cases.len());
        }
        let verdicts: Vec<_> = self.suite.floors.iter().filter_map(|floor| floor.judge(&self.rows)).collect();
        for Verdict { floor, measured, met } in &verdicts {
            let measured = measured.map_or("-".into(), |measured| format!("{measured:.2}"));
            println!("  {:6} {measured:>6}  {floor}", if *met { "met" } else { "MISSED" });
        }
        self.log.write(json!({ "suite": self.suite.name, "mean": mean, "floors": verdicts }))?;
        self.log.draw(self.suite, &self.rows)?;
        Ok(self.rows.iter().filter(|row| row.has_failed()).count())
    }
}

/// The mean ratio of each family of routines, worst first.
fn print_families(compared: &[(f64, &Row)]) {
    let mut ratios = BTreeMap::<String, Vec<f64>>::new();
    compared.iter().for_each(|(ratio, row)| ratios.entry(row.case.routine.family()).or_default().push(*ratio));
    let mut means: Vec<_> =
        ratios.into_iter().filter_map(|(family, ratios)| Some((geometric_mean(ratios.into_iter())?, family))).collect();
    means.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!("  by routine");
    for line in means.chunks(FAMILIES_PER_LINE) {
        println!("{:8}{}", "", line.iter().map(|(mean, family)| format!(" {family:>7} {mean:.2}")).collect::<String>());
    }
}
