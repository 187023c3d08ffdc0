//! What the program itself has done with CUDA, found out without starting it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use cudarc::driver::sys::{self, CUresult};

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
