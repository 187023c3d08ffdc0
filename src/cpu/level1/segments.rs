//! Long vectors in segments, which threads share. The segments depend on the length alone, and so do the bits.

use std::sync::OnceLock;

use crate::cpu::share;
use crate::cpu::split::part;
use crate::threads;

/// The least memory that a segment of a sum touches: about two microseconds' worth, from L2.
const SEGMENT_BYTES: usize = 128 << 10;
const MOST_SEGMENTS: usize = 64;

/// Whether `len` elements, each of which touches `bytes`, make more than one segment.
#[inline(always)]
pub fn is_long(len: usize, bytes: usize) -> bool {
    len >= 2 * SEGMENT_BYTES / bytes
}

/// Where part `index` of `count` starts. Parts of an aligned vector share no cache line.
fn start(len: usize, count: usize, index: usize) -> usize {
    if index == count { len } else { (len / count * index) & !63 }
}

/// Calls `visit(start, len)` on a part for each thread.
pub fn for_each(len: usize, bytes: usize, visit: &(dyn Fn(usize, usize) + Sync)) {
    let count = share::team_size(len.saturating_mul(bytes));
    threads::each_member(count, &|member| {
        let first = start(len, count, member);
        visit(first, start(len, count, member + 1) - first);
    });
}

/// Combines `of_segment(start, len)` over the segments, from the first to the last.
pub fn reduce<R: Copy + Send + Sync>(
    len: usize,
    bytes: usize,
    of_segment: &(dyn Fn(usize, usize) -> R + Sync),
    combine: fn(R, R) -> R,
) -> R {
    // A power of two divides evenly among the usual numbers of cores.
    let count = 1 << (len / (SEGMENT_BYTES / bytes)).min(MOST_SEGMENTS).ilog2();
    let result = |index| {
        let first = start(len, count, index);
        of_segment(first, start(len, count, index + 1) - first)
    };
    let team = share::at_most(count, len.saturating_mul(bytes));
    if team == 1 {
        return (1..count).map(result).fold(result(0), combine);
    }
    let results = [const { OnceLock::new() }; MOST_SEGMENTS];
    let known = |index: usize| *results[index].get_or_init(|| result(index));
    threads::each_member(team, &|member| {
        for index in part(&(0..count), 1, team, member) {
            known(index);
        }
    });
    (1..count).map(known).fold(known(0), combine)
}
