//! All of Level 3's vector code, as one table for each element type and instruction set.
//!
//! The drivers see only the table, so they are compiled once for all instruction sets.

mod copy;
mod dots;
mod mirror;
mod region;
mod sums;
mod tiles;
mod transfer;
mod transpose;
mod triangle;
mod words;

use std::marker::PhantomData;

pub use dots::{DOT_ROWS, Dots};
pub use mirror::Mirror;
pub use tiles::{Lookahead, Tiles};
pub use transfer::Transfer;
pub use triangle::Slab;

use crate::matrix::Scalar;
use crate::settings::Isa;
use crate::simd::{self, Vector, vectorised};

/// The most vectors down a tile, on any instruction set.
const MAX_VECTORS: usize = 3;
/// The most real columns across a tile.
pub const MAX_COLUMNS: usize = 8;
/// The most columns across a tile of dot products.
pub const MAX_DOT_COLUMNS: usize = 4;

/// The sizes, in elements, that an instruction set's registers give to the kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// The size of an element.
    pub bytes: usize,
    /// Real numbers in an element.
    pub parts: usize,
    /// Elements in a vector: a power of two.
    pub lanes: usize,
    /// Rows of a full tile: whole vectors.
    pub mr: usize,
    /// Columns of a full tile.
    pub nr: usize,
    /// Columns of a full tile of dot products.
    pub dot_columns: usize,
}

impl Geometry {
    const fn of<V: Vector, T: Scalar>() -> Self {
        let parts = T::PRECISION.parts();
        // Without a fused multiply-add, each product needs a register too.
        let (vectors, real_columns, dot_columns) = match V::ISA {
            Isa::Avx512 => (3, 8, 4),
            Isa::Avx2 => (2, 6, 3),
            Isa::Portable => (2, 4, 2),
        };
        // The sums, a column of A, and an element of B.
        assert!(vectors * real_columns + vectors < V::REGISTERS);
        let lanes = V::LANES / parts;
        let (mr, nr, dot_columns) = (vectors * lanes, real_columns / parts, dot_columns / parts);
        Self { bytes: size_of::<T>(), parts, lanes, mr, nr, dot_columns }
    }

    /// Whether a vector is a whole cache line. Only such instruction sets have quick masked stores.
    #[inline(always)]
    pub const fn is_wide(&self) -> bool {
        self.lanes * self.bytes >= 64
    }

    /// The vectors that `count` elements take.
    #[inline(always)]
    pub const fn vectors(&self, count: usize) -> usize {
        (count + self.lanes - 1) >> self.lanes.trailing_zeros()
    }

    /// `count`, rounded up to whole vectors.
    #[inline(always)]
    pub const fn padded(&self, count: usize) -> usize {
        (count + self.lanes - 1) & !(self.lanes - 1)
    }
}

/// A kernel. Its argument's documentation says what must be readable and writable.
type Entry<Arguments> = unsafe fn(&Arguments);

/// The kernels for elements of type `T`.
pub struct Kernels<T> {
    pub geometry: Geometry,
    /// By vectors less one, then columns less one.
    tiles: [[Entry<Tiles<T>>; MAX_COLUMNS]; MAX_VECTORS],
    /// Full tiles of packed panels.
    pub packed_tiles: Entry<Tiles<T>>,
    /// By columns less one.
    pub dots: [Entry<Dots<T>>; MAX_DOT_COLUMNS],
    /// By vectors less one.
    pub solve: [Entry<Slab<T>>; MAX_VECTORS],
    /// By vectors less one.
    pub multiply: [Entry<Slab<T>>; MAX_VECTORS],
    /// For a source with contiguous columns.
    pub copy: Entry<Transfer<T>>,
    /// For a source with contiguous rows.
    pub transpose: Entry<Transfer<T>>,
    pub mirror: Entry<Mirror<T>>,
}

/// `[kernel::<generics, 1>, kernel::<generics, 2>, …]`
macro_rules! instances {
    ($module:ident::$kernel:ident $generics:tt for $($last:literal)*) => {
        [$(instances!($module::$kernel $generics $last)),*]
    };
    ($module:ident::$kernel:ident [$($generic:tt),*] $last:literal) => {
        $module::$kernel::<$($generic,)* $last>
    };
}

use instances;

