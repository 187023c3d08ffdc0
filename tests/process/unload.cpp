// A library that is opened by the program, and closed under a running call.
#include <dlfcn.h>
#include <tileblas.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "scenario.hpp"

SCENARIO(dlclose_during_a_call) {
    void *const library = dlopen(argument(), RTLD_NOW);
    REQUIRE(library);
    const auto dgemm = reinterpret_cast<decltype(&cblas_dgemm)>(dlsym(library, "cblas_dgemm"));
    std::atomic<int> calls{0};
    std::thread caller([&] {
        constexpr int n = 400;
        std::vector<double> a(n * n, 1), c(n * n);
        for (; calls < 20; ++calls) {
            dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a.data(), n, a.data(), n, 1, c.data(), n);
        }
        REQUIRE(std::count(c.begin(), c.end(), 20 * n) == n * n);
    });
    while (calls == 0) std::this_thread::yield();
    REQUIRE(dlclose(library) == 0);
    caller.join();
}
