//! Levels 1 and 2 on a CUDA stream: each routine usually becomes one or two launches of a few general kernels.

mod arguments;
mod cut;
mod launcher;
mod level1;
mod level2;

use std::ffi::c_void;

use arguments::{Form, Map, Reduction};
use level2::Product;

use super::GpuError;
use crate::blas::Target;
use crate::matrix::{Diag, Operand, Scalar, Uplo, VecMut, VecRef};
use crate::problem::{Action, Rank, Symmetry};

/// One of the program's streams, as the target of a call.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Queue {
    stream: *mut c_void,
    result: usize,
}

impl Queue {
    /// # Safety
    /// The stream must be live or null, and operands stay borrowed until it has run the call. A reduction needs room
    /// for its value at `result`; an index is a `usize`.
    pub unsafe fn new(stream: *mut c_void, result: *mut c_void) -> Self {
        Self { stream, result: result as usize }
    }
}

type Queued = Result<(), GpuError>;

fn parts<T: Scalar>(alpha: T) -> [f64; 4] {
    [alpha.re().into(), alpha.im().into(), 0.0, 0.0]
}

impl Target for Queue {
    type Out<R> = Queued;
    const QUEUES: bool = true;

    fn stream(self) -> Option<*mut c_void> {
        Some(self.stream)
    }

    fn done(self) -> Queued {
        Ok(())
    }

    fn constant<T: Scalar>(self, value: T) -> Queued {
        self.reduce(Reduction::Dot, value, VecRef::new(&[]), None)
    }

    fn axpy<T: Scalar>(self, alpha: T, x: VecRef<'_, T>, y: VecMut<'_, T>) -> Queued {
        self.map(Map::Axpy, parts(alpha), x, Some(y.as_ref()), None)
    }

    fn scal<T: Scalar>(self, alpha: T, x: VecMut<'_, T>) -> Queued {
        self.map(if T::IS_COMPLEX { Map::Scale } else { Map::ScaleParts }, parts(alpha), x.as_ref(), None, None)
    }

    fn scal_real<T: Scalar>(self, alpha: T::Real, x: VecMut<'_, T>) -> Queued {
        self.map(Map::ScaleParts, parts(alpha), x.as_ref(), None, None)
    }

    fn copy<T: Scalar>(self, x: VecRef<'_, T>, y: VecMut<'_, T>) -> Queued {
        self.map(Map::Copy, [0.0; 4], x, Some(y.as_ref()), None)
    }

    fn swap<T: Scalar>(self, x: VecMut<'_, T>, y: VecMut<'_, T>) -> Queued {
        self.map(Map::Swap, [0.0; 4], x.as_ref(), Some(y.as_ref()), None)
    }

    fn transform<T: Scalar>(self, x: VecMut<'_, T>, y: VecMut<'_, T>, matrix: [T::Real; 4]) -> Queued {
        self.map(Map::Transform, matrix.map(Into::into), x.as_ref(), Some(y.as_ref()), None)
    }

    fn dot<T: Scalar>(self, x: VecRef<'_, T>, y: VecRef<'_, T>) -> Queued {
        self.reduce(Reduction::Dot, T::ZERO, x, Some(y))
    }

    fn dsdot(self, x: VecRef<'_, f32>, y: VecRef<'_, f32>) -> Queued {
        self.reduce(Reduction::WideDot, 0.0, x, Some(y))
    }

    fn sdsdot(self, start: f32, x: VecRef<'_, f32>, y: VecRef<'_, f32>) -> Queued {
        self.reduce(Reduction::RoundedWideDot, start, x, Some(y))
    }

    fn nrm2<T: Scalar>(self, x: VecRef<'_, T>) -> Queued {
        self.reduce(Reduction::Norm, T::ZERO, x, None)
    }

    fn asum<T: Scalar>(self, x: VecRef<'_, T>) -> Queued {
        self.reduce(Reduction::AbsoluteSum, T::ZERO, x, None)
    }

    fn iamax<T: Scalar>(self, x: VecRef<'_, T>) -> Queued {
        self.reduce(Reduction::FirstGreatest, T::ZERO, x, None)
    }

    fn general<T: Scalar>(self, alpha: T, a: Operand<'_, T>, x: VecRef<'_, T>, beta: T, y: VecMut<'_, T>) -> Queued {
        self.multiply(Product::new(alpha, a, x, beta, y.as_ref()), None)
    }

    fn mirrored<T: Scalar>(
        self,
        symmetry: Symmetry,
        uplo: Uplo,
        alpha: T,
        a: Operand<'_, T>,
        x: VecRef<'_, T>,
        beta: T,
        y: VecMut<'_, T>,
    ) -> Queued {
        let form = if symmetry == Symmetry::Hermitian { Form::Hermitian } else { Form::Symmetric };
        // The transpose of a Hermitian matrix is its conjugate.
        let a = a.conjugated_if(a.is_transposed && form == Form::Hermitian);
        self.multiply(Product { form, ..Product::new(alpha, a, x, beta, y.as_ref()) }, Some(uplo))
    }

    fn triangular<T: Scalar>(
        self,
        action: Action,
        uplo: Uplo,
        diag: Diag,
        a: Operand<'_, T>,
        x: VecMut<'_, T>,
    ) -> Queued {
        let (x, is_unit) = (x.as_ref(), diag == Diag::Unit);
        if action == Action::Solve {
            return self.solve(a.stored_uplo(uplo), is_unit, a, x);
        }
        let product = Product::new(T::ONE, a, x, if is_unit { T::ONE } else { T::ZERO }, x);
        self.multiply(Product { in_place: Some(a.stored_uplo(uplo)), ..product }, is_unit.then_some(uplo))
    }

    unsafe fn update<T: Scalar>(
        self,
        rank: Rank,
        symmetry: Symmetry,
        alpha: T,
        x: VecRef<'_, T>,
        y: VecRef<'_, T>,
        a: Operand<'_, T>,
    ) -> Queued {
        let (x, y) = if a.is_transposed { (y, x) } else { (x, y) };
        self.add_rank(rank, symmetry, alpha, x, y, a.stored)
    }
}
