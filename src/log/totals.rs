//! The sums of the calls to each routine, in memory that processes can share. The `tileblas` command includes this file.
//!
//! There is no lock, so a process may die at any moment and leave its calls counted.

use std::ffi::CStr;
use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::os::fd::AsRawFd;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU64};
use std::time::Duration;

/// The name of the command's anonymous file. A change of the layout takes a new one.
pub const FILE_NAME: &CStr = c"tileblas-totals-1";

/// Room for every routine on every route.
const ROWS: usize = 1024;

/// A hash table, which is empty when it is all zeros.
#[repr(C)]
pub struct Totals {
    rows: [Row; ROWS],
    is_closed: AtomicU8,
}

#[repr(C)]
struct Row {
    key: AtomicU64,
    calls: AtomicU64,
    nanoseconds: AtomicU64,
    /// The bits of an `f64`.
    flops: AtomicU64,
    routine: Word,
    route: Word,
}

/// ASCII, padded with zeros.
#[repr(C)]
struct Word([AtomicU8; 16]);

impl Word {
    fn write(&self, text: &str) {
        self.0.iter().zip(text.bytes()).for_each(|(place, byte)| place.store(byte, Relaxed));
    }

    fn read(&self) -> String {
        self.0.iter().map(|byte| byte.load(Relaxed)).take_while(|&byte| byte != 0).map(char::from).collect()
    }
}

impl Totals {
    /// Those in a file of their size, or new ones.
    pub fn map(file: Option<&File>) -> io::Result<&'static Self> {
        let (kind, descriptor) = file.map_or((libc::MAP_ANONYMOUS, -1), |file| (0, file.as_raw_fd()));
        let (size, access) = (size_of::<Self>(), libc::PROT_READ | libc::PROT_WRITE);
        // SAFETY: any bytes are valid atomics, and the mapping is never removed.
        unsafe {
            match libc::mmap(std::ptr::null_mut(), size, access, libc::MAP_SHARED | kind, descriptor, 0) {
                libc::MAP_FAILED => Err(io::Error::last_os_error()),
                address => Ok(&*address.cast()),
            }
        }
    }

    pub fn add(&self, routine: &str, route: &str, time: Duration, flops: f64) {
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one((routine, route)).max(1);
        let claim = |row: &&Row| row.key.compare_exchange(0, key, Relaxed, Relaxed).err().is_none_or(|own| own == key);
        let Some(row) = (0..ROWS).map(|step| &self.rows[(key as usize % ROWS + step) % ROWS]).find(claim) else {
            return;
        };
        // Whoever claimed the row may have died before naming it.
        if row.calls.load(Acquire) == 0 {
            row.routine.write(routine);
            row.route.write(route);
        }
        row.nanoseconds.fetch_add(time.as_nanos() as u64, Relaxed);
        let _ = row.flops.fetch_update(Relaxed, Relaxed, |bits| Some((f64::from_bits(bits) + flops).to_bits()));
        row.calls.fetch_add(1, Release);
    }

    /// Whether anybody will still read what is added.
    pub fn is_open(&self) -> bool {
        self.is_closed.load(Relaxed) == 0
    }

    /// Gives the table as one message, whose first line lacks the prefix, or `None` if there has been no call.
    pub fn close(&self) -> Option<String> {
        self.is_closed.store(1, Relaxed);
        let line = |row: &Row| {
            let calls = Some(row.calls.load(Acquire)).filter(|&calls| calls > 0)?;
            let time = Duration::from_nanos(row.nanoseconds.load(Relaxed));
            let (seconds, rate) = (time.as_secs_f64(), gigaflops(f64::from_bits(row.flops.load(Relaxed)), time));
            let (routine, route) = (row.routine.read(), row.route.read());
            Some(format!("\ntileblas: {routine:<12} {route:<8} {calls:>10} {seconds:>12.6} {rate:>10.1}"))
        };
        let mut lines: Vec<String> = self.rows.iter().filter_map(line).collect();
        lines.sort();
        let heading = format!("{:<12} {:<8} {:>10} {:>12} {:>10}", "routine", "route", "calls", "seconds", "GFLOP/s");
        (!lines.is_empty()).then(|| heading + &lines.concat())
    }
}

pub fn gigaflops(flops: f64, time: Duration) -> f64 {
    flops / time.as_nanos().max(1) as f64
}
