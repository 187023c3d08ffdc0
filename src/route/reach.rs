//! Whether the CPU can read a call's operands, or they are in a GPU's memory.
//!
//! The kernel is asked, and not the driver: that loads nothing, takes no lock, and costs the same in every program.
//! Small calls cannot afford even that, so they remember the neighbourhoods that they have found readable.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::matrix::{MatRef, Scalar};
use crate::problem::Problem;

/// CUDA reserves addresses in far larger aligned blocks, so a neighbourhood is never partly its own.
const NEIGHBOURHOOD: usize = 64 << 10;

/// The last address of each remembered neighbourhood.
static READABLE: [AtomicUsize; 512] = [const { AtomicUsize::new(0) }; 512];
/// Memory that the program unmaps can become CUDA's, so nothing is remembered once it has passed a device pointer.
static SEEN_DEVICE: AtomicBool = AtomicBool::new(false);

#[inline(always)]
fn entry<T: Scalar>(operand: MatRef<'_, T>) -> (&'static AtomicUsize, usize) {
    let address = operand.ptr_at(0, 0) as usize;
    // Arrays a power of two apart must not share an entry.
    let hash = (address / NEIGHBOURHOOD).wrapping_mul(0x9e37_79b9) >> 23;
    (&READABLE[hash % READABLE.len()], address | (NEIGHBOURHOOD - 1))
}

#[inline(always)]
fn remembers<T: Scalar>(operand: MatRef<'_, T>) -> bool {
    let (entry, key) = entry(operand);
    entry.load(Relaxed) == key
}

/// Whether small calls have found all the operands readable before.
#[inline(always)]
pub fn is_remembered<T: Scalar>(problem: &Problem<'_, T>) -> bool {
    let [a, b, c] = problem.operands();
    remembers(a) & remembers(b) & remembers(c)
}

/// Whether the CPU can read every operand that has elements.
pub fn is_on_host<T: Scalar>(problem: &Problem<'_, T>, small: bool) -> bool {
    let operands = || problem.operands().into_iter().filter(|operand| !operand.is_empty());
    let on_host = operands().all(|operand| is_readable(operand.ptr_at(0, 0) as usize));
    if !on_host && !SEEN_DEVICE.swap(true, Relaxed) {
        READABLE.iter().for_each(|entry| entry.store(0, Relaxed));
    } else if small && !SEEN_DEVICE.load(Relaxed) {
        operands().map(entry).for_each(|(entry, key)| entry.store(key, Relaxed));
    }
    on_host
}

/// Linux copies a signal mask in before it looks at what to do with it, so a request that it must refuse tells by its
/// error whether the address was readable.
fn is_readable(address: usize) -> bool {
    const MASK_BYTES: usize = 8;
    const NO_SUCH_REQUEST: libc::c_long = -1;
    // SAFETY: the request is refused, so nothing changes, and `errno` is put back.
    unsafe {
        let errno = libc::__errno_location();
        let before = *errno;
        libc::syscall(libc::SYS_rt_sigprocmask, NO_SUCH_REQUEST, address & !(MASK_BYTES - 1), 0usize, MASK_BYTES);
        std::mem::replace(&mut *errno, before) != libc::EFAULT
    }
}

#[cfg(test)]
mod tests {
    use super::is_readable;

    #[test]
    fn reserved_addresses_are_told_from_memory() {
        assert!(is_readable(&raw const *Box::new(1u32) as usize));
        // SAFETY: a new mapping disturbs nothing.
        let reserved =
            unsafe { libc::mmap(std::ptr::null_mut(), 4096, 0, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0) };
        assert!(!is_readable(reserved as usize + 12));
    }
}
