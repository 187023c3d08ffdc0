//! Moves a worker that lacks a core.
//!
//! When the cores have just been busy, Linux may wake two members of a team on one of them, and take several ticks of
//! its clock to part them. Until then one of the two misses every call. And a worker that loses its core to another
//! process in the middle of its part holds up the call for that process's whole turn.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64};
use std::time::Duration;

use libc::{CPU_CLR, CPU_ISSET, CPU_SET, cpu_set_t, pid_t};

use super::{cpus, spin_until, wait_until};
use crate::process::{keeping_errno, nanoseconds};

/// How long a team may be short of a core before anyone is moved. A wake-up takes less.
const PATIENCE: Duration = Duration::from_micros(200);
/// The next attempt waits this many times as long as the last one took. Where other processes have the cores, all fail.
const PAUSE: u64 = 30;
/// A worker whose clock stands still for this long has lost its core.
const GLANCE: Duration = Duration::from_micros(15);
/// A call that waits for more of them is long enough to bear another process's turn.
const GLANCES: usize = 200;
const NOWHERE: i32 = -1;

/// When to act, in nanoseconds of the monotonic clock. It is zero if the last team had a core for each member.
static DUE: AtomicU64 = AtomicU64::new(0);

/// A worker's whereabouts.
pub struct Seat {
    /// The last thread to have it, which may have ended.
    thread: AtomicI32,
    /// Where it did its part of the last call, or [`NOWHERE`].
    cpu: AtomicI32,
    /// The clock of the thread's running time, and the nanoseconds that the caller last read there.
    clock: AtomicI32,
    spent: AtomicU64,
    /// Whether it finishes its part on the caller's core.
    is_guest: AtomicBool,
}

impl Seat {
    pub const fn new() -> Self {
        Self {
            thread: AtomicI32::new(0),
            cpu: AtomicI32::new(NOWHERE),
            clock: AtomicI32::new(0),
            spent: AtomicU64::new(0),
            is_guest: AtomicBool::new(false),
        }
    }

    /// Makes it this thread's.
    pub fn occupy(&self) {
        let mut clock = libc::CLOCK_MONOTONIC;
        // SAFETY: both only ask.
        unsafe {
            libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock);
            self.thread.store(libc::syscall(libc::SYS_gettid) as pid_t, Relaxed);
        }
        // A clock that fails, or moves only in ticks, would make a running thread seem stalled.
        let is_fine = nanoseconds(clock) != nanoseconds(clock);
        self.clock.store(if is_fine { clock } else { libc::CLOCK_MONOTONIC }, Relaxed);
    }

    /// Records that this thread took part in a call.
    pub fn attend(&self) {
        self.cpu.store(current_cpu(), Relaxed);
    }

    /// Records that its thread did not.
    pub fn miss(&self) {
        self.cpu.store(NOWHERE, Relaxed);
    }

    /// Gives the core back, if this thread has had the caller's.
    pub fn leave(&self) {
        if self.is_guest.load(Relaxed) {
            self.is_guest.store(false, Relaxed);
            std::thread::yield_now();
        }
    }

    /// Whether its thread has not run since this was last asked.
    fn is_stalled(&self) -> bool {
        let spent = keeping_errno(|| nanoseconds(self.clock.load(Relaxed)));
        self.spent.swap(spent, Relaxed) == spent
    }

    /// Allows its thread only the CPUs that are `wanted`, which moves it if it is on another, and then all again.
    fn move_to(&self, wanted: impl Fn(usize) -> bool) {
        let thread = self.thread.load(Relaxed);
        // SAFETY: no signal is sent: it asks whether the thread is still one of this process's. The numbers are within
        // the sets, and the sizes are theirs. An empty set is refused, and changes nothing.
        keeping_errno(|| unsafe {
            if libc::syscall(libc::SYS_tgkill, libc::getpid(), thread, 0) != 0 {
                return;
            }
            let allowed = cpus::of_thread(thread);
            let mut narrowed = allowed;
            (0..libc::CPU_SETSIZE as usize).filter(|&cpu| !wanted(cpu)).for_each(|cpu| CPU_CLR(cpu, &mut narrowed));
            if libc::sched_setaffinity(thread, size_of_val(&narrowed), &narrowed) == 0 {
                libc::sched_setaffinity(thread, size_of_val(&allowed), &allowed);
            }
        });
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

/// Waits until none of the workers `is_working`, and lends the caller's core to any that has lost its own.
///
/// While they run it spins: were it to yield, a busy process on this core would take a whole turn.
pub fn await_team<W: Copy>(
    workers: impl Iterator<Item = W> + Clone,
    seat: impl Fn(W) -> &'static Seat,
    is_working: impl Fn(W) -> bool + Copy,
) {
    let is_done = || !workers.clone().any(is_working);
    for _ in 0..GLANCES {
        if spin_until(GLANCE, is_done) {
            return;
        }
        for worker in workers.clone().filter(|&worker| is_working(worker) && seat(worker).is_stalled()) {
            let (seat, here) = (seat(worker), current_cpu() as usize);
            seat.is_guest.store(true, Relaxed);
            seat.move_to(|cpu| cpu == here);
            std::thread::yield_now();
            // One that stalls here too is waiting for another.
            while is_working(worker) && !seat.is_stalled() {
                std::thread::yield_now();
            }
        }
    }
    wait_until(is_done);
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
    let now = nanoseconds(libc::CLOCK_MONOTONIC);
    if due == 0 {
        DUE.store(now + PATIENCE.as_nanos() as u64, Relaxed);
    } else if now >= due {
        // SAFETY: the numbers are within the set.
        survey(workers, |seat| seat.move_to(|cpu| unsafe { !CPU_ISSET(cpu, &taken) }));
        DUE.store(now + PATIENCE.as_nanos() as u64 + PAUSE * (nanoseconds(libc::CLOCK_MONOTONIC) - now), Relaxed);
    }
}

#[cfg(test)]
mod tests {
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
        let seats: Vec<_> = (0..)
            .zip(places)
            .map(|(id, cpu)| Seat { thread: AtomicI32::new(id), cpu: cpu.into(), ..Seat::new() })
            .collect();
        let mut crowded = Vec::new();
        let taken = survey(seats.iter(), |seat| crowded.push(seat.thread.load(Relaxed)));
        assert_eq!((crowded, cpus::size(&taken)), (vec![1, 2, 4], 3));
    }

    #[test]
    fn an_evicted_thread_moves_and_may_still_run_anywhere() {
        let (everywhere, (cpu, _)) = (cpus::of_this_thread(), stay());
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
                seat.move_to(|other| other != cpu as usize);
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

    #[test]
    fn a_worker_that_does_not_run_is_offered_the_callers_core() {
        static SEAT: Seat = Seat::new();
        let (is_seated, is_over) = (AtomicBool::new(false), AtomicBool::new(false));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                SEAT.occupy();
                is_seated.store(true, Relaxed);
                let patience = std::time::Instant::now() + Duration::from_secs(5);
                while !SEAT.is_guest.load(Relaxed) && std::time::Instant::now() < patience {
                    std::thread::sleep(Duration::from_millis(20));
                }
                is_over.store(true, Relaxed);
            });
            wait_until(|| is_seated.load(Relaxed));
            // On a busy machine the worker may not get to its first sleep so soon.
            wait_until(|| SEAT.is_stalled());
            await_team([()].into_iter(), |()| &SEAT, |()| !is_over.load(Relaxed));
            assert!(is_over.load(Relaxed) && SEAT.is_guest.load(Relaxed));
        });
    }
}
