//! The workers. Each watches a mailbox of its own, so that starting a team contends for no cache line.

use std::ptr::{null, null_mut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU8, AtomicU32, AtomicUsize, fence};
use std::time::Duration;

use super::float_env::{self, Modes};
use super::{prepare_for_fork, spawn, spin_until, wait_until};

/// The largest team, the caller included.
pub const MAX_TEAM: usize = 256;
/// An idle worker spins in rounds, between which it offers its core to others.
const ROUND: Duration = Duration::from_micros(100);
/// Enough rounds to bridge the serial steps between a factorisation's calls, since a wake-up takes 50 µs or more.
const ROUNDS: usize = 5;
/// While a call is under way it waits longer. Were it to sleep then, it would come late to the next call too, which
/// would take the longer for it, and so on.
const ROUNDS_WHILE_BUSY: usize = 40;

const IDLE: u8 = 0;
const OFFERED: u8 = 1;
const RUNNING: u8 = 2;

/// Two cache lines wide, because neighbouring lines are fetched together.
#[repr(align(128))]
struct Mailbox {
    state: AtomicU8,
    asleep: AtomicBool,
    job: AtomicPtr<Job<'static>>,
}

struct Job<'a> {
    body: &'a (dyn Fn(usize) + Sync),
    modes: Modes,
    raised_flags: AtomicU32,
}

/// By member number. The first is the caller's, and unused.
static MAILBOXES: [Mailbox; MAX_TEAM] =
    [const { Mailbox { state: AtomicU8::new(IDLE), asleep: AtomicBool::new(false), job: AtomicPtr::new(null_mut()) } };
        MAX_TEAM];
/// Held by the one caller that has the workers.
static BUSY: AtomicBool = AtomicBool::new(false);
static WORKERS: AtomicUsize = AtomicUsize::new(0);
/// The futex on which all workers sleep, so that one system call wakes a whole team.
static BELL: AtomicU32 = AtomicU32::new(0);

pub fn is_busy() -> bool {
    BUSY.load(Relaxed)
}

/// In a forked child, which has none of the parent's threads.
pub fn forget_workers() {
    for mailbox in MAILBOXES.iter().take(WORKERS.swap(0, Relaxed) + 2) {
        mailbox.state.store(IDLE, Relaxed);
        mailbox.asleep.store(false, Relaxed);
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
    prepare_for_fork();
    let job = Job { body, modes: Modes::current(), raised_flags: AtomicU32::new(0) };
    let offer = (!BUSY.swap(true, Acquire)).then(|| Offer::new(&job, hire(size.min(MAX_TEAM) - 1)));
    body(0);
    if absentees == Absentees::Replaced {
        let mailboxes = offer.as_ref().map_or(&[][..], |offer| offer.mailboxes);
        (1..size).filter(|member| mailboxes.get(member - 1).is_none_or(Mailbox::withdraw)).for_each(body);
    }
}

impl Mailbox {
    /// Takes back an offer, unless the worker has arrived.
    fn withdraw(&self) -> bool {
        self.state.load(Relaxed) == OFFERED && self.state.compare_exchange(OFFERED, IDLE, Relaxed, Relaxed).is_ok()
    }
}

/// Starts workers until there are `wanted` or the system refuses, and returns how many of them exist.
fn hire(wanted: usize) -> usize {
    for member in WORKERS.load(Relaxed) + 1..=wanted {
        if spawn("tileblas", move || work(member)).is_err() {
            return member - 1;
        }
        WORKERS.store(member, Relaxed);
    }
    wanted
}

/// A job that workers may join. Dropping it waits for those that did, and frees the pool.
struct Offer<'a> {
    job: &'a Job<'a>,
    mailboxes: &'static [Mailbox],
}

impl<'a> Offer<'a> {
    fn new(job: &'a Job<'a>, workers: usize) -> Self {
        let mailboxes = &MAILBOXES[1..=workers];
        for mailbox in mailboxes {
            mailbox.job.store(std::ptr::from_ref(job).cast_mut().cast(), Relaxed);
            mailbox.state.store(OFFERED, Release);
        }
        // Either a worker on its way to sleep sees the offer, or we see that it sleeps.
        fence(SeqCst);
        let sleepers = (1..).zip(mailboxes).filter(|(_, mailbox)| mailbox.asleep.load(Relaxed));
        let tones = sleepers.fold(0, |tones, (member, mailbox)| {
            mailbox.asleep.store(false, Relaxed);
            tones | tone(member)
        });
        if tones != 0 {
            BELL.fetch_add(1, SeqCst);
            futex(libc::FUTEX_WAKE_BITSET, i32::MAX as u32, tones);
        }
        Self { job, mailboxes }
    }
}

impl Drop for Offer<'_> {
    fn drop(&mut self) {
        for mailbox in self.mailboxes {
            mailbox.withdraw();
        }
        wait_until(|| self.mailboxes.iter().all(|mailbox| mailbox.state.load(Acquire) == IDLE));
        float_env::raise(self.job.raised_flags.load(Relaxed));
        BUSY.store(false, Release);
    }
}

fn work(member: usize) {
    let mailbox = &MAILBOXES[member];
    let is_offered = || mailbox.state.load(Relaxed) == OFFERED;
    loop {
        if !linger(is_offered) {
            let rings = BELL.load(SeqCst);
            mailbox.asleep.store(true, Relaxed);
            fence(SeqCst);
            if !is_offered() {
                futex(libc::FUTEX_WAIT_BITSET, rings, tone(member));
            }
            mailbox.asleep.store(false, Relaxed);
        } else if mailbox.state.compare_exchange(OFFERED, RUNNING, Acquire, Relaxed).is_ok() {
            // SAFETY: the offer keeps the job alive until this mailbox is idle again.
            let job = unsafe { &*mailbox.job.load(Relaxed) };
            let flags = job.modes.run(&|| (job.body)(member));
            if flags & !job.raised_flags.load(Relaxed) != 0 {
                job.raised_flags.fetch_or(flags, Relaxed);
            }
            mailbox.state.store(IDLE, Release);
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

fn futex(operation: i32, value: u32, tones: u32) {
    let operation = operation | libc::FUTEX_PRIVATE_FLAG;
    // SAFETY: the word is a static, and these two operations take no timeout and no second word.
    unsafe { libc::syscall(libc::SYS_futex, BELL.as_ptr(), operation, value, null::<u8>(), null::<u8>(), tones) };
}
