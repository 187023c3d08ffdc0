//! What the public interface cannot arrange: any team, no heap, reversed views, other machines' plans.

use std::fmt::Debug;

use fastrand::Rng;

use super::factor::Factor;
use super::form::{Form, Method, SMALL, Shape, Storage};
use super::grid::Grid;
use super::job::Job;
use super::kernels::{Geometry, Kernels};
use super::machine::l2_bytes;
use super::plan::Plan;
use super::{System, product, rank2, triangular};
use crate::cpu::scratch::{IS_EXHAUSTED, STACK_BYTES};
use crate::matrix::{Diag, Layout, MatMut, MatRef, Real, Scalar, Uplo, c32, c64};
use crate::problem::{Action, Half, Product, Symmetry, Triangular};
use crate::simd::for_each_isa;

const LAYOUTS: [Layout; 2] = [Layout::ColMajor, Layout::RowMajor];
const SIZES: [[usize; 3]; 7] =
    [[900, 880, 800], [130, 150, 140], [900, 5, 300], [3, 900, 300], [7, 6, 2000], [300, 310, 4], [20, 9, 30]];

/// With `whole`, small integers, whose sums are exact in any order.
fn random<T: Scalar>(rng: &mut Rng, count: usize, whole: bool) -> Vec<T> {
    let mut part = || Real::from_f64(if whole { rng.i8(-3..=3).into() } else { rng.f64() - 0.5 });
    (0..count).map(|_| T::from_parts(part(), part())).collect()
}

