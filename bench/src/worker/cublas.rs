//! cuBLAS's nearest to each extension, whose arguments differ from the routine's own.

use anyhow::Result;

use super::cuda::Gpu;
use crate::blas::{Arg, Case, Formula, Precision};

// Values of cudaDataType, cublasComputeType_t and cublasGemmAlgo_t.
const REAL_32: u64 = 0;
const HALF: u64 = 2;
const SIGNED_8: u64 = 3;
const SIGNED_32: u64 = 10;
const BFLOAT: u64 = 14;
const COMPUTE_REAL_32: u64 = 68;
const COMPUTE_SIGNED_32: u64 = 72;
const ANY_ALGORITHM: u64 = u64::MAX;

/// The function's name, unless the routine is a standard one.
pub fn name(case: &Case) -> Option<String> {
    let letter = case.name()[..1].to_uppercase();
    match case.routine.formula {
        _ if case.routine.factors.is_some() => Some("cublasGemmEx".into()),
        Formula::Quantised => Some("cublasGemmEx".into()),
        Formula::Product if case.routine.takes(Arg::Count) => Some(format!("cublas{letter}gemmStridedBatched")),
        Formula::Solve if case.routine.takes(Arg::Count) => Some(format!("cublas{letter}trsmBatched")),
        _ => None,
    }
}

/// Turns a handle and the routine's own arguments into that function's. Gives the address of an int8 product's sums.
pub fn adapt(words: &mut Vec<u64>, case: &Case, gpu: &Gpu) -> Result<Option<u64>> {
    match (case.routine.formula, &words[..]) {
        (Formula::Product, &[ref front @ .., a, lda, b, ldb, beta, c, ldc]) if case.routine.factors.is_some() => {
            let kind = if case.element(0) == Precision::Bfloat16 { BFLOAT } else { HALF };
            *words =
                [front, &[a, kind, lda, b, kind, ldb, beta, c, REAL_32, ldc, COMPUTE_REAL_32, ANY_ALGORITHM]].concat();
        }
        (Formula::Solve, &[ref front @ .., a, lda, stride_a, b, ldb, stride_b, count])
            if case.routine.takes(Arg::Count) =>
        {
            let list = |start: u64, stride: u64| {
                let address = |member| start + member * stride * case.precision.bytes() as u64;
                gpu.keep(&(0..count).flat_map(|member| address(member).to_ne_bytes()).collect::<Vec<_>>())
            };
            *words = [front, &[list(a, stride_a)?, lda, list(b, stride_b)?, ldb, count]].concat();
        }
        (Formula::Quantised, &[handle, m, n, k, a, _, lda, b, _, ldb, ..]) => {
            static SCALARS: [i32; 2] = [1, 0];
            let [one, zero] = SCALARS.each_ref().map(|scalar| std::ptr::from_ref(scalar) as u64);
            let sums = gpu.keep(&vec![0; (m * n) as usize * size_of::<i32>()])?;
            *words = vec![handle, 1, 0, n, m, k, one, b, SIGNED_8, ldb, a, SIGNED_8, lda, zero, sums, SIGNED_32, n];
            words.extend([COMPUTE_SIGNED_32, ANY_ALGORITHM]);
            return Ok(Some(sums));
        }
        _ => {}
    }
    Ok(None)
}

/// The worst error on the diagonal of an int8 product, which takes the bytes as signed and has no offsets.
pub fn integer_error(case: &Case, arrays: &[&[u8]], gpu: &Gpu, sums: u64) -> Result<f64> {
    let [a, b, _] = case.operands()[..] else { unreachable!("a product has three operands") };
    let mut worst = 0.0;
    for i in (0..a.rows.min(b.rows)).step_by(61) {
        let pairs = arrays[0][i * a.stride..][..a.columns].iter().zip(&arrays[1][i * b.stride..]);
        let want: f64 = pairs.map(|(&x, &y)| f64::from(x as i8) * f64::from(y as i8)).sum();
        let got = i32::from_ne_bytes(gpu.fetch(sums + (i * (b.rows + 1) * size_of::<i32>()) as u64)?);
        worst = (f64::from(got) - want).abs().max(worst);
    }
    Ok(worst)
}
