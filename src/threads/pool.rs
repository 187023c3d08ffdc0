//! The workers. Each watches a mailbox of its own, so that starting a team contends for no cache line.

use std::ptr::{null, null_mut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU8, AtomicU32, fence};
use std::time::Duration;

use super::crowding::{self, Seat};
use super::float_env::{self, Modes};
use super::{spawn, spin_until};
use crate::process::{at_load, on_fork, read_clock};

/// The largest team, the caller included.
pub const MAX_TEAM: usize = 256;
/// An idle worker spins in rounds, between which it offers its core to others.
const ROUND: Duration = Duration::from_micros(100);
/// Enough rounds to bridge the serial steps between a factorisation's calls, since a wake-up takes 50 µs or more.
const ROUNDS: usize = 5;
/// How long a worker stays awake after a call.
pub const LINGERING: Duration = ROUND.saturating_mul(ROUNDS as u32);
/// While a call is under way it waits longer. Were it to sleep then, it would come late to the next call too, which
/// would take the longer for it, and so on.
const ROUNDS_WHILE_BUSY: usize = 40;
/// A worker that has slept this long ends, or it would outlive a main thread that calls `pthread_exit`.
const RETIRING_SECONDS: libc::time_t = 3;

const IDLE: u8 = 0;
const OFFERED: u8 = 1;
const RUNNING: u8 = 2;

const ABSENT: u8 = 0;
const ASLEEP: u8 = 1;
const AWAKE: u8 = 2;

/// Two cache lines wide, because neighbouring lines are fetched together.
#[repr(align(128))]
struct Mailbox {
    /// `IDLE`, `OFFERED` or `RUNNING`
    state: AtomicU8,
    /// `ABSENT`, `ASLEEP` or `AWAKE`
    worker: AtomicU8,
    job: AtomicPtr<Job<'static>>,
    seat: Seat,
}

struct Job<'a> {
    body: &'a (dyn Fn(usize) + Sync),
    modes: Modes,
    raised_flags: AtomicU32,
}

/// By member number. The first is the caller's, and unused.
static MAILBOXES: [Mailbox; MAX_TEAM] = [const {
    Mailbox {
        state: AtomicU8::new(IDLE),
        worker: AtomicU8::new(ABSENT),
        job: AtomicPtr::new(null_mut()),
        seat: Seat::new(),
    }
}; MAX_TEAM];
/// Whether any mailbox has been written. Clearing them all would cost every forked child eight page faults.
static IS_USED: AtomicBool = AtomicBool::new(false);
/// Held by the one caller that has the workers.
static BUSY: AtomicBool = AtomicBool::new(false);
/// The futex on which all workers sleep, so that one system call wakes a whole team.
static BELL: AtomicU32 = AtomicU32::new(0);

pub fn is_busy() -> bool {
    BUSY.load(Relaxed)
}

/// Whether a team would start at once, at least in part.
pub fn is_awake() -> bool {
    MAILBOXES[1].worker.load(Relaxed) == AWAKE
}

at_load!(on_fork(None, forget_workers));

/// In a forked child, which has none of the parent's threads.
extern "C" fn forget_workers() {
    if IS_USED.load(Relaxed) {
        for mailbox in &MAILBOXES {
            mailbox.state.store(IDLE, Relaxed);
            mailbox.worker.store(ABSENT, Relaxed);
        }
    }
    BUSY.store(false, Release);
}

/// What becomes of the members that have not arrived when the caller has done its own part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Absentees {
    Dropped,
    /// The caller runs their parts.
    Replaced,
}

/// See [`super::team`].
pub fn run(size: usize, body: &(dyn Fn(usize) + Sync), absentees: Absentees) {
    let job = Job { body, modes: Modes::current(), raised_flags: AtomicU32::new(0) };
    let offer = (!BUSY.swap(true, Acquire)).then(|| Offer::new(&job, size.min(MAX_TEAM) - 1));
    body(0);
    if absentees == Absentees::Replaced {
        let mailboxes = offer.as_ref().map_or(&[][..], |offer| offer.mailboxes);
        (1..size).filter(|member| mailboxes.get(member - 1).is_none_or(Mailbox::withdraw)).for_each(body);
    }
}

impl Mailbox {
    /// Takes back an offer, unless the worker has arrived.
    fn withdraw(&self) -> bool {
        let is_late =
            self.state.load(Relaxed) == OFFERED && self.state.compare_exchange(OFFERED, IDLE, Relaxed, Relaxed).is_ok();
        if is_late {
            self.seat.miss();
        }
        is_late
    }
}

/// A job that workers may join. Dropping it waits for those that did, and frees the pool.
struct Offer<'a> {
    job: &'a Job<'a>,
    mailboxes: &'static [Mailbox],
}

