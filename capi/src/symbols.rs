//! The exported symbols: which names each interface gives a routine, and how they take and return values.
//!
//! Each macro gets the routine's name and precision, and its signature as `{ [documentation] (arguments) result }`.

/// Exports one precision of a routine under the names of an interface. The header declares only those of CBLAS.
macro_rules! export {
    (cblas $name:ident $p:ident $signature:tt) => {
        c_symbol!(cblas ["cblas_" $name ""] Plain $p $signature);
        c_symbol!(cblas_64 ["cblas_" $name "_64"] Suffixed $p $signature []);
    };
    (fortran $name:ident $p:ident $signature:tt) => {
        fortran_symbol!(fortran ["" $name "_"] Plain $p $signature);
        fortran_symbol!(fortran_64 ["" $name "_64_"] Suffixed $p $signature);
    };

    // Stream calls, which return a status, and so store a function's result through a last argument.
    (cuda $name:ident $p:ident { $docs:tt $arguments:tt Call }) => {
        cuda_symbol!("cblas_" $name $p $arguments () |stream, call| call.enqueue(stream));
    };
    (cuda $name:ident $p:ident { $docs:tt $arguments:tt Nothing }) => {
        cuda_symbol!("cblas_" $name $p $arguments () |stream, queued| queued);
    };
    (cuda $name:ident $p:ident { $docs:tt $arguments:tt Scalar }) => {
        cuda_symbol!("cblas_" $name $p $arguments (result: c_type!(Out $p ())) |stream, queued| queued);
    };
    (cuda $name:ident $p:ident { $docs:tt $arguments:tt $result:ident }) => {
        cuda_symbol!("cblas_" $name $p $arguments (result: *mut result_type!($result $p)) |stream, queued| queued);
    };

    // Routines that no other BLAS has, whose integers are therefore always `int`.
    (own $name:ident $p:ident { [$($doc:literal)*] ($($arg:ident: $kind:ident),*) $result:ident }) => {
        $(#[doc = $doc])*
        #[unsafe(export_name = concat!("tileblas_", stringify!($name)))]
        pub unsafe extern "C-unwind" fn own(
            $($arg: c_type!($kind $p c_int_type!(Plain))),*
        ) -> result_type!($result $p) {
            enter!(@ run_shared C Plain $p () ($($arg),*) crate::arguments::Width::Narrow)
        }
    };
    (own_cuda $name:ident $p:ident { $docs:tt $arguments:tt Nothing }) => {
        cuda_symbol!("tileblas_" $name $p $arguments () |stream, queued| queued);
    };

    // Functions as subroutines, which store their result through a last argument.
    (cblas_sub $name:ident $p:ident $signature:tt) => {
        c_symbol!(sub cblas ["cblas_" $name "_sub"] Plain $p $signature);
        c_symbol!(sub cblas_64 ["cblas_" $name "_sub_64"] Suffixed $p $signature []);
    };
    (fortran_sub $name:ident $p:ident $signature:tt) => {
        fortran_symbol!(sub fortran_sub ["" $name "sub_"] Plain $p $signature);
        fortran_symbol!(sub fortran_sub_64 ["" $name "sub_64_"] Suffixed $p $signature);
    };

    // A complex dot, of which Fortran compilers disagree.
    (fortran_dot $name:ident $p:ident $signature:tt) => {
        #[cfg(not(target_arch = "x86_64"))]
        export!(fortran $name $p $signature);
        #[cfg(target_arch = "x86_64")]
        either_convention!(fortran $name "_" Plain $p);
        #[cfg(target_arch = "x86_64")]
        either_convention!(fortran_64 $name "_64_" Suffixed $p);
    };

    // A routine whose standard names are relays, which `displaced/geadd.rs` explains.
    (relayed $name:ident $p:ident $signature:tt) => {
        c_symbol!(cblas ["tileblas_" $name ""] Plain $p $signature);
        c_symbol!(cblas_64 ["cblas_" $name "_64"] Suffixed $p $signature []);
        fortran_symbol!(fortran ["tileblas_" $name "_"] Plain $p $signature);
        fortran_symbol!(fortran_64 ["" $name "_64_"] Suffixed $p $signature);
    };

    // The names that wheels call.
    (numpy $name:ident $p:ident $signature:tt) => {
        c_symbol!(numpy1 ["cblas_" $name "64_"] Suffixed $p $signature ["cbindgen:ignore"]);
        c_symbol!(numpy2 ["scipy_cblas_" $name "64_"] Suffixed $p $signature ["cbindgen:ignore"]);
    };
    (numpy_sub $name:ident $p:ident $signature:tt) => {
        c_symbol!(sub numpy1 ["cblas_" $name "_sub64_"] Suffixed $p $signature ["cbindgen:ignore"]);
        c_symbol!(sub numpy2 ["scipy_cblas_" $name "_sub64_"] Suffixed $p $signature ["cbindgen:ignore"]);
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
///
/// The standard names have the routine inlined, and leave 64-bit callers to a function of their own: a call in the
/// middle would make every small call save its registers.
macro_rules! enter {
    ($language:ident Plain $p:ident $leading:tt ($($arg:ident: $type:ty),*) -> $output:ty) => {{
        #[cold]
        #[inline(never)]
        unsafe extern "C-unwind" fn of_any_width($($arg: $type),*) -> $output {
            enter!(@ run_shared $language Plain $p $leading ($($arg),*) crate::displaced::Naming::Plain.width())
        }
        if crate::displaced::is_known_narrow() {
            enter!(@ run $language Plain $p $leading ($($arg),*) crate::arguments::Width::Narrow)
        } else {
            // SAFETY: the caller follows the standard.
            unsafe { of_any_width($($arg),*) }
        }
    }};
    ($language:ident $naming:ident $p:ident $leading:tt ($($arg:ident $(: $type:ty)?),*) $(-> $output:ty)?) => {
        enter!(@ run_shared $language $naming $p $leading ($($arg),*) crate::displaced::Naming::$naming.width())
    };
    (@ $run:ident $language:ident $naming:ident $p:ident ($($leading:expr)?) ($($arg:ident),*) $width:expr) => {{
        use crate::arguments::Read;
        let width = $width;
        // SAFETY: the caller follows the standard.
        match unsafe { $run::<element!($p)>($($leading,)? $($arg.read_as(width)),*) } {
            Ok(value) => value,
            Err(refusal) => {
                ROUTINE.refuse(crate::handlers::Language::$language, crate::displaced::Naming::$naming, refusal);
                Default::default()
            }
        }
    }};
}

/// A symbol with C's arguments. A last list replaces the signature's documentation.
macro_rules! c_symbol {
    ($($words:ident)+ [$($symbol:tt)*] $naming:ident $p:ident { $docs:tt $($signature:tt)* } $new_docs:tt) => {
        c_symbol!($($words)+ [$($symbol)*] $naming $p { $new_docs $($signature)* });
    };
    (
        $function:ident [$prefix:literal $name:ident $suffix:literal] $naming:ident $p:ident
        { [$($doc:literal)*] ($($arg:ident: $kind:ident),*) $result:ident }
    ) => {
        $(#[doc = $doc])*
        #[unsafe(export_name = concat!($prefix, stringify!($name), $suffix))]
        pub unsafe extern "C-unwind" fn $function(
            $($arg: c_type!($kind $p c_int_type!($naming))),*
        ) -> result_type!($result $p) {
            c_result!($result enter!(
                C $naming $p () ($($arg: c_type!($kind $p c_int_type!($naming))),*) -> result_type!($result $p)
            ))
        }
    };
    (
        sub $function:ident [$prefix:literal $name:ident $suffix:literal] $naming:ident $p:ident
        { [$($doc:literal)*] ($($arg:ident: $kind:ident),*) Scalar }
    ) => {
        $(#[doc = $doc])*
        #[unsafe(export_name = concat!($prefix, stringify!($name), $suffix))]
        pub unsafe extern "C-unwind" fn $function(
            $($arg: c_type!($kind $p c_int_type!($naming)),)* result: c_type!(Out $p ())
        ) {
            let value = enter!(C $naming $p () ($($arg: c_type!($kind $p c_int_type!($naming))),*) -> element!($p));
            // SAFETY: the caller gives room for it.
            unsafe { result.cast::<element!($p)>().write(value) }
        }
    };
}

/// A symbol that queues a routine on a stream. The closure turns what the routine's body gives into the outcome.
macro_rules! cuda_symbol {
    (
        $prefix:literal $name:ident $p:ident ($($arg:ident: $kind:ident),*) ($($result:ident: $place:ty)?)
        |$stream:ident, $given:ident| $outcome:expr
    ) => {
        #[doc = concat!(" Queues ", $prefix, stringify!($name), " on a stream, for arrays in GPU memory. 0 is success")]
        #[unsafe(export_name = concat!("tileblas_cuda_", stringify!($name)))]
        pub unsafe extern "C" fn cuda(
            $stream: *mut std::ffi::c_void, $($arg: c_type!($kind $p crate::arguments::IntSlot),)* $($result: $place)?
        ) -> std::ffi::c_int {
            use crate::arguments::{Read, Width};
            // SAFETY: the caller follows the standard, and keeps the arrays until the stream has run the call.
            crate::status::status(unsafe {
                let queue = tileblas::Queue::new($stream, [$($result.cast(),)? std::ptr::null_mut()][0]);
                body::<element!($p), _>(queue, $($arg.read_as(Width::Narrow)),*).and_then(|$given| Ok($outcome?))
            })
        }
    };
}

/// CBLAS counts from 0.
#[rustfmt::skip]
macro_rules! c_result {
    (Index $index:expr) => { usize::saturating_sub($index, 1) };
    ($other:ident $value:expr) => { $value };
}

/// A symbol with Fortran's arguments, among which there is no layout.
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
            enter!(Fortran $naming $p $leading ($($arg: fortran_type!($kind $p)),*) -> result_type!($result $p))
        }
    };
    (
        sub $function:ident [$prefix:literal $name:ident $suffix:literal] $naming:ident $p:ident
        { $docs:tt ($($arg:ident: $kind:ident),*) $result:ident }
    ) => {
        /// cbindgen:ignore
        #[unsafe(export_name = concat!($prefix, stringify!($name), $suffix))]
        pub unsafe extern "C-unwind" fn $function(
            $($arg: fortran_type!($kind $p),)* result: *mut result_type!($result $p)
        ) {
            let value = enter!(Fortran $naming $p () ($($arg),*));
            // SAFETY: the caller gives room for it.
            unsafe { crate::arguments::Store::store(value, result, crate::displaced::Naming::$naming.width()) }
        }
    };
}

/// A complex dot that returns its result in the way that its caller expects.
#[cfg(target_arch = "x86_64")]
macro_rules! either_convention {
    ($module:ident $name:ident $suffix:literal $naming:ident $p:ident) => {
        /// cbindgen:ignore
        mod $module {
            use std::ffi::{c_int, c_void};

            use super::*;
            use crate::displaced::Naming;
            use crate::displaced::complex_result::{Returned, Site};

            /// Passes the return address on as a seventh argument.
            #[unsafe(naked)]
            #[unsafe(export_name = concat!(stringify!($name), $suffix))]
            unsafe extern "C" fn entry() {
                std::arch::naked_asm!(
                    ".cfi_startproc",
                    "push qword ptr [rsp]",
                    ".cfi_adjust_cfa_offset 8",
                    "call {dot}",
                    "pop rcx",
                    ".cfi_adjust_cfa_offset -8",
                    "ret",
                    ".cfi_endproc",
                    dot = sym dot,
                )
            }

            const NAME: &str = concat!(stringify!($name), $suffix, "\0");

            type Word = *mut c_void;
            type Output = <element!($p) as Returned>::Registers;

            /// Both ways out are jumps, so the usual one saves no registers here.
            unsafe extern "C" fn dot(a: Word, b: Word, c: Word, d: Word, e: Word, f: Word, site: Word) -> Output {
                // SAFETY: `entry` passed the return address, and the caller follows one of the conventions.
                unsafe {
                    match Site::new(NAME, site).is_known_plain() {
                        true => plain(a, b, c, d, e),
                        false => any(a, b, c, d, e, f, site),
                    }
                }
            }

            #[inline(never)]
            unsafe extern "C" fn plain(n: Word, x: Word, incx: Word, y: Word, incy: Word) -> Output {
                let [n, incx, incy] = [n, incx, incy].map(|integer| integer as *const c_int);
                let (x, y) = (x.cast_const(), y.cast_const());
                enter!(@ run Fortran $naming $p () (n, x, incx, y, incy) Naming::$naming.width()).in_registers()
            }

            #[inline(never)]
            unsafe extern "C" fn any(a: Word, b: Word, c: Word, d: Word, e: Word, f: Word, site: Word) -> Output {
                // SAFETY: as in `dot`. A hidden argument is room for the result.
                unsafe {
                    if !Site::new(NAME, site).is_hidden() {
                        return plain(a, b, c, d, e);
                    }
                    let value = plain(b, c, d, e, f);
                    a.cast::<Output>().write_unaligned(value);
                    value
                }
            }
        }
    };
}
