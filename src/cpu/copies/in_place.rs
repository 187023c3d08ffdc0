//! A matrix replaced by its own transpose, or given another leading dimension, in scratch of a bounded size.
//!
//! Only the elements of the old matrix and of the new one are touched, never the padding of both.

use super::add;
use crate::cpu::scratch;
use crate::cpu::split::blocks;
use crate::matrix::{Layout, MatMut, MatRef, Scalar};

/// The most scratch. With its header it fills one huge page.
const SCRATCH_BYTES: usize = (2 << 20) - 64;
/// The side of the blocks that a square's halves exchange. Three of them fit L2.
const BLOCK: usize = 96;

/// Turns the column-major `rows`×`cols` A at `start` into `α op(A)`, which starts there too.
pub struct Change<T> {
    pub start: *mut T,
    pub rows: usize,
    pub cols: usize,
    pub old_ld: usize,
    pub new_ld: usize,
    pub alpha: T,
    pub transposes: bool,
    pub conjugates: bool,
}

/// Every unsafe function here needs the elements of both matrices to be writable, and used by nothing else.
impl<T: Scalar> Change<T> {
    pub unsafe fn apply(&self) {
        let bytes = if self.transposes { self.rows * self.cols * size_of::<T>() } else { 0 };
        // SAFETY: the caller's promise, and the scratch is ours.
        scratch::with(bytes.min(SCRATCH_BYTES), |spare, bytes| unsafe {
            self.apply_with(spare.cast(), bytes / size_of::<T>());
        });
    }

    /// `spare` has `room >= 2` elements.
    unsafe fn apply_with(&self, spare: *mut T, room: usize) {
        let &Self { start, rows, cols, alpha, transposes, conjugates, .. } = self;
        let (len, new_shape) = (rows * cols, if transposes { (cols, rows) } else { (rows, cols) });
        let (old, new) = (Cells::new(start, rows, self.old_ld), Cells::new(start, new_shape.0, self.new_ld));
        // SAFETY: the caller's promise. What is put in the scratch fits it.
        unsafe {
            let (a, mut b) = (view(start, (rows, cols), self.old_ld), view(start, new_shape, self.new_ld));
            if alpha == T::ZERO {
            } else if transposes && len <= room {
                let mut copy = view(spare, new_shape, cols);
                add(alpha, a.as_ref().transposed().conjugated_if(conjugates), T::ZERO, copy.reborrow());
                return add(T::ONE, copy.as_ref(), T::ZERO, b);
            } else if transposes && rows == cols {
                self.exchange_halves(spare, room.isqrt().min(BLOCK));
                return new.fill_from(old, len);
            } else {
                if transposes {
                    Transposer { cells: old, spare, room: room / 2 }.transpose(rows, cols);
                }
                new.fill_from(old, len);
            }
            if alpha != T::ONE || conjugates {
                let same = view(start, new_shape, self.new_ld);
                add(alpha, same.as_ref().conjugated_if(conjugates), T::ZERO, b.reborrow());
            }
        }
    }

    /// Makes all of the change to a square but that of its leading dimension. `spare` holds a block of `side`.
    unsafe fn exchange_halves(&self, spare: *mut T, side: usize) {
        // SAFETY: the caller's promise.
        let whole = || unsafe { view(self.start, (self.rows, self.cols), self.old_ld) };
        let turn = |from: MatMut<'_, T>, to| {
            add(self.alpha, from.as_ref().transposed().conjugated_if(self.conjugates), T::ZERO, to);
        };
        for cols in blocks(0..self.cols, side) {
            for rows in blocks(cols.start..self.rows, side) {
                let lower = || whole().block(rows.clone(), cols.clone());
                let upper = || whole().block(cols.clone(), rows.clone());
                // SAFETY: the caller's promise.
                let saved = || unsafe { view(spare, (rows.len(), cols.len()), side) };
                add(T::ONE, lower().as_ref(), T::ZERO, saved());
                if rows != cols {
                    turn(upper(), lower());
                }
                turn(saved(), upper());
            }
        }
    }
}

#[inline(always)]
unsafe fn view<'a, T: Scalar>(start: *mut T, (rows, cols): (usize, usize), ld: usize) -> MatMut<'a, T> {
    // SAFETY: the caller's promise that the elements are its own.
    unsafe { MatMut::from_raw(start, rows, cols, Layout::ColMajor, ld) }
}

/// A matrix's elements in the order of its memory, numbered as if it had no padding.
#[derive(Clone, Copy, PartialEq)]
struct Cells<T> {
    start: *mut T,
    /// The length of a contiguous run, and the distance between two.
    run: usize,
    ld: usize,
    /// The number of the cell that counts as the first.
    first: usize,
}

impl<T: Scalar> Cells<T> {
    fn new(start: *mut T, run: usize, ld: usize) -> Self {
        Self { start, run: if run == ld { usize::MAX } else { run }, ld, first: 0 }
    }

    fn solid(start: *mut T) -> Self {
        Self::new(start, 0, 0)
    }

    fn skip(self, count: usize) -> Self {
        Self { first: self.first + count, ..self }
    }

    /// A cell's address, and how many cells of its run come before it.
    fn locate(self, index: usize) -> (*mut T, usize) {
        let (runs, within) = ((self.first + index) / self.run, (self.first + index) % self.run);
        (self.start.wrapping_add(runs * self.ld + within), within)
    }

