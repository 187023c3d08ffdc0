// Layouts, fills and packed operands through their C names.
#include <tileblas.h>

#include <climits>
#include <cmath>
#include <complex>
#include <thread>
#include <utility>

#include "scenario.hpp"

namespace {

using Numbers = std::vector<double>;

const tileblas_layout ROWS = {CblasRowMajor, 1, 1, 0}, COLUMNS = {CblasColMajor, 1, 1, 0};
std::string refusals;

// What the handler has heard since the last call.
std::string refused() { return std::exchange(refusals, ""); }

std::string message(int status) { return tileblas_cuda_status_message(status); }

Numbers integers(int len, uint64_t seed) {
    Numbers numbers(len);
    tileblas_dfill_uniform(len, 1, -8, 8, seed, 0, numbers.data(), &COLUMNS);
    return numbers;
}

}  // namespace

extern "C" void cblas_xerbla(int position, const char *routine, const char *, ...) {
    refusals += routine + (" " + std::to_string(position));
}

SCENARIO(each_fill_takes_its_arguments) {
    Numbers a(6), x(3);
    const auto is = [&](Numbers expected) { return a == expected; };
    REQUIRE((tileblas_dfill(2, 3, 4, a.data(), &ROWS), is({4, 4, 4, 4, 4, 4})));
    REQUIRE((tileblas_dset_diagonal(2, 3, 5, a.data(), &ROWS), is({5, 4, 4, 4, 5, 4})));
    REQUIRE((tileblas_dset_off_diagonal(2, 3, 6, a.data(), &ROWS), is({5, 6, 6, 6, 5, 6})));
    REQUIRE((tileblas_dfill_identity(2, 3, a.data(), &COLUMNS), is({1, 0, 0, 1, 0, 0})));
    REQUIRE((tileblas_dfill_diagonal(2, 3, 2, 3, a.data(), &ROWS), is({2, 3, 3, 3, 2, 3})));
    REQUIRE((tileblas_dfill_sequential(2, 3, 1, 2, a.data(), &COLUMNS), is({1, 7, 3, 9, 5, 11})));
    REQUIRE((tileblas_dfill_linear(2, 3, 100, 10, 1, a.data(), &ROWS), is({100, 101, 102, 110, 111, 112})));
    REQUIRE((tileblas_dcopy_diagonal_out(2, 3, a.data(), &ROWS, x.data(), 2), x == Numbers{100, 0, 111}));
    REQUIRE((tileblas_dcopy_diagonal_in(2, 3, x.data(), 1, a.data(), &ROWS), is({100, 101, 102, 110, 0, 112})));
    REQUIRE((tileblas_dfill_uniform(2, 3, 7, 8, 1, 0, a.data(), &ROWS), is({7, 7, 7, 7, 7, 7})));
    REQUIRE((tileblas_dfill_gaussian(2, 3, 9, 0.01, 1, 0, a.data(), &ROWS), is({9, 9, 9, 9, 9, 9})));

    const std::complex<float> start(1, 2), step(0, 1);
    std::complex<float> z[4], turned[4];
    tileblas_cfill_sequential(2, 2, &start, &step, z, &ROWS);
    tileblas_crelayout(2, 2, z, &ROWS, turned, &COLUMNS);
    REQUIRE(turned[1] == std::complex<float>(1, 4) && refused().empty());
}

SCENARIO(a_layout_tells_its_offsets) {
    const tileblas_layout blocks = {CblasColMajor, 4, 2, 0}, short_stripes = {CblasColMajor, 4, 2, 23};
    REQUIRE(tileblas_layout_capacity(10, 7, &blocks) == 96 && tileblas_layout_offset(10, 7, &blocks, 5, 3) == 37);
    REQUIRE(tileblas_layout_capacity(INT_MAX, 4, &ROWS) == 4 * int64_t(INT_MAX));
    REQUIRE(tileblas_layout_offset(10, 7, &blocks, 10, 0) == -1 && tileblas_layout_offset(10, 7, &blocks, 0, -1) == -1);
    REQUIRE(tileblas_layout_capacity(10, 7, &short_stripes) == -1 && tileblas_layout_capacity(-1, 7, &ROWS) == -1);
    REQUIRE(tileblas_layout_capacity(1, 1, nullptr) == -1);
}

