//! The kinds of comparison: who takes part in each, and how it is timed.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cli::Options;
use crate::contender::{Api, Contender};
use crate::numbers;

const THREAD_VARIABLES: [&str; 5] =
    ["TILEBLAS_NUM_THREADS", "OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"];

/// What is compared with what.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The CPU, beside OpenBLAS, BLIS and MKL
    Cpu,
    /// The CPU, beside MKL alone
    Mkl,
    /// The same, with both held to AVX2
    MklAvx2,
    /// The CPU, beside tileblas's own sgemm on the same sizes
    Sgemm,
    /// The same, on AVX2
    SgemmAvx2,
    /// The GPU from host memory, beside tuned cuBLASXt
    Offload,
    /// Data on the GPU, beside cuBLAS
    Resident,
    /// The same, with the portable kernels forced
    Portable,
    /// The same, comparing errors instead of times
    Accuracy,
    /// The automatic route, once warm, beside each forced route
    Routing,
    /// A whole process that makes one call: the automatic route beside the CPU
    SingleCall,
    /// The GPU within 1 GiB of its memory, beside the GPU with no cap
    MemoryCap,
}

/// How long each library gets on each case, in seconds.
#[derive(Clone, Copy)]
pub struct Timing {
    /// The total for short calls, which are timed in batches.
    pub budget: f64,
    /// Long calls get no further round once they have used this much.
    pub limit: f64,
    /// Whether the median round counts, or the fastest.
    pub takes_median: bool,
}

impl Mode {
    /// Whether nothing runs on a GPU.
    pub fn is_cpu(self) -> bool {
        matches!(self, Self::Cpu | Self::Mkl | Self::MklAvx2 | Self::Sgemm | Self::SgemmAvx2)
    }

    /// Whether the machine's measured ceiling applies.
    pub fn has_ceiling(self) -> bool {
        matches!(self, Self::Cpu | Self::Mkl)
    }

    /// The mode's timing, scaled to `--time`.
    pub fn timing(self, options: &Options) -> Timing {
        let (usual, limit) = match self {
            Self::Cpu | Self::Mkl | Self::MklAvx2 | Self::Sgemm | Self::SgemmAvx2 => (0.004, 0.2),
            Self::Resident | Self::Portable | Self::Accuracy => (0.015, 0.12),
            Self::Offload | Self::Routing => (0.025, 0.25),
            Self::SingleCall | Self::MemoryCap => (0.025, 1.2),
        };
        let budget = options.time.map_or(usual, |milliseconds| f64::from(milliseconds) / 1e3);
        // Noise only slows a CPU, but a GPU's first rounds may run at a clock that it cannot hold.
        Timing {
            budget,
            limit: limit * budget / usual,
            takes_median: !self.is_cpu() && !matches!(self, Self::Routing | Self::SingleCall),
        }
    }

    /// tileblas, then the peers that the options leave in, all with the same numbers.
    pub fn contenders(self, options: &Options) -> Result<Vec<Contender>> {
        let mut contenders = self.line_up(options);
        let peers = contenders.split_off(1);
        let names: Vec<_> = peers.iter().map(|peer| peer.name.clone()).collect();
        let is_wanted = |peer: &Contender| options.only.is_empty() || options.only.contains(&peer.name);
        contenders.extend(peers.into_iter().filter(|peer| !options.alone && is_wanted(peer)));
        ensure!(options.alone || contenders.len() > 1, "--only names none of the peers {names:?}");
        let numbers = numbers::share(&options.library)?;
        Ok(contenders.into_iter().map(|contender| Contender { numbers, ..contender }).collect())
    }

    fn line_up(self, options: &Options) -> Vec<Contender> {
        let on = |name, device| Contender::new(name, &options.library).with("TILEBLAS_DEVICE", device);
        let warm = |contender| Contender { warm_up: Some(("dgemm:2048".into(), 0.0)), ..contender };
        let cublas = |name, api| Contender { api, ..Contender::new(name, &options.cublas) };
        let stream = Contender { api: Api::Stream, ..Contender::new("tileblas", &options.library) };
        match self {
            Self::Cpu | Self::Mkl | Self::MklAvx2 | Self::Sgemm | Self::SgemmAvx2 => {
                let limit = |contender| {
                    THREAD_VARIABLES.iter().fold(contender, |it: Contender, name| it.with(name, options.threads))
                };
                let cap = |contender: Contender| match self {
                    Self::MklAvx2 | Self::SgemmAvx2 => {
                        contender.with("TILEBLAS_ISA", "avx2").with("MKL_ENABLE_INSTRUCTIONS", "AVX2")
                    }
                    _ => contender,
                };
                let peers = match self {
                    Self::Cpu => cpu_peers(options),
                    Self::Mkl | Self::MklAvx2 => {
                        cpu_peers(options).into_iter().filter(|peer| peer.name.starts_with("mkl")).collect()
                    }
                    _ => vec![Contender { stand_in: Some("sgemm".into()), ..on("sgemm", "cpu") }],
                };
                [on("tileblas", "cpu")].into_iter().chain(peers).map(limit).map(cap).collect()
            }
            Self::Offload => vec![
                warm(on("tileblas", "gpu")),
                warm(cublas("xt2048", Api::CublasXt { tile: 2048 })),
                warm(cublas("xt4096", Api::CublasXt { tile: 4096 })),
            ],
            Self::Resident | Self::Accuracy => vec![stream, cublas("cublas", Api::Cublas)],
            Self::Portable => vec![stream.with("TILEBLAS_GPU_KERNELS", "portable"), cublas("cublas", Api::Cublas)],
            Self::Routing => {
                // Long enough to earn the GPU's start, and for that start to finish in the background.
                let auto = Contender { warm_up: Some(("dgemm:4096".into(), 2.0)), ..on("auto", "auto") };
                vec![auto, on("cpu", "cpu"), warm(on("gpu", "gpu"))]
            }
            Self::SingleCall => vec![on("auto", "auto"), on("cpu", "cpu")],
            Self::MemoryCap => {
                vec![warm(on("capped", "gpu").with("TILEBLAS_GPU_MEMORY", "1G")), warm(on("uncapped", "gpu"))]
            }
        }
    }
}

/// Those of `--peer`, and the usual three from `--peers` or, given neither option, from the loader's path.
pub fn cpu_peers(options: &Options) -> Vec<Contender> {
    let directory = options.peers.clone().or_else(|| options.peer.is_empty().then(PathBuf::new));
    let usual = directory.into_iter().flat_map(|directory| {
        let peer = |name, file| Contender::new(name, directory.join(file));
        [peer("openblas", "libopenblas.so.0"), peer("blis", "libblis.so.4"), peer("mkl", "libmkl_rt.so")]
    });
    usual.chain(options.peer.iter().cloned()).map(at_its_best).collect()
}

/// On a CPU that they do not know, OpenBLAS and BLIS fall back to narrower code, which would flatter tileblas.
fn at_its_best(mut peer: Contender) -> Contender {
    #[cfg(target_arch = "x86_64")]
    for (variable, kernels) in [("OPENBLAS_CORETYPE", "SkylakeX"), ("BLIS_ARCH_TYPE", "skx")] {
        if is_x86_feature_detected!("avx512bw") && std::env::var_os(variable).is_none() {
            peer = peer.with(variable, kernels);
        }
    }
    peer
}
