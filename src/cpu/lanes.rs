//! What the kernels share: strided memory, the ends of a run, and complex products in lanes.

use crate::matrix::{Columns, Scalar, VecMut, VecRef};
use crate::simd::{Vector, inlined, opaque};

/// How far ahead a single stream is prefetched: enough to hide the latency of L3.
pub const AHEAD_BYTES: usize = 1 << 10;

/// Elements `inc` apart. It travels in two registers.
#[derive(Clone, Copy)]
pub struct Strided<T> {
    pub ptr: *mut T,
    pub inc: isize,
}

// SAFETY: it only computes addresses.
unsafe impl<T> Send for Strided<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Strided<T> {}

impl<T: Scalar> Strided<T> {
    #[inline(always)]
    pub fn contiguous(ptr: *mut T) -> Self {
        Self { ptr, inc: 1 }
    }

    #[inline(always)]
    pub fn of(x: VecRef<'_, T>) -> Self {
        Self { ptr: x.ptr_at(0).cast_mut(), inc: x.stride() }
    }

    #[inline(always)]
    pub fn of_mut(x: &VecMut<'_, T>) -> Self {
        Self::of(x.as_ref())
    }

    /// The same elements without the first `count`.
    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        Self { ptr: self.ptr.wrapping_offset((count as isize).wrapping_mul(self.inc)), ..self }
    }

    /// The first `len` elements, the last one first.
    #[inline(always)]
    pub fn reversed(self, len: usize) -> Self {
        Self { inc: self.inc.wrapping_neg(), ..self.skip(len - 1) }
    }

    /// The address of the first element's real part.
    #[inline(always)]
    pub fn lanes(self) -> *mut T::Real {
        self.ptr.cast()
    }
}

/// A way through memory whose steps may grow or shrink, as they do along a row of a packed triangle.
#[derive(Clone, Copy)]
pub struct Path<T> {
    pub at: *mut T,
    /// In bytes.
    step: isize,
    /// What each step adds to the next.
    bend: isize,
}

impl<T> Path<T> {
    /// `step` and `bend` count elements.
    #[inline(always)]
    pub fn new(at: *mut T, step: isize, bend: isize) -> Self {
        Self { at, step: step.wrapping_mul(size_of::<T>() as isize), bend: bend * size_of::<T>() as isize }
    }

    /// Along row `i` of `a`, from column `j`.
    #[inline(always)]
    pub fn along_row(a: &Columns<T>, i: usize, j: usize) -> Self {
        Self::new(a.ptr_at(i, j), a.step_after(j), a.curve)
    }

    /// Takes a step, and gives the place that it leaves.
    #[inline(always)]
    pub fn advance(&mut self) -> *mut T {
        let left = self.at;
        (self.at, self.step) = (left.wrapping_byte_offset(self.step), opaque(self.step.wrapping_add(self.bend)));
        left
    }
}

/// The lanes that an element takes.
#[inline(always)]
pub const fn parts<T: Scalar>() -> usize {
    size_of::<T>() / size_of::<T::Real>()
}

/// The elements that a vector holds.
#[inline(always)]
pub const fn width<T: Scalar, V: Vector>() -> usize {
    V::LANES / parts::<T>()
}

/// The lowest `count < 64` bits.
#[inline(always)]
pub fn ones(count: usize) -> u64 {
    !(u64::MAX << count)
}

/// −1 if `is_negative`, else 1.
#[inline(always)]
pub fn sign<T: Scalar>(is_negative: bool) -> T::Real {
    if is_negative { -T::Real::ONE } else { T::Real::ONE }
}

/// The lanes from the last vector boundary to `address`, rounded down to whole elements.
#[inline(always)]
pub fn misalignment<T: Scalar, V: Vector>(address: *const T::Real) -> usize {
    address.addr() / size_of::<T>() % width::<T, V>() * parts::<T>()
}

/// Covers the last `len % LANES` of `len` lanes with pieces, and gives `visit` the offset and the lanes of each.
#[inline(always)]
pub fn for_each_piece<T: Scalar, V: Vector>(len: usize, mut visit: impl FnMut(usize, usize)) {
    macro_rules! pieces {
        ($($lanes:literal)*) => {$(
            if const { $lanes < V::LANES && $lanes >= parts::<T>() } && len & $lanes != 0 {
                visit(len & !(2 * $lanes - 1), $lanes);
            }
        )*};
    }
    pieces!(8 4 2 1);
}

/// Visits `0..count` as constants, so that the arrays which they index can be registers. `count` is in `1..=MOST`.
///
/// The compiler would turn a loop that may end early back into one with a variable index.
#[inline(always)]
pub fn unrolled<const MOST: usize>(count: usize, mut visit: impl FnMut(usize)) {
    const { assert!(MOST <= 8) };
    visit(0);
    macro_rules! visits {
        ($($i:literal)*) => {$(
            if const { $i >= MOST } || $i >= count {
                return;
            }
            visit($i);
        )*};
    }
    visits!(1 2 3 4 5 6 7);
}

