//! The standard names of geadd, to which OpenBLAS 0.3.34 gives two more arguments than 0.3.21 does: a transpose for
//! each matrix. A program that was built on that signature has its calls passed on to its own BLAS.
//!
//! On x86-64 and AArch64 a function may be given more arguments than it takes, and floating-point ones have registers
//! of their own. So one signature relays them all.

use std::ffi::{CStr, c_void};
use std::mem::transmute;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64};

use super::loader::{self, Definition};
use crate::arguments::IntSlot;
use crate::options::{Choice, Trans};

const UNKNOWN: u64 = 0;
const FOREVER: u64 = u64::MAX;

/// The definition of one name that takes the transposes, if the process has one.
struct Rival {
    name: &'static CStr,
    definition: AtomicPtr<c_void>,
    /// One of the above, or the count of loads for which the answer holds.
    valid: AtomicU64,
}

impl Rival {
    const fn new(name: &'static CStr) -> Self {
        Self { name, definition: AtomicPtr::new(null_mut()), valid: AtomicU64::new(UNKNOWN) }
    }

    fn get(&self) -> Option<Definition> {
        let valid = self.valid.load(Acquire);
        if valid == UNKNOWN || (valid != FOREVER && loader::loads().is_some_and(|loads| loads != valid)) {
            let (definition, valid) = super::inquire(|| self.find())?;
            self.definition.store(definition.map_or(null_mut(), Definition::as_ptr), Relaxed);
            self.valid.store(valid, Release);
        }
        Definition::new(self.definition.load(Relaxed))
    }

    fn find(&self) -> (Option<Definition>, u64) {
        if !loader::we_interpose() {
            return (None, FOREVER);
        }
        if let Some(probe) = loader::next(c"sgeadd_") {
            return (loader::next(self.name).filter(|_| takes_transposes(probe)), FOREVER);
        }
        let loads = loader::loads().unwrap_or(FOREVER);
        let probe = loader::seen_from_anywhere(c"sgeadd_").into_iter().find(|&probe| takes_transposes(probe));
        (probe.and_then(|probe| loader::seen_from(probe.as_ptr(), self.name)), loads)
    }
}

/// Whether an `sgeadd_` heeds a request to transpose A.
fn takes_transposes(sgeadd: Definition) -> bool {
    type Sgeadd = extern "C" fn(&i64, &i64, &f32, &[f32; 4], &i64, &f32, &mut [f32; 4], &i64, &u8, &u8, usize, usize);
    // SAFETY: the arguments are valid in either signature, with integers of either width.
    let sgeadd = unsafe { transmute::<Definition, Sgeadd>(sgeadd) };
    let mut c = [0.0; 4];
    sgeadd(&2, &2, &1.0, &[1.0, 2.0, 3.0, 4.0], &2, &0.0, &mut c, &2, &b'T', &b'N', 1, 1);
    c[1] == 3.0
}

/// Whether an argument could be a `CBLAS_TRANSPOSE`.
fn is_transpose(word: usize) -> bool {
    ((word as i32).wrapping_sub(Trans::FIRST) as usize) < Trans::VALUES.len()
}

macro_rules! relays {
    ($($p:ident $routine:ident: $c:ident $c_name:literal, $fortran:ident $fortran_name:literal;)*) => {$(
        relays!(@ $c $c_name, crate::copies::geadd::$routine::cblas, |w1, w2| is_transpose(w1) && is_transpose(w2));
        relays!(@ $fortran $fortran_name, crate::copies::geadd::$routine::fortran, |_, _| true);

        /// What the header says of the relay.
        #[expect(dead_code)]
        pub mod $routine {
            use super::IntSlot;

            unsafe extern "C" {
                pub fn $c(
                    layout: c_type!(Layout $p ()), rows: IntSlot, cols: IntSlot,
                    alpha: c_type!(Scalar $p ()), a: c_type!(In $p ()), lda: IntSlot,
                    beta: c_type!(Scalar $p ()), c: c_type!(Out $p ()), ldc: IntSlot,
                );
            }
        }
    )*};
    (@ $symbol:ident $name:literal, $ours:path, $may_differ:expr) => {
        relays!(@ $symbol $name, $ours, $may_differ, w1 w2: w0 w1 w2 w3 w4 w5 w6 w7 w8 w9 w10 w11);
    };
    (@ $symbol:ident $name:literal, $ours:path, $may_differ:expr, $second:ident $third:ident: $($word:ident)*) => {
        /// cbindgen:ignore
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $symbol($($word: usize,)* x: f64, y: f64) {
            type Any = unsafe extern "C-unwind" fn($($word: usize,)* x: f64, y: f64);
            static RIVAL: Rival = Rival::new($name);
            let rival = if $may_differ($second, $third) { RIVAL.get() } else { None };
            let target = rival.map_or($ours as *mut c_void, Definition::as_ptr);
            // SAFETY: the target finds the caller's arguments where the caller put them.
            unsafe { transmute::<*mut c_void, Any>(target)($($word,)* x, y) }
        }
    };
}

relays! {
    s sgeadd: cblas_sgeadd c"cblas_sgeadd", sgeadd_ c"sgeadd_";
    d dgeadd: cblas_dgeadd c"cblas_dgeadd", dgeadd_ c"dgeadd_";
    c cgeadd: cblas_cgeadd c"cblas_cgeadd", cgeadd_ c"cgeadd_";
    z zgeadd: cblas_zgeadd c"cblas_zgeadd", zgeadd_ c"zgeadd_";
}
