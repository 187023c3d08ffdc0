//! How the outputs and terms of a matrix-vector product are dealt to threads.

use super::arguments::{MOST_THREADS, THREADS, batch};
use crate::matrix::Columns;

/// A slice that holds every term.
const WHOLE: usize = 1 << 62;
/// One block reads this much in about the time that a second launch costs.
pub const ONE_BLOCK_BYTES: usize = 256 << 10;
/// The least that the memory delivers.
const SECTOR_BYTES: usize = 32;
const LINE_BYTES: usize = 128;
/// What the L2 cache of a large GPU holds.
pub const CACHE_BYTES: usize = 48 << 20;

/// The blocks of a product. Each has `height` outputs, `team` threads for each, and one slice of their terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    pub height: usize,
    pub team: usize,
    pub slice: usize,
    pub slices: usize,
}

/// A product, as far as it bears on its cut.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub outputs: usize,
    /// The length of x, and the most terms that an output has.
    inputs: usize,
    pub depth: usize,
    /// Whether an output's terms lie down a column.
    runs_down: bool,
    /// The bytes of an element, and the terms that a thread loads at once.
    bytes: usize,
    batch: usize,
}

fn round_down(count: usize) -> usize {
    1 << count.max(1).ilog2()
}

impl Shape {
    pub fn new<T>(a: &Columns<T>, runs_down: bool) -> Self {
        let (outputs, inputs) = if runs_down { (a.cols, a.rows) } else { (a.rows, a.cols) };
        let depth = inputs.min((a.below + a.above + 1) as usize);
        Self { outputs, inputs, depth, runs_down, bytes: size_of::<T>(), batch: 2 * batch::<T>() }
    }

    /// The team beyond which a thread has less than a batch.
    fn useful_team(&self) -> usize {
        self.depth.div_ceil(self.batch).next_power_of_two()
    }

    /// Whether the terms come from memory in columns of a few lines, which are best asked for whole.
    pub fn has_far_short_columns(&self) -> bool {
        let column = self.depth * self.bytes;
        self.runs_down && (2 * LINE_BYTES..=16 * LINE_BYTES).contains(&column) && self.outputs * column > CACHE_BYTES
    }

    /// The team when there are outputs enough. Each thread gets several batches, to repay its start and its final sum.
    fn usual_team(&self) -> usize {
        let with_batches = |count: usize| round_down(self.depth / (count * self.batch));
        if !self.runs_down {
            return with_batches(8).min(THREADS / 32);
        }
        if self.has_far_short_columns() {
            // About a line for each member.
            return (self.depth * self.bytes * 3 / 4).div_ceil(LINE_BYTES).next_power_of_two().max(4);
        }
        let whole_sectors = (SECTOR_BYTES / self.bytes).max(4).min(self.useful_team() / 2);
        // A block keeps two columns at least, which share each load of x.
        with_batches(4).min(with_batches(16).clamp(32, THREADS / 2)).max(whole_sectors)
    }

    fn cut(&self, team: usize, least_height: usize) -> Cut {
        Cut { height: (THREADS / team).max(least_height), team, slice: WHOLE, slices: 1 }
    }

    /// Whether a product in place had better go without scratch and a second launch.
    pub fn suits_one_cluster(&self, blocks: usize) -> bool {
        self.outputs <= blocks * MOST_THREADS
            && self.outputs * self.depth * self.bytes <= blocks.div_ceil(2) * ONE_BLOCK_BYTES
    }

    /// Everything in at most so many blocks, a power of two, for outputs that are no more than their threads.
    pub fn in_one_cluster(&self, blocks: usize) -> Cut {
        let outputs = self.outputs.next_power_of_two();
        let blocks = (outputs * self.useful_team() / THREADS).clamp(1, blocks);
        let height = outputs.div_ceil(blocks);
        self.cut(self.useful_team().min(MOST_THREADS / height), height)
    }

    /// Blocks that complete their outputs, for a GPU that runs `capacity` threads at once.
    pub fn unsliced(&self, capacity: usize) -> Cut {
        // Rows that fill a sector are the fewest that can be read without waste.
        let least_height = if self.runs_down { 1 } else { SECTOR_BYTES / self.bytes };
        let filling = round_down(capacity / self.outputs).min(self.useful_team()).min(MOST_THREADS / least_height);
        let team = filling.max(self.usual_team());
        // Taller blocks read longer runs, as long as there is a block for most multiprocessors.
        let spread = round_down(self.outputs * MOST_THREADS / capacity * 9 / 8).min(MOST_THREADS / team).min(32);
        self.cut(team, if self.runs_down { 1 } else { spread.max(least_height) })
    }

    /// The best cut. Slices need a second launch; they pay if the outputs are few, or are `uneven` in their terms.
    pub fn best(&self, capacity: usize, uneven: bool) -> Cut {
        let unsliced = self.unsliced(capacity);
        let is_band = 2 * self.depth < self.inputs;
        let is_quick = self.depth <= 8 * unsliced.team * self.batch;
        // Along rows, unsliced blocks make one wave that ends raggedly. A long product can afford to mend that.
        let is_ragged = !self.runs_down && self.outputs * self.depth >= (300 << 20) / self.bytes;
        let fills = 2 * self.outputs * unsliced.team >= capacity;
        if is_band || is_quick || (fills && !is_ragged && !uneven) {
            return unsliced;
        }
        let team = self.usual_team().min(THREADS / 4);
        let threads = (self.outputs * team).next_multiple_of(THREADS);
        // Small, even slices can fill one wave exactly. Otherwise eight waves level the multiprocessors' loads.
        let fits = !uneven && 16 * threads <= capacity;
        let slices = if fits { capacity / threads } else { (8 * capacity).div_ceil(threads) };
        let slice = self.inputs.div_ceil(slices).max(6 * team * self.batch).next_multiple_of(team * self.batch);
        Cut { slice, slices: self.inputs.div_ceil(slice), ..self.cut(team, 1) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cut_can_be_launched_and_covers_its_terms() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..20_000 {
            let mut size = || 1 + (rng.usize(..1 << 31) >> rng.u32(..32));
            let (outputs, inputs, width, capacity) = (size(), size(), size(), (size() % 200 + 1) * MOST_THREADS);
            let (bytes, depth) = (4 << rng.u32(..3), inputs.min(width));
            let shape = Shape { outputs, inputs, depth, runs_down: rng.bool(), bytes, batch: 64 / bytes };
            let blocks = [1, 8][rng.usize(..2)];
            let small = Shape { outputs: outputs.min(blocks * MOST_THREADS), ..shape };
            assert!(blocks * small.in_one_cluster(blocks).height >= small.outputs);
            for cut in [shape.unsliced(capacity), shape.best(capacity, rng.bool()), small.in_one_cluster(blocks)] {
                let threads = cut.height * cut.team;
                assert!(threads.is_power_of_two() && (32..=MOST_THREADS).contains(&threads), "{shape:?} {cut:?}");
                assert!(cut.slices < 1 << 16 && cut.slices * cut.slice >= inputs, "{shape:?} {cut:?}");
            }
        }
    }
}
