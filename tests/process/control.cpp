// Settings that a program changes while it runs.
#include <cstring>
#include <thread>

#include "workload.hpp"

SCENARIO(a_thread_limit_holds_until_it_is_lifted) {
    need_two_cpus();
    const int everything = tileblas_get_num_threads();
    tileblas_set_num_threads(1);
    Workload<double>(threaded_order).run();
    REQUIRE(tileblas_get_num_threads() == 1 && process_status("Threads") == 1);
    tileblas_set_num_threads(0);
    Workload<double>(threaded_order).run();
    REQUIRE(tileblas_get_num_threads() == everything && !workers().empty());
}

SCENARIO(a_local_limit_is_one_threads_own) {
    need_two_cpus();
    tileblas_set_num_threads(2);
    REQUIRE(tileblas_set_num_threads_local(1) == 0);
    Workload<double>(threaded_order).run();
    REQUIRE(workers().empty());
    std::thread([] { REQUIRE(tileblas_get_num_threads() == 2); }).join();
    REQUIRE(tileblas_set_num_threads_local(-5) == 1 && tileblas_get_num_threads() == 2);
}

// With no GPU visible, so that choosing it shows as a message.
SCENARIO(the_device_changes_even_for_small_calls) {
    Workload<double> workload(4);
    workload.run();
    REQUIRE(tileblas_set_device(3) == -1 && tileblas_set_device(-1) == -1);
    REQUIRE(tileblas_get_device() == TILEBLAS_DEVICE_CPU);
    REQUIRE(tileblas_set_device(TILEBLAS_DEVICE_GPU) == 0 && tileblas_get_device() == TILEBLAS_DEVICE_GPU);
    workload.run();
}

SCENARIO(info_fits_its_buffer) {
    char text[12] = "-----------";
    REQUIRE(tileblas_info(text, 8) == tileblas_info(nullptr, 0));
    REQUIRE(std::memcmp(text, "version\0---", 11) == 0);
}
