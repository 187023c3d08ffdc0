//! Borrowed memory with a shape. Like a matrix's view, it never forms a slice over its gaps.

use std::fmt::Debug;
use std::marker::PhantomData;

use super::plane::{self, Axis, Copying, Plane};
use super::{Dims, Element, MAX_RANK, MatrixLayout};
use crate::error::{Error, agree};

/// Where a view's elements lie: [`Dims`], or a [`MatrixLayout`].
pub trait Shape: Copy + Arrangement {
    /// An array with a number for each dimension.
    type Index: Copy + Debug + Eq + AsRef<[usize]>;
    /// The size of each dimension.
    fn sizes(&self) -> Self::Index;
}

/// The part of a shape that only this crate sees, which seals it.
pub trait Arrangement {
    fn dimensions(&self) -> impl AsRef<[Axis]>;
    fn check(&self, is_written: bool) -> Result<(), Error>;
}

impl<const N: usize> Shape for Dims<N> {
    type Index = [usize; N];

    fn sizes(&self) -> [usize; N] {
        self.sizes
    }
}

impl<const N: usize> Arrangement for Dims<N> {
    fn dimensions(&self) -> impl AsRef<[Axis]> {
        std::array::from_fn::<_, N, _>(|d| Axis::even(self.sizes[d], self.strides[d]))
    }

    fn check(&self, is_written: bool) -> Result<(), Error> {
        Dims::check(self, is_written)
    }
}

impl Shape for MatrixLayout {
    type Index = [usize; 2];

    fn sizes(&self) -> [usize; 2] {
        MatrixLayout::sizes(self)
    }
}

impl Arrangement for MatrixLayout {
    fn dimensions(&self) -> impl AsRef<[Axis]> {
        self.axes()
    }

    fn check(&self, _: bool) -> Result<(), Error> {
        Ok(())
    }
}

/// Elements of type `T`, which lie as `S` says in the memory that `B` borrows.
#[derive(Clone, Copy, Debug)]
pub struct View<T, S, B> {
    pub(crate) start: *mut T,
    pub(crate) shape: S,
    pub(crate) borrow: B,
}

// SAFETY: it is the borrow that `B` is.
unsafe impl<T: Element, S: Send, B: Send> Send for View<T, S, B> {}
// SAFETY: as above.
unsafe impl<T: Element, S: Sync, B: Sync> Sync for View<T, S, B> {}

/// A borrow of host memory that is read.
#[derive(Clone, Copy, Debug)]
pub struct Shared<'a>(PhantomData<&'a ()>);

/// A borrow of host memory that is written.
#[derive(Debug)]
pub struct Exclusive<'a>(PhantomData<&'a mut ()>);

impl Shared<'_> {
    pub(crate) const TOKEN: Self = Self(PhantomData);
}

impl Exclusive<'_> {
    pub(crate) const TOKEN: Self = Self(PhantomData);
}

/// A read-only tensor of rank `N` in host memory.
pub type TensorRef<'a, T, const N: usize> = View<T, Dims<N>, Shared<'a>>;
/// A writable tensor of rank `N` in host memory.
pub type TensorMut<'a, T, const N: usize> = View<T, Dims<N>, Exclusive<'a>>;
/// A read-only matrix of any layout in host memory.
pub type TiledRef<'a, T> = View<T, MatrixLayout, Shared<'a>>;
/// A writable matrix of any layout in host memory.
pub type TiledMut<'a, T> = View<T, MatrixLayout, Exclusive<'a>>;

impl<T: Element, S: Shape, B> View<T, S, B> {
    /// Checks a shape against the `len` elements at `start`.
    pub(crate) fn within(start: *mut T, len: usize, shape: S, is_written: bool, borrow: B) -> Result<Self, Error> {
        shape.check(is_written)?;
        let view = Self { start, shape, borrow };
        if view.span() > len { Err(Error::SliceTooShort { needed: view.span(), len }) } else { Ok(view) }
    }

    /// The same elements, under another borrow.
    pub(crate) fn under<C>(&self, borrow: C) -> View<T, S, C> {
        View { start: self.start, shape: self.shape, borrow }
    }

    /// Where the elements lie.
    pub fn shape(&self) -> S {
        self.shape
    }

    /// The size of each dimension.
    pub fn sizes(&self) -> S::Index {
        self.shape.sizes()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        if self.is_empty() { 0 } else { self.sizes().as_ref().iter().product() }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.sizes().as_ref().contains(&0)
    }

    /// The address of the first element.
    pub fn as_ptr(&self) -> *const T {
        self.start
    }

    /// Whether another view has the same rank and sizes.
    pub fn has_shape_of<U: Element, R: Shape, C>(&self, other: &View<U, R, C>) -> bool {
        self.sizes().as_ref() == other.sizes().as_ref()
    }

