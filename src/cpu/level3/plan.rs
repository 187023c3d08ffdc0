//! How to compute a product: a pure function of its shape and of the machine.
//!
//! The thread count has no say in the form or in `kc`, which alone fix the order of each sum, and so the bits.

use super::factor::{Factor, has_contiguous_columns};
use super::job::Job;
use super::kernels::{DOT_ROWS, Geometry};
use super::machine::tune;
use super::split::even_block;
use super::sweep::Direction;
use crate::cpu::scratch::STACK_BYTES;
use crate::matrix::{MatRef, Scalar};

/// The longest side of a product that is computed without a plan, threads or the heap.
pub const SMALL: usize = 64;
/// The longest side that is too short to repay packing the factor that it reuses.
pub const THIN: usize = 32;
/// What every first-level cache holds.
const L1_BYTES: usize = 32 << 10;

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
            consider(turned.tiles_cost(geometry), Method::Tiles, true);
            consider(turned.dots_cost(geometry), Method::Dots, true);
            match tune(26, 0) {
                1 => best = Form::PLAIN,
                2 if self.dots_cost(geometry) != usize::MAX => {
                    best = Form { method: Method::Dots, is_transposed: false }
                }
                3 => best = Form { method: Method::Tiles, is_transposed: true },
                4 if turned.dots_cost(geometry) != usize::MAX => {
                    best = Form { method: Method::Dots, is_transposed: true }
                }
                _ => {}
            } //XX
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
        let packing = if self.a.down { 0 } else { 40 + 7 * vectors * geometry.padded(k) };
        let completing = if self.b.is_half { 10 * geometry.vectors(n) * geometry.padded(k) } else { 0 };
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
        let sums = m * vectors * (n * geometry.parts * 5 / 4 + 1);
        let packing = if self.b.along { 0 } else { 40 + 5 * vectors * geometry.padded(n) };
        let work = sums + m * n * 10 * geometry.parts;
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

/// How B reaches the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supply {
    InPlace,
    /// Each thread packs what it needs just before it uses it.
    Private,
    /// The team packs each block once, for all its rows.
    Shared,
}

/// How far the operands lie from the core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// They all fit its first cache.
    Near,
    Far,
    /// A passes through once, a few columns side by side.
    StreamingA,
}

/// The blocking of a product in its chosen form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub method: Method,
    pub mc: usize,
    pub nc: usize,
    pub kc: usize,
    pub packs_a: bool,
    pub b: Supply,
    /// Whether each block of C is summed in scratch, because C cannot be written a vector at a time.
    pub is_buffered: bool,
    pub direction: Direction,
    pub reach: Reach,
    /// Whether C lies beyond L2.
    pub is_c_far: bool,
}

