#include "harness/handlers.h"

#include <ctype.h>
#include <string.h>

static struct ErrorReport report;

static void record(bool through_cblas, int64_t position, const char *routine, size_t length) {
    report = (struct ErrorReport){.calls = report.calls + 1, .through_cblas = through_cblas, .position = position};
    for (size_t i = 0; i < length && i + 1 < sizeof report.routine && routine[i] != ' '; ++i)
        report.routine[i] = (char)tolower(routine[i]);
}

struct ErrorReport take_error_report(void) {
    const struct ErrorReport taken = report;
    report = (struct ErrorReport){0};
    return taken;
}

void xerbla_(const char *routine, const int32_t *position, size_t length) { record(false, *position, routine, length); }

void xerbla_64_(const char *routine, const int64_t *position, size_t length) {
    record(false, *position, routine, length);
}

void cblas_xerbla(int32_t position, const char *routine, const char *format, ...) {
    (void)format;
    record(true, position, routine, strlen(routine));
}

void cblas_xerbla_64(int64_t position, const char *routine, const char *format, ...) {
    (void)format;
    record(true, position, routine, strlen(routine));
}
