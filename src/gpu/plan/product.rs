//! The plan of every Level 3 routine but trsm.
//!
//! Within a block, panels of A and B go up in turn and stay, and each meets all the panels of the other that are
//! already there. The finished corner of C grows as a square, so the kernels start after the first pair of panels and
//! results flow down while the rest is still going up. A C in host memory never goes up: β is applied as it is merged.

use std::collections::VecDeque;
use std::ops::Range;

use super::builder::{Builder, Multiplication, Position};
use super::span::Mask;
use super::{Lane, Merge, Place, Plan};
use crate::gpu::arguments::{Packed, Role, Structure};
use crate::matrix::{Diag, MatRef, Scalar, Uplo};
use crate::problem::{Half, Piece, Product, Symmetry, Triangular, chop, clip};

/// `C ← Σ α A B + β C`
pub struct Sum<'a, T> {
    terms: Vec<Term<'a, T>>,
    left: Left,
    beta: T,
    c: MatRef<'a, T>,
    c_half: Option<Half>,
}

#[derive(Clone, Copy)]
struct Term<'a, T> {
    alpha: T,
    a: MatRef<'a, T>,
    b: MatRef<'a, T>,
}

/// The structure of A.
#[derive(Clone, Copy, PartialEq)]
enum Left {
    General,
    Prepacked(Packed),
    Lower(Symmetry),
    Triangular(Diag),
}

impl<'a, T: Scalar> From<&'a Product<'a, T>> for Sum<'a, T> {
    fn from(p: &'a Product<'a, T>) -> Self {
        let (a, left) = match p.a_half {
            None => (p.a, Left::General),
            Some(Half { uplo: Uplo::Lower, symmetry }) => (p.a, Left::Lower(symmetry)),
            Some(Half { uplo: Uplo::Upper, symmetry }) => (symmetry.mirror(p.a), Left::Lower(symmetry)),
        };
        let terms = [(p.alpha, a, p.b)].into_iter().chain(p.mirrored_term()).map(|(alpha, a, b)| Term { alpha, a, b });
        Self { terms: terms.collect(), left, beta: p.beta, c: p.c.as_ref(), c_half: p.c_half }
    }
}

impl<'a, T: Scalar> From<&'a Triangular<'a, T>> for Sum<'a, T> {
    fn from(t: &'a Triangular<'a, T>) -> Self {
        assert_eq!(t.uplo, Uplo::Upper);
        let (b, left) = (t.b.as_ref(), Left::Triangular(t.diag));
        Self { terms: vec![Term { alpha: t.alpha, a: t.a, b }], left, beta: T::ZERO, c: b, c_half: None }
    }
}

impl<T: Scalar> Sum<'_, T> {
    /// The same sum, with these tiles in the place of its A.
    pub fn prepacked(self, tiles: Packed) -> Self {
        Self { left: Left::Prepacked(tiles), ..self }
    }

    /// Whether a piece, which is a square on C's diagonal or lies on one side of it, is computed.
    fn includes(&self, Piece { rows, cols }: &Piece) -> bool {
        let inside =
            self.c_half.is_none_or(|half| rows == cols || (rows.start > cols.start) == (half.uplo == Uplo::Lower));
        inside && !rows.is_empty() && !cols.is_empty()
    }

    fn is_hermitian(&self) -> bool {
        self.c_half.is_some_and(|half| half.symmetry == Symmetry::Hermitian)
    }
}

pub fn plan<T: Scalar>(mut builder: Builder<'_>, sum: &Sum<'_, T>) -> Plan {
    let blocking = builder.blocking;
    let k = sum.terms[0].a.cols();
    for cols in chop(0..sum.c.cols(), blocking.cols) {
        for rows in chop(0..sum.c.rows(), blocking.rows) {
            let block = Piece { rows, cols: cols.clone() };
            if !sum.includes(&block) {
                continue;
            }
            let first_k = if matches!(sum.left, Left::Triangular(_)) { block.rows.start } else { 0 };
            let mut partial = VecDeque::new();
            // With k = 0 there is still one turn, which applies β.
            for ks in chop(first_k..k, blocking.depth).chain((k == 0).then_some(0..0)) {
                let (first, last) = (ks.start == first_k, ks.end == k);
                Turn { builder: &mut builder, sum, block: &block, ks, first, last, partial: &mut partial, launches: 0 }
                    .plan();
            }
        }
    }
    builder.finish(Merge { precision: T::PRECISION, beta: sum.beta.into(), hermitian: sum.is_hermitian() })
}

/// One block of C, and one range of k.
struct Turn<'t, 'b, 'a, T> {
    builder: &'t mut Builder<'b>,
    sum: &'t Sum<'a, T>,
    block: &'t Piece,
    ks: Range<usize>,
    first: bool,
    last: bool,
    /// The results that await another turn, in the order of their launches.
    partial: &'t mut VecDeque<MatRef<'a, T>>,
    launches: usize,
}

