//! How a problem is cut so that it fits the GPU's memory.

use super::Place;
use super::ring::ALIGNMENT;
use super::waves::tail_bytes;
use crate::gpu::arguments::{DEPTH, Format, Role, TILE, Units};
use crate::problem::{Action, Kind, Shape};

/// The longest side of a block. A run of it fits a staging buffer, and its tiles fit a grid.
pub const LONGEST: usize = 32768;

/// Blocks so small that they need more turns than this are slower than the CPU, and their plan is large.
pub const MOST_TURNS: usize = 1 << 15;

/// What a plan is made for.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub shape: Shape,
    pub format: Format,
    /// Of A, B and the output.
    pub places: [Place; 3],
    pub multiprocessors: usize,
}

/// What a plan may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes of GPU memory.
    pub memory: usize,
    /// The longest side of a block, if it is to be shorter than usual.
    pub tile: Option<usize>,
    /// Bytes in one transfer.
    pub transfer: usize,
}

/// The output is computed in blocks of `rows` × `cols`, taking `depth` of k at a time.
///
/// A product's operands travel in panels of `panel` rows or columns. A solve takes `rows` rows at a time, and keeps the
/// solved rows of its `cols` columns, so its depth is the whole of k.
#[derive(Clone, Copy, Debug)]
pub struct Blocking {
    pub request: Request,
    pub rows: usize,
    pub cols: usize,
    pub depth: usize,
    pub panel: usize,
    pub transfer: usize,
    /// The room for the partial sums of products that run alone, or zero.
    pub tail_bytes: usize,
}

/// The length of the equal parts into which `length` is cut so that none is longer than `longest`.
fn balanced(length: usize, longest: usize) -> usize {
    let part = length.div_ceil(length.div_ceil(longest).max(1));
    part.max(1).next_multiple_of(if longest < TILE { DEPTH } else { TILE })
}

/// The length of the parts after one more cut, if they can get shorter.
fn shorter(length: usize, part: usize) -> Option<usize> {
    (part > TILE).then(|| balanced(length, (part - 1) / TILE * TILE))
}

impl Blocking {
    /// The largest blocks that fit, if any do.
    pub fn choose(request: Request, limits: Limits) -> Option<Self> {
        let mut blocking = Self::largest(request, limits).constrained();
        while blocking.bytes() > limits.memory {
            blocking = Some(blocking.smaller()?.constrained()).filter(|smaller| smaller.turns() <= MOST_TURNS)?;
        }
        Some(blocking)
    }

    fn largest(request: Request, limits: Limits) -> Self {
        let Shape { m, n, k, .. } = request.shape;
        // Blocks of a prepacked operand must start where its strips do.
        let shortest = if request.shape.kind == Kind::Prepacked { TILE } else { 0 };
        let longest = limits.tile.map_or(LONGEST, |tile| tile.clamp(shortest, LONGEST));
        let cut = |length: usize, at: usize| balanced(length, at.min(longest));
        let (rows, cols, depth) = (cut(m, LONGEST), cut(n, LONGEST), cut(k, LONGEST));
        let mut whole = Self { request, rows, cols, depth, panel: LONGEST, transfer: limits.transfer, tail_bytes: 0 };
        let (alone, tail) =
            (whole.is_solve() || whole.output() == Place::Device, tail_bytes(request.format, request.multiprocessors));
        if alone && request.format.units == Units::Tensor && tail <= limits.memory / 8 {
            whole.tail_bytes = tail;
        }
        // Eight steps leave little before the first kernel and after the last. Thinner panels have short runs.
        let panel = |side: usize| (side / 8).next_multiple_of(TILE).clamp(2 * TILE, 8 * TILE);
        match (whole.is_solve(), whole.is_resident()) {
            (false, true) => whole,
            (true, true) => Self { depth: k, ..whole },
            // Rows cost nothing to bring, so a launch takes enough of them for a wave, and B arrives in four turns.
            (false, false) if whole.is_prepacked() => {
                let wave = request.multiprocessors.div_ceil(n.div_ceil(TILE)) * TILE / request.shape.precision.parts();
                let panel = wave.next_multiple_of(TILE).max(panel(m.max(n)));
                Self { depth: cut(k, (k / 4).clamp(8 * TILE, 32 * TILE).max(2 * n)), panel, ..whole }
            }
            // A small output with a long k needs several turns for its kernels to overlap its uploads.
            (false, false) => Self { depth: cut(k, 4096.max(2 * m.max(n))), panel: panel(m.max(n)), ..whole },
            (true, false) => Self { rows: cut(m, panel(m)), cols: cut(n, 2048.max(4 * m)), depth: k, ..whole },
        }
    }

