//! Products with a narrow band, whose columns are too short to fill a vector. A block of columns is transposed in
//! registers, and then each vector holds a piece of one diagonal.

use super::panels::Mirror;
use super::signs::{Conjugation, Signs};
use crate::cpu::lanes::{ones, parts, unrolled, width};
use crate::matrix::{Columns, Scalar, Uplo};
use crate::problem::Symmetry;
use crate::simd::entries::entries;
use crate::simd::{Vector, inlined, opaque};

/// The most diagonals that the kernels take. They and their carries stay in registers.
const MOST: usize = 8;
/// Diagonals that are gathered at once.
const GROUP: usize = 4;

/// Whether these kernels beat the general ones. Sliding sums down the rows pays only over several blocks.
#[inline(always)]
pub fn suit<T>(a: &Columns<T>, sums_rows: bool) -> bool {
    let others = (a.below + a.above) as usize;
    others < MOST && a.curve == 0 && (!sums_rows || a.cols >= if others < GROUP { 8 } else { 32 })
}

entries! {
    /// As [`super::strips::product`], with x side by side.
    pub unsafe fn straight<T, V>(a: &Columns<T>, x: *const T, sums: *mut T, conjugation: Conjugation) {
        let (mut band, signs) = (Band::<T, V>::new(*a), Signs::new::<T>(conjugation));
        // SAFETY: the caller's promise.
        unsafe {
            for row in 0..(-a.above).min(a.rows as isize) {
                sums.offset(opaque(row)).write(T::ZERO);
            }
            while band.first - a.above < a.rows as isize {
                band.gather();
                band.add_to_rows(x, signs, sums, None);
                band.advance();
            }
        }
    }

    /// As [`super::panels::transposed`].
    pub unsafe fn transposed<T, V>(a: &Columns<T>, x: *const T, sums: *mut T, conjugation: Conjugation) {
        let (mut band, signs) = (Band::<T, V>::new(*a), Signs::new::<T>(conjugation));
        while band.first < a.cols as isize {
            // SAFETY: the caller's promise.
            unsafe {
                band.gather();
                band.column_sums(x, signs).store(sums.offset(band.first).cast());
            }
            band.advance();
        }
    }

    /// As [`super::panels::mirrored`], for a block that holds its columns' part of the diagonal.
    pub unsafe fn mirrored<T, V>(
        a: &Columns<T>, x: *const T, sums: *mut T, conjugation: Conjugation, mirror: &Mirror<T>,
    ) {
        let is_hermitian = T::IS_COMPLEX && mirror.half.symmetry == Symmetry::Hermitian;
        let (mut band, signs) = (Band::<T, V>::new(*a), Signs::new::<T>(conjugation));
        let mirror_signs = Signs::new::<T>(Conjugation { a: conjugation.a != is_hermitian, ..conjugation });
        let main = if mirror.half.uplo == Uplo::Lower { 0 } else { band.count - 1 };
        band.unread = u64::from(is_hermitian) << (2 * main + 1);
        // SAFETY: the caller's promise.
        unsafe {
            let x_by_col = x.offset(main as isize - a.above);
            while band.first - a.above < a.rows as isize {
                band.gather();
                let mut own = band.column_sums(x, mirror_signs);
                if sums != mirror.sums {
                    if band.first < a.cols as isize {
                        own.store(sums.offset(band.first).cast());
                    }
                    own = V::zero();
                }
                band.add_to_rows(x_by_col, signs, mirror.sums, Some((main, own)));
                band.advance();
            }
        }
    }
}

/// A block of as many columns as a vector has elements. Diagonal `d` has the rows from `first + d − above`.
struct Band<T, V> {
    a: Columns<T>,
    first: isize,
    count: usize,
    /// The lanes of a column that must not be read.
    unread: u64,
    /// Whether each element of each diagonal exists.
    is_inside: bool,
    diagonals: [V; MOST],
    /// For each diagonal, what it and those below it gave to the previous block's rows.
    carries: [V; MOST],
}

impl<T: Scalar, V: Vector<Elem = T::Real>> Band<T, V> {
    #[inline(always)]
    fn new(a: Columns<T>) -> Self {
        let (count, zeros) = ((a.below + a.above + 1) as usize, [V::zero(); MOST]);
        Self { a, first: 0, count, unread: 0, is_inside: false, diagonals: zeros, carries: zeros }
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.first = opaque(self.first + width::<T, V>() as isize);
    }

    /// A bit for each lane of the elements from `start` that lie in `0..len`.
    #[inline(always)]
    fn existing(start: isize, len: usize) -> u64 {
        let lanes = |elements: isize| (elements * parts::<T>() as isize).clamp(0, 63) as usize;
        ones(lanes(len as isize - start)) & u64::MAX << lanes(-start)
    }

