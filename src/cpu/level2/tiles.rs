//! A large matrix in tiles, which bound the scratch and which threads share. They depend on the shape alone.

use std::mem::MaybeUninit;
use std::ops::Range;

use crate::cpu::lanes::Strided;
use crate::cpu::level1::map;
use crate::cpu::share;
use crate::matrix::{Columns, Scalar};
use crate::threads;

/// The longest side of a tile. The vectors along a tile stay in L1, and fit a small stack.
const SIDE_BYTES: usize = 8 << 10;
/// The least that is worth a thread: about two microseconds' worth, from L2.
const TILE_BYTES: usize = 128 << 10;
/// Tiles are about this many until they reach their greatest size: a few for each core of a large machine.
const TILE_COUNT: usize = 64;
/// Elements to which sides are rounded: whole vectors, and whole panels.
pub const GRAIN: usize = 16;
/// The same for a thread's share of whole columns, where an equal share matters more than a full panel.
pub const COLUMN_GRAIN: usize = 4;

/// Room for a vector along a tile's side, and for the rest of its last panel.
#[repr(align(64))]
pub struct Side(MaybeUninit<[u8; SIDE_BYTES]>);

impl Side {
    #[inline(always)]
    pub fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    #[inline(always)]
    pub fn start<T>(&mut self) -> *mut T {
        self.0.as_mut_ptr().cast()
    }

    /// The first `len > 0` elements of `x` side by side: where they are, or else copied here.
    ///
    /// # Safety
    /// They must be readable, and no more than a side.
    #[inline(always)]
    pub unsafe fn gather<T: Scalar>(&mut self, len: usize, x: Strided<T>) -> *const T {
        if x.inc == 1 {
            return x.ptr;
        }
        // SAFETY: the caller's promise.
        unsafe { map::copy(len, x, Strided::contiguous(self.start())) };
        self.start()
    }
}

/// The longest side of a tile, in elements.
pub const fn side<T>() -> usize {
    SIDE_BYTES / size_of::<T>()
}

/// Whether the matrix is small enough to be computed whole, on one thread.
#[inline(always)]
pub fn is_single<T>(a: &Columns<T>) -> bool {
    (a.rows | a.cols) < 128
        || (a.rows.max(a.cols) <= side::<T>() && a.cols * a.height() < share::FROM_BYTES / size_of::<T>())
}

/// How many threads the tiles of a product give work for, of those that are available.
pub fn team_size<T>(a: &Columns<T>) -> usize {
    let bytes = a.count().saturating_mul(size_of::<T>());
    share::team_size(bytes).min(bytes / TILE_BYTES).max(1)
}

/// Whether grains of whole columns give work to as many threads as tiles would, or to a large machine's.
pub fn has_columns_to_share<T>(a: &Columns<T>) -> bool {
    a.cols.div_ceil(COLUMN_GRAIN) >= (a.count().saturating_mul(size_of::<T>()) / TILE_BYTES).min(16)
}

/// What two ranges share.
#[inline(always)]
pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

