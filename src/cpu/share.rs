//! When threads pay for work that is bound by memory.

use crate::threads;

/// From this much memory, the work outlasts a team's start.
pub const FROM_BYTES: usize = 256 << 10;
/// Once a team starts, another member pays for about as much as its L1 holds.
const MEMBER_BYTES: usize = 32 << 10;

/// The threads for work that touches so much memory, and whose bits cannot depend on how it is split.
pub fn team_size(bytes: usize) -> usize {
    let team = if bytes < FROM_BYTES { 1 } else { at_most(bytes / MEMBER_BYTES, bytes) };
    // A pair saves only half of the time, so it needs twice the work.
    if team < 4 && bytes < 2 * FROM_BYTES { 1 } else { team }
}

/// The same for work that knows how many threads are `useful` to it.
pub fn at_most(useful: usize, bytes: usize) -> usize {
    /// From beyond a core's own caches.
    const BYTES_A_CYCLE: usize = 12;
    threads::at_most(useful, bytes / BYTES_A_CYCLE)
}
