//! The shape of a product, and the side of it that the lanes of a vector should run along.

use super::factor::{Factor, has_contiguous_columns};
use super::job::Job;
use super::kernels::{DOT_ROWS, Geometry};

use crate::matrix::{MatRef, Scalar};

/// The longest side of a product whose panels the stack can hold.
pub const SMALL: usize = 64;
/// The longest side that is too short to repay packing the factor that it reuses.
pub const THIN: usize = 32;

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
    /// The operations for each vector of a transposing copy.
    #[inline(always)]
    fn transposing(&self) -> usize {
        1 + 2 * self.lanes.ilog2() as usize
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

    /// The cheapest form, given whether the plain one would need no plan. Only a thin product has a real choice.
    #[inline(always)]
    pub fn form(&self, geometry: &Geometry, is_plain_direct: bool) -> Form {
        const PLANNING: usize = 300;
        let mut best = Form { is_transposed: !self.c.down && self.c.along, ..Form::PLAIN };
        if self.m.min(self.n) <= THIN {
            let (plain, turned) = (self.tiles_cost(geometry), self.transposed());
            let mut least = plain.saturating_sub(if is_plain_direct { PLANNING } else { 0 });
            best = Form::PLAIN;
            let mut consider = |cost, method, is_transposed| {
                if cost < least {
                    (least, best) = (cost, Form { method, is_transposed });
                }
            };
            consider(self.dots_cost(geometry), Method::Dots, false);
            consider(
                turned.tiles_cost(geometry).saturating_sub(if is_plain_direct && turned.a.down {
                    PLANNING * 2 / 3
                } else {
                    0
                }),
                Method::Tiles,
                true,
            );
            consider(turned.dots_cost(geometry), Method::Dots, true);
        }
        best
    }

    /// In vector operations, of which a core does about two a cycle.
    #[inline(always)]
    fn tiles_cost(&self, geometry: &Geometry) -> usize {
        let &Self { m, n, k, .. } = self;
        let vectors = geometry.vectors(m);
        // A step of k waits four cycles for the last, however little it does. A lone vector also waits for its loads.
        let columns = n * geometry.parts;
        let step =
            if vectors == 1 { columns * 5 / 4 + if n > geometry.nr { 5 } else { 1 } } else { vectors * (columns + 1) };
        let sums = step.max(8) * k;
        let packing = if self.a.down { 0 } else { 40 + geometry.transposing() * vectors * geometry.padded(k) };
        let completing =
            if self.b.is_half { 40 + geometry.transposing() * geometry.vectors(n) * geometry.padded(k) } else { 0 };
        let merging = match (self.c.down, self.is_triangle) {
            (true, _) => 0,
            (false, false) => 100 + 6 * vectors * geometry.padded(n),
            (false, true) => 100 + m * n * (2 + geometry.parts),
        };
        sums + packing + completing + 3 * vectors * n + merging
    }

    #[inline(always)]
    fn dots_cost(&self, geometry: &Geometry) -> usize {
        if !self.a.along || self.b.is_half {
            return usize::MAX;
        }
        let (m, n, vectors) = (self.m.next_multiple_of(DOT_ROWS), self.n, geometry.vectors(self.k));
        let sums = m * vectors * (n * geometry.parts * 9 / 8 + 1);
        let packing = if self.b.along { 0 } else { 40 + geometry.transposing() * vectors * geometry.padded(n) };
        // Many columns take more calls.
        let work = sums + m * n * geometry.parts * if n > geometry.dot_columns { 10 } else { 8 };
        // These small tiles follow a diagonal much more closely than the others.
        100 + packing + if self.is_triangle && n > DOT_ROWS { work * 3 / 4 } else { work }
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
