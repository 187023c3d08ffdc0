//! Many products or solves of one shape.
//!
//! Evenly spaced members are routed together, unless they are large. Listed ones stay together only if they are small.
//! Any other is a call of its own.

use super::{Call, Cpu, On, Target};
use crate::error::{Error, agree};
use crate::extension::Batch;
use crate::matrix::{BatchMut, BatchRef, Diag, Scalar, Side, Uplo};
use crate::problem::Problem;
use crate::route;

/// `Cᵢ ← α Aᵢ Bᵢ + β Cᵢ` for each member.
///
/// ```
/// # use tileblas::{BatchMut, BatchRef, Layout::RowMajor, MatRef};
/// let rows = BatchRef::new(&[1.0, 2.0, 3.0, 4.0], 2, 1, 2, RowMajor)?;
/// let weights = BatchRef::repeated(MatRef::new(&[10.0, 1.0], 2, 1, RowMajor)?, 2);
/// let mut c = [0.0; 2];
/// tileblas::gemm_batch(1.0, rows, weights, 0.0, BatchMut::new(&mut c, 2, 1, 1, RowMajor)?)?;
/// assert_eq!(c, [12.0, 34.0]);
/// # Ok::<(), tileblas::Error>(())
/// ```
pub fn gemm_batch<T: Scalar>(
    alpha: T,
    a: BatchRef<'_, T>,
    b: BatchRef<'_, T>,
    beta: T,
    c: BatchMut<'_, T>,
) -> Result<(), Error> {
    On(Cpu).gemm_batch(alpha, a, b, beta, c)
}

/// `Bᵢ ← α Aᵢ⁻¹ Bᵢ`, or `α Bᵢ Aᵢ⁻¹` from the right, for each member. `uplo` describes the views, after any transpose.
///
/// ```
/// # use tileblas::{BatchMut, BatchRef, Diag, Layout::RowMajor, Side, Uplo};
/// let a = BatchRef::new(&[2.0, 0.0, 1.0, 4.0, 1.0, 0.0, 1.0, 1.0], 2, 2, 2, RowMajor)?;
/// let mut b = [2.0, 9.0, 2.0, 9.0];
/// tileblas::trsm_batch(Side::Left, Uplo::Lower, Diag::NonUnit, 1.0, a, BatchMut::new(&mut b, 2, 2, 1, RowMajor)?)?;
/// assert_eq!(b, [1.0, 2.0, 2.0, 7.0]);
/// # Ok::<(), tileblas::Error>(())
/// ```
pub fn trsm_batch<T: Scalar>(
    side: Side,
    uplo: Uplo,
    diag: Diag,
    alpha: T,
    a: BatchRef<'_, T>,
    b: BatchMut<'_, T>,
) -> Result<(), Error> {
    On(Cpu).trsm_batch(side, uplo, diag, alpha, a, b)
}

/// On a stream, the members must be evenly spaced.
impl<B: Target> On<B> {
    /// As [`gemm_batch`].
    pub fn gemm_batch<T: Scalar>(
        self,
        alpha: T,
        a: BatchRef<'_, T>,
        b: BatchRef<'_, T>,
        beta: T,
        c: BatchMut<'_, T>,
    ) -> Result<B::Out<()>, Error> {
        agree("the members of A and of B", a.len(), b.len())?;
        agree("the members of A and of C", a.len(), c.as_ref().len())?;
        // SAFETY: each member is lent to one call at a time.
        let member = |index| Call::gemm(alpha, a.get(index), b.get(index), beta, unsafe { c.lend(index) });
        self.run_batch("?gemm_batch", [a, b, c.as_ref()], &member)
    }

    /// As [`trsm_batch`].
    pub fn trsm_batch<T: Scalar>(
        self,
        side: Side,
        uplo: Uplo,
        diag: Diag,
        alpha: T,
        a: BatchRef<'_, T>,
        b: BatchMut<'_, T>,
    ) -> Result<B::Out<()>, Error> {
        agree("the members of A and of B", a.len(), b.as_ref().len())?;
        // SAFETY: each member is lent to one call at a time.
        let member = |index| Call::trsm(side, uplo, diag, alpha, a.get(index), unsafe { b.lend(index) });
        let (a, b) = match side {
            Side::Left => (a, b.as_ref()),
            Side::Right => (a.transposed(), b.as_ref().transposed()),
        };
        self.run_batch("?trsm_batch", [a, b, b], &member)
    }

    /// The first member speaks for all: its shapes are checked, and it decides the route.
    fn run_batch<'a, T: Scalar>(
        self,
        routine: &'static str,
        operands: [BatchRef<'_, T>; 3],
        member: &dyn Fn(usize) -> Result<Call<'a, T>, Error>,
    ) -> Result<B::Out<()>, Error> {
        let len = operands[0].len();
        let first: Option<Problem<'a, T>> = if len > 0 { member(0)?.problem } else { None };
        match (first, self.0.stream()) {
            (None, _) => {}
            (Some(first), None) => {
                // SAFETY: the outputs are ours, and no other member is lent.
                if !unsafe { route::run_together(routine, first, operands) }? {
                    (0..len).try_for_each(|index| Ok::<_, Error>(member(index)?.run()?))?;
                }
            }
            // SAFETY: a target's stream is live, and its operands stay borrowed until that has run them.
            (Some(first), Some(stream)) => unsafe {
                let strides = operands.map(|batch| batch.stride().expect("the members are evenly spaced"));
                let batch = Batch { first, strides, len };
                if batch.shares_launches() {
                    route::enqueue_extension(routine, batch, stream)?;
                } else {
                    (0..len).try_for_each(|index| Ok::<_, Error>(member(index)?.enqueue(stream)?))?;
                }
            },
        }
        Ok(self.0.done())
    }
}
