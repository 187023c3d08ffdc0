//! `tileblas run`

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};

use crate::library::Library;
use crate::{say, supervise};

const NO_CALL: &str = "\
no BLAS call arrived. The likely reasons:
  - the program did no linear algebra, or only LAPACK calls that OpenBLAS or MKL serves from within
  - its BLAS is linked in statically, or opened and called by address, as Julia does
  - it is set-user-ID, or a wrapper cleared LD_PRELOAD";

pub fn run(library: &Library, words: &[OsString], quiet: bool) -> Result<ExitCode> {
    let path = library.path.to_string_lossy();
    ensure!(!path.contains([' ', ':']), "LD_PRELOAD cannot hold the space or colon in {path}");
    let mut command = Command::new(&words[0]);
    // Sanitizers and allocators that are preloaded already have to stay first.
    command.args(&words[1..]).env("LD_PRELOAD", appended("LD_PRELOAD", ":", &library.path));
    if quiet {
        return Ok(cannot_start(&words[0], &command.exec()));
    }

    let witness = anonymous_file()?;
    command.env("TILEBLAS_LOG", appended("TILEBLAS_LOG", ",", Path::new("summary")));
    command.env("TILEBLAS_WITNESS", format!("/proc/{}/fd/{}", std::process::id(), witness.as_raw_fd()));
    let status = match supervise::run(command) {
        Ok(status) => status,
        Err(error) => return Ok(cannot_start(&words[0], &error)),
    };
    if witness.metadata()?.len() == 0 {
        say(format_args!("{NO_CALL}"));
    }
    Ok(supervise::end_like(status))
}

/// The list in an environment variable, with one more item.
fn appended(variable: &str, separator: &str, item: &Path) -> OsString {
    let list = std::env::var_os(variable).filter(|list| !list.is_empty());
    list.into_iter().chain([item.into()]).collect::<Vec<_>>().join(separator.as_ref())
}

fn anonymous_file() -> io::Result<File> {
    // SAFETY: the name is a C string, and nothing else owns the new descriptor.
    unsafe {
        match libc::memfd_create(c"tileblas".as_ptr(), libc::MFD_CLOEXEC) {
            -1 => Err(io::Error::last_os_error()),
            descriptor => Ok(File::from_raw_fd(descriptor)),
        }
    }
}

/// The statuses are the shell's.
fn cannot_start(program: &OsString, error: &io::Error) -> ExitCode {
    say(format_args!("cannot run {}: {error}", program.display()));
    ExitCode::from(if error.kind() == ErrorKind::NotFound { 127 } else { 126 })
}
