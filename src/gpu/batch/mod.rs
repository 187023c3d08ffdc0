//! Batches of small members on a stream. One launch computes all of them, from shared memory.

mod arguments;

use std::ops::Range;

use self::arguments::{BatchArguments, MOST_ORDER};
use super::GpuError;
use super::cuda::{MULTIPLY_BATCH, SOLVE_BATCH};
use super::extension::Extension;
use super::session::Session;
use crate::extension::Batch;
use crate::matrix::{Diag, MatRef, Scalar, Uplo};
use crate::problem::{Problem, Shape};

/// Up to this `m·n·k`, a member takes these kernels less time than launches of its own would.
const SMALL: usize = 1 << 25;
/// One block works through all of a tile's k, which pays only if there is a member for each so many steps.
const STEPS_PER_MEMBER: usize = 256;

/// Matrices like `first`, each `stride` elements after the one before.
#[derive(Clone, Copy)]
struct Strided<'a, T> {
    first: MatRef<'a, T>,
    stride: isize,
}

impl<T: Scalar> Strided<'_, T> {
    fn block(self, rows: &Range<usize>, cols: &Range<usize>) -> Self {
        Self { first: self.first.block(rows.clone(), cols.clone()), ..self }
    }

    fn transposed(self) -> Self {
        Self { first: self.first.transposed(), ..self }
    }
}

impl<T: Scalar> Batch<'_, T> {
    /// Whether the members suit these kernels. Otherwise they go through Level 3, one by one.
    pub fn shares_launches(&self) -> bool {
        let Shape { m, n, k, .. } = self.first.shape();
        m.saturating_mul(n).saturating_mul(k.max(1)) <= SMALL && k / STEPS_PER_MEMBER <= self.len
    }
}

impl<T: Scalar> Extension for Batch<'_, T> {
    unsafe fn queue(&self, session: &Session<'_>) -> Result<(), GpuError> {
        let (views, all) = (self.first.operands(), Together { session, count: self.len });
        let [a, b, c] = std::array::from_fn(|index| Strided { first: views[index], stride: self.strides[index] });
        // SAFETY: the caller's promise, and each member is queued once.
        unsafe {
            match &self.first {
                _ if !self.shares_launches() => (0..self.len).try_for_each(|index| session.queue(self.member(index))),
                Problem::Product(p) => all.product(p.alpha, a, b, p.beta, c),
                Problem::Triangular(t) => all.solve(t.alpha, (t.uplo, t.diag), a, c),
            }
        }
    }
}

/// Its methods need their operands to stay borrowed until the stream has run them.
struct Together<'a> {
    session: &'a Session<'a>,
    count: usize,
}

impl Together<'_> {
    unsafe fn product<T: Scalar>(
        &self,
        alpha: T,
        a: Strided<'_, T>,
        b: Strided<'_, T>,
        beta: T,
        c: Strided<'_, T>,
    ) -> Result<(), GpuError> {
        let multiprocessors = self.session.card.rates.multiprocessors;
        let (arguments, grid) =
            BatchArguments::product((alpha, beta), [a, b.transposed(), c], self.count, multiprocessors);
        // SAFETY: the arguments name only the operands.
        unsafe { self.session.launch(MULTIPLY_BATCH[T::PRECISION as usize], &arguments, grid) }
    }

    /// A triangle that is too large for a block becomes two, with a product between them.
    unsafe fn solve<T: Scalar>(
        &self,
        alpha: T,
        form: (Uplo, Diag),
        a: Strided<'_, T>,
        b: Strided<'_, T>,
    ) -> Result<(), GpuError> {
        let (order, cols, multiprocessors) =
            (b.first.rows(), 0..b.first.cols(), self.session.card.rates.multiprocessors);
        let most_bytes = self.session.extension_kernels()?.solve_bytes;
        let whole =
            (order <= MOST_ORDER).then(|| BatchArguments::solve(alpha, form, [a, b], self.count, multiprocessors));
        if let Some((arguments, grid)) = whole.filter(|(_, grid)| grid.shared_bytes <= most_bytes) {
            // SAFETY: the arguments name only the operands.
            return unsafe { self.session.launch(SOLVE_BATCH[T::PRECISION as usize], &arguments, grid) };
        }
        let middle = (order / 2).next_multiple_of(4);
        let (early, late) = if form.0 == Uplo::Lower { (0..middle, middle..order) } else { (middle..order, 0..middle) };
        let (solved, rest) = (b.block(&early, &cols), b.block(&late, &cols));
        // SAFETY: these are parts of the operands.
        unsafe {
            self.solve(alpha, form, a.block(&early, &early), solved)?;
            self.product(-T::ONE, a.block(&late, &early), solved, alpha, rest)?;
            self.solve(T::ONE, form, a.block(&late, &late), rest)
        }
    }
}
