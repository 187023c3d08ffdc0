//! One thread's rectangle of C.
//!
//! Four tiles hold a square of sums, transposed, so that their rows are C's columns. A strip of B stays in L1 while
//! those of A pass it, and the vector units deliver each finished square while the tiles work on the next.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

use super::pack::{Packed, SQUARE, Square};
use crate::cpu::lanes::ones;
use crate::cpu::scratch::Mapping;
use crate::matrix::MatRef;
use crate::simd::amx::{SIDE, Tiles};
use crate::simd::{self, Kernel, LINE, Vector, prefetch_l2};

/// By columns.
#[repr(C, align(64))]
struct Sums([[f32; SQUARE]; SQUARE]);

/// `C ← α A Bᵀ + β C`, on the rows and columns that some strips of A and B give.
#[derive(Clone)]
pub struct Cell<'a> {
    pub alpha: f32,
    pub a: &'a Packed,
    pub b: &'a Packed,
    pub beta: f32,
    pub c: MatRef<'a, f32>,
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Cell<'_> {
    /// # Safety
    /// The process must be permitted to use the tiles. The cell must be writable, and used by nothing else.
    pub unsafe fn compute<U: Tiles>(self) {
        let mut local = MaybeUninit::<[Sums; 2]>::uninit();
        let local = local.as_mut_ptr().cast();
        // After a single pass, a square's sums wait only for the next square.
        if self.a.passes().nth(1).is_none() {
            return simd::dispatch(Sweep::<U> { cell: self, sums: local, count: 2, unit: PhantomData });
        }
        let count = self.rows.len() * self.cols.len();
        if let Some(heap) = Mapping::take(count * size_of::<Sums>()) {
            return simd::dispatch(Sweep::<U> { cell: self, sums: heap.start().cast(), count, unit: PhantomData });
        }
        for (row, col) in self.cols.clone().flat_map(|col| self.rows.clone().map(move |row| (row, col))) {
            let cell = Self { rows: row..row + 1, cols: col..col + 1, ..self };
            simd::dispatch(Sweep::<U> { cell, sums: local, count: 1, unit: PhantomData });
        }
    }

    /// The part of C where two strips meet.
    #[inline(always)]
    fn square(&self, row: usize, col: usize) -> MatRef<'_, f32> {
        let side = |strip: usize, length: usize| strip * SQUARE..length.min((strip + 1) * SQUARE);
        self.c.block(side(row, self.c.rows()), side(col, self.c.cols()))
    }
}

/// A cell, and room for `count` squares of sums. Its maker vouches for both, and for the tiles.
struct Sweep<'a, U> {
    cell: Cell<'a>,
    sums: *mut Sums,
    count: usize,
    unit: PhantomData<U>,
}

impl<U: Tiles> Kernel<f32> for Sweep<'_, U> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector<Elem = f32>>(self) {
        let cell @ Cell { alpha, a, b, beta, rows, cols, .. } = &self.cell;
        // SAFETY: the maker's promise. The squares are those that were packed.
        unsafe {
            let mut tiles = U::take();
            let (mut finished, ld) = (Delivery::NOTHING, cell.c.col_stride());
            for pass in a.passes() {
                let (is_last, steps) = (pass.end == a.steps, pass.len());
                let mut next_a = Stream::new(a.at(rows.start, pass.end), cols.len(), is_last, self.sums);
                let mut slots = (0..self.count).cycle();
                for col in cols.clone() {
                    let is_at_end = col + 1 == cols.end;
                    let next_b = if is_at_end { b.at(cols.start, pass.end) } else { b.at(col + 1, pass.start) };
                    let mut next_b = Stream::new(next_b, rows.len(), is_at_end && is_last, self.sums);
                    let (first_a, from_b) = (a.at(rows.start, pass.start), b.at(col, pass.start));
                    for row in rows.clone() {
                        let (sums, c) = (self.sums.add(slots.next().unwrap_or(0)), cell.square(row, col));
                        let from_a = first_a.add((row - rows.start) * steps);
                        if pass.start == 0 {
                            clear(&mut tiles)
                        } else {
                            resume(&mut tiles, sums)
                        }
                        let (streams, tiles) = ((next_a, next_b), &mut tiles);
                        let run = Run {
                            a: from_a,
                            b: from_b,
                            steps,
                            streams,
                            finished,
                            coming: c.ptr_at(0, 0),
                            scalars: (*alpha, *beta),
                            ld,
                        };
                        run.multiply::<V>(tiles);
                        save(tiles, sums);
                        (next_a, next_b) = (next_a.after(steps), next_b.after(steps));
                        if is_last {
                            finished = Delivery {
                                from: sums.cast(),
                                to: c.ptr_at(0, 0).cast_mut(),
                                rows: c.rows(),
                                cols: c.cols(),
                            };
                        }
                    }
                }
            }
            while finished.cols > 0 {
                finished.column::<V>((*alpha, *beta), ld);
            }
        }
    }
}

/// One pass over one square of C, and what goes on beside it.
#[derive(Clone, Copy)]
struct Run {
    a: *const Square,
    b: *const Square,
    steps: usize,
    streams: (Stream<2>, Stream<4>),
    finished: Delivery,
    /// Where this square will be delivered.
    coming: *const f32,
    /// α and β
    scalars: (f32, f32),
    ld: isize,
}

