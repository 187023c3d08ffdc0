//! How long a call should take on each side, from its shape and the machine alone.

use crate::gpu::Rates;
use crate::problem::{Action, Kind, Shape};

/// Bytes a second that one thread, and all together, move through host memory.
const THREAD_BANDWIDTH: f64 = 7e9;
const HOST_BANDWIDTH: f64 = 70e9;
/// Waking the threads, two transfers and three launches, one after the other.
const ROUND_TRIP: f64 = 120e-6;
/// The kernels that solve 128 rows, which cannot overlap each other.
const SOLVE_LATENCY: f64 = 0.35e-6;

/// What a call may use.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub threads: usize,
    /// FLOP/s of one core, in the call's precision.
    pub core: f64,
    pub gpu: Rates,
    /// Bytes a second between the two, one way.
    pub link: f64,
}

impl Machine {
    /// A data-centre GPU, which is assumed until the real one has started.
    pub const LIKELY_GPU: (Rates, f64) = (Rates { single: 40e12, double: 20e12, multiprocessors: 108 }, 25e9);

    /// Seconds on the CPU, and on the GPU from host memory.
    pub fn seconds(&self, shape: Shape) -> [f64; 2] {
        let flops = shape.flops() * shape.precision.parts().pow(2) as f64;
        let (up, down) = traffic(shape);
        let threads = self.threads as f64;
        let copying = (up + down) / (threads * THREAD_BANDWIDTH).min(HOST_BANDWIDTH);
        // Threads share caches, memory and often cores.
        let cpu = flops / (self.core * (0.25 + 0.75 * threads)) + copying / 2.0;

        let tiles = (shape.m * shape.precision.parts()).div_ceil(128) * shape.n.div_ceil(128);
        let occupancy = (tiles as f64 / self.gpu.multiprocessors as f64).min(1.0);
        let rate = if shape.precision.is_double() { self.gpu.double } else { self.gpu.single };
        let chain = if shape.kind == Kind::Triangular(Action::Solve) { shape.m as f64 * SOLVE_LATENCY } else { 0.0 };
        let kernels = flops / (rate * occupancy) + chain;
        let transfers = copying.max((up.max(down) + up.min(down) / 2.0) / self.link);
        // The shorter of the two hides behind the longer, except at the start and the end.
        [cpu, ROUND_TRIP + kernels.max(transfers) + kernels.min(transfers) / 4.0]
    }
}

/// The bytes that go up, and those that come down.
fn traffic(shape: Shape) -> (f64, f64) {
    let (m, n, k) = (shape.m as f64, shape.n as f64, shape.k as f64);
    let (up, down) = match shape.kind {
        Kind::General => ((m + n) * k, m * n),
        Kind::HalfOfA | Kind::Triangular(_) => ((m / 2.0 + n) * k, m * n),
        Kind::RankK => (m * k, m * n / 2.0),
        Kind::HalfOfC | Kind::Rank2K => ((m + n) * k, m * n / 2.0),
    };
    let bytes = shape.precision.bytes() as f64;
    (up * bytes, down * bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::Precision;

    const SERVER: Machine = Machine {
        threads: 16,
        core: 60e9,
        gpu: Rates { single: 100e12, double: 55e12, multiprocessors: 132 },
        link: 50e9,
    };

    fn prefers_gpu(machine: Machine, precision: Precision, (m, n, k): (usize, usize, usize)) -> bool {
        let [cpu, gpu] = machine.seconds(Shape { precision, kind: Kind::General, m, n, k });
        gpu < cpu
    }

    #[test]
    fn large_products_go_and_small_or_thin_ones_stay() {
        assert!(prefers_gpu(SERVER, Precision::D, (2000, 2000, 2000)));
        assert!(!prefers_gpu(SERVER, Precision::D, (200, 200, 200)));
        assert!(!prefers_gpu(SERVER, Precision::D, (20000, 8, 20000)));
    }

    #[test]
    fn slow_fp64_keeps_double_precision_on_the_cpu() {
        let desktop =
            Machine { gpu: Rates { single: 20e12, double: 0.3e12, multiprocessors: 46 }, link: 24e9, ..SERVER };
        assert!(!prefers_gpu(desktop, Precision::D, (8000, 8000, 8000)));
        assert!(prefers_gpu(desktop, Precision::S, (8000, 8000, 8000)));
    }

    #[test]
    fn a_slow_link_raises_the_crossover() {
        assert!(prefers_gpu(SERVER, Precision::D, (1200, 1200, 1200)));
        assert!(!prefers_gpu(Machine { link: 3e9, ..SERVER }, Precision::D, (1200, 1200, 1200)));
    }
}