    /// Whether an `i32` holds each size, the number of elements and every offset.
    pub fn fits_32_bit_indices(&self) -> bool {
        self.sizes().as_ref().iter().chain(&[self.len(), self.span()]).all(|&count| i32::try_from(count).is_ok())
    }

    /// The elements of memory from the first of the view to its last.
    pub(super) fn span(&self) -> usize {
        plane::span(self.shape.dimensions().as_ref())
    }

    /// What the engines see of it. It must not be empty.
    pub(crate) fn plane(&self) -> Plane {
        Plane::of(self.start.cast(), self.shape.dimensions().as_ref())
    }

    /// The copy to a view of the same sizes, unless they are empty.
    pub(crate) fn copying<R: Shape<Index = S::Index>, C>(&self, to: &View<T, R, C>) -> Result<Option<Copying>, Error> {
        let (source, target) = (self.shape.dimensions(), to.shape.dimensions());
        let mut pairs = [[Axis::SINGLE; 2]; MAX_RANK];
        for (pair, (&source, &target)) in pairs.iter_mut().zip(source.as_ref().iter().zip(target.as_ref())) {
            agree("the sizes of the source and of the target", source.len, target.len)?;
            *pair = [source, target];
        }
        let (starts, rank) = ([self.start.cast(), to.start.cast()], source.as_ref().len());
        Ok((!to.is_empty()).then(|| Copying::new(starts, &mut pairs[..rank], size_of::<T>())))
    }

    /// The same from a matrix's diagonal to a vector, which stands for a square whose columns are all the same.
    pub(crate) fn copying_diagonal<C>(&self, to: &View<T, Dims<1>, C>) -> Result<Option<Copying>, Error> {
        let len = self.sizes().as_ref().iter().copied().min().unwrap_or(1);
        agree("the lengths of the diagonal and of the vector", len, to.len())?;
        let to = Plane { start: to.start.cast(), axes: [Axis::even(len, to.strides()[0]), Axis::even(len, 0)] };
        Ok((len > 0).then(|| Copying { from: self.plane(), to, element_bytes: size_of::<T>(), only_diagonal: true }))
    }

    fn address(&self, index: S::Index) -> Option<*mut T> {
        let dimensions = self.shape.dimensions();
        let offsets =
            dimensions.as_ref().iter().zip(index.as_ref()).map(|(axis, &i)| (i < axis.len).then(|| axis.at(i)));
        offsets.sum::<Option<usize>>().map(|offset| self.start.wrapping_add(offset))
    }
}

impl<T: Element, B> View<T, MatrixLayout, B> {
    /// The transpose, in the same memory.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { shape: self.shape.transposed(), ..self }
    }
}

impl<'a, T: Element, S: Shape> View<T, S, Shared<'a>> {
    /// Views `data` with a shape. Sizes alone stand for a contiguous tensor.
    pub fn new(data: &'a [T], shape: impl Into<S>) -> Result<Self, Error> {
        Self::within(data.as_ptr().cast_mut(), data.len(), shape.into(), false, Shared::TOKEN)
    }

    /// Views memory that is not a slice.
    ///
    /// # Safety
    /// For `'a`, each element must be readable, aligned and not written.
    pub unsafe fn from_raw(start: *const T, shape: impl Into<S>) -> Result<Self, Error> {
        Self::within(start.cast_mut(), isize::MAX as usize / size_of::<T>(), shape.into(), false, Shared::TOKEN)
    }

    /// An element, if there is one.
    pub fn get(&self, index: S::Index) -> Option<T> {
        // SAFETY: the element is in the view.
        self.address(index).map(|element| unsafe { element.read() })
    }
}

impl<'a, T: Element, S: Shape> View<T, S, Exclusive<'a>> {
    /// Views `data` with a shape whose elements are distinct. Sizes alone stand for a contiguous tensor.
    pub fn new(data: &'a mut [T], shape: impl Into<S>) -> Result<Self, Error> {
        Self::within(data.as_mut_ptr(), data.len(), shape.into(), true, Exclusive::TOKEN)
    }

    /// Views memory that is not a slice.
    ///
    /// # Safety
    /// For `'a`, each element must be writable, aligned and used by nothing else.
    pub unsafe fn from_raw(start: *mut T, shape: impl Into<S>) -> Result<Self, Error> {
        Self::within(start, isize::MAX as usize / size_of::<T>(), shape.into(), true, Exclusive::TOKEN)
    }

    /// An element, if there is one.
    pub fn get_mut(&mut self, index: S::Index) -> Option<&mut T> {
        // SAFETY: the element is in the view, which is borrowed exclusively.
        self.address(index).map(|element| unsafe { &mut *element })
    }

    /// The same view, read-only for a while.
    pub fn as_ref(&self) -> View<T, S, Shared<'_>> {
        self.under(Shared::TOKEN)
    }

    /// The same view, lent for a while.
    pub fn reborrow(&mut self) -> View<T, S, Exclusive<'_>> {
        self.under(Exclusive::TOKEN)
    }
}
