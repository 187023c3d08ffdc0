//! Finding and loading the shared library.

use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

type Info = unsafe extern "C" fn(text: *mut c_char, size: usize) -> usize;

/// The library under this command's prefix, or else the name by which the dynamic loader looks for it.
pub fn installed() -> PathBuf {
    const NAME: &str = concat!("libtileblas.so.", env!("CARGO_PKG_VERSION_MAJOR"));
    let command = std::env::current_exe().unwrap_or_default();
    let directories = ["lib", "lib64", &format!("lib/{}-linux-gnu", std::env::consts::ARCH)];
    let in_prefix = |prefix: &Path| directories.map(|directory| prefix.join(directory).join(NAME));
    command.ancestors().nth(2).into_iter().flat_map(in_prefix).find(|path| path.exists()).unwrap_or(NAME.into())
}

pub struct Library {
    /// Absolute, so that it survives a change of directory.
    pub path: PathBuf,
    info: Info,
}

impl Library {
    pub fn open(name: &Path) -> Result<Self> {
        // SAFETY: loading tileblas starts nothing, and it is never unloaded. The symbol has the type in its header.
        let (info, file) = unsafe {
            let library = libloading::Library::new(name).context("cannot load the library (--library names it)")?;
            let info: Info = *library.get(b"tileblas_info").context("the library is not tileblas")?;
            let mut place = std::mem::zeroed();
            libc::dladdr(info as *const _, &mut place);
            (info, OsStr::from_bytes(CStr::from_ptr(place.dli_fname).to_bytes()))
        };
        Ok(Self { path: Path::new(file).canonicalize()?, info })
    }

    /// Lines of `name: value`.
    pub fn info(&self) -> Result<String> {
        let mut text = [0; 4096];
        // SAFETY: the size is that of the buffer.
        unsafe { (self.info)(text.as_mut_ptr().cast(), text.len()) };
        Ok(CStr::from_bytes_until_nul(&text)?.to_string_lossy().into())
    }
}
