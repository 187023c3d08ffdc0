//! Where the elements of a matrix lie. Every layout is an order of blocks, and a plain one has blocks of one element.

use super::plane::Axis;
use crate::Error;
use crate::matrix::Layout;

/// A way to lay out matrices of any size: in blocks, which follow each other in the order that their elements do.
///
/// In column-major order, a *stripe* is a column of blocks; in row-major order it is a row of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    /// The order of the blocks, and within each.
    pub order: Layout,
    /// The rows and the columns of a block.
    pub block: [usize; 2],
}

impl Tiling {
    /// Each row is contiguous.
    pub const ROW_MAJOR: Self = Self::contiguous(Layout::RowMajor);
    /// Each column is contiguous.
    pub const COL_MAJOR: Self = Self::contiguous(Layout::ColMajor);

    /// Row-major or column-major, as chosen at run time.
    pub const fn contiguous(order: Layout) -> Self {
        Self::general(order, 1)
    }

    /// Groups of so many rows, each stored a column at a time.
    pub const fn row_interleaved(rows: usize) -> Self {
        Self::general(Layout::RowMajor, rows)
    }

    /// Groups of so many columns, each stored a row at a time.
    pub const fn col_interleaved(cols: usize) -> Self {
        Self::general(Layout::ColMajor, cols)
    }

    /// Row-interleaved or column-interleaved, by the order. An interleave of 1 is the plain order.
    pub const fn general(order: Layout, interleave: usize) -> Self {
        match order {
            Layout::RowMajor => Self::row_block_linear(interleave, 1),
            Layout::ColMajor => Self::col_block_linear(1, interleave),
        }
    }

    /// Row-major blocks, in row-major order.
    pub const fn row_block_linear(rows: usize, cols: usize) -> Self {
        Self { order: Layout::RowMajor, block: [rows, cols] }
    }

    /// Column-major blocks, in column-major order.
    pub const fn col_block_linear(rows: usize, cols: usize) -> Self {
        Self { order: Layout::ColMajor, block: [rows, cols] }
    }

    /// The tiling of the transposes, in the same memory.
    #[must_use]
    pub const fn transposed(self) -> Self {
        let order = if matches!(self.order, Layout::ColMajor) { Layout::RowMajor } else { Layout::ColMajor };
        Self { order, block: [self.block[1], self.block[0]] }
    }

    /// The layout of a matrix whose stripes follow each other without a gap.
    pub fn packed(self, rows: usize, cols: usize) -> Result<MatrixLayout, Error> {
        self.with_ld(rows, cols, self.stripe([rows, cols])?)
    }

    /// The layout of a matrix whose stripes start `ld` elements apart.
    pub fn with_ld(self, rows: usize, cols: usize, ld: usize) -> Result<MatrixLayout, Error> {
        let (sizes, least) = ([rows, cols], self.stripe([rows, cols])?);
        if ld < least {
            return Err(Error::StrideTooSmall { stride: ld, least });
        }
        let layout = MatrixLayout { tiling: self, sizes, ld };
        addressable(layout.stripes().max(1).checked_mul(ld)).map(|_| layout)
    }

    /// A row and a column as the index along a stripe and the one across it, or the other way round.
    fn turned<T>(self, [row, col]: [T; 2]) -> [T; 2] {
        if self.order == Layout::ColMajor { [row, col] } else { [col, row] }
    }

    /// The elements in a stripe of whole blocks.
    fn stripe(self, sizes: [usize; 2]) -> Result<usize, Error> {
        let ([length, _], [along, across]) = (self.turned(sizes), self.turned(self.block));
        if along == 0 || across == 0 {
            return Err(Error::Impossible("a block or an interleave is empty"));
        }
        addressable(length.div_ceil(along).checked_mul(addressable(along.checked_mul(across))?))
    }
}

/// A count of elements, unless it has overflowed or could as a signed offset.
pub(super) fn addressable(count: Option<usize>) -> Result<usize, Error> {
    count.filter(|&count| count <= isize::MAX as usize).ok_or(Error::Impossible("the offsets overflow 63 bits"))
}

/// A [`Tiling`] of a matrix of a known size. No two elements share an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatrixLayout {
    tiling: Tiling,
    sizes: [usize; 2],
    ld: usize,
}

impl MatrixLayout {
    /// The order and the blocks.
    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// The rows and the columns.
    pub fn sizes(&self) -> [usize; 2] {
        self.sizes
    }

    /// Elements from one stripe to the next.
    pub fn ld(&self) -> usize {
        self.ld
    }

    /// The elements to allocate, padding included.
    pub fn capacity(&self) -> usize {
        self.stripes() * self.ld
    }

    /// Where element `(i, j)` lies, if there is one.
    pub fn offset(&self, i: usize, j: usize) -> Option<usize> {
        let [rows, cols] = self.axes();
        (i < rows.len && j < cols.len).then(|| rows.at(i) + cols.at(j))
    }

    /// The element that lies at an offset, unless that is padding or past the end.
    pub fn coordinate(&self, offset: usize) -> Option<[usize; 2]> {
        let [along, across] = self.tiling.turned(self.tiling.block);
        let (stripe, within) = ((offset < self.capacity()).then(|| offset / self.ld)?, offset % self.ld);
        let (block, within) = (within / (along * across), within % (along * across));
        let [i, j] = self.tiling.turned([block * along + within % along, stripe * across + within / along]);
        (i < self.sizes[0] && j < self.sizes[1]).then_some([i, j])
    }

    /// The same layout without gaps between its stripes.
    #[must_use]
    pub fn packed(self) -> Self {
        Self { ld: self.tiling.stripe(self.sizes).expect("the layout was checked"), ..self }
    }

    /// The layout of the transpose, in the same memory.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { tiling: self.tiling.transposed(), sizes: [self.sizes[1], self.sizes[0]], ..self }
    }

    fn stripes(&self) -> usize {
        self.tiling.turned(self.sizes)[1].div_ceil(self.tiling.turned(self.tiling.block)[1])
    }

    pub(crate) fn axes(&self) -> [Axis; 2] {
        let ([length, width], [along, across]) =
            (self.tiling.turned(self.sizes), self.tiling.turned(self.tiling.block));
        self.tiling
            .turned([Axis::blocked(length, along, 1, along * across), Axis::blocked(width, across, along, self.ld)])
    }
}
