//! The cheapest way into a kernel: one indirect jump, with the arguments in registers.

pub use super::choice::slot;
/// For [`entries!`] alone.
pub use super::portable::Portable;
/// For [`entries!`] alone.
#[cfg(target_arch = "x86_64")]
pub use super::{avx2::Avx2, avx512::Avx512};

/// A function's address, without its type.
#[derive(Clone, Copy)]
pub struct Address(pub *const ());

// SAFETY: functions can be shared.
unsafe impl Sync for Address {}

/// Turns each body, which is generic over a scalar `T` and a vector `V` of its parts, into a function of `T` alone.
///
/// The tables are statics, so the bodies are compiled in this crate and in no crate that uses it. The functions
/// have C's convention because it cannot unwind, which lets a caller that guards against panics jump to them.
macro_rules! entries {
    ($($(#[$doc:meta])* $vis:vis unsafe fn $name:ident<T, V>($($arg:ident: $type:ty),* $(,)?) $(-> $output:ty)? $body:block)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        #[allow(improper_ctypes_definitions, reason = "only Rust calls them")]
        $vis unsafe fn $name<T: Scalar>($($arg: $type),*) $(-> $output)? {
            use $crate::simd::entries::{self, Address};

            #[inline(always)]
            unsafe fn body<T: Scalar, V: Vector<Elem = T::Real>>($($arg: $type),*) $(-> $output)? $body

            unsafe extern "C" fn portable<T: Scalar>($($arg: $type),*) $(-> $output)? {
                // SAFETY: the caller's promise.
                unsafe { body::<T, entries::Portable<T::Real>>($($arg),*) }
            }
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,fma,bmi1,bmi2")]
            unsafe extern "C" fn avx2<T: Scalar>($($arg: $type),*) $(-> $output)? {
                // SAFETY: the caller's promise.
                unsafe { body::<T, entries::Avx2<T::Real>>($($arg),*) }
            }
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx512f,avx512dq,avx512vl,avx512bw,avx2,fma,bmi1,bmi2")]
            unsafe extern "C" fn avx512<T: Scalar>($($arg: $type),*) $(-> $output)? {
                // SAFETY: the caller's promise.
                unsafe { body::<T, entries::Avx512<T::Real>>($($arg),*) }
            }
            #[cfg(not(target_arch = "x86_64"))]
            use {portable as avx2, portable as avx512};

            #[cold]
            unsafe extern "C" fn first_call<T: Scalar>($($arg: $type),*) $(-> $output)? {
                $crate::simd::isa();
                // SAFETY: the caller's promise.
                unsafe { $name::<T>($($arg),*) }
            }

            const fn slots<T: Scalar>() -> [Address; 4] {
                [
                    Address(portable::<T> as *const ()),
                    Address(avx2::<T> as *const ()),
                    Address(avx512::<T> as *const ()),
                    Address(first_call::<T> as *const ()),
                ]
            }
            static TABLE: [[Address; 4]; 4] =
                [slots::<f32>(), slots::<f64>(), slots::<$crate::c32>(), slots::<$crate::c64>()];

            let Address(address) = TABLE[T::PRECISION as usize][entries::slot()];
            // SAFETY: that is a function of this signature for `T`, on an instruction set that the CPU has.
            unsafe { std::mem::transmute::<*const (), unsafe extern "C" fn($($type),*) $(-> $output)?>(address)($($arg),*) }
        }
    )*};
}

pub(crate) use entries;
