// The library under test, and the names that a routine has in it.
#pragma once

#include "model/routine.hpp"

enum class Convention {
    Cblas,
    Fortran,
    /// A Fortran function as a subroutine, such as ddotsub_.
    Subroutine,
    /// A stream, then the CBLAS arguments; returns a status.
    Cuda,
};

struct Symbol {
    std::string name;
    Convention convention;
    /// Whether integers have 64 bits.
    bool wide;
    /// Null if the library lacks the name.
    void *address;

    bool fortran() const { return convention == Convention::Fortran || convention == Convention::Subroutine; }
};

class Library {
  public:
    explicit Library(const std::string &path);

    void *find(const std::string &name) const;
    std::vector<Symbol> standard_symbols(const Routine &routine) const;
    Symbol cuda_symbol(const Routine &routine) const;

  private:
    void *handle;
};
