//! Where a routine of Level 1 or 2 runs. Its checks and quick returns are the same everywhere.

use std::ffi::c_void;

use crate::cpu::level1;
use crate::cpu::level2;
use crate::matrix::{Diag, Operand, Scalar, Uplo, VecMut, VecRef};
use crate::problem::{Action, Rank, Symmetry};

/// The routines of Levels 1 and 2, the batches and the narrow products, as methods that compute on a target.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct On<B>(pub B);

/// The calling thread and its workers.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Cpu;

/// Declares the kernels of a target, and finds those of the CPU in the modules that are named.
macro_rules! kernels {
    ($($module:ident::$name:ident $(<$T:ident>)? ($($arg:ident: $type:ty),*) -> $output:ty;)*) => {
        /// Kernels. They are given operands that are not empty, and whose shapes agree.
        #[doc(hidden)]
        pub trait Target: Copy {
            /// What a call gives, whose result is an `R`.
            type Out<R>;
            /// Whether calls are queued on a GPU.
            const QUEUES: bool;

            /// The stream that calls are queued on, if they are.
            fn stream(self) -> Option<*mut c_void>;
            /// A call that has nothing to do.
            fn done(self) -> Self::Out<()>;
            /// A sum that has no terms, and so is `value`.
            fn constant<T: Scalar>(self, value: T) -> Self::Out<T>;
            /// The index of the first greatest element. This vector may be empty.
            fn iamax<T: Scalar>(self, x: VecRef<'_, T>) -> Self::Out<Option<usize>>;
            /// `start + Σ xᵢ yᵢ`, in double precision until the end.
            fn sdsdot(self, start: f32, x: VecRef<'_, f32>, y: VecRef<'_, f32>) -> Self::Out<f32>;
            /// # Safety
            /// The elements of `a` must be writable.
            unsafe fn update<T: Scalar>(
                self, rank: Rank, symmetry: Symmetry, alpha: T, x: VecRef<'_, T>, y: VecRef<'_, T>, a: Operand<'_, T>,
            ) -> Self::Out<()>;

            $(fn $name $(<$T: Scalar>)? (self, $($arg: $type),*) -> Self::Out<$output>;)*
        }

        impl Target for Cpu {
            type Out<R> = R;
            const QUEUES: bool = false;

            #[inline(always)]
            fn stream(self) -> Option<*mut c_void> {
                None
            }

            #[inline(always)]
            fn done(self) {}

            #[inline(always)]
            fn constant<T: Scalar>(self, value: T) -> T {
                value
            }

            #[inline(always)]
            fn iamax<T: Scalar>(self, x: VecRef<'_, T>) -> Option<usize> {
                if x.is_empty() { None } else { Some(level1::iamax(x)) }
            }

            #[inline(always)]
            fn sdsdot(self, start: f32, x: VecRef<'_, f32>, y: VecRef<'_, f32>) -> f32 {
                (f64::from(start) + level1::dsdot(x, y)) as f32
            }

            #[inline(always)]
            unsafe fn update<T: Scalar>(
                self, rank: Rank, symmetry: Symmetry, alpha: T, x: VecRef<'_, T>, y: VecRef<'_, T>, a: Operand<'_, T>,
            ) {
                // SAFETY: the caller's promise.
                unsafe { level2::update(rank, symmetry, alpha, x, y, a) }
            }

            $(
                #[inline(always)]
                fn $name $(<$T: Scalar>)? (self, $($arg: $type),*) -> $output {
                    $module::$name($($arg),*)
                }
            )*
        }
    };
}

kernels! {
    level1::axpy<T>(alpha: T, x: VecRef<'_, T>, y: VecMut<'_, T>) -> ();
    level1::scal<T>(alpha: T, x: VecMut<'_, T>) -> ();
    level1::scal_real<T>(alpha: T::Real, x: VecMut<'_, T>) -> ();
    level1::copy<T>(x: VecRef<'_, T>, y: VecMut<'_, T>) -> ();
    level1::swap<T>(x: VecMut<'_, T>, y: VecMut<'_, T>) -> ();
    level1::transform<T>(x: VecMut<'_, T>, y: VecMut<'_, T>, matrix: [T::Real; 4]) -> ();
    level1::dot<T>(x: VecRef<'_, T>, y: VecRef<'_, T>) -> T;
    level1::dsdot(x: VecRef<'_, f32>, y: VecRef<'_, f32>) -> f64;
    level1::nrm2<T>(x: VecRef<'_, T>) -> T::Real;
    level1::asum<T>(x: VecRef<'_, T>) -> T::Real;
    level2::general<T>(alpha: T, a: Operand<'_, T>, x: VecRef<'_, T>, beta: T, y: VecMut<'_, T>) -> ();
    level2::mirrored<T>(
        symmetry: Symmetry, uplo: Uplo, alpha: T, a: Operand<'_, T>, x: VecRef<'_, T>, beta: T, y: VecMut<'_, T>
    ) -> ();
    level2::triangular<T>(action: Action, uplo: Uplo, diag: Diag, a: Operand<'_, T>, x: VecMut<'_, T>) -> ();
}

/// Stamps a routine twice: as a method of [`On`], whose body names the target first, and as a function for the CPU.
///
/// `-> R, or Error` marks one that can refuse its arguments.
macro_rules! targeted {
    ($(
        $(#[$doc:meta])*
        fn $name:ident $(<$T:ident: $bound:ident>)? ($on:ident, $($arg:ident: $type:ty),* $(,)?)
        -> $output:ty $(, or $error:ident)? $body:block
    )*) => {$(
        impl<B: super::Target> super::On<B> {
            #[doc = concat!("As [`", stringify!($name), "`].")]
            #[inline(always)]
            pub fn $name $(<$T: $bound>)? (self, $($arg: $type),*) -> targeted!(@ B::Out<$output> $(, $error)?) {
                let $on = self.0;
                $body
            }
        }

        $(#[$doc])*
        #[inline(always)]
        #[allow(clippy::unused_unit)]
        pub fn $name $(<$T: $bound>)? ($($arg: $type),*) -> targeted!(@ $output $(, $error)?) {
            super::On(super::Cpu).$name($($arg),*)
        }
    )*};
    (@ $output:ty) => { $output };
    (@ $output:ty, $error:ident) => { Result<$output, $error> };
}

pub(super) use targeted;
