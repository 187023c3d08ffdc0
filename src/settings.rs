//! The environment's settings, read once, at the first call that needs one.

pub mod overrides;

use std::fmt::Arguments;

use once_cell::race::OnceBox;

/// `TILEBLAS_DEVICE`: where Level 3 calls on host memory run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// Wherever each call is faster.
    #[default]
    Auto,
    /// Always on the CPU.
    Cpu,
    /// On the GPU, however small the call.
    Gpu,
}

impl Device {
    /// Each at the index of its number.
    pub const ALL: [Self; 3] = [Self::Auto, Self::Cpu, Self::Gpu];
}

/// `TILEBLAS_ISA`: an instruction set, from the narrowest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Isa {
    Portable,
    Avx2,
    Avx512,
}

/// `TILEBLAS_LOG`: what goes to stderr.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Log {
    /// A line for each call.
    pub calls: bool,
    /// A table at exit.
    pub summary: bool,
}

/// Every setting. `None` leaves the choice to the machine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub device: Device,
    /// The most threads that a call may use.
    pub threads: Option<usize>,
    /// The widest instruction set that may be used. Any limit rules out AMX.
    pub isa: Option<Isa>,
    pub log: Log,
    /// The most bytes of GPU memory that a call may use.
    pub gpu_memory: Option<usize>,
    /// The longest side of a block sent to the GPU.
    pub gpu_tile: Option<usize>,
    /// Whether the portable GPU kernels run even where there are faster ones.
    pub gpu_portable: bool,
    /// This process's rank among those of its MPI job on this machine.
    pub local_rank: Option<usize>,
    /// How many of those there are.
    pub local_ranks: Option<usize>,
    /// The file in which `tileblas run` sums the calls of all its processes.
    pub totals: Option<String>,
}

/// The settings in force.
pub fn get() -> &'static Settings {
    // Racing takes no lock, which a `fork` could leave held. Only the winner reports what it could not understand.
    static SETTINGS: OnceBox<Settings> = OnceBox::new();
    SETTINGS.get().unwrap_or_else(|| {
        let (settings, complaints) = Settings::read(|name| Some(std::env::var_os(name)?.to_string_lossy().into()));
        if SETTINGS.set(Box::new(settings)).is_ok() {
            complaints.iter().for_each(|complaint| say(format_args!("{complaint}")));
        }
        get()
    })
}

/// Writes a message to stderr in one piece, without the lock of `eprintln!` or its panic on a closed pipe.
pub fn say(message: Arguments<'_>) {
    let line = format!("tileblas: {message}\n");
    let _whole = crate::process::Uncancellable::begin();
    // SAFETY: the pointer and the length are those of `line`.
    unsafe { libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), line.len()) };
}

impl Settings {
    /// The settings in an environment, and a complaint about each value that could not be understood.
    fn read(lookup: impl Fn(&str) -> Option<String>) -> (Self, Vec<String>) {
        let mut env = Reader { lookup, complaints: Vec::new() };
        let devices = [("auto", Device::Auto), ("cpu", Device::Cpu), ("gpu", Device::Gpu)];
        let isas = [
            ("portable", Some(Isa::Portable)),
            ("avx2", Some(Isa::Avx2)),
            ("avx512", Some(Isa::Avx512)),
            ("amx", None),
        ];
        let mut settings = Self {
            device: env.choice("TILEBLAS_DEVICE", &devices).unwrap_or_default(),
            threads: env.ours("TILEBLAS_NUM_THREADS", "a whole number from 1", positive).or_else(|| {
                let names = ["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"];
                env.theirs(&names, |list| positive(list.split(',').next()?.trim()))
            }),
            isa: env.choice("TILEBLAS_ISA", &isas).flatten(),
            log: env.ours("TILEBLAS_LOG", "calls, summary, both with a comma, or off", log).unwrap_or_default(),
            gpu_memory: env.ours("TILEBLAS_GPU_MEMORY", "a size such as 512M or 8G", size),
            gpu_tile: env.ours("TILEBLAS_GPU_TILE", "a whole number from 1", positive),
            gpu_portable: env.choice("TILEBLAS_GPU_KERNELS", &[("auto", false), ("portable", true)]).unwrap_or(false),
            local_rank: env.theirs(&LOCAL_RANK_VARIABLES, |rank| rank.parse().ok()),
            local_ranks: env.theirs(&LOCAL_SIZE_VARIABLES, positive),
            totals: (env.lookup)("TILEBLAS_TOTALS"),
        };
        settings.log.summary |= settings.totals.is_some();
        (settings, env.complaints)
    }
}

