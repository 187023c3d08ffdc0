//! The child process that loads one library, and calls it on request.
//!
//! A process for each library keeps symbols, settings, idle threads and crashes apart.

mod call;
mod check;
mod cublas;
pub mod cuda;
mod library;
mod memory;
pub mod protocol;

use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use memmap2::Mmap;
use num_complex::Complex64;

use crate::blas::{Case, Structure};
use crate::contender::Api;
use crate::{numbers, system};
use call::Call;
use cuda::Gpu;
use library::Library;
use memory::{Conditioning, Memory};
pub use memory::{capacity, map};
use protocol::{Channel, Checked, Reply, Request, Setup};

/// A triangular routine's output grows or shrinks a few times with each call on checkable data. This many are safe.
const CALLS_BEFORE_DRIFT: u64 = 16;
/// Shorter calls feel the caches that the previous library left, so each batch of them follows an untimed call.
const COLD_CACHE_SECONDS: f64 = 5e-3;

/// Answers requests on the socket that is standard input, until it closes.
pub fn serve() -> Result<()> {
    system::die_with_parent()?;
    let mut channel = Channel::new(UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned()?));
    let failure = |error: anyhow::Error| Reply::Failed(format!("{error:#}"));
    let setup = channel.receive()?.context("no setup arrived")?;
    let mut worker = match Worker::start(&setup) {
        Ok(worker) => worker,
        Err(error) => return channel.send(&failure(error)),
    };
    channel.send(&Reply::Started(worker.describe()))?;
    while let Some(request) = channel.receive()? {
        channel.send(&worker.answer(request).unwrap_or_else(failure))?;
    }
    Ok(())
}

struct Worker {
    library: Library,
    numbers: Mmap,
    memory: Memory,
    gpu: Option<Gpu>,
    /// The case that was last checked.
    current: Option<Job>,
}

/// A case whose operands are in place.
struct Job {
    case: Case,
    call: Call,
    /// Where cuBLAS leaves its stand-in for bnnm's result.
    integer_sums: Option<u64>,
    /// How many more calls the data can take.
    calls_left: u64,
    seconds_per_call: f64,
}

impl Worker {
    fn start(setup: &Setup) -> Result<Self> {
        if let Some(core) = setup.core {
            system::pin_to(core)?;
        }
        let mut memory = Memory::new(&setup.capacity, setup.huge_pages)?;
        let api = setup.contender.api;
        // The standard names must find the process as a program without CUDA would leave it.
        let mut gpu = (setup.pinned || api.needs_context()).then(Gpu::open).transpose()?;
        if let Some(gpu) = &mut gpu {
            // Pinning the host's copy of resident operands only shortens the untimed transfers.
            if setup.pinned || api.is_resident() {
                memory.buffers().try_for_each(|buffer| gpu.pin(buffer))?;
            }
            if api.is_resident() {
                gpu.allocate(&setup.capacity)?;
            }
        }
        let library = Library::load(&setup.contender, gpu.as_ref())?;
        let numbers = numbers::map(setup.contender.numbers)?;
        let mut worker = Self { library, numbers, memory, gpu, current: None };
        if let Some((case, seconds)) = &setup.contender.warm_up {
            let job = worker.prepare(case.parse()?)?.context("the library lacks the routine to warm up with")?;
            let mut spent = worker.run(&job, 1)?.0;
            while spent < *seconds {
                spent += worker.run(&job, 1)?.0;
            }
        }
        Ok(worker)
    }

    fn describe(&self) -> String {
        let gpu = self.gpu.as_ref().map(|gpu| format!(", on {}", gpu.name));
        self.library.describe() + &gpu.unwrap_or_default()
    }

    fn answer(&mut self, request: Request) -> Result<Reply> {
        match request {
            Request::Check(case) => {
                self.current = None;
                let Some(mut job) = self.prepare(case.parse()?)? else { return Ok(Reply::Unsupported) };
                let checked = self.check(&mut job)?;
                self.current = Some(job);
                Ok(Reply::Checked(checked))
            }
            Request::Time(seconds) => {
                let mut job = self.current.take().context("no case has been checked")?;
                if self.resident().is_none() && self.memory.relocate(&job.case) {
                    let moved = self.prepare(job.case)?.context("the routine has vanished")?;
                    job = Job { seconds_per_call: job.seconds_per_call, ..moved };
                }
                self.time(&mut job, seconds)?;
                Ok(Reply::Timed(self.current.insert(job).seconds_per_call))
            }
            Request::CallOnce(case) => match self.prepare(case.parse()?)? {
                Some(job) => Ok(Reply::Timed(self.run(&job, 1)?.0)),
                None => Ok(Reply::Unsupported),
            },
        }
    }