    /// Copies `len` cells, which may overlap these in any way.
    unsafe fn fill_from(self, source: Self, len: usize) {
        if self == source {
            return;
        }
        // Both rise in memory. So what moves down is safe first to last, and then what moves up last to first.
        let mut done = 0;
        while done < len {
            let ((to, into_target), (from, into_source)) = (self.locate(done), source.locate(done));
            let count = (len - done).min(self.run - into_target).min(source.run - into_source);
            if to < from {
                // SAFETY: the caller's promise.
                unsafe { to.copy_from(from, count) };
            }
            done += count;
        }
        while done > 0 {
            let ((to, into_target), (from, into_source)) = (self.locate(done - 1), source.locate(done - 1));
            let before = (done - 1).min(into_target).min(into_source);
            if to > from {
                // SAFETY: the caller's promise.
                unsafe { to.sub(before).copy_from(from.sub(before), before + 1) };
            }
            done -= before + 1;
        }
    }
}

/// Transposes any rectangle within its own cells.
///
/// The longer side is cut into panels that fit the scratch. Transposing each makes its lines contiguous segments, and
/// those then move whole along the cycles of the transposition.
struct Transposer<T> {
    cells: Cells<T>,
    /// Two buffers of `room` elements.
    spare: *mut T,
    room: usize,
}

/// Every unsafe function here needs the cells and the buffers to be its own.
impl<T: Scalar> Transposer<T> {
    unsafe fn transpose(&self, rows: usize, cols: usize) {
        let (cells, short, long) = (self.cells, rows.min(cols), rows.max(cols));
        let width = (self.room / short).clamp(1, long);
        let (panels, rest) = (long / width, long % width);
        let (body, input) = (panels * width, Cells::solid(self.spare));
        // SAFETY: the caller's promise. A panel wider than 1 fits a buffer, and so does the narrower rest.
        unsafe {
            let each_panel = |rows, cols| {
                for panel in (0..panels).filter(|_| width > 1).map(|panel| cells.skip(panel * width * short)) {
                    input.fill_from(panel, width * short);
                    panel.fill_from(self.turn(rows, cols), width * short);
                }
            };
            if rows < cols {
                each_panel(short, width);
                self.permute(short, panels, width);
                input.fill_from(cells.skip(body * short), rest * short);
                let tails = self.turn(short, rest);
                for line in (0..short).rev() {
                    cells.skip(line * long).fill_from(cells.skip(line * body), body);
                    cells.skip(line * long + body).fill_from(tails.skip(line * rest), rest);
                }
            } else {
                for line in 0..short {
                    input.skip(line * rest).fill_from(cells.skip(line * long + body), rest);
                    cells.skip(line * body).fill_from(cells.skip(line * long), body);
                }
                cells.skip(body * short).fill_from(self.turn(rest, short), rest * short);
                self.permute(panels, short, width);
                each_panel(width, short);
            }
        }
    }

    /// Transposes the first buffer into the second.
    unsafe fn turn(&self, rows: usize, cols: usize) -> Cells<T> {
        let output = self.spare.wrapping_add(self.room);
        // SAFETY: the caller's promise.
        unsafe {
            let input = MatRef::from_raw(self.spare, cols, rows, Layout::RowMajor, rows);
            add(T::ONE, input, T::ZERO, view(output, (cols, rows), cols));
        }
        Cells::solid(output)
    }

    /// Transposes a matrix whose elements are segments of `width` cells.
    unsafe fn permute(&self, rows: usize, cols: usize, width: usize) {
        let origin = |place: usize| place / cols + place % cols * rows;
        let (segment, saved) = (|place: usize| self.cells.skip(place * width), Cells::solid(self.spare));
        for first in 0..rows * cols {
            // A cycle moves when its least member comes up, which needs no record of what has moved.
            let mut place = origin(first);
            while place > first {
                place = origin(place);
            }
            if place < first {
                continue;
            }
            // SAFETY: the caller's promise.
            unsafe {
                saved.fill_from(segment(first), width);
                while origin(place) != first {
                    segment(place).fill_from(segment(origin(place)), width);
                    place = origin(place);
                }
                segment(place).fill_from(saved, width);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_scratch_gives_the_result_and_spares_the_padding() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let (rows, transposes, room) = (rng.usize(1..24), rng.u8(..4) > 0, 2 << rng.usize(..9));
            let cols = if rng.u8(..4) == 0 { rows } else { rng.usize(1..24) };
            let (new_rows, new_cols) = if transposes { (cols, rows) } else { (rows, cols) };
            let (old_ld, new_ld) =
                (rows + rng.usize(..2) * rng.usize(..20), new_rows + rng.usize(..2) * rng.usize(..20));
            let before: Vec<f64> = (0..(old_ld * cols).max(new_ld * new_cols)).map(|index| index as f64).collect();
            let (mut after, mut spare) = (before.clone(), vec![0.0; room]);
            let (start, alpha) = (after.as_mut_ptr(), -2.0);
            let change = Change { start, rows, cols, old_ld, new_ld, alpha, transposes, conjugates: false };
            // SAFETY: both matrices lie in `after`.
            unsafe { change.apply_with(spare.as_mut_ptr(), room) };
            for (index, &value) in after.iter().enumerate() {
                let (i, j) = (index % new_ld, index / new_ld);
                if i < new_rows && j < new_cols {
                    assert_eq!(value, alpha * before[if transposes { j + i * old_ld } else { i + j * old_ld }]);
                } else if index % old_ld >= rows || index / old_ld >= cols {
                    assert_eq!(value, before[index]);
                }
            }
        }
    }
}