impl Plan {
    #[inline(always)]
    pub fn new(shape: &Shape, method: Method, geometry: &Geometry, l2_bytes: usize) -> Self {
        let &Shape { m, n, k, .. } = shape;
        let &Geometry { bytes, mr, nr, .. } = geometry;
        let fits = |elements: usize, room: usize| elements.saturating_mul(bytes) <= room;
        let reach = if k < tune(18, 12) || fits((m + n) * k, L1_BYTES) { Reach::Near } else { Reach::Far };
        let (b, is_buffered) = (Supply::InPlace, false);
        let mut plan = Self {
            method,
            mc: m,
            nc: n,
            kc: k,
            packs_a: false,
            b,
            is_buffered,
            direction: Direction::Across,
            reach,
            is_c_far: !fits(m * n, l2_bytes * tune(17, 100) / 100),
        };
        if method == Method::Dots {
            // A tile's rows of A stay in L1 while the columns of B pass.
            plan.kc = even_block(k, L1_BYTES / 2 / DOT_ROWS / bytes, geometry.lanes);
            plan.nc = n.min(2 * THIN);
            plan.b = if shape.b.along { Supply::InPlace } else { Supply::Private };
            return plan;
        }

        // A packed block of A fills half of L2. A deeper one would visit C less often, but B more.
        let (block, mut depth) =
            (l2_bytes * tune(0, 50) / 100 / bytes, tune(1, if mr * bytes > 64 { 384 } else { 256 }));
        let is_small = m.max(n).max(k) <= SMALL;
        // Half of a triangle's columns meet each row, and in place its tiles can start on the diagonal.
        let is_little_reused = n <= THIN || (shape.is_triangle && n <= tune(2, 160) && !shape.a.is_aliased);
        plan.packs_a = !shape.a.down || !(is_little_reused || is_small || fits((m + n) * k + m * n, L1_BYTES));
        plan.is_buffered = !shape.c.down;
        if shape.b.is_half {
            plan.b = Supply::Private;
        }
        let (mut rows, mut cols) = (m, n);
        if shape.is_rank2 && k <= tune(15, THIN) && shape.a.down && n > SMALL {
            // In place, one pass over C can sum both terms.
            (plan.packs_a, plan.direction, rows) = (false, Direction::Down, block / 2 / k);
        } else if !plan.packs_a {
            if m > tune(24, 4) * mr && n <= THIN && !fits(m * k, l2_bytes * tune(20, 50) / 100) {
                // Memory streams best down a few columns, while their block of C waits in L2.
                (plan.reach, depth, rows) = (Reach::StreamingA, tune(3, 32), block / 2 / n);
            } else {
                depth = tune(4, 128);
            }
        } else if n <= THIN || is_small {
            // One panel at a time, which is used up while it is in L1.
            (depth, rows) = (STACK_BYTES * 3 / 4 / bytes / mr, mr);
        } else {
            plan.direction = Direction::Down;
            if m >= tune(5, 400) && k >= THIN && n >= 128 && !plan.is_buffered {
                plan.b = Supply::Shared;
            } else if !shape.b.along && m > tune(6, 64) && k >= THIN && shape.b.is_aliased {
                plan.b = Supply::Private;
            }
        }
        if plan.b == Supply::InPlace
            && shape.b.down
            && !shape.b.along
            && m <= 4 * THIN
            && n > 4 * THIN
            && !fits(n * k, l2_bytes / 2)
        {
            // As for a streaming A.
            (depth, cols) = (depth.min(tune(7, 32)), block / 2 / m.min(rows).max(1));
        }
        // A symmetric factor's diagonal squares must not be cut.
        let unit = if shape.a.is_half {
            mr
        } else if shape.b.is_half {
            nr
        } else {
            4
        };
        plan.kc = even_block(k, depth, unit);
        if plan.packs_a {
            rows = rows.min(block / plan.kc);
        }
        if plan.is_buffered {
            cols = cols.min(SMALL);
            rows = rows.min(block / 4 / cols);
        }
        (plan.mc, plan.nc) = (even_block(m, rows, mr), even_block(n, cols, nr));
        plan
    }

    /// The elements of scratch that one thread needs for A, for B and for C. Each part is whole vectors.
    #[inline(always)]
    pub fn scratch(&self, geometry: &Geometry) -> [usize; 3] {
        let b = match (self.b, self.method) {
            (Supply::InPlace, _) => 0,
            (_, Method::Tiles) => geometry.padded(geometry.nr * self.kc),
            (_, Method::Dots) => self.nc * geometry.padded(self.kc),
        };
        let a = if self.packs_a { self.mc.next_multiple_of(geometry.mr) * self.kc } else { 0 };
        [a, b, if self.is_buffered { geometry.padded(self.mc) * self.nc } else { 0 }]
    }

    /// A slower plan whose scratch fits the stack.
    #[cold]
    pub fn frugal(&self, geometry: &Geometry) -> Self {
        // A multiple of every `mr` and `nr`.
        const DEPTH: usize = 48;
        Self { mc: geometry.mr, nc: geometry.nr, kc: self.kc.min(DEPTH), ..*self }
    }
}

/// The threads that repay their dispatch on work of this many cycles.
pub fn useful_threads(cycles: usize) -> usize {
    cycles / tune(8, 12_000)
}
