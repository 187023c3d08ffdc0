//! The routines. Each lends its buffers to the stream, and queues the call that the C interface would.

use std::ffi::c_void;
use std::ptr::null_mut;

use cudarc::driver::CudaStream;
use half::{bf16, f16};

use super::memory::{Input, Output};
use crate::blas::{Call, On, Quantisation};
use crate::error::Error;
use crate::gpu::{GpuError, Queue};
use crate::matrix::{
    BandRef, BatchMut, BatchRef, Diag, MatMut, MatRef, PackedMut, PackedRef, Real, Scalar, Side, Uplo, VecMut, VecRef,
};

/// A parameter's type: `[in View]` and `[out View]` borrow GPU memory, `[number T]` does for one value.
#[rustfmt::skip]
macro_rules! parameter {
    ([in $view:ident $($element:ident)?]) => { Input<'a, $view<'a, parameter!(@ $($element)?)>> };
    ([out $view:ident $($element:ident)?]) => { Output<'a, $view<'a, parameter!(@ $($element)?)>> };
    ([number $type:ty]) => { Output<'a, *mut $type> };
    ([T::Real]) => { T::Real };
    ($type:ident) => { $type };
    (@) => { T };
    (@ $element:ident) => { $element };
}

/// Replaces a view by the plain one, and keeps the record of its use until the end of the scope.
macro_rules! lend {
    ($stream:ident $arg:ident $by_value:ident) => {};
    ($stream:ident $arg:ident [T::Real]) => {};
    ($stream:ident $arg:ident $borrowed:tt) => {
        let ($arg, _use) = $arg.lend($stream);
    };
}

/// The stream's handle. A default stream is that of the thread's context, so this binds it, as cudarc's own calls do.
pub(super) fn handle(stream: &CudaStream) -> Result<*mut c_void, GpuError> {
    stream.context().bind_to_thread().map_err(|error| GpuError::Driver(error.0))?;
    Ok(stream.cu_stream().cast())
}

/// Stamps routines that are queued in one way, which is a rule of `queue!`.
macro_rules! routines {
    ($way:ident: $($($name:ident)|+ [$($bound:ident)?] $parameters:tt $(-> $result:tt)?;)*) => {
        $(routines!(@names $way [$($name)+] [$($bound)?] $parameters [$(result: $result)?]);)*
    };
    (@names $way:ident [$($name:ident)+] $generics:tt $parameters:tt $result:tt) => {
        $(routines!(@one $way $name $generics $parameters $result);)+
    };
    (
        @one $way:ident $name:ident [$($bound:ident)?] ($($arg:ident: $kind:tt),*) [$($result:ident: $place:tt)?]
    ) => {
        #[doc = concat!("Queues [`", stringify!($name), "`](crate::", stringify!($name), ").")]
        pub fn $name<'a $(, T: $bound)?>(
            stream: &'a CudaStream, $($arg: parameter!($kind),)* $($result: parameter!($place))?
        ) -> Result<(), Error> {
            $(lend!(stream $arg $kind);)*
            $(lend!(stream $result $place);)?
            let (stream, _result): (_, *mut c_void) = (handle(stream)?, [$($result.cast(),)? null_mut()][0]);
            // SAFETY: the stream is live, and cudarc orders later use of the buffers after `lend!`'s events.
            Ok(unsafe { queue!($way stream _result $name($($arg),*)) }?)
        }
    };
}

#[rustfmt::skip]
macro_rules! queue {
    (checked $stream:ident $result:ident $name:ident $args:tt) => { queue!(unchecked $stream $result $name $args)? };
    (unchecked $stream:ident $result:ident $name:ident $args:tt) => { On(Queue::new($stream, $result)).$name $args };
    (level3 $stream:ident $result:ident $name:ident $args:tt) => { Call::$name $args?.enqueue($stream) };
    (numbers $stream:ident $result:ident $name:ident $args:tt) => { Queue::new($stream, $result).$name $args };
    (rotation $stream:ident $result:ident $name:ident $args:tt) => { queue!(numbers $stream $result $name $args)? };
}

routines! { unchecked:
    scal [Scalar] (alpha: T, x: [out VecMut]);
    scal_real [Scalar] (alpha: [T::Real], x: [out VecMut]);
    nrm2 | asum [Scalar] (x: [in VecRef]) -> [number T::Real];
    iamax [Scalar] (x: [in VecRef]) -> [number usize];
}

routines! { numbers:
    rotg [Scalar] (a: [number T], b: [number T], c: [number T::Real], s: [number T]);
    rotmg [Real] (d1: [number T], d2: [number T], x: [number T], y: T, h: [number [T; 5]]);
}

