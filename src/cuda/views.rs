//! The constructors of views. Each checks that its elements lie in the buffer; counts and strides are in elements.

use super::memory::{Input, Memory, MemoryMut, Output, address};
use crate::error::Error;
use crate::matrix::{
    BandRef, Layout, MatMut, MatRef, PackedMut, PackedRef, Real, Scalar, Uplo, VecMut, VecRef, check_extent,
};

/// Requires a buffer to hold `runs` runs of `run` elements, `stride` apart, and gives its address.
fn holding<T: Scalar>(memory: &impl Memory<T::Real>, run: usize, runs: usize, stride: usize) -> Result<*mut T, Error> {
    check_extent(memory.len() / T::PRECISION.parts(), run, runs, stride).map(|()| address(memory))
}

/// The length and the number of a matrix's contiguous lines. The kernels count a row or a column in 32 bits.
fn lines(rows: usize, cols: usize, layout: Layout) -> Result<(usize, usize), Error> {
    match rows.max(cols) {
        size if size > i32::MAX as usize => Err(Error::TooLarge { size }),
        _ => Ok(if layout == Layout::ColMajor { (rows, cols) } else { (cols, rows) }),
    }
}

/// Stamps a constructor of an input and of an output, given where the checked view starts and its other arguments.
macro_rules! views {
    ($(
        $(#[$doc:meta])*
        fn $name:ident: $view:ident $(, $name_mut:ident: $view_mut:ident)?
        where $parameters:tt $arguments:tt = $check:expr;
    )*) => {$(
        views!(@ [$(#[$doc])*] $name Input Memory [] $view $parameters $arguments $check);
        $(views!(
            @ [#[doc = concat!("As [`", stringify!($name), "`], for an output.")]]
            $name_mut Output MemoryMut [mut] $view_mut $parameters $arguments $check
        );)?
    )*};
    (
        @ [$($doc:tt)*] $name:ident $wrapper:ident $bound:ident [$($mutable:tt)?] $view:ident
        ($memory:ident, $($parameter:ident: $type:ty),*) ($($argument:ident),*) $check:expr
    ) => {
        $($doc)*
        pub fn $name<'a, T: Scalar>(
            $memory: &'a $($mutable)? impl $bound<T::Real>, $($parameter: $type),*
        ) -> Result<$wrapper<'a, $view<'a, T>>, Error> {
            let start = $check?;
            // SAFETY: the elements lie in the buffer, which stays borrowed, and only the GPU is given the view.
            Ok($wrapper { view: unsafe { $view::from_raw(start, $($argument),*) }, memory: $memory })
        }
    };
}

views! {
    /// `len` elements, `inc` apart. A negative increment starts from the far end.
    fn vector: VecRef, vector_mut: VecMut
    where (memory, len: usize, inc: isize) (len, inc) =
        holding::<T>(memory, 1, len, inc.unsigned_abs());

    /// A matrix whose columns (rows, if row-major) start `ld` elements apart.
    fn matrix: MatRef, matrix_mut: MatMut
    where (memory, rows: usize, cols: usize, layout: Layout, ld: usize) (rows, cols, layout, ld) =
        lines(rows, cols, layout).and_then(|(run, runs)| holding::<T>(memory, run, runs, ld));

    /// A band, stored as [`BandRef`] describes.
    fn band: BandRef
    where (memory, rows: usize, cols: usize, below: usize, above: usize, layout: Layout, ld: usize)
        (rows, cols, below, above, layout, ld) =
        lines(rows, cols, layout)
            .and_then(|(_, runs)| holding::<T>(memory, below.saturating_add(above).saturating_add(1), runs, ld));

    /// A triangle whose columns (rows, if row-major) follow each other without gaps.
    fn packed: PackedRef, packed_mut: PackedMut
    where (memory, order: usize, uplo: Uplo, layout: Layout) (order, uplo, layout) =
        lines(order, order, layout).and_then(|_| holding::<T>(memory, 1, order * (order + 1) / 2, 1));
}

/// The first number of a buffer: a result, or an argument of `rotg` or `rotmg`.
pub fn scalar<T: Scalar>(memory: &mut impl MemoryMut<T::Real>) -> Result<Output<'_, *mut T>, Error> {
    Ok(Output { view: holding(memory, 1, 1, 1)?, memory })
}

/// The first element of a buffer, for the result of `iamax`.
pub fn index(memory: &mut impl MemoryMut<usize>) -> Result<Output<'_, *mut usize>, Error> {
    check_extent(memory.len(), 1, 1, 1)?;
    Ok(Output { view: address(memory), memory })
}

/// The first five numbers of a buffer, which `rotmg` writes and `rotm` reads.
pub fn rotation<T: Real>(memory: &mut impl MemoryMut<T>) -> Result<Output<'_, *mut [T; 5]>, Error> {
    Ok(Output { view: holding::<T>(memory, 1, 5, 1)?.cast(), memory })
}

macro_rules! changes {
    ($($view:ident: $($method:ident)*;)*) => {$(
        impl<'a, T: Scalar> Input<'a, $view<'a, T>> {$(
            #[doc = concat!("As [`", stringify!($view), "::", stringify!($method), "`].")]
            #[must_use]
            pub fn $method(self) -> Self {
                Self { view: self.view.$method(), ..self }
            }
        )*}
    )*};
}

changes! {
    VecRef: conjugated;
    MatRef: transposed conjugated adjoint;
    BandRef: transposed conjugated adjoint;
    PackedRef: transposed conjugated adjoint;
}
