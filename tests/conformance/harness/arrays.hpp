// Puts a case's operands in memory. Every byte around and between their elements is poison: a signalling NaN.
#pragma once

#include "harness/region.hpp"
#include "model/routine.hpp"

#include <memory>

/// An operand in memory.
struct Array : Operand {
    Precision precision{};
    bool row_major = false;
    Index stride = 0;
    /// Which of the buffers holds it, and how many bytes into that buffer's region the array's address lies.
    std::size_t buffer = 0;
    Index origin = 0;
    std::byte *own = nullptr;

    Index byte_offset(Index i, Index j) const {
        return origin + shape.offset(i, j, stride, row_major) * precision.bytes();
    }
    std::byte *at(Index i, Index j) const { return own + byte_offset(i, j); }
    /// Leaves the poison in a unit diagonal, and in the imaginary part of a Hermitian one.
    void store(Index i, Index j, Value value) const {
        if (i == j && shape.unit_diagonal) return;
        (i == j && shape.structure == Hermitian ? precision.real() : precision).store(at(i, j), value);
    }
    Matrix load() const;
};

/// Bytes [begin, end) of a region.
struct Extent {
    Index begin, end;
};

/// The memory of one array, or of several that overlap or interleave.
struct Buffer {
    std::shared_ptr<Region> region;
    /// The region, as the library sees it.
    std::byte *view;
    bool written;
    /// What is poisoned: one extent, or in a sparse buffer the pages that hold elements.
    std::vector<Extent> extents;
};

class Arrays {
  public:
    Arrays(const Case &c, const Problem &problem);

    const Array &operator[](Role role) const { return *std::ranges::find(all, role, &Array::role); }

    /// Fails if anything was written but elements. Wipes the elements.
    void check_surroundings() const;

    std::vector<Array> all;
    std::vector<Buffer> buffers;

  private:
    void place(const Case &c, const std::vector<Array *> &group);
};
