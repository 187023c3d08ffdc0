//! What Level 3's kernels compute, on the host. The memory that their arguments name must be valid there.

use crate::gpu::arguments::{
    self, DEPTH, Format, Kernel, MultiplyArguments, PackArguments, Packed, Part, Role, SolveArguments, Structure, TILE,
    View,
};
use crate::matrix::{Layout, MatMut, MatRef, Real, Scalar};
use crate::problem::Product;

pub unsafe fn execute<T: Scalar>(format: Format, kernel: Kernel) {
    // SAFETY: the caller's promise.
    unsafe {
        match kernel {
            Kernel::Pack(arguments) => pack::<T>(format, arguments),
            Kernel::Multiply(arguments, _) => {
                let packed = |role| if role == Role::Left { arguments.left } else { arguments.right };
                multiply(arguments, |role, i, k| packed_at::<T>(format, packed(role), role, i, k).read());
            }
            Kernel::Direct(d, _) => multiply(d.product, |role, i, k| match role {
                Role::Left => at::<T>(d.left, i, k).read().conj_if(d.conjugate_left != 0),
                Role::Right => at::<T>(d.right, i, k).read().conj_if(d.conjugate_right != 0),
            }),
            Kernel::Solve(arguments) => solve::<T>(arguments),
        }
    }
}

fn at<T>(view: View, i: i32, j: i32) -> *mut T {
    (view.origin as *mut T).wrapping_offset((i64::from(i) * view.row_stride + i64::from(j) * view.col_stride) as isize)
}

fn scalar<T: Scalar>(x: arguments::Scalar) -> T {
    T::from_parts(Real::from_f64(x.re), Real::from_f64(x.im))
}

/// Each element lies in the tile where the kernels have it, though not in the same place there.
fn packed_at<T: Scalar>(format: Format, packed: Packed, role: Role, row: i32, k: i32) -> *mut T {
    let (row, k, parts) = (row as usize, k as usize, T::PRECISION.parts());
    let (height, depth) = (if role == Role::Left { TILE / parts } else { TILE }, DEPTH / parts);
    let tile = packed.origin as usize + row / height * packed.strip_bytes as usize + k / depth * format.tile_bytes();
    (tile as *mut T).wrapping_add(row % height * depth + k % depth)
}

pub unsafe fn pack<T: Scalar>(format: Format, p: PackArguments) {
    // SAFETY: the caller's promise.
    let stored = |i, k| unsafe { at::<T>(p.source, i, k).read() }.conj_if(p.conjugate != 0);
    for (i, k) in (0..p.rows).flat_map(|i| (p.first_k..p.first_k + p.depth).map(move |k| (i, k))) {
        let value = match p.structure {
            Structure::SymmetricLower if k > i => stored(k, i),
            Structure::HermitianLower if k > i => stored(k, i).conj(),
            Structure::HermitianLower if k == i => T::from_real(stored(i, i).re()),
            Structure::UnitUpper if k == i => T::ONE,
            Structure::Upper | Structure::UnitUpper if k < i => T::ZERO,
            Structure::StrictlyLower if k >= i => T::ZERO,
            _ => stored(i, k),
        };
        // SAFETY: as above.
        unsafe { packed_at::<T>(format, p.packed, p.role, i, k - p.first_k).write(value) };
    }
}

unsafe fn multiply<T: Scalar>(m: MultiplyArguments, operand: impl Fn(Role, i32, i32) -> T) {
    let unpack = |role, rows: i32| -> Vec<T> {
        let element = |(i, k)| match role == Role::Left && m.triangular != 0 && k < i + m.left_diagonal {
            true => T::ZERO,
            false => operand(role, i, k),
        };
        (0..rows).flat_map(|i| (0..m.depth).map(move |k| (i, k))).map(element).collect()
    };
    let (left, right) = (unpack(Role::Left, m.rows), unpack(Role::Right, m.cols));
    let (rows, cols, depth) = (m.rows as usize, m.cols as usize, m.depth as usize);
    let mut sums = vec![T::ZERO; rows * cols];
    crate::cpu::level3::product(Product::general(
        scalar(m.alpha),
        MatRef::new(&left, rows, depth, Layout::RowMajor).unwrap(),
        MatRef::new(&right, depth, cols, Layout::ColMajor).unwrap(),
        T::ZERO,
        MatMut::new(&mut sums, rows, cols, Layout::RowMajor).unwrap(),
    ));

    for ((i, j), sum) in (0..m.rows).flat_map(|i| (0..m.cols).map(move |j| (i, j))).zip(sums) {
        let below = i - j;
        if (m.part == Part::Lower && below < 0) || (m.part == Part::Upper && below > 0) {
            continue;
        }
        let real = |x: T| if m.hermitian != 0 && below == 0 { T::from_real(x.re()) } else { x };
        let (out, beta) = (at::<T>(m.out, i, j), scalar::<T>(m.beta));
        // SAFETY: the caller's promise.
        unsafe { out.write(real(if beta == T::ZERO { sum } else { sum + beta * real(out.read()) })) };
    }
}

unsafe fn solve<T: Scalar>(s: SolveArguments) {
    assert!(s.rows as usize <= TILE);
    // SAFETY: the caller's promise.
    unsafe {
        let a = |i, k| at::<T>(s.a, i, k).read().conj_if(s.conjugate != 0);
        for (i, j) in (0..s.rows).flat_map(|i| (0..s.cols).map(move |j| (i, j))) {
            let x = |i| at::<T>(s.b, i, j);
            let rest = (0..i).fold(scalar::<T>(s.alpha) * x(i).read(), |rest, k| rest - a(i, k) * x(k).read());
            x(i).write(if s.unit != 0 { rest } else { rest / a(i, i) });
        }
    }
}
