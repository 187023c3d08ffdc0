//! The command line.

use std::num::{NonZeroU64, NonZeroUsize, ParseIntError};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::blas::{self, Case, Precision, Routine};
use crate::contender::Contender;
use crate::mode::Mode;
use crate::{layouts, suite, system};

const PATTERNS: &str = "\
Patterns are ROUTINES:SHAPES[:SETTINGS]..., and each field lists alternatives with commas:
  ROUTINES  dgemm, gemm, level3, extensions
  SHAPES    100, or the dimensions in argument order: 100x200x300
  SETTINGS  Option letters in argument order (NT, RUTN) or all; fortran, row; odd, pad=N, inc=N, offset=N;
            overwrite (alpha 1, beta 0), update (-1, 1); normal, positive, wide, cancelling
For example: dgemm,zgemm:3,11x13x9:NN,NT:row. Each printed case is a pattern.";

/// Times tileblas beside other BLAS libraries, and checks every result.
#[derive(clap::Parser)]
#[command(after_help = format!("{}\n\n{}\n\n{PATTERNS}", suite::SUITES, layouts::SUITES))]
pub struct Options {
    /// Suites and patterns [default: overview, and with a GPU, offload-overview and resident-overview]
    pub work: Vec<String>,
    /// The comparison that patterns are run in
    #[arg(long, default_value = "cpu")]
    pub mode: Mode,
    /// Threads for the CPU mode: a number, or `all`
    #[arg(short, long, default_value = "1", value_parser = threads)]
    pub threads: usize,
    /// Milliseconds for each case and library [default: 4 on the CPU, 15 to 25 on the GPU]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..=2000))]
    pub time: Option<u32>,
    /// Start no case after this long, and summarise what was done
    #[arg(long, value_name = "SECONDS")]
    pub stop_after: Option<u64>,
    /// Give up on a library's case after this long without a reply
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    pub timeout: NonZeroU64,
    /// Pin the operands, for the GPU modes
    #[arg(long)]
    pub pinned: bool,
    /// Keep the operands off transparent huge pages
    #[arg(long)]
    pub small_pages: bool,
    /// Print only the summaries
    #[arg(short, long)]
    pub brief: bool,
    /// Also write the results to a file, as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Also draw the results in an SVG file, with a panel for each suite or pattern
    #[arg(long, value_name = "FILE")]
    pub plot: Option<PathBuf>,

    /// The tileblas to time
    #[arg(short, long, value_name = "PATH", default_value = "build/lib/libtileblas.so", help_heading = "Libraries")]
    pub library: PathBuf,
    /// The directory that holds OpenBLAS, BLIS and MKL [default: the loader's path]
    #[arg(long, value_name = "DIR", help_heading = "Libraries")]
    pub peers: Option<PathBuf>,
    /// A CPU peer: NAME=PATH[,prefix=TEXT][,suffix=TEXT][,VARIABLE=VALUE]...
    #[arg(long, help_heading = "Libraries")]
    pub peer: Vec<Contender>,
    /// cuBLAS, which includes cuBLASXt
    #[arg(long, value_name = "PATH", default_value = "libcublas.so.13", help_heading = "Libraries")]
    pub cublas: PathBuf,
    /// cuRAND
    #[arg(long, value_name = "PATH", default_value = "libcurand.so.10", help_heading = "Libraries")]
    pub curand: PathBuf,
    /// Keep only these peers
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Libraries")]
    pub only: Vec<String>,
    /// Time tileblas without peers
    #[arg(long, conflicts_with = "only", help_heading = "Libraries")]
    pub alone: bool,

    /// Keep only these routines (dgemm), families (gemm) or levels (level3)
    #[arg(
        short,
        long,
        value_delimiter = ',',
        default_value = "level1,level2,level3,extensions",
        help_heading = "Cases"
    )]
    routines: Vec<String>,
    /// Keep only the precisions with these letters
    #[arg(short, long, value_name = "LETTERS", default_value = "sdcz", help_heading = "Cases")]
    precisions: String,
    /// Keep only cases whose largest dimension is at least this
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Cases")]
    min_size: usize,
    /// Keep, and draw, only cases with no dimension above this
    #[arg(long, value_name = "N", help_heading = "Cases")]
    pub max_size: Option<usize>,
    /// The seed of the drawn suites
    #[arg(short, long, default_value_t = 1, help_heading = "Cases")]
    pub seed: u64,
    /// How many cases to draw from each class
    #[arg(short = 'n', long, help_heading = "Cases")]
    pub count: Option<usize>,
    /// Draw row-major calls
    #[arg(long, help_heading = "Cases")]
    pub row_major: bool,
    /// Draw increments from 2 to 4
    #[arg(long, help_heading = "Cases")]
    pub strided: bool,

    #[arg(long, hide = true)]
    pub worker: bool,
    #[arg(long, hide = true)]
    pub draw: bool,
}

fn threads(text: &str) -> Result<usize, ParseIntError> {
    if text == "all" { Ok(system::cores()) } else { text.parse().map(NonZeroUsize::get) }
}

impl Options {
    /// The routines that pass `--routines` and `--precisions`.
    pub fn selected_routines(&self) -> Result<Vec<(&'static Routine, Precision)>> {
        ensure!(self.precisions.chars().all(|letter| "sdcz,".contains(letter)), "the precisions are s, d, c and z");
        let mut routines = self.routines.iter().map(|name| blas::select(name)).collect::<Result<Vec<_>>>()?.concat();
        routines.retain(|(_, precision)| self.precisions.contains(precision.letter()));
        Ok(routines)
    }

    /// Whether a case passes `--min-size` and `--max-size`.
    pub fn allows_sizes(&self, case: &Case) -> bool {
        (self.min_size..=self.max_size.unwrap_or(usize::MAX)).contains(&case.largest_size())
    }
}
