//! The suites that need a GPU. Their floors are an H100's.

use anyhow::Result;
use fastrand::Rng;

use super::{Contents, expand_all};
use crate::blas::Case;
use crate::floor::Floor;
use crate::floor::Goal::{Each, EachUnless, Mean, ShareOfDgemv, Tflops};
use crate::mode::Mode;

const OVERVIEW: &[&str] = &["gemm,dsyrk,dtrsm:4099,8192"];

/// cuBLASXt takes seconds at 16384, so that size has every gemm but only one precision of each other kind.
const OFFLOAD: &[&str] = &[
    "level3:2048,4099,8192",
    "gemm:8192x8192x512:NT",
    "gemmtr,syrk,herk,syr2k,her2k:8192x512",
    "gemm,ssymm,dsyrk,cherk,ssyr2k,dgemmtr,strmm,dtrsm:16384",
];

const RESIDENT: &[&str] = &["level3:1000,2048,4099,8192"];

const RESIDENT_GEMM: &[&str] = &["sgemm,cgemm:4096,8192:NN,NT,TN,TT", "dgemm,zgemm:8192"];

const RESIDENT_LARGE: &[&str] = &["gemv:16384:N,T", "symv,hemv,spmv,hpmv:16384:L,U", "trmv,trsv:16384:LNN,UTN"];

/// Odd sizes get random options. Bands have 16 diagonals a side, unless the shape says otherwise.
const RESIDENT_LEVEL2: &[&str] = &[
    "level2:65,1000,4099",
    "gemv:256,2048:N,T",
    "gemv:100000x100,100x100000:N,T",
    "gbmv:50000:N,T",
    "sbmv,hbmv,tbmv:50000,20001x300",
];

const RESIDENT_LEVEL1: &[&str] = &["level1:1000,100000,2000000,40000000", "axpy,dot,dotc:2000000:inc=2"];

const ACCURACY: &[&str] = &["sgemm:4096x4096x256,4096x4096x8192:overwrite:normal,positive,wide,cancelling"];

const ROUTING: &[&str] = &[
    "dgemm:64,128,256,384,512,768,1024,1536,2048,4096,8192",
    "sgemm,zgemm,dsyrk,dtrsm:256,512,1024,2048",
    "dgemm:8192x8192x32,8192x8192x256,8192x32x8192,256x256x65536",
    "dtrsm:128x8192,4096x64",
];

/// The suite of that name, if there is one.
pub fn suite(name: &str) -> Result<Option<(Mode, Contents)>> {
    let (mode, patterns, floors): (_, &[&str], _) = match name {
        "offload-overview" => (Mode::Offload, OVERVIEW, vec![]),
        "offload" => (Mode::Offload, OFFLOAD, offload_floors()),
        "resident-overview" => (Mode::Resident, OVERVIEW, vec![]),
        "resident" => (Mode::Resident, RESIDENT, vec![Mean(1.5).for_all(), Each(0.85).for_all()]),
        "resident-gemm" => {
            let single = Each(2.0).for_some("sgemm and cgemm", |case| matches!(&*case.name(), "sgemm" | "cgemm"));
            (Mode::Resident, RESIDENT_GEMM, vec![single, Tflops(45.0).for_some("dgemm", |case| case.name() == "dgemm")])
        }
        "resident-large" => {
            let reads_half = |case: &Case| !matches!(&*case.routine.family(), "gemv" | "trsv");
            let bandwidth = ShareOfDgemv(0.75).for_some("symv, spmv and trmv", reads_half);
            (Mode::Resident, RESIDENT_LARGE, vec![Mean(1.5).for_all(), Each(0.9).for_all(), bandwidth])
        }
        "resident-level2" => (Mode::Resident, RESIDENT_LEVEL2, vec![Each(0.9).for_all()]),
        "resident-level1" => (Mode::Resident, RESIDENT_LEVEL1, vec![Each(0.9).for_all()]),
        "portable" => {
            let double = Tflops(25.0).for_some("dgemm", |case| case.name() == "dgemm");
            (
                Mode::Portable,
                &["gemm:8192"],
                vec![double, Tflops(35.0).for_some("sgemm", |case| case.name() == "sgemm")],
            )
        }
        "accuracy" => (Mode::Accuracy, ACCURACY, vec![Each(1.0).for_all()]),
        "routing" => (Mode::Routing, ROUTING, vec![Each(1.0 / 1.1).for_all()]),
        "single-call" => (Mode::SingleCall, &["dgemm:256,1024,2048,4096,6144,8192"], vec![Each(1.0 / 1.1).for_all()]),
        "memory-cap" => (Mode::MemoryCap, &["dgemm:16384"], vec![Each(0.5).for_all()]),
        _ => return Ok(None),
    };
    let mut rng = Rng::with_seed(1);
    Ok(Some((mode, (expand_all(patterns)?.into_iter().map(|case| vary(case, &mut rng)).collect(), floors))))
}

/// Gives odd sizes random options, and gemmtr the transposes that cuBLAS's syrkx can match.
fn vary(mut case: Case, rng: &mut Rng) -> Case {
    if case.routine.family() == "gemmtr" {
        case.options = "LNT".into();
    } else if case.largest_size() % 2 == 1 {
        case.options = rng.choice(case.routine.variants(case.precision)).expect("every routine has a variant");
    }
    case
}

fn offload_floors() -> Vec<Floor> {
    let is_large_gemm = |case: &Case| case.routine.family() == "gemm" && case.sizes.iter().all(|&size| size >= 4096);
    vec![
        Mean(3.0).for_all(),
        EachUnless { ratio: 2.0, tflops: 40.0 }.for_all(),
        EachUnless { ratio: 2.5, tflops: 40.0 }.for_some("gemm from 4096", is_large_gemm),
        Tflops(45.0).for_some("dgemm at 16384", |case| case.name() == "dgemm" && case.sizes == [16384; 3]),
    ]
}