#[derive(Clone, Debug, Default)]
pub struct Tile {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Tile {
    /// The same tile of a block that starts at `(row, col)`, as one of the whole matrix.
    pub fn moved(&self, row: usize, col: usize) -> Self {
        Self { rows: self.rows.start + row..self.rows.end + row, cols: self.cols.start + col..self.cols.end + col }
    }
    #[inline(always)]
    pub fn of<T>(&self, a: &Columns<T>) -> Columns<T> {
        a.block(self.rows.clone(), self.cols.clone())
    }
}

/// The tiles that cover the elements, by blocks of columns and then from the top.
///
/// In a triangle, one tile of each block holds all of the block's diagonal.
pub fn tiles<T>(a: Columns<T>) -> impl DoubleEndedIterator<Item = Tile> {
    let area = (a.count() / TILE_COUNT).max(TILE_BYTES / size_of::<T>());
    let tallest = side::<T>() - GRAIN;
    // With fewer columns, a tile's sums would take a noticeable share of its time.
    let wide = (area / a.height().clamp(1, tallest)).clamp(2 * GRAIN, side::<T>() / 2 - 2 * GRAIN) / GRAIN * GRAIN;
    (0..a.cols).step_by(wide).flat_map(move |first| {
        let cols = first..a.cols.min(first + wide);
        let rows = a.rows_of(cols.clone());
        let count = rows.len().div_ceil(tallest).max(rows.len().min(a.height()) * cols.len() / area);
        let start = move |index| {
            rows.start + if index == count { rows.len() } else { rows.len() * index / count / GRAIN * GRAIN }
        };
        (0..count).map(move |index| Tile { rows: start(index)..start(index + 1), cols: cols.clone() })
    })
}

/// As many tiles as threads are given at once.
pub struct Wave {
    tiles: [Tile; Self::MOST],
    /// The elements in the tiles before each one.
    work_before: [usize; Self::MOST + 1],
    len: usize,
}

impl Wave {
    pub const MOST: usize = 2 * TILE_COUNT;

    /// Takes the next tiles, if there are any.
    pub fn take<T>(a: &Columns<T>, tiles: &mut dyn Iterator<Item = Tile>) -> Option<Self> {
        let mut wave = Self { tiles: std::array::from_fn(|_| Tile::default()), work_before: [0; _], len: 0 };
        for tile in tiles.take(Self::MOST) {
            wave.work_before[wave.len + 1] = wave.work_before[wave.len] + tile.of(a).count();
            wave.tiles[wave.len] = tile;
            wave.len += 1;
        }
        (wave.len > 0).then_some(wave)
    }

    pub fn tiles(&self) -> &[Tile] {
        &self.tiles[..self.len]
    }

    /// Visits each tile, with its index. Each of `team` threads takes a run of them with an equal share of the work.
    pub fn share(&self, team: usize, visit: &(dyn Fn(usize, &Tile) + Sync)) {
        let team = team.min(self.len);
        let start = |member: usize| {
            let due = self.work_before[self.len] * member / team;
            let after = self.work_before[..self.len].partition_point(|&work| work < due);
            // The nearer of the two boundaries.
            after - usize::from(after > 0 && due - self.work_before[after - 1] < self.work_before[after] - due)
        };
        threads::each_member(team, &|member| {
            for index in start(member)..if member + 1 == team { self.len } else { start(member + 1) } {
                visit(index, &self.tiles[index]);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::c64;

    fn check<T: Copy>(rng: &mut fastrand::Rng) {
        let mut size = || 1 + (20_000f64.powf(rng.f64()) as usize);
        let (rows, cols, band) = (size(), size(), size() as isize - 2);
        for (cols, below, above) in [(cols, band, size() as isize), (rows, band, 0), (rows, 0, band)] {
            let a = Columns::<T> { origin: std::ptr::null_mut(), step: 0, curve: 0, rows, cols, below, above };
            assert_eq!(a.count(), (0..cols).map(|j| a.rows_of(j..j + 1).len()).sum::<usize>());
            assert_eq!(tiles(a).map(|tile| tile.of(&a).count()).sum::<usize>(), a.count());
            for Tile { rows, cols } in tiles(a) {
                assert!(!rows.is_empty() && rows.len().max(cols.len()) <= side::<T>());
                let meets_diagonal = rows.start < cols.end && cols.start < rows.end;
                if meets_diagonal && (below == 0 || above == 0) && a.rows == a.cols {
                    assert!(rows.start <= cols.start && cols.end <= rows.end, "{rows:?} {cols:?} {below} {above}");
                }
            }
        }
    }

    #[test]
    fn tiles_cover_the_elements_fit_a_side_and_keep_diagonal_blocks_whole() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            check::<f32>(&mut rng);
            check::<c64>(&mut rng);
        }
    }
}
