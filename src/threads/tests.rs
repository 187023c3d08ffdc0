use std::hint::black_box;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Mutex, mpsc};

use super::*;

/// Runs `body` on a worker, trying again while other tests have the pool.
fn on_a_worker(body: impl Fn() + Sync) {
    let (done, start) = (AtomicBool::new(false), Instant::now());
    while !done.load(Acquire) {
        assert!(start.elapsed() < Duration::from_secs(120), "no worker came");
        team(2, &|member| match member {
            0 => std::thread::sleep(Duration::from_millis(2)),
            _ => {
                body();
                done.store(true, Release);
            }
        });
    }
}

#[test]
fn concurrent_callers_each_run_every_task_once() {
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for tasks in 0..300 {
                    let runs: Vec<AtomicU32> = (0..tasks).map(|_| AtomicU32::new(0)).collect();
                    for_each(tasks, 8, |task| _ = runs[task].fetch_add(1, Relaxed));
                    assert!(runs.iter().all(|runs| runs.load(Relaxed) == 1));
                    let runs = [const { AtomicU32::new(0) }; 5];
                    each_member(runs.len(), &|member| _ = runs[member].fetch_add(1, Relaxed));
                    assert_eq!(runs.map(AtomicU32::into_inner), [1; 5]);
                    let runs = [const { AtomicU32::new(0) }; 15];
                    each_part(5, 3, &|member, part| _ = runs[3 * member + part].fetch_add(1, Relaxed));
                    assert_eq!(runs.map(AtomicU32::into_inner), [1; 15]);
                }
            });
        }
    });
}

#[test]
fn a_forked_child_gets_workers_of_its_own() {
    on_a_worker(|| ());
    let mut status = -1;
    // SAFETY: the child uses only the pool, and leaves without unwinding.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::_exit(std::panic::catch_unwind(|| on_a_worker(|| ())).is_err().into());
        }
        libc::waitpid(child, &mut status, 0);
    }
    assert_eq!(status, 0);
}

#[test]
fn a_thread_starts_deaf_and_unpinned_and_its_creator_stays_as_it_was() {
    fn state() -> (bool, bool, usize) {
        // SAFETY: the mask is only read, into a set of our own.
        unsafe {
            let mut mask = std::mem::zeroed();
            libc::pthread_sigmask(libc::SIG_BLOCK, std::ptr::null(), &mut mask);
            let blocks = |signal| libc::sigismember(&mask, signal) == 1;
            (blocks(libc::SIGTERM), blocks(libc::SIGSEGV), cpus::size(&cpus::of_this_thread()))
        }
    }
    let everywhere = state().2;
    // SAFETY: it pins this test's thread to the CPU that it is on.
    unsafe {
        let mut one = std::mem::zeroed();
        libc::CPU_SET(libc::sched_getcpu() as usize, &mut one);
        libc::sched_setaffinity(0, size_of_val(&one), &one);
    }
    let (sender, receiver) = mpsc::channel();
    spawn("test", move || sender.send(state()).unwrap()).unwrap();
    assert_eq!(receiver.recv(), Ok((true, false, everywhere)));
    assert_eq!(state(), (false, false, 1));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn modes_reach_the_workers_and_their_flags_come_back() {
    const UPWARD: i32 = 0x800;
    const DIVIDED_BY_ZERO: i32 = 4;
    unsafe extern "C" {
        safe fn fesetround(mode: i32) -> i32;
        safe fn fetestexcept(flags: i32) -> i32;
    }
    let results = Mutex::new([0.0; 2]);
    assert_eq!(fetestexcept(DIVIDED_BY_ZERO), 0);
    fesetround(UPWARD);
    on_a_worker(|| *results.lock().unwrap() = [black_box(1.0) + 1e-30, 1.0 / black_box(0.0)]);
    fesetround(0);
    assert_eq!(*results.lock().unwrap(), [1.0 + f64::EPSILON, f64::INFINITY]);
    assert_eq!(fetestexcept(DIVIDED_BY_ZERO), DIVIDED_BY_ZERO);
}
