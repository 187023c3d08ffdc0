// Many threads call at once while the process forks, and every result is checked.
#include <atomic>
#include <thread>

#include "workload.hpp"

// The argument is the duration in seconds.
SCENARIO(callers_and_forks) {
    constexpr int callers = 64;
    Workload<double> for_children(threaded_order);
    std::atomic<bool> stop{false};
    std::atomic<long> rounds{0};
    std::vector<std::thread> threads;
    for (int index = 0; index < callers; ++index) {
        threads.emplace_back([&, index] {
            EveryPrecision workload(index % 8 == 0 ? 150 + index : 5 + index);
            do workload.run(), ++rounds;
            while (!stop);
        });
    }
    long forks = 0;
    const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(std::stod(argument()));
    for (; std::chrono::steady_clock::now() < end; ++forks) in_child([&] { for_children.multiply(); });
    stop = true;
    for (auto &thread : threads) thread.join();
    REQUIRE(forks > 0);
    std::printf("%d threads checked %ld rounds of calls, and %ld children one each\n", callers, rounds.load(), forks);
}