impl<T: Scalar> Turn<'_, '_, '_, T> {
    fn plan(&mut self) {
        let (panel, length) = (self.builder.blocking.panel, self.builder.blocking.launch_length());
        let Piece { rows, cols } = self.block.clone();
        self.builder.schedule.fence();
        for offset in (0..rows.len().max(cols.len())).step_by(panel) {
            let next = |side: &Range<usize>| clip(side, side.start + offset..side.start + offset + panel);
            let (new_rows, new_cols) = (next(&rows), next(&cols));
            self.pack_left(&new_rows);
            for old_cols in chop(cols.start..new_cols.start, length) {
                self.multiply(Piece { rows: new_rows.clone(), cols: old_cols });
            }
            self.pack_right(&new_cols);
            // A square on C's diagonal is a launch of its own.
            let cut = if self.sum.c_half.is_some() { new_rows.start } else { new_rows.end };
            for rows in chop(rows.start..cut, length).chain(std::iter::once(cut..new_rows.end)) {
                self.multiply(Piece { rows, cols: new_cols.clone() });
            }
            self.builder.schedule.end_step();
        }
    }

    /// Where A's element `(row, k)` is packed.
    fn left(&self, term: usize, row: usize, k: usize) -> Position {
        Position { role: Role::Left, term, row: row - self.block.rows.start, k: k - self.ks.start }
    }

    fn pack_right(&mut self, cols: &Range<usize>) {
        for (term, Term { b, .. }) in self.sum.terms.iter().enumerate() {
            let to = Position { role: Role::Right, term, row: cols.start - self.block.cols.start, k: 0 };
            let place = self.builder.blocking.request.places[1 - term];
            self.builder.pack(b.block(self.ks.clone(), cols.clone()).transposed(), place, to);
        }
    }

    fn pack_left(&mut self, rows: &Range<usize>) {
        match self.sum.left {
            Left::General => (0..self.sum.terms.len()).for_each(|term| self.pack_stored(term, rows, self.ks.clone())),
            Left::Prepacked(tiles) => {
                let format = self.builder.blocking.request.format;
                self.builder.prepacked = Some(tiles.moved(format, Role::Left, self.block.rows.start, self.ks.start));
            }
            Left::Triangular(diag) => {
                let (structure, offset) =
                    if diag == Diag::Unit { (Structure::UnitUpper, 1) } else { (Structure::Upper, 0) };
                self.pack_diagonal(rows, structure, Mask { uplo: Uplo::Upper, offset });
                self.pack_stored(0, rows, clip(&self.ks, rows.end..usize::MAX));
            }
            Left::Lower(symmetry) => self.pack_mirrored(rows, symmetry),
        }
    }

    fn pack_stored(&mut self, term: usize, rows: &Range<usize>, ks: Range<usize>) {
        let (to, place) = (self.left(term, rows.start, ks.start), self.builder.blocking.request.places[term]);
        self.builder.pack(self.sum.terms[term].a.block(rows.clone(), ks), place, to);
    }

    fn pack_diagonal(&mut self, rows: &Range<usize>, structure: Structure, stored: Mask) {
        let ks = clip(&self.ks, rows.clone());
        if !ks.is_empty() {
            let square = self.sum.terms[0].a.block(rows.clone(), rows.clone());
            let square = self.builder.schedule.land(square, self.builder.blocking.request.places[0], Some(stored));
            let to = self.left(0, rows.start, ks.start);
            self.builder.pack_part(square, structure, ks.start - rows.start..ks.end - rows.start, to);
        }
    }

    /// What lies right of the diagonal is the mirror of what lies below it. If this turn also needs that part as it is
    /// stored, for later panels, it is packed both ways from one upload.
    fn pack_mirrored(&mut self, rows: &Range<usize>, symmetry: Symmetry) {
        let shared = clip(&self.ks, self.block.rows.clone()) == self.block.rows;
        self.pack_stored(0, rows, clip(&self.ks, 0..if shared { self.block.rows.start } else { rows.start }));
        let structure = match symmetry {
            Symmetry::Symmetric => Structure::SymmetricLower,
            Symmetry::Hermitian => Structure::HermitianLower,
        };
        self.pack_diagonal(rows, structure, Mask { uplo: Uplo::Lower, offset: 0 });

        let ks = clip(&self.ks, rows.end..usize::MAX);
        let (to, place) = (self.left(0, rows.start, ks.start), self.builder.blocking.request.places[0]);
        let right = self.builder.pack(symmetry.mirror(self.sum.terms[0].a).block(rows.clone(), ks), place, to);
        if shared {
            let below = symmetry.mirror(right).block(0..self.block.rows.end - rows.end, 0..rows.len());
            self.builder.pack(below, Place::Device, self.left(0, rows.end, rows.start));
        }
    }

    fn multiply(&mut self, piece: Piece) {
        if !self.sum.includes(&piece) {
            return;
        }
        let (row, col) = (piece.rows.start, piece.cols.start);
        let c = self.sum.c.block(piece.rows.clone(), piece.cols.clone());
        let half = self.sum.c_half.filter(|_| piece.rows == piece.cols);
        let mask = half.map(|half| Mask { uplo: half.uplo, offset: 0 });

        let resident = self.builder.blocking.output() == Place::Device;
        let lane = if resident { Lane::Main } else { [Lane::Even, Lane::Odd][self.launches % 2] };
        self.launches += 1;
        let (out, mut beta) = match (resident, self.first) {
            (true, true) => (c, self.sum.beta),
            (true, false) => (c, T::ONE),
            (false, true) => (self.builder.schedule.reserve(c, lane), T::ZERO),
            (false, false) => (self.partial.pop_front().expect("every turn makes the same launches"), T::ONE),
        };

        let corner = (row - self.block.rows.start, col - self.block.cols.start);
        let left_diagonal = matches!(self.sum.left, Left::Triangular(_)).then(|| row as isize - self.ks.start as isize);
        for (term, &Term { alpha, .. }) in self.sum.terms.iter().enumerate() {
            let ks = 0..self.ks.len();
            self.builder.multiply(lane, Multiplication { term, corner, ks, alpha, beta, out, half, left_diagonal });
            beta = T::ONE;
        }

        match (resident, self.last) {
            (true, _) => {}
            (false, true) => self.builder.schedule.download(self.sum.c, &piece, mask, out),
            (false, false) => self.partial.push_back(out),
        }
    }
}
