// An aspect is one thing that a caller relies on. A test is one aspect of one routine.
#pragma once

#include "aspects/tester.hpp"

enum Demand {
    /// The reference BLAS does not meet it.
    BeyondReference = 1,
    /// It means nothing for arrays in GPU memory.
    HostMemory = 2,
    /// It means nothing for work done on a GPU.
    CpuArithmetic = 4,
};

struct Aspect {
    std::string_view name;
    bool (*applies)(const Routine &);
    void (*run)(Tester &);
    int demands = 0;
};

inline bool has_arrays(const Routine &routine) { return routine.problem != nullptr; }
inline bool above_level1(const Routine &routine) { return routine.level > 1 && has_arrays(routine); }
inline bool solves(const Routine &routine) { return routine.is(Solves); }

std::vector<Aspect> argument_aspects(), value_aspects(), memory_aspects(), error_aspects(), reduction_aspects(),
    rotation_aspects(), auxiliary_aspects(), batch_aspects(), extension_aspects();
