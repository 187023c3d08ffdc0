//! Products by panels: a few columns keep their sums, for `Aᵀ x`, or their elements of x, for `A x`, in registers while
//! the rows go by. For a symmetric matrix, one pass over the stored triangle does both.

use super::signs::{Conjugation, Signs};
use crate::cpu::lanes::{Path, Strided, add_lanes, ones, parts, unrolled, width};
use crate::matrix::{Columns, Scalar, Uplo};
use crate::problem::{Half, Symmetry};
use crate::simd::entries::entries;
use crate::simd::{Vector, inlined, opaque};

/// The most sums in a panel: one for each part of each column.
const SUMS: usize = 8;
/// Lanes that a window of bits keeps before a vector's first, for the later columns of a panel to slide in.
const MARGIN: usize = SUMS;

/// The other half of a product with a symmetric or Hermitian matrix.
#[derive(Clone, Copy)]
pub struct Mirror<T> {
    /// The triangle that the columns are part of.
    pub half: Half,
    /// The elements of x that meet the columns.
    pub x: Strided<T>,
    /// The sums of the rows. They may be those of the columns too.
    pub sums: *mut T,
    /// Whether the whole matrix's columns are so long that it lies beyond the nearer caches.
    pub is_far: bool,
}

entries! {
    /// As [`super::strips::product`].
    pub unsafe fn straight<T, V>(a: &Columns<T>, x: Strided<T>, sums: *mut T, conjugation: Conjugation) {
        // SAFETY: the caller's promise.
        unsafe {
            clear::<T, V>(sums, a.rows);
            Sweep::<T, V> { to_rows: Some((x, sums)), ..Sweep::new(*a, conjugation) }.run(SUMS);
        }
    }

    /// Writes `Aᵀ x` to `sums`, which must have room for whole vectors. The operands must be readable.
    pub unsafe fn transposed<T, V>(a: &Columns<T>, x: *const T, sums: *mut T, conjugation: Conjugation) {
        let sweep = Sweep::<T, V> { to_cols: Some((x, sums)), ..Sweep::new(*a, conjugation) };
        // SAFETY: the caller's promise.
        unsafe {
            // Short columns would spend most of their time on finding edges that a rectangle does not have.
            if a.is_rectangle() {
                Sweep { is_rectangle: true, ..sweep }.run(SUMS);
            } else {
                sweep.run(SUMS);
            }
        }
    }

    /// As [`transposed`], with the mirror image for `Aᵀ`. Also writes `A x` without the diagonal to the mirror's sums.
    pub unsafe fn mirrored<T, V>(
        a: &Columns<T>, x: *const T, sums: *mut T, conjugation: Conjugation, mirror: &Mirror<T>,
    ) {
        let is_hermitian = T::IS_COMPLEX && mirror.half.symmetry == Symmetry::Hermitian;
        let sweep = Sweep::<T, V> {
            to_cols: Some((x, sums)),
            to_rows: Some((mirror.x, mirror.sums)),
            is_lower: mirror.half.uplo == Uplo::Lower,
            ignored_lanes: if is_hermitian { 0xAAAA_AAAA } else { 0 },
            dot_signs: Signs::new::<T>(Conjugation { a: conjugation.a != is_hermitian, ..conjugation }),
            ..Sweep::new(*a, conjugation)
        };
        // SAFETY: the caller's promise.
        unsafe {
            clear::<T, V>(sums, a.cols);
            if mirror.sums != sums {
                clear::<T, V>(mirror.sums, a.rows);
            }
            // A mirrored panel holds as many factors as sums. Spilling them pays if it hides more of memory's latency.
            if V::REGISTERS >= 32 || T::IS_COMPLEX || mirror.is_far {
                sweep.run(SUMS);
            } else {
                sweep.run(SUMS / 2);
            }
        }
    }
}

/// Zeros `len > 0` sums, and the rest of their last vector and panel.
#[inline(always)]
unsafe fn clear<T: Scalar, V: Vector<Elem = T::Real>>(sums: *mut T, len: usize) {
    let mut lane = 0;
    loop {
        // SAFETY: the caller's promise.
        unsafe { V::zero().store(sums.cast::<T::Real>().offset(lane)) };
        // Hidden, or the loop would become a call of `memset`, which costs more than a small product.
        lane = opaque(lane + V::LANES as isize);
        if lane as usize >= (len * parts::<T>()).next_multiple_of(SUMS) {
            return;
        }
    }
}

