//! Moves a worker that shares a core with another member of its team.
//!
//! When the cores have just been busy, Linux may wake two threads on one of them, and take several ticks of its clock
//! to part them. Until then one of the two misses every call.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU64};
use std::time::Duration;

use libc::{CPU_CLR, CPU_ISSET, CPU_SET, cpu_set_t, pid_t};

use super::cpus;
use crate::process::{keeping_errno, read_clock};

/// How long a team may be short of a core before anyone is moved. A wake-up takes less.
const PATIENCE: Duration = Duration::from_micros(200);
/// The time until the next attempt. Where another process has the core, they all fail.
const PAUSE: Duration = Duration::from_millis(2);
const NOWHERE: i32 = -1;

/// When to act, in nanoseconds of the monotonic clock. It is zero if the last team had a core for each member.
static DUE: AtomicU64 = AtomicU64::new(0);

/// A worker's whereabouts.
pub struct Seat {
    /// The last thread to have it, which may have ended.
    thread: AtomicI32,
    /// Where it did its part of the last call, or [`NOWHERE`].
    cpu: AtomicI32,
}

impl Seat {
    pub const fn new() -> Self {
        Self { thread: AtomicI32::new(0), cpu: AtomicI32::new(NOWHERE) }
    }

    /// Makes it this thread's.
    pub fn occupy(&self) {
        // SAFETY: it only asks.
        self.thread.store(unsafe { libc::syscall(libc::SYS_gettid) } as pid_t, Relaxed);
    }

    /// Records that this thread took part in a call.
    pub fn attend(&self) {
        self.cpu.store(current_cpu(), Relaxed);
    }

    /// Records that its thread did not.
    pub fn miss(&self) {
        self.cpu.store(NOWHERE, Relaxed);
    }
}

fn current_cpu() -> i32 {
    // SAFETY: it only asks. A failure gives `NOWHERE`.
    unsafe { libc::sched_getcpu() }
}

/// Adds a CPU to the set, and says whether it is new there.
fn claim(taken: &mut cpu_set_t, cpu: i32) -> bool {
    let cpu = cpu as usize;
    // SAFETY: the number is within the set.
    cpu < libc::CPU_SETSIZE as usize && unsafe { (!CPU_ISSET(cpu, taken), CPU_SET(cpu, taken)).0 }
}

/// The CPUs of the caller and of the workers that had one to themselves. `visit` is given each other worker.
fn survey<'a>(workers: impl Iterator<Item = &'a Seat>, mut visit: impl FnMut(&Seat)) -> cpu_set_t {
    let mut taken = cpus::none();
    claim(&mut taken, current_cpu());
    workers.filter(|seat| !claim(&mut taken, seat.cpu.load(Relaxed))).for_each(&mut visit);
    taken
}

/// For a call that has to wake or start a worker, which is late through no crowding.
pub fn start_afresh() {
    DUE.store(0, Relaxed);
}

/// Looks at a team whose call has just ended.
pub fn relieve<'a>(workers: impl Iterator<Item = &'a Seat> + Clone) {
    let (mut is_crowded, due) = (false, DUE.load(Relaxed));
    let taken = survey(workers.clone(), |_| is_crowded = true);
    if !is_crowded {
        return if due != 0 {
            DUE.store(0, Relaxed)
        };
    }
    let now = read_clock(libc::CLOCK_MONOTONIC);
    let now = Duration::new(now.tv_sec as u64, now.tv_nsec as u32);
    if due == 0 {
        DUE.store((now + PATIENCE).as_nanos() as u64, Relaxed);
    } else if now.as_nanos() as u64 >= due {
        keeping_errno(|| survey(workers, |seat| evict(seat.thread.load(Relaxed), &taken)));
        DUE.store((now + PAUSE).as_nanos() as u64, Relaxed);
    }
}

/// Forbids a thread the CPUs that are taken, which moves it if it is on one, and allows them again.
fn evict(thread: pid_t, taken: &cpu_set_t) {
    // SAFETY: no signal is sent. It asks whether the thread is still one of this process's.
    if unsafe { libc::syscall(libc::SYS_tgkill, libc::getpid(), thread, 0) } != 0 {
        return;
    }
    let allowed = cpus::of_thread(thread);
    let mut free = allowed;
    // SAFETY: the numbers are within the sets, and the sizes are theirs. An empty set is refused, and changes nothing.
    unsafe {
        (0..libc::CPU_SETSIZE as usize).filter(|&cpu| CPU_ISSET(cpu, taken)).for_each(|cpu| CPU_CLR(cpu, &mut free));
        if libc::sched_setaffinity(thread, size_of_val(&free), &free) == 0 {
            libc::sched_setaffinity(thread, size_of_val(&allowed), &allowed);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;

    fn pin_to(cpus: &cpu_set_t) {
        // SAFETY: the size is the set's.
        assert_eq!(unsafe { libc::sched_setaffinity(0, size_of_val(cpus), cpus) }, 0);
    }

    /// Pins this thread to the CPU that it is on.
    fn stay() -> (i32, cpu_set_t) {
        let (cpu, mut here) = (current_cpu(), cpus::none());
        claim(&mut here, cpu);
        pin_to(&here);
        (cpu, here)
    }

    #[test]
    fn only_absent_workers_and_second_ones_on_a_cpu_count_as_crowded() {
        let (caller, _) = stay();
        let places = [caller + 1, NOWHERE, caller, caller + 2, caller + 1];
        let seats: Vec<_> =
            (0..).zip(places).map(|(id, cpu)| Seat { thread: AtomicI32::new(id), cpu: cpu.into() }).collect();
        let mut crowded = Vec::new();
        let taken = survey(seats.iter(), |seat| crowded.push(seat.thread.load(Relaxed)));
        assert_eq!((crowded, cpus::size(&taken)), (vec![1, 2, 4], 3));
    }

    #[test]
    fn an_evicted_thread_moves_and_may_still_run_anywhere() {
        let (everywhere, (cpu, here)) = (cpus::of_this_thread(), stay());
        if cpus::size(&everywhere) == 1 {
            return eprintln!("skipped: there is one CPU");
        }
        // The scheduler may move it back at once, but hardly every time.
        let moves = (0..20).filter(|_| {
            let (seat, is_over) = (Seat::new(), AtomicBool::new(false));
            std::thread::scope(|scope| {
                scope.spawn(|| {
                    pin_to(&everywhere);
                    seat.occupy();
                    while !is_over.load(Relaxed) {
                        std::thread::yield_now();
                    }
                });
                while seat.thread.load(Relaxed) == 0 {
                    std::thread::yield_now();
                }
                let thread = seat.thread.load(Relaxed);
                evict(thread, &here);
                let status = std::fs::read_to_string(format!("/proc/self/task/{thread}/stat"));
                let allowed = cpus::of_thread(thread);
                is_over.store(true, Relaxed);
                assert_eq!(cpus::size(&allowed), cpus::size(&everywhere));
                // The processor is the 37th field after the name.
                status.unwrap().rsplit(") ").next().unwrap().split(' ').nth(36).unwrap() != cpu.to_string()
            })
        });
        assert!(moves.count() > 10);
    }
}
