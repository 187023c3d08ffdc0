//! Standing between a program and whoever started it, as if we were not there.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitCode, ExitStatus};
use std::ptr::null_mut;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::bystander::Bystander;

/// Job control stops us along with the program.
const STOPS: [i32; 3] = [libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU];

/// Gives the program the SIGPIPE that we were given. Rust ignores it before `main`, and resets it in children.
pub fn keep_sigpipe(command: &mut Command) {
    static GIVEN: AtomicUsize = AtomicUsize::new(libc::SIG_DFL);
    extern "C" fn remember() {
        // SAFETY: no handler is involved.
        GIVEN.store(unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) }, Relaxed);
    }
    #[used]
    #[unsafe(link_section = ".init_array")]
    static REMEMBER: extern "C" fn() = remember;

    // SAFETY: the child makes only a system call before `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGPIPE, GIVEN.load(Relaxed));
            Ok(())
        });
    }
}

/// Runs a program to its end, and passes on the signals that would otherwise miss it.
pub fn run(mut command: Command) -> io::Result<ExitStatus> {
    // SAFETY: the sets and the signal's record are plain data, and the child makes only system calls before `exec`.
    unsafe {
        let (mut awaited, mut before, mut signal) = (std::mem::zeroed(), std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&mut awaited);
        for stop in STOPS {
            libc::sigdelset(&mut awaited, stop);
        }
        libc::sigprocmask(libc::SIG_BLOCK, &awaited, &mut before);
        // While this is ignored, the program's status is thrown away.
        let on_child = libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        command.pre_exec(move || {
            // SIGKILL cannot be passed on.
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            libc::signal(libc::SIGCHLD, on_child);
            libc::sigprocmask(libc::SIG_SETMASK, &before, null_mut());
            Ok(())
        });
        let mut child = command.spawn()?;
        // Any earlier, and it could vouch for a signal that came before the program did.
        let mut bystander = Bystander::start();
        loop {
            if let Some(status) = child.try_wait()? {
                bystander.dismiss();
                return Ok(status);
            }
            let (number, program) = (libc::sigwaitinfo(&awaited, &mut signal), child.id() as libc::pid_t);
            let is_from_linux = signal.si_code > libc::SI_USER;
            if number < 0 || (number == libc::SIGCHLD && is_from_linux) {
                bystander.replace_if_killed();
                continue;
            }
            // A terminal's keys and its changes of size signal the group.
            let was_for_the_group = bystander.also_got(number).unwrap_or(is_from_linux);
            let has_arrived = was_for_the_group && libc::getpgid(program) == libc::getpgrp();
            if !has_arrived && signal.si_pid() != program {
                libc::kill(program, number);
            }
        }
    }
}

/// Gives the program's exit code, or dies of its signal.
pub fn end_like(status: ExitStatus) -> ExitCode {
    if let Some(number) = status.signal() {
        // SAFETY: these calls change only this process, which is about to end.
        unsafe {
            // A dump of ours would replace the program's.
            libc::prctl(libc::PR_SET_DUMPABLE, 0 as libc::c_ulong);
            libc::signal(number, libc::SIG_DFL);
            let mut only = std::mem::zeroed();
            libc::sigaddset(&mut only, number);
            libc::sigprocmask(libc::SIG_UNBLOCK, &only, null_mut());
            libc::raise(number);
        }
    }
    ExitCode::from(status.code().map_or(crate::FAILED, |code| code as u8))
}
