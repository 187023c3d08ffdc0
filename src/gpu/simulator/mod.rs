//! A GPU for tests. It runs its lanes late and in random order, so a missing dependency gives a wrong result, and it
//! can fail at any call.

mod kernels;

use std::collections::VecDeque;

use fastrand::Rng;

use self::kernels::{execute, pack};
use super::arguments::{Format, PackArguments, Packed, Role, Structure, TILE, Units};
use super::device::{Device, Launcher};
pub use super::plan::Place;
use super::plan::{Blocking, Lane, Limits, Plan, Planned, Request, Span};
use super::staging::Staging;
use super::{GpuError, Unfinished, pipeline};
use crate::matrix::Scalar;
use crate::problem::{Kind, Problem, Shape};

const SLOT_BYTES: usize = 96 << 10;

/// How a problem is to be run.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub places: [Place; 3],
    pub memory: usize,
    pub tile: Option<usize>,
    pub threads: usize,
    /// The number of the first call of the device that fails.
    pub failing_call: usize,
    pub seed: u64,
}

/// What a run did.
#[derive(Debug)]
pub struct Report {
    pub outcome: Result<(), Unfinished>,
    /// Calls of the device that queued something, or found a mark passed.
    pub calls: usize,
    pub scratch_bytes: usize,
    pub staged_bytes: usize,
    pub direct_bytes: usize,
}

/// Runs a [top-down](Problem::top_down) problem. The GPU's memory is the host's. `None` if no blocks fit.
pub fn offload<T: Scalar>(problem: &mut Problem<'_, T>, setup: Setup) -> Option<Report> {
    offload_as(problem.shape().kind, problem, setup)
}

/// The same, where a general product may be said to be prepacked. Its A is then packed first.
pub fn offload_as<T: Scalar>(kind: Kind, problem: &mut Problem<'_, T>, setup: Setup) -> Option<Report> {
    let (shape, staging) = (Shape { kind, ..problem.shape() }, Staging::new(2, SLOT_BYTES).unwrap());
    let request = Request {
        shape,
        format: Format::choose(shape, setup.places == [Place::Device; 3], Units::Tensor),
        places: setup.places,
        multiprocessors: 2,
    };
    let mut blocking =
        Blocking::choose(request, Limits { memory: setup.memory, tile: setup.tile, transfer: staging.slot_bytes })?;
    // Thinner panels than usual bring many steps within a test's reach.
    blocking.panel = if blocking.panel == 2 * TILE { TILE } else { blocking.panel };

    let (format, mut tiles) = (request.format, Vec::new());
    let plan = |scratch| {
        if kind != Kind::Prepacked {
            return Plan::new(problem, &blocking, scratch);
        }
        let strip_bytes = format.steps(shape.k) * format.tile_bytes();
        tiles.resize(format.strips(Role::Left, shape.m) * strip_bytes / 8, u64::MAX);
        let a = Packed { origin: tiles.as_mut_ptr() as u64, strip_bytes: strip_bytes as u64 };
        // SAFETY: the tiles hold all of A.
        unsafe {
            pack::<T>(format, PackArguments::new(problem.operands()[0], Structure::General, 0..shape.k, Role::Left, a))
        };
        Plan::prepacked(problem, a, &blocking, scratch)
    };
    // SAFETY: the plan orders the kernels, and the problem is borrowed.
    Some(run(plan, blocking.bytes(), &staging, setup, |&(format, kernel)| unsafe { execute::<T>(format, kernel) }))
}

/// The same for an extension, whose launches `compute` stands in for.
pub fn offload_extension<E: Planned>(call: &mut E, setup: Setup, compute: fn(E)) -> Option<Report> {
    let staging = Staging::new(2, SLOT_BYTES).unwrap();
    let (cut, bytes) =
        call.cut(setup.places, Limits { memory: setup.memory, tile: setup.tile, transfer: SLOT_BYTES })?;
    let plan = |scratch| call.plan(setup.places, &cut, scratch);
    // SAFETY: the plan orders the launches.
    Some(run(plan, bytes, &staging, setup, move |part| compute(unsafe { part.part(&part.whole()) })))
}

