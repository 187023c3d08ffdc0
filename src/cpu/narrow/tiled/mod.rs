//! `bf16` products on AMX.
//!
//! Its tiles multiply some ten times as fast as vectors do, so the traffic decides everything. In a large product the
//! threads [`pack`] a deep block of each factor together, and then each takes a [`cell`] of C, whose sums stay in its
//! L2. In a modest one each packs what its own cell needs, a little at a time, and nothing passes between cores.
//!
//! Storing a sum and loading it again changes no bit. Only the blocks' depth does, and that follows from the shape.

mod cell;
mod pack;
#[cfg(test)]
mod tests;

use self::cell::Cell;
use self::pack::{Packed, Role, SQUARE, Square};
use crate::cpu::scratch::Mapping;
use crate::cpu::split::{blocks, even_block, part};
use crate::matrix::{MatMut, MatRef};
use crate::simd::amx::Tiles;
use crate::threads;
use half::bf16;

/// The longest side and depth of a block, which bound the scratch.
const SIDE: usize = 4096;
const DEPTH: usize = 4096;
/// The most squares down a cell and across it.
const CELL: [usize; 2] = [8, 16];
/// The squares along k in one pass over a cell. A strip of them takes two thirds of L1.
const PASS: usize = 16;
/// The most elements of C in a modest product.
const MODEST: usize = 1500 * 1500;
/// The most squares along the sides of its cells, whose packed factors then fit L2 for a pass.
const OWN_CELL: [usize; 2] = [32, 32];
/// The cycles that repay a thread.
const THREAD_CYCLES: usize = 4 << 10;

/// `C ← α A Bᵀ + β C`, where none is empty and C has contiguous columns. Returns false, with nothing done, if it
/// gets no scratch.
///
/// # Safety
/// The process must be permitted to use the tiles.
pub unsafe fn product<U: Tiles>(
    alpha: f32,
    a: MatRef<'_, bf16>,
    b: MatRef<'_, bf16>,
    beta: f32,
    c: MatMut<'_, f32>,
) -> bool {
    let job = Job { alpha, a, b, beta, c: c.as_ref() };
    let [down, across, deep] = [c.rows(), c.cols(), a.cols()].map(|length| length.div_ceil(SQUARE));
    // To multiply two squares, and to pack or to deliver one.
    let cycles = (down * across * 64 + (down + across) * 150).saturating_mul(deep + 2);
    let team = threads::at_most(cycles / THREAD_CYCLES, cycles);
    // SAFETY: the caller's promise, and C is ours.
    unsafe { if c.rows() * c.cols() <= MODEST { job.apart::<U>(team) } else { job.together::<U>(team) } }.is_some()
}

/// C is written through its view.
#[derive(Clone, Copy)]
struct Job<'a> {
    alpha: f32,
    a: MatRef<'a, bf16>,
    b: MatRef<'a, bf16>,
    beta: f32,
    c: MatRef<'a, f32>,
}

/// The rows, columns and depth of blocks, and the most squares down and across their cells.
#[derive(Clone, Copy)]
struct Blocking {
    size: [usize; 3],
    cell: [usize; 2],
}

impl Blocking {
    /// The squares of A's block, and of B's.
    fn room(self) -> [usize; 2] {
        let [down, across, deep] = self.size.map(|length| length.div_ceil(SQUARE));
        [down * deep, across * deep]
    }

    fn bytes(self) -> usize {
        self.room().iter().sum::<usize>() * size_of::<Square>()
    }
}

/// Every function here needs the permission, and C to be writable and used by nothing else.
impl Job<'_> {
    unsafe fn together<U: Tiles>(self, team: usize) -> Option<()> {
        let limits = [(self.c.rows(), SIDE), (self.c.cols(), SIDE), (self.a.cols(), DEPTH)];
        let blocking = Blocking { size: limits.map(|(all, most)| even_block(all, most, SQUARE)), cell: CELL };
        let scratch = Mapping::take(blocking.bytes())?;
        // SAFETY: the caller's promise, and the scratch is ours.
        unsafe { self.by_blocks::<U>(blocking, scratch.start().cast(), team) };
        Some(())
    }

    unsafe fn apart<U: Tiles>(self, team: usize) -> Option<()> {
        let (m, n, k) = (self.c.rows(), self.c.cols(), self.a.cols());
        let squares = [m, n].map(|side| side.div_ceil(SQUARE));
        let grid = grid(squares, OWN_CELL, team);
        let [rows, cols] = [0, 1].map(|side| squares[side].div_ceil(grid[side]) * SQUARE);
        let blocking = Blocking { size: [rows, cols, even_block(k, PASS * SQUARE, SQUARE)], cell: OWN_CELL };
        let (cells, team) = (grid[0] * grid[1], team.min(grid[0] * grid[1]));
        let scratch = Mapping::take(team * blocking.bytes())?;
        threads::each_member(team, &|member| {
            for index in (member..cells).step_by(team) {
                let rows = part(&(0..m), SQUARE, grid[0], index % grid[0]);
                let cols = part(&(0..n), SQUARE, grid[1], index / grid[0]);
                let (a, b) = (self.a.block(rows.clone(), 0..k), self.b.block(cols.clone(), 0..k));
                let cell = Self { a, b, c: self.c.block(rows, cols), ..self };
                // SAFETY: the caller's promise. The cells are disjoint, and so are the members' parts of the scratch.
                unsafe { cell.by_blocks::<U>(blocking, scratch.start().add(member * blocking.bytes()).cast(), 1) };
            }
        });
        Some(())
    }

    /// `room` holds the blocking's bytes.
    unsafe fn by_blocks<U: Tiles>(self, blocking: Blocking, room: *mut Square, team: usize) {
        let (Self { alpha, a, b, c, .. }, size) = (self, blocking.size);
        for cols in blocks(0..c.cols(), size[1]) {
            for depth in blocks(0..a.cols(), size[2]) {
                let beta = if depth.start == 0 { self.beta } else { 1.0 };
                // SAFETY: the caller's promise. The cells are disjoint.
                unsafe {
                    let b_room = room.add(blocking.room()[0]);
                    let b = Packed::new(b.block(cols.clone(), depth.clone()), Role::Columns, b_room, team);
                    for rows in blocks(0..c.rows(), size[0]) {
                        let a = Packed::new(a.block(rows.clone(), depth.clone()), Role::Rows, room, team);
                        let (c, grid) = (c.block(rows, cols.clone()), grid([a.strips, b.strips], blocking.cell, team));
                        threads::for_each(grid[0] * grid[1], team, |index| {
                            let rows = part(&(0..a.strips), 1, grid[0], index % grid[0]);
                            let cols = part(&(0..b.strips), 1, grid[1], index / grid[0]);
                            Cell { alpha, a: &a, b: &b, beta, c, rows, cols }.compute::<U>();
                        });
                    }
                }
            }
        }
    }
}

/// The fewest cells down and across so many squares, with at `most` so many each, that a team can share evenly.
fn grid(squares: [usize; 2], most: [usize; 2], team: usize) -> [usize; 2] {
    let mut grid = [0, 1].map(|side| squares[side].div_ceil(most[side]));
    while grid != squares && (grid[0] * grid[1]).next_multiple_of(team) * 8 > grid[0] * grid[1] * 9 {
        grid[usize::from(squares[1] * grid[0] >= squares[0] * grid[1])] += 1;
    }
    grid
}
