//! The stream routines whose numbers lie in GPU memory, and so cannot be read as their CPU namesakes read them.

use std::ffi::{c_int, c_void};

use tileblas::{Queue, VecMut};

use crate::arguments::Refusal;
use crate::status::status;

macro_rules! rotg {
    ($($p:ident $name:ident),*) => {$(
        #[doc = concat!(" Queues cblas_", stringify!($p), "rotg on a stream, for numbers in GPU memory. 0 is success")]
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            stream: *mut c_void,
            a: c_type!(Out $p ()), b: c_type!(Out $p ()), c: c_type!(RealOut $p ()), s: c_type!(Out $p ()),
        ) -> c_int {
            // SAFETY: the caller follows the standard, and keeps the numbers until the stream has run the call.
            let queued = unsafe { queue(stream).rotg::<element!($p)>(a.cast(), b.cast(), c, s.cast()) };
            status(queued.map_err(Refusal::Gpu))
        }
    )*};
}

macro_rules! modified {
    ($($p:ident $real:ident $rotmg:ident $rotm:ident),*) => {$(
        #[doc = concat!(" Queues cblas_", stringify!($p), "rotmg on a stream, for numbers in GPU memory. 0 is success")]
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $rotmg(
            stream: *mut c_void, d1: *mut $real, d2: *mut $real, x: *mut $real, y: $real, p: *mut $real,
        ) -> c_int {
            // SAFETY: as for rotg.
            status(unsafe { queue(stream).rotmg(d1, d2, x, y, p.cast()) }.map_err(Refusal::Gpu))
        }

        #[doc = concat!(" Queues cblas_", stringify!($p), "rotm on a stream. p may lie in either memory. 0 is success")]
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $rotm(
            stream: *mut c_void, n: c_int, x: *mut $real, incx: c_int, y: *mut $real, incy: c_int, p: *const $real,
        ) -> c_int {
            // SAFETY: as for rotg.
            let queued = unsafe {
                let vector = |start, inc| VecMut::from_raw(start, n.max(0) as usize, inc as isize);
                queue(stream).rotm(vector(x, incx), vector(y, incy), p.cast())
            };
            status(queued.map_err(Refusal::from).and_then(|queued| Ok(queued?)))
        }
    )*};
}

/// # Safety
/// As for [`Queue::new`].
unsafe fn queue(stream: *mut c_void) -> Queue {
    // SAFETY: the caller's promise. These routines are not reductions.
    unsafe { Queue::new(stream, std::ptr::null_mut()) }
}

rotg!(s tileblas_cuda_srotg, d tileblas_cuda_drotg, c tileblas_cuda_crotg, z tileblas_cuda_zrotg);
modified!(s f32 tileblas_cuda_srotmg tileblas_cuda_srotm, d f64 tileblas_cuda_drotmg tileblas_cuda_drotm);
