//! A library, and the settings under which it is timed.

use std::os::fd::RawFd;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};

use crate::blas::Case;

/// Which of a library's interfaces is called.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Api {
    /// The CBLAS and Fortran names, on host memory.
    #[default]
    Standard,
    /// `tileblas_cuda_*`, on GPU memory.
    Stream,
    /// cuBLAS, on GPU memory.
    Cublas,
    /// cuBLASXt, on host memory.
    CublasXt { tile: i32 },
}

impl Api {
    /// Whether the operands are in GPU memory.
    pub fn is_resident(self) -> bool {
        matches!(self, Self::Stream | Self::Cublas)
    }

    /// Whether the caller is a CUDA program.
    pub fn needs_context(self) -> bool {
        self != Self::Standard
    }
}

/// One column of a comparison.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Contender {
    pub name: String,
    pub path: PathBuf,
    pub api: Api,
    /// What comes before each symbol's standard name.
    pub prefix: String,
    /// What comes after it.
    pub suffix: String,
    /// Variables for its process. The last value of each holds.
    pub environment: Vec<(String, String)>,
    /// A case to repeat, for at least so many seconds, before anything is timed.
    pub warm_up: Option<(String, f64)>,
    /// A routine to time in place of each case's, on the same sizes.
    pub stand_in: Option<String>,
    /// The table of random numbers that its process inherits.
    pub numbers: RawFd,
}

impl Contender {
    /// The standard names of the library at `path`.
    pub fn new(name: &str, path: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), path: path.into(), ..Self::default() }
    }

    /// What it runs when the others run `case`.
    pub fn own_case(&self, case: &Case) -> Result<Case> {
        let Some(name) = &self.stand_in else { return Ok(case.clone()) };
        let sizes: Vec<_> = case.sizes.iter().map(usize::to_string).collect();
        format!("{name}:{}:overwrite", sizes.join("x")).parse()
    }

    /// Sets a variable, unless the contender already does.
    pub fn with(mut self, variable: &str, value: impl ToString) -> Self {
        self.environment.insert(0, (variable.into(), value.to_string()));
        self
    }
}

impl FromStr for Contender {
    type Err = Error;

    /// Reads `NAME=PATH[,prefix=TEXT][,suffix=TEXT][,VARIABLE=VALUE]...`.
    fn from_str(text: &str) -> Result<Self> {
        let mut pairs =
            text.split(',').map(|pair| pair.split_once('=').with_context(|| format!("`{pair}` has no `=`")));
        let (name, path) = pairs.next().context("a peer needs NAME=PATH")??;
        pairs.try_fold(Self::new(name, path), |peer, pair| {
            Ok(match pair? {
                ("prefix", prefix) => Self { prefix: prefix.into(), ..peer },
                ("suffix", suffix) => Self { suffix: suffix.into(), ..peer },
                (variable, value) => peer.with(variable, value),
            })
        })
    }
}
