//! The micro-kernel: `C ← α A B + β C` on a run of equal tiles.
//!
//! Every element is summed in the order of k and finished by the same operations, so its bits depend neither on the
//! tile that it falls in nor on what was packed.

use super::region::{Edge, Region, Triangle};
use super::sums::Sums;
use super::{MAX_COLUMNS, MAX_VECTORS, load, opaque, reread, unroll, vectorised};
use crate::cpu::lanes::Factor;
use crate::matrix::{Scalar, Uplo};
use crate::problem::{Half, Symmetry};
use crate::settings::Isa;
use crate::simd::{LINE, Vector, inlined, prefetch, prefetch_l2, prefetch_to_write};

/// A run of tiles, all of whose elements of A and B must be readable, and of C writable. Distances are in elements.
pub struct Tiles<T> {
    /// At least one. It is ignored where a diagonal crosses the tile.
    pub count: usize,
    /// Of each tile. Its columns are the kernel's.
    pub rows: usize,
    /// At least one.
    pub depth: usize,
    /// Its columns are contiguous.
    pub a: *const T,
    /// From one k to the next.
    pub a_step: isize,
    /// From one tile to the next.
    pub a_next: isize,
    pub conj_a: bool,
    pub b: *const T,
    pub b_step: isize,
    pub b_col: isize,
    pub b_next: isize,
    pub conj_b: bool,
    /// Its columns are contiguous.
    pub c: *mut T,
    pub c_col: isize,
    pub c_next: isize,
    pub alpha: T,
    pub beta: T,
    /// Set if the diagonal of a triangular C crosses the one tile.
    pub half: Option<Half>,
    /// The row in which it crosses the first column, which may lie above the tile.
    pub diagonal: isize,
    /// Whether the product with the matrices of A and B exchanged is added too. Both then have contiguous columns.
    pub is_rank2: bool,
    /// For that: the bytes from an element of A's matrix to the same one of B's.
    pub exchange: isize,
    pub lookahead: Lookahead,
}

impl<T: Scalar> Tiles<T> {
    #[inline(always)]
    pub fn is_hermitian(&self) -> bool {
        T::IS_COMPLEX && matches!(self.half, Some(Half { symmetry: Symmetry::Hermitian, .. }))
    }
}

/// How far from each element that is used lies one that will be wanted soon, for what lies beyond the nearest caches.
///
/// These are not options, which the compiler writes in pieces and then copies whole, at the cost of a stall.
#[derive(Clone, Copy, Debug)]
pub struct Lookahead {
    /// Zero if nothing is prefetched.
    a: isize,
    b: isize,
    /// [`Self::NEVER`] if C is not.
    c: isize,
}

impl Lookahead {
    const NEVER: isize = -1;

    #[inline(always)]
    pub fn new(factors: Option<(isize, isize)>, c: Option<isize>) -> Self {
        let (a, b) = factors.unwrap_or((c.is_some().into(), 0));
        Self { a, b, c: c.unwrap_or(Self::NEVER) }
    }

    /// For the last panel of B.
    #[inline(always)]
    pub fn stay_within_b(&mut self) {
        self.b = 0;
    }

    #[inline(always)]
    fn is_far(&self) -> bool {
        self.a != 0
    }

    #[inline(always)]
    fn c(&self) -> Option<isize> {
        (self.c != Self::NEVER).then_some(self.c)
    }
}

