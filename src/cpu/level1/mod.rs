//! Vector routines. None is given an empty vector.

pub mod givens;

use num_traits::Float;

use crate::matrix::{Real, Scalar, VecMut, VecRef};

fn set<T: Scalar>(x: &VecMut<'_, T>, i: usize, value: T) {
    assert!(i < x.len());
    // SAFETY: the element is in the view.
    unsafe { x.ptr_at(i).write(value) }
}

pub fn axpy<T: Scalar>(alpha: T, x: VecRef<'_, T>, y: VecMut<'_, T>) {
    (0..x.len()).for_each(|i| set(&y, i, y.as_ref().get(i) + alpha * x.get(i)));
}

pub fn scal<T: Scalar>(alpha: T, x: VecMut<'_, T>) {
    (0..x.len()).for_each(|i| set(&x, i, alpha * x.as_ref().get(i)));
}

pub fn scal_real<T: Scalar>(alpha: T::Real, x: VecMut<'_, T>) {
    (0..x.len()).for_each(|i| set(&x, i, x.as_ref().get(i).scale(alpha)));
}

pub fn copy<T: Scalar>(x: VecRef<'_, T>, y: VecMut<'_, T>) {
    (0..x.len()).for_each(|i| set(&y, i, x.get(i)));
}

pub fn swap<T: Scalar>(x: VecMut<'_, T>, y: VecMut<'_, T>) {
    for i in 0..x.len() {
        let (a, b) = (x.as_ref().get(i), y.as_ref().get(i));
        set(&x, i, b);
        set(&y, i, a);
    }
}

pub fn transform<T: Scalar>(x: VecMut<'_, T>, y: VecMut<'_, T>, h: [T::Real; 4]) {
    for i in 0..x.len() {
        let (a, b) = (x.as_ref().get(i), y.as_ref().get(i));
        set(&y, i, a.scale(h[1]) + b.scale(h[3]));
        set(&x, i, a.scale(h[0]) + b.scale(h[2]));
    }
}

pub fn dot<T: Scalar>(x: VecRef<'_, T>, y: VecRef<'_, T>) -> T {
    (0..x.len()).fold(T::ZERO, |sum, i| sum + x.get(i) * y.get(i))
}

pub fn dsdot(x: VecRef<'_, f32>, y: VecRef<'_, f32>) -> f64 {
    (0..x.len()).map(|i| f64::from(x.get(i)) * f64::from(y.get(i))).sum()
}

pub fn nrm2<T: Scalar>(x: VecRef<'_, T>) -> T::Real {
    Real::from_f64((0..x.len()).fold(0f64, |norm, i| norm.hypot(x.get(i).re().into()).hypot(x.get(i).im().into())))
}

pub fn asum<T: Scalar>(x: VecRef<'_, T>) -> T::Real {
    (0..x.len()).fold(T::Real::ZERO, |sum, i| sum + abs1(x.get(i)))
}

pub fn iamax<T: Scalar>(x: VecRef<'_, T>) -> usize {
    (1..x.len()).fold(0, |best, i| if abs1(x.get(i)) > abs1(x.get(best)) { i } else { best })
}

#[inline(always)]
pub fn abs1<T: Scalar>(value: T) -> T::Real {
    if T::IS_COMPLEX { value.re().abs() + value.im().abs() } else { value.re().abs() }
}
