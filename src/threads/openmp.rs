//! The program's OpenMP runtimes.
//!
//! A Python wheel loads a renamed copy privately, where no symbol lookup finds it, so they are found by file name.

use std::ffi::{CStr, CString, c_int, c_void};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use once_cell::race::OnceBox;

use super::wait_until;
use crate::objects::visit_objects;
use crate::process::{at_load, on_fork};

const FILE_NAMES: [&[u8]; 4] = [b"libgomp", b"libomp", b"libiomp", b"libnvomp"];
const BINDING_VARIABLES: [&str; 4] = ["OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"];

/// Those found so far, each kept loaded.
static RUNTIMES: [OnceBox<Runtime>; 8] = [const { OnceBox::new() }; 8];
/// The loader's count of loaded objects at the last scan.
static LOADS_SEEN: AtomicU64 = AtomicU64::new(0);
/// How many of our threads may hold the loader's lock, which glibc does not release in a forked child.
static SCANS: AtomicUsize = AtomicUsize::new(0);
/// The forks under way, and one more in a child that never scans.
static PAUSES: AtomicUsize = AtomicUsize::new(0);

struct Runtime {
    in_parallel: extern "C" fn() -> c_int,
    places: Option<Places>,
}

struct Places {
    count: extern "C" fn() -> c_int,
    size: extern "C" fn(c_int) -> c_int,
    cpus: unsafe extern "C" fn(c_int, *mut c_int),
}

/// Whether the caller is one of several threads in a parallel region.
pub fn in_parallel_region() -> bool {
    let is_inside = |runtime: &Runtime| (runtime.in_parallel)() != 0;
    // A region's threads call together, and would queue for the loader's lock.
    known_runtimes().any(is_inside) || runtimes().any(is_inside)
}

/// The CPUs of every place, if threads are bound. Otherwise nothing is asked, since asking starts LLVM's runtime.
pub fn bound_cpus() -> Vec<usize> {
    let mut all = Vec::new();
    if BINDING_VARIABLES.iter().any(|name| std::env::var_os(name).is_some()) {
        for places in runtimes().filter_map(|runtime| runtime.places.as_ref()) {
            for place in 0..(places.count)() {
                let mut cpus = vec![0; (places.size)(place) as usize];
                // SAFETY: there is room for the place's CPUs.
                unsafe { (places.cpus)(place, cpus.as_mut_ptr()) };
                all.extend(cpus.into_iter().map(|cpu| cpu as usize));
            }
        }
    }
    all
}

at_load!(on_fork(Some((pause_scanning, resume_scanning)), in_child));

extern "C" fn pause_scanning() {
    PAUSES.fetch_add(1, SeqCst);
    // The scan may itself be waiting for this fork, which can hold the allocator's lock by now.
    let start = Instant::now();
    wait_until(|| SCANS.load(SeqCst) == 0 || start.elapsed() > Duration::from_secs(1));
}

extern "C" fn resume_scanning() {
    PAUSES.fetch_sub(1, SeqCst);
}

/// Any thread of the parent may have left the loader's lock held, so a child that inherits a scan makes do with it.
extern "C" fn in_child() {
    PAUSES.store(usize::from(LOADS_SEEN.load(Relaxed) != 0), Relaxed);
    SCANS.store(0, Relaxed);
}

fn known_runtimes() -> impl Iterator<Item = &'static Runtime> {
    RUNTIMES.iter().map_while(OnceBox::get)
}

fn runtimes() -> impl Iterator<Item = &'static Runtime> {
    if let Some(scan) = Scan::of_new_objects() {
        for runtime in scan.paths.iter().filter_map(|path| Runtime::open(path)) {
            let address = runtime.in_parallel as usize;
            let is_free_or_same =
                |slot: &&OnceBox<Runtime>| slot.get().is_none_or(|r| r.in_parallel as usize == address);
            RUNTIMES.iter().find(is_free_or_same).map(|slot| slot.set(Box::new(runtime)));
        }
        LOADS_SEEN.store(scan.loads, Release);
    }
    known_runtimes()
}

struct Scan {
    loads: u64,
    paths: Vec<CString>,
}

impl Scan {
    /// The paths of the runtimes, if anything has been loaded since the last scan.
    fn of_new_objects() -> Option<Self> {
        SCANS.fetch_add(1, SeqCst);
        let mut scan = Self { loads: 0, paths: Vec::new() };
        if PAUSES.load(SeqCst) == 0 {
            visit_objects(|object| {
                if object.dlpi_adds == LOADS_SEEN.load(Acquire) {
                    return false;
                }
                scan.loads = object.dlpi_adds;
                // SAFETY: every object has a path, if only an empty one.
                let path = unsafe { CStr::from_ptr(object.dlpi_name) };
                let file = path.to_bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default();
                if FILE_NAMES.iter().any(|name| file.starts_with(name)) {
                    scan.paths.push(path.to_owned());
                }
                true
            });
        }
        SCANS.fetch_sub(1, Release);
        (scan.loads != 0).then_some(scan)
    }
}

impl Runtime {
    fn open(path: &CStr) -> Option<Self> {
        /// `F` must be the function's type.
        unsafe fn function<F>(library: *mut c_void, name: &CStr) -> Option<F> {
            // SAFETY: an optional function pointer is a nullable address.
            unsafe { std::mem::transmute_copy(&libc::dlsym(library, name.as_ptr())) }
        }
        // SAFETY: nothing new is loaded, the handle is never closed, and the types are the OpenMP standard's.
        unsafe {
            let library = std::ptr::NonNull::new(libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD))?;
            let library = library.as_ptr();
            let places = || {
                Some(Places {
                    count: function(library, c"omp_get_num_places")?,
                    size: function(library, c"omp_get_place_num_procs")?,
                    cpus: function(library, c"omp_get_place_proc_ids")?,
                })
            };
            Some(Self { in_parallel: function(library, c"omp_in_parallel")?, places: places() })
        }
    }
}
