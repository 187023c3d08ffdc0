//! Levels 1 and 2 against their definitions, on every instruction set.
//!
//! The data are small integers, so every result is exact. Memory that a routine must not use holds NaN.

#[path = "../support/filled.rs"]
mod filled;
mod level1;
mod level2;

use fastrand::Rng;
use filled::filled;
use tileblas::tensor::Fill;
use tileblas::{Real, Scalar, VecMut, VecRef};

/// Runs a generic function, which takes a seeded generator, in each precision on each instruction set.
macro_rules! everywhere {
    ($test:ident) => {
        tileblas::for_each_isa(|isa| {
            println!("on {isa}");
            let rng = &mut fastrand::Rng::with_seed(12);
            $test::<f32>(rng);
            $test::<f64>(rng);
            $test::<tileblas::c32>(rng);
            $test::<tileblas::c64>(rng);
        })
    };
}
use everywhere;

fn number<T: Scalar>(re: f64, im: f64) -> T {
    T::from_parts(Real::from_f64(re), Real::from_f64(im))
}

fn nan<T: Scalar>() -> T {
    number(f64::NAN, f64::NAN)
}

/// Numbers whose parts are integers from −3 to 3.
fn smalls<T: Scalar>(rng: &mut Rng, len: usize) -> Vec<T> {
    filled(T::ZERO, [len], Fill::Uniform { low: -3.0, high: 4.0, seed: rng.u64(..), fraction_bits: Some(0) })
}

fn small<T: Scalar>(rng: &mut Rng) -> T {
    smalls(rng, 1)[0]
}

/// Numbers whose parts lie from `low` to one more, and whose sums are rounded.
fn fractions<T: Scalar>(rng: &mut Rng, len: usize, low: f64) -> Vec<T> {
    filled(T::ZERO, [len], Fill::uniform(low, low + 1.0, rng.u64(..)))
}

fn is_nan<T: Scalar>(value: T) -> bool {
    value.re().into().is_nan() || value.im().into().is_nan()
}

/// A size up to `most`, whose logarithm is uniform.
fn size(rng: &mut Rng, most: usize) -> usize {
    (most as f64 + 1.0).powf(rng.f64()) as usize
}

fn increment(rng: &mut Rng) -> isize {
    [1, 1, 1, 1, -1, 2, -2, 3, 7, 20][rng.usize(..10)]
}

/// A vector among NaNs, at a random alignment.
struct Spaced<T> {
    memory: Vec<T>,
    start: usize,
    len: usize,
    inc: isize,
}

impl<T: Scalar> Spaced<T> {
    fn new(rng: &mut Rng, values: &[T], inc: isize) -> Self {
        let (start, len) = (rng.usize(..16), values.len());
        let mut spaced = Self { memory: vec![nan(); len * inc.unsigned_abs() + 32], start, len, inc };
        for (i, &value) in values.iter().enumerate() {
            let place = spaced.place(i);
            spaced.memory[place] = value;
        }
        spaced
    }

    fn anyhow(rng: &mut Rng, values: &[T]) -> Self {
        let inc = increment(rng);
        Self::new(rng, values, inc)
    }

    fn place(&self, i: usize) -> usize {
        self.start + self.inc.unsigned_abs() * if self.inc > 0 { i } else { self.len - 1 - i }
    }

    fn view(&self) -> VecRef<'_, T> {
        VecRef::with_inc(&self.memory[self.start..], self.len, self.inc).unwrap()
    }

    fn view_mut(&mut self) -> VecMut<'_, T> {
        VecMut::with_inc(&mut self.memory[self.start..], self.len, self.inc).unwrap()
    }

    #[track_caller]
    fn check(&self, case: &str, expected: impl Fn(usize) -> T) {
        let (precision, len, inc) = (T::PRECISION, self.len, self.inc);
        for i in 0..len {
            assert_eq!(self.memory[self.place(i)], expected(i), "{case} {precision:?}: {i} of {len}, {inc} apart");
        }
        assert_eq!(self.memory.iter().filter(|&&value| !is_nan(value)).count(), len, "{case} wrote to a gap");
    }
}
