//! Whether the standard names carry 64-bit integers, as they do in Debian's `libblas64` and MKL's ILP64 interface.
//!
//! Reading the low half is right for either kind of caller up to 2³¹, so that is the choice whenever there is doubt.

use std::mem::transmute;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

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

fn survey() -> u64 {
    if !loader::we_interpose() {
        return NARROW;
    }
    if let Some(isamax) = loader::next(c"isamax_") {
        return if is_wide(isamax) { WIDE } else { NARROW };
    }
    let (loads, private) = (loader::loads(), loader::seen_from_anywhere(c"isamax_"));
    loads.filter(|_| !private.is_empty() && private.into_iter().all(is_wide)).unwrap_or(NARROW)
}

/// Whether an `isamax_` notices the upper half of its length.
fn is_wide(isamax: Definition) -> bool {
    // SAFETY: these are its arguments in either width, and neither length is more than 2.
    let isamax = unsafe { transmute::<Definition, extern "C" fn(&i64, &[f32; 2], &i64) -> i32>(isamax) };
    [2, i64::MIN + 2].map(|n| isamax(&n, &[1.0, 2.0], &1)) == [2, 0]
}
