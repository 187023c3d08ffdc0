//! What the plans know of the processor besides its vectors.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use once_cell::race::OnceBool;

use crate::matrix::Precision;
use crate::settings::Isa;
use crate::simd;

/// The bytes of a core's second-level cache, within the range for which the plans make sense.
#[inline]
pub fn l2_bytes() -> usize {
    static BYTES: AtomicUsize = AtomicUsize::new(0);
    if BYTES.load(Relaxed) == 0 {
        // SAFETY: it has no preconditions. Where the size is unknown it gives 0 or -1.
        let reported = unsafe { libc::sysconf(libc::_SC_LEVEL2_CACHE_SIZE) };
        BYTES.store(if reported > 0 { (reported as usize).clamp(256 << 10, 2 << 20) } else { 512 << 10 }, Relaxed);
    }
    BYTES.load(Relaxed)
}

/// Whether the processor is AMD's. The answer is kept, since in a virtual machine it takes microseconds.
pub fn is_amd() -> bool {
    static IS_AMD: OnceBool = OnceBool::new();
    IS_AMD.get_or_init(|| {
        #[cfg(target_arch = "x86_64")]
        #[allow(unused_unsafe, reason = "older compilers need it")]
        // SAFETY: every x86-64 has the instruction. Its vendor is "AuthenticAMD".
        return unsafe { std::arch::x86_64::__cpuid(0) }.ebx.to_le_bytes() == *b"Auth";
        #[cfg(not(target_arch = "x86_64"))]
        false
    })
}

/// Roughly how many real operations a second one core does in a large product, at a typical server's clock.
pub fn peak_flops(precision: Precision) -> f64 {
    const HERTZ: f64 = 2.6e9;
    let doubles_per_cycle = match simd::isa() {
        Isa::Avx512 => 32.0,
        Isa::Avx2 => 16.0,
        Isa::Portable => 4.0,
    };
    HERTZ * doubles_per_cycle * if precision.is_double() { 1.0 } else { 2.0 }
}
