//! Turns a sequential account of a call into lanes that overlap.

use std::ops::Range;

use super::ring::Ring;
use super::span::{Mask, Span, relocated, runs_down};
use super::{Clock, Lane, Merge, Op, Place, Plan, Transfer};
use crate::matrix::MatRef;
use crate::problem::{Piece, chop};

/// A plan in the making.
///
/// Data flows from `Up` through `Main` and the product lanes to `Down`, and each operation waits for all that was
/// planned upstream of it. Reusing a buffer is the only reason to wait for anything downstream.
pub struct Schedule<Launch> {
    plan: Plan<Launch>,
    /// The most bytes in one transfer.
    pub transfer: usize,
    landing: Ring,
    output: Ring,
    /// What has landed in this step, and where.
    landed: Vec<(Span, u64)>,
    /// What each lane's next operation waits for downstream.
    waits: [Clock; Lane::ALL.len()],
}

impl<Launch> Schedule<Launch> {
    /// The rings for the inputs and for the output, of these sizes, start at `scratch`.
    pub fn new(scratch: u64, [landing, output]: [usize; 2], transfer: usize) -> Self {
        let plan = Plan {
            uploads: Vec::new(),
            kernels: Default::default(),
            downloads: Vec::new(),
            pieces: Vec::new(),
            merge: Merge::OVERWRITE,
        };
        Self {
            plan,
            transfer,
            landing: Ring::new(scratch, landing),
            output: Ring::new(scratch + landing as u64, output),
            landed: Vec::new(),
            waits: Default::default(),
        }
    }

    pub fn finish(self, merge: Merge) -> Plan<Launch> {
        Plan { merge, ..self.plan }
    }

    fn op<Work>(&self, lane: Lane, work: Work) -> Op<Work> {
        let upstream: &[Lane] = match lane {
            Lane::Up => &[],
            Lane::Main => &[Lane::Up],
            Lane::Even | Lane::Odd => &[Lane::Main],
            Lane::Down => &Lane::COMPUTE,
        };
        let (mut after, planned) = (self.waits[lane as usize], self.plan.lengths());
        upstream.iter().for_each(|&source| after[source as usize] = planned[source as usize]);
        Op { after, work }
    }

    pub fn launch(&mut self, lane: Lane, kernel: Launch) {
        let op = self.op(lane, kernel);
        self.plan.kernels[lane as usize - Lane::Main as usize].push(op);
    }

    /// Holds further packing until the products planned so far no longer need what it overwrites.
    pub fn fence(&mut self) {
        for lane in [Lane::Even, Lane::Odd] {
            self.waits[Lane::Main as usize][lane as usize] = self.plan.lengths()[lane as usize];
        }
    }

    /// `view` on the GPU, until the end of the step. What has landed already in this step does not travel again.
    pub fn land<'v, T: Copy>(&mut self, view: MatRef<'v, T>, place: Place, mask: Option<Mask>) -> MatRef<'v, T> {
        if place == Place::Device || view.is_empty() {
            return view;
        }
        let span = Span::of(view, mask);
        if let Some(&(_, address)) = self.landed.iter().find(|landed| landed.0 == span) {
            return relocated(view, address);
        }
        let copy = relocated(view, self.landing_for(span));
        self.upload(view, place, mask, copy);
        copy
    }

    /// Room on the GPU for an input, until the end of the step.
    pub fn landing_for(&mut self, span: Span) -> u64 {
        let (address, after) = self.landing.allocate(span.bytes());
        self.waits[Lane::Up as usize][Lane::Main as usize] = after;
        self.landed.push((span, address));
        address
    }

    /// Frees what has landed, once the kernels planned so far in `Main` have read it.
    pub fn end_step(&mut self) {
        for _ in self.landed.drain(..) {
            self.landing.release(self.plan.lengths()[Lane::Main as usize]);
        }
    }

    /// Room on the GPU for a block of the output, until it is downloaded. `writer` is the first lane to write it.
    pub fn reserve<'v, T: Copy>(&mut self, view: MatRef<'v, T>, writer: Lane) -> MatRef<'v, T> {
        relocated(view, self.room_for(Span::of(view, None), writer))
    }

    /// As [`reserve`](Self::reserve).
    pub fn room_for(&mut self, span: Span, writer: Lane) -> u64 {
        let (address, after) = self.output.allocate(span.bytes());
        self.waits[writer as usize][Lane::Down as usize] = after;
        address
    }

    pub fn upload<T: Copy>(&mut self, view: MatRef<'_, T>, place: Place, mask: Option<Mask>, copy: MatRef<'_, T>) {
        self.send(transfers(view, mask, copy, self.transfer).map(|(_, transfer)| transfer), place);
    }

    /// Plans uploads from memory of this kind.
    pub fn send(&mut self, transfers: impl Iterator<Item = Transfer>, place: Place) {
        for transfer @ Transfer { host, .. } in transfers {
            // The copy engine would read past a triangle. It takes one pitch, below 2 GiB, and no runs that overlap.
            let has_pitch = host.gap == 0 && host.pitch <= i32::MAX as usize;
            let are_apart = host.runs == 1 || host.pitch >= host.run_bytes();
            let direct = place == Place::Pinned && host.mask.is_none() && has_pitch && are_apart;
            self.plan.uploads.push(self.op(Lane::Up, Transfer { direct, ..transfer }));
        }
    }

    /// Brings home the oldest reserved block, which is `piece` of `output`.
    pub fn download<T: Copy>(&mut self, output: MatRef<'_, T>, piece: &Piece, mask: Option<Mask>, copy: MatRef<'_, T>) {
        let view = output.block(piece.rows.clone(), piece.cols.clone());
        let shift = |range: Range<usize>, by: usize| range.start + by..range.end + by;
        self.fetch(transfers(view, mask, copy, self.transfer).map(|(Piece { rows, cols }, transfer)| {
            (Piece { rows: shift(rows, piece.rows.start), cols: shift(cols, piece.cols.start) }, transfer)
        }));
    }

    /// Brings home the oldest reserved block, in transfers that each finish a piece of the output.
    pub fn fetch(&mut self, transfers: impl Iterator<Item = (Piece, Transfer)>) {
        for (piece, transfer) in transfers {
            self.plan.downloads.push(self.op(Lane::Down, transfer));
            self.plan.pieces.push(piece);
        }
        self.output.release(self.plan.downloads.len());
    }
}

/// Cuts the copy between `view` and its `copy` on the GPU into equal transfers within `most` bytes, of whole runs
/// unless one is longer.
fn transfers<T: Copy>(
    view: MatRef<'_, T>,
    mask: Option<Mask>,
    copy: MatRef<'_, T>,
    most: usize,
) -> impl Iterator<Item = (Piece, Transfer)> {
    let span = Span::of(view, None);
    let count = span.runs.div_ceil((most / span.run_bytes()).max(1));
    let stretches =
        move |runs: Range<usize>| chop(0..span.run, most / size_of::<T>()).map(move |run| (run, runs.clone()));
    chop(0..span.runs, span.runs.div_ceil(count)).flat_map(stretches).map(move |(run, runs)| {
        let (rows, cols) = if runs_down(view) { (run, runs) } else { (runs, run) };
        let host = Span::of(view.block(rows.clone(), cols.clone()), mask.map(|mask| mask.at(rows.start, cols.start)));
        let device = Span::of(copy.block(rows.clone(), cols.clone()), None).address as u64;
        (Piece { rows, cols }, Transfer { host, device, direct: false })
    })
}
