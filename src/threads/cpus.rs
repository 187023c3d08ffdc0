//! The CPUs that the process started with, which OpenMP's binding may since have hidden from the caller.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use libc::cpu_set_t;
use once_cell::race::OnceBox;

use super::{openmp, spawn, wait_until};
use crate::process::{Uncancellable, at_load};

at_load!(when_loaded());

/// The affinity when the library was loaded, or at the first call if that came sooner.
fn when_loaded() -> &'static cpu_set_t {
    static CPUS: OnceBox<cpu_set_t> = OnceBox::new();
    CPUS.get_or_init(|| Box::new(of_this_thread()))
}

/// Empty if the system will not say.
pub fn of_thread(thread: libc::pid_t) -> cpu_set_t {
    let mut cpus = none();
    // SAFETY: the size is the set's.
    unsafe { libc::sched_getaffinity(thread, size_of_val(&cpus), &mut cpus) };
    cpus
}

pub fn of_this_thread() -> cpu_set_t {
    of_thread(0)
}

pub fn none() -> cpu_set_t {
    // SAFETY: zeros are the empty set.
    unsafe { std::mem::zeroed() }
}

/// GNU OpenMP binds the first thread in its constructor, which may precede ours. Its places then tell the rest.
pub fn at_start() -> &'static cpu_set_t {
    static CPUS: OnceBox<cpu_set_t> = OnceBox::new();
    CPUS.get_or_init(|| {
        let _whole = Uncancellable::begin();
        let mut cpus = *when_loaded();
        // LLVM's runtime pins whoever asks, so it is not asked when no CPU is missing.
        let bound = if size(&cpus) < online() { openmp::bound_cpus() } else { Vec::new() };
        for cpu in bound.into_iter().filter(|&cpu| cpu < libc::CPU_SETSIZE as usize) {
            // SAFETY: the number is within the set.
            unsafe { libc::CPU_SET(cpu, &mut cpus) };
        }
        Box::new(cpus)
    })
}

/// The number of CPUs that the process started with.
pub fn count() -> usize {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    if COUNT.load(Relaxed) == 0 {
        COUNT.store(size(at_start()), Relaxed);
    }
    COUNT.load(Relaxed)
}

/// As many of them as the cgroup's quota keeps busy, and the other MPI ranks on this machine leave.
pub fn within_quota() -> usize {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    // The standard library also counts the affinity of whoever asks, so a pinned caller has an unpinned thread ask.
    let ask = || {
        let quota = std::thread::available_parallelism().map_or(1, usize::from);
        COUNT.store(quota.min(count()).min(share_of_a_rank()), Relaxed);
    };
    if COUNT.load(Relaxed) == 0 {
        let _whole = Uncancellable::begin();
        // Counting comes first, since it may make OpenMP pin the caller.
        if count() <= size(&of_this_thread()) {
            ask();
        } else if spawn("tileblas", ask).is_ok() {
            wait_until(|| COUNT.load(Relaxed) != 0);
        }
    }
    COUNT.load(Relaxed).max(1)
}

fn share_of_a_rank() -> usize {
    crate::settings::get().local_ranks.map_or(usize::MAX, |ranks| (online() / ranks).max(1))
}

fn online() -> usize {
    // SAFETY: it only asks.
    unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) as usize }
}

pub fn size(cpus: &cpu_set_t) -> usize {
    // SAFETY: it only reads the set.
    unsafe { libc::CPU_COUNT(cpus) }.max(1) as usize
}
