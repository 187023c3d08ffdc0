// What our threads do, and what they leave alone.
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstring>
#include <ctime>
#include <thread>

#include "workload.hpp"

namespace {

void start_workers() {
    need_two_cpus();
    Workload<double>(threaded_order).run();
    REQUIRE(!workers().empty());
}

// The signal handlers, the limits, and the caller's signal mask and affinity.
std::vector<unsigned long> process_state() {
    std::vector<unsigned long> state;
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, nullptr, &mask);
    for (int number = 1; number < 32; ++number) {
        struct sigaction action;
        sigaction(number, nullptr, &action);
        state.push_back(reinterpret_cast<unsigned long>(action.sa_handler));
        state.push_back(sigismember(&mask, number));
    }
    for (int resource = 0; resource < RLIM_NLIMITS; ++resource) {
        rlimit limit;
        getrlimit(resource, &limit);
        state.insert(state.end(), {limit.rlim_cur, limit.rlim_max});
    }
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) state.push_back(CPU_ISSET(cpu, &cpus));
    return state;
}

}  // namespace

SCENARIO(small_stacks) {
    on_a_small_stack([] {
        for (const int order : {5, 16, 31, 64, 100, threaded_order}) EveryPrecision(order).run();
    });
}

SCENARIO(idle_workers_sleep) {
    start_workers();
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    REQUIRE(std::clock() - before < CLOCKS_PER_SEC / 100);
}

SCENARIO(the_process_is_left_alone) {
    const auto before = process_state();
    start_workers();
    REQUIRE(process_state() == before);
}

SCENARIO(sigwait_gets_its_signals) {
    // A worker that had inherited the open mask would take the signal, and end the process.
    start_workers();
    for (const int number : {SIGTERM, SIGINT, SIGUSR1, SIGALRM, SIGRTMIN}) {
        sigset_t one;
        sigemptyset(&one);
        sigaddset(&one, number);
        pthread_sigmask(SIG_BLOCK, &one, nullptr);
        kill(getpid(), number);
        int received = 0;
        REQUIRE(sigwait(&one, &received) == 0 && received == number);
    }
}

SCENARIO(a_pinned_caller_has_free_workers) {
    cpu_set_t at_start, one, theirs;
    sched_getaffinity(0, sizeof at_start, &at_start);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    need_two_cpus();
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    Workload<double>(threaded_order).run();
    REQUIRE(!workers().empty());
    for (const pid_t worker : workers()) {
        REQUIRE(sched_getaffinity(worker, sizeof theirs, &theirs) == 0 && CPU_EQUAL(&theirs, &at_start));
    }
}

SCENARIO(threads_never_outnumber_cpus) {
    setenv("TILEBLAS_NUM_THREADS", "200", 1);
    EveryPrecision(threaded_order).run();
    REQUIRE(workers().size() < std::thread::hardware_concurrency());
}

// The argument is a variable that sets the thread count.
SCENARIO(one_thread_on_request) {
    setenv(argument(), "1", 1);
    EveryPrecision(threaded_order).run();
    REQUIRE(process_status("Threads") == 1);
}
