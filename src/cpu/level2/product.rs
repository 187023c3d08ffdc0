//! `y ← α A x + β y` for every structure: a kernel sums a tile into scratch, and the sums are then added to y.
//!
//! Tiles are added in their own order, whichever threads summed them, so the bits never depend on the threads.

use std::ops::Range;

use super::panels::{self, Mirror};
use super::signs::Conjugation;
use super::tiles::{self, COLUMN_GRAIN, GRAIN, Side, Tile, Wave, overlap};
use super::{diagonals, strips, tiny, triangles};
use crate::cpu::lanes::{Factor, Strided};
use crate::cpu::level1::map;
use crate::cpu::scratch::Mapping;
use crate::cpu::share;
use crate::cpu::split::{blocks, part};
use crate::matrix::{Columns, Scalar};
use crate::problem::Half;
use crate::simd::{Vector, prefetch};
use crate::threads;

/// What the stored columns stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Straight,
    Transposed,
    /// They are one triangle of the matrix.
    Mirrored(Half),
}

/// A product whose matrix is not empty. Its operands must be usable, as the views that they came from promise.
#[derive(Clone, Copy)]
pub struct Product<T> {
    pub a: Columns<T>,
    pub form: Form,
    pub conjugation: Conjugation,
    pub alpha: T,
    pub x: Strided<T>,
    pub beta: T,
    pub y: Strided<T>,
    /// If x is y, which takes a triangle and a β of 0 or 1: whether the tiles must go from the last to the first.
    pub in_place: Option<bool>,
}

impl<T: Scalar> Product<T> {
    /// Computes it.
    #[inline(always)]
    pub unsafe fn run(&self) {
        // SAFETY: the type's promise.
        unsafe {
            if self.alpha == T::ZERO {
                scale(self.y_len(), self.beta, self.y);
            } else if triangles::suit(self) {
                triangles::product(self);
            } else if tiny::suits(&self.a, self.form) {
                tiny::product(self);
            } else if tiles::is_single(&self.a) {
                self.run_whole();
            } else if self.form == Form::Transposed && self.a.is_rectangle() && tiles::has_columns_to_share(&self.a) {
                self.run_by_columns();
            } else {
                self.run_in_tiles();
            }
        }
    }

    #[inline(always)]
    fn y_len(&self) -> usize {
        if self.form == Form::Transposed { self.a.cols } else { self.a.rows }
    }

    /// `α sum + β y` for some elements, where y is read only if it counts. A complex 1 multiplies nothing.
    #[inline(always)]
    pub fn conclude<V: Vector<Elem = T::Real>>(&self, sum: V, y: impl Fn() -> V) -> V {
        let sum =
            if T::IS_COMPLEX && self.alpha == T::ONE { sum } else { Factor::new(self.alpha, false).times::<T>(sum) };
        if T::IS_COMPLEX && self.beta == T::ONE {
            sum.add(y())
        } else if self.beta != T::ZERO {
            Factor::new(self.beta, false).times_plus::<T>(y(), sum)
        } else {
            sum
        }
    }

    #[inline(never)]
    unsafe fn run_whole(&self) {
        let mut side = Side::new();
        let (sums, len) = (Strided::contiguous(side.start()), self.y_len());
        // SAFETY: the type's promise, and the matrix is no larger than a tile.
        unsafe {
            self.sum(&self.a, self.x, self.x, sums.ptr, sums.ptr);
            if self.beta == T::ZERO {
                map::scale(len, sums, self.y, self.alpha);
            } else if self.beta == T::ONE {
                map::axpy(len, sums, self.y, self.alpha, false);
            } else {
                map::axpby(len, sums, self.y, self.alpha, self.beta);
            }
        }
    }

