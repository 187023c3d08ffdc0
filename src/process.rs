//! State that a forked child starts afresh.

use std::marker::PhantomData;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A value behind a lock, of which each process has its own: the parent's lock may have been held across the `fork`.
///
/// Each use costs a system call. Values are never dropped.
pub struct PerProcess<T> {
    current: AtomicPtr<(u32, Mutex<T>)>,
    owns: PhantomData<Mutex<T>>,
}

impl<T: Default> PerProcess<T> {
    pub const fn new() -> Self {
        Self { current: AtomicPtr::new(std::ptr::null_mut()), owns: PhantomData }
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        let process = std::process::id();
        loop {
            let current = self.current.load(Acquire);
            // SAFETY: every pointer stored here is a leaked box.
            match unsafe { current.as_ref() } {
                Some((owner, value)) if *owner == process => {
                    return value.lock().unwrap_or_else(PoisonError::into_inner);
                }
                _ => {
                    let fresh = Box::into_raw(Box::new((process, Mutex::default())));
                    // The loser of a race leaks one empty value, and takes the winner's.
                    let _ = self.current.compare_exchange(current, fresh, AcqRel, Acquire);
                }
            }
        }
    }
}
