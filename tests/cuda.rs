//! The stream API on cudarc's types. Without a GPU each test says that it was skipped.

#[path = "support/stream.rs"]
mod stream;

use stream::{Outcome, on_a_stream};
use tileblas::Layout::{ColMajor, RowMajor};
use tileblas::cuda::{self, TensorMut, TensorRef, matrix, matrix_mut, scalar, vector, vector_mut};
use tileblas::{Diag, Quantisation, Side, Uplo, c64, f16};

#[test]
fn the_three_levels_chain() -> Outcome {
    on_a_stream(|stream| {
        let (a, mut b) = (stream.clone_htod(&[2.0f32, 0.0, 1.0, 4.0])?, stream.alloc_zeros(4)?);
        let (mut x, mut index) = (stream.clone_htod(&[1.0f32, 3.0])?, stream.alloc_zeros(1)?);
        let a = matrix(&a, 2, 2, RowMajor, 2)?;
        cuda::gemm(&stream, 1.0f32, a, a.transposed(), 0.0, matrix_mut(&mut b, 2, 2, RowMajor, 2)?)?;
        cuda::trsm(&stream, Side::Left, Uplo::Lower, Diag::NonUnit, 1.0, a, matrix_mut(&mut b, 2, 2, RowMajor, 2)?)?;
        assert_eq!(stream.clone_dtoh(&b)?, [2.0, 1.0, 0.0, 4.0]);

        let triangle = cuda::packed::<f32>(&b, 2, Uplo::Upper, ColMajor)?;
        cuda::tpmv(&stream, Diag::NonUnit, triangle, vector_mut(&mut x, 2, 1)?)?;
        cuda::iamax::<f32>(&stream, vector(&x, 2, -1)?, cuda::index(&mut index)?)?;
        assert_eq!((stream.clone_dtoh(&x)?, stream.clone_dtoh(&index)?), (vec![5.0, 0.0], vec![1]));
        Ok(())
    })
}

#[test]
fn complex_numbers_are_pairs_in_a_view() -> Outcome {
    on_a_stream(|stream| {
        let (data, mut result) = (stream.clone_htod(&[9.0, 3.0, 4.0])?, stream.alloc_zeros(2)?);
        let pair = data.slice(1..);
        let x = vector::<c64>(&pair, 1, 1)?;
        cuda::dot(&stream, x.conjugated(), x, scalar(&mut result)?)?;
        assert_eq!(stream.clone_dtoh(&result)?, [25.0, 0.0]);
        Ok(())
    })
}

#[test]
fn each_member_of_a_batch_is_solved() -> Outcome {
    on_a_stream(|stream| {
        let a = stream.clone_htod(&[2.0, f64::NAN, 1.0, 4.0, 1.0, f64::NAN, 3.0, 2.0])?;
        let mut b = stream.clone_htod(&[2.0, 4.0, 13.0, 18.0, 5.0, 6.0, 29.0, 34.0])?;
        let (triangles, sides) =
            (TensorRef::<f64, 3>::new(&a, [2, 2, 2])?, TensorMut::<f64, 3>::new(&mut b, [2, 2, 2])?);
        cuda::trsm_batch(&stream, Side::Left, Uplo::Lower, Diag::NonUnit, 2.0, triangles.batch()?, sides.batch()?)?;
        assert_eq!(stream.clone_dtoh(&b)?, [2.0, 4.0, 6.0, 8.0, 10.0, 12.0, 14.0, 16.0]);
        Ok(())
    })
}

#[test]
fn halves_are_summed_in_single_precision() -> Outcome {
    on_a_stream(|stream| {
        let a = stream.clone_htod(&[256.0, 1.0, 2.0, 3.0].map(|x| f16::from_f32(x).to_bits()))?;
        let mut c = stream.clone_htod(&[1.0f32, 2.0, 3.0, 4.0])?;
        let (a, out) = (TensorRef::<f16, 2>::new(&a, [2, 2])?.matrix()?, TensorMut::<f32, 2>::new(&mut c, [2, 2])?);
        cuda::shgemm(&stream, 2.0, a, a, -1.0, out.matrix()?)?;
        assert_eq!(stream.clone_dtoh(&c)?, [131_075.0, 516.0, 1033.0, 18.0]);
        Ok(())
    })
}

#[test]
fn bytes_are_offset_rounded_and_clamped() -> Outcome {
    on_a_stream(|stream| {
        let (a, b) = (stream.clone_htod(&[11u8, 12, 0, 10])?, stream.clone_htod(&[6u8, 11, 255, 255])?);
        let mut c = stream.clone_htod(&[7u8; 4])?;
        let (a, b) = (TensorRef::<u8, 2>::new(&a, [2, 2])?, TensorRef::<u8, 2>::new(&b, [2, 2])?.transpose(0, 1)?);
        let halving = Quantisation { a_offset: 10, b_offset: 1, c_offset: 60, c_mult: 1 << 20 };
        cuda::bnnm(&stream, a.matrix()?, b.matrix()?, TensorMut::<u8, 2>::new(&mut c, [2, 2])?.matrix()?, halving)?;
        assert_eq!(stream.clone_dtoh(&c)?, [43, 255, 5, 0]);
        Ok(())
    })
}

#[test]
fn shapes_are_checked() -> Outcome {
    on_a_stream(|stream| {
        let (x, mut y) = (stream.alloc_zeros::<f64>(5)?, stream.alloc_zeros::<f64>(5)?);
        assert_eq!(vector::<c64>(&x, 3, 1).err(), Some(tileblas::Error::SliceTooShort { needed: 3, len: 2 }));
        let refusal = cuda::axpy(&stream, 1.0, vector(&x, 5, 1)?, vector_mut(&mut y, 4, 1)?);
        assert!(matches!(refusal, Err(tileblas::Error::Mismatch { left: 5, right: 4, .. })));
        Ok(())
    })
}

#[test]
fn a_buffer_carries_its_order_between_streams() -> Outcome {
    on_a_stream(|first| {
        const LEN: usize = 1 << 25;
        let second = first.context().new_stream()?;
        let (mut x, mut sum) = (first.clone_htod(&vec![1.0; LEN])?, second.alloc_zeros(1)?);
        for _ in 0..30 {
            cuda::scal(&first, 2.0, vector_mut(&mut x, LEN, 1)?)?;
        }
        cuda::asum::<f64>(&second, vector(&x, LEN, 1)?, scalar(&mut sum)?)?;
        cuda::scal(&first, 0.0, vector_mut(&mut x, LEN, 1)?)?;
        assert_eq!(first.clone_dtoh(&sum)?, [2f64.powi(55)]);
        Ok(())
    })
}