/// Tiles of `MV` vectors, the last perhaps partial, by `NR` columns, with any strides.
///
/// Each kind has a function of its own. Together they would spill registers, which shallow tiles cannot afford.
pub unsafe fn strided<V: Vector<Elem = T::Real>, T: Scalar, const MV: usize, const NR: usize>(t: &Tiles<T>) {
    if const { Sums::<V, T, MV, NR>::VECTORS == MV && Sums::<V, T, MV, NR>::COLUMNS == NR } {
        // SAFETY: the caller's promise.
        unsafe {
            if t.half.is_some() {
                return vectorised!(V, Sums::<V, T, MV, NR>::run_crossed(t));
            }
            match (t.lookahead.is_far(), t.rows == Sums::<V, T, MV, NR>::ROWS) {
                (false, true) => vectorised!(V, Sums::<V, T, MV, NR>::run_rectangles::<false, true>(t)),
                (false, false) => vectorised!(V, Sums::<V, T, MV, NR>::run_rectangles::<false, false>(t)),
                (true, true) => vectorised!(V, Sums::<V, T, MV, NR>::run_rectangles::<true, true>(t)),
                (true, false) => vectorised!(V, Sums::<V, T, MV, NR>::run_rectangles::<true, false>(t)),
            }
        }
    }
}

/// Full tiles down one panel of B, from panels that are packed one after another.
pub unsafe fn packed<V: Vector<Elem = T::Real>, T: Scalar>(tiles: &Tiles<T>) {
    // SAFETY: the caller's promise.
    vectorised!(V, unsafe { Sums::<V, T, MAX_VECTORS, MAX_COLUMNS>::run_packed(tiles) });
}

/// Every function here needs the promises of [`Tiles`].
impl<V: Vector<Elem = T::Real>, T: Scalar, const MV: usize, const NR: usize> Sums<V, T, MV, NR> {
    #[inline(always)]
    unsafe fn run_rectangles<const FAR: bool, const WHOLE: bool>(t: &Tiles<T>) {
        let (mut a, mut b, mut c, mut left) = (t.a, t.b, t.c, t.count);
        let last = if WHOLE { None } else { Some(Self::last_lanes(t.rows)) };
        loop {
            let mut sums = Self::zero();
            // SAFETY: the caller's promise.
            unsafe {
                sums.add_terms::<FAR>(reread(t), (a, b, c), last);
                let t = reread(t);
                sums.finish(t.conj_a, t.conj_b);
                sums.update(t, c, &Edge(last));
                left -= 1;
                if left == 0 {
                    return;
                }
                (a, b, c) = (a.wrapping_offset(t.a_next), b.wrapping_offset(t.b_next), c.wrapping_offset(t.c_next));
            }
        }
    }

    /// The one tile that a diagonal crosses.
    #[inline(always)]
    unsafe fn run_crossed(t: &Tiles<T>) {
        let (mut sums, last) = (Self::zero(), Some(Self::last_lanes(t.rows)));
        // SAFETY: the caller's promise.
        unsafe {
            if t.lookahead.is_far() {
                sums.add_terms::<true>(t, (t.a, t.b, t.c), last);
            } else {
                sums.add_terms::<false>(t, (t.a, t.b, t.c), last);
            }
            let t = reread(t);
            sums.finish(t.conj_a, t.conj_b);
            let uplo = t.half.map_or(Uplo::Lower, |half| half.uplo);
            macro_rules! update {
                ($uplo:expr, $diagonal:expr, $rows:expr) => {
                    return sums.update(t, t.c, &Triangle::new::<T>($uplo, t.is_hermitian(), $diagonal, $rows))
                };
            }
            // Without masked stores, the usual triangles are worth a version in which every run is a constant.
            macro_rules! update_if {
                ($rows:expr) => {
                    let lowest = ($rows - Self::COLUMNS) as isize;
                    match (t.rows == $rows, uplo) {
                        (true, Uplo::Lower) if t.diagonal == 0 => update!(Uplo::Lower, 0, $rows),
                        (true, Uplo::Upper) if t.diagonal == lowest => update!(Uplo::Upper, lowest, $rows),
                        _ => {}
                    }
                };
            }
            if const { matches!(V::ISA, Isa::Avx2) && Self::GEOMETRY.vectors(NR) == MV } {
                update_if!(Self::COLUMNS);
            }
            if const { matches!(V::ISA, Isa::Avx2) && Self::GEOMETRY.mr == Self::ROWS } {
                update_if!(Self::ROWS);
            }
            update!(uplo, t.diagonal, t.rows)
        }
    }

