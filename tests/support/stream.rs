//! A CUDA stream for a test, which says that it was skipped if there is no GPU.

use std::error::Error;
use std::io::Write;
use std::sync::Arc;

use tileblas::cuda::cudarc::driver::{CudaContext, CudaStream, sys};

pub type Outcome = Result<(), Box<dyn Error>>;

pub fn on_a_stream(test: impl FnOnce(Arc<CudaStream>) -> Outcome) -> Outcome {
    // SAFETY: this only tries to load the driver, without which cudarc panics.
    match unsafe { sys::is_culib_present() }.then(|| CudaContext::new(0)) {
        Some(Ok(context)) => test(context.new_stream()?),
        // The harness would hide what `eprintln!` writes.
        _ => Ok(writeln!(std::io::stderr(), "skipped: there is no GPU")?),
    }
}
