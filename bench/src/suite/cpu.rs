//! The suites that run on the CPU.

use anyhow::Result;

use super::class::Class;
use super::{Contents, expand_all};
use crate::cli::Options;
use crate::floor::Goal::{Each, Mean, MeanBelowCeiling};

const OVERVIEW: &[&str] = &[
    "dgemm:3,11x13x9,64,256,3000x3x900",
    "gemm:1000",
    "dsymm,dsyrk,dtrmm,dtrsm:26x22,1000",
    "dgemv,dsymv,dtrsv,dger:32,1000",
    "dgbmv:1000x1000x2x2",
    "ddot,daxpy,dnrm2,idamax:4,1000,1000000",
];

const GEMM: &[&str] = &["gemm:1000:all", "gemm:2001:NN,NT,TN,TT", "gemm:4000"];

const ROUTINES: &[&str] = &["level3:1000", "level2:1000", "level1:2000,1000000"];

/// The suite of that name, if there is one.
pub fn suite(name: &str, options: &Options) -> Result<Option<Contents>> {
    let class = |class: Class, serial_mean| -> Result<Contents> {
        let (mean, each) = if options.threads == 1 { (serial_mean, 0.9) } else { (Mean(1.0), 0.8) };
        Ok((class.draw(options)?, vec![mean.for_all(), Each(each).for_all()]))
    };
    Ok(Some(match name {
        "overview" => (expand_all(OVERVIEW)?, vec![]),
        "gemm" => (expand_all(GEMM)?, vec![Each(0.95).for_all()]),
        "routines" => {
            let level3 = Each(0.9).for_some("Level 3", |case| case.routine.level() == 3);
            (expand_all(ROUTINES)?, vec![level3, Each(0.7).for_some("Levels 1 and 2", |case| case.routine.level() < 3)])
        }
        "small" => class(Class::Small, MeanBelowCeiling(2.0))?,
        "skinny" => class(Class::Skinny, MeanBelowCeiling(1.5))?,
        "medium" => class(Class::Medium, MeanBelowCeiling(1.15))?,
        "large" => class(Class::Large, Mean(1.0))?,
        "level2" => class(Class::Level2, MeanBelowCeiling(1.4))?,
        "level1" => class(Class::Level1, MeanBelowCeiling(1.3))?,
        "parallel" => {
            let cases = [Class::Skinny.draw(options)?, Class::Medium.draw(options)?, Class::Large.draw(options)?];
            (cases.concat(), vec![Mean(1.15).for_all()])
        }
        _ => return Ok(None),
    }))
}
