//! Standing between a program and whoever started it, as if we were not there.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitCode, ExitStatus};
use std::ptr::null_mut;

/// Job control stops us along with the program.
const STOPS: [i32; 3] = [libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU];

/// Runs a program to its end, and passes on the signals that other processes send us.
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
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            let (number, program) = (libc::sigwaitinfo(&awaited, &mut signal), child.id() as libc::pid_t);
            // What the terminal sends, or the program sends to its group, has reached the program already.
            if number > 0 && signal.si_code <= libc::SI_USER && signal.si_pid() != program {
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
