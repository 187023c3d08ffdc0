//! The extensions through the Rust API, on every instruction set: what the C ABI cannot ask for, and sizes that cross
//! the blocks of the narrow products. The data are small integers, so every result is exact.

#[path = "support/filled.rs"]
mod filled;

use fastrand::Rng;
use filled::filled;
use tileblas::Layout::{ColMajor, RowMajor};
use tileblas::tensor::Fill;
use tileblas::{
    BatchMut, BatchRef, Diag, Error, Layout, MatMut, MatRef, Quantisation, Rearrangement, Side, Uplo, VecMut, VecRef,
    bf16, c64, f16, for_each_isa,
};

/// Each passes a block in one dimension, or is thin or odd.
const SHAPES: [[usize; 3]; 7] =
    [[1, 1, 1], [37, 29, 51], [101, 70, 801], [1301, 35, 20], [35, 1301, 20], [49, 40, 3101], [700, 3, 900]];

/// A product of bytes, each matrix in a layout of its own.
struct Factors {
    size: [usize; 3],
    layouts: [Layout; 3],
    a: Vec<u8>,
    b: Vec<u8>,
}

impl Factors {
    fn each(most: u8, test: impl Fn(&Self)) {
        for_each_isa(|isa| {
            let mut rng = Rng::with_seed(isa.len() as u64);
            for size @ [m, n, k] in SHAPES.into_iter().chain(SHAPES) {
                let layouts = [(); 3].map(|()| if rng.bool() { RowMajor } else { ColMajor });
                let [a, b] =
                    [m * k, k * n].map(|len| filled(0, [len], Fill::uniform(0.0, f64::from(most) + 1.0, rng.u64(..))));
                // Shown only if the test fails.
                println!("{isa} {size:?} {layouts:?}");
                test(&Self { size, layouts, a, b });
            }
        });
    }

    fn views<'a, T: Copy>(&self, a: &'a [T], b: &'a [T]) -> (MatRef<'a, T>, MatRef<'a, T>) {
        let [m, n, k] = self.size;
        (MatRef::new(a, m, k, self.layouts[0]).unwrap(), MatRef::new(b, k, n, self.layouts[1]).unwrap())
    }

    fn output<'a, T: Copy>(&self, c: &'a mut [T]) -> MatMut<'a, T> {
        MatMut::new(c, self.size[0], self.size[1], self.layouts[2]).unwrap()
    }

    /// `(A − p)(B − q)`, in the order of C's memory.
    fn sums(&self, p: u8, q: u8) -> Vec<i64> {
        let [m, n, k] = self.size;
        let index =
            |which: usize, i, j, rows, cols| if self.layouts[which] == RowMajor { i * cols + j } else { i + j * rows };
        let mut sums = vec![0; m * n];
        for (i, j) in (0..m).flat_map(|i| (0..n).map(move |j| (i, j))) {
            let less = |byte: u8, offset: u8| i64::from(byte) - i64::from(offset);
            let term = |l| less(self.a[index(0, i, l, m, k)], p) * less(self.b[index(1, l, j, k, n)], q);
            sums[index(2, i, j, m, n)] = (0..k).map(term).sum();
        }
        sums
    }
}

