//! Runs a plan.
//!
//! The caller conducts: it alone talks to the driver, whose calls contend, and it issues each operation once those that
//! it waits for have finished. The other threads only move chunks between the caller's memory and the staging buffers.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use super::device::Launcher;
use super::plan::{Clock, Lane, Merge, Op, Plan, Transfer};
use super::staging::{Direction, SLOTS, Staging};
use super::{GpuError, copy};
use crate::threads;

/// The threads share each transfer in this many chunks, so that the first and the last take little time.
const CHUNKS: usize = 16;
/// With fewer helpers than this, the conductor's copying gains more than its late polls lose.
const ENOUGH_HELPERS: usize = 4;

/// A plan that was cut short. Its first `finished` pieces are complete, and the rest of a host output is untouched.
#[derive(Debug)]
pub struct Interrupted {
    pub cause: GpuError,
    pub finished: usize,
}

/// Runs `plan` with up to `threads` threads. After an error, the device may still be using its scratch and `staging`.
///
/// # Safety
/// The operands that the plan was made for must be borrowed for the call, and its scratch must be the device's.
pub unsafe fn run<Launch: Sync>(
    plan: &Plan<Launch>,
    device: &mut (impl Launcher<Launch> + Send),
    staging: &Staging,
    threads: usize,
) -> Result<(), Interrupted> {
    let crew = Crew {
        transfers: [&plan.uploads, &plan.downloads],
        merge: plan.merge,
        staging,
        queues: [Queue::default(), Queue::default()],
        helpers: AtomicUsize::new(0),
        dismissed: AtomicBool::new(false),
    };
    let conductor =
        Conductor { crew: &crew, plan, device, issued: Clock::default(), passed: Clock::default(), merged: 0 };
    let conductor = std::sync::Mutex::new((conductor, Ok(())));
    threads::team(threads.min(CHUNKS + 1), &|member| {
        if member > 0 {
            return crew.help();
        }
        let _dismissal = Dismissal(&crew.dismissed);
        let (conductor, outcome) = &mut *conductor.lock().expect("only member 0 locks it");
        *outcome = conductor.conduct();
        // Whatever has come down is merged whole, so that no piece is left half done.
        while crew.work_on(Direction::Down) {}
    });
    let (conductor, outcome) = conductor.into_inner().expect("a panic has left by now");
    outcome.map_err(|cause| Interrupted { cause, finished: conductor.passed[Lane::Down as usize] })
}

/// Lets the helpers go, even if the conductor panics.
struct Dismissal<'a>(&'a AtomicBool);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.store(true, Release);
    }
}

/// Keeps counters that different threads write out of each other's cache lines.
#[derive(Default)]
#[repr(align(128))]
struct Counter(AtomicUsize);

/// The host's share of the transfers in one direction.
#[derive(Default)]
struct Queue {
    /// Transfers whose chunks may be claimed.
    open: Counter,
    claimed: Counter,
    /// For each slot, the chunks ever finished in it.
    finished: [Counter; SLOTS],
}

/// What the threads share.
struct Crew<'a> {
    transfers: [&'a [Op<Transfer>]; 2],
    merge: Merge,
    staging: &'a Staging,
    queues: [Queue; 2],
    helpers: AtomicUsize,
    dismissed: AtomicBool,
}

impl Crew<'_> {
    fn help(&self) {
        self.helpers.fetch_add(1, Relaxed);
        while !self.dismissed.load(Acquire) {
            if !self.work() {
                threads::wait_until(|| self.dismissed.load(Relaxed) || self.queues.iter().any(Queue::has_work));
            }
        }
    }

    /// Moves a chunk, if there is one. Uploads come first, since the kernels wait for them.
    fn work(&self) -> bool {
        self.work_on(Direction::Up) || self.work_on(Direction::Down)
    }

    fn work_on(&self, direction: Direction) -> bool {
        let queue = &self.queues[direction as usize];
        let open = queue.open.0.load(Acquire) * CHUNKS;
        let Ok(claim) = queue.claimed.0.fetch_update(Relaxed, Relaxed, |next| (next < open).then_some(next + 1)) else {
            return false;
        };
        let (index, chunk) = (claim / CHUNKS, claim % CHUNKS);
        let Transfer { host, direct, .. } = &self.transfers[direction as usize][index].work;
        let runs = host.runs * chunk / CHUNKS..host.runs * (chunk + 1) / CHUNKS;
        let slot = self.staging.slot(direction, index, host);
        // SAFETY: the span is part of a borrowed operand, the transfer's slot is open, and the chunk is claimed.
        unsafe {
            match direction {
                Direction::Up if *direct => {}
                Direction::Up => copy::gather(host, &slot, runs),
                Direction::Down => copy::merge(self.merge, &slot, host, runs),
            }
        }
        queue.finished[index % self.staging.slots].0.fetch_add(1, Release);
        true
    }

    /// Whether the host's share of a transfer is finished.
    fn has_moved(&self, direction: Direction, index: usize) -> bool {
        let slots = self.staging.slots;
        self.queues[direction as usize].finished[index % slots].0.load(Acquire) >= (index / slots + 1) * CHUNKS
    }

    fn open(&self, direction: Direction, transfers: usize) {
        let open = &self.queues[direction as usize].open.0;
        if open.load(Relaxed) < transfers {
            open.store(transfers, Release);
        }
    }
}

