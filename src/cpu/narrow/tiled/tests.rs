//! The tile logic on registers that are emulated, and on real ones if there are any.

use fastrand::Rng;
use half::bf16;

use super::{CELL, DEPTH, Job, grid};
use crate::cpu::scratch::IS_EXHAUSTED;
use crate::matrix::{Layout, MatMut, MatRef};
use crate::simd::amx::{self, Amx, SIDE, Tiles};
use crate::simd::for_each_isa;

/// With `STARVED`, the thread gets no more scratch once it has taken the registers.
struct Emulated<const STARVED: bool>([[[u32; SIDE]; SIDE]; 8]);

impl<const STARVED: bool> Tiles for Emulated<STARVED> {
    unsafe fn take() -> Self {
        IS_EXHAUSTED.set(STARVED && std::thread::current().name().is_some());
        Self([[[u32::MAX; SIDE]; SIDE]; 8])
    }

    fn zero<const TILE: usize>(&mut self) {
        self.0[TILE] = Default::default();
    }

    unsafe fn load<const TILE: usize, const ONCE: bool>(&mut self, source: *const f32, pitch: usize) {
        // SAFETY: the caller's promise.
        self.0[TILE] = std::array::from_fn(|row| unsafe { *source.byte_add(row * pitch).cast() });
    }

    unsafe fn store<const TILE: usize>(&mut self, target: *mut f32, pitch: usize) {
        // SAFETY: the caller's promise.
        (0..SIDE).for_each(|row| unsafe { *target.byte_add(row * pitch).cast() = self.0[TILE][row] });
    }

    fn dot_add<const SUMS: usize, const LEFT: usize, const RIGHT: usize>(&mut self) {
        let (left, right) = (self.0[LEFT], self.0[RIGHT]);
        let pair = |word: u32| (f32::from_bits(word << 16), f32::from_bits(word & 0xffff_0000));
        for (sums, left) in self.0[SUMS].iter_mut().zip(left) {
            for ((l0, l1), right) in left.into_iter().map(pair).zip(right) {
                for (sum, (r0, r1)) in sums.iter_mut().zip(right.map(pair)) {
                    *sum = (f32::from_bits(*sum) + l0 * r0 + l1 * r1).to_bits();
                }
            }
        }
    }
}

/// Small integers in random layouts, whose padding must be neither read nor written. One factor is infinite.
fn check<U: Tiles>(rng: &mut Rng, [m, n, k]: [usize; 3], is_together: bool) {
    let mut factor = |rows: usize| {
        let (layout, run, runs) = if rng.bool() { (Layout::ColMajor, rows, k) } else { (Layout::RowMajor, k, rows) };
        let number = |at: usize| if at % (run + 1) == run { f32::NAN } else { rng.i8(-3..=3).into() };
        ((0..(run + 1) * runs).map(number).collect::<Vec<_>>(), layout, run + 1)
    };
    let mut wide = [factor(m), factor(n)];
    wide[0].0[0] = f32::INFINITY;
    let narrow = wide.each_ref().map(|factor| factor.0.iter().copied().map(bf16::from_f32).collect::<Vec<_>>());
    let [a, b] = [0, 1].map(|it| MatRef::with_ld(&narrow[it], [m, n][it], k, wide[it].1, wide[it].2).unwrap());
    let [x, y] = [0, 1].map(|it| MatRef::with_ld(&wide[it].0, [m, n][it], k, wide[it].1, wide[it].2).unwrap());

    let (beta, old) = if rng.bool() { (0.0, f32::NAN) } else { (-3.0, 5.0) };
    let mut c = vec![old; (m + 1) * n];
    let out = MatMut::with_ld(&mut c, m, n, Layout::ColMajor, m + 1).unwrap();
    let (job, team) = (Job { alpha: 2.0, a, b, beta, c: out.as_ref() }, rng.usize(1..=crate::threads::available()));
    // SAFETY: the real tiles are used only with permission, and C is ours.
    unsafe { if is_together { job.together::<U>(team) } else { job.apart::<U>(team) } }.unwrap();
    IS_EXHAUSTED.set(false);
    for (i, j) in (0..n).flat_map(|j| (0..=m).map(move |i| (i, j))) {
        let sum = || (0..k).map(|p| x.get(i, p) * y.get(j, p)).sum::<f32>();
        let (got, want) = (c[i + j * (m + 1)], if i == m { old } else { 2.0 * sum() + 5.0 * beta });
        assert!(got == want || (got.is_nan() && want.is_nan()), "{m}x{n}x{k}: ({i}, {j}) is {got}, not {want}");
    }
}

/// Edges, and several passes, cells and blocks along each side.
fn check_shapes<U: Tiles>() {
    let shapes = [[1, 1, 1], [32, 64, 96], [45, 70, 33], [530, 70, 530], [40, 600, 50], [33, 35, DEPTH + 600]];
    let mut rng = Rng::with_seed(1);
    for shape in shapes.into_iter().chain([[super::SIDE + 9, 3, 5], [3, super::SIDE + 9, 5]]) {
        (0..4).for_each(|round| check::<U>(&mut rng, shape, round % 2 == 0));
    }
}

#[test]
fn tiles_give_exact_sums() {
    for_each_isa(|_| {
        check_shapes::<Emulated<false>>();
        if amx::is_permitted() {
            check_shapes::<Amx>();
        }
    });
}

#[test]
fn a_cell_without_scratch_is_computed_by_squares() {
    check::<Emulated<true>>(&mut Rng::with_seed(2), [1100, 70, 600], true);
}

#[test]
fn a_team_gets_even_shares() {
    assert_eq!([grid([32, 32], CELL, 16), grid([1, 3], CELL, 16), grid([4, 4], CELL, 1)], [[4, 4], [1, 3], [1, 1]]);
}
