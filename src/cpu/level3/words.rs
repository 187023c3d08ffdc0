//! The engine of `f32`, run on matrices of [`Words`](crate::simd::words::Words).

use super::form::{Form, Shape};
use super::job::Job;
use super::kernels::Kernels;
use super::plan;
use super::product;
use crate::matrix::MatRef;
use crate::simd::words;
use crate::threads;

/// The best that the CPU has for one kind of word.
#[derive(Clone, Copy)]
pub struct WordEngine(&'static Kernels<f32>);

/// The kernels of the first of these kinds that the CPU has.
macro_rules! first_available {
    ($($kind:ident),*) => {{
        let kernels = None;
        $(
            #[cfg(target_arch = "x86_64")]
            let kernels = kernels.or_else(Kernels::for_words::<words::$kind>);
        )*
        kernels.map(WordEngine)
    }};
}

impl WordEngine {
    /// For two `bf16` in each word.
    pub fn brain_pairs() -> Option<Self> {
        first_available!(BrainPairs)
    }

    /// For four bytes in each word: unsigned in A, and signed in B.
    pub fn byte_quads() -> Option<Self> {
        first_available!(ByteQuads)
    }

    /// For two `i16` in each word.
    pub fn short_pairs() -> Self {
        first_available!(ShortPairs512, ShortPairs256)
            .or_else(|| Kernels::for_words::<words::ShortPairs>().map(Self))
            .expect("every CPU has the portable words")
    }

    /// `C ← α A Bᵀ + β C`, where none is empty. For integers, α is ignored and β is 0 or 1.
    ///
    /// # Safety
    /// C must have contiguous columns, be writable and be used by nothing else. A whole vector must be readable from
    /// each element of A.
    pub unsafe fn product(self, alpha: f32, a: MatRef<'_, f32>, b: MatRef<'_, f32>, beta: f32, c: MatRef<'_, f32>) {
        let job = Job::general(alpha, a, b.transposed(), beta, c);
        let useful = plan::useful_threads(Shape::of(&job).cycles(&self.0.geometry));
        let team = if useful > 1 { useful.min(threads::available()) } else { 1 };
        // SAFETY: the caller's promise. The plain form uses tiles and copies alone, and never buffers such a C.
        unsafe { product::in_form(&job, self.0, Form::PLAIN, None, team) }
    }
}
