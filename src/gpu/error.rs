//! Why the GPU could not be used.

use cudarc::driver::sys::CUresult;

/// Why the GPU did not finish a call. A call on host memory then finishes on the CPU, and reports nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// The library was built without nvcc.
    #[error("this build has no GPU kernels")]
    NoKernels,
    /// `libcuda` could not be loaded.
    #[error("NVIDIA's driver is not installed")]
    NoDriver,
    /// The driver is older than the toolkit that compiled the kernels.
    #[error("NVIDIA's driver is too old")]
    OldDriver,
    /// There is no GPU, `CUDA_VISIBLE_DEVICES` hides all, or the one chosen is older than Turing.
    #[error("no GPU of compute capability 7.5 or later is visible")]
    NoDevice,
    /// CUDA cannot be used in a child of a process that had started it.
    #[error("this process was forked after CUDA had started")]
    Forked,
    /// The driver is being unloaded.
    #[error("the process is exiting")]
    Exiting,
    /// The GPU's thread could not be started, or has not answered.
    #[error("the GPU did not start")]
    NotStarted,
    /// Even the smallest blocks do not fit the free memory, or `TILEBLAS_GPU_MEMORY`.
    #[error("too little GPU memory is available")]
    OutOfMemory,
    /// An operand of a stream call is in ordinary host memory.
    #[error("an operand is not in memory that the GPU can read")]
    HostPointer,
    /// The operands are spread over several GPUs, or over the host and a context other than the primary one.
    #[error("the operands are on different GPUs or in different contexts")]
    SeveralDevices,
    /// The driver could not compile them, or not in time. Level 3 does not depend on them.
    #[error("the driver did not load the kernels for batches and narrow products")]
    NoExtensionKernels,
    /// Any other error of the driver.
    #[error("the CUDA driver failed with {0:?}")]
    Driver(CUresult),
}

/// The driver's status as a `Result`.
pub fn check(status: CUresult) -> Result<(), GpuError> {
    Err(match status {
        CUresult::CUDA_SUCCESS => return Ok(()),
        CUresult::CUDA_ERROR_OUT_OF_MEMORY => GpuError::OutOfMemory,
        CUresult::CUDA_ERROR_NO_DEVICE => GpuError::NoDevice,
        CUresult::CUDA_ERROR_STUB_LIBRARY => GpuError::NoDriver,
        CUresult::CUDA_ERROR_DEINITIALIZED => GpuError::Exiting,
        CUresult::CUDA_ERROR_UNSUPPORTED_PTX_VERSION => GpuError::OldDriver,
        other => GpuError::Driver(other),
    })
}
