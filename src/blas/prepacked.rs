//! A matrix that is multiplied many times.

use super::Call;
use crate::error::Error;
use crate::matrix::{Layout, MatMut, MatRef, Scalar, Side};
use crate::problem::Problem;
use crate::route::{self, Operand};

/// A copy of a matrix, in the form that the kernels read. Any number of threads may multiply by it at once.
///
/// From its first product on the GPU it has a copy there too, until it is dropped.
pub struct Prepacked<T: Scalar> {
    side: Side,
    /// Transposed if it multiplies from the right.
    operand: Operand<T>,
}

impl<T: Scalar> Prepacked<T> {
    /// Packs a matrix in host memory, to multiply from this side. Transpose or conjugate the view to have that packed.
    pub fn new(side: Side, a: MatRef<'_, T>) -> Result<Self, Error> {
        Ok(Self { side, operand: Operand::new(if side == Side::Left { a } else { a.transposed() })? })
    }

    /// The side from which it multiplies.
    pub fn side(&self) -> Side {
        self.side
    }

    /// Its rows and columns.
    pub fn sizes(&self) -> [usize; 2] {
        let layout = self.operand.panels.layout();
        if self.side == Side::Left { layout } else { layout.transposed() }.sizes()
    }

    /// Whether it has a copy on the GPU.
    pub fn is_on_gpu(&self) -> bool {
        self.operand.tiles.are_made()
    }
}

/// `C ← α A B + β C`, or `α B A + β C` if A was packed for the right.
///
/// ```
/// # use tileblas::{Layout::RowMajor, MatMut, MatRef, Prepacked, Side};
/// let weights = Prepacked::new(Side::Left, MatRef::new(&[1.0, 2.0, 3.0, 4.0], 2, 2, RowMajor)?)?;
/// let (x, mut y) = (MatRef::new(&[10.0, 1.0], 2, 1, RowMajor)?, [0.0; 2]);
/// tileblas::gemm_packed(1.0, &weights, x, 0.0, MatMut::new(&mut y, 2, 1, RowMajor)?)?;
/// assert_eq!(y, [12.0, 34.0]);
/// # Ok::<(), tileblas::Error>(())
/// ```
pub fn gemm_packed<T: Scalar>(
    alpha: T,
    a: &Prepacked<T>,
    b: MatRef<'_, T>,
    beta: T,
    c: MatMut<'_, T>,
) -> Result<(), Error> {
    const ROUTINE: &str = "?gemm_packed";
    let [rows, cols] = a.sizes();
    // SAFETY: it has only A's shape to give. Nothing reads through it, here or where k is zero.
    let shape = unsafe { MatRef::from_raw(std::ptr::null(), rows, cols, Layout::ColMajor, rows) };
    // C = B A is Cᵀ = Aᵀ Bᵀ.
    let call = match a.side {
        Side::Left => Call::gemm(alpha, shape, b, beta, c)?,
        Side::Right => Call::gemm(alpha, shape.transposed(), b.transposed(), beta, c.transposed())?,
    };
    Ok(match call.problem {
        Some(Problem::Product(product)) if !product.a.is_empty() => a.operand.run(ROUTINE, product),
        scaling => scaling.map_or(Ok(()), |problem| route::run(ROUTINE, problem)),
    }?)
}
