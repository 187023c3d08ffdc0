//! Each operation against its definition, on every instruction set.

use super::{Kernel, MAX_LANES, Vector, dispatch, for_each_isa};
use crate::matrix::{Real, Scalar};

fn vector<V: Vector>(lane: impl Fn(usize) -> f64) -> V {
    let lanes: [V::Elem; MAX_LANES] = std::array::from_fn(|i| Real::from_f64(lane(i)));
    // SAFETY: no vector is longer than the array.
    unsafe { V::load(lanes.as_ptr()) }
}

#[track_caller]
fn check<V: Vector>(actual: V, expected: impl Fn(usize) -> f64) {
    let mut lanes = [V::Elem::ZERO; MAX_LANES];
    // SAFETY: no vector is longer than the array.
    unsafe { actual.store(lanes.as_mut_ptr()) };
    (0..V::LANES).for_each(|i| assert_eq!(lanes[i].into(), expected(i), "lane {i} on {:?}", V::ISA));
}

struct EveryOperation;

impl<R: Real> Kernel<R> for EveryOperation {
    type Output = ();

    fn run<V: Vector<Elem = R>>(self) {
        let (f, g) = (|i: usize| i as f64 - 1.0, |i: usize| 40.0 - 7.0 * i as f64);
        let (a, b) = (vector::<V>(f), vector::<V>(g));
        let sign = |i: usize| if i.is_multiple_of(2) { -1.0 } else { 1.0 };
        check(a.mul_add(b, a), |i| f(i) * g(i) + f(i));
        check(a.neg_mul_add(b, a), |i| f(i) - f(i) * g(i));
        check(a.mul_add_sub(b, a), |i| f(i) * g(i) + sign(i) * f(i));
        check(a.mul(b).sub(b).abs(), |i| (f(i) * g(i) - g(i)).abs());
        check(a.max(b).neg_odd(), |i| -sign(i) * f(i).max(g(i)));
        check(V::select(a.less(b), a, b), |i| f(i).min(g(i)));
        check(a.swap_pairs(), |i| f(i ^ 1));
        check(a.dup_even().add(b.dup_odd()), |i| f(i & !1) + g(i | 1));
        check(V::splat_pair(R::ONE, -R::ONE), |i| -sign(i));
        assert_eq!(V::mask_bits(a.equal(V::zero())), 2);
        assert_eq!(b.sum().into(), (0..V::LANES).map(g).sum::<f64>());
        assert_eq!(b.sum_pairs().1.into(), (1..V::LANES).step_by(2).map(g).sum::<f64>());

        assert_eq!(V::mask_bits(V::mask_shifted(0b1110_0110, 4, V::mask_first(2))), 0b10);
        for by in [1, 2] {
            check(a.shift_in(b, by), |i| if i < by { g(V::LANES - by + i) } else { f(i - by) });
        }
        check(a.max_across(), |_| f(V::LANES - 1).max(f(0)));
        check(vector::<V>(|i| if i == 1 { f64::NAN } else { f(i) }).abs_at_most(V::splat(R::from_f64(2.0))), |i| {
            if i == 1 { 2.0 } else { f(i).abs().min(2.0) }
        });

        for lanes in [1, 2, 4, 8].into_iter().filter(|&lanes| lanes < V::LANES) {
            let mut memory = [R::ONE; MAX_LANES];
            // SAFETY: no vector is longer than the arrays.
            unsafe {
                b.store_piece(memory.as_mut_ptr(), lanes);
                check(V::load(memory.as_ptr()), |i| if i < lanes { g(i) } else { 1.0 });
                check(V::load_piece(memory.as_ptr(), lanes), |i| if i < lanes { g(i) } else { 0.0 });
                check(V::load_singles([3.0; MAX_LANES].as_ptr(), 1 << lanes), |i| if i == lanes { 3.0 } else { 0.0 });
            }
        }
        for count in 0..=V::LANES {
            let mut memory = [R::ONE; MAX_LANES];
            // SAFETY: no vector is longer than the array.
            unsafe {
                b.store_first(memory.as_mut_ptr(), count);
                check(V::load(memory.as_ptr()), |i| if i < count { g(i) } else { 1.0 });
                check(V::load_pair(memory.as_ptr()), |i| memory[i % 2].into());
                let rest = V::load_masked(memory.as_ptr(), V::mask_range(count, V::LANES));
                check(rest, |i| if i < count { 0.0 } else { 1.0 });
            }
        }
        for (start, end) in (0..=V::LANES).flat_map(|end| (0..=end).map(move |start| (start, end))) {
            let mut memory = [R::ONE; MAX_LANES];
            // SAFETY: no vector is longer than the array.
            unsafe {
                b.store_run(memory.as_mut_ptr(), V::mask_range(start, end), false);
                check(V::load(memory.as_ptr()), |i| if (start..end).contains(&i) { g(i) } else { 1.0 });
            }
        }
        for parts in [1, 2] {
            let mut rows: Vec<V> = (0..V::LANES / parts).map(|row| vector(|i| (100 * row + i) as f64)).collect();
            V::transpose(&mut rows, parts);
            for (index, &row) in rows.iter().enumerate() {
                check(row, |i| (100 * (i / parts) + index * parts + i % parts) as f64);
            }
        }
    }
}

#[test]
fn operations_match_their_definitions() {
    for_each_isa(|_| {
        dispatch::<f32, _>(EveryOperation);
        dispatch::<f64, _>(EveryOperation);
    });
}

#[test]
fn streaming_copies_every_byte_at_any_alignment() {
    struct Streaming;
    impl<R: Real> Kernel<R> for Streaming {
        type Output = ();
        #[inline(always)]
        fn run<V: Vector<Elem = R>>(self) {
            let from: Vec<u8> = (1..=255).collect();
            for (skew, len) in [(0, 254), (1, 200), (37, 129), (5, 3)] {
                let mut to = [0; 300];
                // SAFETY: both arrays hold that many bytes.
                unsafe { super::stream::<V>(from[1..].as_ptr(), to[skew..].as_mut_ptr(), len, |_| {}) };
                super::fence_streaming();
                assert_eq!(to[..], [&vec![0; skew], &from[1..=len], &vec![0; 300 - skew - len]].concat());
            }
        }
    }
    for_each_isa(|_| {
        dispatch::<f32, _>(Streaming);
        dispatch::<f64, _>(Streaming);
    });
}
