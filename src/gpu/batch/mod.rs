//! Batches of small members on a stream. One launch computes all of them, from shared memory.

mod arguments;

use std::ffi::c_void;
use std::ops::Range;

use self::arguments::{BatchArguments, MOST_ORDER};
use super::GpuError;
use super::cuda::{MULTIPLY_BATCH, SOLVE_BATCH};
use super::extension::{Session, extent};
use crate::matrix::{Diag, MatRef, Scalar, Uplo};
use crate::problem::Problem;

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

    fn extent(self, count: usize) -> Option<Range<usize>> {
        let (first, reach) = (extent(self.first)?, self.stride * (count - 1) as isize * size_of::<T>() as isize);
        Some(first.start.wrapping_add_signed(reach.min(0))..first.end.wrapping_add_signed(reach.max(0)))
    }
}

/// Queues `count` general products or solves like `first`, whose [operands](Problem::operands) lie `strides` apart.
///
/// # Safety
/// As for [`enqueue`](super::enqueue), of every member. Their `m·n·k` must be below 2³¹.
pub unsafe fn enqueue_batch<T: Scalar>(
    first: &Problem<'_, T>,
    strides: [isize; 3],
    count: usize,
    stream: *mut c_void,
) -> Result<(), GpuError> {
    let views = first.operands();
    let [a, b, c] = std::array::from_fn(|index| Strided { first: views[index], stride: strides[index] });
    // SAFETY: the caller's promise.
    unsafe {
        let batch = Batch { session: Session::begin(stream, [a, b, c].map(|operand| operand.extent(count)))?, count };
        match first {
            Problem::Product(p) => batch.product(p.alpha, a, b, p.beta, c),
            Problem::Triangular(t) => batch.solve(t.alpha, (t.uplo, t.diag), a, c),
        }
    }
}

/// Its methods need their operands to stay borrowed until the stream has run them.
struct Batch {
    session: Session,
    count: usize,
}

impl Batch {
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
        let whole =
            (order <= MOST_ORDER).then(|| BatchArguments::solve(alpha, form, [a, b], self.count, multiprocessors));
        if let Some((arguments, grid)) = whole.filter(|(_, grid)| grid.shared_bytes <= self.session.kernels.solve_bytes)
        {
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
