//! Vector routines: each enters its kernel at once, or shares it among threads. None is given an empty vector.

pub mod givens;
pub(super) mod map;
mod search;
mod segments;
mod sum;
mod walks;

use num_traits::Float;

use super::lanes::Strided;
use super::share;
use crate::matrix::{Real, Scalar, VecMut, VecRef};

/// Runs an elementwise kernel, which is given how many elements to take from the two vectors.
#[inline(always)]
fn each<T: Scalar>(
    len: usize,
    vectors: usize,
    x: Strided<T>,
    y: Strided<T>,
    kernel: impl Fn(usize, Strided<T>, Strided<T>) + Sync,
) {
    #[inline(never)]
    fn long<T: Scalar>(
        len: usize,
        bytes: usize,
        x: Strided<T>,
        y: Strided<T>,
        kernel: impl Fn(usize, Strided<T>, Strided<T>) + Sync,
    ) {
        if x.inc == 0 || y.inc == 0 {
            return kernel(len, x, y);
        }
        segments::for_each(len, bytes, &|start, len| kernel(len, x.skip(start), y.skip(start)));
    }
    let bytes = vectors * size_of::<T>();
    if len >= share::FROM_BYTES / bytes { long(len, bytes, x, y, kernel) } else { kernel(len, x, y) }
}

/// As [`each`], for a kernel whose results add up.
#[inline(always)]
fn total<T: Scalar, R: Scalar>(
    len: usize,
    vectors: usize,
    x: Strided<T>,
    y: Strided<T>,
    kernel: impl Fn(usize, Strided<T>, Strided<T>) -> R + Sync,
) -> R {
    #[inline(never)]
    fn long<T: Scalar, R: Scalar>(
        len: usize,
        bytes: usize,
        x: Strided<T>,
        y: Strided<T>,
        kernel: impl Fn(usize, Strided<T>, Strided<T>) -> R + Sync,
    ) -> R {
        segments::reduce(len, bytes, &|start, len| kernel(len, x.skip(start), y.skip(start)), R::add)
    }
    let bytes = vectors * size_of::<T>();
    if segments::is_long(len, bytes) { long(len, bytes, x, y, kernel) } else { kernel(len, x, y) }
}

/// The length of two vectors. The compiler removes the check, which the caller has made.
#[inline(always)]
fn common(x_len: usize, y_len: usize) -> usize {
    assert!(x_len == y_len && x_len > 0);
    x_len
}

#[inline(always)]
pub fn axpy<T: Scalar>(alpha: T, x: VecRef<'_, T>, y: VecMut<'_, T>) {
    let conjugates = x.is_conjugated();
    // SAFETY: the elements are those of the views.
    let kernel = move |len, x, y| unsafe { map::axpy(len, x, y, alpha, conjugates) };
    each(common(x.len(), y.len()), 2, Strided::of(x), Strided::of_mut(&y), kernel);
}

/// `y ← α x + β y`. A zero α or β keeps its vector from being read.
#[inline(always)]
pub fn axpby<T: Scalar>(alpha: T, x: VecRef<'_, T>, beta: T, y: VecMut<'_, T>) {
    #[inline(never)]
    fn special<T: Scalar>(alpha: T, x: VecRef<'_, T>, beta: T, mut y: VecMut<'_, T>) {
        let (len, from, to) = (y.len(), Strided::of(x), Strided::of_mut(&y));
        // SAFETY: the elements are those of the views.
        unsafe {
            match (alpha == T::ZERO, beta == T::ZERO) {
                (true, true) if to.inc == 1 => to.ptr.write_bytes(0, len),
                (true, true) => (0..len).for_each(|i| *to.skip(i).ptr = T::ZERO),
                (false, true) if alpha != T::ONE && !x.is_conjugated() => {
                    each(len, 2, from, to, move |len, x, y| map::scale(len, x, y, alpha));
                }
                (false, true) => {
                    copy(x, y.reborrow());
                    if alpha != T::ONE {
                        scal(alpha, y);
                    }
                }
                (is_alpha_zero, false) => {
                    if beta != T::ONE {
                        scal(beta, y.reborrow());
                    }
                    if !is_alpha_zero {
                        axpy(alpha, x, y);
                    }
                }
            }
        }
    }
    let len = common(x.len(), y.len());
    if alpha == T::ZERO || beta == T::ZERO || beta == T::ONE || x.is_conjugated() {
        return special(alpha, x, beta, y);
    }
    // SAFETY: the elements are those of the views.
    let kernel = move |len, x, y| unsafe { map::axpby(len, x, y, alpha, beta) };
    each(len, 2, Strided::of(x), Strided::of_mut(&y), kernel);
}

