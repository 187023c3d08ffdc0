//! The host buffers through which transfers pass.

use std::ffi::c_void;

use super::GpuError;
use super::plan::Span;

/// The most buffers in each direction.
pub const SLOTS: usize = 8;

/// The way that a transfer goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

/// A ring of buffers for each direction.
///
/// The mapping is ours and the driver only pins it, so it outlives a reset of the device or the driver's exit.
pub struct Staging {
    address: usize,
    pub slots: usize,
    pub slot_bytes: usize,
}

impl Staging {
    pub fn new(slots: usize, slot_bytes: usize) -> Result<Self, GpuError> {
        assert!(slots <= SLOTS);
        let bytes = 2 * slots * slot_bytes;
        let (access, private) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a new mapping disturbs nothing, and the advice concerns it alone.
        unsafe {
            let address = libc::mmap(std::ptr::null_mut(), bytes, access, private, -1, 0);
            if address == libc::MAP_FAILED {
                return Err(GpuError::OutOfMemory);
            }
            libc::madvise(address, bytes, libc::MADV_HUGEPAGE);
            // `fork` would copy pinned pages at once, for a child that cannot use them.
            libc::madvise(address, bytes, libc::MADV_DONTFORK);
            Ok(Self { address: address as usize, slots, slot_bytes })
        }
    }

    /// The whole mapping.
    pub fn memory(&self) -> (*mut c_void, usize) {
        (self.address as *mut c_void, 2 * self.slots * self.slot_bytes)
    }

    /// The runs of `host` end to end, in the buffer of a direction's transfer number `index`.
    pub fn slot(&self, direction: Direction, index: usize, host: &Span) -> Span {
        assert!(host.bytes() <= self.slot_bytes);
        let address = self.address + (direction as usize * self.slots + index % self.slots) * self.slot_bytes;
        Span { address, pitch: host.run_bytes(), gap: 0, ..*host }
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let (address, bytes) = self.memory();
        // SAFETY: the mapping is this value's own.
        unsafe { libc::munmap(address, bytes) };
    }
}
