//! Fills, and copies between views of any shapes.

use super::{Cpu, On, Target};
use crate::error::Error;
use crate::matrix::Element;
use crate::tensor::plane::Copying;
use crate::tensor::{Exclusive, Fill, Shape, Shared, TensorMut, TensorRef, View};
use crate::{cpu, gpu, route};

impl<T: Element, S: Shape> View<T, S, Exclusive<'_>> {
    /// Writes what `fill` says.
    pub fn fill(&mut self, fill: Fill<T>) -> Result<(), Error> {
        On(Cpu).fill(fill, self.reborrow())
    }

    /// Copies a view of the same sizes, however either lies. Every bit is kept.
    pub fn copy_from<R: Shape<Index = S::Index>>(&mut self, source: View<T, R, Shared<'_>>) -> Result<(), Error> {
        On(Cpu).relayout(source, self.reborrow())
    }
}

impl<T: Element, S: Shape<Index = [usize; 2]>> View<T, S, Exclusive<'_>> {
    /// Copies a vector to the diagonal. The rest stays as it is.
    pub fn copy_diagonal_from(&mut self, source: TensorRef<'_, T, 1>) -> Result<(), Error> {
        On(Cpu).copy_diagonal_in(source, self.reborrow())
    }
}

impl<T: Element, S: Shape<Index = [usize; 2]>> View<T, S, Shared<'_>> {
    /// Copies the diagonal to a vector.
    pub fn copy_diagonal_to(self, target: TensorMut<'_, T, 1>) -> Result<(), Error> {
        On(Cpu).copy_diagonal_out(self, target)
    }
}

impl<B: Target> On<B> {
    /// As [`View::fill`].
    pub fn fill<T: Element, S: Shape>(
        self,
        fill: Fill<T>,
        view: View<T, S, Exclusive<'_>>,
    ) -> Result<B::Out<()>, Error> {
        let recipes = fill.recipes()?;
        if view.is_empty() {
            return Ok(self.0.done());
        }
        let plane = view.plane();
        let extents = [None, None, Some(plane.extent(size_of::<T>()))];
        route::arrange(("fill", plane.sizes()), extents, self.0.stream(), &|stream| {
            // SAFETY: the view is ours. A target's stream is live, and its operands stay borrowed until that has run.
            recipes.iter().flatten().try_for_each(|recipe| unsafe {
                match stream {
                    Some(stream) => gpu::enqueue_fill(&plane, T::TYPE, recipe, stream)?,
                    None => cpu::arrange::fill::<T>(&plane, recipe),
                }
                Ok(())
            })
        })?;
        Ok(self.0.done())
    }

    /// As [`View::copy_from`].
    pub fn relayout<T: Element, R: Shape, S: Shape<Index = R::Index>>(
        self,
        from: View<T, R, Shared<'_>>,
        to: View<T, S, Exclusive<'_>>,
    ) -> Result<B::Out<()>, Error> {
        // SAFETY: both views are ours.
        from.copying(&to)?.map_or(Ok(self.0.done()), |job| unsafe { self.run_copy(&job, to.plane().sizes()) })
    }

    /// As [`View::copy_diagonal_from`].
    pub fn copy_diagonal_in<T: Element, S: Shape<Index = [usize; 2]>>(
        self,
        from: TensorRef<'_, T, 1>,
        to: View<T, S, Exclusive<'_>>,
    ) -> Result<B::Out<()>, Error> {
        // SAFETY: both views are ours.
        to.copying_diagonal(&from)?.map_or(Ok(self.0.done()), |job| unsafe {
            self.run_copy(&Copying { from: job.to, to: job.from, ..job }, to.sizes())
        })
    }

    /// As [`View::copy_diagonal_to`].
    pub fn copy_diagonal_out<T: Element, S: Shape<Index = [usize; 2]>>(
        self,
        from: View<T, S, Shared<'_>>,
        to: TensorMut<'_, T, 1>,
    ) -> Result<B::Out<()>, Error> {
        // SAFETY: both views are ours.
        from.copying_diagonal(&to)?.map_or(Ok(self.0.done()), |job| unsafe { self.run_copy(&job, from.sizes()) })
    }

    /// # Safety
    /// The source must be readable and the target writable, on a stream until that has run the copy.
    unsafe fn run_copy(self, job: &Copying, sizes: [usize; 2]) -> Result<B::Out<()>, Error> {
        let [from, to] = [job.from, job.to].map(|plane| Some(plane.extent(job.element_bytes)));
        let routine = if job.only_diagonal { "diagonal" } else { "relayout" };
        // SAFETY: the caller's promise, and a target's stream is live.
        route::arrange((routine, sizes), [from, None, to], self.0.stream(), &|stream| unsafe {
            match stream {
                Some(stream) => gpu::enqueue_copy(job, stream)?,
                None => cpu::arrange::copy(job),
            }
            Ok(())
        })?;
        Ok(self.0.done())
    }
}
