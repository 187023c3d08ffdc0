//! The table of routines. Calls, operand shapes, work and checks all derive from it.

use anyhow::{Result, ensure};

use super::Precision::{self, C as Complex, D as Double, S as Single, Z as DoubleComplex};
use super::Storage::{self, Band, Dense, Packed};
use super::Structure::{self, General, Hermitian, Symmetric, Triangular};
use Arg::*;
use Formula::*;

/// An argument. An array stands for its pointer and, unless it is packed, its leading dimension or increment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arg {
    Side,
    Uplo,
    Trans,
    TransB,
    Diag,
    M,
    N,
    K,
    Kl,
    Ku,
    /// The members of a strided batch. Each array then has a stride too.
    Count,
    /// The members of a batch of one group. Every other argument is then a list.
    GroupSize,
    /// The layout, where Fortran passes it too.
    Order,
    /// The leading dimension that imatcopy leaves.
    NewStride,
    /// bnnm's c_mult.
    Multiplier,
    Alpha,
    RealAlpha,
    Beta,
    RealBeta,
    Cosine,
    Sine,
    /// rotm's five parameters.
    Rotation,
    Matrix,
    Vector,
}

/// How a matrix enters a product.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Plain,
    Transpose,
    Adjoint,
}

/// What a routine computes. The output is its last array; a vector counts as a matrix of one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Formula {
    /// x = α x
    Scale,
    /// y = x
    Assign,
    /// (x, y) = (y, x)
    Swap,
    /// y = α x + β y
    Axpy,
    /// (x, y) = (c x + s y, c y − s x)
    Rotate,
    /// op(x) y, plus α if there is one
    Dot(Op),
    /// ‖x‖₂
    Norm,
    /// Σ |re xᵢ| + |im xᵢ|
    AbsSum,
    /// The i of the largest |re xᵢ| + |im xᵢ|
    MaxIndex,
    /// The i of the least
    MinIndex,
    /// The last matrix = α op(A), even if that is A
    Duplicate,
    /// C = A Bᵀ, scaled and clamped to bytes
    Quantised,
    /// A = α x op(y) + A
    Outer(Op),
    /// C = α op(A) op(B) + β C, where C may be a triangle
    Product,
    /// C = α op(A) B + β C, with the structured A on either side
    Apply,
    /// B = α op(A) B, with A on either side
    ApplyInPlace,
    /// B = α op(A)⁻¹ B, with A on either side
    Solve,
    /// C = α op(A) op(A)* + β C
    RankK,
    /// C = α op(A) op(B)* + α* op(B) op(A)* + β C
    Rank2K,
}

/// A routine, in all of its precisions.
#[derive(Debug, PartialEq)]
pub struct Routine {
    /// The name, with `?` for the precision and, in complex precisions, `#` for that of the real part.
    template: &'static str,
    precisions: &'static [Precision],
    pub formula: Formula,
    /// The structure and storage of the one operand that may be special.
    pub structure: Structure,
    pub storage: Storage,
    /// The Fortran argument list.
    pub args: &'static [Arg],
    /// Whether the standard lacks it.
    pub is_extension: bool,
    /// The type of the factors, if it is not the output's.
    pub factors: Option<Precision>,
}

const ALL: &[Precision] = &[Single, Double, Complex, DoubleComplex];
const REAL: &[Precision] = &[Single, Double];
const CPLX: &[Precision] = &[Complex, DoubleComplex];
const A: Arg = Matrix;
const B: Arg = Matrix;
const C: Arg = Matrix;
const X: Arg = Vector;
const Y: Arg = Vector;

const fn row(
    template: &'static str,
    precisions: &'static [Precision],
    formula: Formula,
    structure: Structure,
    storage: Storage,
    args: &'static [Arg],
) -> Routine {
    Routine { template, precisions, formula, structure, storage, args, is_extension: false, factors: None }
}