impl Queue {
    fn has_work(&self) -> bool {
        self.claimed.0.load(Relaxed) < self.open.0.load(Relaxed) * CHUNKS
    }
}

struct Conductor<'a, Launch, D> {
    crew: &'a Crew<'a>,
    plan: &'a Plan<Launch>,
    device: &'a mut D,
    issued: Clock,
    passed: Clock,
    /// Downloads that have left their slots.
    merged: usize,
}

impl<Launch, D: Launcher<Launch>> Conductor<'_, Launch, D> {
    fn conduct(&mut self) -> Result<(), GpuError> {
        let lengths = self.plan.lengths();
        let mut last_progress = Instant::now();
        while self.passed != lengths || self.merged < lengths[Lane::Down as usize] {
            let before = (self.issued, self.passed);
            self.advance()?;
            let short_handed = self.crew.helpers.load(Relaxed) < ENOUGH_HELPERS;
            if before != (self.issued, self.passed) || (short_handed && self.crew.work()) {
                last_progress = Instant::now();
            } else if last_progress.elapsed() > Duration::from_micros(500) {
                // The kernels are the bottleneck, or a helper has lost its core.
                std::thread::sleep(Duration::from_micros(20));
            }
        }
        Ok(())
    }

    /// Takes note of what has finished, and issues what has become ready.
    fn advance(&mut self) -> Result<(), GpuError> {
        let (crew, plan, slots) = (self.crew, self.plan, self.crew.staging.slots);
        for lane in Lane::ALL {
            while let Some(count) = self.device.passed(lane)? {
                self.passed[lane as usize] = count;
                // At once, so that a fault on the next poll leaves no arrival unmerged.
                crew.open(Direction::Down, self.passed[Lane::Down as usize]);
            }
        }
        crew.open(Direction::Up, plan.uploads.len().min(self.passed[Lane::Up as usize] + slots));
        while self.merged < self.passed[Lane::Down as usize] && crew.has_moved(Direction::Down, self.merged) {
            self.merged += 1;
        }

        while let Some((index, transfer)) = self.next(Lane::Up, &plan.uploads, |i| crew.has_moved(Direction::Up, i)) {
            let from =
                if transfer.direct { transfer.host } else { crew.staging.slot(Direction::Up, index, &transfer.host) };
            // SAFETY: the plan orders the GPU's side, and the slot stays closed until the lane has passed this.
            unsafe { self.device.upload(&from, transfer.device) }?;
            self.device.mark(Lane::Up, index + 1)?;
        }
        let free = self.merged + slots;
        while let Some((index, transfer)) = self.next(Lane::Down, &plan.downloads, |i| i < free) {
            // SAFETY: as above.
            unsafe {
                self.device.download(transfer.device, &crew.staging.slot(Direction::Down, index, &transfer.host))
            }?;
            self.device.mark(Lane::Down, index + 1)?;
        }
        for (lane, ops) in Lane::COMPUTE.into_iter().zip(&plan.kernels) {
            // A few at a time, so that the transfers are not kept waiting. A product's result can leave at once.
            let first = self.issued[lane as usize];
            let end = first + if lane == Lane::Main { 8 } else { 1 };
            while let Some((_, kernel)) = self.next(lane, ops, |i| i < end) {
                // SAFETY: the plan orders every access to the scratch and the operands.
                unsafe { self.device.launch(lane, kernel) }?;
            }
            if self.issued[lane as usize] > first {
                self.device.mark(lane, self.issued[lane as usize])?;
            }
        }
        Ok(())
    }

    /// Takes a lane's next operation, if it waits for nothing and is `allowed`.
    fn next<'p, W>(&mut self, lane: Lane, ops: &'p [Op<W>], allowed: impl Fn(usize) -> bool) -> Option<(usize, &'p W)> {
        let index = self.issued[lane as usize];
        let op = ops.get(index)?;
        let ready = allowed(index) && op.after.iter().zip(self.passed).all(|(&after, passed)| after <= passed);
        self.issued[lane as usize] += usize::from(ready);
        ready.then_some((index, &op.work))
    }
}