    /// Traffic falls with the block's sides and not with its depth, so the depth gives way first.
    fn smaller(self) -> Option<Self> {
        let Shape { m, n, k, .. } = self.request.shape;
        let rows = shorter(m, self.rows).map(|rows| Self { rows, ..self });
        let cols = shorter(n, self.cols).map(|cols| Self { cols, ..self });
        if self.is_solve() {
            return if self.rows * 16 > self.cols { rows.or(cols) } else { cols.or(rows) };
        }
        let depth = shorter(k, self.depth).map(|depth| Self { depth, ..self });
        let side = if self.rows > self.cols { rows.or(cols) } else { cols.or(rows) };
        // Nothing travels for a resident output, but each turn of k reads and writes it.
        let ratio = if self.output() == Place::Device { 1 } else { 8 };
        if self.depth * ratio > self.rows.max(self.cols) { depth.or(side) } else { side.or(depth) }
    }

    fn constrained(mut self) -> Self {
        match self.request.shape.kind {
            // Square blocks on the diagonal share their uploads.
            Kind::HalfOfC | Kind::RankK | Kind::Rank2K => {
                self.rows = self.rows.min(self.cols);
                self.cols = self.rows;
            }
            // A block of B is packed whole before it is overwritten.
            Kind::Triangular(Action::Multiply) if self.output() == Place::Device => {
                self.rows = self.rows.min(self.depth)
            }
            _ => {}
        }
        self
    }

    fn turns(&self) -> usize {
        let Shape { m, n, k, .. } = self.request.shape;
        m.div_ceil(self.rows) * n.div_ceil(self.cols) * k.div_ceil(self.depth)
    }

    fn is_solve(&self) -> bool {
        self.request.shape.kind == Kind::Triangular(Action::Solve)
    }

    fn is_prepacked(&self) -> bool {
        self.request.shape.kind == Kind::Prepacked
    }

    /// The rows of A in a block that pass through the scratch.
    fn packed_rows(&self) -> usize {
        if self.is_prepacked() { 0 } else { self.rows }
    }

    fn is_resident(&self) -> bool {
        self.request.places == [Place::Device; 3]
    }

    pub fn output(&self) -> Place {
        self.request.places[2]
    }

    /// The products that are added together.
    pub fn terms(&self) -> usize {
        if self.request.shape.kind == Kind::Rank2K { 2 } else { 1 }
    }

    /// The longer side of the output of one launch: two waves of blocks or so, which then travel while others run.
    pub fn launch_length(&self) -> usize {
        self.panel.max((256 * TILE * TILE / self.panel).next_multiple_of(TILE))
    }

    pub fn strip_bytes(&self) -> usize {
        self.request.format.steps(self.depth) * self.request.format.tile_bytes()
    }

    /// The size of one term's packed operand.
    pub fn packed_bytes(&self, role: Role) -> usize {
        let side = if role == Role::Left { self.packed_rows() } else { self.cols };
        (self.request.format.strips(role, side) * self.strip_bytes()).next_multiple_of(ALIGNMENT)
    }

