// What an aspect uses to make cases for one routine and run them.
#pragma once

#include "harness/call.hpp"
#include "harness/library.hpp"

/// Optimised libraries have a path for each.
enum Scale {
    Small,  ///< Around a vector or a register tile.
    Medium, ///< Many tiles, in any proportions.
    Large,  ///< Worth threads.
};

class Tester {
  public:
    Tester(const Routine &routine, std::vector<Symbol> symbols, Memory memory, bool quick, std::uint64_t seed)
        : routine(routine), symbols(std::move(symbols)), random(seed), quick(quick), memory(memory) {}

    /// A valid case with work to do. Its name, options, sizes, strides, scalars and placement are random.
    Case draw(Scale scale);
    /// So many cases of each scale.
    std::vector<Case> draw(int small, int medium, int large = 0);
    /// A case for each combination of options, the layout aside.
    std::vector<Case> variants(Scale scale);
    /// The case through each name, in each layout.
    std::vector<Case> through_every_name(const Case &c) const;

    /// Throws a Failure if the library gets it wrong.
    void run(Case c);

    const Routine &routine;
    /// Those that the library has.
    const std::vector<Symbol> symbols;
    Random random;
    const bool quick;
    const Memory memory;

  private:
    /// Draws everything but the options.
    Case complete(Case c, Scale scale);

    int offered = 0;
};
