/* A few routines in the convention that WIDE (64-bit integers) and HIDDEN (MKL's complex results) select. */
#include <complex.h>
#include <stdint.h>

#if WIDE
typedef int64_t integer;
#else
typedef int32_t integer;
#endif

#define VECTORS(type) const integer *n, const type *x, const integer *incx, const type *y, const integer *incy

#if HIDDEN
#define DOT(name, type) void name(type *result, VECTORS(type))
#define RETURN(value) *result = value
#define CALL(name, result, ...) name(&result, __VA_ARGS__)
#else
#define DOT(name, type) type name(VECTORS(type))
#define RETURN(value) return value
#define CALL(name, result, ...) result = name(__VA_ARGS__)
#endif

DOT(cdotu_, float complex);
DOT(cdotc_, float complex);
DOT(zdotu_, double complex);
DOT(zdotc_, double complex);
integer isamax_(const integer *n, const float *x, const integer *incx);
void dgemm_(const char *transa, const char *transb, const integer *m, const integer *n, const integer *k,
            const double *alpha, const double *a, const integer *lda, const double *b, const integer *ldb,
            const double *beta, double *c, const integer *ldc);
float cblas_sasum(integer n, const float *x, integer incx);

/* Calls with something to compute that reached the stand-in. Each stand-in has its own. */
extern int COMPUTED;
