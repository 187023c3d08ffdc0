// The bits of results that are rounded: what must not change them, and what must.
#include <sys/mman.h>

#include <cfenv>
#include <string_view>

#include "workload.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace {

constexpr auto layout = CblasColMajor;
constexpr auto as_is = CblasNoTrans, flip = CblasTrans;
constexpr auto lower = CblasLower;

// A hash of the result of each of many calls that are large enough for threads. Arrays begin `shift` reals late.
template <class T> void add_hashes(int shift, std::vector<size_t> &hashes) {
    using Real = decltype(std::abs(T{}));
    constexpr int order = 1201, length = order * order, parts = sizeof(T) / sizeof(Real);
    std::vector<Real> memory(2 * length * parts + shift);
    std::minstd_rand random;
    // Small entries keep the solves finite.
    std::generate(memory.begin() + shift, memory.end(), [&] { return (Real(random()) / random.max() - 0.5) / 16; });
    T *const a = reinterpret_cast<T *>(memory.data() + shift), *const c = a + length;
    const T factor = Real(0.7);
    const auto alpha = scalar(factor);
    const auto record = [&] {
        hashes.push_back(std::hash<std::string_view>()({reinterpret_cast<char *>(c), length * sizeof(T)}));
    };

    for (const auto &[m, n, k] : {std::tuple(333, 417, 601), {7, 9, 100000}, {20000, 5, 40}, {90, 90, 90}}) {
        BLAS(gemm)(layout, as_is, as_is, m, n, k, alpha, a, m, a, k, alpha, c, m), record();
        BLAS(gemm)(layout, flip, flip, m, n, k, alpha, a, k, a, n, alpha, c, m), record();
    }
    for (const auto &[n, k] : {std::pair(401, 555), {30, 20000}}) {
        BLAS(syrk)(layout, lower, as_is, n, k, alpha, a, n, alpha, c, n), record();
        BLAS(symm)(layout, CblasLeft, lower, n, k, alpha, a, n, a, n, alpha, c, n), record();
        BLAS(trmm)(layout, CblasLeft, lower, as_is, CblasUnit, n, k, alpha, a, n, c, n), record();
        BLAS(trsm)(layout, CblasRight, lower, flip, CblasUnit, k, n, alpha, a, n, c, k), record();
    }
    for (const auto trans : {as_is, flip}) {
        for (const auto &[m, n] : {std::pair(order, order), {13, 100000}, {100000, 13}}) {
            BLAS(gemv)(layout, trans, m, n, alpha, a, m, a, 1, alpha, c, 1), record();
        }
        BLAS(trmv)(layout, lower, trans, CblasUnit, order, a, order, c, 1), record();
        BLAS(trsv)(layout, lower, trans, CblasUnit, order, a, order, c, 1), record();
    }
    BLAS(axpy)(length, alpha, a, 1, c, 1), record();
    BLAS(gemm_batch_strided)(layout, flip, as_is, 7, 5, 9, alpha, a, 9, 63, a, 9, 45, alpha, c, 7, 35, 9001), record();
    BLAS(trsm_batch_strided)(layout, CblasLeft, lower, as_is, CblasUnit, 9, 5, alpha, a, 9, 81, c, 9, 45, 9001);
    record();
    if constexpr (std::is_same_v<T, float>) {
        // In either format these are numbers of about 1, with either sign.
        std::vector<uint16_t> halves(length + shift);
        std::generate(halves.begin() + shift, halves.end(), [&] { return (random() & 0x81ff) | 0x3e00; });
        const uint16_t *const h = halves.data() + shift;
        for (const auto gemm : {cblas_sbgemm, cblas_shgemm})
            for (const auto &[m, n, k] : {std::tuple(333, 70, 1801), {1300, 1100, 40}, {2000, 20, 700}})
                gemm(layout, as_is, flip, m, n, k, alpha, h, m, h, n, alpha, c, m), record();
    }
    if constexpr (is_complex<T>) {
        COMPLEX_BLAS(hemv)(layout, lower, order, alpha, a, order, a, 1, alpha, c, 1), record();
        COMPLEX_BLAS(dotc_sub)(length - 1, a, 1, c + 1, 1, c), record();
    } else if constexpr (std::is_same_v<T, double>) {
        cblas_dsymv(layout, lower, order, alpha, a, order, a, 1, alpha, c, 1), record();
        c[0] = cblas_ddot(length, a, 1, c, 1), record();
        c[0] = cblas_dnrm2(length, a, 1), record();
        c[0] = cblas_dasum(length, a, 1), record();
    }
}

// Settings are read once, so each thread count needs a process that has made no call yet.
std::vector<size_t> hashes_with(const char *threads, int shift) {
    constexpr size_t room = 256;
    void *const shared = mmap(nullptr, room * sizeof(size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    auto *const out = static_cast<size_t *>(shared);
    in_child([&] {
        setenv("TILEBLAS_NUM_THREADS", threads, 1);
        std::vector<size_t> hashes;
        add_hashes<float>(shift, hashes);
        add_hashes<double>(shift, hashes);
        add_hashes<std::complex<float>>(shift, hashes);
        add_hashes<std::complex<double>>(shift, hashes);
        REQUIRE(hashes.size() <= room);
        std::copy(hashes.begin(), hashes.end(), out);
    });
    return {out, out + room};
}

// Every element of a large product whose terms are `first`, and then `rest`.
void require_products(double first, double rest, const std::function<bool(double)> &holds) {
    constexpr int n = 600;
    std::vector<double> a(n * n, rest), b(n * n, 1), c(n * n);
    std::fill_n(a.begin(), n, first);
    for (int round = 0; round < 5; ++round) {
        cblas_dgemm(layout, as_is, as_is, n, n, n, 1, a.data(), n, b.data(), n, 0, c.data(), n);
        REQUIRE(std::all_of(c.begin(), c.end(), holds));
    }
}

}  // namespace

SCENARIO(same_bits_for_any_thread_count_and_alignment) {
    const auto expected = hashes_with("1", 0);
    for (const auto &[threads, shift] : {std::pair("2", 0), {"1", 1}, {"3", 3}, {"64", 6}}) {
        const auto found = hashes_with(threads, shift);
        const size_t call = std::mismatch(found.begin(), found.end(), expected.begin()).first - found.begin();
        if (call < found.size()) std::fprintf(stderr, "call %zu, %s threads, shift %d\n", call, threads, shift);
        REQUIRE(found == expected);
    }
}

SCENARIO(workers_round_as_the_caller_does) {
    require_products(1, 1e-30, [](double sum) { return sum == 1; });
    std::fesetround(FE_UPWARD);
    require_products(1, 1e-30, [](double sum) { return sum > 1; });
    REQUIRE(std::fegetround() == FE_UPWARD);
    std::fesetround(FE_TONEAREST);
    require_products(1, 1e-30, [](double sum) { return sum == 1; });
}

SCENARIO(workers_flush_as_the_caller_does) {
#ifdef __x86_64__
    require_products(1e-310, 0, [](double sum) { return sum != 0; });
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    require_products(1e-310, 0, [](double sum) { return sum == 0; });
    REQUIRE(_MM_GET_FLUSH_ZERO_MODE() == _MM_FLUSH_ZERO_ON);
#else
    skip("the mode is set through MXCSR");
#endif
}

SCENARIO(benign_data_raises_no_flag) {
    for (const int order : {3, 17, threaded_order}) EveryPrecision(order).run();
    REQUIRE(!std::fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO));
}
