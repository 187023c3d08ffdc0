//! `TILEBLAS_LOG`: a line for each call, and a table at exit.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::matrix::Precision;
use crate::process::{PerProcess, Uncancellable};
use crate::settings::{self, say};

/// Cleared by the first call if nothing is logged, so that later ones pay for one load.
static MAY_LOG: AtomicBool = AtomicBool::new(true);

/// Why a stream call ran on the GPU.
pub const QUEUED: &str = "queued on a stream; the time is that of queueing";

/// Why a call that has no choice of route ran on the CPU.
pub const NOT_LEVEL_3: &str = "not Level 3";

/// Where a call ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    Cpu,
    Gpu,
    /// It was meant for the GPU, which failed, and the CPU finished it.
    Fallback,
}

impl Route {
    fn name(self) -> &'static str {
        ["cpu", "gpu", "fallback"][self as usize]
    }
}

/// What is logged of a call.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// The routine's name, with `?` for the letter of its precision.
    pub routine: &'static str,
    pub precision: Precision,
    /// Its dimensions in the order of its arguments.
    pub shape: &'a [usize],
    /// Multiplications and additions, counted as for real numbers.
    pub flops: f64,
}

/// Whether a call has to be timed and recorded.
#[inline(always)]
pub fn may_log() -> bool {
    MAY_LOG.load(Relaxed)
}

/// Starts timing a call, if calls are logged.
#[inline(always)]
pub fn start() -> Option<Instant> {
    #[cold]
    fn start_if_logging() -> Option<Instant> {
        let log = settings::get().log;
        if log.calls || log.summary {
            return Some(Instant::now());
        }
        MAY_LOG.store(false, Relaxed);
        None
    }
    if may_log() { start_if_logging() } else { None }
}

impl Entry<'_> {
    /// Records a call that began at `start`, and why it took its route.
    #[cold]
    pub fn record(self, start: Instant, route: Route, why: &dyn Display) {
        let (time, log) = (start.elapsed(), settings::get().log);
        let name = self.routine.replace('?', &self.precision.letter().to_string());
        let flops = self.flops * self.precision.parts().pow(2) as f64;
        if log.calls {
            let shape: Vec<String> = self.shape.iter().map(usize::to_string).collect();
            let (shape, route, rate) = (shape.join("x"), route.name(), gigaflops(flops, time));
            say(format_args!("{name} {shape} {route} {time:.1?} {rate:.1} GFLOP/s ({why})"));
        }
        if log.summary {
            let mut totals = TOTALS.lock();
            if totals.is_empty() {
                // SAFETY: the handler may run at any time. A forked child that registers it again prints once.
                unsafe { libc::atexit(print_summary) };
                tell_the_launcher();
            }
            let total = totals.entry((name, route)).or_default();
            *total = Total { calls: total.calls + 1, time: total.time + time, flops: total.flops + flops };
        }
    }
}

fn tell_the_launcher() {
    if let Some(path) = &settings::get().witness {
        let _whole = Uncancellable::begin();
        // The launcher may be gone, or out of reach in another container.
        let _ = File::options().append(true).open(path).and_then(|mut file| file.write_all(b"."));
    }
}

#[derive(Default)]
struct Total {
    calls: u64,
    time: Duration,
    flops: f64,
}

static TOTALS: PerProcess<BTreeMap<(String, Route), Total>> = PerProcess::new();

extern "C" fn print_summary() {
    let totals = std::mem::take(&mut *TOTALS.lock());
    if !totals.is_empty() {
        say(format_args!("{:<10} {:<8} {:>10} {:>12} {:>10}", "routine", "route", "calls", "seconds", "GFLOP/s"));
    }
    for ((name, route), Total { calls, time, flops }) in totals {
        let (route, seconds, rate) = (route.name(), time.as_secs_f64(), gigaflops(flops, time));
        say(format_args!("{name:<10} {route:<8} {calls:>10} {seconds:>12.6} {rate:>10.1}"));
    }
}

fn gigaflops(flops: f64, time: Duration) -> f64 {
    flops / time.as_nanos().max(1) as f64
}
