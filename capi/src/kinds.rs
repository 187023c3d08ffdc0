//! The kinds of argument and result in which signatures are written, and what each is in C, in Fortran and in Rust.
//!
//! | Kind | In a routine's body |
//! |---|---|
//! | `Layout`, `Trans`, `Uplo`, `Diag`, `Side` | The option, checked |
//! | `SymmetricTrans`, `HermitianTrans` | A `Trans` that suits the symmetry of the result |
//! | `Order` | A layout that Fortran passes too, as a letter |
//! | `Size` | A `usize`; a negative one has been refused |
//! | `Length` | A `usize`; a negative one has become 0, as in Level 1 |
//! | `Int` | Any `isize` |
//! | `Stride` | A leading dimension or increment, still to be checked against its operand |
//! | `Scalar`, `Real` | `T`, `T::Real` |
//! | `In`, `Out`, `RealOut` | `*const T`, `*mut T`, `*mut T::Real` |
//! | `HalfIn` | `*const u16` |
//! | `Double`, `Seed` | `f64`, `u64` |
//! | `Tiling` | A `tileblas_layout`, still to be checked against its matrix |
//! | `Packed` | A handle, still to be checked |
//! | `Transposes`, `Ints` | A list of either interface, whose entries are still to be read and checked |
//! | `Ins`, `Outs` | `*const *const T`, `*const *mut T` |

/// The element type of a precision; with `real`, that of its parts; with `pointee`, what C points at.
#[rustfmt::skip]
macro_rules! element {
    (s) => { f32 };
    (d) => { f64 };
    (c) => { tileblas::c32 };
    (z) => { tileblas::c64 };
    (real c) => { f32 };
    (real z) => { f64 };
    (pointee c) => { std::ffi::c_void };
    (pointee z) => { std::ffi::c_void };
    ($either:ident $real:ident) => { element!($real) };
}

/// An argument's type in CBLAS, for a precision and an integer type. Enumerations may hold any `int`.
#[rustfmt::skip]
macro_rules! c_type {
    (Layout $p:ident $int:ty) => { std::mem::MaybeUninit<crate::options::CBLAS_LAYOUT> };
    (Trans $p:ident $int:ty) => { std::mem::MaybeUninit<crate::options::CBLAS_TRANSPOSE> };
    (Order $p:ident $int:ty) => { c_type!(Layout $p $int) };
    (Transposes $p:ident $int:ty) => { *const crate::options::CBLAS_TRANSPOSE };
    (Ints $p:ident $int:ty) => { *const $int };
    (Ins $p:ident $int:ty) => { *mut *const element!(pointee $p) };
    (Outs $p:ident $int:ty) => { *mut *mut element!(pointee $p) };
    (HalfIn $p:ident $int:ty) => { *const u16 };
    (Double $p:ident $int:ty) => { f64 };
    (Seed $p:ident $int:ty) => { u64 };
    (Tiling $p:ident $int:ty) => { read_type!(Tiling) };
    (Packed $p:ident $int:ty) => { read_type!(Packed) };
    (SymmetricTrans $p:ident $int:ty) => { c_type!(Trans $p $int) };
    (HermitianTrans $p:ident $int:ty) => { c_type!(Trans $p $int) };
    (Uplo $p:ident $int:ty) => { std::mem::MaybeUninit<crate::options::CBLAS_UPLO> };
    (Diag $p:ident $int:ty) => { std::mem::MaybeUninit<crate::options::CBLAS_DIAG> };
    (Side $p:ident $int:ty) => { std::mem::MaybeUninit<crate::options::CBLAS_SIDE> };
    (Scalar c $int:ty) => { *const std::ffi::c_void };
    (Scalar z $int:ty) => { *const std::ffi::c_void };
    (Scalar $p:ident $int:ty) => { element!($p) };
    (Real $p:ident $int:ty) => { element!(real $p) };
    (In $p:ident $int:ty) => { *const element!(pointee $p) };
    (Out $p:ident $int:ty) => { *mut element!(pointee $p) };
    (RealOut $p:ident $int:ty) => { *mut element!(real $p) };
    ($integer:ident $p:ident $int:ty) => { $int };
}

