//! How to block a product: a pure function of its shape and of the machine.
//!
//! The thread count has no say in the form or in `kc`, which alone fix the order of each sum, and so the bits.

use super::factor::Panels;
use super::form::{Method, SMALL, Shape, THIN};
use super::kernels::{DOT_ROWS, Geometry, Lookahead};
use super::sweep::Direction;
use crate::cpu::scratch::STACK_BYTES;
use crate::cpu::split::even_block;
use crate::threads;

/// What every first-level cache holds.
const L1_BYTES: usize = 32 << 10;
/// The columns of a matrix in memory that are read side by side: no more than the hardware's prefetcher follows.
const STREAMS: usize = 32;

/// How far the operands lie from the core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Near enough to need no prefetching.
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
    /// Just before each panel is used. See also [`shares_b`](Self::shares_b).
    pub packs_b: bool,
    /// The rows of C from which packing all of B pays.
    rows_repaying_b: usize,
    /// Whether each block of C is summed in scratch, because C cannot be written a vector at a time.
    pub is_buffered: bool,
    pub direction: Direction,
    pub reach: Reach,
    /// How many rows ahead C is prefetched, if it is.
    pub c_ahead: Option<usize>,
}

/// The most rows, columns and depth that a block should have.
struct Limits {
    rows: usize,
    cols: usize,
    depth: usize,
}

impl Plan {
    /// `kc` is given where it must be that of a larger product.
    #[inline(always)]
    pub fn new(shape: &Shape, method: Method, kc: Option<usize>, geometry: &Geometry, l2_bytes: usize) -> Self {
        let &Shape { m, n, k, .. } = shape;
        // A few columns are prefetched by the hardware, wherever they lie. Behind narrow vectors it also keeps up with
        // L2, where factors stay if they are reused.
        let is_reused = m.min(n) > THIN || shape.is_triangle;
        let near_bytes = if is_reused && !geometry.is_wide() { l2_bytes } else { L1_BYTES };
        let is_near = k < if geometry.is_wide() { 12 } else { 24 } || (m + n) * k * geometry.bytes <= near_bytes;
        let mut plan = Self {
            method,
            mc: m,
            nc: n,
            kc: k,
            packs_a: false,
            packs_b: false,
            rows_repaying_b: usize::MAX,
            is_buffered: false,
            direction: Direction::Across,
            reach: if is_near { Reach::Near } else { Reach::Far },
            c_ahead: None,
        };
        match method {
            Method::Tiles => plan.block_tiles(shape, kc, geometry, l2_bytes * 3 / 8 / geometry.bytes),
            Method::Dots => {
                // A strip of A stays in L1 while the columns of B pass.
                plan.kc = even_block(k, L1_BYTES / 2 / DOT_ROWS / geometry.bytes, geometry.lanes);
                let tiles = L1_BYTES * 3 / 4 / DOT_ROWS / geometry.bytes / plan.kc;
                plan.mc = if n <= geometry.dot_columns { m } else { tiles.min(8) * DOT_ROWS };
                plan.nc = n.min(SMALL);
                plan.packs_b = !shape.b.along;
            }
        }
        plan
    }

    /// The same plan for a team of this size, on which it depends how far from each member C lies.
    #[inline(always)]
    pub fn for_team(self, shape: &Shape, team: usize, geometry: &Geometry, l2_bytes: usize) -> Self {
        /// Steps of k that cover the latency of memory. A shallower tile is over before its own C could arrive.
        const FAR: usize = 64;
        let c_ahead = if self.kc < 16 && !geometry.is_wide() {
            // The hardware follows the few columns of such tiles, which have no time to spare.
            None
        } else if shape.m * shape.n * geometry.bytes > team * l2_bytes {
            Some(if self.direction == Direction::Down { (FAR / self.kc).min(2) * geometry.mr } else { 0 })
        } else {
            // The lines at the edges of a cell are likely to be in a neighbour's cache.
            (team > 1 && self.kc >= THIN).then_some(0)
        };
        Self { c_ahead, ..self }
    }