struct Sweep<T: Scalar, V> {
    a: Columns<T>,
    /// Row 0 of the next panel.
    path: Path<T>,
    /// For `Aᵀ x`: x, and the sums.
    to_cols: Option<(*const T, *mut T)>,
    /// For `A x`, likewise.
    to_rows: Option<(Strided<T>, *mut T)>,
    is_rectangle: bool,
    /// If there are both sums: whether the band's top edge is the diagonal, or its bottom edge.
    is_lower: bool,
    /// The lanes of that diagonal which are never used.
    ignored_lanes: u32,
    dot_signs: Signs<V>,
    row_signs: Signs<V>,
}

/// The lanes of a vector of rows that the columns of a panel use.
#[derive(Clone, Copy)]
enum Cover {
    Whole,
    /// The same for each column.
    Rows(u32),
    /// Windows that slide down by an element for each column, from [`MARGIN`] lanes before the vector.
    Sloped {
        rows: u32,
        to_cols: u32,
        to_rows: u32,
    },
}

impl<T: Scalar, V: Vector<Elem = T::Real>> Sweep<T, V> {
    /// A sweep that does nothing yet.
    #[inline(always)]
    fn new(a: Columns<T>, conjugation: Conjugation) -> Self {
        let (path, signs) = (Path::along_row(&a, 0, 0), Signs::new::<T>(conjugation));
        Self {
            a,
            path,
            to_cols: None,
            to_rows: None,
            is_rectangle: false,
            is_lower: false,
            ignored_lanes: 0,
            dot_signs: signs,
            row_signs: signs,
        }
    }

    #[inline(always)]
    fn is_mirrored(&self) -> bool {
        self.to_cols.is_some() && self.to_rows.is_some()
    }

    /// In panels of `count` sums, a constant.
    #[inline(always)]
    unsafe fn run(mut self, count: usize) {
        let (parts, most, is_mirrored) = (parts::<T>(), count / parts::<T>(), self.is_mirrored());
        let (mut first, mut held) = (0, V::zero());
        while first < self.a.cols {
            let left = self.a.cols - first;
            // SAFETY: the caller's promise.
            let dots =
                unsafe { if left >= most { self.panel(first, most, most) } else { self.panel(first, left, most) } };
            if let Some((_, sums)) = self.to_cols {
                let dots = add_lanes(dots, count);
                for v in 0..count.div_ceil(V::LANES) {
                    let (dots, lane) = (dots[v * V::LANES], first * parts + v * V::LANES);
                    // Whole vectors, on the grid on which they will be read, so that no load has to wait.
                    let (at, lane) = (sums.cast::<T::Real>().wrapping_add(lane - lane % V::LANES), lane % V::LANES);
                    let others = if is_mirrored { V::zero() } else { held };
                    held = if count < V::LANES {
                        V::select(V::mask_range(lane, lane + count), dots, others)
                    } else {
                        dots
                    };
                    // SAFETY: the sums have room for whole vectors.
                    unsafe { if is_mirrored { held.add(V::load(at)) } else { held }.store(at) };
                }
            }
            first = opaque((first + most) as isize) as usize;
        }
    }

