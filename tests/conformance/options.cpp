#include "options.hpp"

#include <cstdio>
#include <cstdlib>
#include <getopt.h>

namespace {

constexpr char usage[] = R"(usage: conformance --library PATH [OPTION...] [ROUTINE...]

ROUTINE is a name (dgemm), a family (gemm) or a level (level3), or `extensions`. The default is all of them.

  --only ASPECT      run only this aspect, or `reference` or `beyond_reference`; may be repeated
  --skip ASPECT      leave it out; may be repeated
  --complete         fail, rather than skip, if the library lacks a name
  --quick            run one case in seven
  --seed N           draw other cases
  --device-pointers  pass Level 3 arrays in GPU memory to the standard names
  --cuda             pass the arrays of any level to tileblas_cuda_*
  --verbose          print the tests that pass, with their times
  --list             print each test's routine, aspect, level and group

Exits with 0 if tests passed and none failed, 1 if any failed, 2 on bad usage, 77 if all were skipped.
)";

[[noreturn]] void exit_with_usage(int status) {
    std::fputs(usage, status == 0 ? stdout : stderr);
    std::exit(status);
}

} // namespace

Options parse_options(int argc, char **argv) {
    const option known[] = {
        {"library", required_argument, nullptr, 'l'}, {"only", required_argument, nullptr, 'o'},
        {"skip", required_argument, nullptr, 's'},    {"seed", required_argument, nullptr, 'r'},
        {"complete", no_argument, nullptr, 'c'},      {"quick", no_argument, nullptr, 'q'},
        {"cuda", no_argument, nullptr, 'u'},          {"device-pointers", no_argument, nullptr, 'd'},
        {"verbose", no_argument, nullptr, 'v'},       {"list", no_argument, nullptr, 't'},
        {"help", no_argument, nullptr, 'h'},          {},
    };
    Options options;
    for (int key; (key = getopt_long(argc, argv, "", known, nullptr)) != -1;) {
        switch (key) {
        case 'l': options.library = optarg; break;
        case 'o': options.only.push_back(optarg); break;
        case 's': options.skip.push_back(optarg); break;
        case 'r': options.seed = std::hash<std::string>{}(optarg); break;
        case 'c': options.complete = true; break;
        case 'q': options.quick = true; break;
        case 'u': options.cuda = true; break;
        case 'd': options.device_pointers = true; break;
        case 'v': options.verbose = true; break;
        case 't': options.list = true; break;
        default: exit_with_usage(key == 'h' ? 0 : 2);
        }
    }
    options.routines.assign(argv + optind, argv + argc);
    if (options.library.empty() && !options.list) exit_with_usage(2);
    return options;
}
