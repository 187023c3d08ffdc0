//! One call: its arguments, its operands and the work that it takes.

use num_complex::Complex64;

use super::{Arg, BYTE_OFFSET, Formula, Op, Operand, Precision, Routine, Storage, Structure};

/// The cosine of the rotation that rot and rotm apply.
pub const COSINE: f64 = 0.6;
/// The sine of that rotation.
pub const SINE: f64 = 0.8;

/// The values of α and β, which select different code in most libraries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalars {
    /// Neither is 0 or 1.
    General,
    /// α = 1, β = 0, as in a plain product.
    Overwrite,
    /// α = −1, β = 1, as in a factorisation.
    Update,
}

/// How the inputs are distributed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Data {
    /// In (−1, 1).
    Uniform,
    Normal,
    /// In (0, 1).
    Positive,
    /// Exponents spread over 2⁴⁰.
    Wide,
    /// Positive, but for the lower half of the second operand: sums grow, then cancel.
    Cancelling,
}

/// A call. It prints as, and parses from, a pattern such as `dgemm:11x13x9:NT:row`.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub routine: &'static Routine,
    pub precision: Precision,
    /// One for each of the routine's dimensions.
    pub sizes: Vec<usize>,
    /// A letter for each of the routine's options.
    pub options: String,
    pub fortran: bool,
    pub row_major: bool,
    /// Added to each leading dimension.
    pub padding: usize,
    /// Whether leading dimensions are then rounded up to an odd number.
    pub odd: bool,
    pub increment: usize,
    /// How many elements past the start of a cache line each array begins.
    pub offset: usize,
    pub scalars: Scalars,
    pub data: Data,
}

impl Case {
    /// The plainest call of these sizes: CBLAS, column-major, contiguous, with the default options.
    pub fn new(routine: &'static Routine, precision: Precision, sizes: Vec<usize>) -> Self {
        Self {
            routine,
            precision,
            sizes,
            options: routine.variants(precision).swap_remove(0),
            fortran: false,
            row_major: false,
            padding: 0,
            odd: false,
            increment: 1,
            offset: 0,
            scalars: Scalars::General,
            data: Data::Uniform,
        }
    }

    /// The routine's name, such as `dgemm`.
    pub fn name(&self) -> String {
        self.routine.name(self.precision)
    }

    /// A dimension, if the routine has it.
    pub fn size(&self, dimension: Arg) -> Option<usize> {
        self.routine.dimensions().position(|arg| arg == dimension).map(|position| self.sizes[position])
    }

    /// The largest dimension.
    pub fn largest_size(&self) -> usize {
        self.sizes[..self.sizes.len() - usize::from(self.batch_size().is_some())].iter().copied().max().unwrap_or(0)
    }

    /// The members of a batch, which lie one after another in each array.
    pub fn batch_size(&self) -> Option<usize> {
        self.size(Arg::Count).or(self.size(Arg::GroupSize))
    }

    /// The type of the array with this number.
    pub fn element(&self, slot: usize) -> Precision {
        self.routine.factors.filter(|_| slot < 2).unwrap_or(self.precision)
    }

    /// bnnm's c_offset and c_mult, which spread the sums of uniform bytes over a byte's range.
    pub fn quantisation(&self) -> (usize, usize) {
        let multiplier = 20_000 / self.size(Arg::K).unwrap_or(1).isqrt() + 1;
        ((usize::from(BYTE_OFFSET) << 21) / multiplier, multiplier)
    }

    /// The result that imatcopy leaves in its array, without padding.
    pub fn rearranged(&self) -> Option<Operand> {
        let Operand { rows, columns, .. } = self.routine.takes(Arg::NewStride).then(|| self.operands()[0])?;
        let (rows, columns) = if self.op(Arg::Trans) == Op::Plain { (rows, columns) } else { (columns, rows) };
        let result = Operand::general(rows, columns, self.row_major);
        Some(Operand { stride: result.least_stride(), ..result })
    }

    /// An option's letter, if the routine has it.
    pub fn letter(&self, option: Arg) -> Option<u8> {
        self.routine.options().position(|arg| arg == option).map(|position| self.options.as_bytes()[position])
    }

