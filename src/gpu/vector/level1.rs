//! The launches of Level 1.

use super::arguments::{
    GivensArguments, Kernel, MOST_THREADS, Map, MapArguments, ReduceArguments, Reduction, STATE_BYTES, Strided,
    THREADS, batch,
};
use super::cut::ONE_BLOCK_BYTES;
use super::launcher::{Launcher, of_values, of_vector};
use super::{Queue, Queued};
use crate::blas::On;
use crate::error::{Error, agree};
use crate::gpu::cuda::{Located, Visit};
use crate::gpu::plan::Place;
use crate::matrix::{Real, Scalar, VecMut, VecRef};

impl Queue {
    /// Applies `map` to x, or to x and y.
    pub(super) fn map<T: Scalar>(
        self,
        map: Map,
        factors: [f64; 4],
        x: VecRef<'_, T>,
        y: Option<VecRef<'_, T>>,
        rotation: Option<usize>,
    ) -> Queued {
        let of_rotation = rotation.map_or(0..0, |address| of_values::<T>(address, 5));
        let launcher = Launcher::new(self, [of_vector(y.unwrap_or(x)), y.map_or(0..0, |_| of_vector(x)), of_rotation])?;
        let (len, y) = (x.len(), y.unwrap_or(x));
        let in_turn = y.stride() == 0 || (x.stride() == 0 && !matches!(map, Map::Axpy | Map::Copy));
        let (blocks, threads) = if in_turn { (1, 1) } else { (len.div_ceil(THREADS * batch::<T>()), THREADS) };
        let (x, y, rotation) = (Strided::from(x, 0), Strided::from(y, 0), rotation.unwrap_or(0));
        let arguments = MapArguments { x, y, len, factors, rotation, map, in_turn };
        launcher.launch::<T>(Kernel::Map(&arguments), [blocks, 1], threads)
    }

    /// Reduces x, or x and y, which may be empty.
    pub(super) fn reduce<T: Scalar>(
        self,
        reduction: Reduction,
        start: T,
        x: VecRef<'_, T>,
        y: Option<VecRef<'_, T>>,
    ) -> Queued {
        let launcher =
            Launcher::new(self, [of_values::<u32>(self.result, 1), of_vector(x), y.map_or(0..0, of_vector)])?;
        let len = x.len();
        let batches = len.div_ceil(batch::<T>() * if y.is_some() { 1 } else { 2 });
        let is_short = batches * 2 * batch::<T>() * size_of::<T>() <= ONE_BLOCK_BYTES;
        let wanted = batches.div_ceil(THREADS).min(launcher.capacity() / THREADS).min(MOST_THREADS);
        let scratch = launcher.scratch(if is_short { 0 } else { wanted * STATE_BYTES })?;
        let blocks = (scratch.bytes / STATE_BYTES).max(1);

        let (x, y) = (Strided::from(x, 0), Strided::from(y.unwrap_or(x), 0));
        let (start, partials, result) = (start.into(), scratch.address as usize, self.result);
        let arguments = ReduceArguments { x, y, len, start, partials, result, reduction, merges: false };
        let whole_warps = |threads: usize| threads.next_multiple_of(32).clamp(32, MOST_THREADS);
        if blocks == 1 {
            return launcher.launch::<T>(Kernel::Reduce(&arguments), [1, 1], whole_warps(batches));
        }
        launcher.launch::<T>(Kernel::Reduce(&arguments), [blocks, 1], THREADS)?;
        let arguments = ReduceArguments { len: blocks, merges: true, ..arguments };
        launcher.launch::<T>(Kernel::Reduce(&arguments), [1, 1], whole_warps(blocks))
    }

    /// rotm. The five numbers are read now if they lie in ordinary host memory, and else when the stream runs the call.
    ///
    /// # Safety
    /// Unless the vectors are empty, `h` must point at five numbers.
    pub unsafe fn rotm<T: Real>(self, x: VecMut<'_, T>, y: VecMut<'_, T>, h: *const [T; 5]) -> Result<Queued, Error> {
        agree("the lengths of x and y", x.len(), y.len())?;
        if x.is_empty() {
            return Ok(Ok(()));
        }
        let _visit = Visit::begin()?;
        match Located::of(of_values::<T>(h as usize, 5)) {
            // SAFETY: the caller's promise.
            Ok(found) if found.place == Place::Pageable && !h.is_null() => On(self).rotm(x, y, unsafe { &*h }),
            _ => Ok(self.map(Map::Transform, [0.0; 4], x.as_ref(), Some(y.as_ref()), Some(h as usize))),
        }
    }

    /// rotg, as in the BLAS.
    ///
    /// # Safety
    /// Each pointer must be to a number of its own.
    pub unsafe fn rotg<T: Scalar>(self, a: *mut T, b: *mut T, c: *mut T::Real, s: *mut T) -> Queued {
        self.givens::<T>([a as usize, b as usize, c as usize, s as usize], None)
    }

    /// rotmg, as in the BLAS.
    ///
    /// # Safety
    /// Each pointer must be to a number of its own, and `h` to five.
    pub unsafe fn rotmg<T: Real>(self, d1: *mut T, d2: *mut T, x: *mut T, y: T, h: *mut [T; 5]) -> Queued {
        self.givens::<T>([d1, d2, x, h.cast()].map(|place| place as usize), Some(y.into()))
    }

    fn givens<T: Scalar>(self, places: [usize; 4], y: Option<f64>) -> Queued {
        let launcher = Launcher::new(self, places.map(|place| of_values::<T::Real>(place, 1)))?;
        let arguments = GivensArguments { places, y: y.unwrap_or(0.0), modified: y.is_some() };
        launcher.launch::<T>(Kernel::Givens(&arguments), [1, 1], 1)
    }
}
