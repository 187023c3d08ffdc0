//! Times several libraries on the same cases, in interleaved rounds, so that a noisy moment hits them alike.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::blas::Case;
use crate::cli::Options;
use crate::mode::{Mode, Timing};
use crate::process::Process;
use crate::worker::protocol::{Reply, Request, Setup};
use crate::{system, worker};

const ROUNDS: usize = 5;
/// A peer this much slower than the best one will not overtake it, so its long calls are not repeated.
const HOPELESS: f64 = 1.25;

/// How a library fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Right,
    Wrong,
    Unsupported,
    Failed(String),
}

/// One library on one case.
#[derive(Serialize)]
pub struct Score {
    pub library: String,
    pub status: Status,
    /// The worst error, in units of the roundoff.
    pub error: Option<f64>,
    /// The time of a call.
    pub seconds: Option<f64>,
    /// The time of a call in each round, after that of the checked call.
    pub samples: Vec<f64>,
}

impl Score {
    fn fastest(&self) -> f64 {
        self.samples.iter().copied().fold(f64::INFINITY, f64::min)
    }

    /// Whether another round is worth its time.
    fn wants_round(&self, timing: Timing, is_hopeless: bool) -> bool {
        // Counted at the warm rate, so that a slow first call costs no rounds.
        let spent = self.samples.len() as f64 * self.fastest();
        let is_long = self.fastest() > timing.budget;
        self.status == Status::Right
            && match self.samples.len() {
                // The checked call may have been cold.
                1 => spent < timing.limit || !is_hopeless,
                _ => spent < timing.limit && !(is_hopeless && is_long),
            }
    }

    fn conclude(&mut self, timing: Timing) {
        let mut warm = self.samples[usize::from(self.samples.len() > 1)..].to_vec();
        warm.sort_by(f64::total_cmp);
        self.seconds = warm.get(if timing.takes_median { warm.len().saturating_sub(1) / 2 } else { 0 }).copied();
    }
}

/// A contender's worker, which is started again after a failure.
struct Lane {
    setup: Setup,
    stops: bool,
    timeout: Duration,
    process: Option<Process>,
}

impl Lane {
    fn process(&mut self) -> Result<&mut Process> {
        let process = self.process.take().map_or_else(|| Process::start(&self.setup, self.stops, self.timeout), Ok)?;
        Ok(self.process.insert(process))
    }

    fn finish(&mut self) -> Result<()> {
        self.process.take().map_or(Ok(()), Process::finish)
    }

    fn check(&mut self, case: &Case, score: &mut Score) -> Result<()> {
        let case = self.setup.contender.own_case(case)?;
        match self.process()?.ask(&Request::Check(case.to_string()))? {
            Reply::Checked(checked) => {
                score.status = if checked.is_right { Status::Right } else { Status::Wrong };
                score.error = Some(checked.error);
                score.samples.push(checked.seconds);
            }
            _ => score.status = Status::Unsupported,
        }
        Ok(())
    }

    fn time_batch(&mut self, seconds: f64) -> Result<f64> {
        match self.process()?.ask(&Request::Time(seconds))? {
            Reply::Timed(seconds) => Ok(seconds),
            reply => bail!("unexpected reply {reply:?}"),
        }
    }

    /// Times a process that loads the library, fills the operands, makes one call and exits.
    fn time_process(&mut self, case: &Case) -> Result<f64> {
        let start = Instant::now();
        self.process()?.ask(&Request::CallOnce(case.to_string()))?;
        self.finish()?;
        Ok(start.elapsed().as_secs_f64())
    }

    /// Runs a step, and turns its failure into a status, so that the other libraries and cases go on.
    fn attempt(&mut self, score: &mut Score, step: impl FnOnce(&mut Self, &mut Score) -> Result<()>) {
        if let Err(error) = step(self, score) {
            score.status = Status::Failed(format!("{error:#}"));
            self.process = None;
        }
    }
}

/// tileblas, then its peers.
pub struct Race {
    lanes: Vec<Lane>,
    mode: Mode,
    timing: Timing,
}