const fn extension(name: &'static str, types: &'static [Precision], formula: Formula, args: &'static [Arg]) -> Routine {
    let structure = if matches!(formula, Solve) { Triangular } else { General };
    Routine { is_extension: true, ..row(name, types, formula, structure, Dense, args) }
}

const fn half_product(name: &'static str, factors: Precision) -> Routine {
    Routine {
        factors: Some(factors),
        ..extension(name, &[Single], Product, &[Trans, TransB, M, N, K, Alpha, A, B, Beta, C])
    }
}

const fn level1(name: &'static str, types: &'static [Precision], formula: Formula, args: &'static [Arg]) -> Routine {
    row(name, types, formula, General, Dense, args)
}

#[rustfmt::skip]
static ROUTINES: &[Routine] = &[
    level1("?scal",  ALL,       Scale,              &[N, Alpha, X]),
    level1("?#scal", CPLX,      Scale,              &[N, RealAlpha, X]),
    level1("?copy",  ALL,       Assign,             &[N, X, Y]),
    level1("?swap",  ALL,       Swap,               &[N, X, Y]),
    level1("?axpy",  ALL,       Axpy,               &[N, Alpha, X, Y]),
    level1("?#rot",  ALL,       Rotate,             &[N, X, Y, Cosine, Sine]),
    level1("?rotm",  REAL,      Rotate,             &[N, X, Y, Rotation]),
    level1("?dot",   REAL,      Dot(Op::Transpose), &[N, X, Y]),
    level1("?dotu",  CPLX,      Dot(Op::Transpose), &[N, X, Y]),
    level1("?dotc",  CPLX,      Dot(Op::Adjoint),   &[N, X, Y]),
    level1("dsdot",  &[Single], Dot(Op::Transpose), &[N, X, Y]),
    level1("sdsdot", &[Single], Dot(Op::Transpose), &[N, Alpha, X, Y]),
    level1("#?nrm2", ALL,       Norm,               &[N, X]),
    level1("#?asum", ALL,       AbsSum,             &[N, X]),
    level1("i?amax", ALL,       MaxIndex,           &[N, X]),

    row("?gemv",   ALL,  Apply,        General,    Dense,  &[Trans, M, N, Alpha, A, X, Beta, Y]),
    row("?gbmv",   ALL,  Apply,        General,    Band,   &[Trans, M, N, Kl, Ku, Alpha, A, X, Beta, Y]),
    row("?symv",   REAL, Apply,        Symmetric,  Dense,  &[Uplo, N, Alpha, A, X, Beta, Y]),
    row("?sbmv",   REAL, Apply,        Symmetric,  Band,   &[Uplo, N, K, Alpha, A, X, Beta, Y]),
    row("?spmv",   REAL, Apply,        Symmetric,  Packed, &[Uplo, N, Alpha, A, X, Beta, Y]),
    row("?hemv",   CPLX, Apply,        Hermitian,  Dense,  &[Uplo, N, Alpha, A, X, Beta, Y]),
    row("?hbmv",   CPLX, Apply,        Hermitian,  Band,   &[Uplo, N, K, Alpha, A, X, Beta, Y]),
    row("?hpmv",   CPLX, Apply,        Hermitian,  Packed, &[Uplo, N, Alpha, A, X, Beta, Y]),
    row("?trmv",   ALL,  ApplyInPlace, Triangular, Dense,  &[Uplo, Trans, Diag, N, A, X]),
    row("?tbmv",   ALL,  ApplyInPlace, Triangular, Band,   &[Uplo, Trans, Diag, N, K, A, X]),
    row("?tpmv",   ALL,  ApplyInPlace, Triangular, Packed, &[Uplo, Trans, Diag, N, A, X]),
    row("?trsv",   ALL,  Solve,        Triangular, Dense,  &[Uplo, Trans, Diag, N, A, X]),
    row("?tbsv",   ALL,  Solve,        Triangular, Band,   &[Uplo, Trans, Diag, N, K, A, X]),
    row("?tpsv",   ALL,  Solve,        Triangular, Packed, &[Uplo, Trans, Diag, N, A, X]),
    row("?ger",    REAL, Outer(Op::Transpose), General, Dense, &[M, N, Alpha, X, Y, A]),
    row("?geru",   CPLX, Outer(Op::Transpose), General, Dense, &[M, N, Alpha, X, Y, A]),
    row("?gerc",   CPLX, Outer(Op::Adjoint),   General, Dense, &[M, N, Alpha, X, Y, A]),
    row("?syr",    REAL, RankK,        Symmetric,  Dense,  &[Uplo, N, Alpha, X, A]),
    row("?spr",    REAL, RankK,        Symmetric,  Packed, &[Uplo, N, Alpha, X, A]),
    row("?her",    CPLX, RankK,        Hermitian,  Dense,  &[Uplo, N, RealAlpha, X, A]),
    row("?hpr",    CPLX, RankK,        Hermitian,  Packed, &[Uplo, N, RealAlpha, X, A]),
    row("?syr2",   REAL, Rank2K,       Symmetric,  Dense,  &[Uplo, N, Alpha, X, Y, A]),
    row("?spr2",   REAL, Rank2K,       Symmetric,  Packed, &[Uplo, N, Alpha, X, Y, A]),
    row("?her2",   CPLX, Rank2K,       Hermitian,  Dense,  &[Uplo, N, Alpha, X, Y, A]),
    row("?hpr2",   CPLX, Rank2K,       Hermitian,  Packed, &[Uplo, N, Alpha, X, Y, A]),

    row("?gemm",   ALL,  Product,      General,    Dense,  &[Trans, TransB, M, N, K, Alpha, A, B, Beta, C]),
    row("?gemmtr", ALL,  Product,      Symmetric,  Dense,  &[Uplo, Trans, TransB, N, K, Alpha, A, B, Beta, C]),
    row("?symm",   ALL,  Apply,        Symmetric,  Dense,  &[Side, Uplo, M, N, Alpha, A, B, Beta, C]),
    row("?hemm",   CPLX, Apply,        Hermitian,  Dense,  &[Side, Uplo, M, N, Alpha, A, B, Beta, C]),
    row("?syrk",   ALL,  RankK,        Symmetric,  Dense,  &[Uplo, Trans, N, K, Alpha, A, Beta, C]),
    row("?herk",   CPLX, RankK,        Hermitian,  Dense,  &[Uplo, Trans, N, K, RealAlpha, A, RealBeta, C]),
    row("?syr2k",  ALL,  Rank2K,       Symmetric,  Dense,  &[Uplo, Trans, N, K, Alpha, A, B, Beta, C]),
    row("?her2k",  CPLX, Rank2K,       Hermitian,  Dense,  &[Uplo, Trans, N, K, Alpha, A, B, RealBeta, C]),
    row("?trmm",   ALL,  ApplyInPlace, Triangular, Dense,  &[Side, Uplo, Trans, Diag, M, N, Alpha, A, B]),
    row("?trsm",   ALL,  Solve,        Triangular, Dense,  &[Side, Uplo, Trans, Diag, M, N, Alpha, A, B]),

    extension("?axpby",              ALL, Axpy,      &[N, Alpha, X, Beta, Y]),
    extension("i?amin",              ALL, MinIndex,  &[N, X]),
    extension("?geadd",              ALL, Axpy,      &[M, N, Alpha, A, Beta, C]),
    extension("?omatcopy",           ALL, Duplicate, &[Order, Trans, M, N, Alpha, A, B]),
    extension("?imatcopy",           ALL, Duplicate, &[Order, Trans, M, N, Alpha, A, NewStride]),
    extension("?gemm_batch",         ALL, Product,   &[Trans, TransB, M, N, K, Alpha, A, B, Beta, C, GroupSize]),
    extension("?gemm_batch_strided", ALL, Product,   &[Trans, TransB, M, N, K, Alpha, A, B, Beta, C, Count]),
    extension("?trsm_batch_strided", ALL, Solve,     &[Side, Uplo, Trans, Diag, M, N, Alpha, A, B, Count]),
    extension("bnnm", &[Precision::Byte], Quantised, &[M, N, K, A, B, C, Multiplier]),
    half_product("sbgemm", Precision::Bfloat16),
    half_product("shgemm", Precision::Float16),
    Routine {
        structure: Symmetric,
        ..extension("?gemmt", ALL, Product, &[Uplo, Trans, TransB, N, K, Alpha, A, B, Beta, C])
    },
];

