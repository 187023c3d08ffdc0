// Calls of every level whose results are known exactly, for tests of the conditions under which they are made.
#pragma once

#include <tileblas.h>

#include <algorithm>
#include <complex>
#include <random>
#include <tuple>
#include <type_traits>
#include <vector>

#include "scenario.hpp"

template <class T> constexpr bool is_complex = !std::is_floating_point_v<T>;
template <class T> constexpr int precision = std::is_same_v<decltype(std::abs(T{})), double> + 2 * is_complex<T>;

// The routine for the element type T.
#define BLAS(name) std::get<precision<T>>(std::make_tuple(cblas_s##name, cblas_d##name, cblas_c##name, cblas_z##name))
#define COMPLEX_BLAS(name) std::get<precision<T> - 2>(std::make_tuple(cblas_c##name, cblas_z##name))

// A scalar as CBLAS takes it.
template <class T> auto scalar(const T &value) {
    if constexpr (is_complex<T>) return &value;
    else return value;
}

// An order at which a product is packed and shared among threads.
constexpr int threaded_order = 301;

// A is real and symmetric with small whole entries, so every product below is A², in any order of summation.
template <class T> class Workload {
  public:
    explicit Workload(int order) : n(order), a(n * n), square(n * n), c(n * n), halves(n * n), bytes(2 * n * n) {
        std::minstd_rand random(n);
        for (int j = 0; j < n; ++j)
            for (int i = 0; i <= j; ++i) a[i + j * n] = a[j + i * n] = T(int(random() % 5) - 2);
        for (int j = 0; j < n; ++j)
            for (int l = 0; l < n; ++l)
                for (int i = 0; i < n; ++i) square[i + j * n] += a[i + l * n] * std::real(a[l + j * n]);
    }

    // Neither this nor `run` allocates.
    void multiply() {
        check(Part::all, [&](T *c) { BLAS(gemm)(layout, as_is, flip, n, n, n, one, A, n, A, n, zero, c, n); });
    }

    void run() {
        multiply();
        check(Part::all, [&](T *c) { BLAS(symm)(layout, CblasRight, lower, n, n, one, A, n, A, n, zero, c, n); });
        check(Part::lower, [&](T *c) { BLAS(syrk)(layout, lower, flip, n, n, one, A, n, zero, c, n); });
        check(Part::lower, [&](T *c) { BLAS(syr2k)(layout, lower, as_is, n, n, half, A, n, A, n, zero, c, n); });
        check(Part::column, [&](T *y) { BLAS(gemv)(layout, flip, n, n, one, A, n, A, 1, zero, y, 1); });
        check(Part::column, [&](T *y) { BLAS(gemv)(layout, as_is, n, n, one, A, n, A, n, zero, y, 1); });
        if constexpr (is_complex<T>) {
            check(Part::lower, [&](T *c) { COMPLEX_BLAS(herk)(layout, lower, as_is, n, n, 1, A, n, 0, c, n); });
            check(Part::column, [&](T *y) { COMPLEX_BLAS(hemv)(layout, lower, n, one, A, n, A, 1, zero, y, 1); });
        }
        multiply_and_solve(CblasLeft);
        multiply_and_solve(CblasRight);
        // A batch of the columns, one by one.
        check(Part::all, [&](T *c) {
            BLAS(gemm_batch_strided)(layout, flip, as_is, n, 1, n, one, A, n, 0, A, n, n, zero, c, n, n, n);
            BLAS(imatcopy)(layout, flip, n, n, one, c, n, n);
        });
        if constexpr (std::is_same_v<T, float>) multiply_narrow();
    }

  private:
    enum class Part { all, lower, column };

    template <class Call> void check(Part part, Call call) {
        std::fill(c.begin(), c.end(), T(0.5));
        call(c.data());
        for (int j = 0; j < (part == Part::column ? 1 : n); ++j)
            for (int i = part == Part::lower ? j : 0; i < n; ++i) REQUIRE(c[i + j * n] == square[i + j * n]);
    }

    void multiply_narrow() {
        constexpr uint16_t brain[] = {0xc000, 0xbf80, 0, 0x3f80, 0x4000}, ieee[] = {0xc000, 0xbc00, 0, 0x3c00, 0x4000};
        for (const auto &[product, codes] : {std::pair(cblas_sbgemm, brain), {cblas_shgemm, ieee}}) {
            for (int i = 0; i < n * n; ++i) halves[i] = codes[int(a[i]) + 2];
            const auto gemm = product;
            const uint16_t *const h = halves.data();
            check(Part::all, [&](T *c) { gemm(layout, as_is, as_is, n, n, n, 1, h, n, h, n, 0, c, n); });
        }
        uint8_t *const factor = bytes.data(), *const result = factor + n * n;
        for (int i = 0; i < n * n; ++i) factor[i] = uint8_t(a[i] + 2);
        tileblas_bnnm(n, n, n, factor, 2, n, factor, 2, n, result, 128, n, 1 << 21);
        for (int i = 0; i < n * n; ++i) REQUIRE(result[i] == std::clamp<T>(square[i] + 128, 0, 255));
    }

    void multiply_and_solve(CBLAS_SIDE side) {
        BLAS(copy)(n * n, A, 1, c.data(), 1);
        BLAS(trmm)(layout, side, lower, as_is, CblasUnit, n, n, one, A, n, c.data(), n);
        REQUIRE(c != a);
        BLAS(trsm)(layout, side, lower, as_is, CblasUnit, n, n, one, A, n, c.data(), n);
        REQUIRE(c == a);
        BLAS(trmv)(layout, lower, flip, CblasUnit, n, A, n, c.data(), 1);
        BLAS(trsv)(layout, lower, flip, CblasUnit, n, A, n, c.data(), 1);
        BLAS(axpy)(n * n, minus_one, A, 1, c.data(), 1);
        REQUIRE(std::count(c.begin(), c.end(), T(0)) == n * n);
    }

    static constexpr auto layout = CblasColMajor;
    static constexpr auto lower = CblasLower;
    static constexpr auto as_is = CblasNoTrans, flip = CblasTrans;
    static constexpr T factors[] = {0, 0.5, 1, -1};
    const decltype(scalar(T{})) zero = scalar(factors[0]), half = scalar(factors[1]), one = scalar(factors[2]),
                                minus_one = scalar(factors[3]);
    const int n;
    std::vector<T> a, square, c;
    std::vector<uint16_t> halves;
    std::vector<uint8_t> bytes;
    const T *const A = a.data();
};

struct EveryPrecision {
    explicit EveryPrecision(int order) : all(order, order, order, order) {}
    void run() {
        std::apply([](auto &...each) { (each.run(), ...); }, all);
    }
    std::tuple<Workload<float>, Workload<double>, Workload<std::complex<float>>, Workload<std::complex<double>>> all;
};