/// As set by Open MPI, MVAPICH, MPICH and Intel MPI, Cray's PALS, and Slurm.
const LOCAL_RANK_VARIABLES: [&str; 5] = [
    "OMPI_COMM_WORLD_LOCAL_RANK",
    "MV2_COMM_WORLD_LOCAL_RANK",
    "MPI_LOCALRANKID",
    "PALS_LOCAL_RANKID",
    "SLURM_LOCALID",
];

/// Likewise, but for Slurm, which gives each rank CPUs of its own.
const LOCAL_SIZE_VARIABLES: [&str; 4] =
    ["OMPI_COMM_WORLD_LOCAL_SIZE", "MV2_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "PALS_LOCAL_SIZE"];

struct Reader<F> {
    lookup: F,
    complaints: Vec<String>,
}

impl<F: Fn(&str) -> Option<String>> Reader<F> {
    /// One of our own variables. Empty counts as unset.
    fn ours<T>(&mut self, name: &str, accepts: &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let typed = (self.lookup)(name).filter(|typed| !typed.trim().is_empty())?;
        let value = parse(&typed.trim().to_lowercase());
        if value.is_none() {
            self.complaints.push(format!("{name}={typed:?} is not understood (it takes {accepts}); using the default"));
        }
        value
    }

    fn choice<T: Copy>(&mut self, name: &str, choices: &[(&str, T)]) -> Option<T> {
        let words: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        self.ours(name, &words.join(", "), |typed| Some(choices.iter().find(|choice| choice.0 == typed)?.1))
    }

    /// The first usable one of other programs' variables, whose mistakes are theirs to report.
    fn theirs<T>(&self, names: &[&str], parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        names.iter().find_map(|name| parse((self.lookup)(name)?.trim()))
    }
}

fn positive(text: &str) -> Option<usize> {
    text.parse().ok().filter(|&count| count > 0)
}

fn size(text: &str) -> Option<usize> {
    parse_size::Config::new().with_binary().parse_size(text).ok()?.try_into().ok()
}

fn log(text: &str) -> Option<Log> {
    text.split(',').try_fold(Log::default(), |log, word| match word.trim() {
        "calls" => Some(Log { calls: true, ..log }),
        "summary" | "on" | "1" | "true" | "yes" => Some(Log { summary: true, ..log }),
        "off" | "0" | "false" | "no" => Some(log),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(env: &[(&str, &str)]) -> (Settings, Vec<String>) {
        Settings::read(|name| env.iter().find(|entry| entry.0 == name).map(|entry| entry.1.to_owned()))
    }

    #[test]
    fn values_ignore_case_and_spaces() {
        let (settings, complaints) = read(&[
            ("TILEBLAS_DEVICE", " GPU "),
            ("TILEBLAS_ISA", "AVX2\n"),
            ("TILEBLAS_LOG", "Calls, summary"),
            ("TILEBLAS_NUM_THREADS", ""),
        ]);
        let log = Log { calls: true, summary: true };
        assert_eq!(settings, Settings { device: Device::Gpu, isa: Some(Isa::Avx2), log, ..Settings::default() });
        assert!(complaints.is_empty());
    }

    #[test]
    fn the_log_is_also_a_switch() {
        let summaries = |words: [&str; 4]| words.map(|word| read(&[("TILEBLAS_LOG", word)]).0.log.summary);
        assert_eq!(summaries(["1", "ON", "true", "yes"]), [true; 4]);
        assert_eq!(summaries(["0", "off", "False", "no"]), [false; 4]);
    }

    #[test]
    fn sizes_are_binary_however_they_are_spelt() {
        for typed in ["1536M", "1.5g", "1.5 GiB", "1536MB", "1610612736"] {
            assert_eq!(read(&[("TILEBLAS_GPU_MEMORY", typed)]).0.gpu_memory, Some(1536 << 20), "{typed}");
        }
    }

    #[test]
    fn a_bad_value_gets_one_line_and_the_default() {
        let (settings, complaints) = read(&[("TILEBLAS_DEVICE", "cuda\nx")]);
        assert_eq!(settings, Settings::default());
        let expected = r#"TILEBLAS_DEVICE="cuda\nx" is not understood (it takes auto, cpu, gpu); using the default"#;
        assert_eq!(complaints, [expected]);
    }

    #[test]
    fn the_thread_count_falls_back_on_other_libraries_variables() {
        assert_eq!(read(&[("OMP_NUM_THREADS", "3,2")]).0.threads, Some(3));
        assert_eq!(read(&[("OMP_NUM_THREADS", "3"), ("MKL_NUM_THREADS", "5")]).0.threads, Some(5));
        assert_eq!(read(&[("OPENBLAS_NUM_THREADS", "0"), ("MKL_NUM_THREADS", "5")]).0.threads, Some(5));
        assert_eq!(read(&[("OPENBLAS_NUM_THREADS", "4"), ("TILEBLAS_NUM_THREADS", "2")]).0.threads, Some(2));
    }
}
