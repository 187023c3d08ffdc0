// Test programs that hold several scenarios, each run in a process of its own: `program SCENARIO [ARGUMENT]`.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

// Leaves at once, since exit handlers are among the things under test.
#define REQUIRE(condition)                                                            \
    do {                                                                              \
        if (!(condition)) {                                                           \
            std::fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
            std::_Exit(1);                                                            \
        }                                                                             \
    } while (false)

#define SCENARIO(name)                                            \
    static void name();                                           \
    static const Scenario scenario_##name{#name, name};           \
    static void name()

struct Scenario {
    Scenario(const char *name, void (*run)());
};

// What followed the scenario's name on the command line.
const char *argument();

// Ends a scenario that this machine cannot show.
[[noreturn]] void skip(const char *why);

// Skips the scenario unless calls could use workers.
void need_two_cpus();

// The process's threads, other than the caller, that the library started.
std::vector<pid_t> workers();

// A number from /proc/self/status, such as "Threads" or "VmHWM".
long process_status(const std::string &field);

// Runs `body` in a forked child, which must then leave with status 0.
void in_child(const std::function<void()> &body);

// Runs `body` on a thread whose stack has 64 KiB.
void on_a_small_stack(std::function<void()> body);
