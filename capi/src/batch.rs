//! Batches, with the arguments that MKL gives them. All of a batch is checked before any of it is computed.

use std::ffi::{c_char, c_int};
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use tileblas::{BatchMut, BatchRef, MatMut, Scalar};

use crate::arguments::{Code, IntSlot, Named, Read, Refusal, Width};
use crate::level3::square;
use crate::operands::{matrix_mut, op};
use crate::options::{CBLAS_TRANSPOSE, Trans};

/// An integer for each group.
#[derive(Clone, Copy)]
pub struct Ints(*const c_int, Width);

/// A transpose for each group.
#[derive(Clone, Copy)]
pub enum Transposes {
    Numbers(*const MaybeUninit<CBLAS_TRANSPOSE>),
    Letters(*const c_char),
}

macro_rules! lists {
    ($($entry:ty => $list:ty, |$start:ident, $width:pat_param| $value:expr;)*) => {$(
        impl Read<$list> for *const $entry {
            unsafe fn read_as(self, $width: Width) -> $list {
                let $start = self;
                $value
            }
        }
    )*};
}

lists! {
    c_int => Ints, |start, width| Ints(start, width);
    IntSlot => Ints, |start, width| Ints(start.cast(), width);
    i64 => Ints, |start, _| Ints(start.cast(), Width::Wide);
    CBLAS_TRANSPOSE => Transposes, |start, _| Transposes::Numbers(start.cast());
    c_char => Transposes, |start, _| Transposes::Letters(start);
}

impl Ints {
    /// # Safety
    /// The list must have that entry.
    unsafe fn get(self, name: &'static str, group: usize) -> Named {
        let Self(start, width) = self;
        // SAFETY: the caller's promise.
        Named { name, value: unsafe { start.add(if width == Width::Wide { 2 * group } else { group }).read_as(width) } }
    }
}

impl Transposes {
    /// # Safety
    /// The list must have that entry.
    unsafe fn get(self, name: &'static str, group: usize) -> Result<Trans, Refusal> {
        // SAFETY: the caller's promise.
        let code: Code<Trans> = unsafe {
            match self {
                Self::Numbers(start) => start.add(group).read().read_as(Width::Narrow),
                Self::Letters(start) => start.add(group).read_as(Width::Narrow),
            }
        };
        code.check(name, |_| true)
    }
}

/// The outputs of a strided batch. They may interleave, but not start within each other's first column or row.
unsafe fn outputs<T: Scalar>(
    first: MatMut<'static, T>,
    stride: Named,
    batch_size: Named,
) -> Result<BatchMut<'static, T>, Refusal> {
    let run = if first.row_stride() == 1 { first.rows() } else { first.cols() };
    let is_apart = batch_size.value <= 1 || first.as_ref().is_empty() || stride.value.unsigned_abs() >= run;
    // SAFETY: the caller's promise that the arguments describe its array.
    Ok(unsafe { BatchMut::from_raw_strided(first, stride.require(is_apart)?, batch_size.at_least(0)?) })
}

routines! {
    /// gemm on groups. a, b and c have an address for each matrix, and the other lists an entry for each group
    fn gemm_batch<Scalar> [s sgemm_batch, d dgemm_batch, c cgemm_batch, z zgemm_batch](
        layout: Layout, transa: Transposes, transb: Transposes, m: Ints, n: Ints, k: Ints,
        alpha: In, a: Ins, lda: Ints, b: Ins, ldb: Ints, beta: In, c: Outs, ldc: Ints,
        group_count: Size, group_size: Ints,
    ) -> Nothing, for [cblas fortran] {
        let group = |index: usize, first: usize| {
            let (transa, transb) = (transa.get("transa", index)?, transb.get("transb", index)?);
            let size = |list: Ints, name| list.get(name, index).at_least(0);
            let (m, n, k) = (size(m, "m")?, size(n, "n")?, size(k, "k")?);
            let model_a = op(layout, transa, (m, k), null(), lda.get("lda", index))?;
            let model_b = op(layout, transb, (k, n), null(), ldb.get("ldb", index))?;
            let model_c = matrix_mut(layout, (m, n), null_mut(), ldc.get("ldc", index))?;
            let len = size(group_size, "group_size")?;
            let own = |list: *mut *const T| if list.is_null() { list } else { list.wrapping_add(first) };
            Ok::<_, Refusal>((
                BatchRef::from_raw_listed(model_a, own(a), len),
                BatchRef::from_raw_listed(model_b, own(b), len),
                BatchMut::from_raw_listed(model_c, own(c.cast()).cast(), len),
            ))
        };
        (0..group_count).try_for_each(|index| group(index, 0).map(drop))?;
        let mut first = 0;
        for index in 0..group_count {
            let (a, b, c) = group(index, first)?;
            tileblas::gemm_batch(*alpha.add(index), a, b, *beta.add(index), c)?;
            first += a.len();
        }
    }

    /// gemm on batch_size sets of matrices, each a stride after the one before
    fn gemm_batch_strided<Scalar> [
        s sgemm_batch_strided, d dgemm_batch_strided, c cgemm_batch_strided, z zgemm_batch_strided
    ](
        layout: Layout, transa: Trans, transb: Trans, m: Size, n: Size, k: Size,
        alpha: Scalar, a: In, lda: Stride, stridea: Int, b: In, ldb: Stride, strideb: Int,
        beta: Scalar, c: Out, ldc: Stride, stridec: Stride, batch_size: Stride,
    ) -> Nothing, for [cblas cuda fortran] |on| {
        let (a, b) = (op(layout, transa, (m, k), a, lda)?, op(layout, transb, (k, n), b, ldb)?);
        let c = outputs(matrix_mut(layout, (m, n), c, ldc)?, stridec, batch_size)?;
        let len = c.as_ref().len();
        let (a, b) = (BatchRef::from_raw_strided(a, stridea, len), BatchRef::from_raw_strided(b, strideb, len));
        on.gemm_batch(alpha, a, b, beta, c)?
    }

    /// trsm on batch_size pairs of matrices, each a stride after the one before
    fn trsm_batch_strided<Scalar> [
        s strsm_batch_strided, d dtrsm_batch_strided, c ctrsm_batch_strided, z ztrsm_batch_strided
    ](
        layout: Layout, side: Side, uplo: Uplo, transa: Trans, diag: Diag, m: Size, n: Size,
        alpha: Scalar, a: In, lda: Stride, stridea: Int, b: Out, ldb: Stride, strideb: Stride, batch_size: Stride,
    ) -> Nothing, for [cblas cuda fortran] |on| {
        let a = op(layout, transa, square(side, m, n), a, lda)?;
        let b = outputs(matrix_mut(layout, (m, n), b, ldb)?, strideb, batch_size)?;
        let a = BatchRef::from_raw_strided(a, stridea, b.as_ref().len());
        on.trsm_batch(side, transa.triangle(uplo), diag, alpha, a, b)?
    }
}
