//! Level 3 on the CPU.
//!
//! A [`Job`](job::Job) is one product. Its [`Plan`](plan::Plan) cuts it into blocks, a [`Factor`](factor::Factor)
//! presents each block as panels, packed or in place, and a sweep covers the block with the [`kernels`]' tiles.
//! The triangular routines halve their triangle until the rest is products.

mod cell;
mod factor;
mod job;
mod kernels;
mod machine;
mod plan;
mod product;
mod shared;
mod sweep;
#[cfg(test)]
mod tests;
mod triangular;

use std::ops::Range;

pub use machine::peak_flops;

use crate::matrix::{Precision, Scalar, c32, c64};
use crate::problem::{Product, Triangular};

/// Defines `$name`, which reaches `$name::run` through a function for each element type. Those are not generic, so
/// the engine is compiled here and not again in each crate that calls it.
macro_rules! entry {
    ($(#[$doc:meta])* $name:ident($problem:ident)) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name<T: Scalar>(problem: $problem<'_, T>) {
            entry!($name, $problem, problem: S f32, D f64, C c32, Z c64)
        }
    };
    ($name:ident, $problem:ident, $value:ident: $($precision:ident $element:ty),*) => {
        match T::PRECISION {$(
            Precision::$precision => {
                #[inline(never)]
                fn compiled(problem: &$problem<'_, $element>) {
                    // SAFETY: the caller owns the problem, and with it the output.
                    unsafe { $name::run(problem) }
                }
                // SAFETY: one type has this precision, so the cast changes nothing.
                compiled(unsafe { &*std::ptr::from_ref(&$value).cast() })
            }
        )*}
    };
}

entry! {
    /// Computes a product. With `k = 0` it scales C.
    product(Product)
}

entry! {
    /// Multiplies by a triangular matrix, or solves with one.
    triangular(Triangular)
}

/// `range` in consecutive blocks of `size`, the last perhaps shorter.
#[inline(always)]
fn blocks(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let block = start..range.end.min(start + size);
        start = block.end;
        (!block.is_empty()).then_some(block)
    })
}

/// Part `index` of `range` cut into `parts` that are as equal as whole `unit`s allow.
fn part(range: &Range<usize>, unit: usize, parts: usize, index: usize) -> Range<usize> {
    let units = range.len().div_ceil(unit);
    let edge = |index: usize| range.end.min(range.start + units * index / parts * unit);
    edge(index)..edge(index + 1)
}

/// The size of the fewest equal blocks of whole `unit`s that cover `length` and do not pass `most`, or one unit.
#[inline(always)]
fn even_block(length: usize, most: usize, unit: usize) -> usize {
    if length <= most {
        return length;
    }
    let units = length.div_ceil(unit);
    units.div_ceil(units.div_ceil((most / unit).max(1))) * unit
}
