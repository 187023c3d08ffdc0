//! The plan of a narrow product.
//!
//! It is that of [any product](super::product), but the panels are multiplied where they land, a pair in each launch.
//! They are never cut along k, since bnnm's sums do not pass through its output.

use std::ops::Range;

use super::blocking::{LONGEST, MOST_TURNS};
use super::ring::ALIGNMENT;
use super::schedule::Schedule;
use super::{Lane, Limits, Merge, Place, Plan, Planned};
use crate::extension::{Narrow, Number};
use crate::matrix::{MatMut, MatRef, Precision};
use crate::problem::{Piece, Shape, chop};

/// Panels of this many rows keep a factor as aligned as it is.
const THINNEST: usize = 16;
/// The results that may await their download.
const RESULTS: usize = 4;

/// The output is computed in blocks of `sides`, whose factors travel in panels.
#[derive(Clone, Copy)]
pub struct Panels {
    sides: [usize; 2],
    panel: usize,
    transfer: usize,
}

impl<N: Number> Narrow<'_, N> {
    fn rings(&self, places: [Place; 3], Panels { sides, panel, .. }: Panels) -> [usize; 2] {
        // One buffer more leaves room for the gap at a ring's end.
        let ring = |buffers: usize, bytes: usize| (buffers + 1).saturating_mul(bytes.next_multiple_of(ALIGNMENT));
        let [height, width] = sides.map(|side| side.min(panel));
        let factor = |side: usize, thickness: usize| match places[side] {
            Place::Device => 0,
            _ => ring(sides[side].div_ceil(panel), thickness * self.a.cols() * size_of::<N>()),
        };
        let output = if places[2] == Place::Device { 0 } else { ring(RESULTS, height * width * size_of::<N::Out>()) };
        [factor(0, height) + factor(1, width), output]
    }
}

impl<'a, N: Number> Planned for Narrow<'a, N> {
    type Cut = Panels;

    fn cut(&self, places: [Place; 3], limits: Limits) -> Option<(Panels, usize)> {
        let Shape { m, n, .. } = self.shape();
        let longest = limits.tile.map_or(LONGEST, |tile| tile.min(LONGEST).next_multiple_of(THINNEST));
        // Thinner panels leave less before the first kernel and after the last, but their launches fill no GPU.
        let panel = (m.max(n) / 8).next_multiple_of(256).clamp(if m.max(n) > 2048 { 1024 } else { 512 }, 2048);
        let mut cut = Panels { sides: [m, n].map(|side| side.min(longest)), panel, transfer: limits.transfer };
        let halved = |length: usize, unit: usize| length.div_ceil(2).next_multiple_of(unit);
        loop {
            let bytes = self.rings(places, cut).into_iter().sum();
            let longer = usize::from(cut.sides[1] > cut.sides[0]);
            match cut.sides[longer] {
                _ if bytes <= limits.memory => return Some((cut, bytes)),
                // Traffic falls with the block's sides, so the panels give way first.
                side if cut.panel > THINNEST && 4 * cut.panel > side => cut.panel = halved(cut.panel, THINNEST),
                side if side > cut.panel => cut.sides[longer] = halved(side, cut.panel),
                _ => return None,
            }
            if m.div_ceil(cut.panel) * n.div_ceil(cut.panel) > MOST_TURNS {
                return None;
            }
        }
    }

    fn plan(&self, places: [Place; 3], cut: &Panels, scratch: u64) -> Plan<Self> {
        let Shape { m, n, k, .. } = self.shape();
        let mut schedule = Schedule::new(scratch, self.rings(places, *cut), cut.transfer);
        // SAFETY: the plan alone uses the output.
        let c = unsafe { self.c.alias() }.into_ref();
        let multiply = |schedule: &mut Schedule<Self>, piece: Piece, a: MatRef<'a, N>, b: MatRef<'a, N>| {
            let (home, travels) = (c.block(piece.rows.clone(), piece.cols.clone()), places[2] != Place::Device);
            let out = if travels { schedule.reserve(home, Lane::Main) } else { home };
            let arithmetic = if travels { self.arithmetic.overwriting() } else { self.arithmetic };
            // SAFETY: no other launch has that piece, or that room until it has been downloaded.
            schedule.launch(Lane::Main, Self { arithmetic, a, b, c: unsafe { MatMut::from_shared(out) } });
            if travels {
                schedule.download(c, &piece, None, out);
            }
        };
        for cols in chop(0..n, cut.sides[1]) {
            for rows in chop(0..m, cut.sides[0]) {
                let (mut row_panels, mut col_panels) =
                    (chop(rows, cut.panel).peekable(), chop(cols.clone(), cut.panel).peekable());
                let (mut lefts, mut rights) = (Vec::new(), Vec::<(Range<usize>, _)>::new());
                while row_panels.peek().is_some() || col_panels.peek().is_some() {
                    if let Some(rows) = row_panels.next() {
                        let a = schedule.land(self.a.block(rows.clone(), 0..k), places[0], None);
                        for (cols, b) in &rights {
                            multiply(&mut schedule, Piece { rows: rows.clone(), cols: cols.clone() }, a, *b);
                        }
                        lefts.push((rows, a));
                    }
                    if let Some(cols) = col_panels.next() {
                        let b = schedule.land(self.b.block(0..k, cols.clone()), places[1], None);
                        for (rows, a) in &lefts {
                            multiply(&mut schedule, Piece { rows: rows.clone(), cols: cols.clone() }, *a, b);
                        }
                        rights.push((cols, b));
                    }
                }
                schedule.end_step();
            }
        }
        schedule.finish(Merge { precision: Precision::S, beta: self.arithmetic.scalars().1.into(), hermitian: false })
    }
}
