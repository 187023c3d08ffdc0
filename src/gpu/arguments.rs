//! The kernels' arguments and launch shapes. `kernels/arguments.cuh` declares the same structures.

use std::ops::Range;

use crate::matrix::{self, MatRef, Precision};
use crate::problem::{Action, Kind, Shape};

/// A packed operand is a grid of tiles of `TILE` × `DEPTH` real numbers. A strip is one row of that grid.
pub const TILE: usize = 128;
/// See [`TILE`].
pub const DEPTH: usize = 32;
const SUMMARY_BYTES: usize = 128;

/// The arithmetic units that a product runs on, which decide how its operands are packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Units {
    /// Those of any GPU.
    Plain,
    /// Hopper's tensor cores.
    Tensor,
    /// The same, reading general FP64 operands where they lie.
    Direct,
}

/// A family of kernels that work together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub precision: Precision,
    pub units: Units,
}

impl Format {
    /// The fastest accurate format on a GPU that has `best`. `resident` says that no operand travels.
    pub fn choose(Shape { precision, kind, m, n, k }: Shape, resident: bool, best: Units) -> Self {
        let general = !matches!(kind, Kind::HalfOfA | Kind::Triangular(Action::Multiply));
        // Packing costs about 400 / min(m, n) of a product, and the packed kernel then wins a little back.
        let brief = m.min(n) < 5000;
        let units = match best {
            // Splitting f32 costs each product a few roundings, which only a longer sum wins back.
            Units::Tensor if !precision.is_double() && k < 128 => Units::Plain,
            Units::Tensor if precision.is_double() && resident && general && brief => Units::Direct,
            _ => best,
        };
        Self { precision, units }
    }

    pub fn tile_bytes(self) -> usize {
        let number = match (self.units, self.precision.is_double()) {
            (Units::Direct, _) => return 0,
            (_, true) => 8,
            (Units::Plain, false) => 4,
            (Units::Tensor, false) => 6,
        };
        TILE * DEPTH * number + SUMMARY_BYTES
    }

    /// The strips that hold `rows` rows. A complex element fills two rows of a left operand.
    pub fn strips(self, role: Role, rows: usize) -> usize {
        (rows * if role == Role::Left { self.precision.parts() } else { 1 }).div_ceil(TILE)
    }

