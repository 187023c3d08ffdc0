//! The arguments of the batches' kernels, and how they share out a block. `kernels/batch/arguments.cuh` describes them.

use super::Strided;
use crate::gpu::arguments::{Grid, Scalar as Number};
use crate::matrix::{Diag, Scalar, Uplo};

const THREADS: usize = 256;
/// Products share a block up to this many threads. The more blocks there are, the more fetch while others compute.
const PRODUCT_THREADS: usize = 128;
const FEWEST_THREADS: usize = 64;
/// A tile has at most this many threads along a side.
const MOST_ALONG: usize = 16;
const HELD_ROWS: usize = 4;
/// The largest triangle that a block solves.
pub const MOST_ORDER: usize = MOST_ALONG * HELD_ROWS;
/// What every GPU grants a block without being asked. Several such blocks share a multiprocessor.
const SHARED_BYTES: usize = 48 << 10;
/// The factors' tiles take this much of it before they are padded.
const FACTOR_BYTES: usize = 40 << 10;

#[derive(Clone, Copy)]
#[repr(C)]
struct Divisor {
    value: u32,
    magic: u32,
}

impl From<usize> for Divisor {
    fn from(value: usize) -> Self {
        Self { value: value as u32, magic: (1 << 31) / value as u32 + 1 }
    }
}