    /// What `Arg::Trans` or `Arg::TransB` asks for.
    pub fn op(&self, option: Arg) -> Op {
        match self.letter(option) {
            Some(b'T') => Op::Transpose,
            Some(b'C') => Op::Adjoint,
            _ => Op::Plain,
        }
    }

    /// Whether the structured matrix multiplies from the right.
    pub fn is_right_sided(&self) -> bool {
        self.letter(Arg::Side) == Some(b'R')
    }

    /// α, or 1 if the routine has none. Where it compounds from call to call, its modulus is all but 1.
    pub fn alpha(&self) -> Complex64 {
        let compounds = matches!(self.routine.formula, Formula::Scale | Formula::ApplyInPlace | Formula::Solve)
            || self.routine.takes(Arg::NewStride);
        let is_complex = self.precision.is_complex() && self.routine.takes(Arg::Alpha);
        let value = match self.scalars {
            _ if !self.routine.takes(Arg::Alpha) && !self.routine.takes(Arg::RealAlpha) => 1.0.into(),
            Scalars::Overwrite => 1.0.into(),
            Scalars::Update => (-1.0).into(),
            Scalars::General if compounds && is_complex => Complex64::new(COSINE, SINE),
            Scalars::General if compounds => f64::from((-1.0f32).next_up()).into(),
            Scalars::General => Complex64::new(0.75, 0.25),
        };
        if is_complex { value } else { value.re.into() }
    }

    /// β, or 1 if the routine has none. Its modulus never exceeds 1, so repeated calls grow linearly at most.
    pub fn beta(&self) -> Complex64 {
        match self.scalars {
            _ if !self.routine.takes(Arg::Beta) && !self.routine.takes(Arg::RealBeta) => 1.0.into(),
            Scalars::Overwrite => 0.0.into(),
            Scalars::Update => 1.0.into(),
            Scalars::General if self.precision.is_complex() && self.routine.takes(Arg::Beta) => {
                Complex64::new(0.5, -0.25)
            }
            Scalars::General => 0.5.into(),
        }
    }

    /// The arrays, in argument order.
    pub fn operands(&self) -> Vec<Operand> {
        let n = self.size(Arg::N).expect("every routine has an n");
        let (m, k) = (self.size(Arg::M).unwrap_or(n), self.size(Arg::K).unwrap_or(1));
        let order = if self.is_right_sided() { n } else { m };
        let before_op =
            |option, rows, columns| if self.op(option) == Op::Plain { (rows, columns) } else { (columns, rows) };
        let vector = |length| Operand::vector(length, self.increment);
        let general = |(rows, columns)| self.with_stride(Operand::general(rows, columns, self.row_major));
        let factor = || general(before_op(Arg::Trans, n, k));
        match (self.routine.level(), self.routine.formula) {
            (1, _) => self.routine.args.iter().filter(|&&arg| arg == Arg::Vector).map(|_| vector(n)).collect(),
            (_, Formula::Duplicate) if self.routine.takes(Arg::NewStride) => vec![general((m, n))],
            (_, Formula::Duplicate | Formula::Axpy) => vec![general((m, n)), general(before_op(Arg::Trans, m, n))],
            (_, Formula::Quantised) => [(m, k), (n, k), (m, n)]
                .map(|(rows, columns)| self.with_stride(Operand::general(rows, columns, true)))
                .into(),
            (2, Formula::Apply) => {
                let (y, x) = before_op(Arg::Trans, m, n);
                vec![self.special(m, n), vector(x), vector(y)]
            }
            (2, Formula::ApplyInPlace | Formula::Solve) => vec![self.special(n, n), vector(n)],
            (2, Formula::RankK) => vec![vector(n), self.special(n, n)],
            (2, _) => vec![vector(m), vector(n), self.special(m, n)],
            (_, Formula::Apply) => vec![self.special(order, order), general((m, n)), general((m, n))],
            (_, Formula::ApplyInPlace | Formula::Solve) => vec![self.special(order, order), general((m, n))],
            (_, Formula::RankK) => vec![factor(), self.special(n, n)],
            (_, Formula::Rank2K) => vec![factor(), factor(), self.special(n, n)],
            _ => vec![general(before_op(Arg::Trans, m, k)), general(before_op(Arg::TransB, k, n)), self.special(m, n)],
        }
    }

