//! The extensions' plans and the CPU's takeover, on a simulated GPU, against the CPU alone. Every sum is exact.

use fastrand::Rng;
use half::bf16;

use super::tests::PLAIN;
use super::work::{Routed, Work};
use crate::extension::{Arithmetic, Batch, Narrow, Number, Quantisation};
use crate::gpu::simulator::{self, Place, Report, Setup};
use crate::matrix::{Diag, Layout, MatMut, MatRef, Uplo, c64};
use crate::problem::{Action, Problem, Product, Triangular};

/// Matrices of one shape in an array, in a random layout, with or without padding.
#[derive(Clone)]
struct Array<T> {
    data: Vec<T>,
    first: usize,
    shape: (usize, usize),
    layout: Layout,
    ld: usize,
    stride: isize,
}

impl<T: Copy> Array<T> {
    fn new(rng: &mut Rng, shape: (usize, usize), len: usize, number: impl Fn(&mut Rng) -> T) -> Self {
        let (layout, (run, runs)) =
            if rng.bool() { (Layout::ColMajor, shape) } else { (Layout::RowMajor, (shape.1, shape.0)) };
        let (run, interleaves) = (run + rng.usize(..2), rng.u8(..4) == 0);
        let (ld, step) = if interleaves { (run * len, run) } else { (run, run * runs + 3 * rng.usize(..2)) };
        let data = (0..ld * runs + step * len).map(|_| number(rng)).collect();
        let (first, stride) = if rng.u8(..4) == 0 { (step * (len - 1), -(step as isize)) } else { (0, step as isize) };
        Self { data, first, shape, layout, ld, stride }
    }

    fn view(&self) -> MatRef<'_, T> {
        // SAFETY: the array holds every member.
        unsafe {
            MatRef::from_raw(self.data.as_ptr().add(self.first), self.shape.0, self.shape.1, self.layout, self.ld)
        }
    }

    fn view_mut(&mut self) -> MatMut<'_, T> {
        let (start, (rows, cols)) = (self.data.as_mut_ptr().wrapping_add(self.first), self.shape);
        // SAFETY: as above.
        unsafe { MatMut::from_raw(start, rows, cols, self.layout, self.ld) }
    }
}

/// What is done with a call.
#[derive(Clone, Copy, Debug)]
enum Way {
    Cpu,
    Slices,
    Gpu(Setup),
}

impl Way {
    fn take<E: Routed>(self, mut call: E) -> Option<Report> {
        let report = match self {
            Self::Cpu => None,
            Self::Slices => {
                call = call.begin(0.0).expect("there is a rest").begin(0.0).expect("there is still a rest");
                None
            }
            Self::Gpu(setup) => simulator::offload_extension(&mut call, setup, E::compute),
        };
        match &report {
            None => call.on_cpu(),
            Some(Report { outcome: Err(unfinished), .. }) => call.finish(unfinished.pieces.clone()),
            Some(_) => {}
        }
        report
    }
}

/// Takes a way with a fresh output, and requires all of its array to be as the CPU leaves it.
type Case = Box<dyn Fn(Way) -> Option<Report>>;

fn case<T: Copy + PartialEq + 'static>(
    c: Array<T>,
    run: impl Fn(&mut Array<T>, Way) -> Option<Report> + 'static,
) -> Case {
    let mut expected = c.clone();
    run(&mut expected, Way::Cpu);
    Box::new(move |way| {
        let mut actual = c.clone();
        let report = run(&mut actual, way);
        assert!(actual.data == expected.data, "{:?} {way:?}", c.shape);
        report
    })
}

fn narrow<N: Number<Out: PartialEq>>(
    rng: &mut Rng,
    arithmetic: Arithmetic,
    [m, n, k]: [usize; 3],
    input: fn(&mut Rng) -> N,
    output: fn(&mut Rng) -> N::Out,
) -> Case {
    let (a, b) = (Array::new(rng, (m, k), 1, input), Array::new(rng, (k, n), 1, input));
    case(Array::new(rng, (m, n), 1, output), move |c, way| {
        way.take(Narrow { arithmetic, a: a.view(), b: b.view(), c: c.view_mut() })
    })
}

fn small(rng: &mut Rng) -> f32 {
    rng.i8(-2..=2).into()
}

fn halves(rng: &mut Rng, sizes: [usize; 3]) -> Case {
    let arithmetic = Arithmetic::Bfloat16 { alpha: 3.0, beta: small(rng) };
    narrow(rng, arithmetic, sizes, |rng| bf16::from_f32(small(rng)), small)
}

fn bytes(rng: &mut Rng, sizes: [usize; 3]) -> Case {
    let c_mult = 20_000 / sizes[2].isqrt() as i32;
    let how = Quantisation { a_offset: 128, b_offset: 127, c_offset: (128 << 21) / c_mult, c_mult };
    narrow::<u8>(rng, Arithmetic::Bytes(how), sizes, |rng| rng.u8(..), |rng| rng.u8(..))
}

/// 1, −1, i or −i, by which division is exact.
fn unit(rng: &mut Rng) -> c64 {
    c64::I.powu(rng.u32(..4))
}

