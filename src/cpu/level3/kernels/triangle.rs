//! `X ← α L X` and `X ← α L⁻¹ X` for a lower triangular L, with a right-hand side in each lane.
//!
//! A tile of unknowns takes the product with all earlier ones, then meets its own small triangle element by element,
//! so nothing is ever multiplied by a zero from the other triangle.

use super::sums::{Sums, each};
use super::{MAX_COLUMNS, MAX_VECTORS, load, opaque, reread, signs, store, unroll, vectorised};
use crate::matrix::Scalar;
use crate::simd::Vector;

/// A triangle, which must be readable, and a run of slabs of right-hand sides, which must be writable.
pub struct Slab<T> {
    pub order: usize,
    /// At least one. They lie side by side.
    pub count: usize,
    /// The right-hand sides in each, which are contiguous: at most a tile's height.
    pub width: usize,
    pub x: *mut T,
    /// From one unknown to the next.
    pub x_step: isize,
    /// Only what is below the diagonal is read through this.
    pub l: *const T,
    pub l_row: isize,
    pub l_col: isize,
    pub conjugated: bool,
    /// The diagonal, or for a solve its reciprocals, and their stride. `None` stands for ones.
    pub diagonal: Option<(*const T, isize)>,
    pub alpha: T,
}

pub unsafe fn apply<V: Vector<Elem = T::Real>, T: Scalar, const SOLVE: bool, const MV: usize>(slab: &Slab<T>) {
    if const { Block::<V, T, MV>::VECTORS == MV } {
        let is_whole = const {
            Block::<V, T, MV>::GEOMETRY.mr == Block::<V, T, MV>::ROWS && !Block::<V, T, MV>::GEOMETRY.is_wide()
        } && slab.width == Block::<V, T, MV>::ROWS;
        // SAFETY: the caller's promise.
        unsafe {
            if is_whole {
                vectorised!(V, Block::<V, T, MV>::run::<SOLVE>(slab, None));
            } else {
                vectorised!(V, Block::<V, T, MV>::run::<SOLVE>(slab, Some(Block::<V, T, MV>::last_lanes(slab.width))));
            }
        }
    }
}

/// A column for each of some consecutive unknowns.
type Block<V, T, const MV: usize> = Sums<V, T, MV, MAX_COLUMNS>;

/// Every function here needs the promises of [`Slab`].
impl<V: Vector<Elem = T::Real>, T: Scalar, const MV: usize> Block<V, T, MV> {
    #[inline(always)]
    unsafe fn run<const SOLVE: bool>(s: &Slab<T>, last: Option<V::Mask>) {
        let (mut x, mut left) = (s.x, s.count);
        while left != 0 {
            // SAFETY: the caller's promise.
            unsafe { Self::run_one::<SOLVE>(reread(s), x, last) };
            (x, left) = (x.wrapping_add(Self::ROWS), left - 1);
        }
    }

    #[inline(always)]
    unsafe fn run_one<const SOLVE: bool>(s: &Slab<T>, x: *mut T, last: Option<V::Mask>) {
        // The first block takes the remainder, because it alone has no product to sum.
        let (later_blocks, first_size) = ((s.order - 1) / Self::COLUMNS, (s.order - 1) % Self::COLUMNS + 1);
        // A product overwrites unknowns that later ones need, so it starts from the end.
        let start = |turn: usize| first_size + if SOLVE { turn } else { later_blocks - 1 - turn } * Self::COLUMNS;
        macro_rules! first_block {
            () => {
                unroll!(less_one in 0..Self::COLUMNS => if first_size == less_one + 1 {
                    Self::zero().block::<SOLVE>(reread(s), x, 0, less_one + 1, last);
                })
            };
        }
        // SAFETY: the caller's promise.
        unsafe {
            if const { SOLVE } {
                first_block!();
            }
            for start in (0..later_blocks).map(start) {
                let (mut sums, s) = (Self::zero(), reread(s));
                sums.add_earlier(s, x, start, last);
                sums.finish(false, s.conjugated);
                sums.block::<SOLVE>(reread(s), x, start, Self::COLUMNS, last);
            }
            if const { !SOLVE } {
                first_block!();
            }
        }
    }

    /// Completes a constant number of unknowns, given their sums over the earlier ones.
    #[inline(always)]
    unsafe fn block<const SOLVE: bool>(
        mut self,
        s: &Slab<T>,
        x: *mut T,
        start: usize,
        size: usize,
        last: Option<V::Mask>,
    ) {
        // SAFETY: the caller's promise.
        unsafe {
            if const { SOLVE } {
                self.substitute(s, x, start, size, last);
            } else {
                self.add_own_triangle(s, x, start, size, last);
            }
            self.store(reread(s), x, start, size, last);
        }
    }

    #[inline(always)]
    unsafe fn add_earlier(&mut self, s: &Slab<T>, x: *mut T, start: usize, last: Option<V::Mask>) {
        let (mut x, mut l) = (x.cast_const(), s.l.wrapping_offset(start as isize * s.l_row));
        let (x_step, l_row, l_col) = (s.x_step, s.l_row, s.l_col);
        for _ in 0..start {
            // SAFETY: the caller's promise.
            unsafe { self.rank1(x, last, l, l_row) };
            (x, l) = (x.wrapping_offset(x_step), opaque(l.wrapping_offset(l_col)));
        }
    }

