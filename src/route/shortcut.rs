//! Lets small calls on host memory go straight to the CPU.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Relaxed, Release};

use super::{SMALL, reach, volume};
use crate::matrix::Scalar;
use crate::problem::Problem;

/// It is closed until a call has looked at the settings.
pub static SHORTCUT: Shortcut = Shortcut(AtomicUsize::new(0));

/// The `m·n·k` below which a call takes it: [`SMALL`] while it is open, and else zero.
pub struct Shortcut(AtomicUsize);

impl Shortcut {
    /// Whether a Level 3 call takes it.
    #[inline(always)]
    pub fn takes<T: Scalar>(&self, problem: &Problem<'_, T>) -> bool {
        let [a, b, c] = problem.operands();
        self.takes_at(volume(problem), [a.ptr_at(0, 0).addr(), b.ptr_at(0, 0).addr(), c.ptr_at(0, 0).addr()])
    }

    /// The same for any call of this `m·n·k`, whose operands start at these addresses.
    #[inline(always)]
    pub fn takes_at(&self, volume: usize, starts: [usize; 3]) -> bool {
        volume < self.0.load(Relaxed) && reach::are_remembered(starts)
    }

    /// Opens it, if the settings say that it `is_allowed`.
    pub fn open(&self, is_allowed: impl Fn() -> bool) {
        if self.0.load(Relaxed) == 0 && is_allowed() {
            self.0.swap(SMALL, AcqRel);
            // Another thread may have changed the settings and closed it since they were asked.
            if !is_allowed() {
                self.close();
            }
        }
    }

    /// Makes the next small call look at the settings again, which have just changed.
    pub fn close(&self) {
        self.0.store(0, Release);
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_change_of_settings_while_it_opens_leaves_it_closed() {
        let (shortcut, is_allowed) = (Shortcut(AtomicUsize::new(0)), Cell::new(true));
        shortcut.open(|| {
            let answer = is_allowed.replace(false);
            if answer {
                shortcut.close();
            }
            answer
        });
        assert_eq!(shortcut.0.load(Relaxed), 0);
        shortcut.open(|| true);
        assert_eq!(shortcut.0.load(Relaxed), SMALL);
    }
}
