//! Whether the CPU can read a call's operands, or they are in a GPU's memory.
//!
//! The kernel is asked, and not the driver: that loads nothing, takes no lock, and costs the same in every program.
//! Small calls cannot afford even that, so they remember the neighbourhoods that they have found readable: for good in
//! the program's own heap and stack, and elsewhere for one tick of a clock, since what is unmapped can become CUDA's.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU64};

use crate::gpu;
use crate::problem::Extents;
use crate::process::{keeping_errno, read_clock};

/// CUDA reserves addresses in far larger aligned blocks, so a neighbourhood is never partly its own.
const NEIGHBOURHOOD: usize = 64 << 10;
/// An entry's lower bits, which hold a stamp. The others and its place tell its neighbourhood.
const STAMP_BITS: u32 = u32::BITS + READABLE.len().ilog2();
/// The stamp of what never expires. The others are odd.
const FOR_GOOD: u64 = 0;

static READABLE: [AtomicU64; 512] = [const { AtomicU64::new(0) }; 512];
/// The coarse clock is the quicker to read, and starting CUDA takes many of its ticks. A program that is using CUDA can
/// allocate within one, so its first device pointer brings in the fine clock.
static CLOCK: AtomicI32 = AtomicI32::new(libc::CLOCK_MONOTONIC_COARSE);

/// Where an address is remembered, and the key from which an exclusive or with the stamp makes that entry.
#[inline(always)]
fn entry(address: usize) -> (&'static AtomicU64, u64) {
    // An odd factor loses nothing, and keeps arrays a power of two apart from sharing an entry.
    let hash = ((address / NEIGHBOURHOOD) as u32).wrapping_mul(0x9e37_79b9);
    (&READABLE[(hash >> (u32::BITS - READABLE.len().ilog2())) as usize], !(u64::from(hash) << STAMP_BITS))
}

/// When an address was found readable. If it is not remembered, this is no tick's stamp.
#[inline(always)]
fn stamp(address: usize) -> u64 {
    let (entry, key) = entry(address);
    entry.load(Relaxed) ^ key
}

/// The present stamp. It changes with the clock, or after 8 µs, which is too soon for the driver to have mapped memory.
#[inline(always)]
fn tick() -> u64 {
    let now = read_clock(CLOCK.load(Relaxed));
    (((now.tv_sec as u64) << 18 | now.tv_nsec as u64 >> 12) % (1 << STAMP_BITS)) | 1
}

/// Whether small calls have found the starts of all the operands readable, lately enough.
#[inline(always)]
pub fn are_remembered([a, b, c]: [usize; 3]) -> bool {
    let [a, b, c] = [stamp(a), stamp(b), stamp(c)];
    a | b | c == FOR_GOOD || {
        let now = tick();
        [a, b, c].iter().all(|&stamp| stamp == FOR_GOOD || stamp == now)
    }
}

/// Whether no operand that has elements is in a GPU's memory.
pub fn is_on_host(extents: Extents) -> bool {
    let now = tick();
    extents.iter().flatten().all(|extent| is_host_address(extent.start, now)) || !gpu::holds_an_operand(extents)
}

fn is_host_address(address: usize, now: u64) -> bool {
    let new = if is_in_program(address) { FOR_GOOD } else { now };
    if new != FOR_GOOD && !is_readable(address) {
        CLOCK.store(libc::CLOCK_MONOTONIC, Relaxed);
        return false;
    }
    if ![FOR_GOOD, new].contains(&stamp(address)) {
        let (entry, key) = entry(address);
        entry.store(key ^ new, Relaxed);
    }
    true
}

/// Whether the address lies between the executable's start and the end of its heap, or in the main thread's stack.
fn is_in_program(address: usize) -> bool {
    /// Linux keeps other mappings this far from the stack, however short that is.
    const STACK_GAP: usize = 1 << 20;
    // SAFETY: they only report.
    let (start, end, stack) =
        unsafe { (libc::getauxval(libc::AT_PHDR), libc::sbrk(0), libc::getauxval(libc::AT_RANDOM)) };
    (start as usize..end as usize).contains(&address) || (stack as usize).wrapping_sub(address) < STACK_GAP
}

/// Linux copies a signal mask in before it looks at what to do with it, so a request that it must refuse tells by its
/// error whether the address was readable.
fn is_readable(address: usize) -> bool {
    const MASK_BYTES: usize = 8;
    const NO_SUCH_REQUEST: libc::c_long = -1;
    let mask = address & !(MASK_BYTES - 1);
    keeping_errno(|| {
        // SAFETY: the request is refused, so nothing changes.
        let status = unsafe { libc::syscall(libc::SYS_rt_sigprocmask, NO_SUCH_REQUEST, mask, 0usize, MASK_BYTES) };
        status == 0 || std::io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::{Layout, MatMut, MatRef};
    use crate::problem::{Problem, Product};

    #[test]
    fn memory_that_becomes_unreadable_is_forgotten() {
        let (access, private) = (libc::PROT_READ, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a new mapping disturbs nothing.
        let page = unsafe { libc::mmap(std::ptr::null_mut(), 4096, access, private, -1, 0) };
        let (address, then) = (page as usize + 12, tick());
        assert!(is_host_address(address, then) && stamp(address) != FOR_GOOD);

        // SAFETY: the page is this test's own. CUDA reserves addresses in the same way.
        unsafe { libc::mprotect(page, 4096, libc::PROT_NONE) };
        std::thread::sleep(std::time::Duration::from_millis(25));
        assert!(!are_remembered([address; 3]) && !is_host_address(address, tick()));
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
        // SAFETY: it only reports. The bytes lie just above the main thread's first frame.
        let in_main_stack = unsafe { libc::getauxval(libc::AT_RANDOM) } as usize - 4096;
        for address in [&raw const NUMBER as usize, in_main_stack] {
            assert!(is_host_address(address, tick()) && stamp(address) == FOR_GOOD);
        }
    }
}