    /// Turns the sums over earlier unknowns into these unknowns.
    #[inline(always)]
    unsafe fn substitute(&mut self, s: &Slab<T>, x: *mut T, start: usize, size: usize, last: Option<V::Mask>) {
        let is_scaled = !T::IS_COMPLEX || s.alpha != T::ONE;
        // SAFETY: the caller's promise.
        unsafe {
            unroll!(j in 0..Self::COLUMNS => if j < size {
                let mut given = Column::<V, T, MV>::load(x.offset((start + j) as isize * s.x_step), last, false);
                if is_scaled {
                    given = given.times(s.alpha);
                }
                unroll!(v in [0 1 2], Self::VECTORS => self.columns[j][v] = given.plain[v].sub(self.columns[j][v]));
            });
            let mut l = Self::corner(s, start);
            unroll!(j in 0..Self::COLUMNS => if j < size {
                let mut x = Column::<V, T, MV>::new(self.columns[j], s.conjugated);
                if let Some((diagonal, stride)) = s.diagonal {
                    x = x.times(*diagonal.offset((start + j) as isize * stride));
                }
                self.columns[j] = x.plain;
                self.add_below::<true>(s, &x, &mut l, j, size);
            });
        }
    }

    #[inline(always)]
    unsafe fn add_own_triangle(&mut self, s: &Slab<T>, x: *mut T, start: usize, size: usize, last: Option<V::Mask>) {
        let mut l = Self::corner(s, start);
        // SAFETY: the caller's promise.
        unsafe {
            unroll!(j in 0..Self::COLUMNS => if j < size {
                let x = Column::<V, T, MV>::load(x.offset((start + j) as isize * s.x_step), last, s.conjugated);
                if let Some((diagonal, stride)) = s.diagonal {
                    x.add_to::<false>(&mut self.columns[j], *diagonal.offset((start + j) as isize * stride));
                } else {
                    unroll!(v in [0 1 2], Self::VECTORS => self.columns[j][v] = self.columns[j][v].add(x.plain[v]));
                }
                self.add_below::<false>(s, &x, &mut l, j, size);
            });
        }
        if s.alpha != T::ONE {
            self.scale(s.alpha);
        }
    }

    #[inline(always)]
    fn corner(s: &Slab<T>, start: usize) -> *const T {
        s.l.wrapping_offset(start as isize * (s.l_row + s.l_col))
    }

    /// Adds or subtracts the terms of unknown `j` in those after it. `l` moves from the top of its column to the next.
    #[inline(always)]
    unsafe fn add_below<const SUBTRACT: bool>(
        &mut self,
        s: &Slab<T>,
        x: &Column<V, T, MV>,
        l: &mut *const T,
        j: usize,
        size: usize,
    ) {
        unroll!(i in 0..Self::COLUMNS => if i > j && i < size {
            // SAFETY: the caller's promise.
            x.add_to::<SUBTRACT>(&mut self.columns[i], unsafe { *l.wrapping_offset(i as isize * s.l_row) });
        });
        if j + 2 < size {
            *l = opaque(l.wrapping_offset(s.l_col));
        }
    }

    #[inline(always)]
    unsafe fn store(&self, s: &Slab<T>, x: *mut T, start: usize, size: usize, last: Option<V::Mask>) {
        let x_step = s.x_step;
        each!(j, v in Self => if j < size {
            // SAFETY: the caller's promise.
            unsafe {
                let address = x.offset((start + j) as isize * x_step).add(v * Self::LANES);
                store(self.columns[j][v], address, Self::mask(v, last));
            }
        });
    }
}

/// One unknown across the right-hand sides, ready to be multiplied by elements or by their conjugates.
struct Column<V, T, const MV: usize> {
    plain: [V; MAX_VECTORS],
    /// What turns a swapped pair into the number times i, or times −i for conjugates.
    turn: V,
    element: std::marker::PhantomData<T>,
}

impl<V: Vector<Elem = T::Real>, T: Scalar, const MV: usize> Column<V, T, MV> {
    #[inline(always)]
    fn new(plain: [V; MAX_VECTORS], conjugates: bool) -> Self {
        Self { plain, turn: signs(!conjugates, conjugates), element: std::marker::PhantomData }
    }

    #[inline(always)]
    unsafe fn load(x: *const T, last: Option<V::Mask>, conjugates: bool) -> Self {
        let mut plain = [V::zero(); MAX_VECTORS];
        // SAFETY: the caller's promise.
        unroll!(v in [0 1 2], MV => plain[v] = unsafe {
            load(x.add(v * Block::<V, T, MV>::LANES), Block::<V, T, MV>::mask(v, last))
        });
        Self::new(plain, conjugates)
    }

    #[inline(always)]
    fn times(mut self, factor: T) -> Self {
        unroll!(v in [0 1 2], MV => {
            let x = self.plain[v];
            self.plain[v] = x.mul(V::splat(factor.re()));
            if const { T::IS_COMPLEX } {
                self.plain[v] = x.swap_pairs().mul_add(V::splat(factor.im()).flip_signs(self.turn), self.plain[v]);
            }
        });
        self
    }

    /// `sums ← sums ± self · factor`
    #[inline(always)]
    fn add_to<const SUBTRACT: bool>(&self, sums: &mut [V; MAX_VECTORS], factor: T) {
        unroll!(part in [0 1], T::PRECISION.parts() => unroll!(v in [0 1 2], MV => {
            let (x, factor) = match part {
                0 => (self.plain[v], V::splat(factor.re())),
                _ => (self.plain[v].swap_pairs().flip_signs(self.turn), V::splat(factor.im())),
            };
            let sum = if const { SUBTRACT } { x.neg_mul_add(factor, sums[v]) } else { x.mul_add(factor, sums[v]) };
            sums[v] = Block::<V, T, MV>::kept(sum);
        }));
    }
}
