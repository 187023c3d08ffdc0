//! Where the caller of a complex dot wants its result: in registers, as gfortran has it, or through a hidden first
//! argument, as MKL's Intel interface has it.
//!
//! Plugins of both kinds can share a process, so the answer belongs to the call site.

use std::ffi::{CStr, c_void};
use std::mem::transmute;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::loader::{self, Definition};

const SLOTS: usize = 1024;
/// How many slots in a row may hold a site.
const WAYS: usize = 8;

/// The fingerprints of the sites seen so far, each with its answer in the lowest bit.
static SITES: [AtomicU64; SLOTS + WAYS] = [const { AtomicU64::new(0) }; SLOTS + WAYS];

/// Whether the call of `name`, a C string, that returns to `site` has passed a hidden first argument.
///
/// # Safety
/// `site` is the return address of a call that is under way.
#[inline(always)]
pub unsafe fn is_hidden(name: &'static str, site: *const c_void) -> bool {
    // The code tells a site from one that an unloaded plugin had at the same address.
    // SAFETY: this aligned word holds the last byte of the call instruction.
    let code = unsafe { site.map_addr(|address| (address - 1) & !7).cast::<u64>().read() };
    let fingerprint =
        ((code ^ name.as_ptr().addr() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ site.addr() as u64) << 1;
    let slots = &SITES[site.addr() % SLOTS..][..WAYS];
    answer(&slots[0], fingerprint).unwrap_or_else(|| search_or_learn(name, site, fingerprint, slots))
}

#[inline(always)]
fn answer(slot: &AtomicU64, fingerprint: u64) -> Option<bool> {
    let rest = slot.load(Relaxed) ^ fingerprint;
    (rest <= 1).then_some(rest == 1)
}

#[cold]
fn search_or_learn(name: &str, site: *const c_void, fingerprint: u64, slots: &[AtomicU64]) -> bool {
    if let Some(hidden) = slots.iter().find_map(|slot| answer(slot, fingerprint)) {
        return hidden;
    }
    let hidden = super::inquire(|| {
        let name = CStr::from_bytes_with_nul(name.as_bytes()).expect("the name ends with a zero");
        // A site without a BLAS of its own belongs to the caller of a function that jumped to us.
        loader::we_interpose()
            && match loader::next(name).or_else(|| loader::seen_from(site, name)) {
                Some(dot) => takes_hidden_argument(dot),
                None => {
                    let dots = loader::seen_from_anywhere(name);
                    !dots.is_empty() && dots.into_iter().all(takes_hidden_argument)
                }
            }
    });
    let slot = slots.iter().find(|slot| slot.load(Relaxed) == 0).unwrap_or(&slots[0]);
    hidden.inspect(|&hidden| slot.store(fingerprint | u64::from(hidden), Relaxed)).unwrap_or(false)
}

/// Whether a dot writes to its first argument. Either convention finds a length that is not positive.
fn takes_hidden_argument(dot: Definition) -> bool {
    // SAFETY: every argument is readable in both conventions, and the first has room for a result.
    let dot = unsafe { transmute::<Definition, extern "C" fn(&mut [i64; 2], &i64, &i64, &i64, &i64, &i64)>(dot) };
    let mut first = [-1; 2];
    dot(&mut first, &0, &0, &0, &0, &0);
    first[0] != -1
}
