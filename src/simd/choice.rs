//! Which instruction set runs, and the way into it.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::Vector;
use super::portable::Portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};
use crate::matrix::Real;
use crate::settings::{self, Isa};

/// An [`Isa`] that the CPU has, or `UNCHOSEN`.
static CHOSEN: AtomicU8 = AtomicU8::new(UNCHOSEN);
const UNCHOSEN: u8 = 3;
const ALL: [Isa; 3] = [Isa::Portable, Isa::Avx2, Isa::Avx512];

/// A computation on lanes of `R` that is written once for every instruction set.
pub trait Kernel<R: Real> {
    /// What it returns.
    type Output;
    /// Computes with vectors of type `V`. Must be `#[inline(always)]`.
    fn run<V: Vector<Elem = R>>(self) -> Self::Output;
}

/// Runs `kernel` on the instruction set in use.
#[inline(always)]
pub fn dispatch<R: Real, K: Kernel<R>>(kernel: K) -> K::Output {
    match isa() {
        #[cfg(target_arch = "x86_64")]
        Isa::Avx512 => enter::<avx512::Avx512<R>, K>(kernel),
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2 => enter::<avx2::Avx2<R>, K>(kernel),
        _ => enter::<Portable<R>, K>(kernel),
    }
}

/// Runs `kernel` for the instruction set in use without enabling it: to look up constants, not to compute.
#[inline(always)]
pub fn look_up<R: Real, K: Kernel<R>>(kernel: K) -> K::Output {
    match isa() {
        #[cfg(target_arch = "x86_64")]
        Isa::Avx512 => kernel.run::<avx512::Avx512<R>>(),
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2 => kernel.run::<avx2::Avx2<R>>(),
        _ => kernel.run::<Portable<R>>(),
    }
}

#[inline(always)]
fn enter<V: Vector, K: Kernel<V::Elem>>(kernel: K) -> K::Output {
    V::outlined(
        #[inline(always)]
        move || kernel.run::<V>(),
    )
}

/// The instruction set in use: the widest that the CPU has and `TILEBLAS_ISA` allows.
#[inline(always)]
pub fn isa() -> Isa {
    ALL.get(usize::from(CHOSEN.load(Relaxed))).copied().unwrap_or_else(choose)
}

/// The instruction set in use as a number, or 3 until [`isa`] has been called.
#[inline(always)]
pub fn slot() -> usize {
    usize::from(CHOSEN.load(Relaxed) & UNCHOSEN)
}

#[cold]
fn choose() -> Isa {
    let isa = widest_allowed();
    // Only `for_each_isa` can have chosen otherwise, and its choice stands.
    let _ = CHOSEN.compare_exchange(UNCHOSEN, isa as u8, Relaxed, Relaxed);
    isa
}

fn widest_allowed() -> Isa {
    let present = match () {
        #[cfg(target_arch = "x86_64")]
        () if avx512::is_available() => Isa::Avx512,
        #[cfg(target_arch = "x86_64")]
        () if avx2::is_available() => Isa::Avx2,
        () => Isa::Portable,
    };
    settings::get().isa.map_or(present, |cap| cap.min(present))
}

/// For tests: calls `test` with the name of each allowed instruction set, while the whole process uses that one.
///
/// Calls of this function wait for each other, and must not nest.
pub fn for_each_isa(mut test: impl FnMut(&'static str)) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    for (isa, name) in ALL.into_iter().zip(["portable", "avx2", "avx512"]) {
        if isa <= widest_allowed() {
            CHOSEN.store(isa as u8, Relaxed);
            test(name);
        }
    }
}
