//! Random operands in a random layout, with NaN wherever a routine has no business.

use fastrand::Rng;
use tileblas::tensor::Fill;
use tileblas::{Diag, Layout, MatMut, MatRef, Real, Scalar, Uplo};

use crate::filled::filled;
use crate::oracle::Sum;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    General,
    Symmetric(Uplo),
    Hermitian(Uplo),
    Triangular(Uplo, Diag),
}

#[derive(Clone)]
pub struct Matrix<T> {
    data: Vec<T>,
    rows: usize,
    cols: usize,
    layout: Layout,
    ld: usize,
    shape: Shape,
    is_conjugated: bool,
}

pub fn random<T: Scalar>(rng: &mut Rng) -> T {
    T::from_parts(Real::from_f64(rng.f64() * 2.0 - 1.0), Real::from_f64(rng.f64() * 2.0 - 1.0))
}

fn nan<T: Scalar>() -> T {
    T::from_parts(Real::from_f64(f64::NAN), Real::from_f64(f64::NAN))
}

impl<T: Scalar> Matrix<T> {
    pub fn input(rng: &mut Rng, rows: usize, cols: usize, shape: Shape) -> Self {
        Self { is_conjugated: rng.bool(), ..Self::output(rng, rows, cols, shape) }
    }

    pub fn output(rng: &mut Rng, rows: usize, cols: usize, shape: Shape) -> Self {
        let (layout, run, runs) =
            if rng.bool() { (Layout::ColMajor, rows, cols) } else { (Layout::RowMajor, cols, rows) };
        let ld = run + rng.usize(..3);
        let mut matrix = Self { data: vec![nan(); ld * runs], rows, cols, layout, ld, shape, is_conjugated: false };
        let values = filled(T::ZERO, [rows, cols], Fill::uniform(-1.0, 1.0, rng.u64(..)));
        for (i, j) in matrix.stored() {
            let (index, value) = (matrix.index(i, j), values[i * cols + j]);
            matrix.data[index] = match shape {
                Shape::Hermitian(_) if i == j => T::from_parts(value.re(), Real::from_f64(f64::NAN)),
                // A dominant diagonal keeps a solution from overflowing.
                Shape::Triangular(..) if i == j => value + T::ONE + T::ONE,
                Shape::Triangular(..) => value.scale(Real::from_f64(1.0 / (rows as f64).sqrt())),
                _ => value,
            };
        }
        matrix
    }

    pub fn poisoned(mut self) -> Self {
        self.data.fill(nan());
        self
    }

    pub fn view(&self) -> MatRef<'_, T> {
        let view = MatRef::with_ld(&self.data, self.rows, self.cols, self.layout, self.ld).unwrap();
        if self.is_conjugated { view.conjugated() } else { view }
    }

    pub fn view_mut(&mut self) -> MatMut<'_, T> {
        MatMut::with_ld(&mut self.data, self.rows, self.cols, self.layout, self.ld).unwrap()
    }

    fn index(&self, i: usize, j: usize) -> usize {
        if self.layout == Layout::ColMajor { i + j * self.ld } else { i * self.ld + j }
    }

    fn is_stored(&self, i: usize, j: usize) -> bool {
        match self.shape {
            Shape::General => true,
            Shape::Triangular(_, Diag::Unit) if i == j => false,
            Shape::Symmetric(uplo) | Shape::Hermitian(uplo) | Shape::Triangular(uplo, _) => {
                i == j || (i > j) == (uplo == Uplo::Lower)
            }
        }
    }

    fn stored(&self) -> Vec<(usize, usize)> {
        (0..self.cols)
            .flat_map(|j| (0..self.rows).map(move |i| (i, j)))
            .filter(|&(i, j)| self.is_stored(i, j))
            .collect()
    }

    /// An element of the whole matrix, whether or not it is stored.
    pub fn get(&self, i: usize, j: usize) -> T {
        match self.shape {
            Shape::Hermitian(_) if i == j => T::from_real(self.data[self.index(i, j)].re()),
            _ if self.is_stored(i, j) => self.data[self.index(i, j)].conj_if(self.is_conjugated),
            Shape::Triangular(..) if i == j => T::ONE,
            Shape::Triangular(..) => T::ZERO,
            shape => self.get(j, i).conj_if(matches!(shape, Shape::Hermitian(_))),
        }
    }

    /// Every stored element of a small matrix. Of a large one, the last and a few for each tile.
    pub fn sample(&self, rng: &mut Rng) -> Vec<(usize, usize)> {
        let mut all = self.stored();
        let (count, last) = (all.len(), all.last().copied());
        all.retain(|&element| count < 5000 || rng.usize(..count) < 5000 || Some(element) == last);
        all
    }

    /// Requires the stored elements to be these sums, and the rest of the memory to be as it was.
    pub fn check(&self, before: &Self, rng: &mut Rng, expected: impl Fn(usize, usize) -> Sum) {
        self.check_rest_is_as(before);
        for (i, j) in self.sample(rng) {
            let actual = self.data[self.index(i, j)];
            expected(i, j).check(actual, (i, j));
            if i == j && matches!(self.shape, Shape::Hermitian(_)) {
                assert_eq!(actual.im(), T::Real::ZERO);
            }
        }
    }

    /// Requires a number in every stored element, and the same bits as before in the rest.
    pub fn check_rest_is_as(&self, before: &Self) {
        let bits = |x: &T| [x.re(), x.im()].map(|part| part.into().to_bits());
        let mut rest = self.data.clone();
        for (i, j) in self.stored() {
            let index = self.index(i, j);
            assert!((rest[index].re() + rest[index].im()).into().is_finite(), "({i}, {j}) is {:?}", rest[index]);
            rest[index] = before.data[index];
        }
        assert!(rest.iter().map(bits).eq(before.data.iter().map(bits)), "something outside the output was written");
    }
}
