//! Loading the driver, and staying out of its way at `fork` and at exit.

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::time::{Duration, Instant};

use cudarc::driver::sys::{self, CUresult, CUstreamCaptureMode};

use super::kernels;
use crate::gpu::error::{GpuError, check};
use crate::threads;

/// CUDA 12.0 has every function that is called here. cudarc would panic on a missing one.
const OLDEST_DRIVER: i32 = 12000;

/// The process that first reached for the driver.
static OWNER: AtomicU32 = AtomicU32::new(0);
static EXITING: AtomicBool = AtomicBool::new(false);
/// Our threads that may be inside the driver.
static VISITORS: AtomicUsize = AtomicUsize::new(0);

/// Makes a driver call whose first argument receives its result.
///
/// # Safety
/// `call` must initialise its argument whenever it succeeds.
pub unsafe fn fetch<T>(call: impl FnOnce(*mut T) -> CUresult) -> Result<T, GpuError> {
    let mut value = MaybeUninit::uninit();
    check(call(value.as_mut_ptr()))?;
    // SAFETY: the caller's promise.
    Ok(unsafe { value.assume_init() })
}

/// Bars children forked from now on from the GPU, and makes `exit` wait for our threads to leave the driver.
pub fn claim_process() {
    if OWNER.load(Relaxed) == 0 && OWNER.compare_exchange(0, std::process::id(), SeqCst, SeqCst).is_ok() {
        leave_before_exit();
    }
}

/// Whether an ancestor had reached for the driver. Its locks and its context are then not ours to touch.
pub fn is_forked() -> bool {
    let owner = OWNER.load(Relaxed);
    owner != 0 && owner != std::process::id()
}

fn leave_before_exit() {
    extern "C" fn drain() {
        if !is_forked() {
            EXITING.store(true, SeqCst);
            // A signal handler may be exiting from inside one of our own calls.
            let deadline = Instant::now() + Duration::from_secs(5);
            threads::wait_until(|| VISITORS.load(SeqCst) == 0 || Instant::now() > deadline);
        }
    }
    // SAFETY: the handler may run at any time, and the library is never unloaded.
    unsafe { libc::atexit(drain) };
}

/// Fails once the process has begun to exit, so that a long call lets go of the driver.
pub fn still_running() -> Result<(), GpuError> {
    if EXITING.load(SeqCst) { Err(GpuError::Exiting) } else { Ok(()) }
}

/// Permission to call the driver, which is initialised and is not unloaded meanwhile.
///
/// The thread's capture mode is relaxed for as long, so that our calls spoil no graph that the program is capturing.
/// Visits nest, and the inner ones cost next to nothing.
pub struct Visit(PhantomData<*const ()>);

thread_local! {
    /// How many visits this thread holds, and the capture mode to go back to after the last.
    static HELD: Cell<(usize, Option<CUstreamCaptureMode>)> = const { Cell::new((0, None)) };
}

impl Visit {
    pub fn begin() -> Result<Self, GpuError> {
        static INITIALISED: OnceLock<Result<(), GpuError>> = OnceLock::new();
        let (depth, capture_mode) = HELD.get();
        if depth == 0 {
            claim_process();
            if is_forked() {
                return Err(GpuError::Forked);
            }
            VISITORS.fetch_add(1, SeqCst);
        }
        HELD.set((depth + 1, capture_mode));
        let visit = Self(PhantomData);
        still_running()?;
        if depth == 0 {
            (*INITIALISED.get_or_init(initialise))?;
            let mut mode = CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
            // SAFETY: the driver is initialised.
            HELD.set((1, check(unsafe { sys::cuThreadExchangeStreamCaptureMode(&mut mode) }).ok().map(|()| mode)));
        }
        Ok(visit)
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let (depth, capture_mode) = HELD.get();
        if depth > 1 {
            return HELD.set((depth - 1, capture_mode));
        }
        HELD.set((0, None));
        if let Some(mut mode) = capture_mode {
            // SAFETY: the driver is still there.
            unsafe { sys::cuThreadExchangeStreamCaptureMode(&mut mode) };
        }
        VISITORS.fetch_sub(1, SeqCst);
    }
}

/// Whether there are kernels and a driver. It takes a millisecond or two, and starts nothing.
pub fn is_installed() -> Result<(), GpuError> {
    kernels::are_built()?;
    // SAFETY: the driver may be loaded and unloaded at any time.
    if unsafe { sys::is_culib_present() } { Ok(()) } else { Err(GpuError::NoDriver) }
}

fn initialise() -> Result<(), GpuError> {
    is_installed()?;
    // SAFETY: each function is called only once it is known to exist.
    unsafe {
        if fetch(|version| sys::cuDriverGetVersion(version))? < OLDEST_DRIVER {
            return Err(GpuError::OldDriver);
        }
        check(sys::cuInit(0))?;
    }
    // Handlers run in reverse, so this one precedes those that the driver has just registered.
    leave_before_exit();
    Ok(())
}

/// The GPUs that `CUDA_VISIBLE_DEVICES` leaves.
pub fn count_devices() -> Result<usize, GpuError> {
    let _visit = Visit::begin()?;
    // SAFETY: the driver is initialised.
    Ok(unsafe { fetch(|count| sys::cuDeviceGetCount(count)) }? as usize)
}
