//! The planner, the pipeline and the CPU's takeover, on a simulated GPU, against the CPU alone.

use fastrand::Rng;

use super::{on_cpu, share};
use crate::gpu::simulator::{self, Place, Report, Setup};
use crate::matrix::{Diag, Layout, MatMut, MatRef, Real, Scalar, Uplo, c32, c64};
use crate::problem::{Action, Half, Kind, Problem, Product, Symmetry, Triangular};

const KINDS: [Kind; 7] = [
    Kind::General,
    Kind::HalfOfA,
    Kind::HalfOfC,
    Kind::RankK,
    Kind::Rank2K,
    Kind::Triangular(Action::Multiply),
    Kind::Triangular(Action::Solve),
];
pub const PLAIN: Setup = Setup {
    places: [Place::Pageable; 3],
    memory: usize::MAX,
    tile: None,
    threads: 1,
    failing_call: usize::MAX,
    seed: 0,
};

#[derive(Clone)]
struct Operand<T> {
    data: Vec<T>,
    rows: usize,
    cols: usize,
    layout: Layout,
    ld: usize,
}

fn number<T: Scalar>(re: f64, im: f64) -> T {
    T::from_parts(Real::from_f64(re), Real::from_f64(im))
}

impl<T: Scalar> Operand<T> {
    /// NaN fills the padding, and the places where `element` has nothing.
    fn new(rng: &mut Rng, rows: usize, cols: usize, element: impl Fn(usize, usize, T) -> Option<T>) -> Self {
        let (layout, run, runs) =
            if rng.bool() { (Layout::ColMajor, rows, cols) } else { (Layout::RowMajor, cols, rows) };
        let ld = run + rng.usize(..2);
        let mut operand = Self { data: vec![number(f64::NAN, f64::NAN); ld * runs], rows, cols, layout, ld };
        for (i, j) in (0..rows).flat_map(|i| (0..cols).map(move |j| (i, j))) {
            if let Some(value) = element(i, j, number(rng.f64() - 0.5, rng.f64() - 0.5)) {
                operand.view_mut().set(i, j, value);
            }
        }
        operand
    }

    fn view(&self) -> MatRef<'_, T> {
        MatRef::with_ld(&self.data, self.rows, self.cols, self.layout, self.ld).unwrap()
    }

    fn view_mut(&mut self) -> MatMut<'_, T> {
        MatMut::with_ld(&mut self.data, self.rows, self.cols, self.layout, self.ld).unwrap()
    }
}

struct Case<T> {
    kind: Kind,
    half: Half,
    diag: Diag,
    beta: T,
    conjugated: bool,
    a: Operand<T>,
    b: Operand<T>,
    c: Operand<T>,
}

impl<T: Scalar> Case<T> {
    fn new(rng: &mut Rng, kind: Kind, [m, n, k]: [usize; 3]) -> Self {
        let (n, k) = match kind {
            Kind::General | Kind::Prepacked => (n, k),
            Kind::HalfOfA | Kind::Triangular(_) => (n, m),
            Kind::HalfOfC | Kind::RankK | Kind::Rank2K => (m, k),
        };
        let hermitian = kind != Kind::HalfOfC && rng.bool();
        let half = Half {
            uplo: if rng.bool() { Uplo::Lower } else { Uplo::Upper },
            symmetry: if hermitian { Symmetry::Hermitian } else { Symmetry::Symmetric },
        };
        let diag = if rng.bool() { Diag::Unit } else { Diag::NonUnit };
        let stored = |i, j| i == j || (i > j) == (half.uplo == Uplo::Lower);
        let a = Operand::new(rng, m, k, |i, j, x: T| match kind {
            Kind::HalfOfA => stored(i, j).then_some(x),
            Kind::Triangular(_) if i == j => (diag == Diag::NonUnit).then_some(x + T::ONE),
            Kind::Triangular(_) => stored(i, j).then_some(x.scale(Real::from_f64(0.1))),
            _ => Some(x),
        });
        let beta = [T::ZERO, T::ONE, number(0.5, if hermitian { 0.0 } else { -2.0 })][rng.usize(..3)];
        let c =
            Operand::new(rng, m, n, |_, _, x| (beta != T::ZERO || matches!(kind, Kind::Triangular(_))).then_some(x));
        Self { kind, half, diag, beta, conjugated: rng.bool(), a, b: Operand::new(rng, k, n, |_, _, x| Some(x)), c }
    }