SCENARIO(a_bad_argument_is_named_and_changes_nothing) {
    Numbers a(4, 7), b(4, 8);
    const std::pair<tileblas_layout, std::string> bad[] = {
        {{CBLAS_LAYOUT(0), 1, 1, 0}, "order"},     {{CblasRowMajor, 0, 1, 0}, "block_rows"},
        {{CblasRowMajor, 1, -1, 0}, "block_cols"}, {{CblasRowMajor, 1, 1, 1}, "ld"},
        {{CblasRowMajor, 1, 1, -2}, "ld"},         {{CblasRowMajor, 1, 1, INT64_MAX / 4}, "ld"},
        {{CblasRowMajor, INT_MAX, INT_MAX, 0}, "block_rows"},
    };
    for (const auto &[layout, field] : bad) {
        tileblas_drelayout(2, 2, a.data(), &ROWS, b.data(), &layout);
        REQUIRE(refused() == "tileblas_drelayout 6");
        const int status = tileblas_cuda_dfill(nullptr, 2, 2, 0, b.data(), &layout);
        REQUIRE(message(status) == "the argument " + field + " is not valid");
    }
    REQUIRE((tileblas_dfill(2, -1, 0, b.data(), &ROWS), refused() == "tileblas_dfill 2"));
    REQUIRE((tileblas_dfill(2, 2, 0, b.data(), nullptr), refused() == "tileblas_dfill 5"));
    REQUIRE((tileblas_dfill_uniform(2, 2, NAN, 0, 0, -1, b.data(), &ROWS), refused() == "tileblas_dfill_uniform 3"));
    REQUIRE((tileblas_dfill_uniform(2, 2, 1, 0, 0, -1, b.data(), &ROWS), refused() == "tileblas_dfill_uniform 4"));
    REQUIRE((tileblas_dfill_gaussian(2, 2, 0, 1, 0, 65, b.data(), &ROWS), refused() == "tileblas_dfill_gaussian 6"));
    REQUIRE(
        (tileblas_dcopy_diagonal_in(2, 2, a.data(), 0, b.data(), &ROWS), refused() == "tileblas_dcopy_diagonal_in 4"));
    // Host memory, on a stream.
    REQUIRE(tileblas_cuda_dfill(nullptr, 2, 2, 0, b.data(), &ROWS) > 0);
    REQUIRE(tileblas_cuda_drelayout(nullptr, 2, 2, a.data(), &ROWS, b.data(), &COLUMNS) > 0);

    REQUIRE(!tileblas_dpack(CblasRowMajor, CblasLeft, CblasNoTrans, 2, 2, a.data(), 1) &&
            refused() == "tileblas_dpack 7");
    tileblas_packed *packed = tileblas_dpack(CblasRowMajor, CblasLeft, CblasNoTrans, 2, 2, a.data(), 2);
    const auto multiply = [&](const tileblas_packed *operand, int m, int k) {
        tileblas_dgemm_packed(CblasRowMajor, CblasNoTrans, m, 2, k, 1, operand, a.data(), 2, 0, b.data(), 2);
        return refused();
    };
    REQUIRE(multiply(packed, 1, 2) == "tileblas_dgemm_packed 3" && multiply(packed, 2, 1) == "tileblas_dgemm_packed 5");
    REQUIRE(multiply(nullptr, 2, 2) == "tileblas_dgemm_packed 7");
    tileblas_sgemm_packed(CblasRowMajor, CblasNoTrans, 2, 2, 2, 1, packed, nullptr, 2, 0, nullptr, 2);
    REQUIRE(refused() == "tileblas_sgemm_packed 7" && b == Numbers(4, 8));
    tileblas_packed_free(packed);
    tileblas_packed_free(nullptr);
}

SCENARIO(an_operand_that_cannot_be_allocated_is_null) {
    REQUIRE(!tileblas_dpack(CblasColMajor, CblasLeft, CblasNoTrans, 1 << 28, 1 << 28, integers(1, 0).data(), 1 << 28));
    REQUIRE(refused().empty());
}

// The handle outlives its matrix, and serves several threads and a forked child.
SCENARIO(a_packed_operand_is_shared) {
    const int m = 150, n = 290, k = 310;
    Numbers a = integers(n * k, 1), b = integers(k * m, 2), expected(m * n);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasTrans, m, n, k, 2, b.data(), k, a.data(), n, 0, expected.data(), m);
    tileblas_packed *packed = tileblas_dpack(CblasColMajor, CblasRight, CblasTrans, k, n, a.data(), n);
    a.assign(a.size(), NAN);
    const auto multiply = [&] {
        Numbers c(m * n, NAN);
        tileblas_dgemm_packed(CblasColMajor, CblasTrans, m, n, k, 2, packed, b.data(), k, 0, c.data(), m);
        REQUIRE(c == expected);
    };
    std::thread others[] = {std::thread(multiply), std::thread(multiply)};
    in_child([&] {
        multiply();
        REQUIRE(!tileblas_packed_is_on_gpu(packed));
        tileblas_packed_free(packed);
    });
    for (auto &other : others) other.join();
    tileblas_packed_free(packed);
}
