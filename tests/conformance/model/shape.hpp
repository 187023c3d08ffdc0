// Which elements an operand has, and where the BLAS keeps them. All index arithmetic is here.
#pragma once

#include "model/number.hpp"

#include <algorithm>

/// The positions within `below` subdiagonals and `above` superdiagonals. Rectangles and triangles are wide bands.
struct Pattern {
    Index rows = 0, columns = 0, below = 0, above = 0;

    Index begin(Index row) const { return std::min(std::max<Index>(row - below, 0), columns); }
    Index end(Index row) const { return std::min(row + above + 1, columns); }
    Index width() const { return std::min(below + above + 1, columns); }
    bool empty() const { return rows == 0 || columns == 0; }
    Pattern transposed() const { return {columns, rows, above, below}; }

    template <class Visit> void for_each(Visit visit) const {
        for (Index i = 0; i < rows; ++i)
            for (Index j = begin(i), stop = end(i); j < stop; ++j) visit(i, j);
    }
};

enum Storage { Dense, Banded, Packed, Strided };
enum Structure { General, Symmetric, Hermitian, Triangular };

struct Shape : Pattern {
    Storage storage = Dense;
    Structure structure = General;
    bool unit_diagonal = false;

    /// How many columns (or rows, if row-major) lie one stride apart.
    Index lines(bool row_major) const { return row_major || storage == Strided ? rows : columns; }

    /// The least valid leading dimension.
    Index line_length(bool row_major) const {
        if (storage == Strided) return 1;
        return storage == Banded ? below + above + 1 : std::max<Index>(row_major ? columns : rows, 1);
    }

    /// Of element (i, j), in elements. `stride` is the leading dimension or the increment.
    Index offset(Index i, Index j, Index stride, bool row_major) const {
        if (storage == Strided) return (stride < 0 ? i + 1 - rows : i) * stride;
        // Row-major storage is the column-major storage of the transpose.
        if (row_major) std::swap(i, j);
        const Index superdiagonals = row_major ? below : above;
        if (storage == Dense) return i + j * stride;
        if (storage == Banded) return superdiagonals + i - j + j * stride;
        return superdiagonals > 0 ? i + j * (j + 1) / 2 : i + j * (2 * rows - j - 1) / 2;
    }
};

/// A matrix that is rows x columns after `trans` is applied.
inline Shape rectangle(Index rows, Index columns, char trans = 'N') {
    if (trans != 'N') std::swap(rows, columns);
    return {{rows, columns, rows, columns}};
}

/// One half of an n x n matrix; `k` counts only if it is banded.
inline Shape triangle(Structure structure, char uplo, Index n, Storage storage = Dense, Index k = 0) {
    const Index reach = storage == Banded ? k : n;
    return {{n, n, uplo == 'L' ? reach : 0, uplo == 'U' ? reach : 0}, storage, structure};
}

/// A vector, as a matrix of one column.
inline Shape column(Index n) { return {rectangle(std::max<Index>(n, 0), 1), Strided}; }
