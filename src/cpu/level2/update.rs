//! Updates of rank one and two, a column at a time. Each element gets the same bits however it is reached.

use super::tiles::{self, Side, Tile};
use crate::cpu::lanes::{AHEAD_BYTES, Factor, Path, Strided, broadcast, load, misalignment, parts, sign, store};
use crate::cpu::share;
use crate::cpu::split::part;
use crate::matrix::{Columns, Scalar, Uplo};
use crate::problem::Rank;
use crate::simd::entries::entries;
use crate::simd::{Vector, inlined, prefetch};
use crate::threads;

/// From this many vectors in a column, aligning the stores pays for the extra one.
const ALIGN_FROM: usize = 8;

/// From here some of a matrix may come from memory, and prefetching gains more than it costs.
const FAR_BYTES: usize = 4 << 20;
/// Longer columns are cut, so that the vectors along them stay in the nearest caches.
const LONGEST_COLUMN_BYTES: usize = 64 << 10;

/// The least of a column that is worth a thread.
const SHORTEST_SHARE_BYTES: usize = 8 << 10;

/// `A ← α x yᵀ + A`, and for rank two also the mirror image of `α x yᵀ`.
///
/// A is not empty, and the operands must be usable, as the views that they came from promise.
#[derive(Clone, Copy)]
pub struct Update<T> {
    pub a: Columns<T>,
    pub rank: Rank,
    pub is_hermitian: bool,
    pub alpha: T,
    pub x: Strided<T>,
    pub y: Strided<T>,
    pub conjugates_x: bool,
    pub conjugates_y: bool,
}

impl<T: Scalar> Update<T> {
    /// Computes it.
    #[inline(always)]
    pub unsafe fn run(&self) {
        let is_contiguous = self.x.inc == 1 && (self.rank == Rank::One || self.y.inc == 1);
        // SAFETY: the type's promise.
        unsafe {
            if is_contiguous && tiles::is_single(&self.a) {
                self.enter(&self.a, self.x.ptr, self.y.ptr, 0, 0);
            } else {
                self.run_shared(is_contiguous);
            }
        }
    }

    /// Gives each thread an equal share of the elements: a block of columns or, if they are few, of rows.
    #[inline(never)]
    unsafe fn run_shared(&self, is_contiguous: bool) {
        let Columns { rows, cols, .. } = self.a;
        let whole = Tile { rows: 0..rows, cols: 0..cols };
        if tiles::is_single(&self.a) {
            // SAFETY: the type's promise.
            return unsafe { self.run_tile(&whole) };
        }
        // Each element is read and written.
        let team = share::team_size(2 * self.a.count() * size_of::<T>());
        threads::each_member(team, &|member| {
            // Blocks of rows share a line in every column, so they must be long.
            let own = if cols < 4 * team && (cols < team || rows * size_of::<T>() >= team * SHORTEST_SHARE_BYTES) {
                Tile { rows: part(&(0..rows), 1, team, member), cols: 0..cols }
            } else {
                let elements = part(&(0..self.a.count()), 1, team, member);
                let cols = self.columns_holding(elements.start)..self.columns_holding(elements.end);
                Tile { rows: self.a.rows_of(cols.clone()), cols }
            };
            let (a, Tile { rows, cols }) = (own.of(&self.a), own);
            // SAFETY: the type's promise, and blocks do not overlap.
            unsafe {
                if is_contiguous && a.rows <= LONGEST_COLUMN_BYTES / size_of::<T>() {
                    self.enter(&a, self.x.skip(rows.start).ptr, self.y.skip(rows.start).ptr, rows.start, cols.start);
                } else {
                    tiles::tiles(a).for_each(|tile| self.run_tile(&tile.moved(rows.start, cols.start)));
                }
            }
        });
    }

