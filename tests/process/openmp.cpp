// Calls from an OpenMP program.
#include <omp.h>
#include <sched.h>

#include "workload.hpp"

SCENARIO(one_thread_inside_a_region) {
    need_two_cpus();
#pragma omp parallel num_threads(2)
    Workload<double>(threaded_order).run();
    REQUIRE(workers().empty());
    Workload<double>(threaded_order).run();
    REQUIRE(!workers().empty());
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
