//! Products with a triangle, whole or a band, that one thread takes. Finding each panel's edges would dominate them.
//!
//! Here a panel has as many columns as a vector has elements, and starts on the grid of the rows' vectors. So it is one
//! square on the diagonal and vectors beside that, with the same masks in every panel. The work starts at the longest
//! column, and each panel completes its own part of y. Only the first may lack columns.

use super::product::{Form, Product};
use super::signs::{Conjugation, Signs};
use super::tiles::{self, Side};
use crate::cpu::lanes::{Path, add_lanes, ones, parts, unrolled, width};
use crate::matrix::Scalar;
use crate::problem::Symmetry;
use crate::settings::Isa;
use crate::simd::entries::entries;
use crate::simd::{self, Vector, inlined, opaque, vectorised};

/// The most lanes for which a panel's sums and factors stay in or near the registers.
const LANES: usize = 8;
/// From here, the threads that share tiles are faster.
const MOST_BYTES: usize = 512 << 10;

/// Whether the matrix is a square that ends on the diagonal or just short of it, and this kernel is the best for it.
#[inline(always)]
pub fn suit<T: Scalar>(p: &Product<T>) -> bool {
    let (a, height) = (&p.a, p.a.height());
    // A narrow band is quicker by its diagonals, if it is long enough to repay turning them.
    let least = if a.rows <= 16 {
        4
    } else if p.form == Form::Transposed {
        9
    } else {
        7
    };
    // Panels of two columns would pass over the vectors too often.
    let most = if size_of::<T>() == 16 && !matches!(p.form, Form::Mirrored(_)) { 48 } else { tiles::side::<T>() / 2 };
    // Vectors of half the width win only where the edges are most of the work.
    let is_halved = || size_of::<T::Real>() == 4 && simd::isa() == Isa::Avx512;
    (-1..=0).contains(&a.below.min(a.above))
        && a.rows == a.cols
        && (least..=most).contains(&height)
        && ((a.rows * parts::<T>() <= 96 && height + 1 >= a.rows) || !is_halved())
        && (p.x.inc, p.y.inc) == (1, 1)
        && (tiles::is_single(a) || a.count() < MOST_BYTES / size_of::<T>())
}

entries! {
    /// Computes a product that this kernel [`suit`]s.
    pub unsafe fn product<T, V>(p: &Product<T>) {
        // SAFETY: the type's promise.
        unsafe { if const { V::LANES > LANES } { by_kind::<T, V::Narrower>(p) } else { by_kind::<T, V>(p) } }
    }
}

#[inline(always)]
unsafe fn by_kind<T: Scalar, V: Vector<Elem = T::Real>>(p: &Product<T>) {
    macro_rules! run {
        ($to_rows:literal, $to_cols:literal) => {
            match (p.a.below > p.a.above, p.a.below.max(p.a.above) + 1 < p.a.rows as isize) {
                (true, false) => vectorised!(V, run::<T, V, true, false, $to_rows, $to_cols>(p)),
                (false, false) => vectorised!(V, run::<T, V, false, false, $to_rows, $to_cols>(p)),
                (true, true) => vectorised!(V, run::<T, V, true, true, $to_rows, $to_cols>(p)),
                (false, true) => vectorised!(V, run::<T, V, false, true, $to_rows, $to_cols>(p)),
            }
        };
    }
    // SAFETY: the type's promise.
    unsafe {
        match p.form {
            Form::Straight => run!(true, false),
            Form::Transposed => run!(false, true),
            Form::Mirrored(_) => run!(true, true),
        }
    }
}

#[inline(always)]
unsafe fn run<
    T: Scalar,
    V: Vector<Elem = T::Real>,
    const IS_LOWER: bool,
    const IS_BAND: bool,
    const TO_ROWS: bool,
    const TO_COLS: bool,
