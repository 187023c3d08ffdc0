//! What the route needs of a call, and how Level 3 and the extensions provide it.

use super::cost::Load;
use super::share;
use crate::gpu::{self, Card, Extension, GpuError, Unfinished};
use crate::matrix::Scalar;
use crate::problem::{Extents, Piece, Problem};
use crate::threads;

/// A call that either side can compute.
pub trait Work: Sized {
    fn load(&self) -> Load;
    fn addresses(&self) -> Extents;
    fn on_cpu(self);
    /// Computes about `fraction` of it on the CPU, and returns the rest.
    fn begin(self, fraction: f64) -> Option<Self>;
    /// Whether the GPU has only just had no room for it.
    fn awaits_memory(&self) -> bool {
        false
    }
    /// Computes it from host memory. After a fault it comes back, for the CPU to [finish](Self::finish).
    fn offload(self, card: &'static Card) -> Option<(Self, Unfinished)>;
    /// Computes `pieces` on the CPU, or all of it.
    fn finish(self, pieces: Option<Vec<Piece>>);
    /// Computes it on the GPU that holds an operand.
    fn run_resident(self) -> Result<(), GpuError>;
}

impl<T: Scalar> Work for Problem<'_, T> {
    fn load(&self) -> Load {
        self.shape().into()
    }

    fn addresses(&self) -> Extents {
        self.extents()
    }

    #[inline(always)]
    fn on_cpu(self) {
        super::on_cpu(self);
    }

    fn begin(self, fraction: f64) -> Option<Self> {
        share::begin(self, fraction)
    }

    fn offload(self, card: &'static Card) -> Option<(Self, Unfinished)> {
        let mut problem = self.top_down();
        gpu::offload(card, &mut problem, threads::available()).err().map(|unfinished| (problem, unfinished))
    }

    fn finish(self, pieces: Option<Vec<Piece>>) {
        share::finish(self, pieces);
    }

    fn run_resident(self) -> Result<(), GpuError> {
        gpu::run_resident(self)
    }
}

/// An extension. The rest of its [`Work`] follows from its being divisible.
pub trait Routed: Extension {
    /// The fewest columns of the output that are worth a slice of their own.
    const THINNEST: usize;

    fn weigh(&self) -> Load;
    /// On the CPU.
    fn compute(self);
}

impl<E: Routed> Work for E {
    fn load(&self) -> Load {
        self.weigh()
    }

    fn addresses(&self) -> Extents {
        self.extents()
    }

    fn on_cpu(self) {
        self.compute();
    }

    fn begin(self, fraction: f64) -> Option<Self> {
        let Piece { rows, cols } = self.whole();
        let Some(cut) = share::slice(cols.end, fraction, E::THINNEST) else {
            self.compute();
            return None;
        };
        // SAFETY: the two parts share nothing, and the whole is given up.
        let [first, rest] =
            [0..cut, cut..cols.end].map(|cols| unsafe { self.part(&Piece { rows: rows.clone(), cols }) });
        first.compute();
        Some(rest)
    }

    fn offload(mut self, card: &'static Card) -> Option<(Self, Unfinished)> {
        gpu::offload_extension(card, &mut self, threads::available()).err().map(|unfinished| (self, unfinished))
    }

    fn finish(self, pieces: Option<Vec<Piece>>) {
        let Some(pieces) = pieces else { return self.compute() };
        // SAFETY: one part is used at a time.
        pieces.iter().for_each(|piece| unsafe { self.part(piece) }.compute());
    }

    fn run_resident(self) -> Result<(), GpuError> {
        gpu::run_resident_extension(self)
    }
}
