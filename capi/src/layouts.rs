//! Matrices of any layout: copies between them, and fills.

use std::ffi::c_int;
use std::mem::MaybeUninit;

use tileblas::tensor::{Dims, Fill, MatrixLayout, TensorMut, TensorRef, TiledMut, TiledRef, Tiling};
use tileblas::{Error, Layout, On, Scalar, Target};

use crate::arguments::{Code, Named, Read, Refusal, Width};
use crate::options::CBLAS_LAYOUT;

/// Where a matrix's elements lie: in blocks, which follow each other in the order that their elements do.
///
/// Blocks of 1 x 1 give the plain orders. Row-major blocks of n x 1 interleave n rows, column-major ones of 1 x n
/// interleave n columns, and any others are block-linear.
#[repr(C)]
pub struct tileblas_layout {
    pub order: MaybeUninit<CBLAS_LAYOUT>,
    pub block_rows: c_int,
    pub block_cols: c_int,
    /// Elements from one column of blocks (row, if row-major) to the next, or 0 for the least.
    pub ld: i64,
}

/// A layout argument, with the names under which it and its fields are refused.
#[derive(Clone, Copy)]
pub struct Described {
    pub layout: *const tileblas_layout,
    pub names: [&'static str; 5],
}

impl Described {
    /// # Safety
    /// Here and below, a layout must be readable or null, and an array what the other arguments describe.
    unsafe fn of<T>(self, rows: usize, cols: usize) -> Result<MatrixLayout, Refusal> {
        let named = |field: usize, value: i64| Named { name: self.names[field], value: value as isize };
        // SAFETY: the caller's promise.
        let layout = unsafe { self.layout.as_ref() }.ok_or(Refusal::Argument(named(0, 0)))?;
        // SAFETY: an enumeration is read as the `int` that it is.
        let order: Code<Layout> = unsafe { (&raw const layout.order).read().read_as(Width::Narrow) };
        let order = order.check(self.names[1], |_| true)?;
        let block = [named(2, layout.block_rows.into()).at_least(1)?, named(3, layout.block_cols.into()).at_least(1)?];
        let (tiling, ld) = (Tiling { order, block }, named(4, layout.ld));
        let is_addressable = |found: &MatrixLayout| found.capacity() <= isize::MAX as usize / size_of::<T>();
        let too_large = match block {
            [1, 1] => Named { name: "rows", value: rows as isize },
            [down, across] if down >= across => named(2, down as i64),
            [_, across] => named(3, across as i64),
        };
        let packed = tiling.packed(rows, cols).ok().filter(is_addressable).ok_or(Refusal::Argument(too_large))?;
        match ld.at_least(0)? {
            0 => Ok(packed),
            given => tiling.with_ld(rows, cols, given).ok().filter(is_addressable).ok_or(Refusal::Argument(ld)),
        }
    }

    unsafe fn input<T: Scalar>(self, rows: usize, cols: usize, a: *const T) -> Result<TiledRef<'static, T>, Refusal> {
        // SAFETY: the caller's promise.
        Ok(unsafe { TiledRef::from_raw(a, self.of::<T>(rows, cols)?) }?)
    }

    unsafe fn output<T: Scalar>(self, rows: usize, cols: usize, a: *mut T) -> Result<TiledMut<'static, T>, Refusal> {
        // SAFETY: the caller's promise.
        Ok(unsafe { TiledMut::from_raw(a, self.of::<T>(rows, cols)?) }?)
    }
}

/// # Safety
/// The layout must be readable or null.
unsafe fn queried(rows: c_int, cols: c_int, layout: *const tileblas_layout) -> Option<MatrixLayout> {
    // SAFETY: the caller's promise.
    unsafe { checked!(Tiling layout).of::<u8>(rows.try_into().ok()?, cols.try_into().ok()?) }.ok()
}

/// The elements to allocate for a matrix, padding included, or -1 if there is no such layout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileblas_layout_capacity(rows: c_int, cols: c_int, layout: *const tileblas_layout) -> i64 {
    // SAFETY: the caller's promise.
    unsafe { queried(rows, cols, layout) }.map_or(-1, |layout| layout.capacity() as i64)
}

/// Where element (i, j) of a matrix lies, or -1 if there is no such layout or element.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileblas_layout_offset(
    rows: c_int,
    cols: c_int,
    layout: *const tileblas_layout,
    i: c_int,
    j: c_int,
) -> i64 {
    // SAFETY: the caller's promise.
    let offset = unsafe { queried(rows, cols, layout) }.and_then(|layout| layout.offset(i as usize, j as usize));
    offset.map_or(-1, |offset| offset as i64)
}

/// The shape of a vector that is as long as a diagonal.
fn diagonal(rows: usize, cols: usize, incx: Named) -> Result<Dims<1>, Refusal> {
    let (len, stride) = (rows.min(cols), incx.at_least(1)?);
    incx.require(len * stride < 1 << 58).map(|_| Dims { sizes: [len], strides: [stride] })
}

/// A negative number keeps them all.
fn kept(fraction_bits: Named) -> Result<Option<u32>, Refusal> {
    Ok(fraction_bits.require(fraction_bits.value <= 64)?.try_into().ok())
}