routines! { rotation:
    rotm [Real] (x: [out VecMut], y: [out VecMut], h: [number [T; 5]]);
}

routines! { checked:
    axpy [Scalar] (alpha: T, x: [in VecRef], y: [out VecMut]);
    copy [Scalar] (x: [in VecRef], y: [out VecMut]);
    swap [Scalar] (x: [out VecMut], y: [out VecMut]);
    rot [Scalar] (x: [out VecMut], y: [out VecMut], c: [T::Real], s: [T::Real]);
    dot [Scalar] (x: [in VecRef], y: [in VecRef]) -> [number T];
    dsdot [] (x: [in VecRef f32], y: [in VecRef f32]) -> [number f64];
    sdsdot [] (start: f32, x: [in VecRef f32], y: [in VecRef f32]) -> [number f32];

    gemv [Scalar] (alpha: T, a: [in MatRef], x: [in VecRef], beta: T, y: [out VecMut]);
    gbmv [Scalar] (alpha: T, a: [in BandRef], x: [in VecRef], beta: T, y: [out VecMut]);
    symv | hemv [Scalar] (uplo: Uplo, alpha: T, a: [in MatRef], x: [in VecRef], beta: T, y: [out VecMut]);
    sbmv | hbmv [Scalar] (uplo: Uplo, alpha: T, a: [in BandRef], x: [in VecRef], beta: T, y: [out VecMut]);
    spmv | hpmv [Scalar] (alpha: T, a: [in PackedRef], x: [in VecRef], beta: T, y: [out VecMut]);
    trmv | trsv [Scalar] (uplo: Uplo, diag: Diag, a: [in MatRef], x: [out VecMut]);
    tbmv | tbsv [Scalar] (uplo: Uplo, diag: Diag, a: [in BandRef], x: [out VecMut]);
    tpmv | tpsv [Scalar] (diag: Diag, a: [in PackedRef], x: [out VecMut]);
    ger [Scalar] (alpha: T, x: [in VecRef], y: [in VecRef], a: [out MatMut]);
    syr [Scalar] (uplo: Uplo, alpha: T, x: [in VecRef], a: [out MatMut]);
    her [Scalar] (uplo: Uplo, alpha: [T::Real], x: [in VecRef], a: [out MatMut]);
    spr [Scalar] (alpha: T, x: [in VecRef], a: [out PackedMut]);
    hpr [Scalar] (alpha: [T::Real], x: [in VecRef], a: [out PackedMut]);
    syr2 | her2 [Scalar] (uplo: Uplo, alpha: T, x: [in VecRef], y: [in VecRef], a: [out MatMut]);
    spr2 | hpr2 [Scalar] (alpha: T, x: [in VecRef], y: [in VecRef], a: [out PackedMut]);
}

routines! { checked:
    gemm_batch [Scalar] (alpha: T, a: [in BatchRef], b: [in BatchRef], beta: T, c: [out BatchMut]);
    trsm_batch [Scalar] (side: Side, uplo: Uplo, diag: Diag, alpha: T, a: [in BatchRef], b: [out BatchMut]);
    sbgemm [] (alpha: f32, a: [in MatRef bf16], b: [in MatRef bf16], beta: f32, c: [out MatMut f32]);
    shgemm [] (alpha: f32, a: [in MatRef f16], b: [in MatRef f16], beta: f32, c: [out MatMut f32]);
    bnnm [] (a: [in MatRef u8], b: [in MatRef u8], c: [out MatMut u8], quantisation: Quantisation);
}

routines! { level3:
    gemm [Scalar] (alpha: T, a: [in MatRef], b: [in MatRef], beta: T, c: [out MatMut]);
    gemmtr | syr2k [Scalar] (uplo: Uplo, alpha: T, a: [in MatRef], b: [in MatRef], beta: T, c: [out MatMut]);
    symm | hemm [Scalar] (side: Side, uplo: Uplo, alpha: T, a: [in MatRef], b: [in MatRef], beta: T, c: [out MatMut]);
    syrk [Scalar] (uplo: Uplo, alpha: T, a: [in MatRef], beta: T, c: [out MatMut]);
    herk [Scalar] (uplo: Uplo, alpha: [T::Real], a: [in MatRef], beta: [T::Real], c: [out MatMut]);
    her2k [Scalar] (uplo: Uplo, alpha: T, a: [in MatRef], b: [in MatRef], beta: [T::Real], c: [out MatMut]);
    trmm | trsm [Scalar] (side: Side, uplo: Uplo, diag: Diag, alpha: T, a: [in MatRef], b: [out MatMut]);
}
