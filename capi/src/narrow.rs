//! Products of 16-bit numbers, under OpenBLAS's names and MKL's, and of bytes.

use std::ffi::{c_int, c_void};

use tileblas::{Cpu, Layout, On, Quantisation, Queue, Target};

use crate::arguments::{Named, Refusal};
use crate::displaced::Naming;
use crate::handlers::{Language, Routine};
use crate::level1::Single;
use crate::operands::{matrix, matrix_mut, real_op};
use crate::stamp::abort_on_panic;
use crate::status::status;

macro_rules! half_product {
    ($(#[doc = $doc:literal])* $routine:ident $names:tt) => {
        routines! {
            $(#[doc = $doc])*
            fn $routine<Single> $names(
                layout: Layout, transa: Trans, transb: Trans, m: Size, n: Size, k: Size,
                alpha: Real, a: HalfIn, lda: Stride, b: HalfIn, ldb: Stride, beta: Real, c: RealOut, ldc: Stride,
            ) -> Nothing, for [cblas cuda fortran] |on| {
                let a = real_op(layout, transa, (m, k), a.cast(), lda)?;
                let b = real_op(layout, transb, (k, n), b.cast(), ldb)?;
                on.$routine(alpha, a, b, beta, matrix_mut(layout, (m, n), c, ldc)?)?
            }
        }
    };
}

half_product! {
    /// C = alpha op(A) op(B) + beta C, where A and B hold bfloat16 numbers
    sbgemm [s sbgemm, s gemm_bf16bf16f32]
}
half_product! {
    /// C = alpha op(A) op(B) + beta C, where A and B hold IEEE half-precision numbers
    shgemm [s shgemm, s gemm_f16f16f32]
}

/// C = clamp((((A - a_offset) (B - b_offset)^T + c_offset) c_mult + 2^20) >> 21, 0, 255), exactly.
///
/// All are row-major: A is m x k, B is n x k and C is m x n. The offsets of A and B lie in 0..255.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn tileblas_bnnm(
    m: c_int,
    n: c_int,
    k: c_int,
    a: *const u8,
    a_offset: c_int,
    lda: c_int,
    b: *const u8,
    b_offset: c_int,
    ldb: c_int,
    c: *mut u8,
    c_offset: c_int,
    ldc: c_int,
    c_mult: c_int,
) {
    static ROUTINE: Routine = Routine {
        name: "tileblas_bnnm",
        arguments: &["m", "n", "k", "a", "a_offset", "lda", "b", "b_offset", "ldb", "c", "c_offset", "ldc", "c_mult"],
    };
    // SAFETY: the caller's promise.
    if let Err(refusal) = abort_on_panic(|| unsafe {
        bnnm(Cpu, [m, n, k], (a, a_offset, lda), (b, b_offset, ldb), (c, c_offset, ldc), c_mult)
    }) {
        ROUTINE.refuse(Language::C, Naming::Plain, refusal);
    }
}

/// Queues tileblas_bnnm on a stream, for arrays in GPU memory. 0 is success
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileblas_cuda_bnnm(
    stream: *mut c_void,
    m: c_int,
    n: c_int,
    k: c_int,
    a: *const u8,
    a_offset: c_int,
    lda: c_int,
    b: *const u8,
    b_offset: c_int,
    ldb: c_int,
    c: *mut u8,
    c_offset: c_int,
    ldc: c_int,
    c_mult: c_int,
) -> c_int {
    // SAFETY: the caller's promise, and it keeps the arrays until the stream has run the call.
    let queued = unsafe {
        let queue = Queue::new(stream, std::ptr::null_mut());
        bnnm(queue, [m, n, k], (a, a_offset, lda), (b, b_offset, ldb), (c, c_offset, ldc), c_mult)
    };
    status(queued.and_then(|queued| Ok(queued?)))
}

/// # Safety
/// The arrays must be what the other arguments describe.
unsafe fn bnnm<B: Target>(
    target: B,
    [m, n, k]: [c_int; 3],
    (a, a_offset, lda): (*const u8, c_int, c_int),
    (b, b_offset, ldb): (*const u8, c_int, c_int),
    (c, c_offset, ldc): (*mut u8, c_int, c_int),
    c_mult: c_int,
) -> Result<B::Out<()>, Refusal> {
    macro_rules! named {
        ($argument:ident) => {
            Named { name: stringify!($argument), value: $argument as isize }
        };
    }
    let byte = |offset: Named| offset.require(u8::try_from(offset.value).is_ok()).map(|value| value as u8);
    // SAFETY: the caller's promise.
    unsafe {
        let (m, n, k) = (named!(m).at_least(0)?, named!(n).at_least(0)?, named!(k).at_least(0)?);
        let (a_offset, a) = (byte(named!(a_offset))?, matrix(Layout::RowMajor, (m, k), a, named!(lda))?);
        let (b_offset, b) = (byte(named!(b_offset))?, matrix(Layout::RowMajor, (n, k), b, named!(ldb))?);
        let c = matrix_mut(Layout::RowMajor, (m, n), c, named!(ldc))?;
        Ok(On(target).bnnm(a, b.transposed(), c, Quantisation { a_offset, b_offset, c_offset, c_mult })?)
    }
}
