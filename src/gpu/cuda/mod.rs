//! NVIDIA's driver, used with the manners of a guest in somebody else's process.

mod card;
mod driver;
mod extension_kernels;
mod kernels;
mod lanes;
mod layout_kernels;
mod pointers;
mod scratch;
mod vector_kernels;

pub use card::{Card, Rates};
pub use driver::{
    Entered, ProgramCuda, Visit, claim_process, count_devices, fetch, is_driver_loaded, is_forked, is_installed,
    program_cuda,
};
pub use extension_kernels::*;
pub use kernels::Start;
pub use lanes::{Lanes, SLOT_BYTES, Streams};
pub use layout_kernels::{Family, LayoutKernels};
pub use pointers::Located;
pub use scratch::{Loan, Scratch};
pub use vector_kernels::VectorKernels;
