/* The program's own xerbla_ and cblas_xerbla, which record what the library reports. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ErrorReport {
    int calls;
    bool through_cblas;
    int64_t position;
    /* In lower case, without trailing blanks. */
    char routine[40];
};

/* What was reported since the last time this was called. */
struct ErrorReport take_error_report(void);

#ifdef __cplusplus
}
#endif
