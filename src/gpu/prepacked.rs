//! A left operand that stays on the GPU, as the tiles that its products read.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use cudarc::driver::sys;

use super::arguments::{Format, Kernel, PackArguments, Packed, Role, Structure, TILE};
use super::cuda::{self, Card, Entered, Lanes, Loan, Scratch, fetch};
use super::device::{Device, Launcher};
use super::offload::{places, run_plan, terms, with_lanes};
use super::plan::{Lane, Plan, Request, Span};
use super::resident::await_home;
use super::staging::Direction;
use super::{GpuError, Unfinished};
use crate::matrix::{Layout, MatRef, Scalar};
use crate::problem::{Extents, Kind, Piece, Problem, Shape, chop};
use crate::process::Uncancellable;
use crate::settings;
use crate::tensor::{TiledMut, Tiling};

/// The GPU memory that all such operands hold.
static HELD: AtomicUsize = AtomicUsize::new(0);

/// What the settings allow a call, beside the operands that stay.
pub(super) fn allowance() -> usize {
    settings::get().gpu_memory.map_or(usize::MAX, |cap| cap.saturating_sub(HELD.load(Relaxed)))
}

/// Where the tiles are made from.
pub struct Original<'a, T> {
    /// Each piece that is asked for starts at multiples of these rows and columns, and has no more columns.
    pub grain: [usize; 2],
    pub copy: &'a dyn Fn(Piece, TiledMut<'_, T>),
}

/// An operand's tiles, from its first product on the GPU.
#[derive(Default)]
pub struct PackedTiles {
    allocation: Mutex<Option<Allocation>>,
    /// Can be asked in a forked child, which the lock cannot.
    is_made: AtomicBool,
}

/// Memory of a primary context. It is not from the pool, which is watched for as long as it has any.
struct Allocation {
    card: &'static Card,
    context_id: u64,
    address: u64,
    bytes: usize,
}

impl Allocation {
    /// Leaves half of what is free to the program, and half of the cap to the calls.
    fn new(context: &Entered, card: &'static Card, bytes: usize) -> Result<Self, GpuError> {
        // SAFETY: a context is current.
        let (context_id, free) = (context.context_id()?, unsafe { fetch(|free| sys::cuMemGetInfo_v2(free, &mut 0)) }?);
        let most = settings::get().gpu_memory.unwrap_or(usize::MAX) / 2;
        let with_this = |held: usize| Some(held + bytes).filter(|&all| all <= most && bytes <= free / 2);
        HELD.fetch_update(Relaxed, Relaxed, with_this).map_err(|_| GpuError::OutOfMemory)?;
        let mut allocation = Self { card, context_id, address: 0, bytes };
        // SAFETY: as above.
        allocation.address = unsafe { fetch(|address| sys::cuMemAlloc_v2(address, bytes)) }?;
        Ok(allocation)
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let _whole = Uncancellable::begin();
        HELD.fetch_sub(self.bytes, Relaxed);
        // A reset has freed it already, and a forked child or an exiting process cannot.
        if let Some(_context) = self.card.enter().ok().filter(|context| context.context_id() == Ok(self.context_id)) {
            // SAFETY: the memory is this context's, or null, and every call that used it has finished.
            unsafe { sys::cuMemFree_v2(self.address) };
        }
    }
}

impl PackedTiles {
    pub fn are_made(&self) -> bool {
        self.is_made.load(Relaxed) && !cuda::is_forked()
    }

