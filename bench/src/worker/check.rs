//! Checks a result on a grid of sampled entries, in double precision.
//!
//! Each routine is an equation: one side is evaluated on the data before the call, the other on the data after it.

use std::ops::Range;

use fastrand::Rng;
use num_complex::Complex64;

use crate::blas::{Arg, BYTE_OFFSET, COSINE, Case, Formula, Op, Operand, Precision, SINE, Structure};

/// The rows, and the columns, in the grid. A smaller output is checked whole.
const SAMPLES: usize = 32;
/// Inner products are gathered in pieces of this length, which keeps them in the cache.
const PIECE: usize = 256;

/// A sum, with the sum of its terms' magnitudes, to which its rounding error is proportional.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    value: Complex64,
    magnitude: f64,
}

impl Sum {
    fn of(value: Complex64) -> Self {
        Self { value, magnitude: value.l1_norm() }
    }

    fn add(&mut self, scale: Complex64, term: Self) {
        self.value += scale * term.value;
        self.magnitude += scale.l1_norm() * term.magnitude;
    }
}

/// An operand as the matrix that it stands for.
#[derive(Clone, Copy)]
struct View<'a> {
    operand: Operand,
    array: &'a [u8],
    precision: Precision,
    unit_diagonal: bool,
    transposed: bool,
    conjugated: bool,
}

impl View<'_> {
    fn op(self, op: Op) -> Self {
        Self {
            transposed: self.transposed ^ (op != Op::Plain),
            conjugated: self.conjugated ^ (op == Op::Adjoint),
            ..self
        }
    }

    fn columns(&self) -> usize {
        if self.transposed { self.operand.rows } else { self.operand.columns }
    }

    #[inline(always)]
    fn at(&self, i: usize, j: usize) -> Complex64 {
        let (i, j) = if self.transposed { (j, i) } else { (i, j) };
        let stored = |i, j| self.operand.index(i, j).map(|index| self.precision.read(self.array, index));
        let value = match self.operand.structure {
            Structure::Triangular if i == j && self.unit_diagonal => Some(1.0.into()),
            Structure::General | Structure::Triangular => stored(i, j),
            Structure::Symmetric => stored(i, j).or_else(|| stored(j, i)),
            Structure::Hermitian if i == j => stored(i, i).map(|value| value.re.into()),
            Structure::Hermitian => stored(i, j).or_else(|| stored(j, i).map(|value| value.conj())),
        };
        if self.conjugated { value.unwrap_or_default().conj() } else { value.unwrap_or_default() }
    }

    /// Part of each of some rows, one after another.
    fn gather(&self, rows: &[usize], columns: Range<usize>) -> Vec<Complex64> {
        let mut entries = Vec::with_capacity(rows.len() * columns.len());
        rows.iter().for_each(|&i| entries.extend(columns.clone().map(|j| self.at(i, j))));
        entries
    }
}

fn views<'a>(case: &Case, arrays: &[&'a [u8]]) -> Vec<View<'a>> {
    let unit_diagonal = case.letter(Arg::Diag) == Some(b'U');
    let view = |(slot, (operand, &array))| View {
        operand,
        array,
        precision: case.element(slot),
        unit_diagonal,
        transposed: false,
        conjugated: false,
    };
    case.operands().into_iter().zip(arrays).enumerate().map(view).collect()
}

/// One side of the equation, for the first, middle and last members of a batch, or for the only one of any other call.
fn of_members(case: &Case, arrays: &[&[u8]], side: impl Fn(&[View]) -> Vec<Sum>) -> Vec<Sum> {
    let count = case.batch_size().unwrap_or(1);
    let mut members = vec![0, count / 2, count - 1];
    members.dedup();
    let of_member = |member: usize| {
        let arrays: Vec<_> = arrays.iter().map(|array| &array[array.len() / count * member..]).collect();
        side(&views(case, &arrays))
    };
    members.into_iter().flat_map(of_member).collect()
}

