//! Corrects the cost model by the times that calls have taken.
//!
//! Near the crossover no model is good to a tenth. So each class of similar calls times both routes briefly, if
//! they are close, and then keeps to the winner: a call's bits depend on its route, and should not keep changing.

use std::collections::HashMap;

use super::cost::{Form, Load};
use crate::problem::{Kind, Shape};

/// Each route of a class is timed for this many calls and this long, since sleeping cores take milliseconds to come up
/// to speed. The best call counts.
const SAMPLES: u32 = 3;
const SAMPLED_SECONDS: f64 = 8e-3;
/// That is a turn. One can meet a noisy moment, so the runner-up gets one each time the winner's reach one of these.
const TRIALS: [f64; 3] = [1.0, 8.0, 64.0];
/// The runner-up is timed if it is expected within this factor.
const CLOSE: f64 = 2.0;
/// Two calls in a row that are this much slower than the best show that others are using the side.
const CROWDED: f64 = 3.0;
/// Each call elsewhere keeps this much of that verdict, so that the side is tried again now and then.
const MEMORY: f64 = 0.98;
/// Calls this long say how fast their side is in general.
const TELLING_SECONDS: f64 = 5e-3;
const MOST_CLASSES: usize = 4096;

/// An index into the pairs of this module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Cpu,
    Gpu,
}

/// Calls of one form, structure, precision and thread count, whose dimensions are within a factor of √2.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Class(Form, Kind, u8, usize, [u32; 3]);

impl Class {
    pub fn of(Load { shape: Shape { precision, kind, m, n, k }, mut form }: Load, threads: usize) -> Self {
        let magnitude = |side: usize| (side as u128).pow(2).max(1).ilog2();
        if let Form::Batch { len, .. } = &mut form {
            *len = magnitude(*len) as usize;
        }
        Self(form, kind, precision as u8, threads, [m, n, k].map(magnitude))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub side: Side,
    /// Seconds on each side.
    pub expected: [f64; 2],
    /// Whether the slower side was chosen, to be timed.
    pub trial: bool,
}

#[derive(Clone, Copy)]
struct Observed {
    samples: u32,
    seconds: f64,
    /// Time taken over time modelled, at best.
    best: f64,
    /// The same, as it is now expected. It is higher while the side is crowded.
    ratio: f64,
    was_slow: bool,
}

impl Observed {
    fn add(&mut self, ratio: f64, seconds: f64) {
        self.best = if self.samples == 0 { ratio } else { self.best.min(ratio) };
        let is_slow = self.is_settled() && ratio > CROWDED * self.best;
        self.ratio = if is_slow && self.was_slow { ratio } else { self.best };
        (self.samples, self.seconds, self.was_slow) = (self.samples.saturating_add(1), self.seconds + seconds, is_slow);
    }

    fn turns(self) -> f64 {
        (f64::from(self.samples) / f64::from(SAMPLES)).min(self.seconds / SAMPLED_SECONDS)
    }

    fn is_settled(self) -> bool {
        self.turns() >= 1.0
    }
}

pub struct History {
    classes: HashMap<Class, [Observed; 2]>,
    /// The ratios with which a new class starts.
    general: [f64; 2],
}

impl Default for History {
    fn default() -> Self {
        Self { classes: HashMap::new(), general: [1.0; 2] }
    }
}

impl History {
    fn observed(&self, class: Class) -> [Observed; 2] {
        self.classes.get(&class).copied().unwrap_or(self.general.map(|ratio| Observed {
            samples: 0,
            seconds: 0.0,
            best: ratio,
            ratio,
            was_slow: false,
        }))
    }

    /// The seconds to expect on each side, given those of the model.
    pub fn expected(&self, class: Class, modelled: [f64; 2]) -> [f64; 2] {
        let observed = self.observed(class);
        // Cold calls must not drive a class from its side before warm ones have been seen.
        let ratio = |side: usize| match observed[side] {
            seen if seen.is_settled() => seen.ratio,
            seen => seen.ratio.min(self.general[side]),
        };
        [0, 1].map(|side| modelled[side] * ratio(side))
    }

