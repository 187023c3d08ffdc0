//! Turns a sequential account of a call into lanes that overlap.

use std::ops::Range;

use super::ring::Ring;
use super::span::{Mask, Span, relocated, runs_down};
use super::waves::{Alone, deal, deal_direct};
use super::{Blocking, Clock, Lane, Merge, Op, Place, Plan, Transfer};
use crate::gpu::arguments::{
    DirectArguments, Kernel, MultiplyArguments, PackArguments, Packed, Part, Role, Structure, Tail, Units, View,
};
use crate::matrix::{MatRef, Scalar, Uplo};
use crate::problem::{Half, Piece, Symmetry, chop};

/// A position in a packed operand. The row is a multiple of a strip's height, and k of a tile's depth.
#[derive(Clone, Copy)]
pub struct Position {
    pub role: Role,
    pub term: usize,
    pub row: usize,
    pub k: usize,
}

/// `out ← α L Rᵀ + β out`
pub struct Multiplication<'a, T> {
    pub term: usize,
    /// The first rows of the packed L and R.
    pub corner: (usize, usize),
    pub ks: Range<usize>,
    pub alpha: T,
    pub beta: T,
    pub out: MatRef<'a, T>,
    /// Set if `out` is a square of which one triangle is used.
    pub half: Option<Half>,
    /// Set if L is upper triangular, to the k at which its first row starts.
    pub left_diagonal: Option<isize>,
}

/// A plan in the making.
///
/// Data flows from `Up` through `Main` and the product lanes to `Down`, and each operation waits for all that was
/// planned upstream of it. Reusing a buffer is the only reason to wait for anything downstream.
pub struct Builder<'a> {
    pub blocking: &'a Blocking,
    plan: Plan,
    packed: u64,
    /// For each term and role, the operand that a direct product reads instead, and whether it is conjugated.
    unpacked: [[(View, i32); 2]; 2],
    alone: Option<Alone>,
    /// The tail's counters, until the first packing has cleared them. Each product leaves them clear.
    uncleared: Option<u64>,
    landing: Ring,
    output: Ring,
    /// What has landed in this step, and where.
    landed: Vec<(Span, u64)>,
    /// What each lane's next operation waits for downstream.
    waits: [Clock; Lane::ALL.len()],
}

impl<'a> Builder<'a> {
    pub fn new(blocking: &'a Blocking, scratch: u64) -> Self {
        let (landing, output) = (blocking.landing_bytes(), blocking.output_bytes());
        let tail = scratch + (landing + output) as u64;
        let plan = Plan {
            format: blocking.request.format,
            uploads: Vec::new(),
            kernels: Default::default(),
            downloads: Vec::new(),
            pieces: Vec::new(),
            merge: Merge::OVERWRITE,
        };
        Self {
            blocking,
            plan,
            packed: tail + blocking.tail_bytes as u64,
            alone: (blocking.tail_bytes > 0)
                .then_some(Alone { multiprocessors: blocking.request.multiprocessors, tail }),
            unpacked: Default::default(),
            uncleared: (blocking.tail_bytes > 0).then_some(tail),
            landing: Ring::new(scratch, landing),
            output: Ring::new(scratch + landing as u64, output),
            landed: Vec::new(),
            waits: Default::default(),
        }
    }

    pub fn finish(self, merge: Merge) -> Plan {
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

    pub fn launch(&mut self, lane: Lane, kernel: Kernel) {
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
    pub fn land<'v, T: Scalar>(&mut self, view: MatRef<'v, T>, place: Place, mask: Option<Mask>) -> MatRef<'v, T> {
        if place == Place::Device || view.is_empty() {
            return view;
        }
        let span = Span::of(view, mask);
        if let Some(&(_, address)) = self.landed.iter().find(|landed| landed.0 == span) {
            return relocated(view, address);
        }
        let (address, after) = self.landing.allocate(span.bytes());
        self.waits[Lane::Up as usize][Lane::Main as usize] = after;
        self.landed.push((span, address));
        let copy = relocated(view, address);
        self.upload(view, place, mask, copy);
        copy
    }

    /// Frees what has landed, once the kernels planned so far in `Main` have read it.
    pub fn end_step(&mut self) {
        for _ in self.landed.drain(..) {
            self.landing.release(self.plan.lengths()[Lane::Main as usize]);
        }
    }

