//! `Aᵀ x`: a few columns keep their sums in registers while the rows go by. For a symmetric matrix, the same pass
//! over the stored triangle also gives `A x`.

use super::signs::{Conjugation, Signs};
use crate::cpu::lanes::{Strided, ones, parts, width};
use crate::matrix::{Columns, Scalar, Uplo};
use crate::problem::{Half, Symmetry};
use crate::simd::entries::entries;
use crate::simd::{Vector, inlined};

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
}

entries! {
    /// Writes `Aᵀ x` to `sums`, which must have room for whole vectors. The operands must be readable.
    pub unsafe fn product<T, V>(a: &Columns<T>, x: *const T, sums: *mut T, conjugation: Conjugation) {
        // SAFETY: the caller's promise.
        unsafe { sweep::<T, V, false>(*a, x.cast(), sums.cast(), conjugation, None) }
    }

    /// As [`product`], with the mirror image for `Aᵀ`. Also writes `A x` without the diagonal to the mirror's sums.
    pub unsafe fn mirrored_product<T, V>(
        a: &Columns<T>, x: *const T, sums: *mut T, conjugation: Conjugation, mirror: &Mirror<T>,
    ) {
        // Hidden, or the loops would become calls of `memset`, which cost more than a small product.
        let zero = V::splat(std::hint::black_box(T::Real::ZERO));
        // SAFETY: the caller's promise.
        unsafe {
            let clear = inlined!(|sums: *mut T, len: usize| {
                let mut lane = 0;
                while lane < (len * parts::<T>()).next_multiple_of(SUMS) {
                    zero.store(sums.cast::<T::Real>().add(lane));
                    lane += V::LANES;
                }
            });
            clear(sums, a.cols);
            if mirror.sums != sums {
                clear(mirror.sums, a.rows);
            }
            sweep::<T, V, true>(*a, x.cast(), sums.cast(), conjugation, Some(*mirror));
        }
    }
}

#[inline(always)]
unsafe fn sweep<T: Scalar, V: Vector<Elem = T::Real>, const MIRRORS: bool>(
    a: Columns<T>,
    x: *const T::Real,
    sums: *mut T::Real,
    conjugation: Conjugation,
    mirror: Option<Mirror<T>>,
) {
    // A mirrored panel holds as many factors as sums.
    let count = const { if MIRRORS && V::REGISTERS < 32 { SUMS / 2 } else { SUMS } };
    let (parts, most) = (parts::<T>(), count / parts::<T>());
    let is_hermitian = T::IS_COMPLEX && mirror.is_some_and(|mirror| mirror.half.symmetry == Symmetry::Hermitian);
    let dot_signs = Signs::new::<T>(Conjugation { a: conjugation.a != is_hermitian, ..conjugation });
    let sweep = Sweep::<T, V> { a, x, mirror, is_hermitian, dot_signs, mirror_signs: Signs::new::<T>(conjugation) };

    let (mut first, mut held) = (0, V::zero());
    while first < a.cols {
        // SAFETY: the caller's promise.
        unsafe {
            let left = a.cols - first;
            let dots = if left >= most { sweep.panel(first, most, most) } else { sweep.panel(first, left, most) };
            let dots = add_lanes(dots, count);
            for (v, &dots) in dots[..count.div_ceil(V::LANES)].iter().enumerate() {
                let lane = first * parts + v * V::LANES;
                // Whole vectors, on the grid on which they will be read, so that no load has to wait.
                let (at, lane) = (sums.add(lane - lane % V::LANES), lane % V::LANES);
                held = if count < V::LANES {
                    V::select(V::mask_range(lane, lane + count), dots, if MIRRORS { V::zero() } else { held })
                } else {
                    dots
                };
                if MIRRORS { held.add(V::load(at)) } else { held }.store(at);
            }
        }
        first += most;
    }
}

/// Gives lane `i` of the first vectors the sum of the lanes of vector `i % count`.
#[inline(always)]
fn add_lanes<V: Vector>(mut vectors: [V; SUMS], count: usize) -> [V; SUMS] {
    let mut round = inlined!(|width: usize| {
        for i in 0..(count / width).div_ceil(2) {
            if width < V::LANES {
                let (evens, odds) = vectors[2 * i].exchange(vectors[2 * i + usize::from(width < count)], width);
                vectors[i] = evens.add(odds);
            }
        }
    });
    round(1);
    round(2);
    round(4);
    round(8);
    vectors
}

struct Sweep<T: Scalar, V> {
    a: Columns<T>,
    x: *const T::Real,
    mirror: Option<Mirror<T>>,
    is_hermitian: bool,
    dot_signs: Signs<V>,
    mirror_signs: Signs<V>,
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
        dots: u32,
        mirror: u32,
    },
}

