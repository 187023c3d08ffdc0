// The runner's command line.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

struct Options {
    std::string library;
    /// Routines, families and levels.
    std::vector<std::string> routines;
    /// Aspects, "reference" and "beyond_reference".
    std::vector<std::string> only, skip;
    std::uint64_t seed = 0;
    bool complete = false, quick = false, cuda = false, device_pointers = false, list = false, verbose = false;
};

/// Exits after --help or a bad option.
Options parse_options(int argc, char **argv);
