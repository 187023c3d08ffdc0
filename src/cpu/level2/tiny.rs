//! Products with a few dozen elements, one number at a time: that is over before masks could be worked out.

use super::product::{Form, Product};
use super::signs::{Conjugation, Signs};
use crate::cpu::lanes::{Path, load, parts, store};
use crate::matrix::{Columns, Scalar};
use crate::problem::Symmetry;
use crate::simd::entries::entries;
use crate::simd::{Vector, inlined, opaque};

/// The longest side.
const SIDE: usize = 16;

/// Whether this beats the vector kernels, which do best on rectangles and worst on mirrored matrices.
#[inline(always)]
pub fn suits<T: Scalar>(a: &Columns<T>, form: Form) -> bool {
    // In elements, counting a triangle's empty half and what a column costs besides.
    let most = match form {
        Form::Straight => 72,
        Form::Transposed => 100,
        Form::Mirrored(_) => 140 + 80 * usize::from(T::IS_COMPLEX),
    };
    a.rows.max(a.cols) <= SIDE && a.cols * (a.height() + 2) <= most && !a.is_rectangle()
}

entries! {
    /// Computes a product that [`suits`].
    pub unsafe fn product<T, V>(p: &Product<T>) {
        // SAFETY: the type's promise.
        unsafe {
            match p.form {
                Form::Straight => run::<T, V, true, false>(p),
                Form::Transposed => run::<T, V, false, true>(p),
                Form::Mirrored(_) => run::<T, V, true, true>(p),
            }
        }
    }
}

#[inline(always)]
unsafe fn run<T: Scalar, V: Vector<Elem = T::Real>, const TO_ROWS: bool, const TO_COLS: bool>(p: &Product<T>) {
    let (mut a, parts, mut is_hermitian) = (p.a, parts::<T>(), false);
    if let (Form::Mirrored(half), true) = (p.form, TO_ROWS && TO_COLS) {
        (a, is_hermitian) = (a.strict(half.uplo), T::IS_COMPLEX && half.symmetry == Symmetry::Hermitian);
    }
    let signs = Signs::<V>::new::<T>(p.conjugation);
    let dot_signs = Signs::<V>::new::<T>(Conjugation { a: p.conjugation.a != is_hermitian, ..p.conjugation });
    let mut sums = [T::ZERO; SIDE];
    let (sums, mut path) = (sums.as_mut_ptr(), Path::along_row(&a, 0, 0));
    // SAFETY: the type's promise, and only the elements of each column are read.
    unsafe {
        let get = inlined!(|at: *const T| load::<V>(at.cast(), parts));
        let put = inlined!(|value: V, at: *mut T| store(value, at.cast(), parts));
        for j in 0..a.cols {
            let (column, mut dot) = (path.advance(), [V::zero(); 2]);
            let factor = signs.factor::<T>(if TO_ROWS { get(p.x.skip(j).ptr) } else { V::zero() });
            // `rows_of` also guards against empty columns, which would take a sixth of the time.
            let (mut i, end) = ((j as isize - a.above).max(0), (j as isize + a.below + 1).min(a.rows as isize));
            let mut x = p.x.skip(i as usize);
            while i < end {
                let entry = get(column.offset(i));
                if TO_ROWS {
                    put(factor.times_plus::<T>(entry, get(sums.offset(i))), sums.offset(i));
                }
                if TO_COLS {
                    for (part, dot) in dot[..parts].iter_mut().enumerate() {
                        *dot = entry.mul_add(V::splat(*x.lanes().add(part)), *dot);
                    }
                }
                (i, x) = (opaque(i + 1), x.skip(1));
            }
            let mut sum = dot_signs.join::<T>(dot[0], dot[1]);
            if TO_ROWS && TO_COLS {
                // The imaginary part of a Hermitian diagonal may be anything, so it is not even read.
                let diagonal = if is_hermitian { load(column.add(j).cast(), 1) } else { get(column.add(j)) };
                sum = factor.times_plus::<T>(diagonal, sum).add(get(sums.add(j)));
            }
            if TO_COLS {
                put(sum, sums.add(j));
            }
        }
        // A copy, which the stores to y cannot change.
        let (p, mut i, len, mut y) = (*p, 0, if TO_COLS { a.cols } else { a.rows } as isize, p.y);
        while i < len {
            put(p.conclude(get(sums.offset(i)), inlined!(|| get(y.ptr))), y.ptr);
            (i, y) = (opaque(i + 1), y.skip(1));
        }
    }
}