impl Routine {
    /// The name in one precision, such as `dznrm2`.
    pub fn name(&self, precision: Precision) -> String {
        let real = if precision.is_complex() { precision.real().letter() } else { "" };
        self.template.replace('?', precision.letter()).replace('#', real)
    }

    /// The name without a precision, such as `nrm2`.
    pub fn family(&self) -> String {
        self.template.replace(['?', '#'], "")
    }

    /// 1, 2 or 3.
    pub fn level(&self) -> u8 {
        u8::from(self.takes(Matrix)) + if self.takes(Vector) { 1 } else { 2 }
    }

    /// Whether `arg` is in the argument list.
    pub fn takes(&self, arg: Arg) -> bool {
        self.args.contains(&arg)
    }

    /// The arguments that are letters in Fortran.
    pub fn options(&self) -> impl Iterator<Item = Arg> {
        self.args.iter().copied().filter(|arg| matches!(arg, Side | Uplo | Trans | TransB | Diag))
    }

    /// The arguments that are sizes, bandwidths or counts of members.
    pub fn dimensions(&self) -> impl Iterator<Item = Arg> {
        self.args.iter().copied().filter(|arg| matches!(arg, M | N | K | Kl | Ku | Count | GroupSize))
    }

    /// Whether a dimension counts diagonals.
    pub fn is_bandwidth(&self, dimension: Arg) -> bool {
        self.storage == Band && !matches!(dimension, M | N)
    }

