//! Named sets of cases, with the floors that apply to them.

mod class;
mod cpu;
mod extensions;
mod gpu;

use anyhow::{Result, ensure};

use crate::blas::{self, Case};
use crate::cli::Options;
use crate::floor::Floor;
use crate::mode::Mode;

/// The suites, for `--help`.
pub const SUITES: &str = "\
CPU suites:
  overview           A few cases of each kind
  gemm               n from 1000 to 4000, in every precision and transpose
  routines           Every routine, at fixed sizes
  small              Level 3, drawn from the seed: every dimension up to 64
  skinny             ... some dimensions up to 32, the others from 128 to 4000
  medium             ... 64 to 512
  large              ... 512 to 4000
  parallel           ... skinny, medium and large together, for --threads all
  level2             Level 2, drawn from the seed: 4 to 4000
  level1             Level 1, drawn from the seed: 4 to 10 million
  copies             Transposing omatcopy, and the other extensions that OpenBLAS has
  batches            Batches of sizes 2 to 32, beside MKL
  halves             sbgemm and shgemm beside MKL, both on AVX2
  bnnm               bnnm beside tileblas's own sgemm
  bnnm-avx2          ... both on AVX2

GPU suites:
  offload            All of Level 3 from host memory, beside tuned cuBLASXt
  offload-overview   ... a few cases
  resident           All of Level 3 on GPU memory, beside cuBLAS
  resident-overview  ... a few cases
  resident-gemm      ... large gemm, with every transpose in single precision
  resident-large     ... gemv, symv, spmv, trmv and trsv at n = 16384
  resident-level2    ... the rest of Level 2, and smaller sizes
  resident-level1    ... Level 1
  resident-batches   ... strided batches of sizes 4 to 64
  resident-halves    ... sbgemm and shgemm
  resident-bnnm      ... bnnm, beside the int8 product
  portable           ... gemm on the portable kernels
  accuracy           sgemm's worst error on four kinds of data, beside cuBLAS's
  routing            The automatic route, once warm, beside the better forced route
  routing-extensions ... for narrow products and strided batches
  single-call        A process that makes one call: the automatic route beside the CPU
  memory-cap         dgemm within 1 GiB of GPU memory, beside no cap";

/// Cases to compare in one mode.
pub struct Suite {
    pub name: String,
    pub mode: Mode,
    pub cases: Vec<Case>,
    pub floors: Vec<Floor>,
}

impl Suite {
    /// The suite of that name or, failing that, the cases of that pattern; either after the options' filters.
    pub fn named(name: &str, options: &Options) -> Result<Self> {
        let (mode, (mut cases, floors)) =
            match (cpu::suite(name, options)?, gpu::suite(name)?.or(extensions::suite(name)?)) {
                (Some(contents), _) => (Mode::Cpu, contents),
                (_, Some(suite)) => suite,
                _ => (options.mode, (blas::expand(name)?, vec![])),
            };
        let routines = options.selected_routines()?;
        cases.retain(|case| routines.contains(&(case.routine, case.precision)) && options.allows_sizes(case));
        let fits = |case: &Case| case.operands().iter().all(|operand| i32::try_from(operand.stride).is_ok());
        ensure!(cases.iter().all(fits), "a leading dimension of `{name}` does not fit a 32-bit integer");
        Ok(Self { name: name.into(), mode, cases, floors })
    }
}

type Contents = (Vec<Case>, Vec<Floor>);

fn expand_all(patterns: &[&str]) -> Result<Vec<Case>> {
    Ok(patterns.iter().map(|pattern| blas::expand(pattern)).collect::<Result<Vec<_>>>()?.concat())
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn every_suite_in_the_help_has_cases() {
        let options = Options::parse_from(["bench"]);
        let names: Vec<_> = SUITES.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
        assert!(names.len() > 10);
        for name in names {
            assert!(!Suite::named(name, &options).unwrap().cases.is_empty(), "{name}");
        }
    }
}
