// Solves a complex triangular system, on one thread for the time being.
#include <tileblas.h>

#include <complex>
#include <iostream>
#include <vector>

int main() {
    using Complex = std::complex<double>;
    const std::vector<Complex> lower = {{0, 2}, 0, {1, 1}, 4};
    std::vector<Complex> x = {{-2, 2}, {8, 6}};
    const Complex one = 1;

    const int limit_before = tileblas_set_num_threads_local(1);
    cblas_ztrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 2, 1, &one,
                lower.data(), 2, x.data(), 1);
    tileblas_set_num_threads_local(limit_before);

    std::cout << x[0] << ' ' << x[1] << '\n';
}
