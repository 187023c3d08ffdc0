//! Telling a signal to our process group, which has reached the program too, from one to us alone.
//!
//! Linux does not say which it was. So an idle process stands in the group, and we see whether the signal killed it.
//! It is `cat`, since a copy of ourselves would also get what `killall` and `pidof` mean for us.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};

/// The usual signals that kill without a core dump. Linux hands us each of them before a SIGCHLD.
const WATCHED: [i32; 6] = [libc::SIGHUP, libc::SIGINT, libc::SIGUSR1, libc::SIGUSR2, libc::SIGALRM, libc::SIGTERM];

pub struct Bystander(Option<Child>);

impl Bystander {
    pub fn start() -> Self {
        let mut command = Command::new("/bin/cat");
        command.env_clear().stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // SAFETY: the set is plain data, and the child makes only system calls before `exec`.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
                let mut blocked = std::mem::zeroed();
                libc::sigfillset(&mut blocked);
                for number in WATCHED {
                    libc::signal(number, libc::SIG_DFL);
                    libc::sigdelset(&mut blocked, number);
                }
                libc::sigprocmask(libc::SIG_SETMASK, &blocked, std::ptr::null_mut());
                Ok(())
            });
        }
        Self(command.spawn().ok())
    }

    /// Whether it too got a signal that we have just got, if it can tell. Linux signals younger members first.
    pub fn also_got(&mut self, number: i32) -> Option<bool> {
        if !WATCHED.contains(&number) {
            return None;
        }
        std::mem::replace(self, Self::start()).dismiss().map(|status| status.signal() == Some(number))
    }

    /// Replaces it if it was killed alone, or it would vouch for a later signal.
    pub fn replace_if_killed(&mut self) {
        let status = self.0.as_mut().and_then(|process| process.try_wait().ok()?);
        if status.is_some_and(|status| status.signal().is_some()) {
            *self = Self::start();
        }
    }

    /// Ends its input, and waits for it.
    pub fn dismiss(self) -> Option<ExitStatus> {
        let mut process = self.0?;
        if process.try_wait().ok()?.is_none() {
            // SAFETY: it is our child, and has not been waited for. It may have been stopped with the group.
            unsafe { libc::kill(process.id() as libc::pid_t, libc::SIGCONT) };
        }
        process.wait().ok()
    }
}
