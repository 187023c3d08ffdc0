//! The shape of a product, and the side of it that the lanes of a vector should run along.

use super::factor::{Factor, has_contiguous_columns};
use super::job::Job;
use super::kernels::{DOT_ROWS, Geometry};
use crate::cpu::scratch::STACK_BYTES;
use crate::matrix::{MatRef, Scalar};

/// The longest side of a product whose panels the stack can hold.
pub const SMALL: usize = 64;
/// The longest side that is too short to repay packing the factor that it reuses.
pub const THIN: usize = 32;

/// What a plan costs, in vector operations.
const PLANNING: usize = 700;
/// The same for leaving the plain form without one.
const DETOUR: usize = 90;

/// Which ways a matrix can be read a vector at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Storage {
    /// Down its columns.
    pub down: bool,
    /// Along its rows.
    pub along: bool,
    /// Neither way, and not even element by element: half of it is missing.
    pub is_half: bool,
    /// See [`is_aliased`].
    pub is_aliased: bool,
}

impl Storage {
    #[inline(always)]
    fn of<T: Scalar>(view: MatRef<'_, T>, is_half: bool) -> Self {
        let (down, along) = (has_contiguous_columns(view), has_contiguous_columns(view.transposed()));
        Self { down: down && !is_half, along: along && !is_half, is_half, is_aliased: is_aliased(view) }
    }
}

/// Whether a view's long stride sends successive lines to only a few of a cache's sets.
#[inline(always)]
pub fn is_aliased<T: Scalar>(view: MatRef<'_, T>) -> bool {
    let stride = view.row_stride().unsigned_abs().max(view.col_stride().unsigned_abs());
    stride.wrapping_mul(size_of::<T>()).is_multiple_of(512)
}

/// All that a plan needs to know of a [`Job`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub m: usize,
    pub n: usize,
    pub k: usize,
    pub a: Storage,
    pub b: Storage,
    pub c: Storage,
    pub is_triangle: bool,
    pub is_rank2: bool,
}

/// Which dimension the lanes of a vector run along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// m: sums of outer products.
    Tiles,
    /// k: dot products.
    Dots,
}

/// A method, and whether it is applied to the transposed product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub method: Method,
    pub is_transposed: bool,
}

impl Form {
    pub const PLAIN: Self = Self { method: Method::Tiles, is_transposed: false };
    pub const TURNED: Self = Self { method: Method::Tiles, is_transposed: true };
}

impl Geometry {
    /// The operations of a transposing copy, by the vectors that it reads and writes.
    #[inline(always)]
    pub fn transposing(&self, rows: usize, cols: usize) -> usize {
        100 + self.lanes.trailing_zeros().max(2) as usize * (rows * self.vectors(cols) + cols * self.vectors(rows))
    }
}

impl Shape {
    #[inline(always)]
    pub fn of<T: Scalar>(job: &Job<'_, T>) -> Self {
        let storage = |factor: Factor<'_, T>| Storage::of(factor.view, factor.half.is_some());
        let (m, n, k) = job.size();
        let (a, b, c) = (storage(job.a), storage(job.b), Storage::of(job.c, false));
        Self { m, n, k, a, b, c, is_triangle: job.half.is_some(), is_rank2: job.rank2 }
    }

    #[inline(always)]
    pub fn transposed(&self) -> Self {
        let c = Storage { down: self.c.along, along: self.c.down, ..self.c };
        Self { m: self.n, n: self.m, a: self.b, b: self.a, c, ..*self }
    }

    /// Whether it is plainly a few dot products, which take less time than choosing a form and planning.
    #[inline(always)]
    pub fn is_few_dots(&self, geometry: &Geometry) -> bool {
        let &Self { m, n, k, .. } = self;
        let is_few = m.max(n) <= 2 * DOT_ROWS && (m + n) * k * geometry.bytes <= 32 << 10;
        self.a.along && self.b.along && is_few && geometry.padded(k) > m * n + 8
    }

    /// Whether the transpose takes fewer dot products, or as many in fewer calls. Rows come in pairs, columns singly.
    #[inline(always)]
    pub fn has_fewer_dots_turned(&self) -> bool {
        let cost = |rows: usize, cols: usize| (rows.next_multiple_of(DOT_ROWS / 2) * cols, cols);
        cost(self.n, self.m) < cost(self.m, self.n)
    }

