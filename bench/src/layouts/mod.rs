//! The suites of layouts, fills and prepacked operands.
//!
//! Their peers are no BLAS routines with the same arguments, so each case is a duel of two closures in this process.

mod copies;
mod fills;
mod packed;

use std::ffi::c_int;
use std::time::Instant;

use anyhow::{Result, ensure};
use memmap2::MmapMut;
use serde_json::json;

use crate::blas::Precision;
use crate::cli::Options;
use crate::floor::Verdict;
use crate::log::Log;
use crate::symbols::{COLUMNS, Symbols, call};
use crate::worker::{self, cuda::Gpu};

/// The suites, for `--help`.
pub const SUITES: &str = "\
Suites of layouts, which the filters do not narrow:
  relayout           Copies between layouts on the CPU, beside memcpy
  packed             A prepacked 1024 x 1024 operand times 32 columns, beside MKL's packed product
  resident-relayout  Copies between layouts on the GPU, beside a device copy
  resident-fills     Constant fills beside the memory's bandwidth, and random ones beside cuRAND
  offload-packed     A prepacked 8192 x 8192 operand times 256 columns, beside tileblas's own gemm";

const ROUNDS: usize = 9;

type Suite = fn(&mut Duels) -> Result<()>;

/// The suite of that name, if there is one.
pub fn suite(name: &str) -> Option<Suite> {
    Some(match name {
        "relayout" => copies::on_the_cpu,
        "packed" => packed::beside_mkl,
        "resident-relayout" => copies::on_the_gpu,
        "resident-fills" => fills::on_the_gpu,
        "offload-packed" => packed::from_host_memory,
        _ => return None,
    })
}

/// Runs a suite, and prints its table and its floors.
pub fn run(name: &str, suite: Suite, options: &Options, log: &mut Log) -> Result<()> {
    let ours = Symbols::load(&options.library)?;
    println!("{name}\n{:50}{:>10}{:>10}{:>10}{:>16}", "case", "time", "tileblas", "peer", "ratio");
    let mut duels = Duels { name, options, log, ours: &ours, worst: Vec::new() };
    suite(&mut duels)?;
    for (Floor { scope, ratio }, measured) in duels.worst {
        let floor = format!("{scope}: none under {ratio:.2}x");
        let verdict = Verdict { floor, measured: Some(measured), met: measured >= ratio };
        println!("{verdict}");
        duels.log.write(json!({ "suite": name, "floors": [verdict] }))?;
    }
    Ok(())
}

fn succeeded(status: c_int) -> Result<()> {
    ensure!(status == 0, "a call returned status {status}");
    Ok(())
}

/// The least ratio that some cases should reach.
#[derive(Clone, Copy, PartialEq)]
struct Floor {
    scope: &'static str,
    ratio: f64,
}

/// A suite that is running.
pub struct Duels<'a> {
    name: &'a str,
    options: &'a Options,
    log: &'a mut Log,
    ours: &'a Symbols,
    /// The least ratio so far under each floor.
    worst: Vec<(Floor, f64)>,
}

/// One call.
type Contestant<'a> = &'a mut dyn FnMut() -> Result<()>;

impl Duels<'_> {
    /// A matrix of uniform numbers.
    fn random(&self, precision: Precision, [rows, cols]: [c_int; 2], seed: u64) -> Result<MmapMut> {
        let mut array = worker::map(rows as usize * cols as usize * precision.bytes(), !self.options.small_pages)?;
        let name = format!("tileblas_{}fill_uniform", precision.letter());
        call!(self.ours, name, (rows, cols, -1.0f64, 1.0f64, seed, -1i32, array.as_mut_ptr(), &COLUMNS) -> ());
        Ok(array)
    }

    /// Prints and logs a case, given tileblas's seconds and its peer's, and a call's work with its rate's unit.
    fn report(&mut self, case: &str, [ours, peer]: [f64; 2], (work, unit): (f64, &str), floor: Floor) -> Result<()> {
        let (time, ratio) = (format!("{:.1?}", std::time::Duration::from_secs_f64(ours)), peer / ours);
        if !self.options.brief {
            println!("{case:50}{time:>10}{:>10.2}{:>10.2} {unit:7}{ratio:>7.2}x", work / ours, work / peer);
        }
        match self.worst.iter_mut().find(|worst| worst.0 == floor) {
            Some((_, worst)) => *worst = worst.min(ratio),
            None => self.worst.push((floor, ratio)),
        }
        self.log.write(json!({ "suite": self.name, "case": case, "ratio": ratio, "seconds": [ours, peer] }))
    }
}

/// The seconds of each contestant, over rounds in which they take turns. On a stream, a round is several calls.
fn race<const N: usize>(gpu: Option<&Gpu>, takes_median: bool, mut contestants: [Contestant; N]) -> Result<[f64; N]> {
    const QUEUED: usize = 4;
    let mut samples = [[0.0; ROUNDS]; N];
    for round in 0..ROUNDS {
        for (contestant, samples) in contestants.iter_mut().zip(&mut samples) {
            // This call finds the caches as the other contestant left them, and on a stream hides the first launch.
            contestant()?;
            let start = Instant::now();
            samples[round] = match gpu {
                Some(gpu) => gpu.time(|| (0..QUEUED).try_for_each(|_| contestant()))?.0 / QUEUED as f64,
                None => contestant().map(|()| start.elapsed().as_secs_f64())?,
            };
        }
    }
    samples.iter_mut().for_each(|samples| samples.sort_by(f64::total_cmp));
    Ok(samples.map(|samples| samples[if takes_median { ROUNDS / 2 } else { 0 }]))
}
