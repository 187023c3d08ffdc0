//! The threads that share a call's work.
//!
//! A worker is a bonus, never a promise: any may arrive late or not at all, so work is claimed and never assigned.

mod cpus;
mod crowding;
mod demand;
mod float_env;
mod openmp;
mod pool;
mod spawn;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicUsize};
use std::time::{Duration, Instant};

use pool::Absentees;
pub use spawn::spawn;

use crate::process::Uncancellable;
use crate::settings;

/// The threads that this call may use, the caller included. It takes some 50 ns, so ask once the work is worth it.
pub fn available() -> usize {
    if settings::overrides::threads() == Some(1) || pool::is_busy() {
        return 1;
    }
    if openmp::in_parallel_region() {
        return 1;
    }
    limit()
}

/// The team for work that can keep `useful` threads busy, and would take one of them about so many cycles.
///
/// Work for one thread does not pay for [`available`].
#[inline]
pub fn at_most(useful: usize, cycles: usize) -> usize {
    let size = if useful > 1 { useful.min(available()) } else { 1 };
    if size > 1 && (pool::is_awake() || demand::repays_waking(cycles)) { size } else { 1 }
}

/// The most threads that the settings and the machine allow a call from this thread.
pub fn limit() -> usize {
    settings::overrides::threads()
        .map_or_else(cpus::within_quota, |wanted| wanted.min(cpus::count()))
        .min(pool::MAX_TEAM)
}

/// Runs `body(0)` on the caller, and `body(1)` to `body(size - 1)` on those workers that arrive before it returns.
///
/// Returns once all who arrived have left. They run under the caller's floating-point modes, and the flags that they
/// raise become the caller's. A member's number always means the same thread. `size` is at most [`available`].
#[inline]
pub fn team(size: usize, body: &(impl Fn(usize) + Sync)) {
    if size > 1 { pool::run(size, body, Absentees::Dropped) } else { body(0) }
}

/// As [`team`], but the caller stands in for each member that has not arrived, so every number runs exactly once.
///
/// Nothing is contended, and in repeated calls each part of the data stays in one core's cache.
#[inline]
pub fn each_member(size: usize, body: &(impl Fn(usize) + Sync)) {
    if size > 1 { pool::run(size, body, Absentees::Replaced) } else { body(0) }
}

/// Runs `body(member, part)` once for each of every member's `parts`. A member that has done its own takes on what
/// the others have not begun, so one that is slow or absent costs a part and not a whole share.
pub fn each_part(size: usize, parts: u8, body: &(impl Fn(usize, usize) + Sync)) {
    let begun = &[const { AtomicU8::new(0) }; pool::MAX_TEAM][..size];
    team(size, &|member| {
        for owner in (member..size).chain(0..member) {
            while let Ok(part) = begun[owner].fetch_update(Relaxed, Relaxed, |part| (part < parts).then(|| part + 1)) {
                body(owner, part.into());
            }
        }
    });
}

/// Runs each of `0..tasks` once, started in that order, on a team of at most `size`.
#[inline]
pub fn for_each(tasks: usize, size: usize, task: impl Fn(usize) + Sync) {
    let next = AtomicUsize::new(0);
    team(tasks.min(size), &|_| {
        std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&claimed| claimed < tasks).for_each(&task);
    });
}

/// Waits for something that a running member is about to do, and gives up the core if that member seems to need it.
pub fn wait_until(done: impl Fn() -> bool) {
    if spin_until(Duration::from_micros(20), &done) {
        return;
    }
    let (start, _whole) = (Instant::now(), Uncancellable::begin());
    while !done() {
        if start.elapsed() < Duration::from_millis(1) {
            std::thread::yield_now();
        } else {
            // Only an idle core draws a descheduled thread over from a crowded one.
            std::thread::sleep(Duration::from_micros(30));
        }
    }
}

/// Whether `done` came true within `patience`.
fn spin_until(patience: Duration, done: impl Fn() -> bool) -> bool {
    let mut start = None;
    loop {
        for _ in 0..64 {
            if done() {
                return true;
            }
            std::hint::spin_loop();
        }
        if start.get_or_insert_with(Instant::now).elapsed() >= patience {
            return false;
        }
    }
}

#[cfg(test)]
mod tests;
