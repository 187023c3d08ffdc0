//! The route of a product of 16-bit numbers or of bytes.

use super::cost::{Form, Load};
use super::work::Routed;
use super::{SHORTCUT, run_routed, share};
use crate::cpu;
use crate::extension::{Narrow, Number};
use crate::gpu::GpuError;

/// As [`run`](super::run).
pub fn run_narrow<N: Number>(routine: &'static str, product: Narrow<'_, N>) -> Result<(), GpuError> {
    let starts = [product.a.ptr_at(0, 0).addr(), product.b.ptr_at(0, 0).addr(), product.c.ptr_at(0, 0).addr()];
    if SHORTCUT.takes_at(product.weigh().volume(), starts) {
        product.compute();
        return Ok(());
    }
    run_routed(routine, product)
}

impl<N: Number> Routed for Narrow<'_, N> {
    const THINNEST: usize = share::THINNEST;

    fn weigh(&self) -> Load {
        Load { shape: self.shape(), form: Form::Narrow(self.arithmetic.numbers()) }
    }

    fn compute(self) {
        cpu::narrow::product(self);
    }
}
