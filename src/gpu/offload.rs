//! A call with operands in host memory.

use std::sync::PoisonError;

use super::GpuError;
use super::arguments::Format;
use super::cuda::{Card, Entered, Lanes, Located, Scratch, Streams};
use super::device::Launcher;
use super::pipeline::{self, Interrupted};
use super::plan::{Lane, Limits, Place, Plan, Request};
use super::prepacked::allowance;
use crate::matrix::Scalar;
use crate::problem::{Extents, Piece, Problem};
use crate::settings;

/// What the GPU left of a call.
#[derive(Debug)]
pub struct Unfinished {
    pub cause: GpuError,
    /// The untouched pieces of a host output, in an order in which they can be computed. `None` if that is all of it.
    pub pieces: Option<Vec<Piece>>,
}

impl From<GpuError> for Unfinished {
    fn from(cause: GpuError) -> Self {
        Self { cause, pieces: None }
    }
}

impl Unfinished {
    pub(super) fn of<Launch>(plan: &Plan<Launch>, Interrupted { cause, finished }: Interrupted) -> Self {
        Self { cause, pieces: (finished > 0).then(|| plan.pieces[finished..].to_vec()) }
    }
}

/// Where A, B and the output are. An empty operand is nowhere.
pub(super) fn locate(extents: Extents) -> Result<[Option<Located>; 3], GpuError> {
    let [a, b, c] = extents.map(|extent| extent.map(Located::of).transpose());
    Ok([a?, b?, c?])
}

/// Managed memory is staged like any other that the host can reach, so that the CPU can take over.
pub(super) fn places(extents: Extents) -> Result<[Place; 3], GpuError> {
    Ok(locate(extents)?.map(|found| match found {
        Some(Located { managed: true, .. }) => Place::Pageable,
        Some(Located { place, .. }) => place,
        None => Place::Device,
    }))
}

/// What a plan on `card` is made for, and may use if the settings allow `memory` bytes.
pub(super) fn terms<T: Scalar>(
    card: &Card,
    problem: &Problem<'_, T>,
    places: [Place; 3],
    memory: usize,
    transfer: usize,
) -> (Request, Limits) {
    let (shape, settings) = (problem.shape(), settings::get());
    let request = Request {
        shape,
        format: Format::choose(shape, places == [Place::Device; 3], card.best),
        places,
        multiprocessors: card.rates.multiprocessors,
    };
    (request, Limits { memory: allowance().min(memory), tile: settings.gpu_tile, transfer })
}

/// Calls `work` with the card's lanes, in its primary context. After a reset of the device they are made anew.
pub(super) fn with_lanes<R, E: From<GpuError>>(
    card: &'static Card,
    work: impl FnOnce(&Entered, &mut Lanes) -> Result<R, E>,
) -> Result<R, E> {
    let mut held = card.lanes.lock().unwrap_or_else(PoisonError::into_inner);
    let context = card.enter()?;
    let id = context.context_id()?;
    let lanes = match held.take() {
        Some(lanes) if lanes.context_id == id => lanes,
        _ => Lanes::new(&context, card)?,
    };
    let lanes = held.insert(lanes);
    let outcome = work(&context, lanes);
    // The pool gives memory back to the system only once the host has seen its return. The result is complete by now.
    let _ = lanes.streams.drain(Lane::Main);
    outcome
}

/// Computes a [top-down](Problem::top_down) problem on `card`, with `threads` threads to stage its transfers.
pub fn offload<T: Scalar>(card: &'static Card, problem: &mut Problem<'_, T>, threads: usize) -> Result<(), Unfinished> {
    let places = places(problem.extents())?;
    with_lanes(card, |context, lanes| {
        let (request, limits) = terms(card, problem, places, usize::MAX, lanes.staging.slot_bytes);
        // SAFETY: the stream is one of this context's, the problem is borrowed, and the scratch is held.
        unsafe {
            let scratch = Scratch::take(context, &card.pool, lanes.streams.stream(Lane::Main), request, limits)?;
            run_plan(&Plan::new(problem, &scratch.blocking, scratch.address), lanes, threads)
        }
    })
}

/// Returns with the lanes idle.
///
/// # Safety
/// As for [`pipeline::run`]. The scratch must have been taken on [`Lane::Main`].
pub(super) unsafe fn run_plan<Launch: Sync>(
    plan: &Plan<Launch>,
    Lanes { streams, staging, .. }: &mut Lanes,
    threads: usize,
) -> Result<(), Unfinished>
where
    Streams: Launcher<Launch>,
{
    streams.drain(Lane::Main)?;
    // SAFETY: the caller's promise.
    unsafe { pipeline::run(plan, streams, staging, threads) }.map_err(|interrupted| {
        for lane in Lane::ALL {
            // The first error is the one to report.
            let _ = streams.drain(lane);
        }
        Unfinished::of(plan, interrupted)
    })
}