    /// `room` is the elements that may stay in L2, under half of it: the rest is for what passes through.
    #[inline(always)]
    fn block_tiles(&mut self, shape: &Shape, kc: Option<usize>, geometry: &Geometry, room: usize) {
        let (&Shape { m, n, k, .. }, &Geometry { mr, nr, .. }) = (shape, geometry);
        let Limits { mut rows, mut cols, mut depth } = self.supply_a(shape, geometry, room);
        self.is_buffered = !shape.c.down;
        if shape.b.is_half || (self.is_blocked() && m > SMALL && !shape.b.along && shape.b.is_aliased) {
            self.packs_b = true;
        } else if !shape.b.along && m <= 2 * SMALL && n > 2 * SMALL && n * k > room {
            // B streams from memory, while a block of C waits in L2.
            (depth, cols) = (depth.min(STREAMS), room / 2 / m.min(rows));
        }
        // Behind narrow vectors the hardware keeps up with a packed A, and with a B that many tiles reuse.
        if self.packs_a && self.direction == Direction::Down && m > 2 * SMALL && !geometry.is_wide() {
            self.reach = Reach::Near;
        }
        // A symmetric factor's diagonal squares must not be cut.
        let unit = if shape.a.is_half {
            mr
        } else if shape.b.is_half {
            nr
        } else {
            4
        };
        self.kc = kc.unwrap_or_else(|| even_block(k, depth, unit));
        // In place, a B that lies along k is read nearly as fast as its panels, and any other only from L2.
        self.rows_repaying_b = match () {
            () if shape.b.along => 600,
            () if n * self.kc <= room => 400,
            () => 2 * SMALL,
        };
        if self.packs_a {
            rows = rows.min(room / self.kc);
        }
        if self.is_buffered {
            cols = cols.min(SMALL);
            rows = rows.min(room / 4 / cols);
        }
        (self.mc, self.nc) = (even_block(m, rows, mr), even_block(n, cols, nr));
    }

    /// Whether blocks of A wait in L2 while all of B passes, and are deep enough for packed panels to matter.
    #[inline(always)]
    fn is_blocked(&self) -> bool {
        self.packs_a && self.direction == Direction::Down && self.kc >= THIN
    }

    /// Whether B is better packed a whole block at a time, once for all its rows and all of the team.
    #[inline(always)]
    pub fn shares_b(&self, shape: &Shape, team: usize) -> bool {
        // The elements of C below which a member keeps its cell and its factors in its own cache.
        const LEAST_CELL: usize = 48 << 10;
        self.is_blocked()
            && !self.is_buffered
            && shape.m >= self.rows_repaying_b
            && (team == 1 || (shape.n >= 2 * SMALL && shape.m * shape.n >= team * LEAST_CELL))
    }

    /// Decides whether A is packed, and which way a block is swept.
    #[inline(always)]
    fn supply_a(&mut self, shape: &Shape, geometry: &Geometry, room: usize) -> Limits {
        let (&Shape { m, n, k, a, .. }, &Geometry { bytes, mr, .. }) = (shape, geometry);
        let is_thin = n <= THIN || m.max(n).max(k) <= SMALL;
        let is_wide = geometry.is_wide();
        // Only half of a triangle's columns meet a row, and in place its tiles can start on the diagonal.
        let is_small_triangle =
            shape.is_triangle && n <= if is_wide { 160 } else { 640 / bytes.max(8) } && !a.is_aliased;
        let fits_l1 = ((m + n) * k + m * n) * bytes <= L1_BYTES;
        let (mut rows, depth) = if a.down && shape.is_rank2 && k <= THIN && n > SMALL {
            // In place, one pass over C can sum both terms.
            self.direction = Direction::Down;
            (room / 2 / k, k)
        } else if a.down && is_thin && m > 4 * mr && m * k > room {
            // A streams from memory, while a block of C waits in L2.
            self.reach = Reach::StreamingA;
            (room / 2 / n, STREAMS)
        } else if a.down && (is_thin || is_small_triangle || fits_l1) {
            // A tile's height of A stays in L1 while it crosses C.
            (m, 128)
        } else if is_thin {
            // Likewise, but packed on the stack, which may have to hold a panel of B too.
            self.packs_a = true;
            (mr.max(L1_BYTES / 4 / bytes / k), STACK_BYTES * 3 / 4 / bytes / mr)
        } else {
            // A few shallow tiles down a column would be over before the call that starts them.
            let is_low = m <= THIN && k <= THIN && !shape.b.is_half;
            (self.packs_a, self.direction) = (true, if is_low { Direction::Across } else { Direction::Down });
            // A stays in L2. A deeper block would visit C less often, but be lower and so visit B more often.
            // A panel of B that is read across its columns takes whole lines of L1, and must stay there.
            let is_b_scattered = !shape.b.along && !shape.b.is_half && m.min(n) < 2 * SMALL && bytes > 4;
            (m, if is_wide { 384 } else { 256 >> usize::from(is_b_scattered) })
        };
        // Across a narrow C, shallow tiles are too few to repay the call that starts them.
        let is_narrow = k <= THIN / 2 && n <= THIN && m > 2 * n && !(shape.is_triangle || a.is_half || shape.b.is_half);
        if is_narrow {
            (self.direction, rows) = (Direction::Down, rows.min(room / k));
        }
        // The rows of tiles that cross a shallow block find its B and C in L1.
        let is_revisited = self.direction == Direction::Across && m > mr && k <= THIN && !shape.is_triangle;
        let cols = if is_revisited { (L1_BYTES / 2 / bytes / (m + k)).max(SMALL) } else { n };
        Limits { rows, cols, depth }
    }

