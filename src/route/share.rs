//! The CPU's share of a call that it does not compute whole: before the GPU has started, or after it has failed.

use std::ops::Range;

use super::on_cpu;
use crate::cpu::level3::{product, triangular};
use crate::matrix::{Scalar, Uplo};
use crate::problem::{Action, Piece, Problem, Product, Triangular, clip};

/// A thinner slice would spend its time packing.
pub const THINNEST: usize = 256;

/// About `fraction` of a length, unless that would leave less than the `thinnest` slice.
pub fn slice(length: usize, fraction: f64, thinnest: usize) -> Option<usize> {
    Some(((length as f64 * fraction.min(1.0)) as usize).max(thinnest)).filter(|cut| cut + thinnest <= length)
}

/// Computes about `fraction` of a problem, and returns the rest.
pub fn begin<T: Scalar>(problem: Problem<'_, T>, fraction: f64) -> Option<Problem<'_, T>> {
    let shape = problem.shape();
    let (m, n, k) = (shape.m, shape.n, shape.k);
    // A triangle of C has no rectangular slices, but its sum can be split.
    let along_k = matches!(problem, Problem::Product(Product { c_half: Some(_), .. }));
    let length = if along_k { k } else { n };
    let Some(cut) = slice(length, fraction, THINNEST) else {
        on_cpu(problem);
        return None;
    };
    Some(match problem {
        Problem::Product(mut p) if along_k => {
            product(Product { a: p.a.block(0..m, 0..cut), b: p.b.block(0..cut, 0..n), c: p.c.reborrow(), ..p });
            Problem::Product(Product { a: p.a.block(0..m, cut..k), b: p.b.block(cut..k, 0..n), beta: T::ONE, ..p })
        }
        Problem::Product(mut p) => {
            product(Product { b: p.b.block(0..k, 0..cut), c: p.c.reborrow().block(0..m, 0..cut), ..p });
            Problem::Product(Product { b: p.b.block(0..k, cut..n), c: p.c.block(0..m, cut..n), ..p })
        }
        Problem::Triangular(mut t) => {
            triangular(Triangular { b: t.b.reborrow().block(0..m, 0..cut), ..t });
            Problem::Triangular(Triangular { b: t.b.block(0..m, cut..n), ..t })
        }
    })
}

/// Computes `pieces` of a [top-down](Problem::top_down) problem in order, or all of it.
pub fn finish<T: Scalar>(mut problem: Problem<'_, T>, pieces: Option<Vec<Piece>>) {
    let Some(pieces) = pieces else { return on_cpu(problem) };
    for piece in pieces {
        match problem.reborrow() {
            Problem::Product(p) => product_piece(p, piece),
            Problem::Triangular(t) => triangular_piece(t, piece),
        }
    }
}

fn product_piece<T: Scalar>(mut p: Product<'_, T>, Piece { rows, cols }: Piece) {
    let k = p.a.cols();
    if let Some(half) = p.a_half {
        let mut c = p.c.block(rows.clone(), cols.clone());
        let (a, b) = (p.a.block(rows.clone(), rows.clone()), p.b.block(rows.clone(), cols.clone()));
        product(Product { a, b, c: c.reborrow(), ..p });
        for ks in [0..rows.start, rows.end..k].into_iter().filter(|ks| !ks.is_empty()) {
            let (a, b) = (half.block(p.a, rows.clone(), ks.clone()), p.b.block(ks, cols.clone()));
            product(Product::general(p.alpha, a, b, T::ONE, c.reborrow()));
        }
        return;
    }
    let Some(half) = p.c_half else { return rectangle(&mut p, rows, cols) };

    // A square on the diagonal, and the rectangles beside it and beyond it.
    let square = clip(&rows, cols.clone());
    if !square.is_empty() {
        let (a, b) = (p.a.block(square.clone(), 0..k), p.b.block(0..k, square.clone()));
        product(Product { a, b, c: p.c.reborrow().block(square.clone(), square.clone()), ..p });
    }
    let (beside, beyond) = match half.uplo {
        Uplo::Lower => (clip(&cols, 0..rows.start), square.end..rows.end),
        Uplo::Upper => (clip(&cols, rows.end..usize::MAX), rows.start..square.start),
    };
    rectangle(&mut p, rows, beside);
    rectangle(&mut p, beyond, square);
}

/// A piece that lies wholly in the part of C that is computed.
fn rectangle<T: Scalar>(p: &mut Product<'_, T>, rows: Range<usize>, cols: Range<usize>) {
    if rows.is_empty() || cols.is_empty() {
        return;
    }
    let k = p.a.cols();
    for (term, (alpha, a, b)) in [(p.alpha, p.a, p.b)].into_iter().chain(p.mirrored_term()).enumerate() {
        let (a, b) = (a.block(rows.clone(), 0..k), b.block(0..k, cols.clone()));
        let beta = if term == 0 { p.beta } else { T::ONE };
        product(Product::general(alpha, a, b, beta, p.c.reborrow().block(rows.clone(), cols.clone())));
    }
}

/// The rows above the piece are finished, and those below it untouched.
fn triangular_piece<T: Scalar>(t: Triangular<'_, T>, Piece { rows, cols }: Piece) {
    let m = t.b.rows();
    let (above, rest) = t.b.block(0..m, cols).split_at_row(rows.start);
    let (mut own, below) = rest.split_at_row(rows.len());
    let (diagonal, mut alpha) = (t.a.block(rows.clone(), rows.clone()), t.alpha);
    if t.action == Action::Solve && rows.start > 0 {
        product(Product::general(
            -T::ONE,
            t.a.block(rows.clone(), 0..rows.start),
            above.as_ref(),
            alpha,
            own.reborrow(),
        ));
        alpha = T::ONE;
    }
    triangular(Triangular { alpha, a: diagonal, b: own.reborrow(), ..t });
    if t.action == Action::Multiply && rows.end < m {
        product(Product::general(alpha, t.a.block(rows.clone(), rows.end..m), below.as_ref(), T::ONE, own));
    }
}