type HalfProduct<T> = fn(f32, MatRef<'_, T>, MatRef<'_, T>, f32, MatMut<'_, f32>) -> Result<(), Error>;

fn check_halves<T: Copy>(narrow: fn(f32) -> T, product: HalfProduct<T>) {
    Factors::each(8, |factors| {
        let [a, b] =
            [&factors.a, &factors.b].map(|bytes| bytes.iter().map(|&x| narrow(f32::from(x) - 4.0)).collect::<Vec<_>>());
        let ((a, b), sums) = (factors.views(&a, &b), factors.sums(4, 4));
        let mut c = vec![3.0; sums.len()];
        product(2.0, a, b, -1.0, factors.output(&mut c)).unwrap();
        assert!(c.iter().zip(sums).all(|(&got, sum)| got == (2 * sum - 3) as f32));
    });
}

#[test]
fn bf16_products_are_exact_on_integers() {
    check_halves(bf16::from_f32, tileblas::sbgemm);
}

#[test]
fn f16_products_are_exact_on_integers() {
    check_halves(f16::from_f32, tileblas::shgemm);
}

#[test]
fn bnnm_is_exact_in_any_layout() {
    Factors::each(255, |factors| {
        let (sums, c_mult) = (factors.sums(130, 121), 20_000 / factors.size[2].isqrt() as i32);
        let quantisation = Quantisation { a_offset: 130, b_offset: 121, c_offset: (128 << 21) / c_mult, c_mult };
        let ((a, b), mut c) = (factors.views(&factors.a, &factors.b), vec![0; sums.len()]);
        tileblas::bnnm(a, b, factors.output(&mut c), quantisation).unwrap();
        let byte =
            |sum: i64| (((sum + i64::from(quantisation.c_offset)) * i64::from(c_mult) + (1 << 20)) >> 21).clamp(0, 255);
        assert!(c.iter().zip(sums).all(|(&got, sum)| i64::from(got) == byte(sum)));
    });
}

#[test]
fn sums_take_transposed_and_conjugated_views() {
    for_each_isa(|_| {
        let (m, n, alpha, beta) = (21, 19, c64::new(1.0, 2.0), c64::new(-3.0, 1.0));
        let data: Vec<c64> = (0..m * n).map(|index| c64::new(index as f64, 7.0 - index as f64)).collect();
        for layout in [RowMajor, ColMajor] {
            let (a, mut c) = (MatRef::new(&data, n, m, layout).unwrap().adjoint(), data.clone());
            tileblas::geadd(alpha, a, beta, MatMut::new(&mut c, m, n, ColMajor).unwrap()).unwrap();
            assert!((0..m * n).all(|index| c[index] == alpha * a.get(index % m, index / m) + beta * data[index]));
        }
        let mut y = data.clone();
        tileblas::axpby(alpha, VecRef::new(&data).conjugated(), beta, VecMut::new(&mut y)).unwrap();
        assert!(y.iter().zip(&data).all(|(&got, x)| got == alpha * x.conj() + beta * x));
    });
}

#[test]
fn a_transpose_shared_among_threads_spares_the_padding() {
    let (m, n, ld) = (331, 321, 334);
    let a: Vec<c64> = (0..m * n).map(|index| c64::new(index as f64, 1.0)).collect();
    let a = MatRef::new(&a, m, n, RowMajor).unwrap().conjugated();
    for_each_isa(|_| {
        let (mut b, alpha) = (vec![c64::I; ld * n], c64::new(2.0, 0.0));
        tileblas::omatcopy(alpha, a, MatMut::with_ld(&mut b, m, n, ColMajor, ld).unwrap()).unwrap();
        let want = |i, j| if i < m { alpha * a.get(i, j) } else { c64::I };
        assert!(b.iter().enumerate().all(|(index, &got)| got == want(index % ld, index / ld)));
    });
}

#[test]
fn a_plain_copy_keeps_every_bit() {
    for_each_isa(|_| {
        // Signalling NaNs, which arithmetic would change.
        let a: Vec<f32> = (1..=40 * 40).map(|payload| f32::from_bits(0x7f80_0000 | payload)).collect();
        let (view, mut b) = (MatRef::new(&a, 40, 40, RowMajor).unwrap(), vec![0.0; a.len()]);
        tileblas::omatcopy(1.0, view, MatMut::new(&mut b, 40, 40, ColMajor).unwrap()).unwrap();
        assert!((0..a.len()).all(|index| b[index].to_bits() == a[index % 40 * 40 + index / 40].to_bits()));
    });
}

#[test]
fn a_tiny_member_stays_finite_on_a_subnormal_diagonal() {
    let tiny = f64::MIN_POSITIVE / 16.0;
    let (a, mut b) = ([2.0, 1.0, 0.0, 4.0, tiny, 1.0, 0.0, 1.0], [2.0, 9.0, 3.0 * tiny, 5.0]);
    let (a, batch) = (BatchRef::new(&a, 2, 2, 2, ColMajor).unwrap(), BatchMut::new(&mut b, 2, 2, 1, ColMajor).unwrap());
    tileblas::trsm_batch(Side::Left, Uplo::Lower, Diag::NonUnit, 1.0, a, batch).unwrap();
    assert_eq!(b, [1.0, 2.0, 3.0, 2.0]);
}

#[test]
fn what_does_not_fit_is_refused_and_changes_nothing() {
    let (ones, mut c) = ([1.0; 12], [5.0; 12]);
    let batch = |len, cols| BatchRef::new(&ones, len, 2, cols, RowMajor);
    assert_eq!(batch(4, 2).unwrap_err(), Error::SliceTooShort { needed: 16, len: 12 });
    for (a, b) in [(batch(2, 2), batch(3, 2)), (batch(3, 1), batch(3, 2))] {
        let refusal =
            tileblas::gemm_batch(1.0, a.unwrap(), b.unwrap(), 0.0, BatchMut::new(&mut c, 3, 2, 2, RowMajor).unwrap());
        assert!(matches!(refusal, Err(Error::Mismatch { .. })));
    }
    let how =
        Rearrangement { layout: RowMajor, rows: 2, cols: 6, old_ld: 6, new_ld: 3, transposes: true, conjugates: false };
    assert_eq!(tileblas::imatcopy(2.0, &mut c, how), Err(Error::SliceTooShort { needed: 17, len: 12 }));
    assert_eq!(c, [5.0; 12]);
}
