//! Products of 16-bit and 8-bit numbers. They run on the CPU, unless they are queued on a stream.

use half::{bf16, f16};

use super::{Cpu, On, Target};
use crate::cpu::narrow;
pub use crate::cpu::narrow::Quantisation;
use crate::error::{Error, agree};
use crate::gpu::{self, Narrow};
use crate::log::{self, Entry, Route};
use crate::matrix::{MatMut, MatRef, Precision};

/// `C ← α A B + β C`, with products and sums in `f32`. `β = 0` overwrites C, and with `α = 0` A and B are not read.
///
/// On a CPU with AVX512-BF16, subnormal factors and sums may count as zero, and sums may round to nearest in any mode.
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
        self.run_narrow("sbgemm", Narrow::Bfloat16 { alpha, beta }, a, b, c, |c| {
            narrow::bf16_product(alpha, a, b, beta, c)
        })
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
        self.run_narrow("shgemm", Narrow::Float16 { alpha, beta }, a, b, c, |c| {
            narrow::f16_product(alpha, a, b, beta, c)
        })
    }

    /// As [`bnnm`].
    pub fn bnnm(
        self,
        a: MatRef<'_, u8>,
        b: MatRef<'_, u8>,
        c: MatMut<'_, u8>,
        quantisation: Quantisation,
    ) -> Result<B::Out<()>, Error> {
        self.run_narrow("bnnm", Narrow::Bytes(quantisation), a, b, c, |c| narrow::bnnm(a, b, c, quantisation))
    }

    fn run_narrow<'c, In: Copy, Out: Copy>(
        self,
        routine: &'static str,
        kind: Narrow,
        a: MatRef<'_, In>,
        b: MatRef<'_, In>,
        c: MatMut<'c, Out>,
        on_cpu: impl FnOnce(MatMut<'c, Out>),
    ) -> Result<B::Out<()>, Error> {
        let (m, n, k) = (c.rows(), c.cols(), a.cols());
        agree("the rows of the product and of C", a.rows(), m)?;
        agree("the columns of the product and of C", b.cols(), n)?;
        agree("the inner dimensions of the factors", k, b.rows())?;
        let changes_nothing = match kind {
            Narrow::Bfloat16 { alpha, beta } | Narrow::Float16 { alpha, beta } => {
                beta == 1.0 && (alpha == 0.0 || k == 0)
            }
            Narrow::Bytes(_) => false,
        };
        if m > 0 && n > 0 && !changes_nothing {
            let start = log::start();
            let (route, why) = if let Some(stream) = self.0.stream() {
                // SAFETY: a target's stream is live, and its operands stay borrowed until that has run them.
                unsafe { gpu::enqueue_narrow(kind, a, b, c.as_ref(), stream) }?;
                (Route::Gpu, log::QUEUED)
            } else {
                on_cpu(c);
                (Route::Cpu, "CPU only")
            };
            if let Some(start) = start {
                let flops = 2.0 * m as f64 * n as f64 * k as f64;
                Entry { routine, precision: Precision::S, shape: &[m, n, k], flops }.record(start, route, &why);
            }
        }
        Ok(self.0.done())
    }
}
