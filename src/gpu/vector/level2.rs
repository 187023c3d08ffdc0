//! The launches of Level 2.

use std::ops::Range;

use super::arguments::{
    self, Form, Kernel, ProductArguments, SolveArguments, Strided, THREADS, UpdateArguments, mirror_rows, stage,
    update_batch,
};
use super::cut::{CACHE_BYTES, Cut, Shape};
use super::launcher::{Launcher, of_columns, of_vector};
use super::{Queue, Queued};
use crate::gpu::GpuError;
use crate::matrix::{Columns, Operand, Scalar, Uplo, VecRef};
use crate::problem::{Rank, Symmetry};

/// `y ← α A x + β y`
#[derive(Clone, Copy)]
pub struct Product<'a, T> {
    pub a: Columns<T>,
    pub is_conjugated: bool,
    pub form: Form,
    pub alpha: T,
    pub x: VecRef<'a, T>,
    pub beta: T,
    pub y: VecRef<'a, T>,
    /// If y is x, the triangle that the matrix is, after any transpose.
    pub in_place: Option<Uplo>,
}

impl<'a, T: Scalar> Product<'a, T> {
    pub fn new(alpha: T, a: Operand<'a, T>, x: VecRef<'a, T>, beta: T, y: VecRef<'a, T>) -> Self {
        let form = if a.is_transposed { Form::Transposed } else { Form::Straight };
        Self { a: a.stored, is_conjugated: a.is_conjugated, form, alpha, x, beta, y, in_place: None }
    }

    fn shape(&self, a: &Columns<T>) -> Shape {
        Shape::new(a, self.form == Form::Transposed)
    }

    /// The part of the matrix that some outputs need.
    fn part(&self, outputs: Range<usize>) -> Columns<T> {
        let a = &self.a;
        if self.form == Form::Transposed { a.block(0..a.rows, outputs) } else { a.block(outputs, 0..a.cols) }
    }

    fn arguments(&self, outputs: Range<usize>, cut: Cut, partials: usize) -> ProductArguments {
        ProductArguments {
            x: Strided::from(self.x, 0),
            y: Strided::from(self.y, outputs.start),
            a: arguments::Columns::new(self.part(outputs), self.is_conjugated),
            alpha: self.alpha.into(),
            beta: self.beta.into(),
            partials,
            mirrored_partials: 0,
            slice: cut.slice,
            log_height: cut.height.ilog2(),
            // In a narrow band, rows that are far apart have few columns in common.
            in_step: if self.shape(&self.a).depth > 128 { 32 } else { 8 },
            form: self.form,
            prefetches: self.shape(&self.a).has_far_short_columns(),
        }
    }

    /// Computes some outputs, through partials if their address is not null.
    fn gather(&self, launcher: &Launcher, outputs: Range<usize>, cut: Cut, partials: usize) -> Queued {
        let (count, arguments) = (outputs.len(), self.arguments(outputs, cut, partials));
        let blocks = [count.div_ceil(cut.height), cut.slices];
        launcher.launch::<T>(Kernel::Gather(&arguments), blocks, cut.height * cut.team)?;
        if partials == 0 { Ok(()) } else { finish::<T>(launcher, arguments, count, cut.slices) }
    }

    /// Computes some outputs in place, by blocks that all read x before any writes it.
    fn gather_together(&self, launcher: &Launcher, outputs: Range<usize>, shape: Shape) -> Queued {
        let cut = shape.in_one_cluster(launcher.largest_cluster());
        let (blocks, arguments) = (outputs.len().div_ceil(cut.height), self.arguments(outputs, cut, 0));
        launcher.launch_clusters::<T>(Kernel::Gather(&arguments), [blocks, 1], blocks, cut.height * cut.team)
    }

    /// Reads each element of a mirrored triangle once, if that pays and there is room. Says whether it did.
    fn mirror(&self, launcher: &Launcher) -> Result<bool, GpuError> {
        let n = self.y.len();
        // A smaller triangle is still in the cache when it is read a second time.
        if self.a.count() * size_of::<T>() < CACHE_BYTES || self.a.height() < n / 8 {
            return Ok(false);
        }
        let tiles = n.div_ceil(mirror_rows::<T>());
        // Half of the blocks lie outside the triangle, and the others take two places each: twelve waves.
        let slices = (12 * launcher.capacity() / THREADS).div_ceil(tiles);
        let slice = n.div_ceil(slices).next_multiple_of(64);
        let (slices, line) = (n.div_ceil(slice), n * size_of::<T>());
        let scratch = launcher.scratch((slices + tiles) * line)?;
        if scratch.bytes < (slices + tiles) * line {
            return Ok(false);
        }
        let partials = scratch.address as usize;
        let arguments = self.arguments(0..n, Cut { height: 1, team: 1, slice, slices }, partials);
        let arguments = ProductArguments { mirrored_partials: partials + slices * line, ..arguments };
        launcher.launch::<T>(Kernel::Mirror(&arguments), [tiles, slices], THREADS)?;
        finish::<T>(launcher, arguments, n, slices.max(tiles)).map(|()| true)
    }