>(
    p: &Product<T>,
) {
    let (a, parts, width, is_mirrored) = (p.a, parts::<T>(), width::<T, V>(), TO_ROWS && TO_COLS);
    let is_hermitian = T::IS_COMPLEX && matches!(p.form, Form::Mirrored(half) if half.symmetry == Symmetry::Hermitian);
    let row_signs = Signs::<V>::new::<T>(p.conjugation);
    let dot_signs = Signs::<V>::new::<T>(Conjugation { a: p.conjugation.a != is_hermitian, ..p.conjugation });

    // Windows give the lanes of a vector in the panel's first column, from `LANES` before it, and slide down from there.
    let (reach, short) = if IS_LOWER { (a.below, a.above) } else { (a.above, a.below) };
    let within_band = inlined!(|distance: usize| {
        let spare = (reach - distance as isize).min(width as isize) * parts as isize;
        match (IS_BAND, IS_LOWER) {
            (false, _) => u32::MAX,
            (true, true) => ones((LANES + parts).wrapping_add_signed(spare)) as u32,
            (true, false) => u32::MAX << (LANES as isize - spare),
        }
    });
    let diagonal = (ones(parts) as u32) << LANES & !(u32::from(is_hermitian) << (LANES + 1));
    let strict = within_band(0) & if IS_LOWER { u32::MAX << (LANES + parts) } else { ones(LANES) as u32 };
    let stored = strict | if is_mirrored || short == 0 { diagonal } else { 0 };
    let lanes =
        inlined!(|window: u32, c: usize| V::mask_shifted(window, LANES - c * parts, V::mask_from_bits(u32::MAX)));

    // Rows and columns are counted from the corner at which the work starts, as if the first panel lacked none.
    let lacking = a.rows.wrapping_neg() % width;
    let order = a.rows + lacking;
    let start_of = inlined!(|done: usize| match IS_LOWER {
        true => done as isize - lacking as isize,
        false => (order - width - done) as isize,
    });
    let mut path = match IS_LOWER {
        true => Path::along_row(&a, 0, 0),
        false => Path::new(a.ptr_at(0, a.rows - 1), a.curve - a.step_after(a.rows - 1), a.curve),
    };
    let mut side = Side::new();
    let (x, y, ring) = (p.x.ptr, p.y.ptr, side.start::<T>());
    let sums = inlined!(|done: usize| ring
        .wrapping_add(if IS_BAND { done % tiles::side::<T>() } else { done })
        .cast::<T::Real>());
    // The distance from a square to the last vector that its columns reach.
    let farthest = (reach as usize).next_multiple_of(width);

    // SAFETY: the type's promise. The masks have only elements that exist, and the ring holds a panel's rows.
    let mut panel = inlined!(|done: usize, is_first: bool| unsafe {
        let (first, lacking) = (start_of(done), if is_first { lacking } else { 0 });
        // Gives each column's place in the square, in the order of the path.
        macro_rules! each_column {
            (|$c:ident| $body:expr) => {
                unrolled::<LANES>(
                    width,
                    inlined!(|turn: usize| if turn >= lacking {
                        let $c = if IS_LOWER { turn } else { width - 1 - turn };
                        $body
                    }),
                )
            };
        }
        let own = V::mask_from_bits(if IS_LOWER {
            u32::MAX << (lacking * parts)
        } else {
            ones(V::LANES - lacking * parts) as u32
        });
        let load_own = inlined!(|vector: *mut T| match is_first {
            true => V::load_masked(vector.wrapping_offset(first).cast(), own),
            false => V::load(vector.offset(first).cast()),
        });
        let (mut columns, mut factors, mut dots) = ([x; LANES], [V::zero(); LANES], [V::zero(); LANES]);
        let (own_x, mut own_sums) = (dot_signs.split::<T>(load_own(x)), [V::zero(); 2]);
        each_column!(|c| {
            columns[c] = path.advance();
            let entries = V::load_masked(columns[c].wrapping_offset(first).cast(), lanes(stored, c));
            for part in 0..parts {
                let k = c * parts + part;
                factors[k] = V::splat(*x.offset(first + c as isize).cast::<T::Real>().add(part));
                dots[k] = entries.mul_add_masked(own_x[part], V::zero(), lanes(stored, c));
                let mask = lanes(if is_mirrored { strict } else { stored }, c);
                own_sums[part] = entries.mul_add_masked(factors[k], own_sums[part], mask);
            }
        });

        if IS_BAND && TO_ROWS && !is_first {
            V::zero().store(sums(done + farthest));
        }
        let mut visit = inlined!(|distance: usize, window: Option<u32>| {
            let (i, at) = (start_of(done + distance), sums(done + distance));
            let (x, mut row_sums) = (dot_signs.split::<T>(V::load(x.offset(i).cast())), [V::zero(); 2]);
            if TO_ROWS && !is_first && !T::IS_COMPLEX {
                row_sums[0] = V::load(at);
            }
            each_column!(|c| {
                let (from, mask) = (columns[c].wrapping_offset(i).cast(), lanes(window.unwrap_or(0), c));
                let entries = if window.is_some() { V::load_masked(from, mask) } else { V::load(from) };
                let add = inlined!(|factor: V, sum: V| match window {
                    Some(_) => entries.mul_add_masked(factor, sum, mask),
                    None => entries.mul_add(factor, sum),
                });
                for part in 0..parts {
                    let k = c * parts + part;
                    (dots[k], row_sums[part]) = (add(x[part], dots[k]), add(factors[k], row_sums[part]));
                }
            });
            if TO_ROWS {
                let sum = row_signs.join::<T>(row_sums[0], row_sums[1]);
                if !is_first && T::IS_COMPLEX { sum.add(V::load(at)) } else { sum }.store(at);
            }
        });
        let (mut distance, end) = (width, if IS_BAND { (order - done).min(farthest + width) } else { order - done });
        while distance < end && (!IS_BAND || distance + width <= reach as usize + 1) {
            visit(distance, None);
            distance = opaque((distance + width) as isize) as usize;
        }
        while IS_BAND && distance < end {
            visit(distance, Some(within_band(distance)));
            distance = opaque((distance + width) as isize) as usize;
        }

        let by_rows = row_signs.join::<T>(own_sums[0], own_sums[1]);
        let by_rows = if TO_ROWS && !is_first { by_rows.add(V::load(sums(done))) } else { by_rows };
        let by_cols = add_lanes(dots, V::LANES)[0];
        let sum = if is_mirrored {
            by_rows.add(by_cols)
        } else if TO_ROWS {
            by_rows
        } else {
            by_cols
        };
        let (result, at) = (p.conclude(sum, inlined!(|| load_own(y))), y.wrapping_offset(first).cast());
        if is_first { result.store_run(at, own, !IS_LOWER) } else { result.store(at) }
    });
    panel(0, true);
    let mut done = width;
    while done < order {
        panel(done, false);
        done = opaque((done + width) as isize) as usize;
    }
}
