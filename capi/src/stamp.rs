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
/// fn module<Bound> [precision name, …](argument: Kind, …) -> Kind,
/// for [interface …] |target| { body }
/// ```
///
/// with the CBLAS arguments, the kinds of `kinds.rs` and the interfaces of `symbols.rs`. The body is generic in `T`,
/// and may use the caller's pointers as the BLAS standard describes them. One that names a target, as Levels 1 and 2
/// do, serves the CPU and CUDA streams alike.
macro_rules! routines {
    ($(
        $(#[doc = $doc:literal])*
        fn $module:ident<$bound:ident> $names:tt ($($arg:ident: $kind:ident),* $(,)?) -> $result:ident,
        for $interfaces:tt $(|$on:ident|)? $body:block
    )*) => {$(
        pub mod $module {
            use super::*;

            const ARGUMENTS: &[&str] = &[$(stringify!($arg)),*];

            #[inline(always)]
            #[allow(unused_unsafe, clippy::redundant_locals)]
            unsafe fn body<T: $bound, B: tileblas::Target>(
                _target: B, $($arg: read_type!($kind)),*
            ) -> Result<routines!(@given $result $($on)?), crate::arguments::Refusal> {
                $(let $on = tileblas::On(_target);)?
                $(let $arg = checked!($kind $arg);)*
                // SAFETY: the caller's pointers are what the standard says they are.
                Ok(unsafe { $body })
            }

            #[inline(always)]
            unsafe fn run<T: $bound>(
                $($arg: read_type!($kind)),*
            ) -> Result<routines!(@output $result), crate::arguments::Refusal> {
                crate::stamp::abort_on_panic(
                    #[inline(always)]
                    // SAFETY: the caller's promise.
                    || routines!(@finish $result unsafe { body::<T, _>(tileblas::Cpu, $($arg),*) }),
                )
            }

            /// One copy for each precision serves the names that are called less, or from slower callers.
            #[inline(never)]
            unsafe fn run_shared<T: $bound>(
                $($arg: read_type!($kind)),*
            ) -> Result<routines!(@output $result), crate::arguments::Refusal> {
                // SAFETY: the caller's promise.
                unsafe { run::<T>($($arg),*) }
            }

            routines!(@precisions $names $interfaces { [$($doc)*] ($($arg: $kind),*) $result });
        }
    )*};

    (@given $result:ident $on:ident) => { B::Out<routines!(@given $result)> };
    (@given Index) => { Option<usize> };
    (@given $result:ident) => { result_type!($result) };
    (@finish Index $index:expr) => { Ok($index?.map_or(0, |index| index + 1)) };
    (@finish Call $call:expr) => { Ok($call?.run()?) };
    (@finish $other:ident $result:expr) => { $result };
    (@output Call) => { () };
    (@output $other:ident) => { result_type!($other) };

    (@name [own $($others:ident)*] $name:ident) => { concat!("tileblas_", stringify!($name)) };
    (@name $interfaces:tt $name:ident) => { stringify!($name) };

    (@precisions [$($p:ident $name:ident),*] $interfaces:tt $signature:tt) => {$(
        pub mod $name {
            use super::*;

            static ROUTINE: crate::handlers::Routine =
                crate::handlers::Routine { name: routines!(@name $interfaces $name), arguments: ARGUMENTS };

            routines!(@interfaces $interfaces $name $p $signature);
        }
    )*};
    (@interfaces [$($interface:ident)*] $name:ident $p:ident $signature:tt) => {
        $(export!($interface $name $p $signature);)*
    };
}