/// A random fill, which blames the first of its two numbers if that is not finite, and else the second.
fn draw<T: Scalar, B: Target>(
    on: On<B>,
    fill: Fill<T>,
    a: TiledMut<'_, T>,
    [first, second]: [(&'static str, f64); 2],
) -> Result<B::Out<()>, Refusal> {
    let (name, value) = if <T::Real as tileblas::Real>::from_f64(first.1).into().is_finite() { second } else { first };
    match on.fill(fill, a) {
        Err(Error::Impossible(_)) => Err(Refusal::Number(Named { name, value })),
        outcome => Ok(outcome?),
    }
}

/// Fills whose arguments are all elements.
macro_rules! fills {
    ($(#[doc = $doc:literal] $routine:ident $names:tt ($($value:ident),*) $fill:expr;)*) => {
        routines! {$(
            #[doc = $doc]
            fn $routine<Scalar> $names(rows: Size, cols: Size, $($value: Scalar,)* a: Out, layout: Tiling) -> Nothing,
            for [own own_cuda] |on| {
                on.fill($fill, layout.output(rows, cols, a)?)?
            }
        )*}
    };
}

fills! {
    /// Every element of A = value
    fill [s sfill, d dfill, c cfill, z zfill] (value) Fill::Constant(value);
    /// A = 1 on its diagonal, and 0 elsewhere
    fill_identity [s sfill_identity, d dfill_identity, c cfill_identity, z zfill_identity] () Fill::Identity;
    /// A = value on its diagonal, and other elsewhere
    fill_diagonal [s sfill_diagonal, d dfill_diagonal, c cfill_diagonal, z zfill_diagonal] (value, other)
        Fill::Diagonal { on: value, off: other };
    /// The diagonal of A = value, and the rest stays
    set_diagonal [s sset_diagonal, d dset_diagonal, c cset_diagonal, z zset_diagonal] (value) Fill::OnlyDiagonal(value);
    /// A = value, but for its diagonal, which stays
    set_off_diagonal [s sset_off_diagonal, d dset_off_diagonal, c cset_off_diagonal, z zset_off_diagonal] (value)
        Fill::OffDiagonal(value);
    /// A[i,j] = start + i per_row + j per_col
    fill_linear [s sfill_linear, d dfill_linear, c cfill_linear, z zfill_linear] (start, per_row, per_col)
        Fill::Linear { start, per_row, per_col };
    /// A[i,j] = start + (i cols + j) step
    fill_sequential [s sfill_sequential, d dfill_sequential, c cfill_sequential, z zfill_sequential] (start, step)
        Fill::Sequential { start, step };
}

routines! {
    /// Draws each part of A from [low, high), rounded down to fraction_bits binary places unless that is negative
    fn fill_uniform<Scalar> [s sfill_uniform, d dfill_uniform, c cfill_uniform, z zfill_uniform](
        rows: Size, cols: Size, low: Double, high: Double, seed: Seed, fraction_bits: Stride, a: Out, layout: Tiling,
    ) -> Nothing, for [own own_cuda] |on| {
        let fill = Fill::Uniform { low, high, seed, fraction_bits: kept(fraction_bits)? };
        draw(on, fill, layout.output(rows, cols, a)?, [("low", low), ("high", high)])?
    }

    /// Draws each part of A from a normal distribution, rounded to fraction_bits binary places unless that is negative
    fn fill_gaussian<Scalar> [s sfill_gaussian, d dfill_gaussian, c cfill_gaussian, z zfill_gaussian](
        rows: Size, cols: Size, mean: Double, deviation: Double, seed: Seed, fraction_bits: Stride,
        a: Out, layout: Tiling,
    ) -> Nothing, for [own own_cuda] |on| {
        let fill = Fill::Gaussian { mean, deviation, seed, fraction_bits: kept(fraction_bits)? };
        draw(on, fill, layout.output(rows, cols, a)?, [("mean", mean), ("deviation", deviation)])?
    }

    /// The diagonal of A = x, and the rest stays. incx is at least 1
    fn copy_diagonal_in<Scalar> [s scopy_diagonal_in, d dcopy_diagonal_in, c ccopy_diagonal_in, z zcopy_diagonal_in](
        rows: Size, cols: Size, x: In, incx: Stride, a: Out, layout: Tiling,
    ) -> Nothing, for [own own_cuda] |on| {
        on.copy_diagonal_in(TensorRef::from_raw(x, diagonal(rows, cols, incx)?)?, layout.output(rows, cols, a)?)?
    }

    /// x = the diagonal of A. incx is at least 1
    fn copy_diagonal_out<Scalar>
    [s scopy_diagonal_out, d dcopy_diagonal_out, c ccopy_diagonal_out, z zcopy_diagonal_out](
        rows: Size, cols: Size, a: In, layout: Tiling, x: Out, incx: Stride,
    ) -> Nothing, for [own own_cuda] |on| {
        on.copy_diagonal_out(layout.input(rows, cols, a)?, TensorMut::from_raw(x, diagonal(rows, cols, incx)?)?)?
    }

    /// B = A, bit for bit, where each has a layout of its own. They must share no element
    fn relayout<Scalar> [s srelayout, d drelayout, c crelayout, z zrelayout](
        rows: Size, cols: Size, a: In, from: Tiling, b: Out, to: Tiling,
    ) -> Nothing, for [own own_cuda] |on| {
        on.relayout(from.input(rows, cols, a)?, to.output(rows, cols, b)?)?
    }
}
