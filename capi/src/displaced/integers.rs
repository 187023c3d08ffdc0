//! Whether the standard names carry 64-bit integers, as they do in Debian's `libblas64` and MKL's ILP64 interface.
//!
//! Reading the low half is right for either kind of caller up to 2³¹, so that is the choice whenever there is doubt.

use std::ffi::{CString, c_void};
use std::mem::transmute;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicPtr, AtomicU64};

use super::loader::{self, Definition};
use crate::arguments::Width;

const NARROW: u64 = 0;
const WIDE: u64 = u64::MAX;
const UNKNOWN: u64 = u64::MAX - 1;

/// One of the above, or a count of loads: only plugins use a BLAS, all of them wide, until one more is loaded.
static VERDICT: AtomicU64 = AtomicU64::new(UNKNOWN);

#[inline(always)]
pub fn is_known_narrow() -> bool {
    VERDICT.load(Relaxed) == NARROW
}

#[inline(always)]
pub fn width() -> Width {
    if is_known_narrow() { Width::Narrow } else { investigate() }
}

#[cold]
#[inline(never)]
extern "C" fn investigate() -> Width {
    let verdict = VERDICT.load(Relaxed);
    if verdict == WIDE || (verdict != UNKNOWN && loader::loads().is_none_or(|loads| loads == verdict)) {
        return Width::Wide;
    }
    let verdict = super::inquire(survey).inspect(|&verdict| VERDICT.store(verdict, Relaxed));
    if verdict.unwrap_or(NARROW) == NARROW { Width::Narrow } else { Width::Wide }
}

/// What a file's name holds if a plugin's BLAS is worth a lookup.
const MAY_BE_WIDE: [&str; 4] = ["blas64", "blis64", "ilp64", "mkl"];

/// Not looked up yet.
const UNSET: *mut c_void = ptr::dangling_mut();
static NEXT_ISAMAX: AtomicPtr<c_void> = AtomicPtr::new(UNSET);

// A lookup at the first call could wait for ever, if a plugin's constructor is waiting for the thread that makes it.
tileblas::at_load!({
    next_isamax();
    // SAFETY: it only forgets that a lookup failed.
    unsafe { libc::dlerror() };
});

fn next_isamax() -> Option<Definition> {
    if NEXT_ISAMAX.load(Relaxed) == UNSET {
        let next = loader::next(c"isamax_").filter(|_| loader::we_interpose());
        NEXT_ISAMAX.store(next.map_or(ptr::null_mut(), Definition::as_ptr), Relaxed);
    }
    Definition::new(NEXT_ISAMAX.load(Relaxed))
}

fn survey() -> u64 {
    if let Some(isamax) = next_isamax() {
        return if is_wide(isamax) { WIDE } else { NARROW };
    }
    loader::loads().filter(|_| all_plugins_are_wide()).unwrap_or(NARROW)
}

fn all_plugins_are_wide() -> bool {
    let may_be_wide = |path: &CString| MAY_BE_WIDE.iter().any(|word| path.to_string_lossy().contains(word));
    if !loader::paths().iter().any(may_be_wide) || !loader::we_interpose() {
        return false;
    }
    // A library with nothing but CBLAS, such as GSL's, cannot be asked.
    let can_be_asked = |ddot: Definition| loader::seen_from(ddot.as_ptr(), c"isamax_").is_some();
    let private = loader::seen_from_anywhere(c"isamax_");
    !private.is_empty()
        && loader::seen_from_anywhere(c"cblas_ddot").into_iter().all(can_be_asked)
        && private.into_iter().all(is_wide)
}

/// Whether an `isamax_` notices the upper half of its length.
fn is_wide(isamax: Definition) -> bool {
    // SAFETY: these are its arguments in either width, and neither length is more than 2.
    let isamax = unsafe { transmute::<Definition, extern "C" fn(&i64, &[f32; 2], &i64) -> i32>(isamax) };
    [2, i64::MIN + 2].map(|n| isamax(&n, &[1.0, 2.0], &1)) == [2, 0]
}
