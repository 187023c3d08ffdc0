//! `tileblas run`

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};

use crate::library::Library;
use crate::totals::{self, Totals};
use crate::{say, supervise};

const NO_CALL: &str = "\
no BLAS call arrived. The likely reasons:
  - the program did no linear algebra, or only LAPACK calls that OpenBLAS or MKL serves from within
  - its BLAS is linked in statically, or opened and called by address, as Julia does
  - it is set-user-ID, or a wrapper cleared LD_PRELOAD
  - it ran as another user, in a container or on another machine, and has printed a table of its own";

pub fn run(library: &Library, words: &[OsString], quiet: bool) -> Result<ExitCode> {
    let path = library.path.to_string_lossy();
    ensure!(!path.contains([' ', ':']), "LD_PRELOAD cannot hold the space or colon in {path}");
    let mut command = Command::new(&words[0]);
    // Sanitizers and allocators that are preloaded already have to stay first.
    let earlier = std::env::var_os("LD_PRELOAD").filter(|list| !list.is_empty());
    let preloads: Vec<_> = earlier.into_iter().chain([library.path.clone().into()]).collect();
    command.args(&words[1..]).env("LD_PRELOAD", preloads.join(":".as_ref()));
    supervise::keep_sigpipe(&mut command);
    if quiet {
        return Ok(cannot_start(&words[0], &command.exec()));
    }

    let file = anonymous_file()?;
    file.set_len(size_of::<Totals>() as u64)?;
    let totals = Totals::map(Some(&file))?;
    command.env("TILEBLAS_TOTALS", format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()));
    let status = match supervise::run(command) {
        Ok(status) => status,
        Err(error) => return Ok(cannot_start(&words[0], &error)),
    };
    say(format_args!("{}", totals.close().as_deref().unwrap_or(NO_CALL)));
    Ok(supervise::end_like(status))
}

fn anonymous_file() -> io::Result<File> {
    // SAFETY: the name is a C string, and nothing else owns the new descriptor.
    unsafe {
        match libc::memfd_create(totals::FILE_NAME.as_ptr(), libc::MFD_CLOEXEC) {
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
