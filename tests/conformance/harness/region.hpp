// Memory between guard pages.
#pragma once

#include "model/number.hpp"

/// The same pages at three addresses: the suite's view, and a read-only and a writable one for the library. So inputs
/// are read-only without a system call for each case. Pages cost nothing until they are touched.
class Region {
  public:
    /// The size is rounded up to whole pages.
    explicit Region(Index bytes);
    Region(const Region &) = delete;
    ~Region();

    static Index page();

    /// Makes whole pages of the read-only view writable.
    void unprotect(Index begin, Index end);

    const Index size;
    std::byte *own, *read_only, *writable;
};
