//! Level 3 on the CPU.
//!
//! A [`Job`] is one product. Its [`form`] and its [`plan`] cut it into blocks, a [`Factor`] presents each block as
//! panels, packed or in place, and a [`sweep`] covers the block with the [`kernels`]' tiles. The smallest products
//! are [`direct`]: one sweep. The triangular routines halve their triangle until the rest is products.

mod batch;
mod cell;
mod direct;
mod dots;
mod factor;
mod form;
mod grid;
mod job;
mod kernels;
mod machine;
mod plan;
mod prepacked;
mod product;
mod rank2;
mod shared;
mod sweep;
#[cfg(test)]
mod tests;
mod tiny;
mod triangular;
mod words;

use batch::{Members, SomeProducts, SomeSolves};
pub use batch::{Products, Solves};
use direct::Direct;
use factor::Factor;
pub(super) use factor::Packing;
use job::Job;
pub(super) use kernels::Kernels;
pub(super) use machine::is_amd;
pub use machine::peak_flops;
use prepacked::Columns;
pub use prepacked::PackedPanels;
use triangular::System;
pub use words::WordEngine;

use crate::matrix::{Precision, Scalar, c32, c64};
use crate::problem::{Product, Shape, Triangular};

/// Calls `$run` on `$work` through a function for each element type. Those are not generic, so the engine is compiled
/// here and not again in each crate that calls it.
macro_rules! precompiled {
    ($run:path, $kind:ident, $work:expr) => {
        precompiled!($run, $kind, $work, S f32, D f64, C c32, Z c64)
    };
    ($run:path, $kind:ident, $work:expr, $($precision:ident $element:ty),*) => {{
        let work: &mut $kind<T> = &mut $work;
        match T::PRECISION {$(
            Precision::$precision => {
                #[inline(never)]
                unsafe fn compiled(work: &mut $kind<$element>) {
                    // SAFETY: the caller's promise that it owns the output.
                    unsafe { $run(work) }
                }
                // SAFETY: the problem owns the output. One type has this precision, so the cast changes nothing.
                unsafe { compiled(&mut *std::ptr::from_mut(work).cast()) }
            }
        )*}
    }};
}

/// Computes a product. With `k = 0` it scales C.
#[inline(always)]
pub fn product<T: Scalar>(p: Product<'_, T>) {
    let general = Job::general(p.alpha, p.a, p.b, p.beta, p.c.as_ref());
    let job = Job { a: Factor { view: p.a, half: p.a_half }, half: p.c_half, rank2: p.rank2, ..general }.upright();
    if direct::is_obvious(&job) {
        precompiled!(Direct::run, Direct, Direct::new(&job));
    } else {
        precompiled!(product::run, Job, job.rebuilt());
    }
}

/// Computes some rows of a product whose A is prepacked, and whose k is not zero. The view of A is not read.
pub fn product_prepacked<T: Scalar>(a: &PackedPanels<T>, p: Product<'_, T>, rows: std::ops::Range<usize>) {
    assert!(a.layout().sizes() == [p.c.rows(), p.b.rows()] && rows.end <= p.c.rows());
    let job = Job::general(p.alpha, p.a, p.b, p.beta, p.c.as_ref()).transposed();
    precompiled!(prepacked::multiply, Columns, Columns { job, b: a, cols: rows });
}

/// [`Kernels::current`], for code that other crates instantiate.
fn kernels<T: Scalar>() -> &'static Kernels<T> {
    type Found<T> = Option<&'static Kernels<T>>;
    unsafe fn find<T: Scalar>(found: &mut Found<T>) {
        *found = Some(Kernels::current());
    }
    let mut found = None;
    precompiled!(find, Found, found);
    found.expect("it was just set")
}

/// Multiplies by a triangular matrix, or solves with one.
#[inline(always)]
pub fn triangular<T: Scalar>(t: Triangular<'_, T>) {
    let Triangular { action, alpha, a, uplo, diag, ref b } = t;
    precompiled!(triangular::run, System, System { action, alpha, a, uplo, diag, b: b.as_ref() });
}

/// Computes a batch of products of this shape.
///
/// # Safety
/// Each C must be writable, and used by nothing else.
pub unsafe fn product_batch<T: Scalar>(shape: Shape, batch: Products<'_, T>) {
    let batch = &batch;
    batch::share(shape, batch.c.len(), &|range| precompiled!(batch::multiply, SomeProducts, Members { batch, range }));
}

/// Computes a batch of solves of this shape.
///
/// # Safety
/// Each B must be writable, and used by nothing else.
pub unsafe fn solve_batch<T: Scalar>(shape: Shape, batch: Solves<'_, T>) {
    let batch = &batch;
    batch::share(shape, batch.b.len(), &|range| precompiled!(batch::solve, SomeSolves, Members { batch, range }));
}