/// Draws general, symmetric and triangular-result products, and requires every one of `ways` to give the same bits.
fn all_agree<T: Scalar, Way: Debug>(whole: bool, ways: &[Way], compute: impl Fn(&Way, &Job<'_, T>)) {
    let mut rng = Rng::with_seed(3);
    for_each_isa(|isa| {
        for ([m, n, k], kind) in SIZES.into_iter().flat_map(|size| (0..3).map(move |kind| (size, kind))) {
            let half = Half { uplo: if rng.bool() { Uplo::Lower } else { Uplo::Upper }, symmetry: Symmetry::Hermitian };
            let (n, k) = [(n, k), (n, m), (m, k)][kind];
            let [a, b, c] = [m * k, k * n, m * n].map(|count| random::<T>(&mut rng, count, whole));
            let layouts = [(); 3].map(|()| LAYOUTS[rng.usize(..2)]);
            let a = Factor { view: MatRef::new(&a, m, k, layouts[0]).unwrap(), half: (kind == 1).then_some(half) };
            let b = Factor::general(MatRef::new(&b, n, k, layouts[1]).unwrap());
            let result = |way| {
                let mut result = c.clone();
                let c = MatMut::new(&mut result, m, n, layouts[2]).unwrap();
                let half = (kind == 2).then_some(half);
                compute(way, &Job { alpha: -T::ONE, a, b, beta: T::ONE + T::ONE, c: c.as_ref(), half, rank2: false });
                result
            };
            let first = result(&ways[0]);
            for way in &ways[1..] {
                assert!(result(way) == first, "{way:?} differs at {m}×{n}×{k}, kind {kind}, on {isa}");
            }
        }
    });
}

unsafe fn on_team<T: Scalar>(job: &Job<'_, T>, team: usize) {
    let kernels = Kernels::current();
    // SAFETY: the caller's promise that C is writable.
    unsafe { product::in_form(job, kernels, Shape::of(job).form(&kernels.geometry, false), None, team) }
}

#[test]
fn the_team_does_not_change_the_bits() {
    // SAFETY: C is borrowed mutably.
    all_agree::<f64, _>(false, &[1, 2, 7, 16], |&team, job| unsafe { on_team(job, team) });
}

/// Only A's stride is aliased, so that each term on its own would be planned differently.
#[test]
fn the_team_does_not_change_a_rank_2k_updates_bits() {
    let (mut rng, k) = (Rng::with_seed(7), 384);
    for_each_isa(|isa| {
        for n in [60, 160, 500] {
            let factors = [512, 513].map(|ld| (random::<c64>(&mut rng, ld * k, false), ld));
            let [a, b] = factors.each_ref().map(|(x, ld)| MatRef::new(x, *ld, k, Layout::ColMajor).unwrap());
            let [a, b] = [a, b].map(|view| Factor::general(view.block(0..n, 0..k)));
            let results = [1, 2, 16].map(|team| {
                let mut result = vec![c64::ZERO; n * n];
                let c = MatMut::new(&mut result, n, n, Layout::ColMajor).unwrap();
                let half = Some(Half { uplo: Uplo::Lower, symmetry: Symmetry::Symmetric });
                // SAFETY: C is borrowed mutably.
                unsafe {
                    on_team(&Job { alpha: c64::ONE, a, b, beta: c64::ZERO, c: c.as_ref(), half, rank2: true }, team)
                };
                result
            });
            assert!(results.iter().all(|result| *result == results[0]), "{n} on {isa}");
        }
    });
}

/// One thread copies these factors, and a large team reads them in place, unless they are conjugated.
#[test]
fn the_team_does_not_change_a_shallow_rank_2k_updates_bits() {
    let (mut rng, k) = (Rng::with_seed(8), 31);
    let n = (l2_bytes() / 8 / (2 * k * size_of::<c64>())).max(SMALL).next_multiple_of(2) + 3;
    let cases = [Symmetry::Symmetric, Symmetry::Hermitian].map(|s| [0, 1, 2, 3].map(|conjugates| (s, conjugates)));
    for_each_isa(|isa| {
        for (&(symmetry, conjugates), whole) in cases.iter().flatten().flat_map(|case| [(case, false), (case, true)]) {
            let [a, b] = [(); 2].map(|()| random::<c64>(&mut rng, n * k, whole));
            let [a, b] = [(&a, conjugates & 1), (&b, conjugates & 2)].map(|(x, conjugated)| {
                Factor::general(MatRef::new(x, n, k, Layout::ColMajor).unwrap().conjugated_if(conjugated != 0))
            });
            let results = [1, 3, 16].map(|team| {
                let mut result = vec![c64::ZERO; n * n];
                let c = MatMut::new(&mut result, n, n, Layout::ColMajor).unwrap();
                let half = Some(Half { uplo: Uplo::Upper, symmetry });
                let job = Job { alpha: -c64::ONE, a, b, beta: c64::ZERO, c: c.as_ref(), half, rank2: true };
                let is_plain = conjugates == if symmetry == Symmetry::Hermitian { 2 } else { 0 };
                assert_eq!(rank2::stays_in_place(&job, team), team == 16 && is_plain);
                // SAFETY: C is borrowed mutably.
                assert!(unsafe { rank2::in_one_pass(&job, Kernels::current(), |_| team) });
                result.iter().map(|z| [z.re.to_bits(), z.im.to_bits()]).collect::<Vec<_>>()
            });
            assert!(results.iter().all(|result| *result == results[0]), "{symmetry:?} {conjugates} on {isa}");
        }
    });
}

/// With α and B huge and A tiny, only the order of the factors keeps the result in range.
#[test]
fn alpha_meets_a_tiny_triangles_product_last() {
    let (a, mut b) = ([1e-20f32, 0.0, 0.0, 1e-20], [1e20f32; 2]);
    let (a, view) = (MatRef::new(&a, 2, 2, LAYOUTS[0]).unwrap(), MatMut::new(&mut b, 2, 1, LAYOUTS[0]).unwrap());
    triangular(Triangular {
        action: Action::Multiply,
        alpha: 1e20,
        a,
        uplo: Uplo::Lower,
        diag: Diag::NonUnit,
        b: view,
    });
    assert_eq!(b, [1e-20 * 1e20 * 1e20; 2]);
}

#[test]
fn the_team_does_not_change_a_triangular_routines_bits() {
    let mut rng = Rng::with_seed(6);
    for_each_isa(|isa| {
        for (m, n) in [(70, 900), (150, 20), (420, 190), (600, 40), (1100, 330)] {
            let (a, b) = (random::<f64>(&mut rng, m * m, false), random::<f64>(&mut rng, m * n, false));
            for (action, layout) in [Action::Multiply, Action::Solve].into_iter().flat_map(|a| LAYOUTS.map(|l| (a, l)))
            {
                let a = MatRef::new(&a, m, m, LAYOUTS[rng.usize(..2)]).unwrap();
                let results = [1, 3, 16].map(|threads| {
                    let mut result = b.clone();
                    let b = MatMut::new(&mut result, m, n, layout).unwrap();
                    let system = System { action, alpha: 0.3, a, uplo: Uplo::Upper, diag: Diag::Unit, b: b.as_ref() };
                    // SAFETY: B is borrowed mutably.
                    unsafe { system.halve(Kernels::current(), n, threads) };
                    result
                });
                assert!(results.iter().all(|result| *result == results[0]), "{action:?} {m}×{n} {layout:?} on {isa}");
            }
        }
    });
}

#[test]
fn a_product_finishes_without_the_heap() {
    all_agree::<f32, _>(true, &[false, true], |&is_exhausted, job| {
        IS_EXHAUSTED.set(is_exhausted);
        // SAFETY: C is borrowed mutably.
        unsafe { on_team(job, 1) }
    });
}

#[test]
fn a_product_may_be_reversed() {
    all_agree::<c32, _>(true, &[false, true], |&is_reversed, job| {
        let flipped = |half: Option<Half>| half.map(|half| Half { uplo: half.uplo.flipped(), ..half });
        let (a, b) = (Factor { view: job.a.view.reversed(), half: flipped(job.a.half) }, job.b.view.reversed());
        let reversed = Job { a, b: Factor::general(b), c: job.c.reversed(), half: flipped(job.half), ..*job };
        // SAFETY: C is borrowed mutably.
        unsafe { product::compute(if is_reversed { &reversed } else { job }) }
    });
}

/// A unit triangle of integers times integers, and the solve that undoes it, are exact while the sums stay small.
#[test]
fn a_triangle_may_be_reversed_and_needs_no_heap() {
    let mut rng = Rng::with_seed(4);
    for_each_isa(|isa| {
        for ((m, n), layout) in
            [(5, 3), (40, 50), (190, 40), (450, 140)].into_iter().flat_map(|size| LAYOUTS.map(|l| (size, l)))
        {
            let (a, x) = (random::<f64>(&mut rng, m * m, true), random::<f64>(&mut rng, m * n, true));
            let (a, mut b) = (MatRef::new(&a, m, m, LAYOUTS[rng.usize(..2)]).unwrap(), x.clone());
            let problem = |action, b| Triangular { action, alpha: 1.0, a, uplo: Uplo::Lower, diag: Diag::Unit, b };
            IS_EXHAUSTED.set(false);
            triangular(problem(Action::Multiply, MatMut::new(&mut b, m, n, layout).unwrap()));
            assert_ne!(b, x);
            IS_EXHAUSTED.set(true);
            let b_view = MatMut::new(&mut b, m, n, layout).unwrap();
            let solve =
                Triangular { action: Action::Solve, alpha: 1.0, a, uplo: Uplo::Lower, diag: Diag::Unit, b: b_view };
            triangular(solve.oriented(Uplo::Upper));
            assert!(b == x, "{m}×{n} {layout:?} on {isa}");
        }
    });
}

#[test]
fn scaling_keeps_the_sign_of_zero_and_overwrites_nan() {
    let scale = |beta, mut c: [f64; 2]| {
        let (a, b) = (MatRef::empty(2), MatRef::empty(1).transposed());
        product(Product::general(f64::NAN, a, b, beta, MatMut::new(&mut c, 2, 1, Layout::ColMajor).unwrap()));
        c.map(f64::to_bits)
    };
    assert_eq!(scale(2.0, [-0.0, 3.0]), [-0.0, 6.0].map(f64::to_bits));
    assert_eq!(scale(0.0, [f64::NAN, -1.0]), [0, 0]);
}

const DOUBLES_ON_AVX512: Geometry = Geometry { bytes: 8, parts: 1, lanes: 8, mr: 24, nr: 8, dot_columns: 4 };
const DOWN: Storage = Storage { down: true, along: false, is_half: false, is_aliased: false };
const ALONG: Storage = Storage { down: false, along: true, is_half: false, is_aliased: false };

/// A column-major gemm whose B is not transposed.
fn shape([m, n, k]: [usize; 3], a: Storage) -> Shape {
    Shape { m, n, k, a, b: ALONG, c: DOWN, is_triangle: false, is_rank2: false }
}

#[test]
fn lanes_run_along_a_long_contiguous_side() {
    let form = |size, a| shape(size, a).form(&DOUBLES_ON_AVX512, false);
    assert_eq!(form([3000, 3, 900], DOWN), Form { method: Method::Tiles, is_transposed: false });
    assert_eq!(form([3000, 3, 900], ALONG), Form { method: Method::Dots, is_transposed: false });
    assert_eq!(form([2, 3000, 900], DOWN), Form { method: Method::Dots, is_transposed: true });
    assert_eq!(form([900, 900, 900], ALONG), Form { method: Method::Tiles, is_transposed: false });
}

#[test]
fn only_what_is_reused_is_packed() {
    let packing = |size| {
        let plan = Plan::new(&shape(size, DOWN), Method::Tiles, None, &DOUBLES_ON_AVX512, 1 << 20);
        (plan.packs_a, plan.packs_b || plan.shares_b(&shape(size, DOWN), 1))
    };
    assert_eq!(packing([3000, 3, 900]), (false, false));
    assert_eq!(packing([40, 3000, 900]), (true, false));
    assert_eq!(packing([3000, 3000, 900]), (true, true));
}

#[test]
fn scratch_is_bounded_whatever_the_shape() {
    let (mut rng, geometry) = (Rng::with_seed(5), &DOUBLES_ON_AVX512);
    let bytes = |plan: Plan| plan.scratch(geometry).iter().sum::<usize>() * geometry.bytes;
    for _ in 0..20_000 {
        let size = [(); 3].map(|()| 2f64.powf(rng.f64() * 20.0) as usize);
        let [a, b] = [(); 2].map(|()| if rng.bool() { DOWN } else { ALONG });
        let shape = Shape { b, ..shape(size, a) };
        let form = shape.form(geometry, false);
        let shape = if form.is_transposed { shape.transposed() } else { shape };
        let plan = Plan::new(&shape, form.method, None, geometry, 256 << rng.u8(10..=13));
        let most = if size.iter().all(|&side| side <= SMALL) { STACK_BYTES } else { 2 << 20 };
        assert!(bytes(plan) <= most && bytes(plan.frugal(geometry)) <= STACK_BYTES, "{shape:?} {plan:?}");
    }
}

#[test]
fn cells_share_a_triangle_evenly() {
    for (uplo, grid) in [(Uplo::Lower, Grid { down: 2, across: 1 }), (Uplo::Upper, Grid { down: 4, across: 4 })] {
        let area = |index| {
            let [rows, cols] = grid.cell((2000, 2000), Some(uplo), (8, 8), index);
            rows.flat_map(|i| cols.clone().filter(move |&j| i == j || (i > j) == (uplo == Uplo::Lower))).count()
        };
        let areas: Vec<usize> = (0..grid.cells()).map(area).collect();
        assert_eq!(areas.iter().sum::<usize>(), 2000 * 2001 / 2);
        assert!(areas.iter().all(|area| area * grid.cells() < 2000 * 2001 / 2 * 21 / 20), "{areas:?}");
    }
}