    fn launch(&self, launcher: &Launcher) -> Queued {
        let (n, shape, capacity) = (self.y.len(), self.shape(&self.a), launcher.capacity());
        if matches!(self.form, Form::Symmetric | Form::Hermitian) {
            return if self.mirror(launcher)? {
                Ok(())
            } else {
                self.gather(launcher, 0..n, shape.unsliced(capacity), 0)
            };
        }
        if self.in_place.is_some() && shape.suits_one_cluster(launcher.largest_cluster()) {
            return self.gather_together(launcher, 0..n, shape);
        }
        let cut = shape.best(capacity, self.in_place.is_some());
        let has_partials = self.in_place.is_some() || cut.slices > 1;
        let wanted = if has_partials { cut.slices * n * size_of::<T>() } else { 0 };
        let scratch = launcher.scratch(wanted)?;
        if has_partials && scratch.bytes == wanted {
            return self.gather(launcher, 0..n, cut, scratch.address as usize);
        }
        let Some(uplo) = self.in_place else { return self.gather(launcher, 0..n, shape.unsliced(capacity), 0) };

        // As many outputs at a time as there is room for, starting with those that no others depend on.
        let chunk = (scratch.bytes / size_of::<T>()).max(THREADS);
        (0..n).step_by(chunk).try_for_each(|done| {
            let end = n.min(done + chunk);
            let outputs = if uplo == Uplo::Upper { done..end } else { n - end..n - done };
            let shape = self.shape(&self.part(outputs.clone()));
            if outputs.len() <= THREADS {
                self.gather_together(launcher, outputs, shape)
            } else {
                self.gather(launcher, outputs, shape.unsliced(capacity), scratch.address as usize)
            }
        })
    }
}

/// Completes outputs that have about so many partials each.
fn finish<T: Scalar>(launcher: &Launcher, arguments: ProductArguments, outputs: usize, partials: usize) -> Queued {
    let height = THREADS / partials.div_ceil(8).next_power_of_two().min(32);
    let arguments = ProductArguments { log_height: height.ilog2(), ..arguments };
    launcher.launch::<T>(Kernel::Finish(&arguments), [outputs.div_ceil(height), 1], THREADS)
}

impl Queue {
    /// Queues a product, whose columns are the triangle `strict` without its diagonal if that is given.
    pub(super) fn multiply<T: Scalar>(self, product: Product<'_, T>, strict: Option<Uplo>) -> Queued {
        let Product { a, x, y, .. } = product;
        if product.alpha == T::ZERO {
            let launcher = Launcher::new(self, [of_vector(y)])?;
            let a = Columns { rows: y.len(), cols: 1, below: -1, above: 0, ..a };
            return Product { a, form: Form::Straight, ..product }.launch(&launcher);
        }
        let of_x = if product.in_place.is_some() { 0..0 } else { of_vector(x) };
        let launcher = Launcher::new(self, [of_vector(y), of_columns(&a), of_x])?;
        Product { a: strict.map_or(a, |uplo| a.strict(uplo)), ..product }.launch(&launcher)
    }

    /// `x ← A⁻¹ x`, where `uplo` describes A after any transpose.
    pub(super) fn solve<T: Scalar>(self, uplo: Uplo, unit: bool, a: Operand<'_, T>, x: VecRef<'_, T>) -> Queued {
        let launcher = Launcher::new(self, [of_vector(x), of_columns(&a.stored)])?;
        let (n, stage) = (x.len(), stage::<T>());
        let (ticket_bytes, stage_bytes) = (size_of::<u64>(), 2 * stage * size_of::<T>());
        let scratch = launcher.scratch(if n > stage { ticket_bytes + n.div_ceil(stage) * stage_bytes } else { 0 })?;
        let chunk = (scratch.bytes.saturating_sub(ticket_bytes) / stage_bytes).max(1) * stage;
        let (transposed, backward) = (a.is_transposed, uplo == Uplo::Upper);
        let (a, x) = (arguments::Columns::new(a.stored, a.is_conjugated), Strided::from(x, 0));
        (0..n).step_by(chunk).try_for_each(|first| {
            let blocks = chunk.min(n - first).div_ceil(stage);
            let mail = if blocks > 1 { scratch.zero().map(|()| scratch.address as usize)? } else { 0 };
            let arguments = SolveArguments { a, x, first, mail, transposed, backward, unit };
            launcher.launch::<T>(Kernel::Solve(&arguments), [blocks, 1], THREADS)
        })
    }

    /// Adds `α x yᵀ` to the columns, and for rank two also its mirror image.
    pub(super) fn add_rank<T: Scalar>(
        self,
        rank: Rank,
        symmetry: Symmetry,
        alpha: T,
        x: VecRef<'_, T>,
        y: VecRef<'_, T>,
        a: Columns<T>,
    ) -> Queued {
        let of_y = if of_vector(y) == of_vector(x) { 0..0 } else { of_vector(y) };
        let launcher = Launcher::new(self, [of_columns(&a), of_vector(x), of_y])?;
        let height = a.rows.next_power_of_two().clamp(4, THREADS);
        let (row_tiles, col_tiles) = (a.rows.div_ceil(height), a.cols.div_ceil(THREADS / height * update_batch::<T>()));
        let arguments = UpdateArguments {
            a: arguments::Columns::new(a, false),
            x: Strided::from(x, 0),
            y: Strided::from(y, 0),
            alpha: alpha.into(),
            row_tiles: row_tiles as u32,
            log_height: height.ilog2(),
            rank_two: rank == Rank::Two,
            hermitian: symmetry == Symmetry::Hermitian,
        };
        launcher.launch::<T>(Kernel::Update(&arguments), [row_tiles * col_tiles, 1], THREADS)
    }
}
