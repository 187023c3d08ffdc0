//! Starts the GPU that takes calls on host memory, on a thread of its own.
//!
//! That thread has a full stack and blocked signals, which the driver's threads inherit.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use once_cell::race::OnceBox;

use super::GpuError;
use super::arguments::{Format, Units};
use super::cuda::{self, Card, Lanes, Scratch};
use super::device::Device;
use super::offload::with_lanes;
use super::plan::{Lane, Limits, Place, Request, Span};
use super::staging::Direction;
use crate::matrix::Precision;
use crate::problem::{Kind, Shape};
use crate::{settings, threads};

static BEGUN: AtomicBool = AtomicBool::new(false);
static READY: OnceBox<Gpu> = OnceBox::new();
static FAILURE: OnceBox<GpuError> = OnceBox::new();

/// The GPU that this process offloads to.
pub struct Gpu {
    pub card: &'static Card,
    /// Bytes a second over the link, one way.
    pub link: f64,
}

/// How far the GPU has come.
#[derive(Clone, Copy)]
pub enum Status {
    Stopped,
    Starting,
    Ready(&'static Gpu),
    Unavailable(GpuError),
}

pub fn status() -> Status {
    match (FAILURE.get(), READY.get()) {
        (Some(&error), _) => Status::Unavailable(error),
        _ if cuda::is_forked() => Status::Unavailable(GpuError::Forked),
        (None, Some(gpu)) => Status::Ready(gpu),
        (None, None) if BEGUN.load(Acquire) => Status::Starting,
        (None, None) => Status::Stopped,
    }
}

/// Begins to start the GPU, unless that has been done.
pub fn start() {
    cuda::claim_process();
    if !BEGUN.swap(true, AcqRel) {
        // Found out at once, so that a machine without a driver never sees a call that is cut into slices.
        if let Err(absent) = cuda::is_installed() {
            return give_up(absent);
        }
        let body = || match open() {
            Ok(gpu) => drop(READY.set(Box::new(gpu))),
            Err(error) => give_up(error),
        };
        if threads::spawn("tileblas-gpu", body).is_err() {
            give_up(GpuError::NotStarted);
        }
    }
}

/// Starts the GPU, and returns once it is ready or given up.
pub fn start_and_wait() {
    start();
    if !wait_for(|| !matches!(status(), Status::Starting)) {
        give_up(GpuError::NotStarted);
    }
}

/// Loads the extensions' kernels on a thread like the start's, since the driver may have to compile them.
pub(super) fn load_extensions(card: &'static Card) -> Result<(), GpuError> {
    static HAS_FAILED: AtomicBool = AtomicBool::new(false);
    if card.has_extension_kernels() {
        return Ok(());
    } else if HAS_FAILED.load(Acquire) {
        return Err(GpuError::NoExtensionKernels);
    }
    let outcome = Arc::new(OnceLock::new());
    let theirs = Arc::clone(&outcome);
    let load = move || _ = theirs.set(card.enter().and_then(|context| card.extension_kernels(&context).map(drop)));
    if threads::spawn("tileblas-gpu", load).is_ok() {
        wait_for(|| outcome.get().is_some());
    }
    match outcome.get() {
        Some(&outcome @ (Ok(()) | Err(GpuError::OutOfMemory | GpuError::Exiting))) => outcome,
        _ => {
            HAS_FAILED.store(true, Release);
            Err(GpuError::NoExtensionKernels)
        }
    }
}

/// Whether the thread was `done` in time. It needs the loader's lock, which a caller inside a constructor holds.
fn wait_for(done: impl Fn() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(30);
    threads::wait_until(|| done() || Instant::now() > deadline);
    done()
}

/// Keeps later calls on host memory off the GPU.
pub fn give_up(cause: GpuError) {
    // The first cause stands.
    let _ = FAILURE.set(Box::new(cause));
}

/// The GPU that would take calls on host memory, in words. This starts the driver.
pub fn describe() -> Result<String, GpuError> {
    chosen_card()?.describe()
}

fn chosen_card() -> Result<&'static Card, GpuError> {
    Card::get(choose(cuda::count_devices()?, settings::get().local_rank).ok_or(GpuError::NoDevice)?)
}

fn open() -> Result<Gpu, GpuError> {
    let card = chosen_card()?;
    with_lanes(card, |context, lanes| {
        let (precision, side) = (Precision::D, 256);
        let shape = Shape { precision, kind: Kind::General, m: side, n: side, k: side };
        let request = Request {
            shape,
            format: Format { precision, units: Units::Plain },
            places: [Place::Pageable; 3],
            multiprocessors: 1,
        };
        let limits = Limits { memory: usize::MAX, tile: None, transfer: lanes.staging.slot_bytes };
        // SAFETY: the stream is one of this context's.
        let scratch = unsafe { Scratch::take(context, &card.pool, lanes.streams.stream(Lane::Main), request, limits) }?;
        lanes.streams.drain(Lane::Main)?;
        Ok(Gpu { card, link: time_link(lanes, &scratch)? })
    })
}

/// The ranks of an MPI job on one machine take the GPUs in turn.
fn choose(devices: usize, local_rank: Option<usize>) -> Option<usize> {
    local_rank.unwrap_or(0).checked_rem(devices)
}

/// The best of a few uploads, in bytes a second. No attribute tells the link's generation or width.
fn time_link(Lanes { streams, staging, .. }: &mut Lanes, scratch: &Scratch<'_>) -> Result<f64, GpuError> {
    let bytes = scratch.blocking.bytes().min(staging.slot_bytes);
    let span =
        Span { address: 0, element_bytes: 1, run: bytes, runs: 1, pitch: bytes, matrix_runs: 1, gap: 0, mask: None };
    (0..4).try_fold(0.0, |best: f64, _| {
        let start = Instant::now();
        // SAFETY: both buffers hold that many bytes, and the copy is waited for.
        unsafe { streams.upload(&staging.slot(Direction::Up, 0, &span), scratch.address) }?;
        streams.drain(Lane::Up)?;
        Ok(best.max(bytes as f64 / start.elapsed().as_secs_f64()))
    })
}

#[cfg(test)]
mod tests {
    use super::choose;

    #[test]
    fn ranks_take_the_gpus_in_turn() {
        assert_eq!([None, Some(0), Some(1), Some(5)].map(|rank| choose(4, rank)), [0, 0, 1, 1].map(Some));
        assert_eq!(choose(0, Some(3)), None);
    }
}
