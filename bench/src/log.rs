//! Keeps results in files, as JSON and as plots.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::cli::Options;
use crate::mode::Mode;
use crate::plot::{self, Panel, Series};
use crate::race::{Score, Status};
use crate::row::Row;
use crate::suite::Suite;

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

    /// Adds a suite's panel to the plot.
    pub fn draw(&mut self, suite: &Suite, rows: &[Row]) -> Result<()> {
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
