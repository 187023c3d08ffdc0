//! Products with a prepacked operand, whose results must agree with the peer's.

use std::ffi::{c_int, c_void};

use anyhow::{Result, ensure};

use super::{Contestant, Duels, Floor, race};
use crate::blas::Precision::{self, D, S};
use crate::mode::cpu_peers;
use crate::symbols::{COL_MAJOR, ROW_MAJOR, Symbols, call};
use crate::worker;

/// CblasNoTrans.
const PLAIN: c_int = 111;
const LEFT: c_int = 141;
/// MKL's names for an operand that is packed, and for the left one.
const PACKED: c_int = 151;
const A_MATRIX: c_int = 161;

/// `C = A B`, where A is square.
#[derive(Clone, Copy)]
struct Product {
    precision: Precision,
    order: c_int,
    cols: c_int,
    a: *const u8,
    b: *const u8,
    /// The peer's output.
    c: *mut u8,
    ld: c_int,
}

/// Calls a function that takes α and β in the product's real precision.
macro_rules! with_scalars {
    ($product:expr, |$one:ident, $zero:ident| $call:expr) => {
        if $product.precision == S {
            let ($one, $zero) = (1.0f32, 0.0f32);
            $call
        } else {
            let ($one, $zero) = (1.0f64, 0.0f64);
            $call
        }
    };
}

/// Times the prepacked product of these sizes. `versus` prepares the peer, and passes it to its second argument.
fn duel(
    duels: &mut Duels,
    (precision, layout, order, cols): (Precision, c_int, c_int, c_int),
    floor: Floor,
    is_on_gpu: bool,
    versus: impl FnOnce(&Product, &mut dyn FnMut(Contestant) -> Result<[f64; 2]>) -> Result<[f64; 2]>,
) -> Result<()> {
    let (ours, letter, ld) = (duels.ours, precision.letter(), if layout == COL_MAJOR { order } else { cols });
    let (a, b) = (duels.random(precision, [order; 2], 1)?, duels.random(precision, [order, cols], 2)?);
    let (mut c, mut theirs) = (duels.random(precision, [order, cols], 3)?, duels.random(precision, [order, cols], 4)?);
    let product = Product { precision, order, cols, a: a.as_ptr(), b: b.as_ptr(), c: theirs.as_mut_ptr(), ld };
    let (Product { a, b, .. }, m, n, pack) = (product, order, cols, format!("tileblas_{letter}pack"));
    let packed = call!(ours, pack, (layout, LEFT, PLAIN, m, m, a, m) -> *mut c_void);
    let (name, out) = (format!("tileblas_{letter}gemm_packed"), c.as_mut_ptr());
    let mut multiply = || {
        with_scalars!(
            product,
            |one, zero| call!(ours, name, (layout, PLAIN, m, n, m, one, packed, b, ld, zero, out, ld) -> ())
        );
        Ok(())
    };
    let seconds = versus(&product, &mut |peer| race(None, is_on_gpu, [&mut multiply, peer]))?;
    ensure!(
        (call!(ours, "tileblas_packed_is_on_gpu", (packed) -> c_int) == 1) == is_on_gpu,
        "the products ran on the wrong side"
    );
    call!(ours, "tileblas_packed_free", (packed) -> ());

    let case = format!("{letter}gemm_packed:{order}x{cols}x{order}{}", if layout == ROW_MAJOR { ":row" } else { "" });
    // The terms' magnitudes add up to about k / 4, and each side may be off as in any other suite.
    let tolerance = 2.0 * (16.0 + 8.0 * f64::from(order).sqrt()) * precision.roundoff() * f64::from(order) / 4.0;
    let agrees = |index| (precision.read(&c, index) - precision.read(&theirs, index)).norm() <= tolerance;
    ensure!((0..(order * cols) as usize).all(agrees), "{case} and its peer disagree");
    let flops = 2.0 * f64::from(order).powi(2) * f64::from(cols);
    duels.report(&case, seconds, if is_on_gpu { (flops / 1e12, "TFLOP/s") } else { (flops / 1e9, "GFLOP/s") }, floor)
}

pub fn beside_mkl(duels: &mut Duels) -> Result<()> {
    let threads = duels.options.threads as c_int;
    let Some(peer) = cpu_peers(duels.options).into_iter().rfind(|peer| peer.name.starts_with("mkl")) else {
        anyhow::bail!("no peer's name starts with mkl");
    };
    let mkl = Symbols::load(&peer.path)?;
    call!(mkl, "MKL_Set_Num_Threads_Local", (threads) -> c_int);
    call!(duels.ours, "tileblas_set_num_threads", (threads) -> ());
    call!(duels.ours, "tileblas_set_device", (1i32) -> c_int);
    for (precision, layout) in [(S, COL_MAJOR), (S, ROW_MAJOR), (D, COL_MAJOR), (D, ROW_MAJOR)] {
        let (floor, huge_pages) =
            (Floor { scope: "beside MKL's packed product", ratio: 1.0 }, !duels.options.small_pages);
        duel(duels, (precision, layout, 1024, 32), floor, false, |p, against| {
            let name = |step| format!("cblas_{}gemm_{step}", precision.letter());
            let (m, n, compute) = (p.order, p.cols, name("compute"));
            let mut buffer = worker::map(call!(mkl, name("pack_get_size"), (A_MATRIX, m, n, m) -> usize), huge_pages)?;
            let packed = buffer.as_mut_ptr();
            with_scalars!(p, |one, zero| {
                call!(mkl, name("pack"), (layout, A_MATRIX, PLAIN, m, n, m, one, p.a, m, packed) -> ());
                against(&mut || {
                    call!(mkl, compute, (layout, PACKED, PLAIN, m, n, m, packed, m, p.b, p.ld, zero, p.c, p.ld) -> ());
                    Ok(())
                })
            })
        })?;
    }
    Ok(())
}

pub fn from_host_memory(duels: &mut Duels) -> Result<()> {
    let ours = duels.ours;
    call!(ours, "tileblas_set_num_threads", (0i32) -> ());
    call!(ours, "tileblas_set_device", (2i32) -> c_int);
    for layout in [COL_MAJOR, ROW_MAJOR] {
        duel(duels, (D, layout, 8192, 256), Floor { scope: "beside plain dgemm", ratio: 6.0 }, true, |p, against| {
            against(&mut || {
                let Product { order: m, cols: n, a, b, c, ld, .. } = *p;
                call!(ours, "cblas_dgemm", (layout, PLAIN, PLAIN, m, n, m, 1.0f64, a, m, b, ld, 0.0f64, c, ld) -> ());
                Ok(())
            })
        })?;
    }
    Ok(())
}
