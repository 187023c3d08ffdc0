// The helpers that a BLAS exports for LAPACK.
#include "aspects/aspect.hpp"
#include "harness/frame.hpp"
#include "harness/handlers.h"
#include "harness/trial.hpp"
#include "model/failure.hpp"

namespace {

void cabs1(Tester &t) {
    const Precision p = t.routine.precision;
    for (const Symbol &symbol : t.symbols)
        for (int i = 0; i < 20; ++i) {
            const Value z = p.round(t.random.value());
            current_call = text(symbol.name, z);
            const Value got = Frame(symbol).scalar(p, z).call_for_number(p.real());
            require(got == p.round(std::abs(z.real()) + std::abs(z.imag())), "returned ", got.real());
        }
}

void lsame(Tester &t) {
    for (const Symbol &symbol : t.symbols)
        for (char a = ' '; a <= '~'; ++a)
            for (char b = ' '; b <= '~'; ++b) {
                current_call = symbol.name + "('" + a + "', '" + b + "')";
                const int got = Frame(symbol).option(a, 0).option(b, 0).call<int>();
                require(got == (std::toupper(a) == std::toupper(b)), "returned ", got);
            }
}

/// Hands a name that is not a Fortran string on to xerbla, cut to 32 letters.
void xerbla_array(Tester &t) {
    const std::string name = "abcdefghijklmnopqrstuvwxyz0123456789";
    for (const Symbol &symbol : t.symbols)
        for (const Index length : {1, 6, 32, 36}) {
            current_call = text(symbol.name, "(name, ", length, ", 7)");
            take_error_report();
            Frame(symbol).pointer(name.data()).integer(length).integer(7).call();
            const ErrorReport report = take_error_report();
            require(report.calls == 1 && report.position == 7 &&
                        report.routine == name.substr(0, std::min<Index>(length, 32)),
                    "called xerbla ", report.calls, " times, last with '", report.routine, "' and ", report.position);
        }
}

} // namespace

std::vector<Aspect> auxiliary_aspects() {
    return {
        {"values", [](const Routine &r) { return r.stem == "cabs1"; }, cabs1},
        {"values", [](const Routine &r) { return r.stem == "lsame"; }, lsame},
        {"values", [](const Routine &r) { return r.stem == "xerbla_array"; }, xerbla_array},
    };
}
