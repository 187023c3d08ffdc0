//! Matrix-vector routines, over every storage, layout and conjugation.

use std::ops::Range;

use fastrand::Rng;
use tileblas::Layout::{ColMajor, RowMajor};
use tileblas::Uplo::{Lower, Upper};
use tileblas::{BandRef, Diag, Layout, MatMut, MatRef, PackedMut, PackedRef, Scalar, Uplo, VecMut, VecRef};

use crate::{Spaced, everywhere, fractions, is_nan, nan, number, size, small, smalls};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Storage {
    Dense,
    Band,
    Packed,
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    storage: Storage,
    layout: Layout,
    uplo: Uplo,
    rows: usize,
    cols: usize,
    below: usize,
    above: usize,
    ld: usize,
    is_conjugated: bool,
}

/// Many small shapes, and for each storage one that takes several tiles.
fn shapes<T: Scalar>(rng: &mut Rng, storages: &[Storage], is_triangle: bool) -> Vec<Shape> {
    let mut shape = |storage: Storage, is_large: bool| {
        let least =
            if is_large { (if storage == Storage::Band { 9000 } else { 2400 }) / size_of::<T>().max(8) } else { 0 };
        let (rows, uplo) = (least + size(rng, 150), if rng.bool() { Lower } else { Upper });
        let cols = if is_triangle { rows } else { least + size(rng, 150) };
        let (below, above) =
            if storage == Storage::Band { (size(rng, 90) - 1, size(rng, 90) - 1) } else { (rows, cols) };
        let (below, above) = match uplo {
            Lower if is_triangle => (below, 0),
            Upper if is_triangle => (0, above),
            _ => (below, above),
        };
        let ld = rng.usize(..3) + if storage == Storage::Band { below + above + 1 } else { rows.max(cols) };
        let layout = if rng.bool() { ColMajor } else { RowMajor };
        Shape { storage, layout, uplo, rows, cols, below, above, ld, is_conjugated: rng.bool() }
    };
    storages
        .iter()
        .flat_map(|&storage| (0..40).map(move |i| (storage, i == 0)))
        .map(|(s, large)| shape(s, large))
        .collect()
}

impl Shape {
    fn cols_of(&self, i: usize) -> Range<usize> {
        i.saturating_sub(self.below)..self.cols.min(i + self.above + 1)
    }

    fn elements(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.rows).flat_map(move |i| self.cols_of(i).map(move |j| (i, j)))
    }

    fn place(&self, i: usize, j: usize) -> usize {
        let (within, run, before) = if self.layout == ColMajor { (i, j, self.above) } else { (j, i, self.below) };
        match self.storage {
            Storage::Dense => within + run * self.ld,
            Storage::Band => before + within - run + run * self.ld,
            Storage::Packed if before > 0 => within + run * (run + 1) / 2,
            Storage::Packed => within + run * self.rows - run * (run + 1) / 2,
        }
    }
}

struct Matrix<T> {
    shape: Shape,
    memory: Vec<T>,
}

/// Calls whichever routine takes the matrix's storage, with `$a` as its view.
macro_rules! with_view {
    ($matrix:expr, $a:ident => $dense:expr, $band:expr, $packed:expr) => {{
        let Matrix { shape: s, memory } = &$matrix;
        match s.storage {
            Storage::Dense => with_view!(s, MatRef::with_ld(memory, s.rows, s.cols, s.layout, s.ld), $a => $dense),
            Storage::Packed => with_view!(s, PackedRef::new(memory, s.rows, s.uplo, s.layout), $a => $packed),
            Storage::Band => {
                with_view!(s, BandRef::with_ld(memory, s.rows, s.cols, s.below, s.above, s.layout, s.ld), $a => $band)
            }
        }
    }};
    ($shape:ident, $view:expr, $a:ident => $call:expr) => {{
        let $a = if $shape.is_conjugated { $view.unwrap().conjugated() } else { $view.unwrap() };
        $call.unwrap()
    }};
}

impl<T: Scalar> Matrix<T> {
    fn new(rng: &mut Rng, shape: Shape) -> Self {
        let mut memory = vec![nan(); shape.ld * shape.rows.max(shape.cols)];
        let values = smalls(rng, shape.elements().count());
        shape.elements().zip(values).for_each(|((i, j), value)| memory[shape.place(i, j)] = value);
        Self { shape, memory }
    }

    fn set_diagonal(&mut self, mut value: impl FnMut(T) -> T) {
        for place in (0..self.shape.rows).map(|i| self.shape.place(i, i)) {
            self.memory[place] = value(self.memory[place]);
        }
    }

