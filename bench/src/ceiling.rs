//! The machine's measured limits, and from them the least time that a case could take.

use std::collections::HashMap;
use std::hint::black_box;
use std::sync::Barrier;
use std::time::Instant;

use anyhow::Result;

use crate::blas::{Case, Precision};
use crate::worker;

/// Below the first, loop overhead would be measured; above the second, only main memory is left.
const FOOTPRINTS: (usize, usize) = (16 << 10, 512 << 20);
const TRIAL_SECONDS: f64 = 1e-3;
const TRIALS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Probe {
    MultiplyAdd,
    Read,
    Update,
}

/// Rates that are measured when first needed.
pub struct Ceiling {
    threads: usize,
    rates: HashMap<(Probe, usize), f64>,
}

impl Ceiling {
    /// The limits of so many threads together.
    pub fn new(threads: usize) -> Self {
        Self { threads, rates: HashMap::new() }
    }

    /// The peak in double-precision FLOP/s.
    pub fn peak(&mut self) -> Result<f64> {
        self.rate(Probe::MultiplyAdd, 0)
    }

    /// The longer of the time for a case's arithmetic at the peak, and for its bytes at their footprint's bandwidth.
    pub fn seconds(&mut self, case: &Case) -> Result<f64> {
        let lanes = (Precision::D.bytes() / case.precision.real().bytes()) as f64;
        let (read, written) = case.bytes();
        // Rounding down to two significant bits reuses measurements, and can only raise the ceiling.
        let footprint = (read + written).clamp(FOOTPRINTS.0, FOOTPRINTS.1);
        let footprint = footprint & (0b11 << (footprint.ilog2() - 1));
        let reading = (read + written) as f64 / self.rate(Probe::Read, footprint)?;
        let writing = written as f64 / self.rate(Probe::Update, footprint)?;
        Ok((case.flops() / (lanes * self.peak()?)).max(reading).max(writing))
    }

    fn rate(&mut self, probe: Probe, footprint: usize) -> Result<f64> {
        if let Some(&rate) = self.rates.get(&(probe, footprint)) {
            return Ok(rate);
        }
        let share = (footprint / self.threads).max(1).next_multiple_of(1024);
        let mut memory = worker::map(share * self.threads, true)?;
        let barrier = Barrier::new(self.threads);
        let rate = std::thread::scope(|scope| {
            let parts = memory.chunks_mut(share).take(self.threads);
            let threads: Vec<_> = parts.map(|part| scope.spawn(|| best_rate(probe, part, &barrier))).collect();
            threads.into_iter().map(|thread| thread.join().expect("a probe does not panic")).sum()
        });
        self.rates.insert((probe, footprint), rate);
        Ok(rate)
    }
}

/// One thread's best rate, while the others do the same.
fn best_rate(probe: Probe, memory: &mut [u8], barrier: &Barrier) -> f64 {
    memory.fill(1);
    // Enough passes to hide the clock.
    let passes = ((1 << 20) / memory.len()).clamp(1, 64);
    // The peak is measured once and scales every product's ceiling, so it can afford more care.
    let trials = if probe == Probe::MultiplyAdd { 8 * TRIALS } else { TRIALS };
    let trial = |_| {
        barrier.wait();
        let (start, mut work) = (Instant::now(), 0);
        while start.elapsed().as_secs_f64() < TRIAL_SECONDS {
            work += (0..passes).map(|_| widest_pass(probe, black_box(memory))).sum::<usize>();
        }
        work as f64 / start.elapsed().as_secs_f64()
    };
    (0..trials).map(trial).fold(0.0, f64::max)
}

/// `pass` on the CPU's widest vectors, with enough sums to fill its pipelines and no more than its registers hold.
fn widest_pass(probe: Probe, memory: &mut [u8]) -> usize {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f,avx512bw")]
        fn avx512(probe: Probe, memory: &mut [u8]) -> usize {
            pass::<{ 12 * 8 }>(probe, memory)
        }
        #[target_feature(enable = "avx2,fma")]
        fn avx2(probe: Probe, memory: &mut [u8]) -> usize {
            pass::<{ 12 * 4 }>(probe, memory)
        }
        if is_x86_feature_detected!("avx512bw") {
            // SAFETY: the CPU has these instructions.
            return unsafe { avx512(probe, memory) };
        }
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            // SAFETY: the CPU has these instructions.
            return unsafe { avx2(probe, memory) };
        }
    }
    pass::<{ 16 * 2 }>(probe, memory)
}

/// Does some work, and counts it in flops or bytes.
#[inline(always)]
fn pass<const SUMS: usize>(probe: Probe, memory: &mut [u8]) -> usize {
    const STEPS: usize = 1024;
    // Several streams draw more from main memory than one.
    let quarter = memory.len() / 4;
    let (front, back) = memory.split_at_mut(2 * quarter);
    let ((a, b), (c, d)) = (front.split_at_mut(quarter), back.split_at_mut(quarter));
    let streams = a.iter_mut().zip(b).zip(c).zip(d);
    match probe {
        Probe::MultiplyAdd => {
            let (mut sums, factor, term) = black_box(([1.0f64; SUMS], 0.999, 0.001));
            for _ in 0..STEPS {
                for sum in &mut sums {
                    *sum = sum.mul_add(factor, term);
                }
            }
            black_box(sums);
            return 2 * SUMS * STEPS;
        }
        Probe::Read => {
            black_box(streams.fold(0, |all, (((a, b), c), d)| all ^ *a ^ *b ^ *c ^ *d));
        }
        Probe::Update => streams.for_each(|(((a, b), c), d)| (*a, *b, *c, *d) = (!*a, !*b, !*c, !*d)),
    }
    4 * quarter
}
