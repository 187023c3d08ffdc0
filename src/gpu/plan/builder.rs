//! Level 3's packed operands, and the kernels that write and read them.

use std::ops::Range;

use super::schedule::Schedule;
use super::waves::{Alone, deal, deal_direct};
use super::{Blocking, Lane, Merge, Place, Plan};
use crate::gpu::arguments::{
    DirectArguments, Format, Kernel, MultiplyArguments, PackArguments, Packed, Part, Role, Structure, Tail, Units, View,
};
use crate::matrix::{MatRef, Scalar, Uplo};
use crate::problem::{Half, Symmetry};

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

/// A Level 3 plan in the making.
pub struct Builder<'a> {
    pub blocking: &'a Blocking,
    pub schedule: Schedule<(Format, Kernel)>,
    format: Format,
    packed: u64,
    /// The turn's part of a left operand that is not in the scratch.
    pub prepacked: Option<Packed>,
    /// For each term and role, the operand that a direct product reads instead, and whether it is conjugated.
    unpacked: [[(View, i32); 2]; 2],
    alone: Option<Alone>,
    /// The tail's counters, until the first packing has cleared them. Each product leaves them clear.
    uncleared: Option<u64>,
}

impl<'a> Builder<'a> {
    pub fn new(blocking: &'a Blocking, scratch: u64) -> Self {
        let (landing, output) = (blocking.landing_bytes(), blocking.output_bytes());
        let tail = scratch + (landing + output) as u64;
        Self {
            blocking,
            schedule: Schedule::new(scratch, [landing, output], blocking.transfer),
            format: blocking.request.format,
            packed: tail + blocking.tail_bytes as u64,
            alone: (blocking.tail_bytes > 0)
                .then_some(Alone { multiprocessors: blocking.request.multiprocessors, tail }),
            prepacked: None,
            unpacked: Default::default(),
            uncleared: (blocking.tail_bytes > 0).then_some(tail),
        }
    }

    pub fn finish(self, merge: Merge) -> Plan {
        self.schedule.finish(merge)
    }

    pub fn launch(&mut self, lane: Lane, kernel: Kernel) {
        self.schedule.launch(lane, (self.format, kernel));
    }

    fn address(&self, at: Position) -> Packed {
        let [left, right] = [Role::Left, Role::Right].map(|role| self.blocking.packed_bytes(role));
        let operand = at.term * (left + right) + if at.role == Role::Left { 0 } else { left };
        let in_scratch =
            Packed { origin: self.packed + operand as u64, strip_bytes: self.blocking.strip_bytes() as u64 };
        self.prepacked.filter(|_| at.role == Role::Left).unwrap_or(in_scratch).moved(self.format, at.role, at.row, at.k)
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
        if self.format.units == Units::Direct {
            let whole = View::from(source).moved::<T>(-(to.row as i64), ks.start as i64 - to.k as i64);
            self.unpacked[to.term][to.role as usize] = (whole, source.is_conjugated().into());
        } else {
            let arguments = PackArguments::new(source, structure, ks, to.role, self.address(to));
            let arrivals = self.uncleared.take().unwrap_or(0);
            self.launch(Lane::Main, Kernel::Pack(PackArguments { arrivals, ..arguments }));
        }
    }

    /// Packs a general matrix from wherever it lives, and returns its copy on the GPU.
    pub fn pack<'v, T: Scalar>(&mut self, source: MatRef<'v, T>, place: Place, to: Position) -> MatRef<'v, T> {
        let copy = self.schedule.land(source, place, None);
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
        if self.format.units != Units::Direct {
            return self.launch(lane, deal(self.format, product, self.alone));
        }
        let [(left, conjugate_left), (right, conjugate_right)] = [left, right].map(|at| {
            let (view, conjugate) = self.unpacked[at.term][at.role as usize];
            (view.moved::<T>(at.row as i64, at.k as i64), conjugate)
        });
        let arguments = DirectArguments { product, left, right, conjugate_left, conjugate_right };
        // A second term comes straight after the first, and reads the same operands.
        self.launch(lane, deal_direct(arguments, m.term > 0, self.blocking.request.multiprocessors));
    }
}