#[inline(always)]
pub fn scal<T: Scalar>(alpha: T, x: VecMut<'_, T>) {
    if !T::IS_COMPLEX {
        return scal_real(alpha.re(), x);
    }
    // SAFETY: the elements are those of the view.
    let kernel = move |len, x, y| unsafe { map::scale(len, x, y, alpha) };
    each(x.len(), 1, Strided::of_mut(&x), Strided::of_mut(&x), kernel);
}

#[inline(always)]
pub fn scal_real<T: Scalar>(alpha: T::Real, x: VecMut<'_, T>) {
    scale_parts(x, alpha, alpha);
}

#[inline(always)]
fn scale_parts<T: Scalar>(x: VecMut<'_, T>, re: T::Real, im: T::Real) {
    // SAFETY: the elements are those of the view.
    let kernel = move |len, x, y| unsafe { map::scale_parts::<T>(len, x, y, re, im) };
    each(x.len(), 1, Strided::of_mut(&x), Strided::of_mut(&x), kernel);
}

#[inline(always)]
pub fn copy<T: Scalar>(x: VecRef<'_, T>, y: VecMut<'_, T>) {
    /// From here `memmove` is faster, as it need not read the lines that it fills.
    const MOVE_BYTES: usize = 24 << 10;
    /// From here the two vectors overflow a cache of 32 MiB.
    const STREAM_BYTES: usize = 14 << 20;

    #[inline(never)]
    fn long<T: Scalar>(len: usize, x: Strided<T>, y: Strided<T>) {
        if x.inc == 1 && y.inc == 1 && x.ptr.addr().abs_diff(y.ptr.addr()) < len * size_of::<T>() {
            // SAFETY: the elements are those of the views. Programs do shift arrays this way, which threads would tear.
            return unsafe { y.ptr.copy_from(x.ptr, len) };
        }
        let streams = len >= STREAM_BYTES / size_of::<T>();
        // SAFETY: the elements are those of the views.
        each(len, 2, x, y, |len, x, y| unsafe {
            match (x.inc, y.inc) {
                (1, 1) if streams => map::stream(len, x.ptr, y.ptr),
                (1, 1) => y.ptr.copy_from(x.ptr, len),
                _ => map::copy(len, x, y),
            }
        });
    }
    let (len, source, target) = (common(x.len(), y.len()), Strided::of(x), Strided::of_mut(&y));
    if len < MOVE_BYTES / size_of::<T>() {
        // SAFETY: the elements are those of the views.
        unsafe { map::copy(len, source, target) }
    } else {
        long(len, source, target);
    }
    if x.is_conjugated() {
        scale_parts(y, T::Real::ONE, -T::Real::ONE);
    }
}

#[inline(always)]
pub fn swap<T: Scalar>(x: VecMut<'_, T>, y: VecMut<'_, T>) {
    // SAFETY: the elements are those of the views.
    let kernel = |len, x, y| unsafe { map::swap(len, x, y) };
    each(common(x.len(), y.len()), 2, Strided::of_mut(&x), Strided::of_mut(&y), kernel);
}

#[inline(always)]
pub fn transform<T: Scalar>(x: VecMut<'_, T>, y: VecMut<'_, T>, [h11, h21, h12, h22]: [T::Real; 4]) {
    // SAFETY: the elements are those of the views.
    let kernel = move |len, x, y| unsafe { map::transform::<T>(len, x, y, h11, h12, h21, h22) };
    each(common(x.len(), y.len()), 2, Strided::of_mut(&x), Strided::of_mut(&y), kernel);
}

#[inline(always)]
pub fn dot<T: Scalar>(x: VecRef<'_, T>, y: VecRef<'_, T>) -> T {
    let conjugates = x.is_conjugated() != y.is_conjugated();
    // SAFETY: the elements are those of the views.
    let kernel = move |len, x, y| unsafe { sum::dot(len, x, y, conjugates) };
    total(common(x.len(), y.len()), 2, Strided::of(x), Strided::of(y), kernel).conj_if(y.is_conjugated())
}