impl Race {
    /// Starts a worker for each of the mode's contenders, with room for `cases`. Peers that fail are left out.
    pub fn start(mode: Mode, options: &Options, cases: &[&Case]) -> Result<Self> {
        let is_serial = mode.is_cpu() && options.threads == 1;
        let core = is_serial.then(system::current_core).transpose()?;
        let timeout = Duration::from_secs(options.timeout.get());
        let mut lanes = Vec::new();
        for contender in mode.contenders(options)? {
            let name = contender.name.clone();
            let warm_up: Option<Case> = contender.warm_up.as_ref().map(|(case, _)| case.parse()).transpose()?;
            let own = cases.iter().map(|case| contender.own_case(case)).collect::<Result<Vec<_>>>()?;
            let capacity = worker::capacity(own.iter().chain(&warm_up));
            let pinned = options.pinned && !mode.is_cpu();
            let setup = Setup { contender, capacity, huge_pages: !options.small_pages, pinned, core };
            let mut lane = Lane { setup, stops: mode.is_cpu() && !is_serial, timeout, process: None };
            match lane.process() {
                Ok(process) => {
                    println!("{name:>9}: {}", process.description);
                    lanes.push(lane);
                }
                Err(error) if lanes.is_empty() => return Err(error.context(format!("cannot start {name}"))),
                Err(error) => println!("{name:>9}: LEFT OUT: {error:#}"),
            }
        }
        Ok(Self { lanes, mode, timing: mode.timing(options) })
    }

    /// The libraries that are running.
    pub fn names(&self) -> Vec<&str> {
        self.lanes.iter().map(|lane| lane.setup.contender.name.as_str()).collect()
    }

    /// Checks each library on a case, then times those that got it right.
    pub fn run(&mut self, case: &Case) -> Vec<Score> {
        let (mode, timing) = (self.mode, self.timing);
        let mut scores = Vec::new();
        for lane in &mut self.lanes {
            let library = lane.setup.contender.name.clone();
            let mut score = Score { library, status: Status::Right, error: None, seconds: None, samples: vec![] };
            lane.attempt(&mut score, |lane, score| {
                lane.check(case, score)?;
                if mode == Mode::SingleCall { lane.finish() } else { Ok(()) }
            });
            scores.push(score);
        }
        if mode == Mode::Routing {
            // `auto` times both routes on a new shape before it settles.
            let (lane, score) = (&mut self.lanes[0], &mut scores[0]);
            lane.attempt(score, |lane, score| lane.time_batch((8.0 * score.fastest()).clamp(0.05, 0.2)).map(drop));
        }
        let rounds = match mode {
            Mode::Accuracy => 0,
            // Both sides are often the same code, so only noise tells them apart.
            Mode::Routing | Mode::SingleCall => 3 * ROUNDS,
            _ => ROUNDS,
        };
        for _ in 0..rounds {
            let right_peers = scores[1..].iter().filter(|score| score.status == Status::Right);
            let best_peer = right_peers.map(Score::fastest).fold(f64::INFINITY, f64::min);
            for (index, (lane, score)) in self.lanes.iter_mut().zip(&mut scores).enumerate() {
                let is_hopeless = index > 0 && score.fastest() > HOPELESS * best_peer;
                if score.wants_round(timing, is_hopeless) {
                    lane.attempt(score, |lane, score| {
                        score.samples.push(match mode {
                            Mode::SingleCall => lane.time_process(case)?,
                            _ => lane.time_batch(timing.budget / ROUNDS as f64)?,
                        });
                        Ok(())
                    });
                }
            }
        }
        scores.iter_mut().for_each(|score| score.conclude(timing));
        scores
    }

    /// Lets the workers exit. Only tileblas's failure to do so is an error.
    pub fn finish(mut self) -> Result<()> {
        self.lanes[1..].iter_mut().for_each(|peer| drop(peer.finish()));
        self.lanes[0].finish().context("tileblas did not exit cleanly")
    }
}