/// The first index, the last, and one from each of the equal stretches between them.
fn sample(length: usize) -> Vec<usize> {
    let (count, mut rng) = (length.min(SAMPLES), Rng::with_seed(length as u64));
    let mut indices: Vec<_> = (0..count).map(|i| rng.usize(i * length / count..(i + 1) * length / count)).collect();
    (indices[0], indices[count - 1]) = (0, length - 1);
    indices
}

/// A matrix expression, evaluated at the sampled entries of an output.
struct Grid {
    output: Operand,
    rows: Vec<usize>,
    columns: Vec<usize>,
    sums: Vec<Sum>,
}

impl Grid {
    fn over(output: Operand) -> Self {
        let (rows, columns) = (sample(output.rows), sample(output.columns));
        Self { sums: vec![Sum::default(); rows.len() * columns.len()], output, rows, columns }
    }

    fn points(&self) -> Vec<(usize, usize)> {
        self.rows.iter().flat_map(|&i| self.columns.iter().map(move |&j| (i, j))).collect()
    }

    fn plus(mut self, scale: impl Into<Complex64>, term: View) -> Self {
        let (scale, points) = (scale.into(), self.points());
        self.sums.iter_mut().zip(points).for_each(|(sum, (i, j))| sum.add(scale, Sum::of(term.at(i, j))));
        self
    }

    fn plus_product(mut self, scale: impl Into<Complex64>, left: View, right: View) -> Self {
        let (scale, depth) = (scale.into(), left.columns());
        for start in (0..depth).step_by(PIECE) {
            let piece = start..depth.min(start + PIECE);
            let rows = left.gather(&self.rows, piece.clone());
            let columns = right.op(Op::Transpose).gather(&self.columns, piece.clone());
            let pairs =
                rows.chunks(piece.len()).flat_map(|row| columns.chunks(row.len()).map(move |column| (row, column)));
            for (sum, (row, column)) in self.sums.iter_mut().zip(pairs) {
                let mut dot = Sum::default();
                for (a, b) in row.iter().zip(column) {
                    dot.value += a * b;
                    dot.magnitude += a.l1_norm() * b.l1_norm();
                }
                sum.add(scale, dot);
            }
        }
        self
    }

    /// Adds `scale` op(A) B, or `scale` B op(A) for a right-sided case.
    fn plus_applied(self, scale: impl Into<Complex64>, case: &Case, a: View, b: View) -> Self {
        let a = a.op(case.op(Arg::Trans));
        if case.is_right_sided() { self.plus_product(scale, b, a) } else { self.plus_product(scale, a, b) }
    }

    /// The sums at the entries that the output stores.
    fn stored(self) -> Vec<Sum> {
        self.points()
            .into_iter()
            .zip(self.sums)
            .filter_map(|((i, j), sum)| self.output.index(i, j).map(|_| sum))
            .collect()
    }
}

/// The side of the case's equation that is known before the call.
pub fn expected(case: &Case, arrays: &[&[u8]]) -> Vec<Sum> {
    of_members(case, arrays, |views| expected_of_member(case, views))
}

