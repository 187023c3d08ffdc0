//! Fills on the GPU: constant ones beside the memory's peak, and random ones beside the faster of cuRAND's generators.

use std::ffi::c_int;

use anyhow::{Result, ensure};

use super::{Duels, Floor, race, succeeded};
use crate::blas::Precision::{self, D, S, Z};
use crate::symbols::{COLUMNS, Layout, ROWS, Symbols, call};
use crate::worker::cuda::Gpu;

/// XORWOW, which is the default, and Philox.
const GENERATORS: [c_int; 2] = [101, 161];
const SHAPES: [(&str, [c_int; 2], Layout); 4] = [
    ("columns", [8192, 16384], COLUMNS),
    ("rows", [8192, 16384], ROWS),
    ("odd columns", [8191, 16384], COLUMNS),
    ("padded columns", [8000, 16384], Layout { ld: 8192, ..COLUMNS }),
];
/// The bytes at the start of an array that are checked.
const SAMPLE: usize = 16000;

pub fn on_the_gpu(duels: &mut Duels) -> Result<()> {
    let (ours, gpu, curand) = (duels.ours, Gpu::open()?, Symbols::load(&duels.options.curand)?);
    let (array, bandwidth) = (gpu.reserve(8192 * 16384 * Z.bytes())?, gpu.peak_bandwidth()?);
    let sample = |precision: Precision| {
        let (bytes, real) = (gpu.fetch::<SAMPLE>(array)?, precision.real());
        anyhow::Ok((0..SAMPLE / real.bytes()).map(|index| real.read(&bytes, index).re).collect::<Vec<_>>())
    };
    let shapes = |precisions: &'static [Precision]| {
        precisions.iter().flat_map(|&precision| SHAPES.map(|shape| (precision, shape)))
    };

    for (index, (precision, (shape, [rows, cols], layout))) in shapes(&[S, D, Z]).enumerate() {
        let (name, value) = (format!("tileblas_cuda_{}fill", precision.letter()), index as f64);
        let mut fill = || {
            succeeded(match precision {
                S => call!(ours, name, (gpu.stream, rows, cols, value as f32, array, &layout) -> c_int),
                D => call!(ours, name, (gpu.stream, rows, cols, value, array, &layout) -> c_int),
                _ => call!(ours, name, (gpu.stream, rows, cols, &[value; 2], array, &layout) -> c_int),
            })
        };
        let ([seconds], bytes) =
            (race(Some(&gpu), true, [&mut fill])?, f64::from(rows * cols) * precision.bytes() as f64);
        let case = format!("{}fill:{rows}x{cols} {shape}", precision.letter());
        ensure!(sample(precision)?.iter().all(|&x| x == value), "{case} is wrong");
        let floor = Floor { scope: "constants, beside the peak bandwidth", ratio: 0.8 };
        duels.report(&case, [seconds, bytes / bandwidth], (bytes / 1e9, "GB/s"), floor)?;
    }

    let mut generators = [0u64; 2];
    for (generator, kind) in generators.iter_mut().zip(GENERATORS) {
        succeeded(call!(curand, "curandCreateGenerator", (&raw mut *generator, kind) -> c_int))?;
        succeeded(call!(curand, "curandSetStream", (*generator, gpu.stream) -> c_int))?;
    }
    for (rule, moments) in [("uniform", [0.5, 1.0 / 3.0]), ("gaussian", [0.0, 1.0])] {
        for (precision, (shape, [rows, cols], layout)) in shapes(&[S, D]) {
            let (name, count) = (format!("tileblas_cuda_{}fill_{rule}", precision.letter()), (rows * cols) as usize);
            let theirs = |generator: u64| {
                succeeded(match (rule, precision) {
                    ("uniform", S) => call!(curand, "curandGenerateUniform", (generator, array, count) -> c_int),
                    ("uniform", _) => call!(curand, "curandGenerateUniformDouble", (generator, array, count) -> c_int),
                    (_, S) => call!(curand, "curandGenerateNormal", (generator, array, count, 0.0f32, 1.0f32) -> c_int),
                    _ => {
                        call!(curand, "curandGenerateNormalDouble", (generator, array, count, 0.0f64, 1.0f64) -> c_int)
                    }
                })
            };
            let mut fill = || {
                succeeded(
                    call!(ours, name, (gpu.stream, rows, cols, 0.0f64, 1.0f64, 8u64, -1i32, array, &layout) -> c_int),
                )
            };
            let [xorwow, philox, seconds] =
                race(Some(&gpu), true, [&mut || theirs(generators[0]), &mut || theirs(generators[1]), &mut fill])?;
            let (case, numbers) =
                (format!("{}fill_{rule}:{rows}x{cols} {shape}", precision.letter()), sample(precision)?);
            let moment = |power: i32| numbers.iter().map(|x| x.powi(power)).sum::<f64>() / numbers.len() as f64;
            ensure!((moment(1) - moments[0]).abs().max((moment(2) - moments[1]).abs()) < 0.15, "{case} is wrong");
            let (work, floor) =
                ((count * precision.bytes()) as f64 / 1e9, Floor { scope: "beside cuRAND", ratio: 1.0 });
            duels.report(&case, [seconds, xorwow.min(philox)], (work, "GB/s"), floor)?;
        }
    }
    Ok(())
}
