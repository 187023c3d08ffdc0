//! Carries a caller's rounding and flush-to-zero modes to a worker, and the worker's exception flags back.

pub use arch::{Modes, raise};

#[cfg(target_arch = "x86_64")]
mod arch {
    use std::arch::asm;

    /// The exception flags of MXCSR.
    const FLAGS: u32 = 0x3f;

    /// A thread's floating-point modes.
    pub struct Modes(u32);

    impl Modes {
        pub fn current() -> Self {
            Self(read() & !FLAGS)
        }

        /// Adopts the modes, and returns the flags that `body` raises.
        pub fn run(&self, body: &dyn Fn()) -> u32 {
            write(self.0);
            body();
            read() & FLAGS
        }
    }

    /// Sets flags that [`Modes::run`] returned.
    pub fn raise(flags: u32) {
        if flags & !read() != 0 {
            write(read() | flags);
        }
    }

    fn read() -> u32 {
        let mut mxcsr = 0;
        // SAFETY: it writes the four bytes of `mxcsr`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mxcsr, options(nostack)) };
        mxcsr
    }

    fn write(mxcsr: u32) {
        // SAFETY: the modes are ones under which the program already calls us.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const mxcsr, options(nostack, readonly)) };
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod arch {
    /// A thread's floating-point modes: room for any `fenv_t`.
    #[repr(C, align(16))]
    pub struct Modes([u8; 64]);

    /// The C library masks this down to `FE_ALL_EXCEPT`.
    const EVERY_FLAG: i32 = -1;

    unsafe extern "C" {
        safe fn fegetenv(modes: &mut Modes) -> i32;
        safe fn fesetenv(modes: &Modes) -> i32;
        safe fn feclearexcept(flags: i32) -> i32;
        safe fn fetestexcept(flags: i32) -> i32;
        safe fn feraiseexcept(flags: i32) -> i32;
    }

    impl Modes {
        pub fn current() -> Self {
            let mut modes = Self([0; 64]);
            fegetenv(&mut modes);
            modes
        }

        /// Adopts the modes, and returns the flags that `body` raises.
        pub fn run(&self, body: &dyn Fn()) -> u32 {
            fesetenv(self);
            feclearexcept(EVERY_FLAG);
            body();
            fetestexcept(EVERY_FLAG) as u32
        }
    }

    /// Sets flags that [`Modes::run`] returned.
    pub fn raise(flags: u32) {
        feraiseexcept(flags as i32);
    }
}
