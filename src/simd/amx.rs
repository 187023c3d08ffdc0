//! AMX: eight registers that each hold a tile of 16 × 16 words, and the permission to use them.

use std::arch::asm;
use std::arch::x86_64::__cpuid_count;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::settings::{self, Isa};

/// The rows of a tile, and the words in each.
pub const SIDE: usize = 16;

/// One thread's tile registers, which are named by number. Rows lie `pitch` bytes apart in memory.
pub trait Tiles {
    /// # Safety
    /// The process must be [permitted](is_permitted) to use them, and the thread must not have them already.
    unsafe fn take() -> Self;

    fn zero<const TILE: usize>(&mut self);

    /// With `ONCE`, the rows do not displace others from L1.
    ///
    /// # Safety
    /// The rows must be readable.
    unsafe fn load<const TILE: usize, const ONCE: bool>(&mut self, source: *const f32, pitch: usize);

    /// # Safety
    /// The rows must be writable.
    unsafe fn store<const TILE: usize>(&mut self, target: *mut f32, pitch: usize);

    /// `SUMS[i][j] += Σₚ LEFT[i][p] · RIGHT[p][j]`, where a product of words is the dot product of two pairs of `bf16`.
    /// It always rounds to nearest, takes what is subnormal as zero, and raises no flag.
    fn dot_add<const SUMS: usize, const LEFT: usize, const RIGHT: usize>(&mut self);
}

const UNKNOWN: u8 = 0;
const ABSENT: u8 = 1;
const PRESENT: u8 = 2;
const PERMITTED: u8 = 3;
/// Racing threads all find the same, so there is no lock for a `fork` to strand. A child inherits the permission.
static STATE: AtomicU8 = AtomicU8::new(UNKNOWN);

/// Whether the CPU has AMX for `bf16`, the settings allow it, and Linux has not refused it.
pub fn is_offered() -> bool {
    const BF16_AND_TILES: u32 = 1 << 22 | 1 << 24;
    if super::isa() != Isa::Avx512 {
        return false;
    }
    if STATE.load(Relaxed) == UNKNOWN {
        #[allow(unused_unsafe, reason = "older compilers need it")]
        // SAFETY: a CPU with AVX-512 has this leaf.
        let features = unsafe { __cpuid_count(7, 0) }.edx;
        let is_present = features & BF16_AND_TILES == BF16_AND_TILES && settings::get().isa.is_none();
        let _ = STATE.compare_exchange(UNKNOWN, if is_present { PRESENT } else { ABSENT }, Relaxed, Relaxed);
    }
    STATE.load(Relaxed) != ABSENT
}

/// Asks Linux, the first time. It refuses if it is too old, or if a signal stack could not hold the registers.
pub fn is_permitted() -> bool {
    const ARCH_REQ_XCOMP_PERM: libc::c_long = 0x1023;
    const XFEATURE_XTILEDATA: libc::c_long = 18;
    if !is_offered() {
        return false;
    }
    if STATE.load(Relaxed) == PRESENT {
        // SAFETY: the request touches no memory.
        let request = || unsafe { libc::syscall(libc::SYS_arch_prctl, ARCH_REQ_XCOMP_PERM, XFEATURE_XTILEDATA) };
        let is_granted = crate::process::keeping_errno(request) == 0;
        STATE.store(if is_granted { PERMITTED } else { ABSENT }, Relaxed);
    }
    STATE.load(Relaxed) == PERMITTED
}

/// The real registers. The compiler never uses them, and keeps these instructions in order.
pub struct Amx(std::marker::PhantomData<*const ()>);

impl Tiles for Amx {
    #[inline(always)]
    unsafe fn take() -> Self {
        #[repr(C, align(64))]
        struct Configuration {
            palette: u8,
            reserved: [u8; 15],
            row_bytes: [[u16; 8]; 2],
            rows: [[u8; 8]; 2],
        }
        static WHOLE_TILES: Configuration = Configuration {
            palette: 1,
            reserved: [0; 15],
            row_bytes: [[4 * SIDE as u16; 8], [0; 8]],
            rows: [[SIDE as u8; 8], [0; 8]],
        };
        // SAFETY: the caller's promise.
        unsafe { asm!("ldtilecfg [{}]", in(reg) &raw const WHOLE_TILES, options(nostack, readonly, preserves_flags)) };
        Self(std::marker::PhantomData)
    }

    #[inline(always)]
    fn zero<const TILE: usize>(&mut self) {
        // SAFETY: the registers are configured.
        unsafe { asm!("tilezero tmm{}", const TILE, options(nostack, nomem, preserves_flags)) };
    }

    #[inline(always)]
    unsafe fn load<const TILE: usize, const ONCE: bool>(&mut self, source: *const f32, pitch: usize) {
        macro_rules! load {
            ($code:literal) => {
                asm!($code, const TILE, in(reg) source, in(reg) pitch, options(nostack, readonly, preserves_flags))
            };
        }
        // SAFETY: the caller's promise.
        unsafe { if ONCE { load!("tileloaddt1 tmm{}, [{} + {}*1]") } else { load!("tileloadd tmm{}, [{} + {}*1]") } }
    }

    #[inline(always)]
    unsafe fn store<const TILE: usize>(&mut self, target: *mut f32, pitch: usize) {
        // SAFETY: the caller's promise.
        unsafe {
            asm!("tilestored [{} + {}*1], tmm{}", in(reg) target, in(reg) pitch, const TILE,
                 options(nostack, preserves_flags));
        }
    }

    #[inline(always)]
    fn dot_add<const SUMS: usize, const LEFT: usize, const RIGHT: usize>(&mut self) {
        const { assert!(SUMS != LEFT && SUMS != RIGHT && LEFT != RIGHT) };
        // SAFETY: the registers are configured, and distinct.
        unsafe {
            asm!("tdpbf16ps tmm{}, tmm{}, tmm{}", const SUMS, const LEFT, const RIGHT,
                 options(nostack, nomem, preserves_flags));
        }
    }
}

impl Drop for Amx {
    /// Linux then need not save them at each switch of threads.
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: nothing else on this thread has them.
        unsafe { asm!("tilerelease", options(nostack, nomem, preserves_flags)) };
    }
}