    /// Whether the result is a number rather than an array.
    pub fn is_reduction(&self) -> bool {
        matches!(self.formula, Dot(_) | Norm | AbsSum | MaxIndex | MinIndex)
    }

    /// Every distinct setting of the options, as letters in argument order. The first is the default.
    pub fn variants(&self, precision: Precision) -> Vec<String> {
        let is_update = matches!(self.formula, RankK | Rank2K);
        self.options().fold(vec![String::new()], |prefixes, option| {
            let letters = match option {
                Side => "LR",
                Uplo => "LU",
                Diag => "NU",
                _ if is_update && self.structure == Hermitian => "NC",
                _ if is_update || !precision.is_complex() => "NT",
                _ => "NTC",
            };
            prefixes.iter().flat_map(|prefix| letters.chars().map(move |letter| format!("{prefix}{letter}"))).collect()
        })
    }
}

/// The routines that a name (`dgemm`), a family (`gemm`), a level (`level3`) or `extensions` stands for.
pub fn select(selector: &str) -> Result<Vec<(&'static Routine, Precision)>> {
    let all = ROUTINES.iter().flat_map(|routine| routine.precisions.iter().map(move |&precision| (routine, precision)));
    let is_selected = |&(routine, precision): &(&Routine, Precision)| {
        selector == routine.name(precision)
            || selector == routine.family()
            || if routine.is_extension {
                selector == "extensions"
            } else {
                selector == format!("level{}", routine.level())
            }
    };
    let selected: Vec<_> = all.filter(is_selected).collect();
    ensure!(
        !selected.is_empty(),
        "`{selector}` is not a routine (dgemm), a family (gemm), a level (level3) or `extensions`"
    );
    Ok(selected)
}
