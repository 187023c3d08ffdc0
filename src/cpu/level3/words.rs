//! The engine of `f32`, run on matrices of [`Words`](crate::simd::words::Words).

use std::ops::Range;

use super::form::Form;
use super::grid::Grid;
use super::job::Job;
use super::kernels::Kernels;
use super::plan;
use super::product;
use crate::cpu::split::even_block;
use crate::matrix::MatRef;
use crate::simd::words;
use crate::threads;

/// The depth that suits large products.
const STEADY_DEPTH: usize = 384;

/// The best that the CPU has for one kind of word.
#[derive(Clone, Copy)]
pub struct WordEngine {
    kernels: &'static Kernels<f32>,
    is_steady: bool,
}

/// The kernels of the first of these kinds that the CPU has.
macro_rules! first_available {
    ($($kind:ident),*) => {{
        let kernels = None;
        $(
            #[cfg(target_arch = "x86_64")]
            let kernels = kernels.or_else(Kernels::for_words::<words::$kind>);
        )*
        kernels.map(WordEngine::new)
    }};
}

impl WordEngine {
    fn new(kernels: &'static Kernels<f32>) -> Self {
        Self { kernels, is_steady: false }
    }

    /// For one `f32` in each word.
    pub fn singles() -> Self {
        Self::new(Kernels::current())
    }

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
            .or_else(|| Kernels::for_words::<words::ShortPairs>().map(Self::new))
            .expect("every CPU has the portable words")
    }

    /// The same, but sums are cut by k alone, so their bits do not depend on the cell that they are computed in.
    pub fn steady(self) -> Self {
        Self { is_steady: true, ..self }
    }

    /// Gives each of the threads that a product of this size can use the rows and columns of a cell of C.
    pub fn each_cell(self, (m, n, k): (usize, usize, usize), compute: &(dyn Fn([Range<usize>; 2]) + Sync)) {
        let geometry = &self.kernels.geometry;
        let grid = Grid::new((m, n, k), self.team((m, n, k)), 1, geometry.lanes, geometry);
        threads::each_member(grid.cells(), &|cell| {
            compute(grid.cell((m, n), None, (geometry.lanes, geometry.nr), cell))
        });
    }

    fn team(self, (m, n, k): (usize, usize, usize)) -> usize {
        let geometry = &self.kernels.geometry;
        // Each word of a factor is recoded or packed, as well as multiplied.
        let cycles = (geometry.vectors(m) * (n / 2 + 2) + 2 * geometry.vectors(n)).saturating_mul(k);
        plan::team_size(cycles)
    }

    /// `C ← α A Bᵀ + β C`, where none is empty. For integers, α is ignored and β is 0 or 1.
    ///
    /// # Safety
    /// C must have contiguous columns, be writable and be used by nothing else. A whole vector must be readable from
    /// each element of A.
    pub unsafe fn product(self, alpha: f32, a: MatRef<'_, f32>, b: MatRef<'_, f32>, beta: f32, c: MatRef<'_, f32>) {
        let job = Job::general(alpha, a, b.transposed(), beta, c);
        let kc = self.is_steady.then(|| even_block(a.cols(), STEADY_DEPTH, 4));
        // SAFETY: the caller's promise. The plain form uses tiles and copies alone, and never buffers such a C.
        unsafe { product::in_form(&job, self.kernels, Form::PLAIN, kc, self.team(job.size())) }
    }
}
