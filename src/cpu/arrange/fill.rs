//! Fills, a line of memory or two at a time.

use std::ops::Range;

use super::random::draw;
use crate::cpu::copies::team_for;
use crate::cpu::split::part;
use crate::matrix::Element;
use crate::tensor::fill::{Recipe, Rule};
use crate::tensor::plane::{Axis, Plane};
use crate::threads;

/// # Safety
/// The plane's elements must be writable `T`s, and used by nothing else.
pub unsafe fn fill<T: Element>(plane: &Plane, recipe: &Recipe) {
    // SAFETY: the bytes start with a `T`, or are zeros.
    let value = unsafe { recipe.bytes.as_ptr().cast::<T>().read_unaligned() };
    let [rows, cols] = plane.sizes();
    if recipe.rule == Rule::OnlyDiagonal {
        // SAFETY: the caller's promise.
        return (0..rows.min(cols))
            .for_each(|i| unsafe { plane.start.cast::<T>().add(plane.offset(i, i)).write(value) });
    }
    let run = Plane { axes: [Axis::even(rows * cols, 1), Axis::SINGLE], ..*plane };
    let plane = if recipe.rule == Rule::Constant && plane.is_solid() { &run } else { plane };
    let is_turned = plane.fast_axis() == 1;
    let lines = if is_turned { plane.transposed() } else { *plane };
    let make = |x: usize, y: usize| {
        let (i, j) = if is_turned { (y, x) } else { (x, y) };
        let [first, right, below, last] = square::<T>(recipe, i, j, cols);
        if is_turned { [[first, right], [below, last]] } else { [[first, below], [right, last]] }
    };
    let ([length, count], team) = (lines.sizes(), team_for(rows * cols * size_of::<T>()));
    threads::each_member(team, &|member| {
        let share = |len: usize| part(&(0..len), 2, team, member);
        let (along, across) = if count >= 8 * team { (0..length, share(count)) } else { (share(length), 0..count) };
        // SAFETY: the caller's promise, and the members' blocks are disjoint.
        unsafe {
            match recipe.rule {
                Rule::Constant => across.for_each(|y| repeat(&lines, along.clone(), y, value)),
                Rule::OffDiagonal => across.for_each(|y| {
                    repeat(&lines, along.start..along.end.min(y), y, value);
                    repeat(&lines, along.start.max(y + 1)..along.end, y, value);
                }),
                _ => by_squares(&lines, along, across, make),
            }
        }
    });
}

unsafe fn repeat<T: Copy>(lines: &Plane, along: Range<usize>, y: usize, value: T) {
    let (axis, line) = (&lines.axes[0], lines.start.cast::<T>().wrapping_add(lines.axes[1].at(y)));
    let mut x = along.start;
    while x < along.end {
        let (start, count) = (line.wrapping_add(axis.at(x)), axis.run_from(x).min(along.end - x));
        // SAFETY: the caller's promise.
        unsafe {
            match axis.stride() {
                1 => (0..count).for_each(|n| start.add(n).write(value)),
                stride => (0..count).for_each(|n| start.add(n * stride).write(value)),
            }
        }
        x += count;
    }
}

/// `make` gives two elements of each of two lines, from the place of the first.
unsafe fn by_squares<T>(
    lines: &Plane,
    along: Range<usize>,
    across: Range<usize>,
    make: impl Fn(usize, usize) -> [[T; 2]; 2],
) {
    let places = |axis: &Axis, first: usize| [first, first + 1].map(|at| (at < axis.len).then(|| axis.at(at)));
    for y in across.step_by(2) {
        let starts = places(&lines.axes[1], y);
        for x in along.clone().step_by(2) {
            let offsets = places(&lines.axes[0], x);
            for (start, pair) in starts.into_iter().zip(make(x, y)) {
                for (offset, value) in offsets.into_iter().zip(pair) {
                    if let (Some(start), Some(offset)) = (start, offset) {
                        // SAFETY: the caller's promise.
                        unsafe { lines.start.cast::<T>().add(start + offset).write(value) };
                    }
                }
            }
        }
    }
}

/// The 2×2 elements from `(i, j)`, row by row, in a matrix of so many columns: what one counter's numbers fill.
#[inline(always)]
fn square<T: Element>(recipe: &Recipe, i: usize, j: usize, cols: usize) -> [T; 4] {
    let (parts, index) = (T::TYPE.parts(), (i / 2 * cols.div_ceil(2) + j / 2) as u64);
    let mut numbers = [0.0; 8];
    match recipe.rule {
        Rule::Linear | Rule::Sequential => {
            let ([start, down, across], ahead) = (recipe.terms, if recipe.rule == Rule::Sequential { cols } else { 0 });
            for (n, number) in numbers[..4 * parts].iter_mut().enumerate() {
                let (row, col, p) = (i + n / parts / 2, j + n / parts % 2, n % parts);
                *number = (row * ahead + col) as f64 * across[p] + (row as f64 * down[p] + start[p]);
            }
        }
        _ if T::TYPE.is_double() => draw::<f64>(recipe, index, &mut numbers[..4 * parts]),
        _ => draw::<f32>(recipe, index, &mut numbers[..4 * parts]),
    }
    std::array::from_fn(|n| T::rounded(numbers[n * parts], numbers[n * parts + 1]))
}
