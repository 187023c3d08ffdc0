//! The layouts of matrices.

use tileblas::Error;
use tileblas::tensor::TiledRef;

use super::*;

#[test]
fn each_named_layout_has_its_formula() {
    type Formula = fn(usize, usize, usize) -> usize;
    let named: [(Tiling, usize, Formula); 10] = [
        (Tiling::ROW_MAJOR, 7, |i, j, ld| i * ld + j),
        (Tiling::COL_MAJOR, 10, |i, j, ld| j * ld + i),
        (Tiling::contiguous(RowMajor), 7, |i, j, ld| i * ld + j),
        (Tiling::general(ColMajor, 1), 10, |i, j, ld| j * ld + i),
        (Tiling::row_interleaved(4), 28, |i, j, ld| i / 4 * ld + j * 4 + i % 4),
        (Tiling::general(RowMajor, 4), 28, |i, j, ld| i / 4 * ld + j * 4 + i % 4),
        (Tiling::col_interleaved(3), 30, |i, j, ld| j / 3 * ld + i * 3 + j % 3),
        (Tiling::general(ColMajor, 3), 30, |i, j, ld| j / 3 * ld + i * 3 + j % 3),
        (Tiling::row_block_linear(4, 2), 32, |i, j, ld| i / 4 * ld + j / 2 * 8 + i % 4 * 2 + j % 2),
        (Tiling::col_block_linear(4, 2), 24, |i, j, ld| j / 2 * ld + i / 4 * 8 + j % 2 * 4 + i % 4),
    ];
    for (tiling, least, formula) in named {
        assert_eq!(tiling.packed(10, 7).unwrap().ld(), least, "{tiling:?}");
        let layout = tiling.with_ld(10, 7, 50).unwrap();
        assert!(indices([10, 7]).all(|[i, j]| layout.offset(i, j) == Some(formula(i, j, 50))), "{tiling:?}");
    }
}

#[test]
fn offsets_and_coordinates_are_inverses_within_the_capacity() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..500 {
        let sizes @ [rows, cols] = [size(rng, 70), size(rng, 70)];
        let layout = layout(rng, sizes);
        let mut expected = vec![None; layout.capacity() + 9];
        for [i, j] in indices(sizes) {
            let offset = layout.offset(i, j).unwrap();
            assert!(offset < layout.capacity() && expected[offset].replace([i, j]).is_none(), "{layout:?}");
            assert_eq!(layout.transposed().offset(j, i), Some(offset), "{layout:?}");
        }
        assert!((0..).zip(expected).all(|(offset, at)| layout.coordinate(offset) == at), "{layout:?}");
        assert_eq!([layout.offset(rows, 0), layout.offset(0, cols)], [None; 2]);
        assert_eq!(layout.transposed().transposed(), layout);

        let [height, width] = layout.tiling().block;
        assert_eq!(layout.packed(), layout.tiling().packed(rows, cols).unwrap());
        assert_eq!(layout.packed().capacity(), rows.next_multiple_of(height) * cols.next_multiple_of(width));
    }
}

#[test]
fn an_impossible_layout_names_its_cause() {
    let cause = |layout: Result<MatrixLayout, Error>| layout.unwrap_err().to_string();
    assert_eq!(cause(Tiling::row_interleaved(0).packed(4, 4)), "a block or an interleave is empty");
    assert_eq!(cause(Tiling::col_block_linear(4, 4).with_ld(5, 5, 31)), "the stride is 31, but must be at least 32");
    for huge in [Tiling::ROW_MAJOR.packed(1 << 32, 1 << 31), Tiling::row_block_linear(usize::MAX, 2).packed(0, 0)] {
        assert_eq!(cause(huge), "the offsets overflow 63 bits");
    }
    let panels = Tiling::row_interleaved(4).packed(5, 2).unwrap();
    assert_eq!(TiledRef::new(&[0u8; 12], panels).err(), Some(Error::SliceTooShort { needed: 13, len: 12 }));
}