    /// The side for a call that would find `queue` seconds of work before it on the GPU.
    pub fn choose(&self, class: Class, modelled: [f64; 2], queue: f64) -> Choice {
        let [cpu, gpu] = self.expected(class, modelled);
        let expected = [cpu, gpu + queue];
        let (winner, runner_up) = if expected[1] < cpu { (Side::Gpu, Side::Cpu) } else { (Side::Cpu, Side::Gpu) };
        let turns = self.observed(class).map(Observed::turns);
        let owed = TRIALS.iter().filter(|&&after| turns[winner as usize] >= after).count();
        let trial = queue == 0.0
            && turns[runner_up as usize] < owed as f64
            && expected[runner_up as usize] < CLOSE * expected[winner as usize];
        Choice { side: if trial { runner_up } else { winner }, expected, trial }
    }

    pub fn record(&mut self, class: Class, side: Side, modelled: f64, seconds: f64) {
        let (mut both, ratio) = (self.observed(class), seconds / modelled);
        if self.classes.len() < MOST_CLASSES || self.classes.contains_key(&class) {
            both[side as usize].add(ratio, seconds);
            let other = &mut both[1 - side as usize];
            other.ratio = other.best.max(other.ratio * MEMORY);
            self.classes.insert(class, both);
        }
        if modelled > TELLING_SECONDS {
            let general = &mut self.general[side as usize];
            *general += (ratio.min(2.0 * *general) - *general) / 4.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::Precision;

    /// The sides of 40 calls, whose times are `truth` but for a cold first call on each side.
    fn sides(modelled: [f64; 2], truth: [f64; 2], cold: f64) -> Vec<Side> {
        let class = Class::of(Shape { precision: Precision::D, kind: Kind::General, m: 600, n: 600, k: 600 }.into(), 8);
        let (mut history, mut penalty) = (History::default(), [cold; 2]);
        let mut call = || {
            let side = history.choose(class, modelled, 0.0).side;
            let seconds = truth[side as usize] * std::mem::replace(&mut penalty[side as usize], 1.0);
            history.record(class, side, modelled[side as usize], seconds);
            side
        };
        (0..40).map(|_| call()).collect()
    }

    #[test]
    fn a_wrong_model_is_corrected_and_the_route_settles() {
        for cold in [1.0, 20.0] {
            assert_eq!(sides([1e-3, 1.5e-3], [1e-3, 0.8e-3], cold)[20..], [Side::Gpu; 20], "{cold}");
            assert_eq!(sides([1.5e-3, 1e-3], [0.9e-3, 1e-3], cold)[20..], [Side::Cpu; 20], "{cold}");
        }
    }

    #[test]
    fn a_noisy_trial_is_repeated_but_not_for_ever() {
        let class = Class::of(Shape { precision: Precision::D, kind: Kind::General, m: 500, n: 500, k: 500 }.into(), 8);
        let (mut history, modelled) = (History::default(), [1.2e-3, 1e-3]);
        let call = |number| {
            let (side, cpu) = (history.choose(class, modelled, 0.0).side, if number < 30 { 1.5e-3 } else { 0.7e-3 });
            history.record(class, side, modelled[side as usize], [cpu, 1e-3][side as usize]);
            side
        };
        let sides: Vec<Side> = (0..3000).map(call).collect();
        assert_eq!(sides[30..60], [Side::Gpu; 30]);
        assert_eq!(sides[100..], [Side::Cpu; 2900]);
    }

    #[test]
    fn a_crowded_gpu_is_left_and_later_taken_back() {
        let class = Class::of(Shape { precision: Precision::D, kind: Kind::General, m: 900, n: 900, k: 900 }.into(), 8);
        let (mut history, modelled) = (History::default(), [4e-3, 1e-3]);
        let mut on_gpu = |gpu: f64| {
            let mut call = || {
                let side = history.choose(class, modelled, 0.0).side;
                history.record(class, side, modelled[side as usize], [4e-3, gpu][side as usize]);
                side
            };
            (0..200).filter(|_| call() == Side::Gpu).count()
        };
        assert_eq!(on_gpu(1e-3), 200);
        assert!(on_gpu(20e-3) < 6);
        assert!(on_gpu(1e-3) > 110);
    }

    #[test]
    fn a_hopeless_side_is_never_tried() {
        assert_eq!(sides([1e-3, 5e-3], [1e-3, 5e-3], 20.0), [Side::Cpu; 40]);
    }

    #[test]
    fn a_busy_gpu_sends_work_to_the_cpu() {
        let class = Class::of(Shape { precision: Precision::S, kind: Kind::RankK, m: 900, n: 900, k: 900 }.into(), 1);
        assert_eq!(
            [0.0, 3.0].map(|queue| History::default().choose(class, [2.0, 1.0], queue).side),
            [Side::Gpu, Side::Cpu]
        );
    }
}
