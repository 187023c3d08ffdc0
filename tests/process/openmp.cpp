// Calls from an OpenMP program.
#include <link.h>
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "workload.hpp"

SCENARIO(one_thread_inside_a_region) {
    need_two_cpus();
#pragma omp parallel num_threads(2)
    Workload<double>(threaded_order).run();
    REQUIRE(workers().empty());
    Workload<double>(threaded_order).run();
    REQUIRE(!workers().empty());
}

// The loader's lock is held meanwhile, so the second call comes while the first is still looking for the runtime.
SCENARIO(overlapping_first_calls_both_see_the_region) {
    need_two_cpus();
    Workload<double>(2).run();
    static std::atomic<bool> is_held;
    const auto hold = [](dl_phdr_info *, size_t, void *) {
        is_held = true;
        usleep(500'000);
        return 1;
    };
#pragma omp parallel num_threads(3)
    {
        Workload<double> workload(threaded_order);
#pragma omp barrier
        if (omp_get_thread_num() == 0) {
            dl_iterate_phdr(hold, nullptr);
        } else {
            while (!is_held) std::this_thread::yield();
            workload.run();
        }
    }
    REQUIRE(workers().empty());
}

// Under OMP_PROC_BIND=true, which pins this thread before our library is initialised.
SCENARIO(binding_does_not_crowd_the_workers) {
    if (omp_get_num_places() < 2) skip("there is one place");
    cpu_set_t cpus;
    REQUIRE(sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) == 1);
    Workload<double>(threaded_order).run();
    REQUIRE(!workers().empty());
    for (const pid_t worker : workers()) {
        REQUIRE(sched_getaffinity(worker, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) == omp_get_num_places());
    }
    REQUIRE(sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) == 1);
}
