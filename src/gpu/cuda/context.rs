//! The context in which our calls of the driver are made.

use cudarc::driver::sys::{self, CUcontext};

use super::driver::{Visit, fetch};
use crate::gpu::error::{GpuError, check};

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
