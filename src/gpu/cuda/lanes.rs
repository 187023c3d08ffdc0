//! The pipeline's lanes as CUDA streams, and its marks as events.

use std::collections::VecDeque;
use std::ffi::c_void;
use std::ptr::null_mut;

use cudarc::driver::sys::{self, CUevent, CUmemorytype, CUresult, CUstream};

use super::card::Card;
use super::context::Entered;
use super::driver::{fetch, still_running};
use crate::gpu::arguments::{Format, Kernel};
use crate::gpu::device::{Device, Launcher};
use crate::gpu::error::{GpuError, check};
use crate::gpu::plan::{Lane, Span};
use crate::gpu::staging::{SLOTS, Staging};

/// Long enough that the driver's calls cost little beside the copy.
pub const SLOT_BYTES: usize = 4 << 20;

/// What the pipeline needs of one context. Its methods are called with that context current.
///
/// It is never torn down: a reset or the end of the process does that.
pub struct Lanes {
    pub context_id: u64,
    pub streams: Streams,
    pub staging: Staging,
}

pub struct Streams {
    pub card: &'static Card,
    streams: [CUstream; Lane::ALL.len()],
    marks: [VecDeque<(CUevent, usize)>; Lane::ALL.len()],
    spare_events: Vec<CUevent>,
}

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Streams {}

impl Lanes {
    pub fn new(context: &Entered, card: &'static Card) -> Result<Self, GpuError> {
        card.kernels.preload(context)?;
        let (context_id, staging) = (context.context_id()?, Staging::new(SLOTS, SLOT_BYTES)?);
        let mut streams = [null_mut(); Lane::ALL.len()];
        for lane in Lane::ALL {
            // Packing goes ahead of the queued products, which then find their operands ready.
            let priority = if lane == Lane::Main { -1 } else { 0 };
            let flags = sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32;
            // SAFETY: a context is current.
            streams[lane as usize] =
                unsafe { fetch(|stream| sys::cuStreamCreateWithPriority(stream, flags, priority)) }?;
        }
        let (address, bytes) = staging.memory();
        // SAFETY: the mapping lasts as long as the context, and nothing else has the streams.
        unsafe {
            if let Err(error) = check(sys::cuMemHostRegister_v2(address, bytes, 0)) {
                // A later call may try again.
                streams.into_iter().for_each(|stream| _ = sys::cuStreamDestroy_v2(stream));
                return Err(error);
            }
        }
        let streams = Streams { card, streams, marks: Default::default(), spare_events: Vec::new() };
        Ok(Self { context_id, streams, staging })
    }
}

impl Streams {
    pub fn stream(&self, lane: Lane) -> CUstream {
        self.streams[lane as usize]
    }

    /// Waits for a lane's work, and forgets its marks.
    pub fn drain(&mut self, lane: Lane) -> Result<(), GpuError> {
        self.spare_events.extend(self.marks[lane as usize].drain(..).map(|mark| mark.0));
        // SAFETY: the stream is live.
        check(unsafe { sys::cuStreamSynchronize(self.stream(lane)) })
    }
}

impl Launcher<(Format, Kernel)> for Streams {
    unsafe fn launch(&mut self, lane: Lane, (format, kernel): &(Format, Kernel)) -> Result<(), GpuError> {
        // SAFETY: the caller's promise.
        unsafe { self.card.kernels.launch(self.stream(lane), *format, kernel) }
    }
}

impl Device for Streams {
    unsafe fn upload(&mut self, from: &Span, to: u64) -> Result<(), GpuError> {
        let (source, stream) = (from.address as *const c_void, self.stream(Lane::Up));
        if from.runs == 1 || from.pitch == from.run_bytes() {
            // SAFETY: the caller's promise.
            return check(unsafe { sys::cuMemcpyHtoDAsync_v2(to, source, from.bytes(), stream) });
        }
        let copy = sys::CUDA_MEMCPY2D {
            srcXInBytes: 0,
            srcY: 0,
            srcMemoryType: CUmemorytype::CU_MEMORYTYPE_HOST,
            srcHost: source,
            srcDevice: 0,
            srcArray: null_mut(),
            srcPitch: from.pitch,
            dstXInBytes: 0,
            dstY: 0,
            dstMemoryType: CUmemorytype::CU_MEMORYTYPE_DEVICE,
            dstHost: null_mut(),
            dstDevice: to,
            dstArray: null_mut(),
            dstPitch: from.run_bytes(),
            WidthInBytes: from.run_bytes(),
            Height: from.runs,
        };
        // SAFETY: the caller's promise.
        check(unsafe { sys::cuMemcpy2DAsync_v2(&copy, stream) })
    }

    unsafe fn download(&mut self, from: u64, to: &Span) -> Result<(), GpuError> {
        // SAFETY: the caller's promise.
        check(unsafe {
            sys::cuMemcpyDtoHAsync_v2(to.address as *mut c_void, from, to.bytes(), self.stream(Lane::Down))
        })
    }

    fn mark(&mut self, lane: Lane, number: usize) -> Result<(), GpuError> {
        let flags = sys::CUevent_flags::CU_EVENT_DISABLE_TIMING as u32;
        // SAFETY: a context is current.
        let event =
            self.spare_events.pop().map_or_else(|| unsafe { fetch(|event| sys::cuEventCreate(event, flags)) }, Ok)?;
        self.marks[lane as usize].push_back((event, number));
        // SAFETY: both handles are live.
        check(unsafe { sys::cuEventRecord(event, self.stream(lane)) })
    }

    fn passed(&mut self, lane: Lane) -> Result<Option<usize>, GpuError> {
        still_running()?;
        let Some(&(event, number)) = self.marks[lane as usize].front() else { return Ok(None) };
        // SAFETY: the event is live.
        match unsafe { sys::cuEventQuery(event) } {
            CUresult::CUDA_ERROR_NOT_READY => return Ok(None),
            status => check(status)?,
        }
        self.marks[lane as usize].pop_front();
        self.spare_events.push(event);
        Ok(Some(number))
    }
}
