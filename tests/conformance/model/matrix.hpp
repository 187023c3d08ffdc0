// The suite's own copy of an operand, free of layout and precision.
#pragma once

#include "model/shape.hpp"

#include <vector>

/// Holds the elements of its pattern only, row by row, so a structural zero never meets an Inf or NaN.
class Matrix : public Pattern {
  public:
    Matrix() = default;
    explicit Matrix(const Pattern &pattern) : Pattern(pattern), elements(rows * width()) {}

    Value &operator()(Index i, Index j = 0) { return elements[i * width() + j - begin(i)]; }
    const Value &operator()(Index i, Index j = 0) const { return elements[i * width() + j - begin(i)]; }

  private:
    std::vector<Value> elements;
};
