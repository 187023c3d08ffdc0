//! Telling a signal to our process group, which has reached the program too, from one to us alone.
//!
//! Linux does not say which it was. So an idle process stands in the group, and we ask whether it got the signal.

use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

/// Its whole command line, which `pkill -f tileblas` must not match.
pub const NAME: &str = "signal-bystander";

pub struct Bystander {
    process: Child,
    channel: UnixStream,
}

impl Bystander {
    /// It inherits the caller's mask, so the signals in question must be blocked.
    pub fn start() -> io::Result<Self> {
        let (channel, theirs) = UnixStream::pair()?;
        let theirs = OwnedFd::from(theirs);
        let process = Command::new("/proc/self/exe").arg0(NAME).stdin(theirs.try_clone()?).stdout(theirs).spawn()?;
        Ok(Self { process, channel })
    }

    /// Whether it got a signal that we have just got. Linux signals the younger members of a group first.
    pub fn also_got(&mut self, number: i32) -> bool {
        let (question, mut answer) = ([number as u8], [0]);
        // SAFETY: the process is our child and has not been waited for, and the question is one byte long.
        unsafe {
            // The group may have been stopped, and only we continued. This spoils the answer for SIGCONT itself.
            libc::kill(self.process.id() as libc::pid_t, libc::SIGCONT);
            libc::send(self.channel.as_raw_fd(), question.as_ptr().cast(), 1, libc::MSG_NOSIGNAL);
        }
        self.channel.read_exact(&mut answer).is_ok() && answer == [1] && number != libc::SIGCONT
    }
}

impl Drop for Bystander {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// The bystander's whole life.
pub fn answer_questions() -> io::Result<()> {
    for number in io::stdin().lock().bytes() {
        // SAFETY: the set and the time, which is zero, are plain data.
        let was_pending = unsafe {
            let mut only = std::mem::zeroed();
            libc::sigaddset(&mut only, number?.into());
            libc::sigtimedwait(&only, std::ptr::null_mut(), &std::mem::zeroed()) > 0
        };
        io::stdout().write_all(&[was_pending.into()])?;
        io::stdout().flush()?;
    }
    Ok(())
}
