//! Whether sleeping workers are worth waking.
//!
//! That costs the caller several microseconds, and they take some fifty to arrive. A brief call on its own is over by
//! then, but a run of such calls gains.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::pool::LINGERING;
use crate::process::nanoseconds;

/// About the time in which workers arrive.
const WAKING_CYCLES: usize = 200_000;

/// The work of the latest run of calls, each of which would have found the workers of the last still awake.
struct Demand {
    cycles: AtomicUsize,
    /// The start of its last call, in nanoseconds.
    latest: AtomicU64,
}

impl Demand {
    const fn new() -> Self {
        Self { cycles: AtomicUsize::new(0), latest: AtomicU64::new(0) }
    }

    /// Callers that race may lose each other's work, which only delays the waking.
    fn add(&self, cycles: usize, now: u64) -> bool {
        let is_run = now.saturating_sub(self.latest.swap(now, Relaxed)) < LINGERING.as_nanos() as u64;
        let total = cycles.saturating_add(if is_run { self.cycles.load(Relaxed) } else { 0 });
        self.cycles.store(total, Relaxed);
        total >= WAKING_CYCLES
    }
}

/// Counts a call that would take one thread so many cycles.
pub fn repays_waking(cycles: usize) -> bool {
    static DEMAND: Demand = Demand::new();
    DEMAND.add(cycles, nanoseconds(libc::CLOCK_MONOTONIC))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_call_or_a_run_of_brief_ones_wakes_the_workers() {
        let wakes = |cycles, gap_micros: u64| {
            let demand = Demand::new();
            [1, 2, 3].map(|call| demand.add(cycles, call * gap_micros * 1000))
        };
        assert_eq!(wakes(WAKING_CYCLES, 5000), [true; 3]);
        assert_eq!(wakes(WAKING_CYCLES / 2, 5000), [false; 3]);
        assert_eq!(wakes(WAKING_CYCLES / 2, 100), [false, true, true]);
    }
}