    /// `A x`, plus the product of the mirror image if there is one: whether it is conjugated.
    fn times(&self, x: &[T], mirror: Option<bool>) -> Vec<T> {
        let mut y = vec![T::ZERO; self.shape.rows];
        for (i, j) in self.shape.elements() {
            let entry = self.memory[self.shape.place(i, j)].conj_if(self.shape.is_conjugated);
            y[i] += if mirror == Some(true) && i == j { T::from_real(entry.re()) } else { entry } * x[j];
            if let Some(conjugates) = mirror.filter(|_| i != j) {
                y[j] += entry.conj_if(conjugates) * x[i];
            }
        }
        y
    }

    fn multiply(&self, mirror: Option<bool>, alpha: T, x: VecRef<'_, T>, beta: T, y: VecMut<'_, T>) {
        use tileblas::{gbmv, gemv, hbmv, hemv, hpmv, sbmv, spmv, symv};
        let uplo = self.shape.uplo;
        with_view!(self, a =>
            match mirror {
                None => gemv(alpha, a, x, beta, y),
                Some(conjugates) => (if conjugates { hemv } else { symv })(uplo, alpha, a, x, beta, y),
            },
            match mirror {
                None => gbmv(alpha, a, x, beta, y),
                Some(conjugates) => (if conjugates { hbmv } else { sbmv })(uplo, alpha, a, x, beta, y),
            },
            (if mirror == Some(true) { hpmv } else { spmv })(alpha, a, x, beta, y)
        );
    }
}

const STORAGES: [Storage; 3] = [Storage::Dense, Storage::Band, Storage::Packed];

/// A vector whose view is conjugated at random.
fn input<T: Scalar>(rng: &mut Rng, values: &[T]) -> (Spaced<T>, bool) {
    let conjugates = rng.bool();
    (Spaced::anyhow(rng, &values.iter().map(|value| value.conj_if(conjugates)).collect::<Vec<_>>()), conjugates)
}

#[test]
fn products_read_their_elements_alone() {
    fn test<T: Scalar>(rng: &mut Rng) {
        let general = shapes::<T>(rng, &STORAGES[..2], false).into_iter().map(|shape| (shape, false));
        for (shape, is_mirrored) in
            general.chain(shapes::<T>(rng, &STORAGES, true).into_iter().map(|shape| (shape, true)))
        {
            let (mut a, mirror) = (Matrix::<T>::new(rng, shape), is_mirrored.then(|| rng.bool()));
            if mirror == Some(true) {
                a.set_diagonal(|entry| number(entry.re().into(), f64::NAN));
            }
            let (values, old) = (smalls(rng, shape.cols), smalls::<T>(rng, shape.rows));
            let (alpha, beta) = (small::<T>(rng), [T::ZERO, T::ONE, small(rng)][rng.usize(..3)]);
            let (x, conjugates) = input(rng, &values);
            let mut y = Spaced::anyhow(rng, &if beta == T::ZERO { vec![nan(); shape.rows] } else { old.clone() });
            a.multiply(mirror, alpha, x.view().conjugated_if(conjugates), beta, y.view_mut());
            let product = a.times(&values, mirror);
            y.check(&format!("{shape:?} {mirror:?}"), |i| alpha * product[i] + beta * old[i]);
        }
    }
    everywhere!(test);
}

#[test]
fn a_nan_reaches_just_the_outputs_that_depend_on_it() {
    fn test<T: Scalar>(rng: &mut Rng) {
        for is_mirrored in [false, true] {
            for shape in shapes::<T>(rng, &[Storage::Band], is_mirrored) {
                let (a, mirror) = (Matrix::<T>::new(rng, shape), is_mirrored.then_some(true));
                let (mut x, mut y) = (smalls(rng, shape.cols), vec![T::ZERO; shape.rows]);
                x[rng.usize(..shape.cols)] = nan();
                a.multiply(mirror, T::ONE, VecRef::new(&x), T::ZERO, VecMut::new(&mut y));
                assert!(y.into_iter().map(is_nan).eq(a.times(&x, mirror).into_iter().map(is_nan)), "{shape:?}");
            }
        }
    }
    everywhere!(test);
}

/// Every number of columns that a first panel may lack, every reach within a vector, and bands longer than a tile.
#[test]
fn triangles_with_contiguous_vectors() {
    fn test<T: Scalar>(rng: &mut Rng) {
        let sizes = (4..20).flat_map(|order| (3..order).map(move |reach| (order, reach)));
        for (order, reach) in sizes.chain([(2500, 9), (1100, 21)]) {
            for (uplo, layout) in [(Lower, ColMajor), (Upper, ColMajor), (Lower, RowMajor), (Upper, RowMajor)] {
                let (below, above) = if uplo == Lower { (reach, 0) } else { (0, reach) };
                let (storage, rows, cols, ld) = (Storage::Band, order, order, reach + 1);
                let shape = Shape { storage, layout, uplo, rows, cols, below, above, ld, is_conjugated: rng.bool() };
                let (a, values) = (Matrix::<T>::new(rng, shape), smalls::<T>(rng, order));
                let (mut x, mut y, beta) =
                    (Spaced::new(rng, &values, 1), Spaced::new(rng, &values, 1), small::<T>(rng));

                let product = a.times(&values, Some(true));
                a.multiply(Some(true), T::ONE, x.view(), beta, y.view_mut());
                y.check(&format!("mirrored {shape:?}"), |i| product[i] + beta * values[i]);

                let (product, view) = (a.times(&values, None), x.view_mut());
                let band = BandRef::with_ld(&a.memory, order, order, below, above, layout, ld);
                with_view!(shape, band, band => tileblas::tbmv(uplo, Diag::NonUnit, band, view));
                x.check(&format!("in place {shape:?}"), |i| product[i]);
            }
        }
    }
    everywhere!(test);
}