    /// The output, after `compute`.
    fn output(&self, compute: impl FnOnce(Problem<'_, T>)) -> Vec<T> {
        let (mut c, half) = (self.c.clone(), Some(self.half));
        let a = if self.conjugated { self.a.view().conjugated() } else { self.a.view() };
        let alpha = number(-0.75, if self.kind == Kind::RankK { 0.0 } else { 0.5 });
        let p = Product::general(alpha, a, self.b.view(), self.beta, c.view_mut());
        compute(match self.kind {
            Kind::General | Kind::Prepacked => Problem::Product(p),
            Kind::HalfOfA => Problem::Product(Product { a_half: half, ..p }),
            Kind::HalfOfC => Problem::Product(Product { c_half: half, ..p }),
            Kind::RankK => Problem::Product(Product { b: self.half.symmetry.mirror(a), c_half: half, ..p }),
            Kind::Rank2K => Problem::Product(Product { c_half: half, rank2: true, ..p }),
            Kind::Triangular(action) => {
                Problem::Triangular(Triangular { action, alpha, a, uplo: self.half.uplo, diag: self.diag, b: p.c })
            }
        });
        c.data
    }

    /// The entries are about 1, so the two orders of summation differ by a few roundings for each of k.
    #[track_caller]
    fn check(&self, context: &dyn std::fmt::Debug, compute: impl FnOnce(Problem<'_, T>)) {
        let bound = (self.a.cols + 8) as f64 * <T::Real as num_traits::Float>::epsilon().into();
        for (index, (actual, expected)) in self.output(compute).into_iter().zip(self.output(on_cpu)).enumerate() {
            for (x, y) in [(actual.re().into(), expected.re().into()), (actual.im().into(), expected.im().into())] {
                let (x, y): (f64, f64) = (x, y);
                let (kind, m, n, k) = (self.kind, self.c.rows, self.c.cols, self.a.cols);
                let agree = (x - y).abs() <= bound || (x.is_nan() && y.is_nan());
                assert!(agree, "{kind:?} {m}x{n}x{k} {context:?}: element {index} is {x}, not {y}");
            }
        }
    }

    /// Requires the right result from the GPU, or from the CPU after it.
    #[track_caller]
    fn check_offload(&self, setup: Setup) -> Option<Report> {
        let mut report = None;
        self.check(&setup, |problem| {
            let mut problem = problem.top_down();
            report = match self.kind {
                Kind::Prepacked => simulator::offload_as(Kind::Prepacked, &mut problem, setup),
                _ => simulator::offload(&mut problem, setup),
            };
            match &report {
                None => on_cpu(problem),
                Some(Report { outcome: Err(unfinished), .. }) => share::finish(problem, unfinished.pieces.clone()),
                Some(_) => {}
            }
        });
        report
    }
}

fn plans_give_the_cpus_result<T: Scalar>(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    for kind in KINDS.into_iter().cycle().take(16 * KINDS.len()) {
        let tile = [None, None, Some(32), Some(200)][rng.usize(..4)];
        let sizes =
            [0; 3].map(|_| if tile == Some(32) || rng.u8(..4) == 0 { rng.usize(1..100) } else { rng.usize(100..530) });
        let mut places = [0; 3].map(|_| [Place::Pageable, Place::Pinned, Place::Device][rng.usize(..3)]);
        match kind {
            _ if rng.u8(..3) > 0 => places = [places[0]; 3],
            Kind::RankK => places[1] = places[0],
            Kind::Triangular(_) => places[1] = places[2],
            _ => {}
        }
        let setup = Setup {
            places,
            tile,
            threads: rng.usize(1..3).min(crate::threads::available()),
            seed: rng.u64(..),
            ..PLAIN
        };
        let case = Case::<T>::new(&mut rng, kind, sizes);
        let whole = case.check_offload(setup).unwrap();
        assert!(whole.outcome.is_ok());

        let memory = whole.scratch_bytes * rng.usize(2..8) / 10;
        if let Some(capped) = case.check_offload(Setup { memory, ..setup }) {
            assert!(capped.outcome.is_ok() && capped.scratch_bytes <= memory);
        }
    }
}

#[test]
fn real_plans_give_the_cpus_result() {
    plans_give_the_cpus_result::<f64>(1);
}

#[test]
fn complex_plans_give_the_cpus_result() {
    plans_give_the_cpus_result::<c32>(2);
}

#[test]
fn a_prepacked_operand_never_travels() {
    let mut rng = Rng::with_seed(8);
    for (sizes @ [_, n, k], tile) in [([300, 40, 1100], None), ([200, 150, 300], Some(32)), ([520, 270, 70], None)] {
        for output in [Place::Pageable, Place::Device] {
            let setup = Setup { places: [Place::Device, Place::Pageable, output], tile, seed: rng.u64(..), ..PLAIN };
            let case = Case::<c32>::new(&mut rng, Kind::Prepacked, sizes);
            let whole = case.check_offload(setup).unwrap();
            assert!(whole.outcome.is_ok() && (tile.is_some() || whole.staged_bytes == n * k * size_of::<c32>()));
            let capped = case.check_offload(Setup { memory: whole.scratch_bytes * 2 / 3, ..setup });
            assert!(capped.is_none_or(|report| report.outcome.is_ok()));
        }
    }
}

#[test]
fn a_fault_at_any_call_leaves_what_the_cpu_can_finish() {
    let mut rng = Rng::with_seed(3);
    for kind in KINDS {
        // Blocks of 32 make many turns of k, and whole panels make several pieces of each tile.
        for (sizes, tile) in
            [([70, 40, 40], Some(32)), ([70, 40, 40], Some(32)), ([270, 260, 20], None), ([150, 140, 20], None)]
        {
            let (case, setup) = (Case::<c64>::new(&mut rng, kind, sizes), Setup { tile, seed: rng.u64(..), ..PLAIN });
            let mut half_done = 0;
            for failing_call in 0.. {
                let report = case.check_offload(Setup { failing_call, ..setup }).unwrap();
                let Err(unfinished) = report.outcome else { break };
                assert_eq!(report.calls, failing_call + 1, "the device was called after it had failed");
                half_done += usize::from(unfinished.pieces.is_some());
            }
            assert!(half_done > 0, "no fault fell between two pieces of {kind:?}");
        }
    }
}

#[test]
fn each_referenced_element_travels_once() {
    const N: usize = 1024;
    let mut rng = Rng::with_seed(4);
    // In squares of N x N. The blocks on a diagonal travel whole, which adds an eighth to a triangle.
    for (kind, squares) in KINDS.into_iter().zip([2.0, 1.5625, 2.0, 1.0, 2.0, 1.5625, 1.625]) {
        let report = Case::<f32>::new(&mut rng, kind, [N; 3]).check_offload(PLAIN).unwrap();
        assert_eq!(report.staged_bytes as f64 / (N * N * 4) as f64, squares, "{kind:?}");
    }
}

#[test]
fn pinned_inputs_skip_the_staging() {
    let case = Case::<f64>::new(&mut Rng::with_seed(5), Kind::General, [300, 200, 100]);
    let report = case.check_offload(Setup { places: [Place::Pinned; 3], ..PLAIN }).unwrap();
    assert_eq!((report.staged_bytes, report.direct_bytes), (0, (300 + 200) * 100 * 8));
}

#[test]
fn scaling_alone_works_on_the_gpus_memory() {
    let mut rng = Rng::with_seed(6);
    for kind in [Kind::General, Kind::RankK, Kind::Rank2K] {
        Case::<c64>::new(&mut rng, kind, [140, 30, 0])
            .check_offload(Setup { places: [Place::Device; 3], ..PLAIN })
            .unwrap();
    }
}

#[test]
fn slices_add_up_to_the_whole() {
    let mut rng = Rng::with_seed(7);
    for kind in KINDS {
        Case::<c64>::new(&mut rng, kind, [40, 900, 900]).check(&"in slices", |problem| {
            let (mut rest, mut count) = (Some(problem), 0);
            while let Some(problem) = rest {
                (rest, count) = (share::begin(problem, 0.01), count + 1);
            }
            assert_eq!(count, 3);
        });
    }
}