    /// As [`offload`](super::offload()), for a product whose view of A is not read. `extents` has none for it.
    pub fn offload<T: Scalar>(
        &self,
        card: &'static Card,
        original: &Original<'_, T>,
        (problem, extents): (&mut Problem<'_, T>, Extents),
        threads: usize,
    ) -> Result<(), Unfinished> {
        let (places, shape) = (places(extents)?, Shape { kind: Kind::Prepacked, ..problem.shape() });
        // The operand's precision and depth decide this, so it is the same for all its products.
        let format = Format::choose(shape, false, card.best);
        let strip_bytes = format.steps(shape.k) * format.tile_bytes();
        let tiles_in = |allocation: &Allocation| Packed { origin: allocation.address, strip_bytes: strip_bytes as u64 };
        with_lanes(card, |context, lanes| {
            let (mut held, context_id) =
                (self.allocation.lock().unwrap_or_else(PoisonError::into_inner), context.context_id()?);
            let allocation = match held.take().filter(|allocation| allocation.context_id == context_id) {
                Some(allocation) => allocation,
                None => {
                    self.is_made.store(false, Relaxed);
                    let allocation = Allocation::new(context, card, format.strips(Role::Left, shape.m) * strip_bytes)?;
                    make(context, card, lanes, original, (shape, format), tiles_in(&allocation))?;
                    self.is_made.store(true, Relaxed);
                    allocation
                }
            };
            let tiles = tiles_in(held.insert(allocation));
            let (request, limits) = terms(card, problem, places, usize::MAX, lanes.staging.slot_bytes);
            let (stream, request) = (lanes.streams.stream(Lane::Main), Request { shape, format, ..request });
            // SAFETY: the stream is one of this context's, the problem is borrowed, and the scratch and tiles are held.
            unsafe {
                let scratch = Scratch::take(context, &card.pool, stream, request, limits)?;
                run_plan(&Plan::prepacked(problem, tiles, &scratch.blocking, scratch.address), lanes, threads)
            }
        })
    }
}

/// The GPU that holds some of these operands, once its earlier work has finished.
pub fn home_of(extents: Extents) -> Result<&'static Card, GpuError> {
    let (context, card, _) = await_home(extents)?;
    let id = context.context_id()?;
    // The tiles live in the primary context.
    if card.enter()?.context_id()? == id { Ok(card) } else { Err(GpuError::SeveralDevices) }
}

/// Brings the operand up through one staging buffer, and packs each piece as it lands.
fn make<T: Scalar>(
    context: &Entered,
    card: &'static Card,
    Lanes { streams, staging, .. }: &mut Lanes,
    &Original { grain: [height, width], copy }: &Original<'_, T>,
    (Shape { m, k, .. }, format): (Shape, Format),
    tiles: Packed,
) -> Result<(), GpuError> {
    let height = staging.slot_bytes / (width * size_of::<T>()) / (height * TILE) * (height * TILE);
    assert!(height > 0, "a slot holds a grain of every instruction set's panels");
    // SAFETY: the stream is one of this context's.
    let landing =
        unsafe { Loan::take(context, &card.pool, streams.stream(Lane::Main), height.min(m) * width * size_of::<T>()) }?;
    for (rows, cols) in chop(0..k, width).flat_map(|cols| chop(0..m, height).map(move |rows| (rows, cols.clone()))) {
        let (packed, layout) =
            (tiles.moved(format, Role::Left, rows.start, cols.start), Tiling::COL_MAJOR.packed(rows.len(), cols.len()));
        // SAFETY: the slot and the landing each hold the piece, and every use of them is waited for before the next.
        unsafe {
            let landed =
                MatRef::from_raw(landing.address as *const T, rows.len(), cols.len(), Layout::ColMajor, rows.len());
            let slot = staging.slot(Direction::Up, 0, &Span::of(landed, None));
            let staged = layout.and_then(|layout| TiledMut::from_raw(slot.address as *mut T, layout));
            copy(Piece { rows, cols }, staged.expect("a slot is addressable"));
            streams.drain(Lane::Main)?;
            streams.upload(&slot, landing.address)?;
            streams.drain(Lane::Up)?;
            let arguments = PackArguments::new(landed, Structure::General, 0..landed.cols(), Role::Left, packed);
            streams.launch(Lane::Main, &(format, Kernel::Pack(arguments)))?;
        }
    }
    streams.drain(Lane::Main)
}
