//! Products of 16-bit numbers and of bytes on a stream.
//!
//! Hopper's kernel reads a factor where it lies if that is aligned, and else from a copy. The portable one reads any.

mod arguments;

use cudarc::driver::sys::CUresult;

use self::arguments::{Lines, MappedArguments, NarrowArguments, PrepareArguments};
use super::GpuError;
use super::arguments::{Grid, MultiplyArguments, Packed, Part, TILE, Tail, Units, View};
use super::cuda::{COPY_LINES, MAPPED_SHARED_BYTES, MULTIPLY_MAPPED, MULTIPLY_NARROW, SUM_LINES};
use super::extension::Extension;
use super::session::Session;
use crate::extension::{Arithmetic, Narrow, Number};
use crate::matrix::MatRef;
use crate::problem::Shape;

/// The side of the tile that a pair of Hopper's blocks computes.
const PAIR_SIDE: usize = 2 * TILE;
/// This many products of two bytes add up within 32 bits, which are all that Hopper's kernel has.
const SAFE_DEPTH: usize = 1 << 15;
/// The warps in a block that copies or sums lines, and the numbers that each copies.
const PREPARE_WARPS: usize = 8;
const PIECE: usize = 512;

impl<N: Number> Extension for Narrow<'_, N> {
    unsafe fn queue(&self, session: &Session<'_>) -> Result<(), GpuError> {
        let Shape { m, n, k, .. } = self.shape();
        if i32::try_from(m.max(n).max(k)).is_err() {
            return Err(GpuError::Driver(CUresult::CUDA_ERROR_INVALID_VALUE));
        }
        // Before any scratch is queued, so that a failure to load leaves the stream as it was.
        session.extension_kernels()?;
        let q = if let Arithmetic::Bytes(quantisation) = self.arithmetic { Some(quantisation) } else { None };
        let (mut factors, mut out) = ([self.a, self.b.transposed()], self.c.as_ref());
        let mut offsets = q.map_or([0; 2], |q| [q.a_offset, q.b_offset].map(i32::from));
        if out.row_stride() != 1 {
            factors.reverse();
            offsets.reverse();
            out = out.transposed();
        }
        let (index, scalars) = (self.arithmetic.numbers() as usize, self.arithmetic.scalars());
        let scaling = q.map_or((0, 0), |q| (q.c_offset, q.c_mult));
        Product { session, index, scalars, offsets, scaling, factors, out }.queue()
    }
}

/// `out ← L Rᵀ`, where the output's columns are contiguous. The operands stay borrowed until the stream has run it.
#[derive(Clone, Copy)]
struct Product<'a, In, Out> {
    session: &'a Session<'a>,
    /// Among the kernels.
    index: usize,
    /// α and β
    scalars: (f32, f32),
    offsets: [i32; 2],
    /// The output's offset and multiplier.
    scaling: (i32, i32),
    factors: [MatRef<'a, In>; 2],
    out: MatRef<'a, Out>,
}

