//! Matrices that are packed once and multiplied many times.

use std::any::Any;
use std::ffi::c_int;

use tileblas::{Error, Prepacked, Scalar, Side};

use crate::arguments::{Named, Refusal};
use crate::operands::{matrix_mut, op};
use crate::stamp::abort_on_panic;

/// A copy of a matrix in the form that the kernels read. Any number of threads may multiply by it at once.
#[expect(non_camel_case_types, reason = "it is for the header")]
pub struct tileblas_packed(Box<dyn OfAnyPrecision>);

trait OfAnyPrecision: Any {
    fn is_on_gpu(&self) -> bool;
}

impl<T: Scalar> OfAnyPrecision for Prepacked<T> {
    fn is_on_gpu(&self) -> bool {
        Prepacked::is_on_gpu(self)
    }
}

fn address<T>(name: &'static str, pointer: *const T) -> Refusal {
    Refusal::Argument(Named { name, value: pointer as isize })
}

routines! {
    /// Packs op(A), which has so many rows and columns, to multiply from this side. Returns null if it cannot
    fn pack<Scalar> [s spack, d dpack, c cpack, z zpack](
        layout: Layout, side: Side, trans: Trans, rows: Size, cols: Size, a: In, lda: Stride,
    ) -> Packed, for [own] {
        match Prepacked::new(side, op(layout, trans, (rows, cols), a, lda)?) {
            Ok(packed) => Box::into_raw(Box::new(tileblas_packed(Box::new(packed)))),
            Err(error) => {
                tileblas::say(format_args!("tileblas_{}pack: {error}", T::PRECISION.letter()));
                if matches!(error, Error::OutOfMemory { .. }) { std::ptr::null_mut() } else { Err(address("a", a))? }
            }
        }
    }

    /// C = alpha A op(B) + beta C, or alpha op(B) A + beta C if A was packed for the right. C is m x n
    fn gemm_packed<Scalar> [s sgemm_packed, d dgemm_packed, c cgemm_packed, z zgemm_packed](
        layout: Layout, transb: Trans, m: Size, n: Size, k: Size,
        alpha: Scalar, a: Packed, b: In, ldb: Stride, beta: Scalar, c: Out, ldc: Stride,
    ) -> Nothing, for [own] {
        let packed = a.as_ref().and_then(|packed| (&*packed.0 as &dyn Any).downcast_ref::<Prepacked<T>>());
        let a = packed.ok_or(address("a", a))?;
        let (of_a, of_b) =
            if a.side() == Side::Left { ([("m", m), ("k", k)], (k, n)) } else { ([("k", k), ("n", n)], (m, k)) };
        for ((name, given), size) in of_a.into_iter().zip(a.sizes()) {
            Named { name, value: given as isize }.require(given == size)?;
        }
        tileblas::gemm_packed(alpha, a, op(layout, transb, of_b, b, ldb)?, beta, matrix_mut(layout, (m, n), c, ldc)?)?
    }
}

/// 1 if a packed matrix has a copy on the GPU, as it does from its first product there, and else 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileblas_packed_is_on_gpu(packed: *const tileblas_packed) -> c_int {
    // SAFETY: the handle is live or null.
    unsafe { packed.as_ref() }.is_some_and(|packed| packed.0.is_on_gpu()).into()
}

/// Frees a packed matrix, on the host and on the GPU. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileblas_packed_free(packed: *mut tileblas_packed) {
    if !packed.is_null() {
        // SAFETY: the handle came from `pack`, and the caller gives it up.
        abort_on_panic(|| drop(unsafe { Box::from_raw(packed) }));
    }
}
