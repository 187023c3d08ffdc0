//! Products of 16-bit and 8-bit numbers. They run wherever that is fastest, unless they are queued on a stream.

use half::{bf16, f16};

use super::level3::agree_as_product;
use super::{Cpu, On, Target};
use crate::error::Error;
pub use crate::extension::Quantisation;
use crate::extension::{Arithmetic, Narrow, Number};
use crate::matrix::{MatMut, MatRef};
use crate::route;

/// `C ← α A B + β C`, with products and sums in `f32`. `β = 0` overwrites C, and with `α = 0` A and B are not read.
///
/// With AMX or AVX512-BF16, subnormal factors and sums may count as zero, and sums may round to nearest in any mode.
///
/// ```
/// # use tileblas::{Layout::RowMajor, MatMut, MatRef, bf16};
/// let a = [256.0, 1.0].map(bf16::from_f32);
/// let a = MatRef::new(&a, 1, 2, RowMajor)?;
/// let mut c = [0.0];
/// tileblas::sbgemm(1.0, a, a.transposed(), 0.0, MatMut::new(&mut c, 1, 1, RowMajor)?)?;
/// assert_eq!(c, [65537.0]);
/// # Ok::<(), tileblas::Error>(())
/// ```
pub fn sbgemm(
    alpha: f32,
    a: MatRef<'_, bf16>,
    b: MatRef<'_, bf16>,
    beta: f32,
    c: MatMut<'_, f32>,
) -> Result<(), Error> {
    On(Cpu).sbgemm(alpha, a, b, beta, c)
}

/// `C ← α A B + β C`, with products and sums in `f32`. `β = 0` overwrites C, and with `α = 0` A and B are not read.
pub fn shgemm(alpha: f32, a: MatRef<'_, f16>, b: MatRef<'_, f16>, beta: f32, c: MatMut<'_, f32>) -> Result<(), Error> {
    On(Cpu).shgemm(alpha, a, b, beta, c)
}

/// The quantised product of an m×k A and a k×n B, in exact integer arithmetic:
///
/// `C = clamp((((A − a_offset)(B − b_offset) + c_offset)·c_mult + 2²⁰) >> 21, 0, 255)`
///
/// ```
/// # use tileblas::{Layout::RowMajor, MatMut, MatRef, Quantisation};
/// let (a, b) = (MatRef::new(&[11, 12], 1, 2, RowMajor)?, MatRef::new(&[5, 255, 10, 255], 2, 2, RowMajor)?);
/// let halving = Quantisation { a_offset: 10, b_offset: 0, c_offset: 0, c_mult: 1 << 20 };
/// let mut c = [0; 2];
/// tileblas::bnnm(a, b, MatMut::new(&mut c, 1, 2, RowMajor)?, halving)?;
/// assert_eq!(c, [13, 255]);
/// # Ok::<(), tileblas::Error>(())
/// ```
pub fn bnnm(a: MatRef<'_, u8>, b: MatRef<'_, u8>, c: MatMut<'_, u8>, quantisation: Quantisation) -> Result<(), Error> {
    On(Cpu).bnnm(a, b, c, quantisation)
}

/// On a stream, the dimensions and strides must be below 2³¹.
impl<B: Target> On<B> {
    /// As [`sbgemm`].
    pub fn sbgemm(
        self,
        alpha: f32,
        a: MatRef<'_, bf16>,
        b: MatRef<'_, bf16>,
        beta: f32,
        c: MatMut<'_, f32>,
    ) -> Result<B::Out<()>, Error> {
        self.run_narrow("sbgemm", Narrow { arithmetic: Arithmetic::Bfloat16 { alpha, beta }, a, b, c })
    }

    /// As [`shgemm`].
    pub fn shgemm(
        self,
        alpha: f32,
        a: MatRef<'_, f16>,
        b: MatRef<'_, f16>,
        beta: f32,
        c: MatMut<'_, f32>,
    ) -> Result<B::Out<()>, Error> {
        self.run_narrow("shgemm", Narrow { arithmetic: Arithmetic::Float16 { alpha, beta }, a, b, c })
    }

    /// As [`bnnm`].
    pub fn bnnm(
        self,
        a: MatRef<'_, u8>,
        b: MatRef<'_, u8>,
        c: MatMut<'_, u8>,
        quantisation: Quantisation,
    ) -> Result<B::Out<()>, Error> {
        self.run_narrow("bnnm", Narrow { arithmetic: Arithmetic::Bytes(quantisation), a, b, c })
    }

    fn run_narrow<N: Number>(self, routine: &'static str, mut p: Narrow<'_, N>) -> Result<B::Out<()>, Error> {
        let (m, n, (alpha, beta)) = (p.c.rows(), p.c.cols(), p.arithmetic.scalars());
        agree_as_product(&p.a, &p.b, &p.c)?;
        if alpha == 0.0 {
            (p.a, p.b) = (p.a.block(0..m, 0..0), p.b.block(0..0, 0..n));
        }
        match self.0.stream() {
            _ if m == 0 || n == 0 || (p.a.cols() == 0 && beta == 1.0) => {}
            // SAFETY: a target's stream is live, and its operands stay borrowed until that has run them.
            Some(stream) => unsafe { route::enqueue_extension(routine, p, stream) }?,
            None => route::run_narrow(routine, p)?,
        }
        Ok(self.0.done())
    }
}
