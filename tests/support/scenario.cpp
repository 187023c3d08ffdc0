#include "scenario.hpp"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <thread>

namespace {

constexpr int skipped = 77;
// A hung child fails the test, and does not outlive it.
constexpr unsigned child_seconds = 300;

const char *given_argument = "";

std::map<std::string, void (*)()> &scenarios() {
    static std::map<std::string, void (*)()> all;
    return all;
}

}  // namespace

Scenario::Scenario(const char *name, void (*run)()) { scenarios()[name] = run; }

const char *argument() { return given_argument; }

void skip(const char *why) {
    std::printf("skipped: %s\n", why);
    std::exit(skipped);
}

void need_two_cpus() {
    if (std::thread::hardware_concurrency() < 2) skip("there is one CPU");
}

std::vector<pid_t> workers() {
    // A thread names itself once it runs.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    std::vector<pid_t> found;
    for (const auto &task : std::filesystem::directory_iterator("/proc/self/task")) {
        std::string name;
        std::ifstream(task.path() / "comm") >> name;
        if (name == "tileblas") found.push_back(std::stoi(task.path().filename()));
    }
    return found;
}

long process_status(const std::string &field) {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != field + ":";) {}
    long value = 0;
    REQUIRE(status >> value);
    return value;
}

void in_child(const std::function<void()> &body) {
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        alarm(child_seconds);
        body();
        std::_Exit(0);
    }
    int status = -1;
    REQUIRE(waitpid(child, &status, 0) == child);
    if (WIFSIGNALED(status)) std::fprintf(stderr, "the child died of signal %d\n", WTERMSIG(status));
    REQUIRE(status == 0);
}

void on_a_small_stack(std::function<void()> body) {
    pthread_attr_t attributes;
    REQUIRE(pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, 64 << 10) == 0);
    const auto start = [](void *body) -> void * {
        (*static_cast<std::function<void()> *>(body))();
        return nullptr;
    };
    pthread_t thread;
    REQUIRE(pthread_create(&thread, &attributes, start, &body) == 0 && pthread_join(thread, nullptr) == 0);
}

int main(int count, char **words) {
    REQUIRE(count >= 2 && scenarios().count(words[1]));
    if (count > 2) given_argument = words[2];
    scenarios()[words[1]]();
}
