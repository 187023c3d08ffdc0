//! When threads pay for work whose bits cannot depend on how it is split, and which leaves nothing to add up.

use crate::threads;

/// From this much memory, the work outlasts a team's start.
pub const FROM_BYTES: usize = 256 << 10;
/// Once a team starts, another member pays for about as much as its L1 holds.
const MEMBER_BYTES: usize = 32 << 10;

/// The threads for work that touches so much memory.
pub fn team_size(bytes: usize) -> usize {
    let available = if bytes < FROM_BYTES { 1 } else { threads::available() };
    // A pair saves only half of the time, so it needs twice the work.
    if available < 4 && bytes < 2 * FROM_BYTES { 1 } else { available.min(bytes / MEMBER_BYTES) }
}
