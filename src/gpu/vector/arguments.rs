//! What each kernel of Levels 1 and 2 is given. `kernels/vector/arguments.cuh` declares the same structures.

pub use crate::gpu::arguments::Scalar as Number;
use crate::matrix::{self, Scalar, VecRef};

/// The threads of a block, in the kernels where that is fixed.
pub const THREADS: usize = 256;
pub const MOST_THREADS: usize = 1024;
/// The room for one block's result in a reduction.
pub const STATE_BYTES: usize = 24;

/// Elements that a thread loads from one operand before it uses any. A product takes twice as many.
pub const fn batch<T>() -> usize {
    32 / size_of::<T>()
}

/// The elements of a thread of [`Kernel::Update`].
pub const fn update_batch<T>() -> usize {
    if size_of::<T>() == 16 { 4 } else { 8 }
}

/// The rows of a tile of [`Kernel::Mirror`].
pub const fn mirror_rows<T>() -> usize {
    if size_of::<T>() == 16 { 128 } else { 256 }
}

/// The unknowns of a block of [`Kernel::Solve`].
pub const fn stage<T>() -> usize {
    if size_of::<T>() == 16 { 32 } else { 64 }
}

/// A kernel, with its arguments.
#[derive(Clone, Copy)]
pub enum Kernel<'a> {
    Map(&'a MapArguments),
    Reduce(&'a ReduceArguments),
    Givens(&'a GivensArguments),
    Gather(&'a ProductArguments),
    Mirror(&'a ProductArguments),
    Finish(&'a ProductArguments),
    Update(&'a UpdateArguments),
    Solve(&'a SolveArguments),
}

impl Kernel<'_> {
    pub const NAMES: [&'static str; 8] = ["map", "reduce", "givens", "gather", "mirror", "finish", "update", "solve"];

    /// Its place among the names, and the address of its arguments.
    pub fn parts(self) -> (usize, *const ()) {
        match self {
            Self::Map(arguments) => (0, (&raw const *arguments).cast()),
            Self::Reduce(arguments) => (1, (&raw const *arguments).cast()),
            Self::Givens(arguments) => (2, (&raw const *arguments).cast()),
            Self::Gather(arguments) => (3, (&raw const *arguments).cast()),
            Self::Mirror(arguments) => (4, (&raw const *arguments).cast()),
            Self::Finish(arguments) => (5, (&raw const *arguments).cast()),
            Self::Update(arguments) => (6, (&raw const *arguments).cast()),
            Self::Solve(arguments) => (7, (&raw const *arguments).cast()),
        }
    }
}

/// A vector whose element `i` lies `i·stride` elements past `origin`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Strided {
    origin: usize,
    stride: isize,
    conjugate: bool,
}

impl Strided {
    /// The elements from `first` on.
    pub fn from<T: Scalar>(x: VecRef<'_, T>, first: usize) -> Self {
        Self { origin: x.ptr_at(first) as usize, stride: x.stride(), conjugate: x.is_conjugated() }
    }
}

/// As [`matrix::Columns`].
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Columns {
    origin: usize,
    step: isize,
    curve: isize,
    rows: usize,
    cols: usize,
    below: isize,
    above: isize,
    conjugate: bool,
}

impl Columns {
    pub fn new<T>(a: matrix::Columns<T>, conjugate: bool) -> Self {
        let matrix::Columns { origin, step, curve, rows, cols, below, above } = a;
        Self { origin: origin as usize, step, curve, rows, cols, below, above, conjugate }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Map {
    Axpy,
    Scale,
    ScaleParts,
    Copy,
    Swap,
    Transform,
}

#[repr(C)]
pub struct MapArguments {
    pub x: Strided,
    pub y: Strided,
    pub len: usize,
    /// The parts of α, or a column-major 2×2 matrix.
    pub factors: [f64; 4],
    /// If not null, rotm's five numbers, which replace the factors.
    pub rotation: usize,
    pub map: Map,
    /// Whether one thread takes the elements in turn, since a vector that is written repeats one.
    pub in_turn: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Reduction {
    Dot,
    /// Of floats, in double precision.
    WideDot,
    RoundedWideDot,
    Norm,
    AbsoluteSum,
    FirstGreatest,
}

#[repr(C)]
pub struct ReduceArguments {
    pub x: Strided,
    pub y: Strided,
    pub len: usize,
    /// What a sum starts from.
    pub start: Number,
    pub partials: usize,
    pub result: usize,
    pub reduction: Reduction,
    /// Whether to read `len` partials in place of the vectors.
    pub merges: bool,
}

#[repr(C)]
pub struct GivensArguments {
    /// The pointers of rotg or of rotmg, in the order of its arguments.
    pub places: [usize; 4],
    pub y: f64,
    pub modified: bool,
}

/// The matrix that some columns stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Form {
    Straight,
    Transposed,
    /// The columns are a strict triangle, and the diagonal is beside it.
    Symmetric,
    Hermitian,
}

#[repr(C)]
pub struct ProductArguments {
    pub a: Columns,
    pub x: Strided,
    pub y: Strided,
    pub alpha: Number,
    pub beta: Number,
    /// A sum for each slice of x and each output. If null, there is one slice, and y is written at once.
    pub partials: usize,
    /// A sum for each tile of rows and each column, or null.
    pub mirrored_partials: usize,
    /// The length of a slice.
    pub slice: usize,
    /// The logarithm of the outputs in a block.
    pub log_height: u32,
    /// How many neighbouring rows start at the same column: a power of two.
    pub in_step: u32,
    pub form: Form,
    /// Whether each team first asks for its column, a line for each member.
    pub prefetches: bool,
}

#[repr(C)]
pub struct UpdateArguments {
    pub a: Columns,
    pub x: Strided,
    pub y: Strided,
    pub alpha: Number,
    pub row_tiles: u32,
    pub log_height: u32,
    pub rank_two: bool,
    pub hermitian: bool,
}

#[repr(C)]
pub struct SolveArguments {
    pub a: Columns,
    pub x: Strided,
    /// How many unknowns earlier launches have solved.
    pub first: usize,
    /// Zeros: a word, and twice the bytes of this launch's unknowns. Null for a single block.
    pub mail: usize,
    pub transposed: bool,
    /// Whether the last unknown is solved first.
    pub backward: bool,
    pub unit: bool,
}