    /// Writes the sums of a block's rows, of its columns, or of both, as the form has it.
    #[inline(always)]
    unsafe fn sum(&self, a: &Columns<T>, by_row: Strided<T>, by_col: Strided<T>, row_sums: *mut T, col_sums: *mut T) {
        let mut side = Side::new();
        // SAFETY: the caller's promise.
        unsafe {
            let Self { conjugation, .. } = *self;
            match self.form {
                Form::Straight if diagonals::suit(a, true) => {
                    diagonals::straight(a, side.gather(a.cols, by_col), row_sums, conjugation);
                }
                Form::Straight if strips::suit(a) => strips::product(a, by_col, row_sums, conjugation),
                Form::Straight => panels::straight(a, by_col, row_sums, conjugation),
                Form::Transposed => {
                    let x = side.gather(a.rows, by_row);
                    if diagonals::suit(a, false) {
                        diagonals::transposed(a, x, col_sums, conjugation);
                    } else {
                        panels::transposed(a, x, col_sums, conjugation);
                    }
                }
                Form::Mirrored(half) => {
                    let is_far = self.a.height() * size_of::<T>() >= 6 << 10;
                    let (x, mirror) = (side.gather(a.rows, by_row), Mirror { half, x: by_col, sums: row_sums, is_far });
                    if diagonals::suit(a, true) {
                        diagonals::mirrored(a, x, col_sums, conjugation, &mirror);
                    } else {
                        panels::mirrored(a, x, col_sums, conjugation, &mirror);
                    }
                }
            }
        }
    }

    /// `Aᵀ x` for a rectangle with columns enough to share. A column's sum depends only on where its rows are cut, so
    /// each thread can take any of the columns, and add their sums to y itself.
    #[inline(never)]
    unsafe fn run_by_columns(&self) {
        let (Columns { rows, cols, .. }, side) = (self.a, tiles::side::<T>());
        let team = share::team_size((rows * cols).saturating_mul(size_of::<T>())).min(cols.div_ceil(COLUMN_GRAIN));
        threads::each_member(team, &|member| {
            let own = part(&(0..cols), COLUMN_GRAIN, team, member);
            let mut tiles = blocks(own.clone(), side)
                .flat_map(|cols| blocks(0..rows, side).map(move |rows| Tile { rows, cols: cols.clone() }));
            // SAFETY: the type's promise, and each member has its own part of y.
            unsafe {
                scale(own.len(), self.beta, self.y.skip(own.start));
                self.take_tiles_in_turn(&mut tiles);
            }
        });
    }

    #[inline(never)]
    unsafe fn run_in_tiles(&self) {
        let mut tiles = tiles::tiles(self.a);
        let mut tiles =
            std::iter::from_fn(|| if self.in_place == Some(true) { tiles.next_back() } else { tiles.next() });
        let team = tiles::team_size(&self.a);
        let scratch = if team > 1 { Mapping::take(Wave::MOST * 3 * size_of::<Side>() / 2) } else { None };
        // SAFETY: the type's promise. The scratch has room for a wave, since no tile is wider than half a side.
        unsafe {
            if self.in_place.is_none() {
                scale(self.y_len(), self.beta, self.y);
            }
            match scratch {
                Some(scratch) => self.share_tiles(&mut tiles, team, Strided::contiguous(scratch.start().cast())),
                None => self.take_tiles_in_turn(&mut tiles),
            }
        }
    }

    #[inline(never)]
    unsafe fn take_tiles_in_turn(&self, tiles: &mut dyn Iterator<Item = Tile>) {
        let mut sides = [Side::new(), Side::new()];
        let sums = sides.as_mut_ptr().cast();
        for tile in tiles {
            // SAFETY: the type's promise.
            unsafe {
                self.sum_tile(&tile, sums);
                self.add_sums(&tile, sums, &(0..self.y_len()));
            }
        }
    }