fn run<Launch: Sync>(
    plan: impl FnOnce(u64) -> Plan<Launch>,
    scratch_bytes: usize,
    staging: &Staging,
    setup: Setup,
    execute: impl Fn(&Launch) + Sync,
) -> Report {
    const GUARD: usize = 1 << 12;
    let words = scratch_bytes / 8;
    let mut scratch = vec![u64::MAX; words + GUARD];
    let plan = plan(scratch.as_mut_ptr() as u64);
    let mut device = Simulator {
        lanes: Default::default(),
        passed: Default::default(),
        calls: 0,
        setup,
        rng: Rng::with_seed(setup.seed),
        launched: [0; 3],
        execute: &|lane, index| execute(&plan.kernels[lane][index].work),
    };
    // SAFETY: the operands and the scratch are borrowed, and nothing runs once the simulator is left alone.
    let outcome = unsafe { pipeline::run(&plan, &mut device, staging, setup.threads) };
    assert!(scratch[words..].iter().all(|&word| word == u64::MAX), "the plan overran its scratch");

    let uploaded =
        |direct| plan.uploads.iter().filter(|op| op.work.direct == direct).map(|op| op.work.host.bytes()).sum();
    Report {
        outcome: outcome.map_err(|interrupted| Unfinished::of(&plan, interrupted)),
        calls: device.calls,
        scratch_bytes,
        staged_bytes: uploaded(false),
        direct_bytes: uploaded(true),
    }
}

enum Work {
    Copy {
        from: Span,
        to: usize,
    },
    /// By its place in the plan.
    Launch {
        lane: usize,
        index: usize,
    },
    Mark(usize),
}

struct Simulator<'a> {
    lanes: [VecDeque<Work>; Lane::ALL.len()],
    passed: [VecDeque<usize>; Lane::ALL.len()],
    calls: usize,
    setup: Setup,
    rng: Rng,
    launched: [usize; 3],
    execute: &'a (dyn Fn(usize, usize) + Sync),
}

impl Simulator<'_> {
    fn count_call(&mut self) -> Result<(), GpuError> {
        self.calls += 1;
        if self.calls > self.setup.failing_call { Err(GpuError::NoDevice) } else { Ok(()) }
    }

    fn queue(&mut self, lane: Lane, work: Work) -> Result<(), GpuError> {
        self.count_call().map(|()| self.lanes[lane as usize].push_back(work))
    }

    /// Lets one lane take a step. One lane, chosen by the seed, lags far behind the others.
    fn step(&mut self) {
        let lane = self.rng.usize(..self.lanes.len());
        if lane as u64 == self.setup.seed % 5 && self.rng.u8(..32) > 0 {
            return;
        }
        // SAFETY: the promises made when the work was queued.
        unsafe {
            match self.lanes[lane].pop_front() {
                None => {}
                Some(Work::Mark(number)) => self.passed[lane].push_back(number),
                Some(Work::Copy { from, to }) => (0..from.runs).for_each(|run| {
                    let (source, bytes) = ((from.address + run * from.pitch) as *const u8, from.run_bytes());
                    source.copy_to_nonoverlapping((to + run * bytes) as *mut u8, bytes);
                }),
                Some(Work::Launch { lane, index }) => (self.execute)(lane, index),
            }
        }
    }
}

impl<Launch> Launcher<Launch> for Simulator<'_> {
    unsafe fn launch(&mut self, on: Lane, _: &Launch) -> Result<(), GpuError> {
        let lane = on as usize - Lane::Main as usize;
        self.launched[lane] += 1;
        self.queue(on, Work::Launch { lane, index: self.launched[lane] - 1 })
    }
}

impl Device for Simulator<'_> {
    unsafe fn upload(&mut self, from: &Span, to: u64) -> Result<(), GpuError> {
        assert!(from.runs == 1 || from.pitch >= from.run_bytes(), "CUDA refuses runs that overlap");
        self.queue(Lane::Up, Work::Copy { from: *from, to: to as usize })
    }

    unsafe fn download(&mut self, from: u64, to: &Span) -> Result<(), GpuError> {
        self.queue(Lane::Down, Work::Copy { from: Span { address: from as usize, ..*to }, to: to.address })
    }

    fn mark(&mut self, lane: Lane, number: usize) -> Result<(), GpuError> {
        self.queue(lane, Work::Mark(number))
    }

    fn passed(&mut self, lane: Lane) -> Result<Option<usize>, GpuError> {
        self.step();
        self.passed[lane as usize].pop_front().map(|number| self.count_call().map(|()| number)).transpose()
    }
}
