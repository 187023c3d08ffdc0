//! Working memory: the stack for small needs, and beyond it mappings that are kept from call to call.

use std::mem::MaybeUninit;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::simd::LINE;

/// What may go on the stack, of which a caller may have only 64 KiB.
pub const STACK_BYTES: usize = 28 << 10;
pub const HUGE_PAGE: usize = 2 << 20;

/// [`STACK_BYTES`] of scratch.
#[repr(align(64))]
pub struct Stack(MaybeUninit<[u8; STACK_BYTES]>);

impl Stack {
    #[inline(always)]
    pub fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    #[inline(always)]
    pub fn start(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }
}

/// Calls `body` with the address and the size of some scratch: `bytes` if they can be had, and at least
/// [`STACK_BYTES`]. Calls must not nest.
#[inline(always)]
pub fn with<Output>(bytes: usize, body: impl FnOnce(*mut u8, usize) -> Output) -> Output {
    let mut stack = Stack::new();
    let heap = if bytes > STACK_BYTES { Mapping::take(bytes) } else { None };
    let (start, size) = heap.as_ref().map_or((stack.start(), STACK_BYTES), |heap| (heap.start(), bytes));
    body(start, size)
}

/// Idle mappings of one huge page, by the CPU that last used them and so may have them in its cache. They are taken by
/// a swap, so `fork` can strand no lock.
static SMALL: [Shelf; 256] = [const { Shelf(AtomicPtr::new(null_mut())) }; 256];
/// Idle larger ones, which belong to no one cache.
static LARGE: [Shelf; 16] = [const { Shelf(AtomicPtr::new(null_mut())) }; 16];

#[repr(align(64))]
struct Shelf(AtomicPtr<usize>);

/// Whole huge pages, which spare the TLB and spread evenly over a cache's sets. The first line holds their size.
pub struct Mapping(NonNull<usize>);

// SAFETY: sharing one shares only its address.
unsafe impl Sync for Mapping {}

impl Mapping {
    /// At least `bytes`, unless the system refuses.
    pub fn take(bytes: usize) -> Option<Self> {
        #[cfg(test)]
        if IS_EXHAUSTED.get() {
            return None;
        }
        let size = (bytes + LINE).next_multiple_of(HUGE_PAGE);
        let mut stocked = Self::shelves(size).filter(|shelf| !shelf.load(Relaxed).is_null());
        match stocked.find_map(|shelf| NonNull::new(shelf.swap(null_mut(), Acquire))).map(Self) {
            Some(idle) if idle.size() >= size => return Some(idle),
            Some(too_small) => std::mem::ManuallyDrop::new(too_small).unmap(),
            None => {}
        }
        Self::map(size)
    }

    pub fn start(&self) -> *mut u8 {
        self.0.as_ptr().cast::<u8>().wrapping_add(LINE)
    }

    fn size(&self) -> usize {
        // SAFETY: `map` wrote it.
        unsafe { self.0.read() }
    }

    /// Where mappings of this size wait, the nearest first.
    fn shelves(size: usize) -> impl Iterator<Item = &'static AtomicPtr<usize>> {
        // SAFETY: it has no preconditions.
        let cpu = unsafe { libc::sched_getcpu() } as usize;
        let (shelves, first) = if size > HUGE_PAGE { (&LARGE[..], 0) } else { (&SMALL[..], cpu % SMALL.len()) };
        shelves[first..].iter().chain(&shelves[..first]).map(|shelf| &shelf.0)
    }

    fn map(size: usize) -> Option<Self> {
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: only the ends of the new mapping are unmapped, which leaves `size` aligned bytes.
        unsafe {
            let mapped = libc::mmap(null_mut(), size + HUGE_PAGE, access, kind, -1, 0);
            if mapped == libc::MAP_FAILED {
                return None;
            }
            let before = mapped.addr().wrapping_neg() % HUGE_PAGE;
            let start = mapped.byte_add(before);
            if before > 0 {
                libc::munmap(mapped, before);
            }
            libc::munmap(start.byte_add(size), HUGE_PAGE - before);
            libc::madvise(start, size, libc::MADV_HUGEPAGE);
            start.cast::<usize>().write(size);
            NonNull::new(start.cast()).map(Self)
        }
    }

    fn unmap(&mut self) {
        // SAFETY: the mapping is ours, and both callers forget it next.
        unsafe { libc::munmap(self.0.as_ptr().cast(), self.size()) };
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        let mut shelves = Self::shelves(self.size());
        if !shelves.any(|shelf| shelf.compare_exchange(null_mut(), self.0.as_ptr(), Release, Relaxed).is_ok()) {
            self.unmap();
        }
    }
}

#[cfg(test)]
thread_local! {
    /// Makes this thread's requests fail.
    pub static IS_EXHAUSTED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}