fn expected_of_member(case: &Case, views: &[View]) -> Vec<Sum> {
    let (first, second, output) = (views[0], views[1.min(views.len() - 1)], views[views.len() - 1]);
    let (alpha, beta, trans) = (case.alpha(), case.beta(), case.op(Arg::Trans));
    let zero = || Grid::over(output.operand);
    let scaled_output = || zero().plus(beta, output);
    let elements = || (0..first.operand.rows).map(|i| first.at(i, 0));
    let number = |value: f64| vec![Sum::of(value.into())];
    let is_hermitian = case.routine.structure == Structure::Hermitian;
    let (star, alpha_star) = if is_hermitian { (Op::Adjoint, alpha.conj()) } else { (Op::Transpose, alpha) };
    match case.routine.formula {
        Formula::Scale | Formula::Solve => zero().plus(alpha, output).stored(),
        Formula::Assign => zero().plus(1.0, first).stored(),
        Formula::Swap => [zero().plus(1.0, second).stored(), zero().plus(1.0, first).stored()].concat(),
        Formula::Axpy => scaled_output().plus(alpha, first).stored(),
        Formula::Rotate => {
            let rotated = |x, sine, y| zero().plus(COSINE, x).plus(sine, y).stored();
            [rotated(first, SINE, second), rotated(second, -SINE, first)].concat()
        }
        Formula::Dot(op) => {
            let mut sums = Grid::over(Operand::vector(1, 1)).plus_product(1.0, first.op(op), second).stored();
            sums[0].add(f64::from(case.routine.takes(Arg::Alpha)).into(), Sum::of(alpha));
            sums
        }
        Formula::Norm => number(elements().map(|x| x.norm_sqr()).sum::<f64>().sqrt()),
        Formula::AbsSum => number(elements().map(|x| x.l1_norm()).sum()),
        Formula::MaxIndex => number(elements().map(|x| x.l1_norm()).fold(0.0, f64::max)),
        Formula::MinIndex => number(elements().map(|x| x.l1_norm()).fold(f64::INFINITY, f64::min)),
        Formula::Duplicate => {
            Grid::over(case.rearranged().unwrap_or(output.operand)).plus(alpha, first.op(trans)).stored()
        }
        Formula::Quantised => {
            let (offset, multiplier) = case.quantisation();
            let byte = |sum: i64| (((sum + offset as i64) * multiplier as i64 + (1 << 20)) >> 21).clamp(0, 255);
            let sums = zero().plus_product(1.0, first, second.op(Op::Transpose)).stored();
            sums.iter().flat_map(|sum| number((byte(sum.value.re as i64) - i64::from(BYTE_OFFSET)) as f64)).collect()
        }
        Formula::Outer(op) => scaled_output().plus_product(alpha, first, second.op(op)).stored(),
        Formula::Product => {
            scaled_output().plus_product(alpha, first.op(trans), second.op(case.op(Arg::TransB))).stored()
        }
        Formula::Apply => scaled_output().plus_applied(alpha, case, first, second).stored(),
        Formula::ApplyInPlace => zero().plus_applied(alpha, case, first, second).stored(),
        Formula::RankK => scaled_output().plus_product(alpha, first.op(trans), first.op(trans).op(star)).stored(),
        Formula::Rank2K => {
            let (a, b) = (first.op(trans), second.op(trans));
            scaled_output().plus_product(alpha, a, b.op(star)).plus_product(alpha_star, b, a.op(star)).stored()
        }
    }
}

/// The side of the equation that the call produced. `result` is what a reduction returned, counting indices from 0.
fn observed(case: &Case, views: &[View], result: Complex64) -> Vec<Sum> {
    if let Some(operand) = case.rearranged() {
        return Grid::over(operand).plus(1.0, View { operand, ..views[0] }).stored();
    }
    match case.routine.formula {
        Formula::Solve => Grid::over(views[1].operand).plus_applied(1.0, case, views[0], views[1]).stored(),
        Formula::MaxIndex | Formula::MinIndex => {
            let is_in_range = (0.0..views[0].operand.rows as f64).contains(&result.re);
            vec![Sum::of(if is_in_range { views[0].at(result.re as usize, 0).l1_norm() } else { f64::NAN }.into())]
        }
        _ if case.routine.is_reduction() => vec![Sum::of(result)],
        _ => {
            let outputs = &views[views.len() - case.outputs()..];
            outputs.iter().flat_map(|&output| Grid::over(output.operand).plus(1.0, output).stored()).collect()
        }
    }
}

/// The largest difference between the two sides, relative to the terms' magnitudes, in units of the roundoff.
pub fn worst_error(case: &Case, expected: &[Sum], arrays: &[&[u8]], result: Complex64) -> f64 {
    let observed = of_members(case, arrays, |views| observed(case, views, result));
    let errors = expected.iter().zip(observed).map(|(expected, observed)| {
        let magnitude = expected.magnitude.max(observed.magnitude).max(f64::MIN_POSITIVE);
        // `min` also replaces NaN, which JSON cannot carry and `max` would drop.
        ((expected.value - observed.value).l1_norm() / magnitude / case.precision.roundoff()).min(f64::MAX)
    });
    errors.fold(0.0, f64::max)
}

