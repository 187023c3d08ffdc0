//! Safe wrappers of the Linux calls that the standard library lacks.

use std::fs::File;
use std::io;
use std::os::fd::FromRawFd;
use std::process::Child;

fn check(status: libc::c_int) -> io::Result<libc::c_int> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(status) }
}

/// How many cores this thread may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The core that this thread is on.
pub fn current_core() -> io::Result<usize> {
    // SAFETY: the call has no preconditions.
    check(unsafe { libc::sched_getcpu() }).map(|core| core as usize)
}

/// Confines this thread, and those that it starts, to one core.
pub fn pin_to(core: usize) -> io::Result<()> {
    // SAFETY: all zeros is the empty set, and the size passed is the set's own.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::CPU_SET(core, &mut set);
        check(libc::sched_setaffinity(0, size_of_val(&set), &set)).map(drop)
    }
}

/// Has this process killed when its parent ends, even if it is stopped or stuck in a library.
pub fn die_with_parent() -> io::Result<()> {
    // SAFETY: this request takes one integer.
    check(unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) }).map(drop)
}

/// An empty file in memory, which stays open in child processes.
pub fn inherited_file() -> io::Result<File> {
    // SAFETY: the name is terminated, and nothing else owns the new descriptor.
    unsafe { check(libc::memfd_create(c"tileblas-bench".as_ptr(), 0)).map(|file| File::from_raw_fd(file)) }
}

/// Stops or resumes all the threads of a child that has not been waited for.
pub fn set_stopped(child: &Child, stopped: bool) -> io::Result<()> {
    // SAFETY: the call touches no memory.
    check(unsafe { libc::kill(child.id() as libc::pid_t, if stopped { libc::SIGSTOP } else { libc::SIGCONT }) })
        .map(drop)
}