    /// The tiles in a strip of `depth` elements.
    pub fn steps(self, depth: usize) -> usize {
        (depth * self.precision.parts()).div_ceil(DEPTH)
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct View {
    pub origin: u64,
    pub row_stride: i64,
    pub col_stride: i64,
}

impl View {
    /// The view that starts at element `(i, j)`.
    pub fn moved<T>(self, i: i64, j: i64) -> Self {
        let bytes = (i * self.row_stride + j * self.col_stride) * size_of::<T>() as i64;
        Self { origin: self.origin.wrapping_add_signed(bytes), ..self }
    }
}

impl<T: matrix::Scalar> From<MatRef<'_, T>> for View {
    fn from(a: MatRef<'_, T>) -> Self {
        Self { origin: a.ptr_at(0, 0) as u64, row_stride: a.row_stride() as i64, col_stride: a.col_stride() as i64 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Packed {
    pub origin: u64,
    pub strip_bytes: u64,
}

impl Packed {
    /// The tiles from this row and this k on, each of which starts a tile.
    pub fn moved(self, format: Format, role: Role, row: usize, k: usize) -> Self {
        let bytes = format.strips(role, row) * self.strip_bytes as usize + format.steps(k) * format.tile_bytes();
        Self { origin: self.origin + bytes as u64, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Scalar {
    pub re: f64,
    pub im: f64,
}

impl<T: matrix::Scalar> From<T> for Scalar {
    fn from(x: T) -> Self {
        Self { re: x.re().into(), im: x.im().into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Structure {
    General,
    SymmetricLower,
    HermitianLower,
    Upper,
    UnitUpper,
    StrictlyLower,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Role {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Part {
    Whole,
    Lower,
    Upper,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Tail {
    pub arrivals: u64,
    pub whole_tiles: i32,
    pub shares: i32,
}

/// The counters that precede the partial sums of a [`Tail`].
pub const ARRIVALS: usize = 2048;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PackArguments {
    pub source: View,
    pub packed: Packed,
    pub arrivals: u64,
    pub rows: i32,
    pub depth: i32,
    pub first_k: i32,
    pub structure: Structure,
    pub role: Role,
    pub conjugate: i32,
}

impl PackArguments {
    /// Packs the columns `ks` of a matrix on the GPU.
    pub fn new<T: matrix::Scalar>(
        source: MatRef<'_, T>,
        structure: Structure,
        ks: Range<usize>,
        role: Role,
        packed: Packed,
    ) -> Self {
        let (rows, depth, first_k, conjugate) =
            (source.rows() as i32, ks.len() as i32, ks.start as i32, source.is_conjugated().into());
        Self { source: source.into(), packed, arrivals: 0, rows, depth, first_k, structure, role, conjugate }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct MultiplyArguments {
    pub left: Packed,
    pub right: Packed,
    pub out: View,
    pub alpha: Scalar,
    pub beta: Scalar,
    pub tail: Tail,
    pub jobs: i32,
    pub rows: i32,
    pub cols: i32,
    pub depth: i32,
    pub parts: i32,
    pub part: Part,
    pub hermitian: i32,
    pub triangular: i32,
    pub left_diagonal: i32,
}

impl MultiplyArguments {
    /// The tiles of the output, where `stacked` of them make a square of `side` elements.
    pub fn tiles(&self, side: usize, stacked: usize) -> usize {
        let across = (self.cols as usize).div_ceil(side);
        match self.part {
            Part::Whole => (self.rows as usize * stacked).div_ceil(side) * across,
            Part::Lower | Part::Upper => across * (across + 1) / 2 * stacked,
        }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct DirectArguments {
    pub product: MultiplyArguments,
    pub left: View,
    pub right: View,
    pub conjugate_left: i32,
    pub conjugate_right: i32,
}

impl DirectArguments {
    /// The tiles of so many squares side by side.
    pub fn tiles(&self, squares: usize) -> usize {
        self.product.tiles(squares * 64 / self.product.parts as usize, squares)
    }

    /// The shared memory that a block of so many squares asks for: four stages of 8 KiB slabs.
    pub const fn shared_bytes(squares: usize) -> usize {
        4 * (1 + squares) * (8 << 10)
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SolveArguments {
    pub a: View,
    pub b: View,
    pub alpha: Scalar,
    pub rows: i32,
    pub cols: i32,
    pub conjugate: i32,
    pub unit: i32,
}

const _: () = assert!(size_of::<PackArguments>() == 72);
const _: () = assert!(size_of::<MultiplyArguments>() == 144);
const _: () = assert!(size_of::<DirectArguments>() == 200);
const _: () = assert!(size_of::<SolveArguments>() == 80);

/// A kernel with its arguments.
#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    Pack(PackArguments),
    /// And the number of blocks that share its jobs.
    Multiply(MultiplyArguments, usize),
    Direct(DirectArguments, Dealt),
    Solve(SolveArguments),
}

/// The blocks of a direct product.
#[derive(Clone, Copy, Debug)]
pub struct Dealt {
    /// The squares of each block: one or two.
    pub squares: usize,
    /// The blocks that share a single square along k.
    pub shares: usize,
    /// Whether they may start during the previous kernel, which writes none of their operands.
    pub overlaps: bool,
}

/// The shared memory that the tensor products ask for at launch.
pub const PIPELINE_SHARED_BYTES: usize = 194 << 10;

/// The blocks of a launch.
pub struct Grid {
    pub blocks: [usize; 2],
    pub threads: usize,
    pub shared_bytes: usize,
}

impl Kernel {
    pub fn grid(&self, format: Format) -> Grid {
        let (blocks, threads, shared_bytes) = match *self {
            Self::Pack(p) => ([format.steps(p.depth as usize), format.strips(p.role, p.rows as usize)], 256, 0),
            Self::Multiply(_, blocks) if format.units == Units::Tensor => ([blocks, 1], 384, PIPELINE_SHARED_BYTES),
            Self::Multiply(_, blocks) => ([blocks, 1], 256, 0),
            Self::Direct(d, Dealt { squares, shares, .. }) => {
                ([d.tiles(squares), shares], 128 * squares, DirectArguments::shared_bytes(squares))
            }
            // Each of eight warps takes a column, or two if there are enough to fill a large GPU.
            Self::Solve(s) => ([(s.cols as usize).div_ceil(if s.cols > 1100 { 16 } else { 8 }), 1], 256, 0),
        };
        Grid { blocks, threads, shared_bytes }
    }
}
