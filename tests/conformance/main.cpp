// The runner: selects tests, runs them in one process and counts the verdicts.
#include "aspects/aspect.hpp"
#include "harness/trial.hpp"
#include "model/failure.hpp"
#include "options.hpp"

#include <chrono>
#include <csignal>
#include <malloc.h>
#include <set>
#include <strings.h>

namespace {

/// Matches the user's words against tests, and remembers which words named something.
class Filter {
  public:
    explicit Filter(const Options &options) : options(options) {}

    bool selects(const Routine &routine, const Aspect &aspect) {
        const std::string level = routine.section();
        const bool named = mentions(options.routines, {routine.name, routine.stem, level});
        const bool wanted = mentions(options.only, {aspect.name, group(routine, aspect)});
        const bool unwanted = mentions(options.skip, {aspect.name, group(routine, aspect)});
        return (named || options.routines.empty()) && (wanted || options.only.empty()) && !unwanted;
    }

    /// A misspelt word must not pass for an empty success.
    void reject_unknown_words() const {
        for (const auto *words : {&options.routines, &options.only, &options.skip})
            for (const std::string &word : *words) require(matched.contains(&word), "no test is called ", word);
    }

    static const char *group(const Routine &routine, const Aspect &aspect) {
        return aspect.demands & BeyondReference || routine.is(Extension) ? "beyond_reference" : "reference";
    }

  private:
    bool mentions(const std::vector<std::string> &words, std::initializer_list<std::string_view> names) {
        bool found = false;
        for (const std::string &word : words)
            if (std::ranges::count(names, word) > 0) {
                matched.insert(&word);
                found = true;
            }
        return found;
    }

    const Options &options;
    std::set<const std::string *> matched;
};

struct Test {
    Routine routine;
    Aspect aspect;
};

/// Whether the library has every name of a routine. The runner judges this itself.
const Aspect names{"names", [](const Routine &) { return true; }, nullptr};

std::vector<Test> select_tests(const Options &options) {
    std::vector<Aspect> aspects{names};
    for (const auto &some :
         {argument_aspects(), value_aspects(), memory_aspects(), error_aspects(), reduction_aspects(),
          rotation_aspects(), auxiliary_aspects(), batch_aspects(), extension_aspects()})
        aspects.insert(aspects.end(), some.begin(), some.end());

    Filter filter(options);
    std::vector<Test> tests;
    for (const Routine &routine : all_routines())
        for (const Aspect &aspect : aspects)
            if (aspect.applies(routine) && filter.selects(routine, aspect)) tests.push_back({routine, aspect});
    filter.reject_unknown_words();
    return tests;
}

std::string current_test;

void report_failure(const char *complaint) {
    std::printf("FAIL %s: %s\n     in %s\n", current_test.c_str(), complaint, current_call.c_str());
}

/// The library may hold locks, so the run cannot go on.
void report_crash(int signal) {
    report_failure(signal == SIGSEGV ? "touched a guard page, a read-only page or null" : strsignal(signal));
    std::_Exit(1);
}

bool gpu_is_forced() {
    const char *device = std::getenv("TILEBLAS_DEVICE");
    return device && strcasecmp(device, "gpu") == 0;
}

bool has_stream_form(const Routine &extension) {
    const std::string &name = extension.name;
    return name.ends_with("_strided") || name.ends_with("bnnm") || name == "sbgemm" || name == "shgemm";
}

enum Verdict { Passed, Failed, Skipped };

Verdict run(const Options &options, const Library &library, const Test &test) {
    const auto &[routine, aspect] = test;
    const Memory memory = options.cuda || options.device_pointers ? Memory::Gpu : Memory::Host;
    const bool is_helper = routine.stem == "cabs1" || routine.stem == "lsame" || routine.stem == "xerbla_array";
    const bool runs_on_gpu = options.cuda ? !is_helper : routine.level == 3;
    if (memory == Memory::Gpu && (!runs_on_gpu || aspect.demands & (HostMemory | CpuArithmetic))) return Skipped;
    if (options.cuda && routine.is(Extension) && !has_stream_form(routine)) return Skipped;
    // Its lists name arrays in host memory.
    if (memory == Memory::Gpu && routine.stem == "gemm_batch") return Skipped;
    if (gpu_is_forced() && routine.level == 3 && aspect.demands & CpuArithmetic) return Skipped;

    std::vector<Symbol> present;
    std::string missing;
    for (const Symbol &symbol :
         options.cuda ? std::vector{library.cuda_symbol(routine)} : library.standard_symbols(routine)) {
        if (symbol.address) present.push_back(symbol);
        else missing += " " + symbol.name;
    }
    if (!missing.empty() && (present.empty() || !aspect.run)) {
        if (options.complete || !aspect.run)
            std::printf("%s %s: the library lacks%s\n", options.complete ? "FAIL" : "SKIP", current_test.c_str(),
                        missing.c_str());
        return options.complete ? Failed : Skipped;
    }

    try {
        // A test draws the same cases whichever others run.
        Tester tester(routine, present, memory, options.quick, std::hash<std::string>{}(current_test) + options.seed);
        if (aspect.run) aspect.run(tester);
        return Passed;
    } catch (const Failure &failure) {
        report_failure(failure.what());
        return Failed;
    }
}

int run_all(const Options &options, const std::vector<Test> &tests) {
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTERM}) std::signal(signal, report_crash);
    const Library library(options.library);
    int count[3] = {};
    for (const Test &test : tests) {
        current_test = text(test.routine.name, ' ', test.aspect.name);
        const auto start = std::chrono::steady_clock::now();
        const Verdict verdict = run(options, library, test);
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
        if (options.verbose && verdict == Passed) std::printf("ok   %s %.3f s\n", current_test.c_str(), time.count());
        ++count[verdict];
    }
    std::printf("%d passed, %d failed, %d skipped\n", count[Passed], count[Failed], count[Skipped]);
    return count[Failed] > 0 ? 1 : count[Passed] > 0 ? 0 : 77;
}

} // namespace

int main(int argc, char **argv) try {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    // Large matrices come and go; keeping their pages saves faulting them in again.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);

    const Options options = parse_options(argc, argv);
    const std::vector<Test> tests = select_tests(options);
    if (!options.list) return run_all(options, tests);
    for (const auto &[routine, aspect] : tests)
        std::puts(
            text(routine.name, ' ', aspect.name, ' ', routine.section(), ' ', Filter::group(routine, aspect)).c_str());
    return 0;
} catch (const std::exception &error) {
    std::fprintf(stderr, "conformance: %s\n", error.what());
    return 2;
}
