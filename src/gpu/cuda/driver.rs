//! Loading the driver, and staying out of its way at `fork` and at exit.

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::time::{Duration, Instant};

use cudarc::driver::sys::{self, CUcontext, CUresult, CUstreamCaptureMode};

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

/// How far the program's own use of CUDA has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProgramCuda {
    Absent,
    /// Loaded and not started, as in PyTorch before it forks its workers.
    Loaded,
    Started,
}

pub fn program_cuda() -> ProgramCuda {
    const RUNTIMES: [&str; 4] = ["/libcudart", "/libcublas", "/libtorch_cuda", "/libnvrtc"];
    if is_driver_loaded() {
        // SAFETY: every driver has this function, which starts nothing.
        let started = unsafe { sys::cuCtxGetCurrent(&mut std::ptr::null_mut()) } == CUresult::CUDA_SUCCESS;
        return if started { ProgramCuda::Started } else { ProgramCuda::Loaded };
    }
    // The loader's own list is behind a lock that a forked child may never get.
    let maps = std::fs::read("/proc/self/maps").unwrap_or_default();
    let maps = String::from_utf8_lossy(&maps);
    if RUNTIMES.iter().any(|name| maps.contains(name)) { ProgramCuda::Loaded } else { ProgramCuda::Absent }
}

/// Whether anything in the process has loaded the driver, which then stays.
pub fn is_driver_loaded() -> bool {
    static LOADED: AtomicBool = AtomicBool::new(false);
    // SAFETY: nothing new is loaded.
    let look = || !unsafe { libc::dlopen(c"libcuda.so.1".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) }.is_null();
    let loaded = LOADED.load(Relaxed) || look();
    LOADED.store(loaded, Relaxed);
    loaded
}

/// A context made current for a while. The thread's own comes back afterwards.
pub struct Entered {
    was_pushed: bool,
    _visit: Visit,
}

impl Entered {
    /// # Safety
    /// `context` must return a live context.
    pub unsafe fn new(context: impl FnOnce() -> Result<CUcontext, GpuError>) -> Result<Self, GpuError> {
        let visit = Visit::begin()?;
        // SAFETY: the driver is initialised, and the caller vouches for the context.
        unsafe {
            let context = context()?;
            let was_pushed = fetch(|current| sys::cuCtxGetCurrent(current))? != context;
            if was_pushed {
                check(sys::cuCtxPushCurrent_v2(context))?;
            }
            Ok(Self { was_pushed, _visit: visit })
        }
    }

    /// Differs for each context, even for a primary one before and after a reset.
    pub fn context_id(&self) -> Result<u64, GpuError> {
        // SAFETY: null names the current context.
        unsafe { fetch(|id| sys::cuCtxGetId(std::ptr::null_mut(), id)) }
    }

    pub fn is(&self, context: CUcontext) -> bool {
        // SAFETY: the driver is initialised.
        unsafe { fetch(|current| sys::cuCtxGetCurrent(current)) == Ok(context) }
    }

    /// The number of the context's GPU.
    pub fn ordinal(&self) -> Result<usize, GpuError> {
        // SAFETY: a context is current.
        Ok(unsafe { fetch(|device| sys::cuCtxGetDevice(device)) }? as usize)
    }

    /// Waits for all the context's work.
    pub fn synchronise(&self) -> Result<(), GpuError> {
        // SAFETY: a context is current.
        check(unsafe { sys::cuCtxSynchronize() })
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        if self.was_pushed {
            // SAFETY: this undoes `new`, on the same thread.
            unsafe { sys::cuCtxPopCurrent_v2(&mut std::ptr::null_mut()) };
        }
    }
}