impl<T: Scalar, V: Vector<Elem = T::Real>> Sweep<T, V> {
    /// The sums, still in lanes, of `len` columns from `first`. `most` is a constant bound on `len`.
    #[inline(always)]
    unsafe fn panel(&self, first: usize, len: usize, most: usize) -> [V; SUMS] {
        let (a, parts, width) = (&self.a, parts::<T>(), width::<T, V>());
        let (mut column, mut step) = (a.ptr_at(0, first), a.step_after(first));
        let mut columns = [column; SUMS];
        let mut factors = [V::zero(); SUMS];
        for c in 0..most {
            columns[c] = column;
            (column, step) = (column.wrapping_offset(step), step + a.curve);
            if let Some(mirror) = self.mirror.filter(|_| c < len) {
                for part in 0..parts {
                    // SAFETY: the column exists, and so does its element of x.
                    factors[c * parts + part] = V::splat(unsafe { *mirror.x.skip(first + c).lanes().add(part) });
                }
            }
        }

        let mut dots = [V::zero(); SUMS];
        let mut visit = inlined!(|i: usize, cover: Cover| {
            let load = inlined!(|at: *const T::Real, bits: u32| {
                // SAFETY: the cover has only rows that exist, and that the column holds.
                unsafe {
                    if matches!(cover, Cover::Whole) {
                        V::load(at)
                    } else {
                        V::load_masked(at, V::mask_from_bits(bits))
                    }
                }
            });
            let (rows, dot_window, mirror_window) = match cover {
                Cover::Whole => (0, 0, 0),
                Cover::Rows(rows) => (rows, 0, 0),
                Cover::Sloped { rows, dots, mirror } => (rows, dots, mirror),
            };
            let is_sloped = matches!(cover, Cover::Sloped { .. });
            let add = inlined!(|entries: V, factor: V, sum: V, bits: u32| match is_sloped {
                true => entries.mul_add_masked(factor, sum, V::mask_from_bits(bits)),
                false => entries.mul_add(factor, sum),
            });
            let x = self.dot_signs.split::<T>(load(self.x.wrapping_add(i * parts), rows));
            let mut mirrored = [V::zero(); 2];
            for c in 0..most {
                if c >= len {
                    break;
                }
                let slid = |window: u32| if is_sloped { window >> (MARGIN - c * parts) & rows } else { rows };
                let entries = load(columns[c].wrapping_add(i).cast(), slid(dot_window));
                for part in 0..parts {
                    let k = c * parts + part;
                    dots[k] = add(entries, x[part], dots[k], slid(dot_window));
                    if self.mirror.is_some() {
                        mirrored[part] = add(entries, factors[k], mirrored[part], slid(mirror_window));
                    }
                }
            }
            if let Some(mirror) = self.mirror {
                // SAFETY: the sums have room for whole vectors.
                unsafe {
                    let at = mirror.sums.add(i).cast();
                    self.mirror_signs.join::<T>(mirrored[0], mirrored[1]).add(V::load(at)).store(at);
                }
            }
        });

        let strict = self.mirror.map_or(*a, |mirror| a.strict(mirror.half.uplo));
        let (some, all) = (a.rows_of(first..first + len), strict.rows_across(first..first + len));
        // The mirror's sums are written again and again, so every panel must cut them into the same vectors.
        let mut i = if self.mirror.is_some() { some.start - some.start % width } else { some.start };
        while i < some.end {
            let rows = ones((a.rows - i).min(width) * parts) as u32;
            if i >= all.start && i + width <= all.end {
                while i + width <= all.end {
                    visit(i, Cover::Whole);
                    i += width;
                }
                continue;
            } else if i >= all.start && all.end == a.rows {
                visit(i, Cover::Rows(rows));
            } else {
                let (dots, mirror) = self.windows(first as isize - i as isize);
                visit(i, Cover::Sloped { rows, dots, mirror });
            }
            i += width;
        }
        dots
    }

    /// The lanes that a column gives to its own sum and to the mirror's, if its number is a vector's first row + `lead`.
    #[inline(always)]
    fn windows(&self, lead: isize) -> (u32, u32) {
        let lanes_before =
            |row: isize| ones((row * parts::<T>() as isize + MARGIN as isize).clamp(0, 32) as usize) as u32;
        let (above, through) = (lanes_before(lead - self.a.above), lanes_before(lead + self.a.below + 1));
        let window = through & !above;
        let diagonal = match self.mirror.map(|mirror| mirror.half.uplo) {
            Some(Uplo::Lower) => lanes_before(lead - self.a.above + 1) & window,
            Some(Uplo::Upper) => !lanes_before(lead + self.a.below) & window,
            None => 0,
        };
        let imaginary_lanes = if self.is_hermitian { 0xAAAA_AAAA } else { 0 };
        (window & !(diagonal & imaginary_lanes), window & !diagonal)
    }
}
