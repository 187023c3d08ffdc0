//! What the engines see of any view: a matrix whose offsets are a function of the row plus a function of the column.
//!
//! `kernels/layout/arguments.cuh` declares the same structures.

use std::ops::Range;

use super::MAX_RANK;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
struct Mode {
    size: usize,
    stride: usize,
}

/// Where each index along a side lies: its digits in the sizes of the modes, the first the least, each times a stride.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Axis {
    pub len: usize,
    /// The stride of the last digit, which has no bound.
    pub outer_stride: usize,
    inner_modes: usize,
    modes: [Mode; MAX_RANK],
}

impl Axis {
    pub const SINGLE: Self = Self::even(1, 0);

    /// Indices that are evenly spaced.
    pub const fn even(len: usize, stride: usize) -> Self {
        let outer_stride = if len > 1 { stride } else { 0 };
        Self { len, outer_stride, inner_modes: 0, modes: [Mode { size: 0, stride: 0 }; MAX_RANK] }
    }

    /// Blocks of indices, of which the last may be short.
    pub fn blocked(len: usize, block: usize, stride: usize, block_stride: usize) -> Self {
        Self { len, ..Self::even(block.min(len), stride).then(Self::even(len.div_ceil(block), block_stride)) }
    }

    /// This axis for each index of an even one.
    pub fn then(mut self, outer: Self) -> Self {
        if self.len <= 1 {
            return outer;
        }
        if outer.len > 1 && !self.is_continued_by(&outer) {
            self.modes[self.inner_modes] = Mode { size: self.len / self.block(), stride: self.outer_stride };
            (self.inner_modes, self.outer_stride) = (self.inner_modes + 1, outer.outer_stride);
        }
        Self { len: self.len * outer.len, ..self }
    }

    fn is_continued_by(&self, outer: &Self) -> bool {
        self.len / self.block() * self.outer_stride == outer.outer_stride
    }

    #[inline]
    fn inner(&self) -> &[Mode] {
        &self.modes[..self.inner_modes]
    }

    #[inline]
    pub fn at(&self, mut index: usize) -> usize {
        let mut offset = 0;
        for &Mode { size, stride } in self.inner() {
            (offset, index) = (offset + index % size * stride, index / size);
        }
        offset + index * self.outer_stride
    }

    /// From the first index to the second. An axis that has no second counts as the slowest.
    #[inline]
    pub fn stride(&self) -> usize {
        if self.len > 1 { self.inner().first().map_or(self.outer_stride, |mode| mode.stride) } else { usize::MAX }
    }

    /// How many indices are evenly spaced from this one on, unless the axis ends first.
    #[inline]
    pub fn run_from(&self, index: usize) -> usize {
        self.inner().first().map_or(self.len, |mode| mode.size - index % mode.size)
    }

    /// The indices that share a last digit.
    pub fn block(&self) -> usize {
        self.inner().iter().map(|mode| mode.size).product()
    }

    /// The same places, counted in parts of an element.
    pub fn in_parts(mut self, parts: usize) -> Self {
        self.modes.iter_mut().for_each(|mode| mode.stride *= parts);
        Self { outer_stride: self.outer_stride * parts, ..self }
    }
}

/// The elements from the first to the last, over all of these axes.
pub fn span(axes: &[Axis]) -> usize {
    if axes.iter().any(|axis| axis.len == 0) {
        return 0;
    }
    1 + axes.iter().map(|axis| axis.at(axis.len - 1)).sum::<usize>()
}

/// A matrix that is not empty, whose element `(i, j)` lies `axes[0].at(i) + axes[1].at(j)` elements past its start.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Plane {
    pub start: *mut u8,
    pub axes: [Axis; 2],
}

// SAFETY: sharing one shares only its address.
unsafe impl Sync for Plane {}

impl Plane {
    /// A row for each index of the dimensions but the last, of which the first is the slowest.
    pub fn of(start: *mut u8, dimensions: &[Axis]) -> Self {
        let (&cols, rest) = dimensions.split_last().unwrap_or((&Axis::SINGLE, &[]));
        Self { start, axes: [rest.iter().rev().copied().fold(Axis::SINGLE, Axis::then), cols] }
    }

    pub fn sizes(&self) -> [usize; 2] {
        [self.axes[0].len, self.axes[1].len]
    }

    #[inline]
    pub fn offset(&self, i: usize, j: usize) -> usize {
        self.axes[0].at(i) + self.axes[1].at(j)
    }

    #[must_use]
    pub fn transposed(self) -> Self {
        Self { axes: [self.axes[1], self.axes[0]], ..self }
    }

    /// The axis along which neighbours in memory lie.
    pub fn fast_axis(&self) -> usize {
        usize::from(self.axes[1].stride() < self.axes[0].stride())
    }

    /// The addresses that it spans.
    pub fn extent(&self, element_bytes: usize) -> Range<usize> {
        self.start.addr()..self.start.addr() + span(&self.axes) * element_bytes
    }

    /// Whether there is no gap between its elements, given that they are distinct.
    pub fn is_solid(&self) -> bool {
        span(&self.axes) == self.axes[0].len * self.axes[1].len
    }
}

/// A copy between planes of one size.
#[derive(Clone, Copy, Debug)]
pub struct Copying {
    pub from: Plane,
    pub to: Plane,
    pub element_bytes: usize,
    pub only_diagonal: bool,
}

impl Copying {
    /// Groups the dimensions, each given for the source and for the target, into two axes. The first is the target's
    /// fastest, and the second starts with the source's fastest of the rest.
    pub fn new(starts: [*mut u8; 2], dimensions: &mut [[Axis; 2]], element_bytes: usize) -> Self {
        /// A side of a square that moves at full speed.
        const LONG_ENOUGH: usize = 64;
        let join = |[from, to]: [Axis; 2], outer: &[Axis; 2]| [from.then(outer[0]), to.then(outer[1])];
        dimensions.sort_unstable_by_key(|[_, to]| to.stride());
        let count = dimensions.iter().filter(|[_, to]| to.len > 1).count();
        let source_stride = dimensions.iter().map(|[from, _]| from.stride()).min();
        let (mut first, mut rest) = ([Axis::SINGLE; 2], &mut dimensions[..count]);
        while let [next, others @ ..] = &*rest {
            let is_one_run = first.iter().zip(next).all(|(axis, outer)| axis.is_continued_by(outer));
            let is_wanted = is_one_run || (first[0].len < LONG_ENOUGH && Some(next[0].stride()) != source_stride);
            if first[0].len > 1 && (others.is_empty() || !is_wanted) {
                break;
            }
            (first, rest) = (join(first, next), &mut rest[1..]);
        }
        rest.sort_unstable_by_key(|[from, _]| from.stride());
        let second = rest.iter().fold([Axis::SINGLE; 2], join);
        let [from, to] = [0, 1].map(|side| Plane { start: starts[side], axes: [first[side], second[side]] });
        Self { from, to, element_bytes, only_diagonal: false }
    }

    /// The bytes to copy, if they are one run on both sides.
    pub fn run_bytes(&self) -> Option<usize> {
        let is_run = !self.only_diagonal && self.from.axes == self.to.axes && self.to.is_solid();
        is_run.then(|| self.to.extent(self.element_bytes).len())
    }
}