    /// The operand that has the routine's structure and storage.
    fn special(&self, rows: usize, columns: usize) -> Operand {
        let Routine { structure, storage, .. } = *self.routine;
        let full = Operand::general(rows, columns, self.row_major);
        let width = self.size(Arg::K).filter(|_| storage == Storage::Band).unwrap_or(rows - 1);
        let (below, above) = match self.letter(Arg::Uplo) {
            Some(b'L') => (width, 0),
            Some(_) => (0, width),
            None => (self.size(Arg::Kl).unwrap_or(full.below), self.size(Arg::Ku).unwrap_or(full.above)),
        };
        self.with_stride(Operand { below, above, structure, storage, ..full })
    }

    fn with_stride(&self, operand: Operand) -> Operand {
        Operand { stride: (operand.least_stride() + self.padding) | usize::from(self.odd), ..operand }
    }

    /// How many of the last operands are written.
    pub fn outputs(&self) -> usize {
        match self.routine.formula {
            Formula::Swap | Formula::Rotate => 2,
            _ => usize::from(!self.routine.is_reduction()),
        }
    }

    /// Real floating-point operations: 2 for a multiply-add, 8 if both factors are complex.
    pub fn flops(&self) -> f64 {
        let operands = self.operands();
        let (first, output) = (operands[0], operands[operands.len() - 1]);
        let (entries, k) = (output.entries() as f64, self.size(Arg::K).unwrap_or(1) as f64);
        let parts = if self.precision.is_complex() { 2.0 } else { 1.0 };
        let multiply_add = 2.0 * parts * parts;
        let of_member = match self.routine.formula {
            Formula::Assign | Formula::Swap => 0.0,
            Formula::Scale | Formula::Duplicate if self.routine.takes(Arg::Alpha) => entries * (multiply_add - parts),
            Formula::Scale | Formula::Duplicate | Formula::AbsSum | Formula::MaxIndex | Formula::MinIndex => {
                entries * parts
            }
            Formula::Norm => entries * 2.0 * parts,
            Formula::Rotate => entries * 6.0 * parts,
            Formula::Axpy
            | Formula::Dot(_)
            | Formula::Outer(_)
            | Formula::Product
            | Formula::Quantised
            | Formula::RankK => entries * k * multiply_add,
            Formula::Rank2K => 2.0 * entries * k * multiply_add,
            Formula::Apply | Formula::ApplyInPlace | Formula::Solve => {
                let is_mirrored = matches!(first.structure, Structure::Symmetric | Structure::Hermitian);
                let nonzeros = if is_mirrored { 2 * first.entries() - first.rows } else { first.entries() };
                let vectors = if self.is_right_sided() { output.rows } else { output.columns };
                nonzeros as f64 * vectors as f64 * multiply_add
            }
        };
        of_member * self.batch_size().unwrap_or(1) as f64
    }

    /// The bytes of the entries that are only read, and of those that are written.
    pub fn bytes(&self) -> (usize, usize) {
        let operands = self.operands();
        let (inputs, outputs) = operands.split_at(operands.len() - self.outputs());
        let entries = |operands: &[Operand]| {
            operands.iter().map(Operand::entries).sum::<usize>() * self.batch_size().unwrap_or(1)
        };
        (entries(inputs) * self.element(0).bytes(), entries(outputs) * self.precision.bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_matches_the_textbook_counts() {
        let flops = |text: &str| text.parse::<Case>().unwrap().flops();
        assert_eq!(flops("dgemm:3x5x7"), 2.0 * 3.0 * 5.0 * 7.0);
        assert_eq!(flops("zhemm:3x5:RU"), 8.0 * 3.0 * 5.0 * 5.0);
        assert_eq!(flops("dtrsm:4x9:LLNN"), 4.0 * 5.0 * 9.0);
        assert_eq!(flops("dsyr2k:4x9"), 2.0 * 4.0 * 5.0 * 9.0);
        assert_eq!(flops("sgbmv:10x10x1x1"), 2.0 * 28.0);
        assert_eq!("daxpy:10:inc=3".parse::<Case>().unwrap().bytes(), (80, 80));
    }
}