    /// Sums the product of the panels at `a` and `b`, and for a rank-2k update its second term.
    #[inline(always)]
    unsafe fn add_terms<const FAR: bool>(
        &mut self,
        t: &Tiles<T>,
        (a, b, c): (*const T, *const T, *mut T),
        last: Option<V::Mask>,
    ) {
        let second_term = inlined!(|| {
            let &Tiles { exchange, a_step, b_step, .. } = reread(t);
            ((a.wrapping_byte_offset(exchange), b_step), (b.wrapping_byte_offset(-exchange), a_step))
        });
        let mut factors = ((a, t.a_step), (b, t.b_step));
        // SAFETY: the caller's promise.
        unsafe {
            if const { !FAR } {
                self.add_strided(t, factors, last, None);
                if reread(t).is_rank2 {
                    self.add_strided(t, second_term(), last, None);
                }
                return;
            }
            if let Some(ahead) = t.lookahead.c() {
                let mut column = c.wrapping_offset(ahead).cast_const();
                unroll!(_j in 0..Self::COLUMNS => {
                    Self::prefetch_column(column, ahead == 0);
                    column = opaque(column.wrapping_offset(t.c_col));
                });
                let _ = column;
            }
            let mut has_second_term = t.is_rank2;
            loop {
                self.add_strided(t, factors, last, Some((t.lookahead.a, t.lookahead.b)));
                if !std::mem::take(&mut has_second_term) {
                    return;
                }
                factors = second_term();
            }
        }
    }