    /// Whether its dot products need no plan: all is near, and the stack holds a B that must be turned.
    #[inline(always)]
    pub fn has_direct_dots(&self, geometry: &Geometry) -> bool {
        const NEAR_BYTES: usize = 48 << 10;
        let column = geometry.padded(self.k) * geometry.bytes;
        (self.m + self.n) * column <= NEAR_BYTES && (self.b.along || self.n * column <= STACK_BYTES)
    }

    /// The cheapest form, given whether the plain one would need no plan. Only a thin product has a real choice.
    #[inline(always)]
    pub fn form(&self, geometry: &Geometry, is_plain_direct: bool) -> Form {
        if self.m.min(self.n) > THIN {
            return Form { is_transposed: !self.c.down && self.c.along, ..Form::PLAIN };
        }
        let (plain, turned) = (self, self.transposed());
        let mut best = (plain.tiles_cost(geometry, is_plain_direct), Form::PLAIN);
        let mut consider = |cost, method, is_transposed| {
            if cost < best.0 {
                best = (cost, Form { method, is_transposed });
            }
        };
        consider(plain.dots_cost(geometry), Method::Dots, false);
        consider(turned.tiles_cost(geometry, is_plain_direct && turned.a.down) + DETOUR, Method::Tiles, true);
        consider(turned.dots_cost(geometry), Method::Dots, true);
        best.1
    }

    /// In vector operations, of which a core does about two a cycle.
    #[inline(always)]
    fn tiles_cost(&self, geometry: &Geometry, is_direct: bool) -> usize {
        let &Self { m, n, k, .. } = self;
        let vectors = geometry.vectors(m);
        // A step of k waits four cycles for the last, however little it does. A lone vector also waits for its loads.
        let columns = n * geometry.parts;
        let step =
            if vectors == 1 { columns * 11 / 8 + if n > geometry.nr { 7 } else { 1 } } else { vectors * (columns + 1) };
        let sums = step.max(8) * k;
        let packing = if self.a.down { 0 } else { geometry.transposing(m, k) };
        let completing = if self.b.is_half { geometry.transposing(n, k) } else { 0 };
        let merging = match (self.c.down, self.is_triangle) {
            (true, _) => 0,
            (false, false) => geometry.transposing(m, n),
            (false, true) => m * n * (5 + geometry.parts),
        };
        sums + packing + completing + 4 * vectors * n + merging + if is_direct { 0 } else { PLANNING }
    }

    #[inline(always)]
    fn dots_cost(&self, geometry: &Geometry) -> usize {
        if !self.a.along || self.b.is_half {
            return usize::MAX;
        }
        let (m, columns) = (self.m.next_multiple_of(DOT_ROWS / 2), self.n * geometry.parts);
        // In eighths: A is read again for each column of tiles, and B for each row of them.
        let loads = m * columns.max(4) + m.next_multiple_of(DOT_ROWS) * self.n;
        let packing = if self.b.along { 0 } else { geometry.transposing(self.n, self.k) };
        // Many columns take more calls, and a triangle is written an element at a time.
        let finishing = if self.n > geometry.dot_columns || self.is_triangle { 6 } else { 3 };
        let work = geometry.vectors(self.k) * (m * columns + loads / 8) + m * columns * finishing;
        // These small tiles follow a diagonal much more closely than the others.
        let work = if self.is_triangle && self.n > DOT_ROWS { work * 2 / 3 } else { work };
        work + packing + if self.has_direct_dots(geometry) { DETOUR } else { PLANNING }
    }

    /// Roughly the cycles that one core takes, arithmetic and traffic together.
    #[inline(always)]
    pub fn cycles(&self, geometry: &Geometry) -> usize {
        let (m, n, k) = (geometry.vectors(self.m), self.n, self.k);
        let outputs = (m * n) >> usize::from(self.is_triangle);
        let k = k << usize::from(self.is_rank2);
        outputs.saturating_mul(k * geometry.parts / 2 + 2).saturating_add((m + geometry.vectors(n)) * k * 2)
    }
}