/// The largest error that rounding explains, in units of the roundoff.
pub fn tolerance(case: &Case) -> f64 {
    let terms = case.largest_size() as f64;
    match case.routine.formula {
        // Millions of positive terms lose digits steadily, so these get the worst-case bound, up to 5%.
        Formula::Norm | Formula::AbsSum => (16.0 + terms).min(0.05 / case.precision.roundoff()),
        Formula::Scale | Formula::Assign | Formula::Swap | Formula::Axpy | Formula::Rotate | Formula::Duplicate => 16.0,
        Formula::MaxIndex | Formula::MinIndex => 16.0,
        Formula::Quantised => 0.0,
        // Errors of random sign add up as a square root. The worst-case bound would hide a dropped term.
        _ => 16.0 + 8.0 * terms.sqrt(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::memory::{Conditioning, Memory, capacity};
    use super::*;
    use crate::numbers::{PERIOD, SLOTS};

    /// Whether the check accepts what `compute` makes of arrays of doubles.
    fn accepts(case: &str, compute: impl Fn(&Case, &mut [Vec<f64>])) -> bool {
        let case: Case = case.parse().unwrap();
        let mut memory = Memory::new(&capacity([&case]), false).unwrap();
        // No library is at hand to draw the table, and any irregular numbers in (−1, 1) will do.
        let table: Vec<u8> = (0..4 * SLOTS * PERIOD).flat_map(|i| ((i * i) as f64).sin().to_ne_bytes()).collect();
        memory.fill(&case, Conditioning::Checkable, &table);
        let expected = expected(&case, &memory.arrays(&case));
        let decode = |array: &[u8]| array.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect();
        let mut arrays: Vec<Vec<f64>> = memory.arrays(&case).into_iter().map(decode).collect();
        compute(&case, &mut arrays);
        let arrays: Vec<Vec<u8>> =
            arrays.iter().map(|array| array.iter().flat_map(|x| x.to_ne_bytes()).collect()).collect();
        let arrays: Vec<&[u8]> = arrays.iter().map(Vec::as_slice).collect();
        worst_error(&case, &expected, &arrays, 0.0.into()) <= tolerance(&case)
    }

    /// A column-major product that leaves out the last `dropped` terms.
    fn gemm(case: &Case, arrays: &mut [Vec<f64>], dropped: usize) {
        let [m, n, k] = case.sizes[..] else { unreachable!() };
        for (i, j) in (0..m).flat_map(|i| (0..n).map(move |j| (i, j))) {
            let dot: f64 = (0..k - dropped).map(|l| arrays[0][i + l * m] * arrays[1][l + j * k]).sum();
            arrays[2][i + j * m] = case.alpha().re * dot + case.beta().re * arrays[2][i + j * m];
        }
    }

    #[test]
    fn a_product_passes_and_planted_faults_do_not() {
        let case = "dgemm:70x50x300";
        assert!(accepts(case, |case, arrays| gemm(case, arrays, 0)));
        assert!(!accepts(case, |case, arrays| gemm(case, arrays, 1)));
        assert!(!accepts(case, |_, _| {}));
        for fault in [1e-9, f64::NAN, f64::INFINITY] {
            assert!(!accepts(case, |case, arrays| {
                gemm(case, arrays, 0);
                *arrays[2].last_mut().unwrap() += fault;
            }));
        }
    }

    #[test]
    fn a_solve_passes_only_with_the_right_diagonal() {
        let solve = |_: &Case, arrays: &mut [Vec<f64>]| {
            for i in 0..40 {
                let known: f64 = (0..i).map(|j| arrays[0][i + 40 * j] * arrays[1][j]).sum();
                arrays[1][i] = (arrays[1][i] - known) / arrays[0][i + 40 * i];
            }
        };
        assert!(accepts("dtrsv:40:LNN", solve));
        assert!(!accepts("dtrsv:40:LNU", solve));
    }
}