impl Run {
    /// # Safety
    /// The factors' squares must be readable, and the delivery valid.
    #[inline(always)]
    unsafe fn multiply<V: Vector<Elem = f32>>(self, tiles: &mut impl Tiles) {
        let Self { mut a, mut b, steps, mut streams, mut finished, mut coming, scalars, ld } = self;
        let end = a.wrapping_add(steps);
        // SAFETY: the caller's promise.
        unsafe {
            // Two columns at each step keep pace with the tiles.
            while finished.cols > 0 {
                if a != end {
                    step(tiles, &mut a, &mut b, &mut streams);
                }
                for _ in 0..2 {
                    for row in [0, SQUARE / 2, SQUARE - 1] {
                        prefetch_l2(coming.wrapping_add(row));
                    }
                    coming = coming.wrapping_offset(ld);
                    if finished.cols > 0 {
                        finished.column::<V>(scalars, ld);
                    }
                }
            }
            while a != end {
                step(tiles, &mut a, &mut b, &mut streams);
            }
        }
    }
}

/// Where the tiles of a square of sums start.
const QUARTERS: [usize; 4] = [0, SIDE, SIDE * SQUARE, SIDE * SQUARE + SIDE];
const SUMS_PITCH: usize = SQUARE * size_of::<f32>();

#[inline(always)]
fn clear(tiles: &mut impl Tiles) {
    tiles.zero::<0>();
    tiles.zero::<1>();
    tiles.zero::<2>();
    tiles.zero::<3>();
}

#[inline(always)]
unsafe fn resume(tiles: &mut impl Tiles, sums: *const Sums) {
    let start = sums.cast::<f32>();
    // SAFETY: the caller's promise that they are readable.
    unsafe {
        tiles.load::<0, true>(start.add(QUARTERS[0]), SUMS_PITCH);
        tiles.load::<1, true>(start.add(QUARTERS[1]), SUMS_PITCH);
        tiles.load::<2, true>(start.add(QUARTERS[2]), SUMS_PITCH);
        tiles.load::<3, true>(start.add(QUARTERS[3]), SUMS_PITCH);
    }
}

#[inline(always)]
unsafe fn save(tiles: &mut impl Tiles, sums: *mut Sums) {
    let start = sums.cast::<f32>();
    // SAFETY: the caller's promise that they are writable.
    unsafe {
        tiles.store::<0>(start.add(QUARTERS[0]), SUMS_PITCH);
        tiles.store::<1>(start.add(QUARTERS[1]), SUMS_PITCH);
        tiles.store::<2>(start.add(QUARTERS[2]), SUMS_PITCH);
        tiles.store::<3>(start.add(QUARTERS[3]), SUMS_PITCH);
    }
}

/// Tiles are not renamed, so each load comes as late after that register's last use as it can.
#[inline(always)]
unsafe fn step(
    tiles: &mut impl Tiles,
    from_a: &mut *const Square,
    from_b: &mut *const Square,
    streams: &mut (Stream<2>, Stream<4>),
) {
    let (a, b) = (from_a.cast::<f32>(), from_b.cast::<f32>());
    // SAFETY: the caller's promise that both are readable.
    unsafe {
        tiles.load::<4, false>(b, LINE);
        tiles.load::<6, true>(a, LINE);
        tiles.dot_add::<0, 4, 6>();
        tiles.load::<5, false>(b.add(SIDE * SIDE), LINE);
        tiles.dot_add::<2, 5, 6>();
        tiles.load::<7, true>(a.add(SIDE * SIDE), LINE);
        tiles.dot_add::<1, 4, 7>();
        tiles.dot_add::<3, 5, 7>();
        (*from_a, *from_b) = (from_a.add(1), from_b.add(1));
    }
    streams.0.advance();
    streams.1.advance();
}

/// Packed squares that are brought into L2, at most `LINES` at each step.
#[derive(Clone, Copy)]
struct Stream<const LINES: usize> {
    next: *const u8,
    bytes: usize,
}

impl<const LINES: usize> Stream<LINES> {
    /// One square in so many `steps`. A stream that is over stays at something `near`, which spares the loop a branch.
    #[inline(always)]
    fn new(start: *const Square, steps: usize, is_over: bool, near: *const Sums) -> Self {
        let bytes = (size_of::<Square>() / LINE).div_ceil(steps).min(LINES) * LINE;
        if is_over { Self { next: near.cast(), bytes: 0 } } else { Self { next: start.cast(), bytes } }
    }

    #[inline(always)]
    fn after(self, steps: usize) -> Self {
        Self { next: self.next.wrapping_add(steps * self.bytes), ..self }
    }

    #[inline(always)]
    fn advance(&mut self) {
        for line in 0..LINES {
            prefetch_l2(self.next.wrapping_add(line * LINE));
        }
        *self = self.after(1);
    }
}

/// The columns of a finished square that are still on their way into C.
#[derive(Clone, Copy)]
struct Delivery {
    from: *const f32,
    to: *mut f32,
    rows: usize,
    cols: usize,
}

impl Delivery {
    const NOTHING: Self = Self { from: std::ptr::null(), to: std::ptr::null_mut(), rows: 0, cols: 0 };

    /// # Safety
    /// There must be one, whose sums are readable and whose place in C is writable.
    #[inline(always)]
    unsafe fn column<V: Vector<Elem = f32>>(&mut self, (alpha, beta): (f32, f32), ld: isize) {
        for first in 0..SQUARE / V::LANES {
            let first = first * V::LANES;
            let (mask, to) = (V::mask_from_bits((ones(self.rows) >> first) as u32), self.to.wrapping_add(first));
            // SAFETY: the caller's promise. The padding's sums may be NaN, and are not touched.
            unsafe {
                let new = V::load_masked(self.from.add(first), mask).mul(V::splat(alpha));
                let new = if beta == 0.0 { new } else { V::load_masked(to, mask).mul_add(V::splat(beta), new) };
                new.store_masked(to, mask);
            }
        }
        (self.from, self.to, self.cols) = (self.from.wrapping_add(SQUARE), self.to.wrapping_offset(ld), self.cols - 1);
    }
}
