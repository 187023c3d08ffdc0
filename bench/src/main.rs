//! Times tileblas beside other BLAS libraries. `docs/benchmark.md` is the manual.
//!
//! A `suite` lists cases of the routines in `blas`. For each case, a `race` has one `worker` process per library
//! check and time it, and `report` compares the times with each other, the `ceiling` and the suite's `floor`s.

mod blas;
mod ceiling;
mod cli;
mod contender;
mod floor;
mod layouts;
mod log;
mod mode;
mod numbers;
mod plot;
mod process;
mod race;
mod report;
mod row;
mod suite;
mod symbols;
mod system;
mod worker;

use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;

use ceiling::Ceiling;
use cli::Options;
use log::Log;
use race::Race;
use report::Table;
use row::Row;
use suite::Suite;

fn main() -> ExitCode {
    let options = Options::parse();
    let outcome = match options {
        Options { worker: true, .. } => worker::serve(),
        Options { draw: true, .. } => numbers::draw(&options.library),
        _ => run(&options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    let suites = suites(options)?;
    let mut log = Log::create(options)?;
    let start = Instant::now();
    let has_time = || options.stop_after.is_none_or(|seconds| start.elapsed().as_secs() < seconds);
    let mut failures = 0;
    for group in suites.chunk_by(|a, b| a.mode == b.mode).take_while(|_| has_time()) {
        failures += run_group(group, options, &mut log, has_time).unwrap_or_else(|error| {
            eprintln!("FAILED: {}: {error:#}", group[0].name);
            1
        });
        println!();
    }
    // Last, since they load libraries into this process.
    for (name, suite) in
        options.work.iter().filter_map(|name| Some((name, layouts::suite(name)?))).take_while(|_| has_time())
    {
        if let Err(error) = layouts::run(name, suite, options, &mut log) {
            eprintln!("FAILED: {name}: {error:#}");
            failures += 1;
        }
        println!();
    }
    println!("{:.1} s{}", start.elapsed().as_secs_f64(), if has_time() { "" } else { ", stopped by --stop-after" });
    ensure!(failures == 0, "the run had {failures} failure(s), shown above");
    Ok(())
}

fn suites(options: &Options) -> Result<Vec<Suite>> {
    let names = match options.work.as_slice() {
        [] if worker::cuda::is_present() => vec!["overview", "offload-overview", "resident-overview"],
        [] => vec!["overview"],
        work => work.iter().map(String::as_str).filter(|name| layouts::suite(name).is_none()).collect(),
    };
    let mut suites = names.iter().map(|name| Suite::named(name, options)).collect::<Result<Vec<_>>>()?;
    suites.retain(|suite| !suite.cases.is_empty());
    ensure!(names.is_empty() || !suites.is_empty(), "the filters leave no case");
    Ok(suites)
}

/// Runs suites of one mode on one set of workers, and counts the cases that tileblas failed.
fn run_group(suites: &[Suite], options: &Options, log: &mut Log, has_time: impl Fn() -> bool) -> Result<usize> {
    let mode = suites[0].mode;
    let mut ceiling = mode.has_ceiling().then(|| Ceiling::new(options.threads));
    if let Some(ceiling) = &mut ceiling {
        let (threads, peak) = (options.threads, ceiling.peak()? / 1e9);
        println!("{:>9}: {threads} thread(s), with a peak of {peak:.0} GFLOP/s in double precision", "machine");
    }
    let mut race = Race::start(mode, options, &suites.iter().flat_map(|suite| &suite.cases).collect::<Vec<_>>())?;
    let mut failures = 0;
    for suite in suites.iter().take_while(|_| has_time()) {
        let mut table = Table::start(suite, &race.names(), options, log);
        for case in suite.cases.iter().take_while(|_| has_time()) {
            let least_seconds = ceiling.as_mut().map(|ceiling| ceiling.seconds(case)).transpose()?;
            table.add(Row::new(mode, case.clone(), race.run(case), least_seconds))?;
        }
        failures += table.finish()?;
    }
    race.finish()?;
    Ok(failures)
}
