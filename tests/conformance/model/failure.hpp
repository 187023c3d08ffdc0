// How a check reports that the library is wrong.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <class... Parts> std::string text(const Parts &...parts) {
    std::ostringstream out;
    out.precision(17);
    (out << ... << parts);
    return out.str();
}

template <class... Parts> void require(bool holds, const Parts &...complaint) {
    if (!holds) [[unlikely]]
        throw Failure(text(complaint...));
}
