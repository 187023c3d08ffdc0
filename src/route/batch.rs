//! Whether the members of a batch stay together, or each takes its own route.

use super::cost::{Form, Load};
use super::work::Routed;
use super::{Reason, SHORTCUT, SMALL, on_cpu, open_shortcut, reach, record, run_routed, volume};
use crate::cpu::level3::{self, Products, Solves};
use crate::extension::Batch;
use crate::gpu::{self, GpuError};
use crate::log::{self, Route};
use crate::matrix::{BatchRef, Scalar};
use crate::problem::{Problem, Product, Triangular};
use crate::settings::{self, Device};
use crate::threads;

/// From this `m·n·k`, one member can keep a whole machine busy.
const LARGE: usize = 1 << 24;
/// With this many members for each thread, an uneven share wastes less than splitting each member would.
const PLENTY: usize = 4;

/// Computes and logs a batch, unless its members should be routed one by one. Says whether it did.
///
/// # Safety
/// `operands` must be the members of those of `first`, and the outputs writable and used by nothing else.
pub unsafe fn run_together<T: Scalar>(
    routine: &'static str,
    first: Problem<'_, T>,
    operands: [BatchRef<'_, T>; 3],
) -> Result<bool, GpuError> {
    let len = operands[0].len();
    if SHORTCUT.takes(&first) {
        // SAFETY: the caller's promise.
        unsafe { share_threads(&first, operands) };
        return Ok(true);
    }
    // A member travels in one piece. A larger one fills the pipeline by itself.
    let travels = first.operands().iter().all(|view| view.rows() * view.cols() <= gpu::SLOT_BYTES / size_of::<T>());
    if let ([Some(a), Some(b), Some(c)], true) = (operands.map(|operand| operand.stride()), travels) {
        return run_routed(routine, Batch { first, strides: [a, b, c], len }).map(|()| true);
    }
    let (start, device) = (log::start(), settings::overrides::device());
    open_shortcut(start);
    let stays = is_small(&first, len) && device != Device::Gpu && reach::is_on_host(first.extents());
    if stays {
        // SAFETY: the caller's promise.
        unsafe { share_threads(&first, operands) };
        let form = Form::Batch { len, shared: [false; 2] };
        record(routine, Load { shape: first.shape(), form }, start, Route::Cpu, Reason::Small);
    }
    Ok(stays)
}

/// Whether the CPU's threads should share the members, and not each member.
fn is_small<T: Scalar>(first: &Problem<'_, T>, len: usize) -> bool {
    volume(first) < SMALL || (volume(first) < LARGE && len >= PLENTY * threads::available())
}

/// # Safety
/// As for [`run_together`].
unsafe fn share_threads<T: Scalar>(first: &Problem<'_, T>, [a, b, c]: [BatchRef<'_, T>; 3]) {
    let shape = first.shape();
    // SAFETY: the caller's promise.
    unsafe {
        match *first {
            Problem::Product(Product { alpha, beta, .. }) => {
                level3::product_batch(shape, Products { alpha, a, b, beta, c });
            }
            Problem::Triangular(Triangular { alpha, uplo, diag, .. }) => {
                level3::solve_batch(shape, Solves { alpha, a, uplo, diag, b });
            }
        }
    }
}

impl<T: Scalar> Routed for Batch<'_, T> {
    const THINNEST: usize = 16;

    fn weigh(&self) -> Load {
        let shared = [self.strides[0] == 0, self.strides[1] == 0];
        Load { shape: self.first.shape(), form: Form::Batch { len: self.len, shared } }
    }

    fn compute(self) {
        // SAFETY: the outputs are ours, and each member is computed once.
        unsafe {
            if is_small(&self.first, self.len) {
                share_threads(&self.first, self.operands());
            } else {
                (0..self.len).for_each(|index| on_cpu(self.member(index)));
            }
        }
    }
}
