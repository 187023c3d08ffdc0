//! The plan of trsm: forward substitution, a panel of rows at a time.
//!
//! Each panel of B goes up with its rows of A, loses its product with the rows solved before, is solved and comes down.
//! The solved rows stay on the GPU, packed.

use std::ops::Range;

use super::blocking::LONGEST;
use super::builder::{Builder, Multiplication, Position};
use super::span::Mask;
use super::{Lane, Merge, Place, Plan};
use crate::gpu::arguments::{Kernel, Role, SolveArguments, Structure, TILE};
use crate::matrix::{Diag, MatRef, Scalar, Uplo};
use crate::problem::{Piece, Triangular, chop};

pub fn plan<T: Scalar>(mut builder: Builder<'_>, t: &Triangular<'_, T>) -> Plan {
    assert_eq!(t.uplo, Uplo::Lower);
    let blocking = builder.blocking;
    let [a_place, b_place, _] = blocking.request.places;
    let stored = Mask::triangle(Uplo::Lower, t.diag);
    let left = |k: usize| Position { role: Role::Left, term: 0, row: 0, k };

    for cols in chop(0..t.b.cols(), blocking.cols) {
        for rows in chop(0..t.b.rows(), blocking.rows) {
            let piece = Piece { rows: rows.clone(), cols: cols.clone() };
            let home = t.b.as_ref().block(rows.clone(), cols.clone());
            for ks in chop(0..rows.start, LONGEST) {
                builder.pack(t.a.block(rows.clone(), ks.clone()), a_place, left(ks.start));
            }
            let a = builder.schedule.land(t.a.block(rows.clone(), rows.clone()), a_place, Some(stored));
            if rows.len() > TILE {
                builder.pack_part(a, Structure::StrictlyLower, 0..rows.len(), left(rows.start));
            }
            let b = if b_place == Place::Device { home } else { builder.schedule.reserve(home, Lane::Up) };
            if b_place != Place::Device {
                builder.schedule.upload(home, b_place, None, b);
            }

            let mut panel = Panel { builder: &mut builder, a, diag: t.diag, b, first: rows.start, order: t.b.rows() };
            let alpha = panel.subtract(0..rows.len(), 0..rows.start, t.alpha);
            panel.solve(0..rows.len(), alpha);

            builder.schedule.end_step();
            if b_place != Place::Device {
                builder.schedule.download(t.b.as_ref(), &piece, None, b);
            }
        }
    }
    builder.finish(Merge::OVERWRITE)
}

/// Rows of B and their diagonal block of A, both on the GPU.
struct Panel<'p, 'b, 'a, T> {
    builder: &'p mut Builder<'b>,
    a: MatRef<'a, T>,
    diag: Diag,
    b: MatRef<'a, T>,
    /// Its first row in the whole problem, and the number of rows there.
    first: usize,
    order: usize,
}

impl<T: Scalar> Panel<'_, '_, '_, T> {
    /// `B[rows] ← α B[rows] − A[rows, solved] X[solved]`. Returns the factor that those rows still await.
    fn subtract(&mut self, rows: Range<usize>, solved: Range<usize>, alpha: T) -> T {
        if solved.is_empty() {
            return alpha;
        }
        let out = self.b.block(rows.clone(), 0..self.b.cols());
        let (corner, beta, alpha) = ((rows.start, 0), alpha, -T::ONE);
        let update = Multiplication { term: 0, corner, ks: solved, alpha, beta, out, half: None, left_diagonal: None };
        self.builder.multiply(Lane::Main, update);
        T::ONE
    }

    /// Halves the rows until substitution can take them, so that most of the work is in large products.
    fn solve(&mut self, rows: Range<usize>, alpha: T) {
        if rows.len() > TILE {
            let middle = rows.start + (rows.len() / 2).next_multiple_of(TILE);
            self.solve(rows.start..middle, alpha);
            let alpha = self.subtract(middle..rows.end, self.first + rows.start..self.first + middle, alpha);
            return self.solve(middle..rows.end, alpha);
        }
        let b = self.b.block(rows.clone(), 0..self.b.cols());
        let arguments = SolveArguments {
            a: self.a.block(rows.clone(), rows.clone()).into(),
            b: b.into(),
            alpha: alpha.into(),
            rows: b.rows() as i32,
            cols: b.cols() as i32,
            conjugate: self.a.is_conjugated().into(),
            unit: (self.diag == Diag::Unit).into(),
        };
        self.builder.launch(Lane::Main, Kernel::Solve(arguments));
        if self.first + rows.end < self.order {
            let to = Position { role: Role::Right, term: 0, row: 0, k: self.first + rows.start };
            self.builder.pack(b.transposed(), Place::Device, to);
        }
    }
}
