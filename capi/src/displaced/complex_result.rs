//! Where the caller of a complex dot wants its result: in registers, as gfortran has it, or through a hidden first
//! argument, as MKL's Intel interface has it.
//!
//! Plugins of both kinds can share a process, so the answer belongs to the call site.

use std::ffi::{CStr, c_void};
use std::mem::transmute;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use tileblas::{c32, c64};

use super::loader::{self, Definition};

const SLOTS: usize = 1024;
/// How many slots in a row may hold a site.
const WAYS: usize = 8;

/// The fingerprints of the sites seen so far, each with its answer in the lowest bit.
static SITES: [AtomicU64; SLOTS + WAYS] = [const { AtomicU64::new(0) }; SLOTS + WAYS];

/// A complex result.
pub trait Returned {
    /// A type with the same bytes, which is returned in the same registers.
    type Registers;

    fn in_registers(self) -> Self::Registers;
}

/// Left to itself, the compiler stores each part and then loads both, which stalls for as long as a short dot takes.
impl Returned for c32 {
    type Registers = f64;

    #[inline(always)]
    fn in_registers(self) -> f64 {
        f64::from_bits(u64::from(self.re.to_bits()) | u64::from(self.im.to_bits()) << 32)
    }
}

impl Returned for c64 {
    type Registers = Self;

    #[inline(always)]
    fn in_registers(self) -> Self {
        self
    }
}

/// A place from which a complex dot is called.
pub struct Site {
    name: &'static str,
    address: *const c_void,
    fingerprint: u64,
}

impl Site {
    /// `name` is a C string.
    ///
    /// # Safety
    /// `address` is the return address of a call that is under way.
    #[inline(always)]
    pub unsafe fn new(name: &'static str, address: *const c_void) -> Self {
        // The code tells a site from one that an unloaded plugin had at the same address.
        // SAFETY: this aligned word holds the last byte of the call instruction.
        let code = unsafe { address.map_addr(|address| (address - 1) & !7).cast::<u64>().read() };
        let mixed = (code ^ name.as_ptr().addr() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self { name, address, fingerprint: (mixed ^ address.addr() as u64) << 1 }
    }

    /// Whether its first slot says that it passes no hidden argument.
    #[inline(always)]
    pub fn is_known_plain(&self) -> bool {
        self.answer(&self.slots()[0]) == Some(false)
    }

    /// Whether it passes a hidden first argument.
    #[inline(always)]
    pub fn is_hidden(&self) -> bool {
        self.slots().iter().find_map(|slot| self.answer(slot)).unwrap_or_else(|| self.learn())
    }

    #[inline(always)]
    fn slots(&self) -> &'static [AtomicU64] {
        &SITES[self.address.addr() % SLOTS..][..WAYS]
    }

    #[inline(always)]
    fn answer(&self, slot: &AtomicU64) -> Option<bool> {
        let rest = slot.load(Relaxed) ^ self.fingerprint;
        (rest <= 1).then_some(rest == 1)
    }

    #[cold]
    fn learn(&self) -> bool {
        let hidden = super::inquire(|| {
            let name = CStr::from_bytes_with_nul(self.name.as_bytes()).expect("the name ends with a zero");
            // A site without a BLAS of its own belongs to the caller of a function that jumped to us.
            loader::we_interpose()
                && match loader::next(name).or_else(|| loader::seen_from(self.address, name)) {
                    Some(dot) => takes_hidden_argument(dot),
                    None => {
                        let dots = loader::seen_from_anywhere(name);
                        !dots.is_empty() && dots.into_iter().all(takes_hidden_argument)
                    }
                }
        });
        let slots = self.slots();
        let slot = slots.iter().find(|slot| slot.load(Relaxed) == 0).unwrap_or(&slots[0]);
        hidden.inspect(|&hidden| slot.store(self.fingerprint | u64::from(hidden), Relaxed)).unwrap_or(false)
    }
}

/// Whether a dot writes to its first argument. Either convention finds a length that is not positive.
fn takes_hidden_argument(dot: Definition) -> bool {
    // SAFETY: every argument is readable in both conventions, and the first has room for a result.
    let dot = unsafe { transmute::<Definition, extern "C" fn(&mut [i64; 2], &i64, &i64, &i64, &i64, &i64)>(dot) };
    let mut first = [-1; 2];
    dot(&mut first, &0, &0, &0, &0, &0);
    first[0] != -1
}