#[inline(always)]
pub fn dsdot(x: VecRef<'_, f32>, y: VecRef<'_, f32>) -> f64 {
    // SAFETY: the elements are those of the views.
    total(common(x.len(), y.len()), 2, Strided::of(x), Strided::of(y), |len, x, y| unsafe {
        sum::wide_dot::<f64>(len, x, y)
    })
}

#[inline(always)]
pub fn asum<T: Scalar>(x: VecRef<'_, T>) -> T::Real {
    // SAFETY: the elements are those of the view.
    total(x.len(), 1, Strided::of(x), Strided::of(x), |len, x, y| unsafe { sum::asum(len, x, y) })
}

/// 2 to the power of `single` or of `double`, whichever is the precision of `R`.
#[inline(always)]
fn power<R: Real>(single: i32, double: i32) -> R {
    let exponent = if R::PRECISION.is_double() { double } else { single };
    R::from_f64(f64::from_bits(((1023 + exponent) as u64) << 52))
}

/// Squares parts that are clamped so as to raise no flag. Only if the sum shows that this mattered does it start again.
#[inline(always)]
pub fn nrm2<T: Scalar>(x: VecRef<'_, T>) -> T::Real {
    let (len, x) = (x.len(), Strided::of(x));
    if x.inc == 0 {
        return repeated_norm(len, x);
    }
    let (least, most) = (power::<T::Real>(-63, -511), power::<T::Real>(48, 480));
    // SAFETY: the elements are those of the view.
    let squares = total(len, 1, x, x, move |len, x, y| unsafe { sum::clamped_squares(len, x, y, least, most) });
    let is_small = squares < power(-60, -900);
    if is_small || squares >= most * most { scaled_norm(len, x, is_small) } else { squares.sqrt() }
}

/// The norm of elements that are all small, or of which some are huge or not finite.
#[cold]
fn scaled_norm<T: Scalar>(len: usize, x: Strided<T>, is_small: bool) -> T::Real {
    // Either way the least part that is not zero scales to the root of the least normal number.
    let (least, scale) = if is_small { (T::Real::ZERO, power(86, 563)) } else { (power(17, 33), power(-80, -544)) };
    // SAFETY: the elements are those of `nrm2`'s view.
    total(len, 1, x, x, move |len, x, y| unsafe { sum::scaled_squares(len, x, y, least, scale) }).sqrt() / scale
}

#[cold]
fn repeated_norm<T: Scalar>(len: usize, x: Strided<T>) -> T::Real {
    // SAFETY: the element is that of `nrm2`'s view.
    nrm2(unsafe { VecRef::from_raw(x.ptr, 1, 1) }) * T::Real::from_f64((len as f64).sqrt())
}

#[inline(always)]
pub fn iamax<T: Scalar>(x: VecRef<'_, T>) -> usize {
    extreme::<T, false>(x)
}

#[inline(always)]
pub fn iamin<T: Scalar>(x: VecRef<'_, T>) -> usize {
    extreme::<T, true>(x)
}

#[inline(always)]
fn extreme<T: Scalar, const IS_LEAST: bool>(x: VecRef<'_, T>) -> usize {
    #[inline(always)]
    unsafe fn first<T: Scalar, const IS_LEAST: bool>(len: usize, x: Strided<T>) -> usize {
        // SAFETY: the caller's promise.
        unsafe { if IS_LEAST { search::first_least(len, x) } else { search::first_greatest(len, x) } }
    }
    #[inline(never)]
    fn long<T: Scalar, const IS_LEAST: bool>(x: VecRef<'_, T>) -> usize {
        let of_segment = |start, len| {
            // SAFETY: the elements are those of the view.
            let index = start + unsafe { first::<T, IS_LEAST>(len, Strided::of(x).skip(start)) };
            (index, search::rank::<T, IS_LEAST>(x.get(index)))
        };
        segments::reduce(x.len(), size_of::<T>(), &of_segment, |best, next| if next.1 > best.1 { next } else { best }).0
    }
    if abs1(x.get(0)).is_nan() {
        0
    } else if segments::is_long(x.len(), size_of::<T>()) {
        long::<T, IS_LEAST>(x)
    } else {
        // SAFETY: the elements are those of the view.
        unsafe { first::<T, IS_LEAST>(x.len(), Strided::of(x)) }
    }
}

#[inline(always)]
pub fn abs1<T: Scalar>(value: T) -> T::Real {
    if T::IS_COMPLEX { value.re().abs() + value.im().abs() } else { value.re().abs() }
}