/// Adds up the lanes of each of `count` vectors. The sums replace every `LANES`-th vector, repeated if they are fewer.
#[inline(always)]
pub fn add_lanes<V: Vector, const N: usize>(mut vectors: [V; N], count: usize) -> [V; N] {
    const { assert!(N <= 16) };
    // The far exchanges are the slowest, and come when the fewest vectors are left.
    let mut round = inlined!(|width: usize| {
        let add_pair = inlined!(|pair: usize| {
            let i = 2 * width * pair;
            let (evens, odds) = vectors[i].exchange(vectors[if i + width < count { i + width } else { i }], width);
            vectors[i] = evens.add(odds);
        });
        if width < V::LANES {
            unrolled::<8>(count.div_ceil(2 * width), add_pair);
        }
    });
    round(1);
    round(2);
    round(4);
    round(8);
    vectors
}

/// Reads a constant number of lanes: a whole vector or a piece.
///
/// # Safety
/// They must be readable.
#[inline(always)]
pub unsafe fn load<V: Vector>(source: *const V::Elem, lanes: usize) -> V {
    // SAFETY: the caller's promise.
    unsafe { if lanes == V::LANES { V::load(source) } else { V::load_piece(source, lanes) } }
}

/// Writes a constant number of lanes: a whole vector or a piece.
///
/// # Safety
/// They must be writable.
#[inline(always)]
pub unsafe fn store<V: Vector>(value: V, target: *mut V::Elem, lanes: usize) {
    // SAFETY: the caller's promise.
    unsafe { if lanes == V::LANES { value.store(target) } else { value.store_piece(target, lanes) } }
}

/// Reads one element into every place of a vector.
///
/// # Safety
/// It must be readable.
#[inline(always)]
pub unsafe fn broadcast<T: Scalar, V: Vector<Elem = T::Real>>(source: *const T) -> V {
    // SAFETY: the caller's promise.
    unsafe { if T::IS_COMPLEX { V::load_pair(source.cast()) } else { V::splat(*source.cast()) } }
}

/// A map `x ↦ direct·x + crossed·swap(x)` on the elements of a vector: a product with a number, before which `x` may
/// be conjugated. Real elements use `direct` alone.
#[derive(Clone, Copy)]
pub struct Factor<V> {
    pub direct: V,
    pub crossed: V,
}

impl<V: Vector> Factor<V> {
    /// `x ↦ value·x`, or `value·x̄`.
    #[inline(always)]
    pub fn new<T: Scalar<Real = V::Elem>>(value: T, conjugates: bool) -> Self {
        let (re, im) = (V::splat(value.re()), V::splat(value.im()));
        if T::IS_COMPLEX && conjugates {
            Self { direct: re.neg_odd(), crossed: im }
        } else {
            Self { direct: re, crossed: im.neg_even() }
        }
    }

    /// The image of `x`.
    #[inline(always)]
    pub fn times<T: Scalar>(self, x: V) -> V {
        if T::IS_COMPLEX { x.swap_pairs().mul_add(self.crossed, x.mul(self.direct)) } else { x.mul(self.direct) }
    }

    /// The image of `x`, plus `addend`.
    #[inline(always)]
    pub fn times_plus<T: Scalar>(self, x: V, addend: V) -> V {
        let sum = x.mul_add(self.direct, addend);
        if T::IS_COMPLEX { x.swap_pairs().mul_add(self.crossed, sum) } else { sum }
    }
}

/// Elements so close together that a masked vector covers several.
#[derive(Clone, Copy)]
pub struct Comb {
    /// The lanes that hold elements.
    pub bits: u32,
    /// Lanes from one vector to the next.
    pub advance: usize,
}

impl Comb {
    /// Every lane.
    #[inline(always)]
    pub const fn solid<V: Vector>() -> Self {
        Self { bits: u32::MAX, advance: V::LANES }
    }

    /// The comb of elements `inc` apart, if it has at least `teeth >= 2` of them in a vector.
    #[inline(always)]
    pub fn new<T: Scalar, V: Vector>(inc: isize, teeth: usize) -> Option<Self> {
        let combs: &[Self; 16] = const { &Self::table(V::LANES, parts::<T>()) };
        (2..=((width::<T, V>() - 1) / (teeth - 1)) as isize).contains(&inc).then(|| combs[inc as usize % 16])
    }

    const fn table(lanes: usize, parts: usize) -> [Self; 16] {
        let mut combs = [Self { bits: 0, advance: 0 }; 16];
        let mut inc = 1;
        while inc < combs.len() {
            while combs[inc].advance < lanes {
                combs[inc].bits |= ((1 << parts) - 1) << combs[inc].advance;
                combs[inc].advance += inc * parts;
            }
            inc += 1;
        }
        combs
    }

    /// The lanes of a vector that begins `left` lanes before the end of the last element.
    #[inline(always)]
    pub fn bits_within<V: Vector>(self, left: usize) -> u32 {
        self.bits & ones(left.min(V::LANES)) as u32
    }
}

/// The lanes from the start of the first of `len` elements to the end of the last, for a positive increment.
#[inline(always)]
pub fn span<T: Scalar>(len: usize, inc: isize) -> usize {
    ((len - 1) * inc as usize + 1) * parts::<T>()
}
