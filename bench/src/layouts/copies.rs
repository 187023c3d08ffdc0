//! Copies between layouts, beside plain copies of as many bytes.

use std::ffi::c_int;

use anyhow::{Result, ensure};

use super::{Duels, Floor, race, succeeded};
use crate::blas::Precision::{self, D, S, Z};
use crate::symbols::{COL_MAJOR, COLUMNS, Layout, ROW_MAJOR, ROWS, call};
use crate::worker::cuda::Gpu;

const PANELS: Layout = Layout::packed(ROW_MAJOR, [8, 1]);
const BLOCKS: Layout = Layout::packed(COL_MAJOR, [32, 16]);
const PAIRS: [(&str, Layout, Layout); 6] = [
    ("columns to rows", COLUMNS, ROWS),
    ("columns to 8 interleaved rows", COLUMNS, PANELS),
    ("rows to 8 interleaved rows", ROWS, PANELS),
    ("8 interleaved rows to columns", PANELS, COLUMNS),
    ("rows to 32x16 blocks", ROWS, BLOCKS),
    ("32x16 blocks to columns", BLOCKS, COLUMNS),
];

/// Arrays that hold any of the layouts, in double precision.
fn padded(side: c_int) -> [c_int; 2] {
    [side + 32; 2]
}

/// Each precision, at sizes that make `side`² doubles or a little less: a power of two, and an odd one.
fn cases(side: c_int) -> impl Iterator<Item = (String, Precision, [c_int; 2], [Layout; 2])> {
    let odd = [side - 95, side + 3];
    let shapes = [(S, [side, 2 * side]), (D, [side; 2]), (Z, [side / 2, side]), (S, odd), (D, odd)];
    shapes.into_iter().flat_map(|(precision, size @ [rows, cols])| {
        let name = move |pair| format!("{}relayout:{rows}x{cols} {pair}", precision.letter());
        PAIRS.map(|(pair, from, to)| (name(pair), precision, size, [from, to]))
    })
}

/// Requires the corners and some other elements to agree. `byte` reads the source or the target, at an offset.
fn check(
    case: &str,
    precision: Precision,
    size: [c_int; 2],
    layouts: [Layout; 2],
    byte: impl Fn(usize, usize) -> Result<[u8; 4]>,
) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(8);
    let others = std::iter::repeat_with(|| size.map(|len| rng.i32(0..len))).take(50);
    for at in [[0, 0], size.map(|len| len - 1)].into_iter().chain(others) {
        let [from, to] = layouts.map(|layout| offset(layout, size, at) * precision.bytes());
        let last = precision.bytes() - 4;
        ensure!(
            byte(0, from)? == byte(1, to)? && byte(0, from + last)? == byte(1, to + last)?,
            "{case} is wrong at {at:?}"
        );
    }
    Ok(())
}

fn offset(layout: Layout, size: [c_int; 2], at: [c_int; 2]) -> usize {
    let turned = |[i, j]: [c_int; 2]| if layout.order == COL_MAJOR { [i, j] } else { [j, i] }.map(|n| n as usize);
    let ([length, _], [along, across], [x, y]) = (turned(size), turned(layout.block), turned(at));
    (y / across * length.div_ceil(along) + x / along) * along * across + y % across * along + x % along
}

fn bytes(precision: Precision, [rows, cols]: [c_int; 2]) -> usize {
    rows as usize * cols as usize * precision.bytes()
}

pub fn on_the_cpu(duels: &mut Duels) -> Result<()> {
    const SIDE: c_int = 4096;
    let (ours, threads) = (duels.ours, duels.options.threads);
    call!(ours, "tileblas_set_num_threads", (threads as c_int) -> ());
    let (a, mut b) = (duels.random(D, padded(SIDE), 1)?, duels.random(D, padded(SIDE), 2)?);
    for (case, precision, size @ [rows, cols], [from, to]) in cases(SIDE) {
        let (name, bytes, target) =
            (format!("tileblas_{}relayout", precision.letter()), bytes(precision, size), b.as_mut_ptr());
        let mut relayout = || {
            call!(ours, name, (rows, cols, a.as_ptr(), &from, target, &to) -> ());
            Ok(())
        };
        relayout()?;
        check(&case, precision, size, [from, to], |side, at| Ok([&a, &b][side][at..at + 4].try_into()?))?;
        let mut memcpy = || {
            let share = bytes.div_ceil(threads);
            let mut parts = b[..bytes].chunks_mut(share).zip(a[..bytes].chunks(share));
            std::thread::scope(|scope| {
                let own = parts.next();
                parts.for_each(|(to, from)| drop(scope.spawn(|| to.copy_from_slice(from))));
                own.into_iter().for_each(|(to, from)| to.copy_from_slice(from));
            });
            Ok(())
        };
        let seconds = race(None, false, [&mut relayout, &mut memcpy])?;
        duels.report(&case, seconds, (2e-9 * bytes as f64, "GB/s"), Floor { scope: "beside memcpy", ratio: 0.7 })?;
    }
    Ok(())
}

pub fn on_the_gpu(duels: &mut Duels) -> Result<()> {
    const SIDE: c_int = 8192;
    let (ours, gpu, [height, width]) = (duels.ours, Gpu::open()?, padded(SIDE));
    let arrays @ [a, b] = [gpu.reserve(bytes(D, [height, width]))?, gpu.reserve(bytes(D, [height, width]))?];
    let fill = "tileblas_cuda_dfill_uniform";
    succeeded(call!(ours, fill, (gpu.stream, height, width, 1.0f64, 2.0f64, 1u64, -1i32, a, &COLUMNS) -> c_int))?;
    for (case, precision, size @ [rows, cols], [from, to]) in cases(SIDE) {
        let (name, bytes) = (format!("tileblas_cuda_{}relayout", precision.letter()), bytes(precision, size));
        let mut relayout = || succeeded(call!(ours, name, (gpu.stream, rows, cols, a, &from, b, &to) -> c_int));
        let [peer, seconds] = race(Some(&gpu), true, [&mut || gpu.copy(a, b, bytes), &mut relayout])?;
        check(&case, precision, size, [from, to], |side, at| gpu.fetch(arrays[side] + at as u64))?;
        let floor = Floor { scope: "beside a device copy", ratio: 0.7 };
        duels.report(&case, [seconds, peer], (2e-9 * bytes as f64, "GB/s"), floor)?;
    }
    Ok(())
}
