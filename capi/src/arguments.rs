//! Single arguments: read from either interface into one form, then checked.

use std::ffi::{c_char, c_int, c_void};
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use tileblas::{Complex, GpuError, Layout, Real};

use crate::options::{CBLAS_LAYOUT, Choice};

/// The size of a caller's integers.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Width {
    Narrow,
    Wide,
}

/// A C `int` with the rest of its register or stack slot, which a program built on a 64-bit BLAS fills.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct IntSlot(isize);

/// An option that has not been checked: its CBLAS number, or minus a letter that has none.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Code<C>(c_int, PhantomData<C>);

/// The layout of every Fortran call.
pub const COLUMN_MAJOR: Code<Layout> = Code(CBLAS_LAYOUT::CblasColMajor as c_int, PhantomData);

/// How an argument becomes a `To`, which is the same for every interface.
pub trait Read<To> {
    /// # Safety
    /// A value that is passed by address must be readable.
    unsafe fn read_as(self, width: Width) -> To;
}

macro_rules! reads {
    ($([$($generics:tt)*] $from:ty => $to:ty, |$raw:ident, $width:pat_param| $value:expr;)*) => {$(
        impl<$($generics)*> Read<$to> for $from {
            #[inline(always)]
            #[allow(unused_unsafe)]
            unsafe fn read_as(self, $width: Width) -> $to {
                let $raw = self;
                // SAFETY: the caller's promise. A `MaybeUninit` holds whatever `int` was passed for an enumeration.
                unsafe { $value }
            }
        }
    )*};
}

reads! {
    [] i64 => isize, |int, _| int as isize;
    [] IntSlot => isize, |slot, width| if width == Width::Wide { slot.0 } else { slot.0 as c_int as isize };
    [] *const c_int => isize, |int, width|
        if width == Width::Wide { *int.cast::<i64>() as isize } else { *int as isize };
    [E, C] MaybeUninit<E> => Code<C>, |number, _| Code(*number.as_ptr().cast(), PhantomData);
    [C: Choice] *const c_char => Code<C>, |letter, _| Code::of_letter(*letter.cast());
    [] u64 => u64, |seed, _| seed;
    [] f32 => f32, |number, _| number;
    [] f64 => f64, |number, _| number;
    [] *const f32 => f32, |number, _| *number;
    [] *const f64 => f64, |number, _| *number;
    [R: Real] *const c_void => Complex<R>, |number, _| *number.cast();
    [E, T] *const E => *const T, |array, _| array.cast();
    [E, T] *mut E => *mut T, |array, _| array.cast();
}

/// How a function's result is stored by the subroutine that wraps it.
pub trait Store: Sized {
    /// # Safety
    /// There must be room for the result, or for an index in the caller's integer type.
    #[inline(always)]
    unsafe fn store(self, place: *mut Self, _: Width) {
        // SAFETY: the caller's promise.
        unsafe { place.write(self) }
    }
}

impl Store for f32 {}
impl Store for f64 {}
impl<R> Store for Complex<R> {}

impl Store for usize {
    #[inline(always)]
    unsafe fn store(self, place: *mut Self, width: Width) {
        // SAFETY: the caller's promise.
        unsafe { if width == Width::Wide { place.write(self) } else { place.cast::<c_int>().write(self as c_int) } }
    }
}

/// An argument, and the name under which it can be refused.
#[derive(Clone, Copy)]
pub struct Named<Value = isize> {
    pub name: &'static str,
    pub value: Value,
}

/// Why a call failed.
#[derive(Clone, Copy)]
pub enum Refusal {
    Argument(Named),
    Number(Named<f64>),
    /// The operands are in GPU memory, so the CPU could not step in.
    Gpu(GpuError),
}

impl From<GpuError> for Refusal {
    fn from(error: GpuError) -> Self {
        Self::Gpu(error)
    }
}

impl From<tileblas::Error> for Refusal {
    #[cold]
    fn from(error: tileblas::Error) -> Self {
        match error {
            tileblas::Error::Gpu(error) => Self::Gpu(error),
            _ => unreachable!("views of checked arguments were refused: {error}"),
        }
    }
}

impl Named {
    /// The value, if it is `valid`.
    #[inline(always)]
    pub fn require(self, valid: bool) -> Result<isize, Refusal> {
        if valid { Ok(self.value) } else { Err(self.refuse()) }
    }

    /// The value, if it is at least `least`.
    #[inline(always)]
    pub fn at_least(self, least: usize) -> Result<usize, Refusal> {
        Ok(self.require(self.value >= least as isize)? as usize)
    }

    #[cold]
    #[inline]
    fn refuse(self) -> Refusal {
        Refusal::Argument(self)
    }
}

impl<C: Choice> Code<C> {
    #[inline(always)]
    fn of_letter(letter: u8) -> Self {
        // Clearing this bit turns a small letter into its capital, and nothing else into one.
        let index = C::VALUES.iter().position(|value| value.0 == letter & !0x20);
        Self(index.map_or(-c_int::from(letter), |index| C::FIRST + index as c_int), PhantomData)
    }

    /// The option, if there is one with this code and the routine `accepts` it.
    #[inline(always)]
    pub fn check(self, name: &'static str, accepts: impl Fn(C) -> bool) -> Result<C, Refusal> {
        match C::VALUES.get(self.0.wrapping_sub(C::FIRST) as usize) {
            Some(&(_, value)) if accepts(value) => Ok(value),
            _ => Err(Named { name, value: self.0 as isize }.refuse()),
        }
    }
}