    /// The fewest columns that hold `count` elements.
    fn columns_holding(&self, count: usize) -> usize {
        let mut range = 0..self.a.cols;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            let is_enough = Columns { cols: middle, ..self.a }.count() >= count;
            range = if is_enough { range.start..middle } else { middle + 1..range.end };
        }
        range.start
    }

    #[inline(never)]
    unsafe fn run_tile(&self, tile: &Tile) {
        let (a, mut x_side, mut y_side) = (tile.of(&self.a), Side::new(), Side::new());
        // SAFETY: the type's promise.
        unsafe {
            let x = x_side.gather(a.rows, self.x.skip(tile.rows.start));
            let y = if self.rank == Rank::Two { y_side.gather(a.rows, self.y.skip(tile.rows.start)) } else { x };
            self.enter(&a, x, y, tile.rows.start, tile.cols.start);
        }
    }

    /// Updates the block `a`, which starts at `(row, col)`. `x` and `y` are the elements that meet its rows.
    #[inline(always)]
    unsafe fn enter(&self, a: &Columns<T>, x: *const T, y: *const T, row: usize, col: usize) {
        // SAFETY: the caller's promise.
        unsafe {
            match self.rank {
                Rank::One => rank_one(self, a, x, row, col),
                Rank::Two => rank_two(self, a, x, y, row, col),
            }
        }
    }
}

entries! {
    unsafe fn rank_one<T, V>(update: &Update<T>, a: &Columns<T>, x: *const T, row: usize, col: usize) {
        let term = Term::<T, V>::new(update.alpha, (x, update.conjugates_x), (update.y.skip(col), update.conjugates_y));
        // SAFETY: the caller's promise.
        unsafe { add_terms(*a, [term], update.is_hermitian, col.wrapping_sub(row)) }
    }

    unsafe fn rank_two<T, V>(update: &Update<T>, a: &Columns<T>, x: *const T, y: *const T, row: usize, col: usize) {
        let Update { alpha, is_hermitian, conjugates_x, conjugates_y, .. } = *update;
        let term = Term::<T, V>::new(alpha, (x, conjugates_x), (update.y.skip(col), conjugates_y));
        let (by_row, by_col) = ((y, conjugates_y != is_hermitian), (update.x.skip(col), conjugates_x != is_hermitian));
        let mirror = Term::new(alpha.conj_if(is_hermitian), by_row, by_col);
        // SAFETY: the caller's promise.
        unsafe { add_terms(*a, [term, mirror], is_hermitian, col.wrapping_sub(row)) }
    }
}

/// An outer product `α u vᵀ`.
#[derive(Clone, Copy)]
struct Term<T: Scalar, V> {
    u: *const T::Real,
    v: Strided<T>,
    /// From an element of `v`, the product `α·vⱼ`.
    alpha: Factor<V>,
    /// What turns that product's parts into a factor of `u`.
    signs: Factor<V>,
}

impl<T: Scalar, V: Vector<Elem = T::Real>> Term<T, V> {
    /// Each vector comes with whether it is conjugated.
    #[inline(always)]
    fn new(alpha: T, (u, conjugates_u): (*const T, bool), (v, conjugates_v): (Strided<T>, bool)) -> Self {
        let direct = V::splat_pair(T::Real::ONE, sign::<T>(conjugates_u));
        let signs = Factor { direct, crossed: direct.swap_pairs().neg_even() };
        Self { u: u.cast(), v, alpha: Factor::new(alpha, conjugates_v), signs }
    }

    /// The factor of `u` in the next column.
    #[inline(always)]
    unsafe fn next_factor(&mut self) -> Factor<V> {
        // SAFETY: the caller's promise.
        let product = self.alpha.times::<T>(unsafe { broadcast::<T, V>(self.v.ptr) });
        self.v = self.v.skip(1);
        if T::IS_COMPLEX {
            Factor {
                direct: product.dup_even().mul(self.signs.direct),
                crossed: product.dup_odd().mul(self.signs.crossed),
            }
        } else {
            Factor { direct: product, crossed: product }
        }
    }
}

