//! The loaded objects. Every walk over them goes through here, so that a forked child knows of any that was under way.

use std::ffi::{c_int, c_void};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::process::{at_load, on_fork};

static VISITORS: AtomicUsize = AtomicUsize::new(0);
static LEFT_LOCKED: AtomicBool = AtomicBool::new(false);

at_load!(on_fork(None, in_child));

extern "C" fn in_child() {
    LEFT_LOCKED.fetch_or(VISITORS.load(SeqCst) > 0, SeqCst);
}

/// Visits loaded objects while `visit` returns true. A child forked during a visit sees none: glibc leaves it locked.
pub fn visit_objects<F: FnMut(&libc::dl_phdr_info) -> bool>(mut visit: F) {
    unsafe extern "C" fn each<F: FnMut(&libc::dl_phdr_info) -> bool>(
        object: *mut libc::dl_phdr_info,
        _size: usize,
        visit: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader passes an object, and the pointer that it was given.
        c_int::from(!unsafe { (*visit.cast::<F>())(&*object) })
    }
    if !LEFT_LOCKED.load(SeqCst) {
        VISITORS.fetch_add(1, SeqCst);
        // SAFETY: `each` takes the pointer for what it is.
        unsafe { libc::dl_iterate_phdr(Some(each::<F>), (&raw mut visit).cast()) };
        VISITORS.fetch_sub(1, SeqCst);
    }
}