#[test]
fn a_solve_undoes_a_triangular_product() {
    fn test<T: Scalar>(rng: &mut Rng) {
        use tileblas::{tbmv, tbsv, tpmv, tpsv, trmv, trsv};
        for shape in shapes::<T>(rng, &STORAGES, true) {
            let (mut a, values, uplo) = (Matrix::<T>::new(rng, shape), smalls::<T>(rng, shape.rows), shape.uplo);
            let diag = if rng.bool() { Diag::Unit } else { Diag::NonUnit };
            let exact_divisors = [number(2.0, 0.0), number(-1.0, 1.0), number(4.0, 4.0)];
            a.set_diagonal(|_| if diag == Diag::Unit { T::ONE } else { exact_divisors[rng.usize(..3)] });
            let product = a.times(&values, None);
            a.set_diagonal(|entry| if diag == Diag::Unit { nan() } else { entry });
            let mut x = Spaced::anyhow(rng, &values);
            let view = x.view_mut();
            with_view!(a, a => trmv(uplo, diag, a, view), tbmv(uplo, diag, a, view), tpmv(diag, a, view));
            x.check(&format!("product {shape:?} {diag:?}"), |i| product[i]);
            let view = x.view_mut();
            with_view!(a, a => trsv(uplo, diag, a, view), tbsv(uplo, diag, a, view), tpsv(diag, a, view));
            x.check(&format!("solve {shape:?} {diag:?}"), |i| values[i]);
        }
    }
    everywhere!(test);
}

#[test]
fn columns_longer_than_a_tile_give_the_same_bits_on_any_threads() {
    fn test<T: Scalar>(rng: &mut Rng) {
        let order = 9000 / size_of::<T>();
        let [entries, x] = [order * (order + 1) / 2, order].map(|len| fractions::<T>(rng, len, -0.5));
        for (uplo, layout) in [(Lower, ColMajor), (Upper, ColMajor), (Lower, RowMajor), (Upper, RowMajor)] {
            let a = PackedRef::new(&entries, order, uplo, layout).unwrap();
            let products = |threads: usize| {
                tileblas::set_num_threads_local(threads.try_into().ok());
                let (mut whole, mut half, mut other_half) = (x.clone(), x.clone(), x.clone());
                tileblas::spmv(T::ONE, a, VecRef::new(&x), T::ONE, VecMut::new(&mut whole)).unwrap();
                tileblas::tpmv(Diag::NonUnit, a, VecMut::new(&mut half)).unwrap();
                tileblas::tpmv(Diag::Unit, a.transposed(), VecMut::new(&mut other_half)).unwrap();
                (whole, half, other_half)
            };
            let (whole, half, other_half) = products(1);
            // (A + I) x is the sum of the two triangles' products. Each term adds well under an epsilon of error.
            let bound = order as f64 * if T::PRECISION.is_double() { f64::EPSILON } else { f32::EPSILON.into() };
            assert!((0..order).all(|i| tileblas::abs1(whole[i] - half[i] - other_half[i]).into() < bound));
            assert!(products(3) == (whole, half, other_half), "{uplo:?} {layout:?}");
        }
    }
    everywhere!(test);
}

#[test]
fn a_wide_transposed_product_gives_the_same_bits_on_any_threads() {
    fn test<T: Scalar>(rng: &mut Rng) {
        for (rows, cols) in [(9000 / size_of::<T>(), 277), (9, 20_001)] {
            let entries = fractions::<T>(rng, rows * cols, 0.0);
            let (a, x) = (MatRef::new(&entries, rows, cols, ColMajor).unwrap(), VecRef::new(&entries[..rows]));
            let product = |threads: usize| {
                tileblas::set_num_threads_local(threads.try_into().ok());
                let mut y = vec![nan(); cols];
                tileblas::gemv(T::ONE, a.transposed(), x, T::ZERO, VecMut::new(&mut y)).unwrap();
                y
            };
            let y = product(1);
            for (&sum, column) in y.iter().zip(entries.chunks(rows)) {
                let error = tileblas::abs1(sum - tileblas::dot(VecRef::new(column), x).unwrap()).into();
                assert!(error < 1e-5 * rows as f64);
            }
            assert!(product(3) == y);
        }
    }
    everywhere!(test);
}