impl<'a> Offer<'a> {
    fn new(job: &'a Job<'a>, workers: usize) -> Self {
        if !IS_USED.load(Relaxed) {
            IS_USED.store(true, Relaxed);
        }
        let mailboxes = &MAILBOXES[1..=workers];
        for mailbox in mailboxes {
            mailbox.job.store(std::ptr::from_ref(job).cast_mut().cast(), Relaxed);
            mailbox.state.store(OFFERED, Release);
        }
        // Either a worker on its way to sleep sees the offer, or we see that it sleeps.
        fence(SeqCst);
        let (mut tones, mut is_refused) = (0, false);
        for (member, mailbox) in (1..).zip(mailboxes).filter(|(_, mailbox)| mailbox.worker.load(Relaxed) != AWAKE) {
            crowding::start_afresh();
            if mailbox.worker.swap(AWAKE, Relaxed) != ABSENT {
                tones |= tone(member);
            } else if is_refused || spawn("tileblas", move || work(member)).is_err() {
                is_refused = true;
                mailbox.worker.store(ABSENT, Relaxed);
            }
        }
        if tones != 0 {
            BELL.fetch_add(1, SeqCst);
            futex(libc::FUTEX_WAKE_BITSET, i32::MAX as u32, tones, None);
        }
        Self { job, mailboxes }
    }
}

impl Drop for Offer<'_> {
    fn drop(&mut self) {
        for mailbox in self.mailboxes {
            mailbox.withdraw();
        }
        crowding::await_team(
            self.mailboxes.iter(),
            |mailbox| &mailbox.seat,
            |mailbox| mailbox.state.load(Acquire) != IDLE,
        );
        crowding::relieve(self.mailboxes.iter().map(|mailbox| &mailbox.seat));
        float_env::raise(self.job.raised_flags.load(Relaxed));
        BUSY.store(false, Release);
    }
}

fn work(member: usize) {
    let mailbox = &MAILBOXES[member];
    mailbox.seat.occupy();
    let is_offered = || mailbox.state.load(Relaxed) == OFFERED;
    loop {
        if !linger(is_offered) {
            let rings = BELL.load(SeqCst);
            mailbox.worker.store(ASLEEP, Relaxed);
            fence(SeqCst);
            let is_unwanted = !is_offered() && sleep(rings, member);
            if is_unwanted && mailbox.worker.compare_exchange(ASLEEP, ABSENT, Relaxed, Relaxed).is_ok() {
                return;
            }
            mailbox.worker.store(AWAKE, Relaxed);
        } else if mailbox.state.compare_exchange(OFFERED, RUNNING, Acquire, Relaxed).is_ok() {
            // SAFETY: the offer keeps the job alive until this mailbox is idle again.
            let job = unsafe { &*mailbox.job.load(Relaxed) };
            let flags = job.modes.run(&|| (job.body)(member));
            if flags & !job.raised_flags.load(Relaxed) != 0 {
                job.raised_flags.fetch_or(flags, Relaxed);
            }
            mailbox.seat.attend();
            mailbox.state.store(IDLE, Release);
            mailbox.seat.leave();
        }
    }
}

/// Whether an offer comes before it is time to sleep.
fn linger(is_offered: impl Fn() -> bool) -> bool {
    let mut quiet_rounds = 0;
    for _ in 0..ROUNDS_WHILE_BUSY {
        if spin_until(ROUND, &is_offered) {
            return true;
        }
        quiet_rounds = if is_busy() { 0 } else { quiet_rounds + 1 };
        if quiet_rounds == ROUNDS {
            break;
        }
        std::thread::yield_now();
    }
    false
}

/// The bit by which the bell wakes this member and few others.
fn tone(member: usize) -> u32 {
    1 << (member % 32)
}

/// Waits for the bell, unless it has rung since it read `rings`. Returns whether it is time to retire.
fn sleep(rings: u32, member: usize) -> bool {
    let mut deadline = read_clock(libc::CLOCK_MONOTONIC);
    deadline.tv_sec += RETIRING_SECONDS;
    futex(libc::FUTEX_WAIT_BITSET, rings, tone(member), Some(&deadline)) < 0
        && std::io::Error::last_os_error().raw_os_error() == Some(libc::ETIMEDOUT)
}

fn futex(operation: i32, value: u32, tones: u32, deadline: Option<&libc::timespec>) -> libc::c_long {
    let (operation, deadline) = (operation | libc::FUTEX_PRIVATE_FLAG, deadline.map_or(null(), std::ptr::from_ref));
    // SAFETY: the word is a static, and these two operations take no second word.
    unsafe { libc::syscall(libc::SYS_futex, BELL.as_ptr(), operation, value, deadline, null::<u8>(), tones) }
}
