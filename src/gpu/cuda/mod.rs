//! NVIDIA's driver, used with the manners of a guest in somebody else's process.

mod card;
mod context;
mod driver;
mod extension_kernels;
mod kernels;
mod lanes;
mod layout_kernels;
mod library;
mod pointers;
mod program;
mod scratch;
mod vector_kernels;

pub use card::{Card, Rates};
pub use context::Entered;
pub use driver::{Visit, claim_process, count_devices, fetch, is_forked, is_installed};
pub use extension_kernels::*;
pub use lanes::{Lanes, SLOT_BYTES, Streams};
pub use layout_kernels::{Family, LayoutKernels};
pub use library::Start;
pub use pointers::Located;
pub use program::{ProgramCuda, is_driver_loaded, program_cuda};
pub use scratch::{Loan, Scratch};
pub use vector_kernels::VectorKernels;