#[derive(Clone, Copy)]
#[repr(i32)]
enum Trim {
    Nothing,
    Head,
    Tail,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Members {
    origin: u64,
    line_stride: i64,
    member_stride: i64,
    down: i32,
    conjugate: i32,
    trim: Trim,
    unit: i32,
    units: Divisor,
    lines: Divisor,
    offset: i32,
    pitch: i32,
    size: i32,
}

impl Members {
    /// Makes room for tiles of `rows` × `cols`.
    fn new<T: Scalar>(Strided { first, stride }: Strided<'_, T>, rows: usize, cols: usize) -> Self {
        let down = first.row_stride() == 1;
        let (view, along, lines) = if down { (first, rows, cols) } else { (first.transposed(), cols, rows) };
        let bytes = |elements: isize| elements as i64 * size_of::<T>() as i64;
        let (origin, line_stride, member_stride) = (view.ptr_at(0, 0) as u64, bytes(view.col_stride()), bytes(stride));
        let distances = line_stride | member_stride | bytes(view.rows() as isize);
        let unit = 1 << (origin | distances as u64 | 16).trailing_zeros();
        // Odd multiples of 16 bytes spread neighbouring lines and members over the banks.
        let runs = along * size_of::<T>() / 16;
        let pitch = if runs > 2 { runs | 1 } else { runs };
        Self {
            origin,
            line_stride,
            member_stride,
            down: down.into(),
            conjugate: first.is_conjugated().into(),
            trim: Trim::Nothing,
            unit: unit as i32,
            units: (runs * 16 / unit).into(),
            lines: lines.into(),
            offset: 0,
            pitch: pitch as i32 * 16,
            size: ((pitch * lines) | 1) as i32 * 16,
        }
    }
}

#[repr(C)]
pub struct BatchArguments {
    left: Members,
    right: Members,
    out: Members,
    alpha: Number,
    beta: Number,
    count: i64,
    rows: i32,
    cols: i32,
    depth: i32,
    together: i32,
    tiles_down: i32,
    tiles: i32,
    threads_down: Divisor,
    threads_across: Divisor,
    tile_depth: i32,
    upper: i32,
    unit_diagonal: i32,
}

const _: () = assert!(size_of::<BatchArguments>() == 312);

/// The steps in each of the fewest equal pieces of `length` that have at most `most` steps.
fn even_piece(length: usize, step: usize, most: usize) -> usize {
    let steps = length.div_ceil(step).max(1);
    steps.div_ceil(steps.div_ceil(most))
}

impl BatchArguments {
    /// `out ← α L Rᵀ + β out`, in enough blocks for so many multiprocessors.
    pub fn product<T: Scalar>(
        (alpha, beta): (T, T),
        [left, right, out]: [Strided<'_, T>; 3],
        count: usize,
        multiprocessors: usize,
    ) -> (Self, Grid) {
        let depth = left.first.cols();
        // An empty sum does not meet α, which may be infinite.
        let mut arguments = Self::tiling(if depth == 0 { T::ZERO } else { alpha }, out, count);
        let (rows, cols) = arguments.tile::<T>();
        let tile_depth = 4 * even_piece(depth, 4, (FACTOR_BYTES / ((rows + cols) * size_of::<T>() * 4)).min(16));
        let (left, right) = (Members::new(left, rows, tile_depth), Members::new(right, cols, tile_depth));
        let member_bytes = (left.size + right.size).max(arguments.out.size);
        let mut grid = arguments.group(member_bytes, PRODUCT_THREADS, multiprocessors);
        // Idle warps would only keep other blocks out. Each unit of a line needs a thread.
        let busy = arguments.together as u32 * arguments.threads_down.value * arguments.threads_across.value;
        let units = [left, right, arguments.out].map(|operand| operand.units.value);
        grid.threads = (units.into_iter().fold(busy, u32::max) as usize).next_multiple_of(32).max(FEWEST_THREADS);
        let right = Members { offset: left.size * arguments.together, ..right };
        (Self { left, right, beta: beta.into(), depth: depth as i32, tile_depth: tile_depth as i32, ..arguments }, grid)
    }

    /// `b ← α a⁻¹ b`, where the order is at most [`MOST_ORDER`].
    pub fn solve<T: Scalar>(
        alpha: T,
        (uplo, diag): (Uplo, Diag),
        [a, b]: [Strided<'_, T>; 2],
        count: usize,
        multiprocessors: usize,
    ) -> (Self, Grid) {
        let mut arguments = Self::tiling(alpha, b, count);
        let (order, _) = arguments.tile::<T>();
        let mut left = Members::new(a, order, order);
        let grid = arguments.group(left.size + arguments.out.size, THREADS, multiprocessors);
        left.trim = if (uplo == Uplo::Lower) == (left.down != 0) { Trim::Head } else { Trim::Tail };
        left.offset = arguments.out.size * arguments.together;
        let (upper, unit_diagonal) = ((uplo == Uplo::Upper).into(), (diag == Diag::Unit).into());
        (Self { left, upper, unit_diagonal, ..arguments }, grid)
    }

    /// Cuts the output into tiles.
    fn tiling<T: Scalar>(alpha: T, out: Strided<'_, T>, count: usize) -> Self {
        let (rows, cols, held_cols) = (out.first.rows(), out.first.cols(), held_cols::<T>());
        let (down, across) = (even_piece(rows, HELD_ROWS, MOST_ALONG), even_piece(cols, held_cols, MOST_ALONG));
        let (out, tiles_down) =
            (Members::new(out, down * HELD_ROWS, across * held_cols), rows.div_ceil(down * HELD_ROWS));
        Self {
            left: out,
            right: out,
            out,
            alpha: alpha.into(),
            beta: T::ZERO.into(),
            count: count as i64,
            rows: rows as i32,
            cols: cols as i32,
            depth: 0,
            together: 1,
            tiles_down: tiles_down as i32,
            tiles: (tiles_down * cols.div_ceil(across * held_cols)) as i32,
            threads_down: down.into(),
            threads_across: across.into(),
            tile_depth: 0,
            upper: 0,
            unit_diagonal: 0,
        }
    }

    fn tile<T>(&self) -> (usize, usize) {
        (self.threads_down.value as usize * HELD_ROWS, self.threads_across.value as usize * held_cols::<T>())
    }

    /// Gives a block as many members as it has threads and room for, unless that leaves multiprocessors idle.
    fn group(&mut self, member_bytes: i32, most_threads: usize, multiprocessors: usize) -> Grid {
        let (count, tiles, bytes) = (self.count as usize, self.tiles as usize, member_bytes as usize);
        let threads = (self.threads_down.value * self.threads_across.value) as usize;
        let together =
            (most_threads / threads).min(SHARED_BYTES / bytes).min(count * tiles / (2 * multiprocessors)).max(1);
        self.together = together as i32;
        Grid { blocks: [count.div_ceil(together) * tiles, 1], threads: THREADS, shared_bytes: together * bytes }
    }
}

fn held_cols<T>() -> usize {
    if size_of::<T>() == 16 { 2 } else { 4 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::{Layout, MatRef, c64};

    fn every_product_fits<T: Scalar>() {
        let (data, mut rng) = (vec![T::ZERO; 200 * 200], fastrand::Rng::with_seed(7));
        for _ in 0..20_000 {
            let most = rng.choice([9, 70, 200]).unwrap();
            let [m, n, k] = [1, 1, 0].map(|least| rng.usize(least..most));
            let operands = [(m, k), (n, k), (m, n)].map(|(rows, cols)| {
                let layout = if rng.bool() { Layout::RowMajor } else { Layout::ColMajor };
                Strided { first: MatRef::new(&data[..rows * cols], rows, cols, layout).unwrap(), stride: 0 }
            });
            let (arguments, grid) = BatchArguments::product((T::ONE, T::ONE), operands, 1 << 20, 132);
            let units = [arguments.left, arguments.right, arguments.out].map(|it| it.units.value as usize);
            assert!(
                grid.shared_bytes <= SHARED_BYTES
                    && grid.threads <= THREADS
                    && units.iter().all(|&units| units <= grid.threads),
                "{m} {n} {k}"
            );
        }
    }

    #[test]
    fn a_product_never_asks_for_more_than_a_block_has() {
        every_product_fits::<f32>();
        every_product_fits::<f64>();
        every_product_fits::<c64>();
    }
}
