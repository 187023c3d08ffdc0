//! Gives each kernel two entries, so that contiguous vectors pay for nothing that spaced ones need.

use crate::cpu::lanes::AHEAD_BYTES;
use crate::simd::prefetch;

/// From this many bytes a vector cannot be in L1.
pub const FAR_BYTES: usize = 64 << 10;

/// Asks for what lies ahead of two places.
#[inline(always)]
pub fn prefetch_both<R>(x: *const R, y: *const R) {
    prefetch(x.wrapping_byte_add(AHEAD_BYTES));
    prefetch(y.wrapping_byte_add(AHEAD_BYTES));
}

/// As `entries!`, for kernels that begin with `len, x, y`. In a body, the compiler knows whether both increments are 1.
///
/// Two negative increments become positive: the elements pair up as before, in the other order.
macro_rules! kernels {
    ($(
        $(#[$doc:meta])*
        pub unsafe fn $name:ident<T, V>($len:ident, $x:ident, $y:ident $(, $arg:ident: $type:ty)*) $(-> $output:ty)?
        $body:block
    )*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub unsafe fn $name<T: Scalar>(len: usize, x: Strided<T>, y: Strided<T> $(, $arg: $type)*) $(-> $output)? {
            $crate::simd::entries::entries! {
                unsafe fn contiguous<T, V>($len: usize, $x: *mut T, $y: *mut T $(, $arg: $type)*) $(-> $output)? {
                    let ($x, $y) = (Strided::contiguous($x), Strided::contiguous($y));
                    $body
                }

                unsafe fn spaced<T, V>($len: usize, $x: Strided<T>, $y: Strided<T> $(, $arg: $type)*) $(-> $output)? {
                    let is_backward = $x.inc < 0 && $y.inc < 0;
                    let ($x, $y) = if is_backward { ($x.reversed($len), $y.reversed($len)) } else { ($x, $y) };
                    if $x.inc == 1 && $y.inc == 1 {
                        // SAFETY: the caller's promise.
                        return unsafe { contiguous::<T>($len, $x.ptr, $y.ptr $(, $arg)*) };
                    }
                    $body
                }
            }
            // SAFETY: the caller's promise.
            unsafe {
                if x.inc == 1 && y.inc == 1 {
                    contiguous::<T>(len, x.ptr, y.ptr $(, $arg)*)
                } else {
                    spaced::<T>(len, x, y $(, $arg)*)
                }
            }
        }
    )*};
}

pub(super) use kernels;
