//! cuBLAS: its handles, its name for each routine, and its nearest to each extension, whose arguments differ.

use std::ffi::c_int;

use anyhow::{Result, ensure};

use super::cuda::{Gpu, checked};
use crate::blas::{Arg, Case, Formula, Op, Precision};
use crate::contender::Api;
use crate::symbols::Symbols;

// Values of cudaDataType, cublasComputeType_t and cublasGemmAlgo_t.
const REAL_32: u64 = 0;
const HALF: u64 = 2;
const SIGNED_8: u64 = 3;
const SIGNED_32: u64 = 10;
const BFLOAT: u64 = 14;
const COMPUTE_REAL_32: u64 = 68;
const COMPUTE_SIGNED_32: u64 = 72;
const ANY_ALGORITHM: u64 = u64::MAX;

/// A cuBLAS handle on `stream`, in the default math mode, which keeps single precision off TF32.
pub fn handle(cublas: &Symbols, stream: u64) -> Result<u64> {
    let mut handle = 0;
    checked!(cublas, cublasCreate_v2(&mut handle => *mut u64));
    checked!(cublas, cublasSetStream_v2(handle => u64, stream => u64));
    Ok(handle)
}

/// Makes the handle take scalars from the host, and write results to GPU memory as tileblas does if `to_device`.
pub fn set_pointer_mode(cublas: &Symbols, handle: u64, to_device: bool) -> Result<()> {
    checked!(cublas, cublasSetPointerMode_v2(handle => u64, to_device.into() => c_int));
    Ok(())
}

/// A cuBLASXt handle on the first GPU, which pins the operands of each call.
pub fn xt_handle(cublas: &Symbols, tile: c_int) -> Result<u64> {
    const PINNING_ENABLED: c_int = 1;
    let (mut handle, mut devices) = (0, [0]);
    checked!(cublas, cublasXtCreate(&mut handle => *mut u64));
    checked!(cublas, cublasXtDeviceSelect(handle => u64, 1 => c_int, devices.as_mut_ptr() => *mut c_int));
    checked!(cublas, cublasXtSetBlockDim(handle => u64, tile => c_int));
    checked!(cublas, cublasXtSetPinningMemMode(handle => u64, PINNING_ENABLED => c_int));
    Ok(handle)
}

/// The function that computes a case, unless none can.
pub fn name(case: &Case, api: Api) -> Option<String> {
    let mut name = case.name().replace("gemmtr", "syrkx");
    name[..1].make_ascii_uppercase();
    let (letter, is_syrkx) = (&name[..1], name.ends_with("syrkx"));
    let ops = (case.op(Arg::Trans), case.op(Arg::TransB));
    if case.row_major || is_syrkx && !matches!(ops, (Op::Plain, Op::Transpose) | (Op::Transpose, Op::Plain)) {
        return None;
    }
    Some(match case.routine.formula {
        _ if matches!(api, Api::CublasXt { .. }) => format!("cublasXt{name}"),
        _ if is_syrkx => format!("cublas{name}"),
        _ if case.routine.factors.is_some() => "cublasGemmEx".into(),
        Formula::Quantised => "cublasGemmEx".into(),
        Formula::Product if case.routine.takes(Arg::Count) => format!("cublas{letter}gemmStridedBatched"),
        Formula::Solve if case.routine.takes(Arg::Count) => format!("cublas{letter}trsmBatched"),
        _ => format!("cublas{name}_v2"),
    })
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
