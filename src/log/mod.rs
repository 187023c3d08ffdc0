//! `TILEBLAS_LOG`: a line for each call, and a table at exit.

mod totals;

use std::fmt::Display;
use std::fs::File;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use totals::{Totals, gigaflops};

use crate::matrix::Precision;
use crate::process::{PerProcess, Uncancellable, keeping_errno};
use crate::settings::{self, say};

/// Cleared by the first call if nothing is logged, so that later ones pay for one load.
static MAY_LOG: AtomicBool = AtomicBool::new(true);

/// Why a stream call ran on the GPU.
pub const QUEUED: &str = "queued on a stream; the time is that of queueing";

/// Why a call that has no choice of route ran on the CPU.
pub const NOT_LEVEL_3: &str = "not Level 3";

/// Where a call ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        if log.summary
            && let Some(totals) = totals()
        {
            totals.add(&name, route.name(), time, flops);
        }
    }
}

static TOTALS: PerProcess<Option<&Totals>> = PerProcess::new();

/// Those that `tileblas run` will print, or else this process's own.
fn totals() -> Option<&'static Totals> {
    let mut totals = TOTALS.lock();
    if !totals.is_some_and(Totals::is_open) {
        let _whole = Uncancellable::begin();
        *totals = keeping_errno(|| launchers_totals().filter(|totals| totals.is_open()).or_else(own_totals));
    }
    *totals
}

fn launchers_totals() -> Option<&'static Totals> {
    let path = settings::get().totals.as_ref()?;
    // Once the launcher is gone, or on another machine, the path can lead to some other process's file.
    let expected = format!("/memfd:{} (deleted)", totals::FILE_NAME.to_string_lossy());
    std::fs::read_link(path).ok().filter(|target| target == Path::new(&expected))?;
    Totals::map(Some(&File::options().read(true).write(true).open(path).ok()?)).ok()
}

fn own_totals() -> Option<&'static Totals> {
    extern "C" fn print() {
        let totals = TOTALS.lock().take();
        if let Some(table) = totals.and_then(Totals::close) {
            say(format_args!("{table}"));
        }
    }
    let totals = Totals::map(None).ok()?;
    // SAFETY: the handler may run at any time. A forked child that registers it again prints once.
    unsafe { libc::atexit(print) };
    Some(totals)
}
