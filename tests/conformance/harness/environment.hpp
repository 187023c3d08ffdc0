// The floating-point environment around a call.
#pragma once

#include "model/case.hpp"

/// Sets the case's rounding mode and flush-to-zero and clears the flags, for as long as it lives.
class FloatingPointScope {
  public:
    explicit FloatingPointScope(const Case &c);
    FloatingPointScope(const FloatingPointScope &) = delete;
    ~FloatingPointScope();

    /// Fails if a mode has changed or a forbidden flag is up.
    void check() const;

  private:
    std::fenv_t outer;
    std::uint64_t modes;
    int rounding, forbidden_flags;
};
