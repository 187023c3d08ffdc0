//! The sizes and strides of a tensor, and the views of the same memory that follow from them.

use std::ops::Range;

use super::layout::addressable;
use super::{Element, View};
use crate::error::{Error, agree};

/// The most dimensions that a tensor can have.
pub const MAX_RANK: usize = 8;

/// The shape of a tensor, whose element `index` lies `Σ index[d] · strides[d]` elements past its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dims<const N: usize> {
    /// The outermost first.
    pub sizes: [usize; N],
    /// In elements. Those of a view that is only read may overlap, or be zero.
    pub strides: [usize; N],
}

/// A contiguous tensor, whose last index is the fastest.
impl<const N: usize> From<[usize; N]> for Dims<N> {
    fn from(sizes: [usize; N]) -> Self {
        let inside =
            |d: usize| sizes[d + 1..].iter().fold(1, |stride: usize, &size| stride.saturating_mul(size.max(1)));
        Self { sizes, strides: std::array::from_fn(inside) }
    }
}

impl<const N: usize> Dims<N> {
    /// The size and the stride of each dimension that has more than one index.
    fn long(&self) -> impl Iterator<Item = (usize, usize)> {
        self.sizes.into_iter().zip(self.strides).filter(|&(size, _)| size > 1)
    }

    /// Requires offsets that fit, and distinct elements of a view that `is_written`.
    pub(super) fn check(&self, is_written: bool) -> Result<(), Error> {
        const { assert!(N <= MAX_RANK, "a tensor has at most MAX_RANK dimensions") };
        let reach = |sum: usize, (size, stride): (usize, usize)| sum.checked_add((size - 1).checked_mul(stride)?);
        addressable(self.long().try_fold(1, |count: usize, (size, _)| count.checked_mul(size)))?;
        addressable(self.long().try_fold(1, reach))?;
        if is_written && !self.sizes.contains(&0) {
            for (d, (_, stride)) in self.long().enumerate() {
                let within = self.long().enumerate().filter(|&(other, (_, step))| (step, other) < (stride, d));
                let least = 1 + within.map(|(_, (size, step))| (size - 1) * step).sum::<usize>();
                if stride < least {
                    return Err(Error::StrideTooSmall { stride, least });
                }
            }
        }
        Ok(())
    }
}

fn within(what: &'static str, end: usize, size: usize) -> Result<(), Error> {
    if end <= size { Ok(()) } else { Err(Error::OutOfRange { what, end, size }) }
}

/// None of these touches the memory.
impl<T: Element, const N: usize, B> View<T, Dims<N>, B> {
    /// Elements from one index to the next, in each dimension.
    pub fn strides(&self) -> [usize; N] {
        self.shape.strides
    }

    /// Whether the elements follow each other without a gap, the last index the fastest.
    pub fn is_contiguous(&self) -> bool {
        self.is_empty() || self.shape.long().eq(Dims::from(self.shape.sizes).long())
    }

    /// The tensor with two dimensions exchanged.
    pub fn transpose(mut self, first: usize, second: usize) -> Result<Self, Error> {
        within("the dimension", first.max(second).saturating_add(1), N)?;
        self.shape.sizes.swap(first, second);
        self.shape.strides.swap(first, second);
        Ok(self)
    }

    /// The part that has these indices in one dimension.
    pub fn narrow(mut self, dimension: usize, range: Range<usize>) -> Result<Self, Error> {
        within("the dimension", dimension.saturating_add(1), N)?;
        within("the range", range.end, self.shape.sizes[dimension])?;
        if range.start > range.end {
            return Err(Error::Impossible("the range ends before it starts"));
        }
        self.shape.sizes[dimension] = range.len();
        if !self.is_empty() {
            self.start = self.start.wrapping_add(range.start * self.shape.strides[dimension]);
        }
        Ok(self)
    }

    /// The elements of a contiguous tensor, in the same order, with other sizes.
    pub fn reshape<const M: usize>(self, sizes: [usize; M]) -> Result<View<T, Dims<M>, B>, Error> {
        let dims = Dims::from(sizes);
        dims.check(false)?;
        agree("the elements before and after a reshape", self.len(), sizes.iter().product())?;
        if self.is_contiguous() {
            Ok(self.reshaped(dims))
        } else {
            Err(Error::Impossible("a reshape needs a contiguous view"))
        }
    }

