/* Stands in for the BLAS that a program was built on. */
#include <assert.h>
#include <math.h>

#include "convention.h"

int COMPUTED;

#define DEFINE_DOT(name, type, left)                                               \
    DOT(name, type) {                                                              \
        type sum = 0;                                                              \
        for (integer i = 0; i < *n; ++i) sum += left(x[i * *incx]) * y[i * *incy]; \
        COMPUTED += *n > 0;                                                        \
        RETURN(sum);                                                               \
    }

DEFINE_DOT(cdotu_, float complex, +)
DEFINE_DOT(cdotc_, float complex, conjf)
DEFINE_DOT(zdotu_, double complex, +)
DEFINE_DOT(zdotc_, double complex, conj)

integer isamax_(const integer *n, const float *x, const integer *incx) {
    integer best = 0;
    for (integer i = 1; i < *n; ++i)
        if (fabsf(x[i * *incx]) > fabsf(x[best * *incx])) best = i;
    return *n > 0 ? best + 1 : 0;
}

float cblas_sasum(integer n, const float *x, integer incx) {
    float sum = 0;
    for (integer i = 0; i < n; ++i) sum += fabsf(x[i * incx]);
    ++COMPUTED;
    return sum;
}

void dgemm_(const char *transa, const char *transb, const integer *m, const integer *n, const integer *k,
            const double *alpha, const double *a, const integer *lda, const double *b, const integer *ldb,
            const double *beta, double *c, const integer *ldc) {
    assert(*transa == 'N' && *transb == 'N');
    for (integer j = 0; j < *n; ++j) {
        for (integer i = 0; i < *m; ++i) {
            c[i + j * *ldc] *= *beta;
            for (integer l = 0; l < *k; ++l) c[i + j * *ldc] += *alpha * a[i + l * *lda] * b[l + j * *ldb];
        }
    }
    ++COMPUTED;
}