    #[inline(always)]
    unsafe fn add_strided(
        &mut self,
        t: &Tiles<T>,
        ((mut a, a_step), (mut b, b_step)): ((*const T, isize), (*const T, isize)),
        last: Option<V::Mask>,
        lookahead: Option<(isize, isize)>,
    ) {
        let (mut left, b_col) = (t.depth, reread(t).b_col);
        loop {
            if let Some((a_ahead, b_ahead)) = lookahead {
                Self::prefetch_lines(a.wrapping_offset(a_ahead), Self::ROWS);
                // Taking the columns in turn reaches every line, whichever way B is stored.
                let column = left % Self::COLUMNS.next_power_of_two();
                prefetch(b.wrapping_offset(b_ahead + column as isize * b_col));
            }
            // SAFETY: the caller's promise.
            unsafe { self.rank1(a, last, b, b_col) };
            (a, b, left) = (a.wrapping_offset(a_step), opaque(b.wrapping_offset(b_step)), left - 1);
            if left == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    unsafe fn run_packed(t: &Tiles<T>) {
        const UNROLL: usize = 4;
        /// Steps of k that cover the latency of L2.
        const AHEAD: usize = 8;
        let (mut a, mut c) = (t.a, t.c);
        // The next panel of B comes from L3 or memory, a little in each round of the whole run.
        let mut next_b = t.b.wrapping_add(t.depth * Self::COLUMNS);
        let next_b_bytes = (UNROLL * Self::COLUMNS * size_of::<T>()).div_ceil(t.count).min(LINE);
        let (c_ahead, interval) = (t.lookahead.c().unwrap_or(0), (t.depth / UNROLL / Self::COLUMNS).clamp(1, 4));
        for _ in 0..t.count {
            let (mut sums, mut b) = (Self::zero(), t.b);
            // SAFETY: the caller's promise.
            unsafe {
                macro_rules! rounds {
                    ($count:expr) => {
                        for _ in 0..$count {
                            prefetch_l2(next_b);
                            next_b = next_b.wrapping_byte_add(next_b_bytes);
                            unroll!(p in 0..UNROLL => {
                                if const { matches!(V::ISA, Isa::Avx512) } {
                                    Self::prefetch_lines(a.wrapping_add((p + AHEAD) * Self::ROWS), Self::ROWS);
                                    prefetch(b.wrapping_add((p + 2 * AHEAD) * Self::COLUMNS));
                                }
                                sums.rank1(a.add(p * Self::ROWS), None, b.add(p * Self::COLUMNS), 1);
                            });
                            (a, b) = (a.add(UNROLL * Self::ROWS), b.add(UNROLL * Self::COLUMNS));
                        }
                    };
                }
                // C is fetched a column at a time, since all at once would take every fill buffer.
                let (mut left, mut column) = (t.depth / UNROLL, 0);
                while left != 0 {
                    Self::prefetch_column(c.wrapping_offset(c_ahead + column as isize * t.c_col), true);
                    column += 1;
                    let now = if column < Self::COLUMNS { left.min(interval) } else { left };
                    rounds!(now);
                    left -= now;
                }
                for _ in 0..t.depth % UNROLL {
                    sums.rank1(a, None, b, 1);
                    (a, b) = (a.add(Self::ROWS), opaque(b.add(Self::COLUMNS)));
                }
                let t = reread(t);
                sums.finish(false, false);
                sums.update(t, c, &Edge(None));
            }
            c = c.wrapping_add(Self::ROWS);
        }
    }

    #[inline(always)]
    fn prefetch_lines(start: *const T, elements: usize) {
        unroll!(line in [0 1 2], Self::VECTORS => if line * LINE < elements * size_of::<T>() {
            prefetch(start.wrapping_byte_add(line * LINE));
        });
    }

    /// A column of C, which may straddle one more line. Without `whole`, that one is left to the tile above.
    #[inline(always)]
    fn prefetch_column(column: *const T, whole: bool) {
        // Haswell ignores the prefetch for writing, and some with AVX2 are Haswells.
        let fetch = |address| {
            if const { matches!(V::ISA, Isa::Avx512) } { prefetch_to_write(address) } else { prefetch(address) }
        };
        if whole {
            fetch(column);
        }
        unroll!(line in [0 1 2], (Self::ROWS * size_of::<T>()).div_ceil(LINE) => {
            fetch(column.wrapping_add(Self::ROWS - 1).wrapping_byte_sub(line * LINE));
        });
    }

    /// `C ← α self + β C`. All is read first: a load stalls behind a store that its masked lanes overlap.
    #[inline(always)]
    unsafe fn update(&mut self, t: &Tiles<T>, c: *mut T, region: &impl Region<V>) {
        let c_col = t.c_col;
        macro_rules! each_vector {
            (|$j:ident, $v:ident, $sum:ident, $address:ident, $mask:ident| $body:expr) => {{
                let mut column = c;
                unroll!($j in 0..Self::COLUMNS => {
                    if $j > 0 {
                        column = opaque(column.wrapping_offset(c_col)).cast_mut();
                    }
                    unroll!($v in [0 1 2], Self::VECTORS => {
                        let $address = column.wrapping_add($v * Self::LANES);
                        let $mask = region.mask($j, $v, Self::VECTORS);
                        let $sum = &mut self.columns[$j][$v];
                        $body
                    });
                });
            }};
        }
        // SAFETY: the caller's promise.
        unsafe {
            if t.beta == T::ONE && t.alpha.im() == T::Real::ZERO {
                let alpha = V::splat(t.alpha.re());
                each_vector!(|j, v, sum, address, mask| {
                    *sum = sum.mul_add(alpha, region.trim(j, v, load(address, mask)));
                });
            } else {
                self.scale(t.alpha);
                if const { T::IS_COMPLEX } && t.beta.im() != T::Real::ZERO {
                    let beta = Factor::new(t.beta, false);
                    each_vector!(|j, v, sum, address, mask| {
                        *sum = beta.times_plus::<T>(region.trim(j, v, load(address, mask)), *sum);
                    });
                } else if t.beta.re() != T::Real::ZERO {
                    let re = V::splat(t.beta.re());
                    each_vector!(|j, v, sum, address, mask| {
                        *sum = region.trim(j, v, load(address, mask)).mul_add(re, *sum);
                    });
                }
            }
            each_vector!(|j, v, sum, address, mask| region.store(region.trim(j, v, *sum), address, mask));
        }
    }
}
