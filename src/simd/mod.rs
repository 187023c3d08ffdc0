//! A thin vocabulary of vector operations, and the choice of instruction set at run time.
//!
//! A kernel is generic over [`Vector`] and is entered through [`dispatch`] or [`entries`]. Only this module names
//! the vector types, so code that is given one runs on a CPU that has it, and arithmetic on it is safe.
//!
//! Only those two and the `outlined` functions enable target features. Whatever they call, closures included, must be
//! `#[inline(always)]`, or each vector operation in it becomes a function call.

#[cfg(target_arch = "x86_64")]
pub mod amx;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod choice;
pub mod entries;
mod portable;
#[cfg(test)]
mod tests;
mod vector;
pub mod words;

pub use choice::{Kernel, dispatch, for_each_isa, isa, look_up};
pub use vector::{MAX_LANES, Vector};

/// Marks a closure `#[inline(always)]`, which stable Rust allows only on a function's argument.
macro_rules! inlined {
    ($($closure:tt)*) => {
        std::convert::identity(#[inline(always)] $($closure)*)
    };
}

pub(crate) use inlined;

/// Runs `body` as a function of its own, with the instruction set of the vector type enabled.
macro_rules! vectorised {
    ($vector:ident, $body:expr) => {
        $vector::outlined(
            #[inline(always)]
            move || $body,
        )
    };
}

pub(crate) use vectorised;

/// `value`, of which the compiler then knows nothing.
///
/// Addresses that grow quadratically, as a packed triangle's do, otherwise become dozens of induction variables,
/// whose setup costs more than a small call.
#[inline(always)]
pub fn opaque(value: isize) -> isize {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    // SAFETY: there is no instruction.
    let value = unsafe {
        let mut hidden = value;
        std::arch::asm!("/* {0} */", inout(reg) hidden, options(pure, nomem, nostack, preserves_flags));
        hidden
    };
    value
}

/// The bytes of a cache line.
pub const LINE: usize = 64;

/// Asks for the cache line at `address`, which need not be mapped, to be brought into L1.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}

/// As [`prefetch`], into L2.
#[inline(always)]
pub fn prefetch_l2<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    let _ = address;
}

/// Copies bytes, and writes their whole cache lines past the caches, after a call of `before` with the place of each.
/// That spares the memory a read of what is overwritten. The thread must [fence](fence_streaming) afterwards.
///
/// # Safety
/// The bytes must be readable at `from` and writable at `to`, without overlap.
#[inline(always)]
pub unsafe fn stream<V: Vector>(from: *const u8, to: *mut u8, bytes: usize, mut before: impl FnMut(usize)) {
    let (head, width) = (to.align_offset(LINE).min(bytes), V::LANES * size_of::<V::Elem>());
    let body = head..head + (bytes - head) / LINE * LINE;
    // SAFETY: the caller's promise. The body's target is aligned, and a vector's lanes lie in order from its start.
    unsafe {
        from.copy_to_nonoverlapping(to, head);
        for at in body.clone().step_by(LINE) {
            before(at);
            for at in (at..at + LINE).step_by(width) {
                let mut vector = V::zero();
                from.add(at).copy_to_nonoverlapping((&raw mut vector).cast(), width);
                vector.store_streaming(to.add(at).cast());
            }
        }
        from.add(body.end).copy_to_nonoverlapping(to.add(body.end), bytes - body.end);
    }
}

/// Orders this thread's [streaming stores](Vector::store_streaming) before its later stores.
#[inline(always)]
pub fn fence_streaming() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE.
    unsafe {
        std::arch::x86_64::_mm_sfence();
    }
}

/// As [`prefetch`], and takes the line from any other core, ready to be written.
#[inline(always)]
pub fn prefetch_to_write<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and the x86-64 processors that lack this one ignore it.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) address, options(nostack, preserves_flags, readonly));
    }
    let _ = address;
}