    #[inline(never)]
    unsafe fn share_tiles(&self, tiles: &mut dyn Iterator<Item = Tile>, team: usize, scratch: Strided<T>) {
        while let Some(wave) = Wave::take(&self.a, tiles) {
            let (mut starts, mut total, mut changed) = ([0; Wave::MOST], 0, self.y_len()..0);
            for (start, tile) in starts.iter_mut().zip(wave.tiles()) {
                *start = total;
                for output in self.outputs(tile).into_iter().filter(|output| !output.is_empty()) {
                    total += output.len().next_multiple_of(GRAIN);
                    changed = changed.start.min(output.start)..changed.end.max(output.end);
                }
            }
            // SAFETY: each tile has its own scratch, and y is not written meanwhile.
            wave.share(team, &|index, tile| unsafe { self.sum_tile(tile, scratch.skip(starts[index]).ptr) });

            let adders = team.min(total.div_ceil(2 * size_of::<Side>() / size_of::<T>()));
            threads::each_member(adders, &|member| {
                let share = part(&changed, GRAIN, adders, member);
                let tiles = || starts.iter().zip(wave.tiles()).map(|(&start, tile)| (tile, scratch.skip(start).ptr));
                // The sums are short runs in other cores' caches, which would otherwise arrive one at a time.
                for (sums, own) in tiles().flat_map(|(tile, sums)| self.sums_within(tile, sums, &share)) {
                    (0..own.len() * size_of::<T>())
                        .step_by(64)
                        .take(8)
                        .for_each(|at| prefetch(sums.wrapping_byte_add(at)));
                }
                // SAFETY: each member has its own part of y.
                tiles().for_each(|(tile, sums)| unsafe { self.add_sums(tile, sums, &share) });
            });
        }
    }

    /// The parts of y that a tile's rows and its columns add to. In scratch, each one's sums are rounded up to a grain.
    fn outputs(&self, tile: &Tile) -> [Range<usize>; 2] {
        [
            if self.form == Form::Transposed { 0..0 } else { tile.rows.clone() },
            if self.form == Form::Straight { 0..0 } else { tile.cols.clone() },
        ]
    }

    #[inline(never)]
    unsafe fn sum_tile(&self, tile: &Tile, sums: *mut T) {
        let col_sums = sums.wrapping_add(self.outputs(tile)[0].len().next_multiple_of(GRAIN));
        // SAFETY: the caller's promise.
        unsafe {
            self.sum(&tile.of(&self.a), self.x.skip(tile.rows.start), self.x.skip(tile.cols.start), sums, col_sums)
        }
    }

    /// Those of a tile's sums that belong to `part` of y, with the elements that they belong to.
    fn sums_within(&self, tile: &Tile, sums: *mut T, part: &Range<usize>) -> [(*mut T, Range<usize>); 2] {
        let mut next = sums;
        self.outputs(tile).map(|output| {
            let (own, sums) = (overlap(&output, part), next);
            next = sums.wrapping_add(output.len().next_multiple_of(GRAIN));
            (sums.wrapping_add(own.start - output.start), own)
        })
    }

    /// Adds a tile's sums to the elements of y that lie in `part`.
    unsafe fn add_sums(&self, tile: &Tile, sums: *mut T, part: &Range<usize>) {
        // SAFETY: the caller's promise.
        unsafe {
            // The tile with the diagonal is the last to read these elements of x, and the first to add to them.
            if self.in_place.is_some() && tile.rows.contains(&tile.cols.start) {
                let own = overlap(&tile.cols, part);
                scale(own.len(), self.beta, self.y.skip(own.start));
            }
            for (sums, own) in self.sums_within(tile, sums, part) {
                if !own.is_empty() {
                    map::axpy(own.len(), Strided::contiguous(sums), self.y.skip(own.start), self.alpha, false);
                }
            }
        }
    }
}

/// `y ← β y`, where `β = 0` overwrites.
#[inline(never)]
unsafe fn scale<T: Scalar>(len: usize, beta: T, y: Strided<T>) {
    // SAFETY: the caller's promise.
    unsafe {
        if beta == T::ZERO && y.inc == 1 {
            y.ptr.write_bytes(0, len);
        } else if beta == T::ZERO {
            (0..len).for_each(|i| y.skip(i).ptr.write(T::ZERO));
        } else if beta != T::ONE && len > 0 {
            map::scale(len, y, y, beta);
        }
    }
}
