// Turns a function that draws and checks one call into aspects.
#pragma once

#include "aspects/aspect.hpp"
#include "harness/exact.hpp"

struct Trial {
    const Symbol &symbol;
    bool row_major;
    /// Counts the calls through one name.
    int round;
    /// The position of the bad argument, or 0.
    Index spoil;
};

template <void (*check)(Tester &, Trial)> void valid(Tester &t) {
    for (const Symbol &symbol : t.symbols)
        for (int round = 0; round < (t.quick ? 12 : 80); ++round)
            check(t, {symbol, !symbol.fortran() && t.random.coin(), round, 0});
}

/// Each argument in turn is bad, and then nothing may change.
template <void (*check)(Tester &, Trial)> void spoiled(Tester &t) {
    constexpr Index most_arguments = 18;
    for (const Symbol &symbol : t.symbols)
        for (Index spoil = 1; spoil <= most_arguments; ++spoil)
            check(t, {symbol, !symbol.fortran() && t.random.coin(), 0, spoil});
}
