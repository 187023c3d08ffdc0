//! How long a call should take on each side, from its shape and the machine alone.

use crate::extension::Numbers;
use crate::gpu::Rates;
use crate::problem::{Action, Kind, Shape};

/// Bytes a second that one thread, and all together, move through host memory.
const THREAD_BANDWIDTH: f64 = 7e9;
const HOST_BANDWIDTH: f64 = 70e9;
/// Waking the threads, two transfers and three launches, one after the other.
pub const ROUND_TRIP: f64 = 120e-6;
/// The kernels that solve 128 rows, which cannot overlap each other.
const SOLVE_LATENCY: f64 = 0.35e-6;

/// The speeds of the narrow products' kernels and of the batches', over that of the others.
const NARROW_SPEED: f64 = 3.0;
const BATCH_SPEED: f64 = 0.25;

/// A call, or each member of one, and what else decides its cost.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub shape: Shape,
    pub form: Form,
}

/// Level 3, or one of the extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Plain,
    Narrow(Numbers),
    /// With whether the members share their A, and their B.
    Batch {
        len: usize,
        shared: [bool; 2],
    },
}

impl From<Shape> for Load {
    fn from(shape: Shape) -> Self {
        Self { shape, form: Form::Plain }
    }
}

impl Load {
    /// A member's `m·n·k`.
    pub fn volume(self) -> usize {
        self.shape.m.saturating_mul(self.shape.n).saturating_mul(self.shape.k)
    }

    /// As [`Shape::flops`], of all the members.
    pub fn flops(self) -> f64 {
        self.shape.flops() * self.members()
    }

    fn members(self) -> f64 {
        if let Form::Batch { len, .. } = self.form { len as f64 } else { 1.0 }
    }
}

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
    pub fn seconds(&self, load @ Load { shape, form }: Load) -> [f64; 2] {
        let flops = load.flops() * shape.precision.parts().pow(2) as f64;
        let (up, down) = traffic(load);
        let threads = self.threads as f64;
        let copying = (up + down) / (threads * THREAD_BANDWIDTH).min(HOST_BANDWIDTH);
        // Threads share caches, memory and often cores.
        let computing = flops / (self.core * (0.25 + 0.75 * threads));
        // A batch uses each byte in one member only, and fetches the next while it computes.
        let cpu = if let Form::Batch { .. } = form { computing.max(copying) } else { computing + copying / 2.0 };

        let tiles = (shape.m * shape.precision.parts()).div_ceil(128) * shape.n.div_ceil(128);
        let occupancy = (tiles as f64 * load.members() / self.gpu.multiprocessors as f64).min(1.0);
        let speed = match form {
            Form::Plain => 1.0,
            Form::Narrow(_) => NARROW_SPEED,
            Form::Batch { .. } => BATCH_SPEED,
        };
        let rate = speed * if shape.precision.is_double() { self.gpu.double } else { self.gpu.single };
        let chain = if shape.kind == Kind::Triangular(Action::Solve) { shape.m as f64 * SOLVE_LATENCY } else { 0.0 };
        let kernels = flops / (rate * occupancy) + chain;
        let transfers = copying.max((up.max(down) + up.min(down) / 2.0) / self.link);
        // The shorter of the two hides behind the longer, except at the start and the end.
        [cpu, ROUND_TRIP + kernels.max(transfers) + kernels.min(transfers) / 4.0]
    }
}

/// The bytes that go up, and those that come down.
fn traffic(load @ Load { shape, form }: Load) -> (f64, f64) {
    let (m, n, k) = (shape.m as f64, shape.n as f64, shape.k as f64);
    let (a, b, c) = match shape.kind {
        Kind::General => (m * k, n * k, m * n),
        Kind::Prepacked => (0.0, n * k, m * n),
        Kind::HalfOfA | Kind::Triangular(_) => (m * k / 2.0, n * k, m * n),
        Kind::RankK => (m * k, 0.0, m * n / 2.0),
        Kind::HalfOfC | Kind::Rank2K => (m * k, n * k, m * n / 2.0),
    };
    let bytes = shape.precision.bytes() as f64;
    match form {
        Form::Plain => ((a + b) * bytes, c * bytes),
        Form::Narrow(Numbers::Bytes) => (a + b, c),
        Form::Narrow(_) => ((a + b) * 2.0, c * bytes),
        Form::Batch { shared, .. } => {
            let [of_a, of_b] = shared.map(|is_shared| if is_shared { 1.0 } else { load.members() });
            ((a * of_a + b * of_b) * bytes, c * load.members() * bytes)
        }
    }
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
        let [cpu, gpu] = machine.seconds(Shape { precision, kind: Kind::General, m, n, k }.into());
        gpu < cpu
    }

    #[test]
    fn large_products_go_and_small_or_thin_ones_stay() {
        assert!(prefers_gpu(SERVER, Precision::D, (2000, 2000, 2000)));
        assert!(!prefers_gpu(SERVER, Precision::D, (200, 200, 200)));
        assert!(!prefers_gpu(SERVER, Precision::D, (20000, 8, 20000)));
    }

    #[test]
    fn a_batch_goes_if_its_members_repay_their_traffic() {
        let goes = |side, len| {
            let shape = Shape { precision: Precision::D, kind: Kind::General, m: side, n: side, k: side };
            let [cpu, gpu] = SERVER.seconds(Load { shape, form: Form::Batch { len, shared: [false; 2] } });
            gpu < cpu
        };
        assert_eq!([goes(300, 1), goes(300, 1000), goes(90, 100_000)], [false, true, false]);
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