    /// The tensor with more dimensions, of size 1, in front.
    pub fn add_outer<const M: usize>(self) -> View<T, Dims<M>, B> {
        self.padded(M - N)
    }

    /// The tensor with more dimensions, of size 1, behind.
    pub fn add_inner<const M: usize>(self) -> View<T, Dims<M>, B> {
        self.padded(0)
    }

    fn padded<const M: usize>(self, first: usize) -> View<T, Dims<M>, B> {
        const { assert!(N <= M && M <= MAX_RANK, "adding dimensions raises the rank, to at most MAX_RANK") };
        let mut dims = Dims { sizes: [1; M], strides: [1; M] };
        dims.strides[..first].fill(self.span());
        dims.sizes[first..first + N].copy_from_slice(&self.shape.sizes);
        dims.strides[first..first + N].copy_from_slice(&self.shape.strides);
        self.reshaped(dims)
    }

    /// The tensor with its outermost dimensions as one. Their elements must be evenly spaced.
    pub fn merge_outer<const M: usize>(self) -> Result<View<T, Dims<M>, B>, Error> {
        self.merged(0)
    }

    /// The tensor with its innermost dimensions as one. Their elements must be evenly spaced.
    pub fn merge_inner<const M: usize>(self) -> Result<View<T, Dims<M>, B>, Error> {
        self.merged(M - 1)
    }

    fn merged<const M: usize>(self, into: usize) -> Result<View<T, Dims<M>, B>, Error> {
        const { assert!(0 < M && M <= N, "merging dimensions lowers the rank, to at least 1") };
        let (Dims { sizes, strides }, last) = (self.shape, into + N - M);
        let (mut size, mut stride) = (sizes[last], strides[last]);
        for d in (into..last).rev() {
            if size == 1 {
                stride = strides[d];
            } else if sizes[d] > 1 && !self.is_empty() && strides[d] != size * stride {
                return Err(Error::Impossible("the dimensions to merge are not evenly spaced"));
            }
            size *= sizes[d];
        }
        let kept = |all: [usize; N]| std::array::from_fn(|d| all[if d < into { d } else { d + N - M }]);
        let mut dims = Dims { sizes: kept(sizes), strides: kept(strides) };
        (dims.sizes[into], dims.strides[into]) = (size, stride);
        Ok(self.reshaped(dims))
    }

    /// The same bytes as elements of another type. If its size differs, so does that of the last dimension, which must
    /// be contiguous.
    pub fn cast<U: Element>(self) -> Result<View<U, Dims<N>, B>, Error> {
        let (start, mut dims, old, new) = (self.start, self.shape, size_of::<T>(), size_of::<U>());
        if !start.cast::<U>().is_aligned() && !self.is_empty() {
            return Err(Error::Impossible("the address is not aligned for the new type"));
        }
        if old != new {
            let recount = |count: &mut usize, cause| {
                let bytes = addressable(count.checked_mul(old))?;
                *count = bytes / new;
                if bytes % new == 0 { Ok(()) } else { Err(Error::Impossible(cause)) }
            };
            let Some(last) = N.checked_sub(1).filter(|&last| dims.strides[last] == 1 || dims.sizes[last] <= 1) else {
                return Err(Error::Impossible("a cast to another size needs a contiguous last dimension"));
            };
            recount(&mut dims.sizes[last], "the last dimension is not a whole number of the new elements")?;
            dims.strides[last] = 1;
            for d in (0..last).filter(|&d| self.shape.sizes[d] > 1) {
                recount(&mut dims.strides[d], "a stride is not a whole number of the new elements")?;
            }
            dims.check(false)?;
        }
        Ok(View { start: start.cast(), shape: dims, borrow: self.borrow })
    }

    fn reshaped<const M: usize>(self, shape: Dims<M>) -> View<T, Dims<M>, B> {
        View { start: self.start, shape, borrow: self.borrow }
    }
}