/// Column `j` meets the whole matrix's diagonal in row `j + diagonal`, modulo 2⁶⁴.
#[inline(always)]
unsafe fn add_terms<T: Scalar, V: Vector<Elem = T::Real>, const N: usize>(
    a: Columns<T>,
    mut terms: [Term<T, V>; N],
    is_hermitian: bool,
    diagonal: usize,
) {
    let (parts, is_hermitian) = (parts::<T>() as isize, T::IS_COMPLEX && is_hermitian);
    let a =
        if is_hermitian { a.strict(if a.below == diagonal as isize { Uplo::Upper } else { Uplo::Lower }) } else { a };
    // In lanes: where the band starts and ends in the next column.
    let (mut top, mut bottom, height) = (-a.above * parts, (a.below + 1) * parts, a.rows as isize * parts);
    let is_far = a.rows * a.cols >= FAR_BYTES / size_of::<T>();
    let mut path = Path::along_row(&a, 0, 0);
    for j in 0..a.cols {
        let (start, end) = (top.max(0) as usize, bottom.min(height));
        let (len, end, lanes) = (end - start as isize, end as usize, path.advance().cast::<T::Real>());
        (top, bottom) = (top + parts, bottom + parts);
        let mut factors = [terms[0].alpha; N];
        // SAFETY: only the lanes from `start` to `end` are touched, and they are the column's.
        unsafe {
            for (factor, term) in factors.iter_mut().zip(&mut terms) {
                *factor = term.next_factor();
            }
            let updated_from = inlined!(|mut sum: V, at: usize, count: usize| {
                for (factor, term) in factors.iter().zip(&terms) {
                    sum = factor.times_plus::<T>(load(term.u.add(at), count), sum);
                }
                sum
            });
            let updated =
                inlined!(|at: usize, count: usize| updated_from(load(lanes.wrapping_add(at), count), at, count));
            let put = inlined!(|value: V, at: usize, count: usize| store(value, lanes.wrapping_add(at), count));
            if len < V::LANES as isize {
                // Two pieces, which may overlap.
                let ends = inlined!(|count: usize| {
                    let fits = count < V::LANES && count >= parts as usize && len >= count as isize;
                    if fits {
                        let (first, last) = (updated(start, count), updated(end - count, count));
                        put(first, start, count);
                        put(last, end - count, count);
                    }
                    fits
                });
                let _ = ends(8) || ends(4) || ends(2) || ends(1);
            } else {
                // The first and last vectors overlap their neighbours. Computed first, they store the same values.
                let (last_at, mut at) = (end - V::LANES, start);
                let last = updated(last_at, V::LANES);
                if len as usize >= ALIGN_FROM * V::LANES {
                    let first = updated(start, V::LANES);
                    at += V::LANES - misalignment::<T, V>(lanes.wrapping_add(start));
                    while at + V::LANES < last_at {
                        for line in 0..(2 * size_of::<V>()).div_ceil(64) {
                            if is_far {
                                prefetch(lanes.wrapping_add(at).wrapping_byte_add(AHEAD_BYTES + 64 * line));
                            }
                        }
                        let pair = (updated(at, V::LANES), updated(at + V::LANES, V::LANES));
                        put(pair.0, at, V::LANES);
                        put(pair.1, at + V::LANES, V::LANES);
                        at += 2 * V::LANES;
                    }
                    put(first, start, V::LANES);
                }
                for _ in 1..ALIGN_FROM {
                    if at >= last_at {
                        break;
                    }
                    put(updated(at, V::LANES), at, V::LANES);
                    at += V::LANES;
                }
                put(last, last_at, V::LANES);
            }
            let row = j.wrapping_add(diagonal);
            if is_hermitian && row < a.rows {
                // The imaginary part may be anything, so it is not even read.
                let sum = updated_from(load(lanes.wrapping_add(2 * row), 1), 2 * row, 2);
                put(V::select(V::mask_first(1), sum, V::zero()), 2 * row, 2);
            }
        }
    }
}
