//! The same tests on the GPU. Settings are read once, so each runs in a child process, whose log tells the routes.

use std::process::Command;

use super::*;

/// Runs the tests that match `filters` with `TILEBLAS_DEVICE=gpu`, and requires every product to have run there.
fn pass_on_the_gpu(settings: &[(&str, &str)], filters: &[&str]) {
    let run = |filters: &[&str]| {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(filters).arg("--include-ignored").envs(settings.iter().copied());
        // With one instruction set the tests run once.
        child.envs([("TILEBLAS_DEVICE", "gpu"), ("TILEBLAS_LOG", "calls"), ("TILEBLAS_ISA", "portable")]);
        let output = child.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        String::from_utf8(output.stderr).unwrap()
    };
    let probe = run(&["a_diagonal_without_a_reciprocal"]);
    let absences = ["has no GPU kernels", "driver is not installed", "no GPU of compute capability"];
    if let Some(absence) = probe.lines().find(|line| absences.iter().any(|words| line.contains(words))) {
        // Straight to stderr, past the harness's capture.
        return std::io::Write::write_all(&mut std::io::stderr(), format!("skipped: {absence}\n").as_bytes()).unwrap();
    }
    let log = run(filters);
    assert!(log.lines().count() > 0);
    for line in log.lines() {
        assert!(line.split(' ').nth(3) == Some("gpu") || STAYING.iter().any(|reason| line.ends_with(reason)), "{line}");
    }
}

const STAYING: [&str; 2] = ["(nothing to multiply)", "(not Level 3)"];
const EVERY_SHAPE: [&str; 5] = ["mm", "rank_update", "trsm", "an_infinity", "a_diagonal"];

#[test]
fn with_the_fastest_kernels() {
    pass_on_the_gpu(&[], &[&EVERY_SHAPE[..], &["many_panels", "hard_data", "a_deep"]].concat());
}

#[test]
fn with_the_portable_kernels() {
    pass_on_the_gpu(
        &[("TILEBLAS_GPU_KERNELS", "portable")],
        &[&EVERY_SHAPE[..], &["many_panels", "hard_data"]].concat(),
    );
}

#[test]
fn with_tiny_tiles() {
    pass_on_the_gpu(&[("TILEBLAS_GPU_TILE", "32")], &EVERY_SHAPE);
}

#[test]
fn out_of_core() {
    pass_on_the_gpu(&[("TILEBLAS_GPU_MEMORY", "24M")], &["many_panels"]);
    // Half of this holds the operand.
    pass_on_the_gpu(&[("TILEBLAS_GPU_MEMORY", "36M")], &["a_deep_packed_operand"]);
}

#[test]
#[ignore = "run on the GPU by the tests above"]
fn many_panels() {
    fn all<T: Scalar>() {
        let mut rng = Rng::with_seed(size_of::<T>() as u64);
        for test in [gemm::<T>, gemmtr::<T>, symm::<T>, rank_update::<T>, trmm::<T>, trsm::<T>] {
            let sizes = [0; 3].map(|_| rng.usize(600..1200));
            test(&mut rng, sizes);
        }
    }
    std::thread::scope(|scope| [all::<f32>, all::<f64>, all::<c32>, all::<c64>].map(|all| drop(scope.spawn(all))));
}

#[test]
#[ignore = "run on the GPU by the tests above"]
fn a_deep_packed_operand() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..3 {
        gemm_packed::<f64>(&mut rng, [800, 700, 2200]);
        gemm_packed::<c32>(&mut rng, [300, 250, 2200]);
    }
}

/// Tensor cores take f32 as three bf16, which cannot stand for these values.
#[test]
#[ignore = "run on the GPU by the tests above"]
fn hard_data() {
    const N: usize = 200;
    let mut rng = Rng::with_seed(1);
    for (a_scale, b_scale) in [(1e-36, 1e30), (1e-41, 1e30), (1e-17, 1e-17), (3.4e38, 1e-30), (1e18, 1e18)] {
        let mut scaled = |scale: f32| {
            let mut matrix = Matrix::<f32>::output(&mut rng, N, N, Shape::General);
            (0..N * N).for_each(|at| {
                let value = matrix.get(at % N, at / N) * scale;
                matrix.view_mut().set(at % N, at / N, value);
            });
            matrix
        };
        let (a, b, before) = (scaled(a_scale), scaled(b_scale), scaled(0.0));
        let mut c = before.clone();
        tileblas::gemm(1.0, a.view(), b.view(), 0.0, c.view_mut()).unwrap();
        c.check(&before, &mut rng, |i, j| Sum::default().product(1.0, N, |p| (a.get(i, p), b.get(p, j))));
    }
    for special in [f32::INFINITY, f32::NAN] {
        let [mut a, b, mut c] = [0; 3].map(|_| Matrix::<f32>::output(&mut rng, N, N, Shape::General));
        a.view_mut().set(150, 77, special);
        tileblas::gemm(1.0, a.view(), b.view(), 0.0, c.view_mut()).unwrap();
        for (i, j) in (0..N).flat_map(|i| (0..N).map(move |j| (i, j))) {
            let (actual, expected) = (c.get(i, j), special * b.get(77, j));
            assert!(if i == 150 {
                actual == expected || (actual.is_nan() && expected.is_nan())
            } else {
                actual.is_finite()
            });
        }
    }
}
