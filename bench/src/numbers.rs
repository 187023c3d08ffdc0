//! The random numbers of the BLAS suites: a table that tileblas's fills draw, and that every worker reads.
//!
//! A process of its own draws it. So no peer shares a process with tileblas, and a timed tileblas has made no call
//! that a program's would not have.

use std::ffi::c_int;
use std::io::Write;
use std::os::fd::{IntoRawFd, RawFd};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use memmap2::Mmap;

use crate::blas::Data;
use crate::symbols::{COLUMNS, Symbols, call};
use crate::system;

/// Data repeats after this many numbers, so filling is copying. Being prime, it lines up with no tile or stride.
pub const PERIOD: usize = 32749;
/// A call has at most this many arrays, and each has a period of its own.
pub const SLOTS: usize = 3;

/// Has `library` draw the table into a file in memory, which the processes started after this inherit.
pub fn share(library: &Path) -> Result<RawFd> {
    let file = system::inherited_file()?;
    let mut drawer = Command::new(std::env::current_exe()?);
    drawer.args(["--draw", "--library"]).arg(library).env_remove("TILEBLAS_LOG").stdout(file.try_clone()?);
    ensure!(drawer.status()?.success(), "{} drew no numbers", library.display());
    Ok(file.into_raw_fd())
}

/// Writes the table to standard output, in the order in which `period` reads it.
pub fn draw(library: &Path) -> Result<()> {
    let library = Symbols::load(library)?;
    let fill = |rule: &str, [x, y]: [f64; 2], seed: u64| {
        let (name, mut numbers) = (format!("tileblas_dfill_{rule}"), vec![0.0f64; PERIOD * SLOTS]);
        call!(library, name, (PERIOD as c_int, SLOTS as c_int, x, y, seed, -1i32, numbers.as_mut_ptr(), &COLUMNS) -> ());
        anyhow::Ok(numbers)
    };
    let (uniform, normal) = (fill("uniform", [-1.0, 1.0], 1)?, fill("gaussian", [0.0, 1.0], 2)?);
    let (positive, exponents) = (fill("uniform", [0.0, 1.0], 3)?, fill("uniform", [-20.0, 20.0], 4)?);
    let wide = uniform.iter().zip(exponents).map(|(x, exponent)| x * exponent.exp2()).collect();
    let table: Vec<u8> = [uniform, normal, positive, wide].into_iter().flatten().flat_map(f64::to_ne_bytes).collect();
    let mut output = std::io::stdout();
    output.write_all(&table)?;
    Ok(output.flush()?)
}

/// The table that `share` made. Only the pages that are read cost any time.
pub fn map(file: RawFd) -> Result<Mmap> {
    // SAFETY: the file's one writer has ended.
    Ok(unsafe { Mmap::map(file) }?)
}

/// The `PERIOD` numbers that the array with this number repeats.
pub fn period(table: &[u8], data: Data, slot: usize) -> impl Iterator<Item = f64> + Clone {
    let section = match data {
        Data::Uniform => 0,
        Data::Normal => 1,
        Data::Positive | Data::Cancelling => 2,
        Data::Wide => 3,
    };
    table.as_chunks().0[(section * SLOTS + slot) * PERIOD..][..PERIOD].iter().copied().map(f64::from_ne_bytes)
}
