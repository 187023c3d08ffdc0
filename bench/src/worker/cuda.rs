//! The little of the CUDA driver that the benchmark needs.
//!
//! Handles and device pointers are held as the words that they are. Nothing is freed: a worker's exit does that.

use std::ffi::{CStr, c_int, c_uint};

use anyhow::{Result, ensure};

use crate::blas::Case;
use crate::symbols::Symbols;

/// Calls a function that returns a status, and leaves the enclosing function if that is not 0.
macro_rules! checked {
    ($library:expr, $name:ident($($value:expr => $type:ty),*)) => {{
        // SAFETY: each use states the signature in NVIDIA's header, and passes pointers to live memory.
        let status = unsafe {
            $library.get::<unsafe extern "C" fn($($type),*) -> c_int>(stringify!($name))?($($value),*)
        };
        ensure!(status == 0, "{} returned status {status}", stringify!($name));
    }};
}
pub(super) use checked;

const RESULT_BYTES: usize = 16;

/// The first GPU, with its primary context current on this thread.
pub struct Gpu {
    pub name: String,
    pub stream: u64,
    /// Room for a reduction's result.
    pub result: u64,
    driver: Symbols,
    events: [u64; 2],
    /// The twins of the host's buffers.
    buffers: Vec<u64>,
}

fn first_device() -> Result<(Symbols, c_int)> {
    let driver = Symbols::load("libcuda.so.1".as_ref())?;
    let mut device = 0;
    checked!(driver, cuInit(0 => c_uint));
    checked!(driver, cuDeviceGet(&mut device => *mut c_int, 0 => c_int));
    Ok((driver, device))
}

/// Whether there is a driver and a GPU.
pub fn is_present() -> bool {
    first_device().is_ok()
}

impl Gpu {
    /// Starts CUDA.
    pub fn open() -> Result<Self> {
        let (driver, device) = first_device()?;
        let (mut name, mut context, mut stream, mut events) = ([0u8; 256], 0, 0, [0; 2]);
        checked!(driver, cuDeviceGetName(name.as_mut_ptr() => *mut u8, 255 => c_int, device => c_int));
        checked!(driver, cuDevicePrimaryCtxRetain(&mut context => *mut u64, device => c_int));
        checked!(driver, cuCtxSetCurrent(context => u64));
        checked!(driver, cuStreamCreate(&mut stream => *mut u64, 0 => c_uint));
        for event in &mut events {
            checked!(driver, cuEventCreate(event => *mut u64, 0 => c_uint));
        }
        let name = CStr::from_bytes_until_nul(&name)?.to_string_lossy().into_owned();
        let mut result = 0;
        checked!(driver, cuMemAlloc_v2(&mut result => *mut u64, RESULT_BYTES => usize));
        Ok(Self { name, stream, result, driver, events, buffers: vec![] })
    }

    /// Registers a buffer that lives as long as the worker.
    pub fn pin(&self, buffer: &mut [u8]) -> Result<()> {
        checked!(self.driver, cuMemHostRegister_v2(buffer.as_mut_ptr() => *mut u8, buffer.len() => usize, 0 => c_uint));
        Ok(())
    }

    /// Allocates a buffer of each size.
    pub fn allocate(&mut self, capacity: &[usize]) -> Result<()> {
        for &bytes in capacity {
            self.buffers.push(self.reserve(bytes)?);
        }
        Ok(())
    }

    /// A new allocation.
    pub fn reserve(&self, bytes: usize) -> Result<u64> {
        let mut address = 0;
        checked!(self.driver, cuMemAlloc_v2(&mut address => *mut u64, bytes => usize));
        Ok(address)
    }

    /// Queues a copy within the GPU's memory.
    pub fn copy(&self, from: u64, to: u64, bytes: usize) -> Result<()> {
        checked!(self.driver, cuMemcpyDtoDAsync_v2(to => u64, from => u64, bytes => usize, self.stream => u64));
        Ok(())
    }

    /// The bytes a second that the memory's clock and bus allow.
    pub fn peak_bandwidth(&self) -> Result<f64> {
        const ATTRIBUTES: [c_int; 2] = [36, 37];
        let mut kilohertz_and_bits = [0; 2];
        for (value, attribute) in kilohertz_and_bits.iter_mut().zip(ATTRIBUTES) {
            checked!(self.driver, cuDeviceGetAttribute(value => *mut c_int, attribute => c_int, 0 => c_int));
        }
        Ok(2e3 / 8.0 * kilohertz_and_bits.map(f64::from).iter().product::<f64>())
    }

    /// Where the case's arrays lie: as well aligned as an allocation, but for the case's own offset.
    pub fn addresses(&self, case: &Case) -> Vec<u64> {
        let offset = (case.offset * case.precision.bytes()) as u64;
        self.buffers.iter().take(case.operands().len()).map(|buffer| buffer + offset).collect()
    }

    /// Copies all of the case's arrays to the GPU.
    pub fn upload(&self, case: &Case, arrays: &[&[u8]]) -> Result<()> {
        for (array, address) in arrays.iter().zip(self.addresses(case)) {
            checked!(self.driver, cuMemcpyHtoD_v2(address => u64, array.as_ptr() => *const u8, array.len() => usize));
        }
        checked!(self.driver, cuCtxSynchronize());
        Ok(())
    }

    /// Copies the case's outputs back.
    pub fn download(&self, case: &Case, arrays: &mut [&mut [u8]]) -> Result<()> {
        for (array, address) in arrays.iter_mut().zip(self.addresses(case)).rev().take(case.outputs()) {
            checked!(self.driver, cuMemcpyDtoH_v2(array.as_mut_ptr() => *mut u8, address => u64, array.len() => usize));
        }
        Ok(())
    }

    /// Copies bytes to a new allocation.
    pub fn keep(&self, bytes: &[u8]) -> Result<u64> {
        let address = self.reserve(bytes.len())?;
        checked!(self.driver, cuMemcpyHtoD_v2(address => u64, bytes.as_ptr() => *const u8, bytes.len() => usize));
        checked!(self.driver, cuCtxSynchronize());
        Ok(address)
    }

    /// The bytes at an address.
    pub fn fetch<const N: usize>(&self, address: u64) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        checked!(self.driver, cuMemcpyDtoH_v2(bytes.as_mut_ptr() => *mut u8, address => u64, bytes.len() => usize));
        Ok(bytes)
    }

    /// The seconds that the stream spends on what `launch` puts on it, with `launch`'s result.
    pub fn time<T>(&self, launch: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
        let ([start, end], mut milliseconds) = (self.events, 0.0);
        checked!(self.driver, cuEventRecord(start => u64, self.stream => u64));
        let result = launch()?;
        checked!(self.driver, cuEventRecord(end => u64, self.stream => u64));
        checked!(self.driver, cuEventSynchronize(end => u64));
        checked!(self.driver, cuEventElapsedTime(&mut milliseconds => *mut f32, start => u64, end => u64));
        Ok((f64::from(milliseconds) / 1e3, result))
    }
}
