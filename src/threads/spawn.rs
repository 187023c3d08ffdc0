//! Starting a thread inside somebody else's program.

use std::ffi::{CString, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use super::cpus;

/// Signals that a thread brings on itself. Blocking them would bypass the program's handlers.
const SYNCHRONOUS: [i32; 6] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP, libc::SIGSYS];

struct Start {
    name: CString,
    body: Box<dyn FnOnce() + Send>,
}

/// Runs `body` on a detached thread, with asynchronous signals blocked, on the CPUs that the process started with.
///
/// Unlike `std::thread` it uses no thread-local state and no lock, so it works in destructors and after `fork`.
/// A panic in `body` aborts.
pub fn spawn(name: &str, body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let start = Box::into_raw(Box::new(Start { name: CString::new(name)?, body: Box::new(body) }));
    let status = with_signals_blocked(|| match create(start, Some(cpus::at_start())) {
        // The process has since been confined to other CPUs, or may not choose.
        libc::EINVAL | libc::EPERM => create(start, None),
        status => status,
    });
    if status == 0 {
        return Ok(());
    }
    // SAFETY: no thread took the box.
    drop(unsafe { Box::from_raw(start) });
    Err(io::Error::from_raw_os_error(status))
}

/// A new thread inherits its creator's mask, and has no earlier moment to set its own.
fn with_signals_blocked(create: impl FnOnce() -> i32) -> i32 {
    let (mut blocked, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: each set is filled before it is read.
    unsafe {
        libc::sigfillset(blocked.as_mut_ptr());
        for signal in SYNCHRONOUS {
            libc::sigdelset(blocked.as_mut_ptr(), signal);
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, blocked.as_ptr(), before.as_mut_ptr());
        let status = create();
        libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), null_mut());
        status
    }
}

fn create(start: *mut Start, cpus: Option<&libc::cpu_set_t>) -> i32 {
    extern "C" fn run(start: *mut c_void) -> *mut c_void {
        // SAFETY: `spawn` handed this thread the box.
        let Start { name, body } = *unsafe { Box::from_raw(start.cast::<Start>()) };
        // SAFETY: the name is a C string, which the kernel truncates.
        unsafe { libc::prctl(libc::PR_SET_NAME, name.as_ptr()) };
        body();
        null_mut()
    }
    let (mut thread, mut attributes) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    let attributes = attributes.as_mut_ptr();
    // SAFETY: the attributes are initialised first and destroyed last.
    unsafe {
        libc::pthread_attr_init(attributes);
        libc::pthread_attr_setdetachstate(attributes, libc::PTHREAD_CREATE_DETACHED);
        if let Some(cpus) = cpus {
            libc::pthread_attr_setaffinity_np(attributes, size_of_val(cpus), cpus);
        }
        let status = libc::pthread_create(thread.as_mut_ptr(), attributes, run, start.cast());
        libc::pthread_attr_destroy(attributes);
        status
    }
}