    /// Room on the GPU for a block of the output, until it is downloaded. `writer` is the first lane to write it.
    pub fn reserve<'v, T: Scalar>(&mut self, view: MatRef<'v, T>, writer: Lane) -> MatRef<'v, T> {
        let (address, after) = self.output.allocate(Span::of(view, None).bytes());
        self.waits[writer as usize][Lane::Down as usize] = after;
        relocated(view, address)
    }

    pub fn upload<T: Scalar>(&mut self, view: MatRef<'_, T>, place: Place, mask: Option<Mask>, copy: MatRef<'_, T>) {
        // The copy engine would read past a triangle, and takes pitches below 2 GiB.
        let direct = place == Place::Pinned && mask.is_none() && Span::of(view, None).pitch <= i32::MAX as usize;
        for (_, transfer) in transfers(view, mask, copy, self.blocking.transfer) {
            self.plan.uploads.push(self.op(Lane::Up, Transfer { direct, ..transfer }));
        }
    }

    /// Brings home the oldest reserved block, which is `piece` of `output`.
    pub fn download<T: Scalar>(
        &mut self,
        output: MatRef<'_, T>,
        piece: &Piece,
        mask: Option<Mask>,
        copy: MatRef<'_, T>,
    ) {
        let view = output.block(piece.rows.clone(), piece.cols.clone());
        let shift = |range: Range<usize>, by: usize| range.start + by..range.end + by;
        for (Piece { rows, cols }, transfer) in transfers(view, mask, copy, self.blocking.transfer) {
            self.plan.downloads.push(self.op(Lane::Down, transfer));
            self.plan.pieces.push(Piece { rows: shift(rows, piece.rows.start), cols: shift(cols, piece.cols.start) });
        }
        self.output.release(self.plan.downloads.len());
    }

    fn address(&self, at: Position) -> Packed {
        let (format, strip_bytes) = (self.plan.format, self.blocking.strip_bytes());
        let [left, right] = [Role::Left, Role::Right].map(|role| self.blocking.packed_bytes(role));
        let operand = at.term * (left + right) + if at.role == Role::Left { 0 } else { left };
        let tile = format.strips(at.role, at.row) * strip_bytes + format.steps(at.k) * format.tile_bytes();
        Packed { origin: self.packed + (operand + tile) as u64, strip_bytes: strip_bytes as u64 }
    }

    /// Packs the columns `ks` of a matrix on the GPU.
    pub fn pack_part<T: Scalar>(
        &mut self,
        source: MatRef<'_, T>,
        structure: Structure,
        ks: Range<usize>,
        to: Position,
    ) {
        if source.rows() == 0 || ks.is_empty() {
            return;
        }
        if self.plan.format.units == Units::Direct {
            let whole = View::from(source).moved::<T>(-(to.row as i64), ks.start as i64 - to.k as i64);
            self.unpacked[to.term][to.role as usize] = (whole, source.is_conjugated().into());
        } else {
            let arguments = PackArguments {
                source: source.into(),
                packed: self.address(to),
                arrivals: self.uncleared.take().unwrap_or(0),
                rows: source.rows() as i32,
                depth: ks.len() as i32,
                first_k: ks.start as i32,
                structure,
                role: to.role,
                conjugate: source.is_conjugated().into(),
            };
            self.launch(Lane::Main, Kernel::Pack(arguments));
        }
    }

    /// Packs a general matrix from wherever it lives, and returns its copy on the GPU.
    pub fn pack<'v, T: Scalar>(&mut self, source: MatRef<'v, T>, place: Place, to: Position) -> MatRef<'v, T> {
        let copy = self.land(source, place, None);
        self.pack_part(copy, Structure::General, 0..copy.cols(), to);
        copy
    }

    pub fn multiply<T: Scalar>(&mut self, lane: Lane, m: Multiplication<'_, T>) {
        let corner = [(Role::Left, m.corner.0), (Role::Right, m.corner.1)];
        let [left, right] = corner.map(|(role, row)| Position { role, term: m.term, row, k: m.ks.start });
        let product = MultiplyArguments {
            left: self.address(left),
            right: self.address(right),
            out: m.out.into(),
            alpha: m.alpha.into(),
            beta: m.beta.into(),
            tail: Tail::default(),
            jobs: 0,
            rows: m.out.rows() as i32,
            cols: m.out.cols() as i32,
            depth: m.ks.len() as i32,
            parts: T::PRECISION.parts() as i32,
            part: m.half.map_or(Part::Whole, |half| if half.uplo == Uplo::Lower { Part::Lower } else { Part::Upper }),
            hermitian: m.half.is_some_and(|half| half.symmetry == Symmetry::Hermitian).into(),
            triangular: m.left_diagonal.is_some().into(),
            left_diagonal: m.left_diagonal.unwrap_or(0) as i32,
        };
        if self.plan.format.units != Units::Direct {
            return self.launch(lane, deal(self.plan.format, product, self.alone));
        }
        let [(left, conjugate_left), (right, conjugate_right)] = [left, right].map(|at| {
            let (view, conjugate) = self.unpacked[at.term][at.role as usize];
            (view.moved::<T>(at.row as i64, at.k as i64), conjugate)
        });
        let arguments = DirectArguments { product, left, right, conjugate_left, conjugate_right };
        self.launch(lane, deal_direct(arguments, self.blocking.request.multiprocessors));
    }
}

/// Cuts the copy between `view` and its `copy` on the GPU into equal transfers of whole runs, within `most` bytes.
fn transfers<T: Scalar>(
    view: MatRef<'_, T>,
    mask: Option<Mask>,
    copy: MatRef<'_, T>,
    most: usize,
) -> impl Iterator<Item = (Piece, Transfer)> {
    let span = Span::of(view, None);
    let count = span.runs.div_ceil(most / span.run_bytes());
    chop(0..span.runs, span.runs.div_ceil(count)).map(move |runs| {
        let (rows, cols) = if runs_down(view) { (0..span.run, runs) } else { (runs, 0..span.run) };
        let host = Span::of(view.block(rows.clone(), cols.clone()), mask.map(|mask| mask.at(rows.start, cols.start)));
        let device = Span::of(copy.block(rows.clone(), cols.clone()), None).address as u64;
        (Piece { rows, cols }, Transfer { host, device, direct: false })
    })
}