    /// Fills `diagonals`, with zeros for elements that do not exist.
    #[inline(always)]
    unsafe fn gather(&mut self) {
        let (a, first, count, parts, width) = (self.a, self.first, self.count, parts::<T>(), width::<T, V>());
        let (group, top, left) = (GROUP.min(width), first - a.above, a.cols as isize - first);
        self.is_inside = top >= 0 && left >= width as isize && first + a.below + width as isize <= a.rows as isize;
        let stride = (a.step + 1) * size_of::<T>() as isize;
        let corner = a.origin.wrapping_byte_offset(first * stride).wrapping_offset(-a.above);

        // Vector `r` takes a group's elements of columns `r`, `r + group` and so on, each into a slot of its own.
        let mut gather = inlined!(|rows: Option<u64>| unrolled::<MOST>(
            count,
            inlined!(|d: usize| {
                if !d.is_multiple_of(group) {
                    return;
                }
                let (mut vectors, mut column) = ([V::zero(); GROUP], corner.wrapping_add(d));
                let own = ones((count - d).min(group) * parts) & !(self.unread >> (d * parts));
                for c in 0..width {
                    let (r, slot) = (c % group, c - c % group);
                    if rows.is_some() && c as isize >= left {
                        break;
                    }
                    let mask = V::mask_from_bits((own << (slot * parts)) as u32);
                    let mask = rows.map_or(
                        mask,
                        inlined!(|rows: u64| V::mask_shifted((rows >> (d * parts)) as u32, r * parts, mask)),
                    );
                    // SAFETY: the mask has only elements that exist.
                    let entries = unsafe { V::load_masked(column.wrapping_sub(slot).cast(), mask) };
                    vectors[r] = if slot == 0 { entries } else { V::select(mask, entries, vectors[r]) };
                    column = column.with_addr(opaque(column.addr() as isize + stride) as usize);
                }
                for (i, distance) in [(0, 1), (2, 1), (0, 2), (1, 2)] {
                    if i + distance < group {
                        (vectors[i], vectors[i + distance]) =
                            vectors[i].exchange(vectors[i + distance], distance * parts);
                    }
                }
                for (r, &vector) in vectors[..group].iter().enumerate() {
                    self.diagonals[d + r] = vector;
                }
            })
        ));
        if self.is_inside { gather(None) } else { gather(Some(Self::existing(top, a.rows))) }
    }

    /// The block's part of `Aᵀ x`.
    #[inline(always)]
    unsafe fn column_sums(&self, x: *const T, signs: Signs<V>) -> V {
        let top = self.first - self.a.above;
        let rows = if self.is_inside { u64::MAX } else { Self::existing(top, self.a.rows) };
        let (mut by_re, mut by_im) = (V::zero(), V::zero());
        unrolled::<MOST>(
            self.count,
            inlined!(|d: usize| {
                let mask = V::mask_from_bits((rows >> (d * parts::<T>())) as u32);
                // SAFETY: the mask has only rows that exist.
                let x = unsafe { V::load_masked(x.wrapping_offset(top).wrapping_add(d).cast(), mask) };
                let entries = self.diagonals[d];
                by_re = entries.mul_add(if T::IS_COMPLEX { x.dup_even() } else { x }, by_re);
                by_im = entries.mul_add(x.dup_odd(), by_im);
            }),
        );
        signs.join::<T>(by_re, by_im)
    }

    /// Writes the rows of `A x` that end with this block. `replaced` is a diagonal, and what it gives instead.
    ///
    /// From the lowest diagonal up, the sum so far takes in a diagonal's products and slides down a row.
    #[inline(always)]
    unsafe fn add_to_rows(&mut self, x: *const T, signs: Signs<V>, sums: *mut T, replaced: Option<(usize, V)>) {
        let (a, top, width) = (self.a, self.first - self.a.above, width::<T, V>());
        let cols = ones((a.cols as isize - self.first).clamp(0, width as isize) as usize * parts::<T>());
        // SAFETY: the mask has only columns that exist.
        let x = unsafe { V::load_masked(x.wrapping_offset(self.first).cast(), V::mask_from_bits(cols as u32)) };
        let (x, mut sum) = (signs.factor::<T>(x), V::zero());
        unrolled::<MOST>(
            MOST,
            inlined!(|from_last: usize| {
                let d = MOST - 1 - from_last;
                if d < self.count {
                    sum = match replaced {
                        Some((main, own)) if main == d => own.add(sum),
                        _ => x.times_plus::<T>(self.diagonals[d], sum),
                    };
                    if d > 0 {
                        (sum, self.carries[d]) = (sum.shift_in(self.carries[d], parts::<T>()), sum);
                    }
                }
            }),
        );
        let at = sums.wrapping_offset(top).cast();
        // SAFETY: the sums have room for whole vectors, and the mask has only rows that exist.
        unsafe {
            if top >= 0 && top as usize + width <= a.rows.next_multiple_of(width) {
                sum.store(at);
            } else {
                sum.store_run(at, V::mask_from_bits(Self::existing(top, a.rows) as u32), false);
            }
        }
    }
}
