//! `TILEBLAS_DEVICE=auto`: the faster route, and a GPU that starts only once it has earned its start.

use std::time::Instant;

use super::cost::{Form, Load, Machine, ROUND_TRIP};
use super::history::{Class, History, Side};
use super::reason::Reason;
use super::work::Work;
use super::{on_gpu, stay_on_cpu};
use crate::gpu::{self, Gpu, GpuError, ProgramCuda, Status};
use crate::log::Route;
use crate::process::PerProcess;
use crate::{cpu, threads};

/// What a GPU costs a process, in seconds: its context's creation, and its destruction at exit.
const START_SECONDS: f64 = 0.7;
/// While the GPU starts, the CPU works through a long call in slices of about this many seconds.
const SLICE_SECONDS: f64 = 0.04;

#[derive(Default)]
struct Ledger {
    history: History,
    /// The seconds that a GPU would have saved the calls so far.
    saved: f64,
    /// The calls that have or await the GPU, and the seconds expected of them.
    queued: (usize, f64),
}

static LEDGER: PerProcess<Ledger> = PerProcess::new();

/// A call as the model sees it.
struct Estimate {
    class: Class,
    modelled: [f64; 2],
}

impl Estimate {
    fn new(load: Load, gpu: Option<&Gpu>) -> Self {
        let threads = threads::available();
        let speedup = if let Form::Narrow(numbers) = load.form { cpu::narrow::speedup(numbers) } else { 1.0 };
        let (gpu, link) = gpu.map_or(Machine::LIKELY_GPU, |gpu| (gpu.card.rates, gpu.link));
        let machine = Machine { threads, core: cpu::level3::peak_flops(load.shape.precision) * speedup, gpu, link };
        Self { class: Class::of(load, threads), modelled: machine.seconds(load) }
    }

    /// Runs the call on `side`, and learns from its time.
    fn timed(&self, side: Side, call: impl FnOnce() -> (Route, Reason)) -> (Route, Reason) {
        let start = Instant::now();
        let outcome = call();
        if outcome.0 != Route::Fallback {
            LEDGER.lock().history.record(self.class, side, self.modelled[side as usize], start.elapsed().as_secs_f64());
        }
        outcome
    }
}

pub fn run(problem: impl Work) -> (Route, Reason) {
    let gpu = match gpu::status() {
        Status::Unavailable(cause) => return stay_on_cpu(problem, Reason::Unavailable(cause)),
        Status::Starting => return bridge(problem),
        Status::Stopped => None,
        Status::Ready(gpu) => Some(gpu),
    };
    let estimate = Estimate::new(problem.load(), gpu);
    match gpu {
        // No GPU answers this soon, and the ledger would take a noticeable part of the call.
        _ if estimate.modelled[Side::Cpu as usize] < ROUND_TRIP / 4.0 => stay_on_cpu(problem, Reason::Small),
        None => earn(&estimate, problem),
        Some(_) if problem.awaits_memory() => stay_on_cpu(problem, Reason::Unavailable(GpuError::OutOfMemory)),
        Some(gpu) => choose(gpu, &estimate, problem),
    }
}

/// Credits the GPU with what it would save this call, and starts it once that pays.
fn earn(estimate: &Estimate, problem: impl Work) -> (Route, Reason) {
    let saved = {
        let mut ledger = LEDGER.lock();
        let [cpu, gpu] = ledger.history.expected(estimate.class, estimate.modelled);
        let saved = ledger.saved + (cpu - gpu).max(0.0);
        ledger.saved = if saved < START_SECONDS { saved } else { 0.0 };
        saved
    };
    let reason = match (saved >= START_SECONDS).then(gpu::program_cuda) {
        None => Reason::NotEarned(saved),
        Some(ProgramCuda::Loaded) => Reason::ProgramAwaitsCuda,
        Some(ProgramCuda::Absent) => {
            gpu::start();
            return run(problem);
        }
        // The start is then brief, and in the background it could meet the program's `cudaDeviceReset`.
        Some(ProgramCuda::Started) => {
            gpu::start_and_wait();
            return run(problem);
        }
    };
    estimate.timed(Side::Cpu, || stay_on_cpu(problem, reason))
}

/// Works on the CPU until the GPU is there, and routes what is left.
fn bridge(mut problem: impl Work) -> (Route, Reason) {
    while let Status::Starting = gpu::status() {
        let seconds = Estimate::new(problem.load(), None).modelled[Side::Cpu as usize];
        // A call that would end before the GPU is there stays whole, and so keeps the CPU's usual bits.
        let fraction = if seconds < START_SECONDS / 3.0 { 1.0 } else { SLICE_SECONDS / seconds };
        let Some(rest) = problem.begin(fraction) else { return (Route::Cpu, Reason::Starting) };
        problem = rest;
    }
    run(problem)
}

fn choose(gpu: &Gpu, estimate: &Estimate, problem: impl Work) -> (Route, Reason) {
    let mut ledger = LEDGER.lock();
    let (calls, queue) = ledger.queued;
    let choice = ledger.history.choose(estimate.class, estimate.modelled, queue);
    let reason = Reason::Chosen(choice);
    if choice.side == Side::Cpu {
        drop(ledger);
        return estimate.timed(Side::Cpu, || stay_on_cpu(problem, reason));
    }
    let own = choice.expected[Side::Gpu as usize] - queue;
    ledger.queued = (calls + 1, queue + own);
    drop(ledger);

    let call = || on_gpu(gpu, problem, reason);
    // The time of a call that waited its turn says nothing of the GPU.
    let outcome = if calls == 0 { estimate.timed(Side::Gpu, call) } else { call() };
    let queued = &mut LEDGER.lock().queued;
    *queued = if queued.0 > 1 { (queued.0 - 1, (queued.1 - own).max(0.0)) } else { (0, 0.0) };
    outcome
}
