//! Cutting ranges into blocks, and into parts for threads.

use std::ops::Range;

/// `range` in consecutive blocks of `size`, the last perhaps shorter.
#[inline(always)]
pub fn blocks(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut start = range.start;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let block = start..range.end.min(start + size);
            start = block.end;
            (!block.is_empty()).then_some(block)
        },
    )
}

/// `length / size`, without the division's latency when a small call would feel it.
#[inline(always)]
pub fn whole(length: usize, size: usize) -> usize {
    if length < 2 * size { usize::from(length >= size) } else { length / size }
}

/// Consecutive blocks of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub count: usize,
    pub size: usize,
}

/// Blocks of `size`, of which `length` holds at least one, and perhaps a shorter one.
#[inline(always)]
pub fn full_runs(length: usize, size: usize) -> [Run; 2] {
    let count = whole(length, size);
    let rest = length - count * size;
    [Run { count, size }, Run { count: usize::from(rest != 0), size: rest }]
}

/// The fewest blocks that cover `length` and do not pass `most`, with sizes that differ by one at most.
#[inline(always)]
pub fn even_runs(length: usize, most: usize) -> [Run; 2] {
    let count = if length <= 2 * most { 1 + usize::from(length > most) } else { length.div_ceil(most) };
    let (mut size, mut excess) = (most, count * most - length);
    // The loop would get there too, a step at a time.
    if count <= 2 {
        (size, excess) = (size - (excess >> (count - 1)), excess & (count - 1));
    }
    while excess >= count {
        (size, excess) = (size - 1, excess - count);
    }
    [Run { count: count - excess, size }, Run { count: excess, size: size - 1 }]
}

/// Part `index` of `range` cut into `parts` that are as equal as whole `unit`s allow.
#[inline]
pub fn part(range: &Range<usize>, unit: usize, parts: usize, index: usize) -> Range<usize> {
    let units = range.len().div_ceil(unit);
    let edge = |index: usize| range.end.min(range.start + units * index / parts * unit);
    edge(index)..edge(index + 1)
}

/// The size of the fewest equal blocks of whole `unit`s that cover `length` and do not pass `most`, or one unit.
#[inline(always)]
pub fn even_block(length: usize, most: usize, unit: usize) -> usize {
    if length <= most {
        return length;
    }
    let units = length.div_ceil(unit);
    units.div_ceil(units.div_ceil((most / unit).max(1))) * unit
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_runs_cover_a_length_with_the_fewest_blocks() {
        for (length, most) in (1..200).flat_map(|length| (1..=8).map(move |most| (length, most))) {
            let [wide, narrow] = even_runs(length, most);
            assert_eq!(wide.count * wide.size + narrow.count * narrow.size, length);
            assert_eq!(wide.count + narrow.count, length.div_ceil(most));
            assert!(wide.count != 0 && wide.size <= most && narrow.size + 1 == wide.size, "{length} by {most}");
        }
    }
}
