// A program with error handlers of its own.
#include <algorithm>
#include <csetjmp>
#include <stdexcept>

#include "bad_calls.hpp"
#include "workload.hpp"

namespace {

std::vector<std::string> reports;
void (*leave)() = [] {};

void report(const std::string &name, long position) { reports.push_back(name + ":" + std::to_string(position)); }

void require_reports(const std::vector<std::string> &expected) {
    REQUIRE(reports == expected);
    REQUIRE(std::count(output, output + 6, 7) == 6);
}

}  // namespace

extern "C" void cblas_xerbla(int position, const char *name, const char *, ...) {
    REQUIRE(RowMajorStrg == 0);
    report(name, position);
    leave();
}

extern "C" void xerbla_(const char *name, const int *position, size_t length) {
    report({name, length}, *position);
    leave();
}

extern "C" void xerbla_64_(const char *name, const int64_t *position, size_t length) {
    report("wide " + std::string(name, length), *position);
}

SCENARIO(each_is_called_once) {
    RowMajorStrg = 1;
    dgemm_with_short_lda();
    dtrsm_with_unknown_diag();
    dger_64_with_zero_incy();
    require_reports({"cblas_dgemm:9", "DTRSM :4", "wide DGER  :7"});
}

SCENARIO(xerbla_array_pads_the_name) {
    const int length = 6, position = 3;
    xerbla_array_("DGETRFxx", &length, &position);
    require_reports({"DGETRF" + std::string(26, ' ') + ":3"});
}

SCENARIO(a_handler_may_longjmp) {
    static std::jmp_buf back;
    leave = [] { std::longjmp(back, 1); };
    if (setjmp(back) == 0) dgemm_with_short_lda(), std::abort();
    if (setjmp(back) == 0) dtrsm_with_unknown_diag(), std::abort();
    require_reports({"cblas_dgemm:9", "DTRSM :4"});
    Workload<double>(threaded_order).run();
}

SCENARIO(a_handler_may_throw) {
    leave = [] { throw std::invalid_argument(reports.back()); };
    std::string caught;
    for (const auto call : {dgemm_with_short_lda, dtrsm_with_unknown_diag}) {
        try {
            call();
        } catch (const std::invalid_argument &error) {
            caught += error.what();
        }
    }
    REQUIRE(caught == "cblas_dgemm:9DTRSM :4");
    Workload<double>(threaded_order).run();
}