    /// The GPU, if the operands live there.
    fn resident(&self) -> Option<&Gpu> {
        self.gpu.as_ref().filter(|_| self.library.api.is_resident())
    }

    /// Fills the operands and binds the arguments, if the library can make the call.
    fn prepare(&mut self, case: Case) -> Result<Option<Job>> {
        let Some(function) = self.library.find(&case) else { return Ok(None) };
        self.fill(&case, Conditioning::Checkable)?;
        self.library.configure(&case)?;
        let on_gpu = self.resident().map(|gpu| [gpu.addresses(&case), vec![gpu.result]].concat());
        let mut call = Call::new(function, &case, &on_gpu.unwrap_or_else(|| self.memory.addresses(&case)));
        let cublas = self.resident().filter(|_| matches!(self.library.api, Api::Cublas));
        let integer_sums = cublas.map_or(Ok(None), |gpu| cublas::adapt(&mut call.words, &case, gpu))?;
        let calls_left = if case.routine.structure == Structure::Triangular { CALLS_BEFORE_DRIFT } else { u64::MAX };
        Ok(Some(Job { case, call, integer_sums, calls_left, seconds_per_call: 0.0 }))
    }

    fn fill(&mut self, case: &Case, conditioning: Conditioning) -> Result<()> {
        self.memory.fill(case, conditioning, &self.numbers);
        self.resident().map_or(Ok(()), |gpu| gpu.upload(case, &self.memory.arrays(case)))
    }

    /// Makes `calls` calls, and gives their total time and the last one's result.
    fn run(&mut self, job: &Job, calls: u64) -> Result<(f64, Complex64)> {
        // SAFETY: `prepare` bound the call to this worker's library and arrays, and `&mut self` excludes any borrow.
        let repeat = || unsafe { job.call.repeat(calls) };
        if let Some(gpu) = self.resident() {
            return gpu.time(repeat);
        }
        let start = Instant::now();
        let result = repeat()?;
        Ok((start.elapsed().as_secs_f64(), result))
    }

    fn check(&mut self, job: &mut Job) -> Result<Checked> {
        let case = &job.case;
        let expected = check::expected(case, &self.memory.arrays(case));
        let (seconds, mut result) = self.run(job, 1)?;
        if let Some(gpu) = self.gpu.as_ref().filter(|_| self.library.api.is_resident()) {
            gpu.download(case, &mut self.memory.arrays_mut(case))?;
            if case.routine.is_reduction() {
                result = job.call.decode(case, gpu.fetch(gpu.result)?);
            }
        }
        let error = match job.integer_sums.zip(self.gpu.as_ref()) {
            Some((sums, gpu)) => cublas::integer_error(case, &self.memory.arrays(case), gpu, sums)?,
            None => check::worst_error(case, &expected, &self.memory.arrays(case), result),
        };
        job.seconds_per_call = seconds;
        Ok(Checked { seconds, error, is_right: error <= check::tolerance(case) })
    }

    /// Times a batch of calls that lasts about `seconds`, or one call if that is longer.
    fn time(&mut self, job: &mut Job, seconds: f64) -> Result<()> {
        let mut needs_warming = job.seconds_per_call < COLD_CACHE_SECONDS;
        loop {
            ensure!(job.seconds_per_call > 0.0, "the call took no time");
            let calls = ((seconds / job.seconds_per_call) as u64).max(1);
            if calls >= job.calls_left {
                self.fill(&job.case, Conditioning::Steady)?;
                job.calls_left = u64::MAX;
            }
            job.calls_left -= calls + 1;
            if std::mem::take(&mut needs_warming) {
                self.run(job, 1)?;
            }
            let elapsed = self.run(job, calls)?.0;
            job.seconds_per_call = elapsed / calls as f64;
            // A cold first call overstates the time, and so makes the first batch too short to trust.
            if elapsed >= seconds / 3.0 {
                return Ok(());
            }
        }
    }
}