impl<T: Scalar> Kernels<T> {
    /// The kernels of the instruction set in use.
    #[inline(always)]
    pub fn current() -> &'static Self {
        struct Lookup<T>(PhantomData<T>);
        impl<T: Scalar> simd::Kernel<T::Real> for Lookup<T> {
            type Output = &'static Kernels<T>;
            #[inline(always)]
            fn run<V: Vector<Elem = T::Real>>(self) -> Self::Output {
                const { &Kernels::of::<V>() }
            }
        }
        simd::look_up(Lookup(PhantomData))
    }

    const fn of<V: Vector<Elem = T::Real>>() -> Self {
        Self {
            geometry: Geometry::of::<V, T>(),
            tiles: [
                instances!(tiles::strided[V, T, 1] for 1 2 3 4 5 6 7 8),
                instances!(tiles::strided[V, T, 2] for 1 2 3 4 5 6 7 8),
                instances!(tiles::strided[V, T, 3] for 1 2 3 4 5 6 7 8),
            ],
            packed_tiles: tiles::packed::<V, T>,
            dots: instances!(dots::dots[V, T] for 1 2 3 4),
            solve: instances!(triangle::apply[V, T, true] for 1 2 3),
            multiply: instances!(triangle::apply[V, T, false] for 1 2 3),
            copy: copy::copy::<V, T>,
            transpose: transpose::transpose::<V, T>,
            mirror: mirror::mirror::<V, T>,
        }
    }

    /// The kernel for tiles of this size, which is neither empty nor more than full.
    #[inline(always)]
    pub fn tiles(&self, rows: usize, cols: usize) -> Entry<Tiles<T>> {
        self.tiles_of_height(rows)[cols - 1]
    }

    /// The same for each number of columns less one.
    #[inline(always)]
    pub fn tiles_of_height(&self, rows: usize) -> &[Entry<Tiles<T>>; MAX_COLUMNS] {
        &self.tiles[self.geometry.vectors(rows) - 1]
    }
}

/// Repeats `body` for each `index` below a constant. A loop might stay rolled, and keep its arrays out of registers.
macro_rules! unroll {
    ($index:ident in 0..$end:expr => $body:expr) => {
        unroll!($index in [0 1 2 3 4 5 6 7], $end => $body)
    };
    ($index:ident in [$($value:literal)*], $end:expr => $body:expr) => {{$(
        if const { $value < $end } {
            let $index: usize = $value;
            $body;
        }
    )*}};
}
pub(super) use unroll;

/// Reads a vector of elements, or only those of `mask`.
#[inline(always)]
unsafe fn load<V: Vector, T>(source: *const T, mask: Option<V::Mask>) -> V {
    // SAFETY: the caller's promise that they are readable.
    unsafe {
        match mask {
            Some(mask) => V::load_masked(source.cast(), mask),
            None => V::load(source.cast()),
        }
    }
}

/// Writes a vector of elements, or only the first ones, which are those of `mask`.
#[inline(always)]
unsafe fn store<V: Vector, T>(value: V, target: *mut T, mask: Option<V::Mask>) {
    // SAFETY: the caller's promise that they are writable.
    unsafe {
        match mask {
            Some(mask) => value.store_run(target.cast(), mask, true),
            None => value.store(target.cast()),
        }
    }
}

/// The lanes of the first `count` elements, of which there are no more than a vector holds.
#[inline(always)]
fn first_elements<V: Vector, T: Scalar>(count: usize) -> V::Mask {
    V::mask_first(count * T::PRECISION.parts())
}

/// The argument of `flip_signs` that negates the chosen parts of complex numbers.
#[inline(always)]
fn signs<V: Vector>(negate_re: bool, negate_im: bool) -> V {
    // A table spares the branches and shuffles that the compiler would put inside loops.
    const SINGLE: &[[f32; 2]; 4] = &[[0.0, 0.0], [0.0, -0.0], [-0.0, 0.0], [-0.0, -0.0]];
    const DOUBLE: &[[f64; 2]; 4] = &[[0.0, 0.0], [0.0, -0.0], [-0.0, 0.0], [-0.0, -0.0]];
    let index = 2 * usize::from(negate_re) + usize::from(negate_im);
    let pair =
        if V::Elem::PRECISION.is_double() { DOUBLE[index].as_ptr().cast() } else { SINGLE[index].as_ptr().cast() };
    // SAFETY: it is a pair of the lanes' type.
    unsafe { V::load_pair(pair) }
}

/// The same address, of which the compiler then knows nothing, and across which it moves no load.
///
/// Left to itself it unrolls short loops, loads whole steps ahead and keeps every field of an argument in a register,
/// and pays for each by spilling.
#[inline(always)]
pub fn opaque<T>(mut address: *const T) -> *const T {
    // SAFETY: there is no instruction.
    unsafe { std::arch::asm!("/* {} */", inout(reg) address, options(nostack, preserves_flags)) };
    address
}

/// The same arguments, which are read afresh from here on.
#[inline(always)]
fn reread<T>(arguments: &T) -> &T {
    // SAFETY: it is the same address.
    unsafe { &*opaque(arguments) }
}
