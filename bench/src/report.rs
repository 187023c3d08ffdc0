//! Prints results as they arrive, and summarises each suite.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::json;

use crate::cli::Options;
use crate::floor::geometric_mean;
use crate::log::Log;
use crate::race::{Score, Status};
use crate::row::Row;
use crate::suite::Suite;

const WORST_SHOWN: usize = 6;
const FAMILIES_PER_LINE: usize = 8;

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
        verdicts.iter().for_each(|verdict| println!("{verdict}"));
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
