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
    use crate::cli::SUITES;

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