    /// What the kernel should prefetch while it sweeps this many rows and columns with these panels.
    #[inline(always)]
    pub fn lookahead<T>(
        &self,
        a: &Panels<T>,
        b: &Panels<T>,
        (rows, cols): (usize, usize),
        geometry: &Geometry,
    ) -> Lookahead {
        /// Steps of k that cover the latency of L2.
        const NEAR: isize = 8;
        // Past a thin B there may be no memory, and then every prefetch would walk the page tables.
        let b = match (b.is_packed || cols <= THIN, b.row) {
            // A deep panel that is read across its columns has no room in L1 for another beside it.
            (false, 1) if self.kc <= STREAMS => 2 * b.next,
            (true, _) | (_, 1) => NEAR * b.step,
            _ => b.next,
        };
        let a = match self.reach {
            Reach::Near => None,
            Reach::Far => Some(NEAR * a.step),
            // Short columns end before a prefetch down them could pay, so it goes to the next block of k.
            Reach::StreamingA if rows * self.kc * geometry.bytes <= L1_BYTES * 3 / 2 => Some(self.kc as isize * a.step),
            Reach::StreamingA => Some(2 * a.next),
        };
        Lookahead::new(a.map(|a| (a, b)), self.c_ahead.map(|rows| rows as isize))
    }

    /// The elements of scratch that one thread needs for A, for B and for C. Each part is whole vectors.
    #[inline(always)]
    pub fn scratch(&self, geometry: &Geometry) -> [usize; 3] {
        let b = match self.method {
            _ if !self.packs_b => 0,
            Method::Tiles => geometry.padded(geometry.nr * self.kc),
            Method::Dots => self.nc * geometry.padded(self.kc),
        };
        let a = if self.packs_a { self.mc.next_multiple_of(geometry.mr) * self.kc } else { 0 };
        [a, b, if self.is_buffered { geometry.padded(self.mc) * self.nc } else { 0 }]
    }

    /// A slower plan whose scratch fits the stack.
    #[cold]
    pub fn frugal(&self, geometry: &Geometry) -> Self {
        // A multiple of every `mr` and `nr`.
        const DEPTH: usize = 48;
        Self { mc: self.mc.min(geometry.mr), nc: geometry.nr, kc: self.kc.min(DEPTH), ..*self }
    }
}

/// A team's start and its shared cache lines cost a few microseconds, which work of this many cycles repays.
const TEAM_CYCLES: usize = 18_000;

/// The threads that repay their dispatch on work of this many cycles. Each further member must get over a microsecond.
pub fn useful_threads(cycles: usize) -> usize {
    if cycles < TEAM_CYCLES { 1 } else { cycles / 3500 }
}

/// Those of them that this call gets.
#[inline]
pub fn team_size(cycles: usize) -> usize {
    threads::at_most(useful_threads(cycles), cycles)
}

/// Whether a team would save a small product more than a plan would cost one thread.
pub fn is_heavy(cycles: usize) -> bool {
    cycles >= 5 * TEAM_CYCLES / 2
}
