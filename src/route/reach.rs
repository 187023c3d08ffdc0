//! Whether the CPU can read a call's operands, or they are in a GPU's memory.
//!
//! The kernel is asked, and not the driver: that loads nothing, takes no lock, and costs the same in every program.
//! Small calls cannot afford even that, so they remember the neighbourhoods that they have found readable: for good in
//! the program's own heap, and elsewhere for one tick of the clock, since what is unmapped can become CUDA's.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::gpu;
use crate::matrix::Scalar;
use crate::problem::{Extents, Problem};

/// CUDA reserves addresses in far larger aligned blocks, so a neighbourhood is never partly its own.
const NEIGHBOURHOOD: usize = 64 << 10;
/// The stamp of what never expires. The clock's are odd.
const FOR_GOOD: u32 = 2;

/// Each holds a neighbourhood's number, and below it a stamp.
static READABLE: [AtomicU64; 512] = [const { AtomicU64::new(0) }; 512];
/// Starting CUDA takes many ticks, but a program that is using it can allocate within one.
static SEEN_DEVICE: AtomicBool = AtomicBool::new(false);

/// Where an address is remembered, and as what.
#[inline(always)]
fn entry(address: usize, stamp: u32) -> (&'static AtomicU64, u64) {
    let number = (address / NEIGHBOURHOOD) as u32;
    // Arrays a power of two apart must not share an entry.
    let hash = number.wrapping_mul(0x9e37_79b9) >> (u32::BITS - READABLE.len().ilog2());
    (&READABLE[hash as usize], u64::from(number) << 32 | u64::from(stamp))
}

#[inline(always)]
fn holds(address: usize, stamp: u32) -> bool {
    let (entry, expected) = entry(address, stamp);
    entry.load(Relaxed) == expected
}

/// Changes every few milliseconds, and takes a few nanoseconds to read.
#[inline(always)]
fn tick() -> u32 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes to `now` alone.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC_COARSE, &mut now) };
    ((now.tv_sec as u32) << 11) | ((now.tv_nsec as u32) >> 19) | 1
}

/// Whether small calls have found all the operands readable, lately enough.
#[inline(always)]
pub fn is_remembered<T: Scalar>(problem: &Problem<'_, T>) -> bool {
    let [a, b, c] = problem.operands();
    are_remembered([a.ptr_at(0, 0) as usize, b.ptr_at(0, 0) as usize, c.ptr_at(0, 0) as usize])
}

/// The same, of the addresses at which they start.
#[inline(always)]
pub fn are_remembered([a, b, c]: [usize; 3]) -> bool {
    #[inline(never)]
    fn lately(a: usize, b: usize, c: usize) -> bool {
        let now = tick();
        [a, b, c].into_iter().all(|address| holds(address, now) || holds(address, FOR_GOOD))
    }
    (holds(c, FOR_GOOD) && holds(a, FOR_GOOD) && holds(b, FOR_GOOD)) || lately(a, b, c)
}

/// Whether no operand that has elements is in a GPU's memory.
pub fn is_on_host(extents: Extents) -> bool {
    let now = tick();
    extents.iter().flatten().all(|extent| is_host_address(extent.start, now)) || !gpu::holds_an_operand(extents)
}

fn is_host_address(address: usize, now: u32) -> bool {
    let stamp = if is_in_program(address) { FOR_GOOD } else { now };
    if stamp != FOR_GOOD && !is_readable(address) {
        SEEN_DEVICE.store(true, Relaxed);
        return false;
    }
    if (stamp == FOR_GOOD || !SEEN_DEVICE.load(Relaxed)) && !holds(address, stamp) {
        let (entry, value) = entry(address, stamp);
        entry.store(value, Relaxed);
    }
    true
}

/// Whether the address lies between the executable's start and the end of the heap that follows it.
fn is_in_program(address: usize) -> bool {
    // SAFETY: both only report.
    unsafe { (libc::getauxval(libc::AT_PHDR) as usize..libc::sbrk(0) as usize).contains(&address) }
}

/// Linux copies a signal mask in before it looks at what to do with it, so a request that it must refuse tells by its
/// error whether the address was readable.
fn is_readable(address: usize) -> bool {
    const MASK_BYTES: usize = 8;
    const NO_SUCH_REQUEST: libc::c_long = -1;
    // SAFETY: the request is refused, so nothing changes, and `errno` is put back.
    unsafe {
        let errno = libc::__errno_location();
        let before = std::mem::replace(&mut *errno, 0);
        libc::syscall(libc::SYS_rt_sigprocmask, NO_SUCH_REQUEST, address & !(MASK_BYTES - 1), 0usize, MASK_BYTES);
        std::mem::replace(&mut *errno, before) != libc::EFAULT
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::{Layout, MatMut, MatRef};
    use crate::problem::Product;

    #[test]
    fn memory_that_becomes_unreadable_is_forgotten() {
        let (access, private) = (libc::PROT_READ, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a new mapping disturbs nothing.
        let page = unsafe { libc::mmap(std::ptr::null_mut(), 4096, access, private, -1, 0) };
        let (address, then) = (page as usize + 12, tick());
        assert!(is_host_address(address, then) && !holds(address, FOR_GOOD));

        // SAFETY: the page is this test's own. CUDA reserves addresses in the same way.
        unsafe { libc::mprotect(page, 4096, libc::PROT_NONE) };
        std::thread::sleep(std::time::Duration::from_millis(25));
        assert!(!holds(address, tick()) && !is_host_address(address, tick()));
    }

    #[test]
    fn unreadable_memory_that_no_gpu_holds_is_left_to_the_cpu() {
        // SAFETY: nothing is read.
        let (a, c) = unsafe {
            let at = std::ptr::without_provenance_mut::<f64>(4096);
            (MatRef::from_raw(at, 1, 1, Layout::ColMajor, 1), MatMut::from_raw(at, 1, 1, Layout::ColMajor, 1))
        };
        assert!(is_on_host(Problem::Product(Product::general(1.0, a, a, 0.0, c)).extents()));
    }

    #[test]
    fn the_programs_own_memory_is_remembered_for_good() {
        static NUMBER: f64 = 1.0;
        assert!(is_in_program(&raw const NUMBER as usize));
    }
}
