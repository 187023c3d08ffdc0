// Calls with one bad argument each.
#pragma once

#include <tileblas.h>

#include <cstdint>

extern "C" {
void dtrsm_(const char *side, const char *uplo, const char *trans, const char *diag, const int *m, const int *n,
            const double *alpha, const double *a, const int *lda, double *b, const int *ldb);
void dger_64_(const int64_t *m, const int64_t *n, const double *alpha, const double *x, const int64_t *incx,
              const double *y, const int64_t *incy, double *a, const int64_t *lda);
void xerbla_(const char *name, const int *position, size_t length);
void xerbla_array_(const char *name, const int *length, const int *position);
extern int RowMajorStrg;
}

inline const double input[6] = {1, 2, 3, 4, 5, 6};
inline double output[6] = {7, 7, 7, 7, 7, 7};

inline void dgemm_with_short_lda() {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2, 2, 3, 1, input, 2, input, 2, 0, output, 2);
}

inline void dtrsm_with_unknown_diag() {
    const int two = 2;
    dtrsm_("l", "u", "n", "x", &two, &two, input, input, &two, output, &two);
}

inline void dger_64_with_zero_incy() {
    const int64_t two = 2, zero = 0;
    dger_64_(&two, &two, input, input, &two, input, &zero, output, &two);
}
