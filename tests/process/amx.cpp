// What a large sbgemm, which may ask Linux for AMX, does to signals. On other CPUs the same must hold.
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <tileblas.h>

#include <algorithm>
#include <atomic>

#include "scenario.hpp"

namespace {

std::atomic<int> signals;

void multiply() {
    constexpr int order = 600;
    constexpr uint16_t one = 0x3f80;
    const std::vector<uint16_t> a(order * order, one);
    std::vector<float> c(order * order);
    cblas_sbgemm(CblasColMajor, CblasNoTrans, CblasTrans, order, order, order, 1, a.data(), order, a.data(), order, 0,
                 c.data(), order);
    REQUIRE(std::all_of(c.begin(), c.end(), [](float sum) { return sum == order; }));
}

// Until a hundred signals have interrupted it.
void multiply_under_signals() {
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
    while (signals < 100) multiply();
}

void start_signals(int flags) {
    struct sigaction action = {};
    action.sa_handler = [](int) { ++signals; };
    action.sa_flags = flags | SA_RESTART;
    const itimerval often = {{0, 200}, {0, 200}};
    REQUIRE(sigaction(SIGALRM, &action, nullptr) == 0 && setitimer(ITIMER_REAL, &often, nullptr) == 0);
}

}  // namespace

// The traditional SIGSTKSZ, which cannot hold the tiles.
SCENARIO(a_small_signal_stack_keeps_working) {
    static char memory[8192];
    const stack_t stack = {memory, 0, sizeof memory};
    REQUIRE(sigaltstack(&stack, nullptr) == 0);
    start_signals(SA_ONSTACK);
    multiply_under_signals();
}

SCENARIO(signals_fit_a_small_thread_stack) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    start_signals(0);
    on_a_small_stack(multiply_under_signals);
}

SCENARIO(a_forked_child_multiplies_too) {
    multiply();
    in_child(multiply);
}