    /// The sums, still in lanes, of `len` columns from `first`. `most` is a constant bound on `len`.
    #[inline(always)]
    unsafe fn panel(&mut self, first: usize, len: usize, most: usize) -> [V; SUMS] {
        let (a, parts, width) = (self.a, parts::<T>(), width::<T, V>());
        let mut columns = [self.path.at; SUMS];
        let mut factors = [V::zero(); SUMS];
        let len = len.min(most);
        unrolled::<SUMS>(
            len,
            inlined!(|c: usize| {
                columns[c] = self.path.advance();
                if let Some((x, _)) = &mut self.to_rows {
                    for part in 0..parts {
                        // SAFETY: the column exists, and so does its element of x.
                        factors[c * parts + part] = V::splat(unsafe { *x.lanes().add(part) });
                    }
                    *x = x.skip(1);
                }
            }),
        );

        let mut dots = [V::zero(); SUMS];
        let mut visit = inlined!(|i: usize, cover: Cover| {
            let (rows, dot_window, row_window) = match cover {
                Cover::Whole => (0, 0, 0),
                Cover::Rows(rows) => (rows, 0, 0),
                Cover::Sloped { rows, to_cols, to_rows } => (rows, to_cols, to_rows),
            };
            let (rows, is_sloped) = (V::mask_from_bits(rows), matches!(cover, Cover::Sloped { .. }));
            // SAFETY: the cover has only rows that exist, and that the column holds.
            let load = inlined!(|at: *const T::Real, mask: V::Mask| unsafe {
                if matches!(cover, Cover::Whole) { V::load(at) } else { V::load_masked(at, mask) }
            });
            let add = inlined!(|entries: V, factor: V, sum: V, mask: V::Mask| match is_sloped {
                true => entries.mul_add_masked(factor, sum, mask),
                false => entries.mul_add(factor, sum),
            });
            let x = match self.to_cols {
                Some((x, _)) => self.dot_signs.split::<T>(load(x.wrapping_add(i).cast(), rows)),
                None => [V::zero(); 2],
            };
            let mut row_sums = [V::zero(); 2];
            unrolled::<SUMS>(
                len,
                inlined!(|c: usize| {
                    let dot_mask = if is_sloped { V::mask_shifted(dot_window, MARGIN - c * parts, rows) } else { rows };
                    let row_mask = V::mask_shifted(row_window, MARGIN - c * parts, rows);
                    let entries = load(columns[c].wrapping_add(i).cast(), dot_mask);
                    for part in 0..parts {
                        let k = c * parts + part;
                        dots[k] = add(entries, x[part], dots[k], dot_mask);
                        if self.to_rows.is_some() {
                            row_sums[part] = add(entries, factors[k], row_sums[part], row_mask);
                        }
                    }
                }),
            );
            if let Some((_, sums)) = self.to_rows {
                // SAFETY: the sums have room for whole vectors.
                unsafe {
                    let at = sums.add(i).cast();
                    self.row_signs.join::<T>(row_sums[0], row_sums[1]).add(V::load(at)).store(at);
                }
            }
        });

        if self.is_rectangle {
            let mut i = 0;
            while i + width < a.rows {
                visit(i, Cover::Whole);
                i += width;
            }
            visit(i, Cover::Rows(ones((a.rows - i) * parts) as u32));
            return dots;
        }

        // The first column has the rows from `top` to `bottom`, as far as they exist, and each next one starts and ends
        // a row lower. From `inner_top` to `inner_bottom` all have theirs, and none its diagonal.
        let (top, bottom) = (first as isize - a.above, first as isize + a.below + 1);
        let uplo = self.is_mirrored().then_some(if self.is_lower { Uplo::Lower } else { Uplo::Upper });
        let inner_top = top + len as isize - isize::from(uplo != Some(Uplo::Lower));
        let inner_bottom = bottom - isize::from(uplo == Some(Uplo::Upper));
        let (rows, width) = (a.rows as isize, width as isize);
        let (end, last_whole) = ((bottom + len as isize - 1).min(rows), inner_bottom.min(rows) - width);
        // The rows' sums are written again and again, so every panel must cut them into the same vectors.
        let mut i = top.max(0) & if self.to_rows.is_some() { !(width - 1) } else { !0 };
        while i < end {
            if i >= inner_top {
                while i <= last_whole {
                    visit(i as usize, Cover::Whole);
                    i += width;
                }
                if inner_bottom >= rows {
                    if i < rows {
                        visit(i as usize, Cover::Rows(ones((rows - i) as usize * parts) as u32));
                    }
                    break;
                }
            }
            let bit = |row: isize| (row - i) * parts as isize + MARGIN as isize;
            let window = (ones(bit(bottom).min(32) as usize) & u64::MAX << bit(top).max(0)) as u32;
            let diagonal = uplo.map_or(0, |uplo| {
                let row = if uplo == Uplo::Lower { top } else { bottom - 1 };
                (ones(parts) << (bit(row) as usize).min(32)) as u32
            });
            let ignored = diagonal & self.ignored_lanes;
            let rows = ones((rows - i).min(width) as usize * parts) as u32;
            visit(i as usize, Cover::Sloped { rows, to_cols: window & !ignored, to_rows: window & !diagonal });
            i = opaque(i + width);
        }
        dots
    }
}
