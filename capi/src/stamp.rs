//! Stamps each routine, written once, in every precision and interface.

/// Runs `work`, and aborts if it panics. Entry points may unwind only for the sake of error handlers.
#[inline(always)]
pub fn abort_on_panic<R>(work: impl FnOnce() -> R) -> R {
    struct Abort;
    impl Drop for Abort {
        fn drop(&mut self) {
            std::process::abort()
        }
    }
    let abort = Abort;
    let result = work();
    std::mem::forget(abort);
    result
}

/// Defines routines. Each is written as
///
/// ```text
/// fn module<Bound>[precision name, …](argument: Kind, …) -> Kind, for [interface …] { body }
/// ```
///
/// with the CBLAS arguments, the kinds of `kinds.rs` and the interfaces of `export!`. The body is generic in `T`, and
/// may use the caller's pointers as the BLAS standard describes them.
macro_rules! routines {
    ($(
        $(#[doc = $doc:literal])*
        fn $module:ident<$bound:ident> $names:tt ($($arg:ident: $kind:ident),* $(,)?) -> $result:ident,
        for $interfaces:tt $body:block
    )*) => {$(
        pub mod $module {
            use super::*;

            const ARGUMENTS: &[&str] = &[$(stringify!($arg)),*];

            #[inline(always)]
            #[allow(unused_unsafe, clippy::redundant_locals)]
            unsafe fn body<T: tileblas::$bound>(
                $($arg: read_type!($kind)),*
            ) -> Result<result_type!($result), crate::arguments::Refusal> {
                $(let $arg = checked!($kind $arg);)*
                // SAFETY: the caller's pointers are what the standard says they are.
                Ok(unsafe { $body })
            }

            routines!(@run $result $bound ($($arg: $kind),*));
            routines!(@precisions $names $interfaces { [$($doc)*] ($($arg: $kind),*) $result });
        }
    )*};

    // One copy of `run` for each precision serves all the interfaces.
    (@run Call $bound:ident ($($arg:ident: $kind:ident),*)) => {
        unsafe fn run<T: tileblas::$bound>($($arg: read_type!($kind)),*) -> Result<(), crate::arguments::Refusal> {
            // SAFETY: the caller's promise.
            crate::stamp::abort_on_panic(|| Ok(unsafe { body::<T>($($arg),*) }?.run()))
        }
    };
    (@run $result:ident $bound:ident ($($arg:ident: $kind:ident),*)) => {
        unsafe fn run<T: tileblas::$bound>(
            $($arg: read_type!($kind)),*
        ) -> Result<result_type!($result), crate::arguments::Refusal> {
            // SAFETY: the caller's promise.
            crate::stamp::abort_on_panic(|| unsafe { body::<T>($($arg),*) })
        }
    };

    (@precisions [$($p:ident $name:ident),*] $interfaces:tt $signature:tt) => {$(
        pub mod $name {
            use super::*;

            static ROUTINE: crate::handlers::Routine =
                crate::handlers::Routine { name: stringify!($name), arguments: ARGUMENTS };

            routines!(@interfaces $interfaces $name $p $signature);
        }
    )*};
    (@interfaces [$($interface:ident)*] $name:ident $p:ident $signature:tt) => {
        $(export!($interface $name $p $signature);)*
    };
}

/// Exports one precision of a routine under the names of an interface. The header declares only those of CBLAS.
macro_rules! export {
    (cblas $name:ident $p:ident $signature:tt) => {
        c_symbol!(cblas ["cblas_" $name ""] Plain $p $signature);
        c_symbol!(cblas_64 ["cblas_" $name "_64"] Suffixed $p $signature);
    };
    (fortran $name:ident $p:ident $signature:tt) => {
        fortran_symbol!(fortran ["" $name "_"] Plain $p $signature);
        fortran_symbol!(fortran_64 ["" $name "_64_"] Suffixed $p $signature);
    };
    // The names that wheels call.
    (numpy $name:ident $p:ident { $docs:tt $($signature:tt)* }) => {
        c_symbol!(numpy1 ["cblas_" $name "64_"] Suffixed $p { ["cbindgen:ignore"] $($signature)* });
        c_symbol!(numpy2 ["scipy_cblas_" $name "64_"] Suffixed $p { ["cbindgen:ignore"] $($signature)* });
    };
    (scipy $name:ident $p:ident $signature:tt) => {
        fortran_symbol!(scipy ["scipy_" $name "_"] Prefixed $p $signature);
    };
    (scipy_64 $name:ident $p:ident $signature:tt) => {
        fortran_symbol!(scipy_64 ["scipy_" $name "_64_"] Suffixed $p $signature);
    };
}

/// The integer type of a CBLAS name.
#[rustfmt::skip]
macro_rules! c_int_type {
    (Plain) => { crate::arguments::IntSlot };
    (Suffixed) => { i64 };
}

/// Reads a symbol's arguments and runs the routine. A refusal goes to the error handler when nothing is held.
macro_rules! enter {
    ($language:ident $naming:ident $p:ident ($($leading:expr)?) ($($arg:ident),*)) => {{
        use crate::arguments::Read;
        let naming = crate::displaced::Naming::$naming;
        let width = naming.width();
        // SAFETY: the caller follows the standard.
        let result = unsafe { run::<element!($p)>($($leading,)? $($arg.read_as(width)),*) };
        result.unwrap_or_else(|refusal| {
            ROUTINE.refuse(crate::handlers::Language::$language, naming, refusal);
            Default::default()
        })
    }};
}

macro_rules! c_symbol {
    (
        $function:ident [$prefix:literal $name:ident $suffix:literal] $naming:ident $p:ident
        { [$($doc:literal)*] ($($arg:ident: $kind:ident),*) $result:ident }
    ) => {
        $(#[doc = $doc])*
        #[unsafe(export_name = concat!($prefix, stringify!($name), $suffix))]
        pub unsafe extern "C-unwind" fn $function(
            $($arg: c_type!($kind $p c_int_type!($naming))),*
        ) -> result_type!($result $p) {
            enter!(C $naming $p () ($($arg),*))
        }
    };
}

macro_rules! fortran_symbol {
    (
        $function:ident $symbol:tt $naming:ident $p:ident
        { $docs:tt ($layout:ident: Layout, $($arguments:tt)*) $result:ident }
    ) => {
        fortran_symbol!(@ $function $symbol $naming $p (crate::arguments::COLUMN_MAJOR) ($($arguments)*) $result);
    };
    ($function:ident $symbol:tt $naming:ident $p:ident { $docs:tt $arguments:tt $result:ident }) => {
        fortran_symbol!(@ $function $symbol $naming $p () $arguments $result);
    };
    (
        @ $function:ident [$prefix:literal $name:ident $suffix:literal] $naming:ident $p:ident
        $leading:tt ($($arg:ident: $kind:ident),*) $result:ident
    ) => {
        /// cbindgen:ignore
        #[unsafe(export_name = concat!($prefix, stringify!($name), $suffix))]
        pub unsafe extern "C-unwind" fn $function($($arg: fortran_type!($kind $p)),*) -> result_type!($result $p) {
            enter!(Fortran $naming $p $leading ($($arg),*))
        }
    };
}
