//! The settings that a program can change while it runs, which then outrank the environment.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicUsize};

use super::Device;

/// Zero until it is set.
static THREADS: AtomicUsize = AtomicUsize::new(0);
/// No device's number until it is set.
static DEVICE: AtomicU8 = AtomicU8::new(u8::MAX);

thread_local!(static LOCAL_THREADS: Cell<Option<NonZeroUsize>> = const { Cell::new(None) });

/// The most threads that this thread's calls may use, unless that is left to the machine.
pub fn threads() -> Option<usize> {
    LOCAL_THREADS.get().or(NonZeroUsize::new(THREADS.load(Relaxed))).map(usize::from).or(super::get().threads)
}

pub fn set_threads(limit: Option<NonZeroUsize>) {
    THREADS.store(limit.map_or(0, usize::from), Relaxed);
}

pub fn replace_local_threads(limit: Option<NonZeroUsize>) -> Option<NonZeroUsize> {
    LOCAL_THREADS.replace(limit)
}

pub fn device() -> Device {
    Device::ALL.get(usize::from(DEVICE.load(Relaxed))).copied().unwrap_or(super::get().device)
}

pub fn set_device(device: Device) {
    DEVICE.store(device as u8, Relaxed);
}
