//! What the driver knows of an operand's memory.

use std::ffi::c_void;
use std::ops::Range;

use cudarc::driver::sys::{self, CUcontext, CUmemorytype, CUpointer_attribute as Attribute};

use super::driver::Visit;
use crate::gpu::error::{GpuError, check};
use crate::gpu::plan::Place;

/// An operand's whereabouts.
#[derive(Clone, Copy)]
pub struct Located {
    /// Managed memory counts as the GPU's.
    pub place: Place,
    pub managed: bool,
    /// The GPU and the context of the allocation. The context may be null.
    pub ordinal: usize,
    pub context: CUcontext,
}

impl Located {
    pub fn of(extent: Range<usize>) -> Result<Self, GpuError> {
        let _visit = Visit::begin()?;
        let (mut memory_type, mut managed, mut ordinal) = (0u32, 0u32, 0i32);
        let (mut context, mut start, mut bytes): (CUcontext, usize, usize) = (std::ptr::null_mut(), 0, 0);
        let questions: [(Attribute, *mut c_void); 6] = [
            (Attribute::CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (&raw mut memory_type).cast()),
            (Attribute::CU_POINTER_ATTRIBUTE_IS_MANAGED, (&raw mut managed).cast()),
            (Attribute::CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, (&raw mut ordinal).cast()),
            (Attribute::CU_POINTER_ATTRIBUTE_CONTEXT, (&raw mut context).cast()),
            (Attribute::CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, (&raw mut start).cast()),
            (Attribute::CU_POINTER_ATTRIBUTE_RANGE_SIZE, (&raw mut bytes).cast()),
        ];
        let (mut attributes, mut answers) = (questions.map(|q| q.0), questions.map(|q| q.1));
        let (attributes, answers, address) = (attributes.as_mut_ptr(), answers.as_mut_ptr(), extent.start as u64);
        // SAFETY: each answer has its attribute's type. Ordinary memory gets zeros, and no error.
        let ask = |count| unsafe { sys::cuPointerGetAttributes(count, attributes, answers, address) };
        // Every stream call asks of each operand, and the range matters only for pinned memory.
        check(ask(4))?;
        if memory_type == CUmemorytype::CU_MEMORYTYPE_HOST as u32 {
            check(ask(6))?;
        }

        // A program may have pinned only the start of its array.
        let whole = start <= extent.start && extent.end <= start + bytes;
        let place = match memory_type {
            _ if managed != 0 || memory_type == CUmemorytype::CU_MEMORYTYPE_DEVICE as u32 => Place::Device,
            _ if whole && memory_type == CUmemorytype::CU_MEMORYTYPE_HOST as u32 => Place::Pinned,
            _ => Place::Pageable,
        };
        Ok(Self { place, managed: managed != 0, ordinal: ordinal.max(0) as usize, context })
    }
}