/// An argument's type in Fortran, which passes everything by address.
#[rustfmt::skip]
macro_rules! fortran_type {
    (Size $p:ident) => { *const std::ffi::c_int };
    (Length $p:ident) => { *const std::ffi::c_int };
    (Int $p:ident) => { *const std::ffi::c_int };
    (Stride $p:ident) => { *const std::ffi::c_int };
    (Scalar $p:ident) => { *const element!(pointee $p) };
    (Real $p:ident) => { *const element!(real $p) };
    (In $p:ident) => { *const element!($p) };
    (Out $p:ident) => { *mut element!($p) };
    (RealOut $p:ident) => { *mut element!(real $p) };
    (Ints $p:ident) => { *const std::ffi::c_int };
    (Ins $p:ident) => { *mut *const element!($p) };
    (Outs $p:ident) => { *mut *mut element!($p) };
    (HalfIn $p:ident) => { *const u16 };
    ($option:ident $p:ident) => { *const std::ffi::c_char };
}

/// An argument's type once it has been read from either interface.
#[rustfmt::skip]
macro_rules! read_type {
    (Size) => { isize };
    (Length) => { isize };
    (Int) => { isize };
    (Stride) => { isize };
    (Scalar) => { T };
    (Real) => { <T as tileblas::Scalar>::Real };
    (In) => { *const T };
    (Out) => { *mut T };
    (RealOut) => { *mut read_type!(Real) };
    (Trans) => { crate::arguments::Code<crate::options::Trans> };
    (Order) => { read_type!(Layout) };
    (Transposes) => { crate::batch::Transposes };
    (Ints) => { crate::batch::Ints };
    (Ins) => { *mut *const T };
    (Outs) => { *mut *mut T };
    (HalfIn) => { *const u16 };
    (Double) => { f64 };
    (Seed) => { u64 };
    (Tiling) => { *const crate::layouts::tileblas_layout };
    (Packed) => { *const crate::prepacked::tileblas_packed };
    (SymmetricTrans) => { read_type!(Trans) };
    (HermitianTrans) => { read_type!(Trans) };
    ($option:ident) => { crate::arguments::Code<tileblas::$option> };
}

/// An argument as a routine's body gets it. Returns a refusal if it is bad.
#[rustfmt::skip]
macro_rules! checked {
    (Layout $arg:ident) => { checked!(option $arg, |_| true) };
    (Trans $arg:ident) => { checked!(option $arg, |_| true) };
    (Order $arg:ident) => { checked!(option $arg, |_| true) };
    (Uplo $arg:ident) => { checked!(option $arg, |_| true) };
    (Diag $arg:ident) => { checked!(option $arg, |_| true) };
    (Side $arg:ident) => { checked!(option $arg, |_| true) };
    (SymmetricTrans $arg:ident) => {
        checked!(option $arg, |op| !T::IS_COMPLEX || !op.conjugates())
    };
    (HermitianTrans $arg:ident) => { checked!(option $arg, |op| op.transposes() == op.conjugates()) };
    (option $arg:ident, $accepts:expr) => { $arg.check(stringify!($arg), $accepts)? };
    (Size $arg:ident) => { checked!(Stride $arg).at_least(0)? };
    (Length $arg:ident) => { $arg.max(0) as usize };
    (Stride $arg:ident) => { crate::arguments::Named { name: stringify!($arg), value: $arg } };
    (Tiling $arg:ident) => { checked!(fields $arg ".order" ".block_rows" ".block_cols" ".ld") };
    (fields $arg:ident $($field:literal)*) => {
        crate::layouts::Described { layout: $arg, names: [stringify!($arg), $(concat!(stringify!($arg), $field)),*] }
    };
    ($any:ident $arg:ident) => { $arg };
}

/// What a routine's body gives, or with a precision what its symbols return.
///
/// A `Call` is run. An `Index` counts from 1, and is 0 if there is no element.
#[rustfmt::skip]
macro_rules! result_type {
    (Call) => { tileblas::Call<'static, T> };
    (Scalar $p:ident) => { element!($p) };
    (Real $p:ident) => { element!(real $p) };
    (Double $($p:ident)?) => { f64 };
    (Index $($p:ident)?) => { usize };
    (Packed $($p:ident)?) => { *mut crate::prepacked::tileblas_packed };
    (Nothing $($p:ident)?) => { () };
    (Call $p:ident) => { () };
    ($number:ident) => { read_type!($number) };
}
