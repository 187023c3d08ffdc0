//! The embedded kernels of copies and fills, which are loaded only if a program queues such a call.

use cudarc::driver::sys::CUstream;
use once_cell::sync::OnceCell;

use super::context::Entered;
use super::library::{Fatbin, Function, Library, Start};
use crate::gpu::GpuError;
use crate::gpu::arguments::Grid;
use crate::matrix::ElementType;

static LAYOUTS: &Fatbin<[u8]> = &Fatbin(*include_bytes!(concat!(env!("OUT_DIR"), "/layouts.fatbin")));

const WORDS: &[&str] = &["1", "2", "4", "8", "16"];
/// In the order of [`Family`], each with its variants.
const FAMILIES: [(&str, &[&str]); 6] = [
    ("copy_squares", WORDS),
    ("copy_singly", WORDS),
    ("regular", ElementType::NAMES),
    ("uniform", ElementType::NAMES),
    ("gaussian", ElementType::NAMES),
    ("constant", &["runs"]),
];

/// A copy has a variant for each power of two of bytes, and a fill one for each element type.
#[derive(Clone, Copy)]
pub enum Family {
    CopySquares,
    CopySingly,
    Regular,
    Uniform,
    Gaussian,
    ConstantRuns,
}

pub struct LayoutKernels(Vec<Vec<Function>>);

impl LayoutKernels {
    /// The first call loads all the kernels into its context, so that no later one waits for the GPU to go idle.
    pub fn get(_context: &Entered) -> Result<&'static Self, GpuError> {
        static LOADED: OnceCell<LayoutKernels> = OnceCell::new();
        LOADED.get_or_try_init(|| {
            let source = Library::load(LAYOUTS)?;
            let load = |name: String| source.function(&name)?.preloaded();
            let family =
                |(name, variants): (&str, &[&str])| variants.iter().map(|of| load(format!("{name}_{of}"))).collect();
            FAMILIES.into_iter().map(family).collect::<Result<_, _>>().map(Self)
        })
    }

    /// # Safety
    /// As for [`Function::launch`].
    pub unsafe fn launch<A>(
        &self,
        stream: CUstream,
        (family, variant): (Family, usize),
        arguments: &A,
        grid: Grid,
    ) -> Result<(), GpuError> {
        let kernel = self.0[family as usize][variant];
        // SAFETY: the caller's promise.
        unsafe { kernel.launch(stream, std::ptr::from_ref(arguments).cast(), grid, Start::IN_TURN) }
    }
}
