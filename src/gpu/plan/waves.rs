//! How a product's tiles are dealt to the multiprocessors. `kernels/job.cuh` is the other half.

use crate::gpu::arguments::{ARRIVALS, Dealt, DirectArguments, Format, Kernel, MultiplyArguments, TILE, Tail};

/// The most jobs in a tail, in waves.
const TAIL_WAVES: usize = 3;
const MOST_SHARES: usize = 8;

/// What lets a product that runs alone keep every multiprocessor busy.
#[derive(Clone, Copy, Debug)]
pub struct Alone {
    pub multiprocessors: usize,
    /// [`tail_bytes`] of GPU memory, whose counters are zero.
    pub tail: u64,
}

/// The room for the partial sums of a tail.
pub fn tail_bytes(format: Format, multiprocessors: usize) -> usize {
    let real_bytes = format.precision.bytes() / format.precision.parts();
    ARRIVALS * size_of::<u32>() + TAIL_WAVES * multiprocessors * TILE * TILE * real_bytes
}

/// Completes a product's arguments with its jobs. Unless it runs alone, each tile gets a block of its own.
pub fn deal(format: Format, arguments: MultiplyArguments, alone: Option<Alone>) -> Kernel {
    let tiles = arguments.tiles(TILE, format.precision.parts());
    let (width, address) = alone.map_or((1, 0), |alone| (alone.multiprocessors, alone.tail));
    // The tiles of a triangular L shorten towards the end, and so even out by themselves.
    let uneven = arguments.triangular != 0;
    let left_over = if uneven && tiles > width { 0 } else { tiles % width };
    let shares = shares(left_over, format.steps(arguments.depth as usize), width);
    let whole_tiles = if shares > 1 { tiles - left_over } else { tiles };
    let jobs = whole_tiles + (tiles - whole_tiles) * shares;

    let persistent = alone.is_some() && !uneven;
    let tail = Tail { arrivals: address, whole_tiles: whole_tiles as i32, shares: shares as i32 };
    Kernel::Multiply(
        MultiplyArguments { tail, jobs: jobs as i32, ..arguments },
        if persistent { jobs.min(width) } else { jobs },
    )
}

/// Shares each square of a direct product among a cluster of blocks if there are few, or pairs them if it is deep.
pub fn deal_direct(arguments: DirectArguments, overlaps: bool, multiprocessors: usize) -> Kernel {
    /// A pair has its multiprocessor to itself, so nothing hides its start and its end.
    const PAIRS_FROM: usize = 768;
    let (depth, squares) = (arguments.product.depth as usize, arguments.tiles(1));
    // Clusters of two can fill a multiprocessor's three places. Larger ones are slow unless each block has its own.
    let room = (multiprocessors / squares).max(2.min(3 * multiprocessors / squares));
    let most: usize = 1 << room.min(depth / 64).clamp(1, MOST_SHARES).ilog2();
    // In sixteenths of a square's time, of which being in a pair saves about one.
    let time = |shares: usize| 16 * (squares * shares).div_ceil(multiprocessors) / shares;
    let shares = if time(most) < time(1) { most } else { 1 };
    let in_pairs = 2 * 15 * arguments.tiles(2).div_ceil(multiprocessors);
    let (squares, shares) = if depth >= PAIRS_FROM && in_pairs <= time(shares) { (2, 1) } else { (1, shares) };
    Kernel::Direct(arguments, Dealt { squares, shares, overlaps })
}

/// The number of shares that finishes `tiles` tiles of `steps` steps soonest on `width` multiprocessors.
fn shares(tiles: usize, steps: usize, width: usize) -> usize {
    // In steps. Storing a share takes about two, and adding it to the others about one.
    let time = |shares: usize| match shares {
        1 => steps,
        _ => (tiles * shares).div_ceil(width) * (steps.div_ceil(shares) + 2) + shares,
    };
    // Each of a tile's eight warps has a counter.
    let fits = |&shares: &usize| tiles > 0 && tiles * shares <= TAIL_WAVES * width && tiles * 8 <= ARRIVALS;
    (1..=MOST_SHARES).filter(fits).min_by_key(|&shares| time(shares)).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::shares;

    #[test]
    fn a_thin_last_wave_is_shared_and_a_full_or_short_one_is_not() {
        assert_eq!(shares(64, 32, 132), 2);
        assert_eq!(shares(4, 64, 132), 8);
        assert_eq!([shares(124, 64, 132), shares(10, 4, 132), shares(0, 64, 132)], [1; 3]);
    }
}
