//! The kernels' arguments and launch shapes. `kernels/arguments.cuh` declares the same structures.

use crate::matrix::{self, MatRef, Precision};

/// A packed operand is a grid of tiles of `TILE` × `DEPTH` real numbers. A strip is one row of that grid.
pub const TILE: usize = 128;
/// See [`TILE`].
pub const DEPTH: usize = 32;
const SUMMARY_BYTES: usize = 128;

/// The arithmetic units that a product runs on, which decide how its operands are packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Units {
    /// FMA units, on any GPU.
    Plain,
    /// Hopper's tensor cores.
    Tensor,
}

/// A family of kernels that work together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub precision: Precision,
    pub units: Units,
}

impl Format {
    /// The fastest accurate format for sums of `k` products, on a GPU that has `best`.
    pub fn choose(precision: Precision, k: usize, best: Units) -> Self {
        // Splitting f32 costs each product a few roundings, which only a longer sum wins back.
        let accurate = precision.is_double() || k >= 128;
        Self { precision, units: if accurate { best } else { Units::Plain } }
    }

    pub fn tile_bytes(self) -> usize {
        let number = match (self.precision.is_double(), self.units) {
            (true, _) => 8,
            (false, Units::Plain) => 4,
            (false, Units::Tensor) => 6,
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

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct View {
    pub origin: u64,
    pub row_stride: i64,
    pub col_stride: i64,
}

impl<T: matrix::Scalar> From<MatRef<'_, T>> for View {
    fn from(a: MatRef<'_, T>) -> Self {
        Self { origin: a.ptr_at(0, 0) as u64, row_stride: a.row_stride() as i64, col_stride: a.col_stride() as i64 }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Packed {
    pub origin: u64,
    pub strip_bytes: u64,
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

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PackArguments {
    pub source: View,
    pub packed: Packed,
    pub rows: i32,
    pub depth: i32,
    pub first_k: i32,
    pub structure: Structure,
    pub role: Role,
    pub conjugate: i32,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct MultiplyArguments {
    pub left: Packed,
    pub right: Packed,
    pub out: View,
    pub alpha: Scalar,
    pub beta: Scalar,
    pub rows: i32,
    pub cols: i32,
    pub depth: i32,
    pub parts: i32,
    pub part: Part,
    pub out_diagonal: i32,
    pub hermitian: i32,
    pub triangular: i32,
    pub left_diagonal: i32,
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

const _: () = assert!(size_of::<PackArguments>() == 64);
const _: () = assert!(size_of::<MultiplyArguments>() == 128);
const _: () = assert!(size_of::<SolveArguments>() == 80);

/// A kernel with its arguments.
#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    Pack(PackArguments),
    Multiply(MultiplyArguments),
    Solve(SolveArguments),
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
        /// Eight warps solve four columns each.
        const SOLVE_COLS: usize = 32;
        let blocks = match *self {
            Self::Pack(p) => [format.steps(p.depth as usize), format.strips(p.role, p.rows as usize)],
            Self::Multiply(m) => {
                [format.strips(Role::Left, m.rows as usize) * format.strips(Role::Right, m.cols as usize), 1]
            }
            Self::Solve(s) => [(s.cols as usize).div_ceil(SOLVE_COLS), 1],
        };
        match (self, format.units) {
            (Self::Multiply(_), Units::Tensor) => Grid { blocks, threads: 384, shared_bytes: PIPELINE_SHARED_BYTES },
            _ => Grid { blocks, threads: 256, shared_bytes: 0 },
        }
    }
}
