// Calls when threads or memory cannot be had, and calls that must not ask for them.
#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>

#include <atomic>
#include <cerrno>

#include "workload.hpp"

static std::atomic<int> threads_refused, allocations;

// These two hide the C library's.
extern "C" int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *) noexcept {
    ++threads_refused;
    return EAGAIN;
}

extern "C" void *__libc_malloc(size_t);
extern "C" void *malloc(size_t bytes) noexcept {
    ++allocations;
    return __libc_malloc(bytes);
}

SCENARIO(no_workers) {
    need_two_cpus();
    EveryPrecision(threaded_order).run();
    REQUIRE(threads_refused > 0);
}

SCENARIO(no_memory) {
    EveryPrecision first(4), medium(70), large(threaded_order);
    first.run();
    // What is left holds the stack's growth and a few small records, and no scratch.
    malloc_trim(0);
    const rlim_t bytes = (process_status("VmSize") + 64) << 10;
    const rlimit limit{bytes, bytes};
    REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
    void *volatile const scratch = aligned_alloc(64, 256 << 10);
    REQUIRE(scratch == nullptr);
    medium.run();
    large.run();
}

SCENARIO(small_calls_take_nothing) {
    EveryPrecision first(3), small(8);
    first.run();
    const long size = process_status("VmSize");
    const int before = allocations;
    small.run();
    REQUIRE(allocations == before && threads_refused == 0);
    REQUIRE(process_status("VmSize") == size);
}

SCENARIO(scratch_is_bounded) {
    // Each dimension in turn is so long that a packed copy of an operand would take 150 MB. Then all are long.
    constexpr int side = 192, length = 100000;
    std::vector<double> a(side * length, 1), c(side * length, 1);
    // The library's code is paged in meanwhile, by a megabyte or two as the page cache has it.
    const auto peak = [] { return process_status("VmHWM") - process_status("RssFile"); };
    const long before = peak();
    const std::tuple<int, int, int> shapes[] = {
        {length, side, side}, {side, length, side}, {side, side, length}, {4000, 4000, 1200}};
    for (const auto &[m, n, k] : shapes) {
        cblas_dgemm(CblasColMajor, CblasTrans, CblasTrans, m, n, k, 1, a.data(), k, a.data(), n, 0, c.data(), m);
        REQUIRE(std::count(c.begin(), c.begin() + m * n, k) == m * n);
    }
    // One thread stays under 16 MiB. A team has a second buffer for B, and each further member a block of A.
    const int threads = tileblas_get_num_threads();
    REQUIRE(peak() - before < (threads == 1 ? 16 : 16 + 2 * threads + 1) << 10);
}
