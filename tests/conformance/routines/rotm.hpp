// The five numbers in which rotm and rotmg keep a modified Givens rotation.
#pragma once

#include <array>

struct Rotm {
    double h11, h21, h12, h22;

    /// The flag, param[0], says which elements are implied.
    static Rotm decode(const std::array<double, 5> &param) {
        const auto [flag, h11, h21, h12, h22] = param;
        if (flag == -2) return {1, 0, 0, 1};
        if (flag == 0) return {1, h21, h12, 1};
        if (flag == 1) return {h11, -1, 1, h22};
        return {h11, h21, h12, h22};
    }
};
