//! GPU buffers that are reused in the order in which they were handed out.

use std::collections::VecDeque;

/// Every buffer starts on a multiple of this.
pub const ALIGNMENT: usize = 256;

/// A circular allocator whose buffers become free as a lane advances.
pub struct Ring {
    base: u64,
    capacity: usize,
    head: usize,
    /// The offsets of the buffers not yet overwritten, oldest first.
    buffers: VecDeque<usize>,
    /// For the oldest of them, the count of the lane's operations after which each is free.
    releases: VecDeque<usize>,
    /// The latest release among the buffers overwritten so far.
    reclaimed_after: usize,
}

impl Ring {
    pub fn new(base: u64, capacity: usize) -> Self {
        Self { base, capacity, head: 0, buffers: VecDeque::new(), releases: VecDeque::new(), reclaimed_after: 0 }
    }

    /// A buffer's address, and the count of the lane's operations after which it may be written.
    ///
    /// The ring must hold the unreleased buffers, this one included, and the largest once more for the gap at its end.
    pub fn allocate(&mut self, bytes: usize) -> (u64, usize) {
        let bytes = bytes.next_multiple_of(ALIGNMENT);
        assert!(bytes <= self.capacity, "a buffer is larger than its ring");
        if self.head + bytes > self.capacity {
            self.reclaim(self.capacity);
            self.head = 0;
        }
        self.reclaim(self.head + bytes);
        self.buffers.push_back(self.head);
        let address = self.base + self.head as u64;
        self.head += bytes;
        (address, self.reclaimed_after)
    }

    /// Frees the oldest buffer still in use, once `count` of the lane's operations have finished.
    pub fn release(&mut self, count: usize) {
        self.releases.push_back(count);
    }

    fn reclaim(&mut self, end: usize) {
        while self.buffers.front().is_some_and(|start| (self.head..end).contains(start)) {
            self.buffers.pop_front();
            self.reclaimed_after = self.releases.pop_front().expect("the ring holds all the buffers in use");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_waits_for_those_it_overwrites() {
        let mut ring = Ring::new(4096, 4 * ALIGNMENT);
        assert_eq!(ring.allocate(1), (4096, 0));
        assert_eq!(ring.allocate(2 * ALIGNMENT), (4096 + 256, 0));
        ring.release(5);
        ring.release(7);
        assert_eq!(ring.allocate(2 * ALIGNMENT), (4096, 7));
    }
}
