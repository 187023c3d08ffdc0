//! What the benchmark and its workers say to each other: a `Setup`, then `Request`s, each answered by a `Reply`.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::contender::Contender;

/// What a worker loads and allocates.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub contender: Contender,
    /// The bytes that each operand needs at most.
    pub capacity: Vec<usize>,
    pub huge_pages: bool,
    /// Whether the operands are registered with CUDA.
    pub pinned: bool,
    /// The one core to run on.
    pub core: Option<usize>,
}

/// A task for a worker.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Call a case once on fresh data, and check the result.
    Check(String),
    /// Repeat the case that was last checked for about so many seconds.
    Time(f64),
    /// Call a case once, and nothing more.
    CallOnce(String),
}

/// A worker's answer.
#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The library is loaded; this describes it.
    Started(String),
    Checked(Checked),
    /// Seconds per call.
    Timed(f64),
    /// The library has no such routine, or no such variant of it.
    Unsupported,
    Failed(String),
}

/// The outcome of a checked call.
#[derive(Debug, Serialize, Deserialize)]
pub struct Checked {
    pub seconds: f64,
    /// The worst componentwise error, in units of the roundoff.
    pub error: f64,
    pub is_right: bool,
}

/// Lines of JSON over a socket, which leaves standard output to whatever the library prints.
pub struct Channel(BufReader<UnixStream>);

impl Channel {
    /// Takes one end of a socket pair.
    pub fn new(socket: UnixStream) -> Self {
        Self(BufReader::new(socket))
    }

    /// Writes one message.
    pub fn send(&mut self, message: &impl Serialize) -> Result<()> {
        Ok(self.0.get_mut().write_all((serde_json::to_string(message)? + "\n").as_bytes())?)
    }

    /// The next message, unless the other end has closed.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let mut line = String::new();
        Ok(if self.0.read_line(&mut line)? == 0 { None } else { Some(serde_json::from_str(&line)?) })
    }

    /// Tells the other end that nothing more will be sent.
    pub fn close(&self) -> Result<()> {
        Ok(self.0.get_ref().shutdown(std::net::Shutdown::Write)?)
    }
}