/// The sizes are m, n and the number of members.
fn batch(rng: &mut Rng, [m, n, len]: [usize; 3], solves: bool) -> Case {
    let (m, n, k) = (m % 24 + 1, n % 40 + 1, if solves { m % 24 + 1 } else { rng.usize(1..30) });
    let [a, b, c] = [(m, k), (k, n), (m, n)].map(|shape| Array::new(rng, shape, len, unit));
    let [a_stride, b_stride] = [a.stride, b.stride].map(|stride| if rng.u8(..4) == 0 { 0 } else { stride });
    let (alpha, beta, conjugates) = (unit(rng), unit(rng) * f64::from(small(rng)), rng.bool());
    let (uplo, diag) =
        (rng.choice([Uplo::Lower, Uplo::Upper]).unwrap(), rng.choice([Diag::Unit, Diag::NonUnit]).unwrap());
    case(c, move |c, way| {
        let (a, strides) =
            (a.view().conjugated_if(conjugates), [a_stride, if solves { c.stride } else { b_stride }, c.stride]);
        let first = match solves {
            true => Problem::Triangular(Triangular { action: Action::Solve, alpha, a, uplo, diag, b: c.view_mut() }),
            false => Problem::Product(Product::general(alpha, a, b.view(), beta, c.view_mut())),
        };
        way.take(Batch { first, strides, len })
    })
}

const MAKERS: [fn(&mut Rng, [usize; 3]) -> Case; 4] =
    [halves, bytes, |rng, sizes| batch(rng, sizes, false), |rng, sizes| batch(rng, sizes, true)];

#[test]
fn plans_give_the_cpus_result() {
    let mut rng = Rng::with_seed(1);
    for make in MAKERS.into_iter().cycle().take(100) {
        let tile = [None, None, Some(7), Some(200)][rng.usize(..4)];
        let most = if tile == Some(7) { 90 } else { 1100 };
        let sizes = [most, most, 90].map(|most| rng.usize(1..most));
        let places = [0; 3].map(|_| [Place::Pageable, Place::Pageable, Place::Pinned, Place::Device][rng.usize(..4)]);
        let threads = rng.usize(1..3).min(crate::threads::available());
        let (setup, case) = (Setup { places, tile, threads, seed: rng.u64(..), ..PLAIN }, make(&mut rng, sizes));
        let whole = case(Way::Gpu(setup)).unwrap();
        assert!(whole.outcome.is_ok());

        let memory = whole.scratch_bytes * rng.usize(1..8) / 10;
        if let Some(capped) = case(Way::Gpu(Setup { memory, ..setup })) {
            assert!(capped.outcome.is_ok() && capped.scratch_bytes <= memory);
        }
    }
}

#[test]
fn a_fault_at_any_call_leaves_what_the_cpu_can_finish() {
    let mut rng = Rng::with_seed(2);
    for make in MAKERS {
        // Short sides make many blocks, and long ones several pieces of a launch.
        for (sizes, tile) in [([40, 35, 40], Some(16)), ([503, 519, 15], None)] {
            let (setup, case) = (Setup { tile, seed: rng.u64(..), ..PLAIN }, make(&mut rng, sizes));
            let mut half_done = 0;
            for failing_call in 0.. {
                let report = case(Way::Gpu(Setup { failing_call, ..setup })).unwrap();
                let Err(unfinished) = report.outcome else { break };
                assert_eq!(report.calls, failing_call + 1, "the device was called after it had failed");
                half_done += usize::from(unfinished.pieces.is_some());
            }
            assert!(half_done > 0, "no fault fell between two pieces");
        }
    }
}

#[test]
fn each_factor_travels_once_however_long_its_runs() {
    let mut rng = Rng::with_seed(3);
    for [m, n, k] in [[1100, 600, 30], [3, 2, 60_001], [3, 2, 60_001], [2, 3, 60_001]] {
        assert_eq!(halves(&mut rng, [m, n, k])(Way::Gpu(PLAIN)).unwrap().staged_bytes, 2 * (m + n) * k);
    }
}

#[test]
fn a_shared_input_travels_once() {
    let (ones, mut c, len) = (vec![1.0; 400 * 50], vec![0.0; 400 * 50], 50);
    let a = MatRef::with_ld(&ones, 20, 20, Layout::ColMajor, 20).unwrap();
    // SAFETY: the array holds every member.
    let out = unsafe { MatMut::from_raw(c.as_mut_ptr(), 20, 20, Layout::ColMajor, 20) };
    let batch =
        Batch { first: Problem::Product(Product::general(1.0f64, a, a, 0.0, out)), strides: [0, 400, 400], len };
    assert_eq!(Way::Gpu(PLAIN).take(batch).unwrap().staged_bytes, (1 + len) * 400 * 8);
    assert_eq!(c, vec![20.0; 400 * 50]);
}

#[test]
fn slices_add_up_to_the_whole() {
    let mut rng = Rng::with_seed(4);
    for make in MAKERS {
        make(&mut rng, [30, 800, 50])(Way::Slices);
    }
}
