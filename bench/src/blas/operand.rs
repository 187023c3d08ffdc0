//! The shape of an array argument, and where each of its entries lies.

/// What the stored entries say about the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Structure {
    General,
    Symmetric,
    Hermitian,
    Triangular,
}

/// How the stored entries are arranged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Dense,
    Band,
    Packed,
}

/// A matrix in memory. A vector is a row-major matrix of one column, whose stride is the increment.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub rows: usize,
    pub columns: usize,
    /// The number of stored diagonals below the main one.
    pub below: usize,
    /// The number of stored diagonals above the main one.
    pub above: usize,
    pub structure: Structure,
    pub storage: Storage,
    pub row_major: bool,
    pub stride: usize,
}

impl Operand {
    /// `length` elements, `increment` apart.
    pub fn vector(length: usize, increment: usize) -> Self {
        Self { stride: increment, ..Self::general(length, 1, true) }
    }

    /// A full matrix, whose stride is yet to be set.
    pub fn general(rows: usize, columns: usize, row_major: bool) -> Self {
        let (structure, storage) = (Structure::General, Storage::Dense);
        Self { rows, columns, below: rows - 1, above: columns - 1, structure, storage, row_major, stride: 0 }
    }

    /// The same memory, described as a column-major matrix.
    #[inline]
    fn column_major(self) -> Self {
        let Self { rows: columns, columns: rows, below: above, above: below, .. } = self;
        if self.row_major { Self { rows, columns, below, above, row_major: false, ..self } } else { self }
    }

    /// The smallest legal leading dimension.
    pub fn least_stride(&self) -> usize {
        if self.storage == Storage::Band { self.below + self.above + 1 } else { self.column_major().rows }
    }

    /// The index of entry (i, j), if it is stored.
    #[inline]
    pub fn index(&self, i: usize, j: usize) -> Option<usize> {
        let (i, j) = if self.row_major { (j, i) } else { (i, j) };
        let Self { rows, below, above, storage, stride, .. } = self.column_major();
        (i <= j + below && j <= i + above).then(|| match storage {
            Storage::Dense => i + j * stride,
            Storage::Band => above + i - j + j * stride,
            Storage::Packed if below == 0 => i + j * (j + 1) / 2,
            Storage::Packed => i + j * (2 * rows - j - 1) / 2,
        })
    }

    /// The number of stored entries.
    pub fn entries(&self) -> usize {
        (0..self.columns).map(|j| self.rows.min(j + self.below + 1).saturating_sub(j.saturating_sub(self.above))).sum()
    }

    /// The length of the array in elements, padding included.
    pub fn span(&self) -> usize {
        if self.storage == Storage::Packed { self.entries() } else { self.stride * self.column_major().columns }
    }
}
