//! One GPU: what it can do, and what we keep on it that outlives any context.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use cudarc::driver::sys::{self, CUcontext, CUdevice, CUdevice_attribute as Attribute, CUstream};
use once_cell::sync::OnceCell;

use super::context::Entered;
use super::driver::{Visit, fetch};
use super::extension_kernels::ExtensionKernels;
use super::kernels::Kernels;
use super::lanes::Lanes;
use super::scratch::Pool;
use crate::gpu::arguments::Units;
use crate::gpu::error::{GpuError, check};
use crate::settings;

/// The arithmetic that large products reach, in FLOP/s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    pub single: f64,
    pub double: f64,
    /// Blocks that run at once.
    pub multiprocessors: usize,
}

/// A GPU. It lives as long as the process.
pub struct Card {
    device: CUdevice,
    pub best: Units,
    pub rates: Rates,
    pub kernels: Kernels,
    extensions: OnceCell<ExtensionKernels>,
    pub pool: Pool,
    /// Whether we hold our one lasting reference to the primary context.
    retained: AtomicBool,
    /// One call at a time has the link, which it fills.
    pub lanes: Mutex<Option<Lanes>>,
}

impl Card {
    /// The visible GPU with this number.
    pub fn get(ordinal: usize) -> Result<&'static Self, GpuError> {
        static CARDS: [OnceLock<Result<Box<Card>, GpuError>>; 64] = [const { OnceLock::new() }; 64];
        let _visit = Visit::begin()?;
        let card = CARDS.get(ordinal).ok_or(GpuError::NoDevice)?.get_or_init(|| Self::open(ordinal).map(Box::new));
        card.as_deref().map_err(|&error| error)
    }

    fn open(ordinal: usize) -> Result<Self, GpuError> {
        // SAFETY: the driver is initialised.
        let device = unsafe { fetch(|device| sys::cuDeviceGet(device, ordinal as i32)) }?;
        // SAFETY: as above.
        let ask = |attribute| unsafe { fetch(|value| sys::cuDeviceGetAttribute(value, attribute, device)) };
        let major = ask(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        let capability = (major, ask(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?);
        if capability < (7, 5) {
            return Err(GpuError::NoDevice);
        }
        let best = if capability == (9, 0) && !settings::get().gpu_portable { Units::Tensor } else { Units::Plain };

        let multiprocessors = ask(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
        let lanes = if capability <= (8, 0) { 64 } else { 128 };
        let kilohertz = ask(Attribute::CU_DEVICE_ATTRIBUTE_CLOCK_RATE)?;
        let single = 2e3 * f64::from(multiprocessors * lanes) * f64::from(kilohertz.max(1));
        let double =
            single / f64::from(ask(Attribute::CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO)?.max(1));
        // What the kernels reach, as a share of the FMA units' peak.
        let share = if best == Units::Tensor { 1.6 } else { 0.7 };
        let rates = Rates { single: single * share, double: double * share, multiprocessors: multiprocessors as usize };

        let (kernels, pool) = (Kernels::load(device, best)?, Pool::new(device)?);
        Ok(Self {
            device,
            best,
            rates,
            kernels,
            extensions: OnceCell::new(),
            pool,
            retained: AtomicBool::new(false),
            lanes: Mutex::new(None),
        })
    }

    /// The first call loads them, into its context.
    pub fn extension_kernels(&self, _context: &Entered) -> Result<&ExtensionKernels, GpuError> {
        self.extensions.get_or_try_init(|| ExtensionKernels::load(self.device, self.best))
    }

    pub fn has_extension_kernels(&self) -> bool {
        self.extensions.get().is_some()
    }

    /// Its name, its memory and the kernels that run on it.
    pub fn describe(&self) -> Result<String, GpuError> {
        let (_visit, mut name) = (Visit::begin()?, [0u8; 256]);
        // SAFETY: the driver is initialised, and the length is the buffer's.
        let bytes = unsafe {
            check(sys::cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as i32, self.device))?;
            fetch(|bytes| sys::cuDeviceTotalMem_v2(bytes, self.device))?
        };
        let name = std::ffi::CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy();
        let kernels = if self.best == Units::Tensor { "tensor-core" } else { "portable" };
        Ok(format!("{name}, {} GiB, {kernels} kernels", bytes >> 30))
    }

    /// Enters the primary context, which the program's CUDA runtime shares.
    pub fn enter(&self) -> Result<Entered, GpuError> {
        // SAFETY: the context is retained for good.
        unsafe { Entered::new(|| self.primary_context()) }
    }

    /// Enters the context of one of the program's streams. For a default stream in a thread that has no context, that
    /// is `fallback` or else the primary one.
    ///
    /// # Safety
    /// The stream and the fallback must be live or null.
    pub unsafe fn enter_for(&self, stream: CUstream, fallback: CUcontext) -> Result<Entered, GpuError> {
        // SAFETY: the caller's promise.
        unsafe {
            Entered::new(|| match fetch(|context| sys::cuStreamGetCtx(stream, context)) {
                Ok(context) if !context.is_null() => Ok(context),
                _ if fallback.is_null() => self.primary_context(),
                _ => Ok(fallback),
            })
        }
    }

    /// Retaining it each time brings it back after a reset.
    fn primary_context(&self) -> Result<CUcontext, GpuError> {
        static COUNTING: Mutex<()> = Mutex::new(());
        let _turn = COUNTING.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the driver is initialised, and the first reference is never released.
        unsafe {
            let context = fetch(|context| sys::cuDevicePrimaryCtxRetain(context, self.device))?;
            if self.retained.swap(true, Relaxed) {
                check(sys::cuDevicePrimaryCtxRelease_v2(self.device))?;
            }
            Ok(context)
        }
    }
}
