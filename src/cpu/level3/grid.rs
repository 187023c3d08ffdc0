//! Cutting C into cells of equal work.

use std::ops::Range;

use super::kernels::Geometry;
use crate::cpu::split::part;
use crate::matrix::Uplo;

/// A grid of cells over C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub down: usize,
    pub across: usize,
}

impl Grid {
    /// The grid of at most `cells` over an m×n result whose largest cell is cheapest, in arithmetic and in traffic for
    /// its factors. A row of A costs as much as `row_weight` columns of B, and rows are cut at whole `row_unit`s.
    pub fn new(
        (m, n, k): (usize, usize, usize),
        cells: usize,
        row_weight: usize,
        row_unit: usize,
        geometry: &Geometry,
    ) -> Self {
        /// The multiply-adds that a core does while it fetches an element from beyond its own caches.
        const FETCH: usize = 8;
        /// The vector operations that it loses to the lines that a column shares with the cells above and below.
        const SHARING: usize = 200;
        let (row_panels, col_panels) = (m.div_ceil(geometry.mr), n.div_ceil(geometry.nr));
        let grids = (1..=cells.min(row_panels)).map(|down| Self { down, across: (cells / down).min(col_panels) });
        let cost = |grid: &Self| {
            let rows = m.min(m.div_ceil(row_unit * grid.down) * row_unit);
            let cols = col_panels.div_ceil(grid.across) * geometry.nr;
            let sharing = if grid.down > 1 { SHARING * geometry.lanes / geometry.parts / k.max(1) } else { 0 };
            rows * cols + FETCH * (rows * row_weight + cols) + sharing * cols
        };
        grids.min_by_key(cost).unwrap_or(Self { down: 1, across: 1 })
    }

    pub fn cells(&self) -> usize {
        self.down * self.across
    }

    /// The rows and columns of a cell. Over a triangle, each strip of columns and each cell in it has an equal area.
    pub fn cell(
        &self,
        (m, n): (usize, usize),
        triangle: Option<Uplo>,
        (row_unit, col_unit): (usize, usize),
        index: usize,
    ) -> [Range<usize>; 2] {
        let (down, across) = ((self.down, index % self.down), (self.across, index / self.down));
        let Some(uplo) = triangle else {
            return [part(&(0..m), row_unit, down.0, down.1), part(&(0..n), col_unit, across.0, across.1)];
        };
        // Of the triangle, in the first `rows` rows and `cols` columns.
        let area = |rows: usize, cols: usize| {
            let (long, short) = if uplo == Uplo::Lower { (rows, cols.min(rows)) } else { (cols, rows.min(cols)) };
            short * (2 * long - short + 1) / 2
        };
        let cols = equal_share(0..n, col_unit, across, |col| area(m, col));
        let live = if uplo == Uplo::Lower { cols.start..m } else { 0..cols.end };
        [equal_share(live, row_unit, down, |row| area(row, cols.end) - area(row, cols.start)), cols]
    }
}

/// As [`part`], where `work_before` tells how the work adds up along the range, from zero at its start.
fn equal_share(
    range: Range<usize>,
    unit: usize,
    (parts, index): (usize, usize),
    work_before: impl Fn(usize) -> usize,
) -> Range<usize> {
    let at = |units: usize| range.end.min(range.start + units * unit);
    let edge = |index: usize| {
        if index == parts {
            return range.end;
        }
        // The first unit whose middle has this share of the work before it.
        let (share, mut low, mut high) = (work_before(range.end) / parts * index, 0, range.len().div_ceil(unit));
        while low < high {
            let middle = (low + high) / 2;
            if work_before((at(middle) + at(middle + 1)) / 2) < share { low = middle + 1 } else { high = middle }
        }
        at(low)
    };
    edge(index)..edge(index + 1)
}