#[test]
fn a_solve_is_finite_on_a_subnormal_diagonal() {
    fn test<T: Scalar>(rng: &mut Rng) {
        let tiny = f64::exp2(if T::PRECISION.is_double() { -1060.0 } else { -140.0 });
        let (diagonal, values) = ([number::<T>(tiny, -tiny); 5], smalls::<T>(rng, 5));
        let mut x = Spaced::anyhow(rng, &values.iter().map(|&value| value * diagonal[0]).collect::<Vec<_>>());
        tileblas::tbsv(Lower, Diag::NonUnit, BandRef::new(&diagonal, 5, 5, 0, 0, ColMajor).unwrap(), x.view_mut())
            .unwrap();
        x.check("tbsv", |i| values[i]);
    }
    everywhere!(test);
}

#[test]
fn updates_write_their_elements_alone() {
    fn test<T: Scalar>(rng: &mut Rng) {
        use tileblas::{ger, her, her2, hpr, hpr2, spr, spr2, syr, syr2};
        let general = shapes::<T>(rng, &[Storage::Dense], false).into_iter().map(|shape| (shape, false));
        let triangles = shapes::<T>(rng, &[Storage::Dense, Storage::Packed], true);
        for (shape, is_triangle) in general.chain(triangles.into_iter().map(|shape| (shape, true))) {
            let Shape { rows, cols, layout, ld, uplo, .. } = shape;
            let (is_hermitian, is_rank_two) = (is_triangle && rng.bool(), is_triangle && rng.bool());
            let (u, v) = (smalls::<T>(rng, rows), smalls::<T>(rng, cols));
            let ((x, conj_x), (y, conj_y)) = (input(rng, &u), input(rng, &v));
            let (x, y) = (x.view().conjugated_if(conj_x), y.view().conjugated_if(conj_y));
            let alpha = number::<T>(2.0, if is_hermitian && !is_rank_two { 0.0 } else { -1.0 });
            let v = if is_triangle && !is_rank_two { &u } else { &v };

            let mut a = Matrix::<T>::new(rng, shape);
            let mut expected = a.memory.clone();
            for (i, j) in shape.elements() {
                let term = |i: usize, j: usize| alpha * u[i] * v[j].conj_if(is_hermitian);
                let mirror = if is_rank_two { term(j, i).conj_if(is_hermitian) } else { T::ZERO };
                let sum = expected[shape.place(i, j)] + term(i, j) + mirror;
                expected[shape.place(i, j)] = if is_hermitian && i == j { T::from_real(sum.re()) } else { sum };
            }
            if shape.storage == Storage::Packed {
                let a = PackedMut::new(&mut a.memory, rows, uplo, layout).unwrap();
                match (is_hermitian, is_rank_two) {
                    (false, false) => spr(alpha, x, a),
                    (true, false) => hpr(alpha.re(), x, a),
                    (false, true) => spr2(alpha, x, y, a),
                    (true, true) => hpr2(alpha, x, y, a),
                }
            } else {
                let a = MatMut::with_ld(&mut a.memory, rows, cols, layout, ld).unwrap();
                match (is_hermitian, is_rank_two) {
                    _ if !is_triangle => ger(alpha, x, y, a),
                    (false, false) => syr(uplo, alpha, x, a),
                    (true, false) => her(uplo, alpha.re(), x, a),
                    (false, true) => syr2(uplo, alpha, x, y, a),
                    (true, true) => her2(uplo, alpha, x, y, a),
                }
            }
            .unwrap();
            let is_right = a.memory.iter().zip(expected).all(|(&new, due)| new == due || is_nan(new) && is_nan(due));
            assert!(is_right, "{shape:?} {:?} {is_hermitian} {is_rank_two}", T::PRECISION);
        }
    }
    everywhere!(test);
}

#[test]
fn shapes_that_disagree_are_refused() {
    let (a, mut y) = (MatRef::new(&[1.0; 6], 2, 3, RowMajor).unwrap(), [7.0; 2]);
    let error = tileblas::gemv(1.0, a, VecRef::new(&[1.0; 2]), 0.0, VecMut::new(&mut y)).unwrap_err();
    assert_eq!(error.to_string(), "the columns of A and the length of x must agree, but are 3 and 2");
    assert!(tileblas::trsv(Lower, Diag::Unit, a, VecMut::new(&mut y)).is_err());
    assert!(BandRef::new(&[1.0; 8], 3, 3, 1, 1, ColMajor).is_err());
    assert!(PackedRef::new(&[1.0; 5], 3, Lower, ColMajor).is_err());
    assert_eq!(y, [7.0; 2]);
}
