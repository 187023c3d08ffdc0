// Calls at the very start and the very end of a process or thread, and across `fork`.
#include <link.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstring>
#include <fstream>
#include <thread>
#include <vector>

#include "workload.hpp"

namespace {

void compute() { Workload<double>(threaded_order).run(); }

bool computed_early = false;

// This runs before any library's constructor, ours and the C++ library's included.
void early(int count, char **words, char **) {
    if (count > 1 && std::strcmp(words[1], "before_constructors") == 0) {
        compute();
        computed_early = true;
    }
}
__attribute__((used, section(".preinit_array"))) auto *const run_early = early;

// Returns once another thread has begun to compute without end.
void keep_computing() {
    static std::atomic<bool> started;
    std::thread([] {
        for (Workload<double> workload(threaded_order);; workload.run()) started = true;
    }).detach();
    while (!started) std::this_thread::sleep_for(std::chrono::microseconds(100));
}

bool is_asleep(pid_t thread) {
    std::string number, name, state;
    std::ifstream("/proc/self/task/" + std::to_string(thread) + "/stat") >> number >> name >> state;
    return state == "S";
}

}  // namespace

SCENARIO(loading_starts_nothing) {
    REQUIRE(*tileblas_version() != '\0');
    REQUIRE(process_status("Threads") == 1);
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) REQUIRE(line.find("libcuda") == std::string::npos);
}

SCENARIO(before_constructors) {
    REQUIRE(computed_early);
    compute();
}

SCENARIO(from_atexit) {
    // Handlers run in reverse, so this one follows any that the first call registers.
    std::atexit([] {
        compute();
        std::_Exit(0);
    });
    compute();
    std::exit(1);
}

SCENARIO(from_thread_destructors) {
    static std::atomic<int> destroyed;
    static const auto destroy = [](void *) { compute(), ++destroyed; };
    struct Local {
        ~Local() { destroy(this); }
    };
    for (const bool called_before : {true, false}) {
        std::thread([&] {
            thread_local Local local;
            if (called_before) compute();
            pthread_key_t key;
            REQUIRE(pthread_key_create(&key, destroy) == 0 && pthread_setspecific(key, &local) == 0);
        }).join();
    }
    REQUIRE(destroyed == 4);
}

SCENARIO(exit_during_a_call) {
    for (int round = 0; round < 20; ++round) {
        in_child([&] {
            keep_computing();
            usleep(500 * round);
            std::exit(0);
        });
    }
}

SCENARIO(fork_during_a_call) {
    // The first rounds meet the parent's first call, which reads the settings and starts the workers.
    Workload<double> workload(threaded_order);
    keep_computing();
    for (int round = 0; round < 30; ++round) in_child([&] { workload.run(); });
}

// A first call walks the loader's list, under a lock that a child would inherit. Each round forks at another moment.
SCENARIO(fork_early_in_the_first_call) {
    Workload<double> first(threaded_order), second(threaded_order);
    for (int round = 0; round < 400; ++round) {
        in_child([&] {
            std::thread caller([&] { first.run(); });
            const auto moment = std::chrono::steady_clock::now() + std::chrono::microseconds(round % 200);
            while (std::chrono::steady_clock::now() < moment) {}
            in_child([&] { second.run(); });
            caller.join();
        });
    }
}

// A fork that has begun ignores new handlers. The test holds the loader's lock, to keep the first call in its walk.
SCENARIO(first_call_during_a_fork) {
    // A small call has made the C interface's walk, which leaves the search for OpenMP.
    if (std::strcmp(argument(), "after_a_small_one") == 0) Workload<double>(2).run();
    static Workload<double> first(threaded_order);
    static std::thread caller;
    const auto start_calling = [] {
        static std::atomic<pid_t> id;
        if (id != 0) return;
        caller = std::thread([] { id = gettid(), first.run(); });
        while (!is_asleep(id)) usleep(100);
    };
    REQUIRE(pthread_atfork(start_calling, nullptr, nullptr) == 0);
    const auto fork_twice = [](dl_phdr_info *, size_t, void *) {
        in_child([] { compute(), in_child(compute); });
        return 1;
    };
    dl_iterate_phdr(fork_twice, nullptr);
    caller.join();
}

SCENARIO(a_forked_child_has_workers) {
    need_two_cpus();
    // The parent starts its own at the last moment.
    REQUIRE(pthread_atfork(compute, nullptr, nullptr) == 0);
    in_child([] {
        compute();
        REQUIRE(!workers().empty());
    });
}

SCENARIO(cancelling_waits_for_the_call) {
    static bool finished;
    const auto cancelled = [](void *) -> void * {
        // The process's first threaded calls read files, of Level 1 as well as of Level 3.
        std::vector<double> x(1 << 20, 1);
        pthread_cancel(pthread_self());
        finished = cblas_dasum(x.size(), x.data(), 1) == x.size();
        compute();
        pthread_testcancel();
        return nullptr;
    };
    pthread_t thread;
    void *result;
    REQUIRE(pthread_create(&thread, nullptr, cancelled, nullptr) == 0 && pthread_join(thread, &result) == 0);
    REQUIRE(result == PTHREAD_CANCELED && finished);
    compute();
}

// So a process whose main thread calls pthread_exit comes to an end.
SCENARIO(workers_retire_and_return) {
    need_two_cpus();
    compute();
    while (!workers().empty()) usleep(100'000);
    compute();
    REQUIRE(!workers().empty());
}