    /// The size of the ring in which uploads land.
    pub fn landing_bytes(&self) -> usize {
        if self.request.places[..2] == [Place::Device; 2] {
            return 0;
        }
        let (height, width) = (self.panel.min(self.packed_rows()), self.panel.min(self.cols));
        let diagonal = matches!(self.request.shape.kind, Kind::HalfOfA | Kind::Triangular(_));
        let step = self.terms() * (height + width) * self.depth + if diagonal { height * height } else { 0 };
        let step = if self.is_solve() { height * (self.depth + height) } else { step };
        self.ring_bytes(3 * step, 3 * (8 + self.depth / LONGEST))
    }

    /// The size of the ring that holds results until they are downloaded.
    pub fn output_bytes(&self) -> usize {
        let (block, launches) =
            (self.rows * self.cols, self.rows.div_ceil(self.panel) * self.cols.div_ceil(self.panel));
        let launch = block.min(self.panel * self.launch_length());
        match self.output() {
            Place::Device => 0,
            _ if self.is_solve() => self.ring_bytes(4 * block, 4),
            // The whole block waits there for the next turn of k.
            _ if self.depth < self.request.shape.k => self.ring_bytes(block + launch, launches + 1),
            _ => self.ring_bytes((block + launch).min(16 * launch), launches + 1),
        }
    }

    fn ring_bytes(&self, elements: usize, buffers: usize) -> usize {
        (elements * self.request.shape.precision.bytes()).next_multiple_of(ALIGNMENT) + buffers * ALIGNMENT
    }

    /// All the GPU memory that the plan uses.
    pub fn bytes(&self) -> usize {
        let packed = self.packed_bytes(Role::Left) + self.packed_bytes(Role::Right);
        self.terms() * packed + self.landing_bytes() + self.output_bytes() + self.tail_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::plan::Plan;
    use crate::matrix::{Diag, Layout, MatMut, MatRef, Precision, Uplo};
    use crate::problem::{Problem, Product, Triangular};

    fn choose(shape: Shape, memory: usize) -> Option<Blocking> {
        let format = Format::choose(shape, false, Units::Tensor);
        let request = Request { shape, format, places: [Place::Pageable; 3], multiprocessors: 132 };
        Blocking::choose(request, Limits { memory, tile: None, transfer: 4 << 20 })
    }

    #[test]
    fn huge_problems_are_planned_within_the_limits() {
        let (m, n) = (70_001, 33_001);
        // SAFETY: planning reads no element.
        let view = |rows, cols| unsafe { MatRef::<f64>::from_raw(std::ptr::null(), rows, cols, Layout::RowMajor, m) };
        // SAFETY: as above.
        let out = || unsafe { MatMut::from_raw(std::ptr::null_mut(), m, n, Layout::ColMajor, m) };
        let (action, uplo, diag) = (Action::Solve, Uplo::Lower, Diag::Unit);
        let solve = Problem::Triangular(Triangular { action, alpha: 1.0, a: view(m, m), uplo, diag, b: out() });
        for problem in [solve, Problem::Product(Product::general(1.0, view(m, m), view(m, n), 1.0, out()))] {
            let blocking = choose(problem.shape(), 8 << 30).unwrap();
            let plan = Plan::new(&problem, &blocking, 0);
            assert!(blocking.bytes() <= 8 << 30);
            for transfer in plan.uploads.iter().chain(&plan.downloads).map(|op| &op.work) {
                assert!(transfer.host.bytes() <= 4 << 20);
                assert!(transfer.device as usize + transfer.host.bytes() <= blocking.bytes());
            }
            assert_eq!(plan.pieces.iter().map(|piece| piece.rows.len() * piece.cols.len()).sum::<usize>(), m * n);
        }
    }

    #[test]
    fn a_cap_that_would_take_a_million_turns_is_refused() {
        let shape = Shape { precision: Precision::D, kind: Kind::General, m: 16384, n: 16384, k: 16384 };
        assert!(choose(shape, 2 << 20).is_none() && choose(shape, 64 << 20).is_some());
    }
}
