//! The benchmark's end of a worker process.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use crate::system;
use crate::worker::protocol::{Channel, Reply, Setup};

/// A running worker. Dropping it kills it.
pub struct Process {
    /// What the library says of itself.
    pub description: String,
    child: Child,
    channel: Channel,
    /// Whether it is stopped between requests, so that its spinning threads cannot slow the next library.
    stops: bool,
}

impl Process {
    /// Starts a worker, and waits until its library is loaded and warm.
    pub fn start(setup: &Setup, stops: bool, timeout: Duration) -> Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(timeout))?;
        let child = Command::new(std::env::current_exe()?)
            .arg("--worker")
            .envs(setup.contender.environment.iter().cloned())
            .stdin(OwnedFd::from(theirs))
            .spawn()?;
        let mut process = Self { description: String::new(), child, channel: Channel::new(ours), stops };
        match process.ask(setup)? {
            Reply::Started(description) => process.description = description,
            reply => bail!("unexpected reply {reply:?}"),
        }
        Ok(process)
    }

    /// Sends a message and waits for the reply. After an error the worker is of no further use.
    pub fn ask(&mut self, message: &impl Serialize) -> Result<Reply> {
        self.set_stopped(false)?;
        self.channel.send(message)?;
        let reply = self.receive()?;
        self.set_stopped(true)?;
        match reply {
            Some(Reply::Failed(message)) => bail!(message),
            Some(reply) => Ok(reply),
            None => bail!("its process ended with {}", self.child.wait()?),
        }
    }

    /// Lets the worker exit by itself, which runs the library's exit handlers.
    pub fn finish(mut self) -> Result<()> {
        self.set_stopped(false)?;
        self.channel.close()?;
        self.receive()?;
        let status = self.child.wait()?;
        ensure!(status.success(), "its process ended with {status}");
        Ok(())
    }

    fn receive(&mut self) -> Result<Option<Reply>> {
        self.channel.receive().context("no reply came within --timeout")
    }

    fn set_stopped(&self, stopped: bool) -> Result<()> {
        if self.stops {
            system::set_stopped(&self.child, stopped)?;
        }
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if the process is already gone.
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
