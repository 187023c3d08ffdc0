//! The suites of the routines that the standard lacks.

use anyhow::Result;

use super::{Contents, expand_all};
use crate::floor::Goal::{Each, EachBelowBandwidth, EachBelowCeiling, Mean};
use crate::mode::Mode;

const COPIES: &[&str] = &[
    "somatcopy,domatcopy,zomatcopy:32,100,512,1000,3001x2003:T",
    "dimatcopy:100,1000,3001x2003:T",
    "dgeadd,dgemmt:100,1000",
    "daxpby,idamin:1000,1000000",
];

const BATCHES: &[&str] = &[
    "sgemm_batch_strided,dgemm_batch_strided,dgemm_batch,dtrsm_batch_strided:2,3,4,6,8,12,16,24,32",
    "zgemm_batch_strided,strsm_batch_strided:2,5,16",
    "dgemm_batch_strided:3,8,21:TN",
    "dgemm_batch_strided:4x4x4x400000,12x12x12x40000,32x32x32x6000",
];

const HALVES: &[&str] = &["sbgemm,shgemm:64,256,1000,2000,4000x8x1000", "sbgemm,shgemm:500:NT,TN"];

const BNNM: &[&str] = &["bnnm:256,500,1000,2000"];

/// Each array is larger than an H100's cache, or nearly.
const RESIDENT_BATCHES: &[&str] = &[
    "gemm_batch_strided:4x4x4x500000,8x8x8x150000,13x13x13x50000,16x16x16x40000,24x24x24x16000",
    "gemm_batch_strided:32x32x32x10000,48x48x48x4000,64x64x64x2500",
    "trsm_batch_strided:4x4x500000,8x8x150000,13x13x50000,16x16x40000,32x32x10000,64x64x2500",
];

/// What an H100 SXM reads in dgemv, in GB/s.
const H100_BANDWIDTH: f64 = 3100.0;

const RESIDENT_HALVES: &[&str] = &["sbgemm,shgemm:4096,4099,8192:overwrite", "sbgemm:4096:NN,NT,TN,TT"];

const ROUTING: &[&str] = &[
    "sbgemm,shgemm,bnnm:512,1024,2048,4096",
    "dgemm_batch_strided:96x96x96x1000,200x200x200x200,500x500x500x40",
    "dtrsm_batch_strided:96x96x1000,300x300x100",
];

/// The suite of that name, if there is one.
pub fn suite(name: &str) -> Result<Option<(Mode, Contents)>> {
    let (mode, patterns, floors) = match name {
        "copies" => {
            (Mode::Cpu, COPIES, vec![Each(2.0).for_some("omatcopy", |case| case.routine.family() == "omatcopy")])
        }
        "batches" => (Mode::Mkl, BATCHES, vec![Mean(2.0).for_all(), EachBelowCeiling(2.0).for_all()]),
        "halves" => (Mode::MklAvx2, HALVES, vec![Each(1.0).for_all()]),
        "bnnm" => (Mode::Sgemm, BNNM, vec![Each(if has_vnni() { 3.0 } else { 1.5 }).for_all()]),
        "bnnm-avx2" => (Mode::SgemmAvx2, BNNM, vec![Each(1.5).for_all()]),
        "resident-batches" => {
            let goal = EachBelowBandwidth { ratio: 1.5, bandwidth: H100_BANDWIDTH };
            (Mode::Resident, RESIDENT_BATCHES, vec![goal.for_all()])
        }
        "resident-halves" => {
            let odd = Each(3.0).for_some("4099", |case| case.largest_size() == 4099);
            (Mode::Resident, RESIDENT_HALVES, vec![Each(0.9).for_all(), odd])
        }
        "resident-bnnm" => (Mode::Resident, &["bnnm:4096,8192"][..], vec![Each(0.8).for_all()]),
        "routing-extensions" => (Mode::Routing, ROUTING, vec![Each(1.0 / 1.1).for_all()]),
        _ => return Ok(None),
    };
    Ok(Some((mode, (expand_all(patterns)?, floors))))
}

fn has_vnni() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512vnni");
    #[cfg(not(target_arch = "x86_64"))]
    false
}