impl<In: Copy, Out: Copy> Product<'_, In, Out> {
    const OF_BYTES: bool = size_of::<In>() == 1;

    fn queue(self) -> Result<(), GpuError> {
        let depth = self.factors[0].cols();
        let suits_bytes = depth <= SAFE_DEPTH && self.factors.iter().all(|factor| factor.col_stride() == 1);
        if self.session.card.best == Units::Tensor && depth > 0 && (suits_bytes || !Self::OF_BYTES) {
            return self.in_pieces();
        }
        self.without_scratch()
    }

    /// The way of every GPU.
    fn without_scratch(&self) -> Result<(), GpuError> {
        let arguments = self.arguments(TILE);
        let grid = Grid { blocks: [arguments.product.jobs as usize, 1], threads: 256, shared_bytes: 0 };
        // SAFETY: the arguments name only the operands.
        unsafe { self.session.launch(MULTIPLY_NARROW[self.index], &arguments, grid) }
    }

    /// With tiles of that side.
    fn arguments(&self, side: usize) -> NarrowArguments {
        let (out, unused) = (self.out, Packed { origin: 0, strip_bytes: 0 });
        let product = MultiplyArguments {
            left: unused,
            right: unused,
            out: View { origin: out.ptr_at(0, 0) as u64, row_stride: 1, col_stride: out.col_stride() as i64 },
            alpha: self.scalars.0.into(),
            beta: self.scalars.1.into(),
            tail: Tail::default(),
            jobs: (out.rows().div_ceil(side) * out.cols().div_ceil(side)) as i32,
            rows: out.rows() as i32,
            cols: out.cols() as i32,
            depth: self.factors[0].cols() as i32,
            parts: 1,
            part: Part::Whole,
            hermitian: 0,
            triangular: 0,
            left_diagonal: 0,
        };
        let (out_offset, multiplier) = self.scaling;
        NarrowArguments { product, factors: self.factors.map(Lines::of), offsets: self.offsets, out_offset, multiplier }
    }

    /// The scratch that each factor takes, for its copy and for its terms.
    fn needs(&self) -> [[usize; 2]; 2] {
        self.factors.map(Lines::of).map(|lines| {
            let count = lines.count as usize;
            let copy = lines.aligned_pitch().map_or(0, |pitch| (pitch as usize * count).next_multiple_of(128));
            [copy, if Self::OF_BYTES { size_of::<u32>() * count.next_multiple_of(PAIR_SIDE) } else { 0 }]
        })
    }

    /// Halves the output until its scratch can be had, or Hopper's tiles would be part empty.
    fn in_pieces(self) -> Result<(), GpuError> {
        let needs = self.needs().map(|[copy, terms]| copy + terms);
        let bytes = needs[0] + needs[1];
        match (bytes <= self.session.memory).then(|| self.session.borrow(bytes)) {
            None | Some(Err(GpuError::OutOfMemory)) => {}
            Some(loan) => return loan.and_then(|loan| self.mapped(loan.address)),
        }
        let side = usize::from(needs[1] > needs[0]);
        let (factor, rows) = (self.factors[side], self.factors[side].rows());
        // Both halves stay as aligned as the whole.
        let middle = (rows / 2).next_multiple_of(16);
        if rows <= PAIR_SIDE {
            return self.without_scratch();
        }
        [0..middle, middle..rows].into_iter().try_for_each(|part| {
            let (mut half, mut ranges) = (self, [0..self.out.rows(), 0..self.out.cols()]);
            half.factors[side] = factor.block(part.clone(), 0..factor.cols());
            ranges[side] = part;
            let [rows, cols] = ranges;
            Self { out: self.out.block(rows, cols), ..half }.in_pieces()
        })
    }

    /// Hopper's way, with all the scratch that it [needs](Self::needs).
    fn mapped(&self, mut scratch: u64) -> Result<(), GpuError> {
        let narrow = self.arguments(PAIR_SIDE);
        let places = self.needs().map(|needs| {
            needs.map(|bytes| {
                scratch += bytes as u64;
                scratch - bytes as u64
            })
        });
        let (from, terms) = (narrow.factors, places.map(|[_, terms]| terms));
        let to = [0, 1].map(|side| match from[side].aligned_pitch() {
            Some(pitch) => Lines { origin: places[side][0], pitch, ..from[side] },
            None => from[side],
        });
        // Σ (l − p)(r − q) is Σ l r − q Σ l − p Σ r + k p q.
        let [p, q] = self.offsets.map(|offset| offset as u32);
        let (factor, constant) =
            ([q, p].map(u32::wrapping_neg), [(narrow.product.depth as u32).wrapping_mul(p * q), 0]);
        let prepare = |name, warps: [usize; 2]| {
            let blocks = [warps[0].max(warps[1]).div_ceil(PREPARE_WARPS), 2];
            let grid = Grid { blocks, threads: 32 * PREPARE_WARPS, shared_bytes: 0 };
            let arguments = PrepareArguments { from, to, terms, factor, constant };
            // SAFETY: the arguments name only the factors and the scratch.
            if blocks[0] == 0 { Ok(()) } else { unsafe { self.session.launch(name, &arguments, grid) } }
        };
        let pieces = |lines: Lines| lines.count as usize * (lines.bytes as usize).div_ceil(PIECE * size_of::<In>());
        prepare(COPY_LINES[size_of::<In>() - 1], from.map(|lines| lines.aligned_pitch().map_or(0, |_| pieces(lines))))?;
        prepare(SUM_LINES, to.map(|lines| if Self::OF_BYTES { lines.count as usize } else { 0 }))?;

        let arguments = MappedArguments { maps: [to[0].map::<In>()?, to[1].map::<In>()?], narrow, terms };
        let pairs = (narrow.product.jobs as usize).min(self.session.card.rates.multiprocessors / 2);
        let grid = Grid { blocks: [2 * pairs, 1], threads: 384, shared_bytes: MAPPED_SHARED_BYTES };
        // SAFETY: the arguments name only the operands and the scratch.
        unsafe { self.session.launch(MULTIPLY_MAPPED[self.index], &arguments, grid) }
    }
}
