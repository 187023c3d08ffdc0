//! Living in somebody else's process: its loader, its `fork`, its `pthread_cancel`, its `errno` and its clocks.

use std::marker::PhantomData;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Evaluates an expression when the library is loaded.
///
/// It belongs in the module whose statics it serves, since a linker takes only the parts of an archive that are used.
#[doc(hidden)]
#[macro_export]
macro_rules! at_load {
    ($action:expr) => {
        const _: () = {
            extern "C" fn act() {
                $action;
            }
            #[used]
            #[unsafe(link_section = ".init_array")]
            static ACT: extern "C" fn() = act;
        };
    };
}
pub(crate) use at_load;

/// Registers handlers for `fork`, which must neither lock nor allocate.
///
/// Do it [`at_load`]. A fork that has begun ignores a new handler, and with older glibc keeps its caller waiting.
pub fn on_fork(before_and_after: Option<(extern "C" fn(), extern "C" fn())>, in_child: extern "C" fn()) {
    let (before, after) = before_and_after.map(|(before, after)| (before as _, after as _)).unzip();
    // SAFETY: glibc forgets the handlers if their code is unloaded.
    unsafe { libc::pthread_atfork(before, after, Some(in_child)) };
}

/// A value behind a lock, of which each process has its own: the parent's lock may have been held across the `fork`.
///
/// Each use costs a system call. Values are never dropped.
pub struct PerProcess<T> {
    current: AtomicPtr<(u32, Mutex<T>)>,
    owns: PhantomData<Mutex<T>>,
}

impl<T: Default> PerProcess<T> {
    pub const fn new() -> Self {
        Self { current: AtomicPtr::new(std::ptr::null_mut()), owns: PhantomData }
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        let process = std::process::id();
        loop {
            let current = self.current.load(Acquire);
            // SAFETY: every pointer stored here is a leaked box.
            match unsafe { current.as_ref() } {
                Some((owner, value)) if *owner == process => {
                    return value.lock().unwrap_or_else(PoisonError::into_inner);
                }
                _ => {
                    let fresh = Box::into_raw(Box::new((process, Mutex::default())));
                    // The loser of a race leaks one empty value, and takes the winner's.
                    let _ = self.current.compare_exchange(current, fresh, AcqRel, Acquire);
                }
            }
        }
    }
}

/// Runs system calls that may fail, and leaves the program its `errno`.
pub fn keeping_errno<R>(calls: impl FnOnce() -> R) -> R {
    // SAFETY: it is this thread's own.
    unsafe {
        let before = *libc::__errno_location();
        let result = calls();
        *libc::__errno_location() = before;
        result
    }
}

/// The time on one of the system's clocks.
#[inline(always)]
pub fn read_clock(clock: libc::clockid_t) -> libc::timespec {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes to `now` alone.
    unsafe { libc::clock_gettime(clock, &mut now) };
    now
}

/// The same, as one number.
pub fn nanoseconds(clock: libc::clockid_t) -> u64 {
    let time = read_clock(clock);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// Defers `pthread_cancel` for as long as it lives. Its unwinding would abort the process.
pub struct Uncancellable(libc::c_int);

unsafe extern "C" {
    fn pthread_setcancelstate(state: libc::c_int, before: *mut libc::c_int) -> libc::c_int;
}

impl Uncancellable {
    pub fn begin() -> Self {
        const PTHREAD_CANCEL_DISABLE: libc::c_int = 1;
        let mut before = 0;
        // SAFETY: it concerns this thread alone.
        unsafe { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &mut before) };
        Self(before)
    }
}

impl Drop for Uncancellable {
    fn drop(&mut self) {
        // SAFETY: as above.
        unsafe { pthread_setcancelstate(self.0, &mut 0) };
    }
}
