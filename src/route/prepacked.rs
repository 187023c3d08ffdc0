//! The route of a product whose left operand is prepacked, and so never travels again.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::cost::Load;
use super::work::Work;
use super::{SHORTCUT, reach, run_routed, share};
use crate::cpu::level3::{PackedPanels, product_prepacked};
use crate::error::Error;
use crate::gpu::{self, Card, GpuError, Original, PackedTiles, Unfinished};
use crate::matrix::{MatRef, Scalar};
use crate::problem::{Extents, Kind, Piece, Problem, Product, Shape};
use crate::tensor::TiledMut;
use crate::{cpu, threads};

/// How long `auto` keeps an operand on the CPU after it did not fit the GPU, whose memory may come free.
const PAUSE: Duration = Duration::from_secs(1);

/// An operand in the form of each side. The CPU's is always there, so that it can take over from the GPU.
pub struct Operand<T: 'static> {
    pub panels: PackedPanels<T>,
    pub tiles: PackedTiles,
    /// When there was last no room for the tiles.
    refused: Mutex<Option<Instant>>,
}

impl<T: Scalar> Operand<T> {
    pub fn new(a: MatRef<'_, T>) -> Result<Self, Error> {
        if !reach::is_on_host([a.extent(), None, None]) {
            return Err(Error::Impossible("a matrix is packed from host memory"));
        }
        Ok(Self { panels: PackedPanels::new(a)?, tiles: PackedTiles::default(), refused: Mutex::new(None) })
    }

    /// Only calls that find the GPU ready take this lock, so a forked child never does.
    fn refused(&self) -> MutexGuard<'_, Option<Instant>> {
        self.refused.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Computes a product, whose k is not zero, with this in the place of its A.
    pub fn run(&self, routine: &'static str, product: Product<'_, T>) -> Result<(), GpuError> {
        let (b, c) = (product.b.ptr_at(0, 0).addr(), product.c.ptr_at(0, 0).addr());
        let work = Prepacked { a: self, problem: Problem::Product(product) };
        if SHORTCUT.takes_at(work.load().volume(), [b, b, c]) {
            work.on_cpu();
            return Ok(());
        }
        run_routed(routine, work)
    }
}

struct Prepacked<'a, T: 'static> {
    a: &'a Operand<T>,
    problem: Problem<'a, T>,
}

impl<T: Scalar> Prepacked<'_, T> {
    fn compute(&mut self, Piece { rows, cols }: Piece) {
        let Problem::Product(p) = self.problem.reborrow() else { unreachable!("it was made from a product") };
        let (b, c) = (p.b.block(0..p.b.rows(), cols.clone()), p.c.block(0..p.a.rows(), cols));
        product_prepacked(&self.a.panels, Product { b, c, ..p }, rows);
    }

    fn on_gpu(&mut self, card: &'static Card) -> Result<(), Unfinished> {
        let (Operand { panels, tiles, .. }, extents) = (self.a, self.addresses());
        let copy = |Piece { rows, cols }, target: TiledMut<'_, T>| {
            let job = panels.part(rows, cols).copying(&target).ok().flatten().expect("the sizes are the piece's");
            // SAFETY: both views are ours.
            unsafe { cpu::arrange::copy(&job) }
        };
        let original = Original { grain: panels.layout().tiling().block, copy: &copy };
        tiles.offload(card, &original, (&mut self.problem, extents), threads::available())
    }
}

impl<T: Scalar> Work for Prepacked<'_, T> {
    fn load(&self) -> Load {
        Shape { kind: Kind::Prepacked, ..self.problem.shape() }.into()
    }

    fn addresses(&self) -> Extents {
        let [_, b, c] = self.problem.extents();
        [None, b, c]
    }

    fn on_cpu(self) {
        self.finish(None);
    }

    fn begin(mut self, fraction: f64) -> Option<Self> {
        let Shape { m, n, k, .. } = self.problem.shape();
        let cut = share::slice(n, fraction, share::THINNEST).unwrap_or(n);
        self.compute(Piece { rows: 0..m, cols: 0..cut });
        let Problem::Product(p) = self.problem else { unreachable!("it was made from a product") };
        let rest = Product { b: p.b.block(0..k, cut..n), c: p.c.block(0..m, cut..n), ..p };
        (cut < n).then_some(Self { problem: Problem::Product(rest), ..self })
    }

    fn awaits_memory(&self) -> bool {
        self.a.refused().is_some_and(|then| then.elapsed() < PAUSE)
    }

    fn offload(mut self, card: &'static Card) -> Option<(Self, Unfinished)> {
        let unfinished = self.on_gpu(card).err()?;
        if unfinished.cause == GpuError::OutOfMemory && !self.a.tiles.are_made() {
            *self.a.refused() = Some(Instant::now());
        }
        Some((self, unfinished))
    }

    fn finish(mut self, pieces: Option<Vec<Piece>>) {
        let Shape { m, n, .. } = self.problem.shape();
        match pieces {
            Some(pieces) => pieces.into_iter().for_each(|piece| self.compute(piece)),
            None => self.compute(Piece { rows: 0..m, cols: 0..n }),
        }
    }

    fn run_resident(mut self) -> Result<(), GpuError> {
        self.on_gpu(gpu::home_of(self.addresses())?).map_err(|unfinished| unfinished.cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::{Layout, MatMut};

    #[test]
    fn an_operand_that_did_not_fit_waits_and_is_then_offered_again() {
        let (view, mut c) = (MatRef::new(&[2.0], 1, 1, Layout::ColMajor).unwrap(), [0.0]);
        let product = Product::general(1.0, view, view, 0.0, MatMut::new(&mut c, 1, 1, Layout::ColMajor).unwrap());
        let work = Prepacked { a: &Operand::<f64>::new(view).unwrap(), problem: Problem::Product(product) };
        let now = Instant::now();
        for (refused, waits) in [(None, false), (Some(now + 60 * PAUSE), true), (Some(now - PAUSE), false)] {
            *work.a.refused() = refused;
            assert_eq!(work.awaits_memory(), waits, "{refused:?}");
        }
    }
}
