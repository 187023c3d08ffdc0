//! GPU memory: borrowed in stream order from a pool of our own, and given back to the system when idle.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use cudarc::driver::sys::{self, CUdevice, CUmemPool_attribute as Attribute, CUmemoryPool, CUstream};

use super::context::Entered;
use super::driver::{Visit, fetch};
use crate::gpu::error::{GpuError, check};
use crate::gpu::plan::{Blocking, Limits, Request};
use crate::threads;

/// The pool is emptied after one to two such spells without a call.
const IDLE: Duration = Duration::from_secs(1);

pub struct Pool {
    handle: CUmemoryPool,
    used_lately: AtomicBool,
    watched: AtomicBool,
}

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Pool {}
// SAFETY: as above.
unsafe impl Sync for Pool {}

impl Pool {
    /// The driver must be initialised.
    pub fn new(device: CUdevice) -> Result<Self, GpuError> {
        let properties = sys::CUmemPoolProps {
            allocType: sys::CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED,
            location: sys::CUmemLocation { type_: sys::CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE, id: device },
            handleTypes: sys::CUmemAllocationHandleType::CU_MEM_HANDLE_TYPE_NONE,
            win32SecurityAttributes: std::ptr::null_mut(),
            maxSize: 0,
            usage: 0,
            reserved: [0; 54],
        };
        let mut keep = u64::MAX;
        // SAFETY: the attribute is a 64-bit count.
        let handle = unsafe {
            let handle = fetch(|pool| sys::cuMemPoolCreate(pool, &properties))?;
            check(sys::cuMemPoolSetAttribute(
                handle,
                Attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD,
                (&raw mut keep).cast(),
            ))?;
            handle
        };
        Ok(Self { handle, used_lately: AtomicBool::new(false), watched: AtomicBool::new(false) })
    }

    /// The bytes taken from the system.
    fn reserved(&self) -> Result<usize, GpuError> {
        let attribute = Attribute::CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT;
        // SAFETY: the attribute is a 64-bit count.
        Ok(unsafe { fetch(|bytes: *mut u64| sys::cuMemPoolGetAttribute(self.handle, attribute, bytes.cast())) }?
            as usize)
    }

    /// Makes sure that a thread will empty the pool once it is idle.
    fn watch(&'static self) {
        self.used_lately.store(true, SeqCst);
        if !self.watched.swap(true, SeqCst) && threads::spawn("tileblas-idle", || self.empty_when_idle()).is_err() {
            self.watched.store(false, SeqCst);
        }
    }

    fn empty_when_idle(&'static self) {
        loop {
            std::thread::sleep(IDLE);
            if !self.used_lately.swap(false, SeqCst) && !self.trim().is_ok_and(|left| left > 0) {
                break;
            }
        }
        self.watched.store(false, SeqCst);
        if self.used_lately.load(SeqCst) {
            self.watch();
        }
    }

    /// Gives back all that no queued work uses, and returns how much that leaves.
    fn trim(&self) -> Result<usize, GpuError> {
        let _visit = Visit::begin()?;
        // SAFETY: the pool is live.
        check(unsafe { sys::cuMemPoolTrimTo(self.handle, 0) })?;
        self.reserved()
    }
}

/// The memory of one call, valid for the work that is queued on its stream before it is dropped.
pub struct Loan<'a> {
    /// Null if there are no bytes.
    pub address: u64,
    pub bytes: usize,
    pool: &'static Pool,
    stream: CUstream,
    _context: &'a Entered,
}

impl<'a> Loan<'a> {
    /// # Safety
    /// The stream must be live and belong to `context`.
    pub unsafe fn take(
        context: &'a Entered,
        pool: &'static Pool,
        stream: CUstream,
        bytes: usize,
    ) -> Result<Self, GpuError> {
        let mut address = 0;
        if bytes > 0 {
            pool.watch();
            // SAFETY: the caller's promise.
            check(unsafe { sys::cuMemAllocFromPoolAsync(&mut address, bytes, pool.handle, stream) })?;
        }
        Ok(Self { address, bytes, pool, stream, _context: context })
    }

    /// Queues the filling of all of it with zeros.
    pub fn zero(&self) -> Result<(), GpuError> {
        // SAFETY: the memory is ours on this stream, whose context is current.
        check(unsafe { sys::cuMemsetD8Async(self.address, 0, self.bytes, self.stream) })
    }
}

/// A loan, and the blocks of a call that fit it.
pub struct Scratch<'a, Blocks = Blocking> {
    pub blocking: Blocks,
    pub address: u64,
    _loan: Loan<'a>,
}

impl<'a> Scratch<'a> {
    /// [Fits](Self::fit) a Level 3 problem.
    ///
    /// # Safety
    /// The stream must be live and belong to `context`.
    pub unsafe fn take(
        context: &'a Entered,
        pool: &'static Pool,
        stream: CUstream,
        request: Request,
        limits: Limits,
    ) -> Result<Self, GpuError> {
        let cut = |limits| Blocking::choose(request, limits).map(|blocking| (blocking, blocking.bytes()));
        // SAFETY: the caller's promise.
        unsafe { Self::fit(context, pool, stream, limits, &cut) }
    }
}

impl<'a, Blocks> Scratch<'a, Blocks> {
    /// Has a call `cut` to fit half of the available memory, which leaves the rest to the program, and takes that much.
    ///
    /// # Safety
    /// The stream must be live and belong to `context`.
    pub unsafe fn fit(
        context: &'a Entered,
        pool: &'static Pool,
        stream: CUstream,
        limits: Limits,
        cut: &dyn Fn(Limits) -> Option<(Blocks, usize)>,
    ) -> Result<Self, GpuError> {
        let within = |memory| cut(Limits { memory, ..limits }).ok_or(GpuError::OutOfMemory);
        let (mut blocking, mut bytes) = within(limits.memory)?;
        let reserved = if bytes == 0 { 0 } else { pool.reserved()? };
        if bytes > reserved {
            // SAFETY: a context is current.
            let free = unsafe { fetch(|free| sys::cuMemGetInfo_v2(free, &mut 0)) }?;
            (blocking, bytes) = within(limits.memory.min(reserved.max((free + reserved) / 2)))?;
        }
        loop {
            // SAFETY: the caller's promise.
            match unsafe { Loan::take(context, pool, stream, bytes) } {
                // Another process was quicker.
                Err(GpuError::OutOfMemory) => (blocking, bytes) = within(bytes / 2)?,
                taken => return taken.map(|loan| Self { blocking, address: loan.address, _loan: loan }),
            }
        }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if self.address != 0 {
            // SAFETY: the memory came from this stream's context, which is still current.
            unsafe { sys::cuMemFreeAsync(self.address, self.stream) };
            self.pool.watch();
        }
    }
}
