//! Fits a line by the normal equations, with the safe API: `cargo run --release --example least_squares`

use tileblas::{Diag, Layout, MatMut, MatRef, Uplo, VecMut, VecRef};

fn main() -> Result<(), tileblas::Error> {
    // Each row is (1, x), and y = 3 + 2x.
    let a = MatRef::new(&[1.0, 0.0, 1.0, 1.0, 1.0, 2.0, 1.0, 5.0], 4, 2, Layout::RowMajor)?;
    let y = VecRef::new(&[3.0, 5.0, 7.0, 13.0]);

    let (mut gram, mut fit) = ([0.0f64; 4], [0.0; 2]);
    tileblas::syrk(Uplo::Lower, 1.0, a.transposed(), 0.0, MatMut::new(&mut gram, 2, 2, Layout::RowMajor)?)?;
    tileblas::gemv(1.0, a.transposed(), y, 0.0, VecMut::new(&mut fit))?;

    // The Cholesky factor of a 2×2 matrix.
    let (first, below) = (gram[0].sqrt(), gram[2] / gram[0].sqrt());
    let factor = [first, 0.0, below, (gram[3] - below * below).sqrt()];
    let factor = MatRef::new(&factor, 2, 2, Layout::RowMajor)?;
    tileblas::trsv(Uplo::Lower, Diag::NonUnit, factor, VecMut::new(&mut fit))?;
    tileblas::trsv(Uplo::Upper, Diag::NonUnit, factor.transposed(), VecMut::new(&mut fit))?;

    println!("y = {:.3} + {:.3} x", fit[0], fit[1]);
    assert!((fit[0] - 3.0).abs() + (fit[1] - 2.0).abs() < 1e-12);
    Ok(())
}
