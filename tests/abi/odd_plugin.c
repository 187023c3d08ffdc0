/* A plugin that does the one awkward thing that is selected. `check` returns whether it went well. */
#include <pthread.h>
#include <stddef.h>

#if CALLS_FROM_A_CONSTRUCTORS_THREAD
float cblas_sasum(int n, const float *x, int incx);
static float value = -2;
static void *work(void *unused) { return value = cblas_sasum(1, &value, 1), unused; }
__attribute__((constructor)) static void start(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, NULL) == 0) pthread_join(thread, NULL);
}
int check(void) { return value == 2; }

#elif HAS_A_HANDLER
void dspr_(const char *uplo, const int *n, const double *alpha, const double *x, const int *incx, double *ap);
static int reported;
void xerbla_(const char *name, const int *position, size_t length) { reported = *position, (void)name, (void)length; }
int check(void) {
    const int minus_one = -1;
    double x = 1;
    dspr_("U", &minus_one, &x, &x, &minus_one, &x);
    return reported == 2;
}

#elif HAS_ONLY_CBLAS
double cblas_ddot(int n, const double *x, int incx, const double *y, int incy) {
    return (void)n, (void)x, (void)incx, (void)y, (void)incy, 0;
}
int check(void) { return cblas_ddot(2, (const double[]){1, 2}, -1, (const double[]){3, 4}, 1) == 10; }
#endif
