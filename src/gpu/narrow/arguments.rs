//! The arguments of the narrow products' kernels. `kernels/narrow/arguments.cuh` describes them.

use std::ptr::without_provenance_mut;

use cudarc::driver::sys::{self, CUtensorMap, CUtensorMapDataType};

use crate::gpu::GpuError;
use crate::gpu::arguments::MultiplyArguments;
use crate::gpu::cuda::fetch;
use crate::matrix::MatRef;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Lines {
    pub origin: u64,
    pub pitch: u64,
    pub bytes: u64,
    pub count: i32,
    pub down: i32,
}

impl Lines {
    /// A factor whose columns are the values of k.
    pub fn of<T: Copy>(factor: MatRef<'_, T>) -> Self {
        let down = factor.col_stride() != 1;
        let view = if down { factor } else { factor.transposed() };
        Self {
            origin: view.ptr_at(0, 0) as u64,
            pitch: view.col_stride() as u64 * size_of::<T>() as u64,
            bytes: (view.rows() * size_of::<T>()) as u64,
            count: view.cols() as i32,
            down: down.into(),
        }
    }

    /// The pitch of a copy, if the copy engine cannot read these lines. Long ones start on cache lines.
    pub fn aligned_pitch(&self) -> Option<u64> {
        let alignment = if self.bytes < 512 { 16 } else { 128 };
        (!(self.origin | self.pitch).is_multiple_of(16)).then(|| self.bytes.next_multiple_of(alignment))
    }

    /// Describes aligned lines of `T`, as boxes of 64 lines of 128 bytes. The driver must be initialised.
    pub fn map<T>(&self) -> Result<CUtensorMap, GpuError> {
        let element = match size_of::<T>() {
            1 => CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_UINT8,
            _ => CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_UINT16,
        };
        let sizes = [self.bytes / size_of::<T>() as u64, self.count as u64];
        let (box_sizes, steps) = ([128 / size_of::<T>() as u32, 64], [1; 2]);
        // SAFETY: each list has the length that two dimensions need. The matrix itself is not read.
        unsafe {
            fetch(|map| {
                sys::cuTensorMapEncodeTiled(
                    map,
                    element,
                    2,
                    without_provenance_mut(self.origin as usize),
                    sizes.as_ptr(),
                    &self.pitch,
                    box_sizes.as_ptr(),
                    steps.as_ptr(),
                    sys::CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
                    sys::CUtensorMapSwizzle::CU_TENSOR_MAP_SWIZZLE_128B,
                    sys::CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
                    sys::CUtensorMapFloatOOBfill::CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
                )
            })
        }
    }
}

#[repr(C)]
pub struct PrepareArguments {
    pub from: [Lines; 2],
    pub to: [Lines; 2],
    pub terms: [u64; 2],
    pub factor: [u32; 2],
    pub constant: [u32; 2],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct NarrowArguments {
    pub product: MultiplyArguments,
    pub factors: [Lines; 2],
    pub offsets: [i32; 2],
    pub out_offset: i32,
    pub multiplier: i32,
}

#[repr(C)]
pub struct MappedArguments {
    pub maps: [CUtensorMap; 2],
    pub narrow: NarrowArguments,
    pub terms: [u64; 2],
}

const _: () = assert!(size_of::<PrepareArguments>() == 160);
const _: () = assert!(size_of::<NarrowArguments>() == 224);
const _: () = assert!(size_of::<MappedArguments>() == 512);
