/* A few routines of a real BLAS, with one fault planted. PLANTED_FAULT names it, and SOUND_BLAS the real library. */
#include <dlfcn.h>
#include <fenv.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { RowMajor = 101, ColMajor, NoTrans = 111, Trans, ConjTrans, Upper = 121, Lower };

void cblas_xerbla(int position, const char *routine, const char *format, ...);

static bool planted(const char *fault) { return strcmp(getenv("PLANTED_FAULT"), fault) == 0; }

static void *sound(const char *name) {
    static void *library;
    if (!library) library = dlopen(getenv("SOUND_BLAS"), RTLD_NOW | RTLD_LOCAL);
    return dlsym(library, name);
}

#define SOUND(name) ((__typeof__(name) *)sound(#name))

static double peek(const double *x) { return *(const volatile double *)x; }
static void rewrite(const double *x) { *(volatile double *)x = peek(x); }

void cblas_dgemm(int layout, int transa, int transb, int m, int n, int k, double alpha, const double *a, int lda,
                 const double *b, int ldb, double beta, double *c, int ldc) {
    const bool plain = layout == ColMajor && m > 0 && n > 0 && k > 0 && ldc >= m;
    const double old = plain ? c[0] : 0;
    if (planted("wrong_position") && k < 0) return cblas_xerbla(5, "cblas_dgemm", "");
    if (planted("unreported_error") && k < 0) return;
    if (planted("writes_after_error") && k < 0 && m > 0 && n > 0) c[0] = 0;
    if (planted("ignores_beta_if_empty") && k == 0) return;
    if (planted("drops_deep_term") && k > 2048) --k;
    if (planted("drops_edge_column") && n % 48 == 47) --n;
    if (planted("float_alpha")) alpha = (float)alpha;

    SOUND(cblas_dgemm)(layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);

    if (!plain) return;
    if (planted("multiplies_by_zero_beta") && beta == 0) c[0] += 0 * old;
    if (planted("reads_unused_input") && alpha == 0) peek(a);
    if (planted("reads_past_end")) peek(&c[m + (n - 1) * ldc]);
    if (planted("reads_before_start")) peek(a - 1);
    if (planted("writes_input")) rewrite(b);
    if (planted("writes_padding") && ldc > m && n > 1) c[m] = 0;
    if (planted("rewrites_padding") && ldc > m && n > 1) rewrite(&c[m]);
    if (planted("spreads_nan") && m > 1 && isnan(c[0])) c[1] = NAN;
    if (planted("hides_nan") && isnan(c[0])) c[0] = 0;
    if (planted("raises_invalid")) feraiseexcept(FE_INVALID);
    if (planted("resets_rounding")) fesetround(FE_TONEAREST);
    if (planted("depends_on_alignment") && (uintptr_t)a % 16 != 0) c[0] = nextafter(c[0], 0);
}

void cblas_dsyrk(int layout, int uplo, int trans, int n, int k, double alpha, const double *a, int lda, double beta,
                 double *c, int ldc) {
    SOUND(cblas_dsyrk)(layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc);
    if (planted("writes_other_triangle") && layout == ColMajor && uplo == Upper && n > 1) c[1] = c[ldc];
}

void cblas_zherk(int layout, int uplo, int trans, int n, int k, double alpha, const double *a, int lda, double beta,
                 double *c, int ldc) {
    SOUND(cblas_zherk)(layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc);
    if (planted("imaginary_diagonal")) c[1] = 1e-300;
}

void cblas_zgemv(int layout, int trans, int m, int n, const void *alpha, const void *a, int lda, const void *x,
                 int incx, const void *beta, void *y, int incy) {
    if (planted("forgets_conjugate") && layout == RowMajor && trans == ConjTrans) trans = Trans;
    if (planted("ignores_direction")) incx = abs(incx);
    SOUND(cblas_zgemv)(layout, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
}

/* Solves through the inverse, column by column of the identity. */
void cblas_dtrsv(int layout, int uplo, int trans, int diag, int n, const double *a, int lda, double *x, int incx) {
    if (!planted("inverts_triangle") || incx != 1)
        return SOUND(cblas_dtrsv)(layout, uplo, trans, diag, n, a, lda, x, incx);
    double b[n], column[n];
    memcpy(b, x, sizeof b);
    memset(x, 0, sizeof b);
    for (int j = 0; j < n; ++j) {
        for (int i = 0; i < n; ++i) column[i] = i == j;
        SOUND(cblas_dtrsv)(layout, uplo, trans, diag, n, a, lda, column, 1);
        for (int i = 0; i < n; ++i) x[i] += column[i] * b[j];
    }
}

double cblas_ddot(int n, const double *x, int incx, const double *y, int incy) {
    if (planted("drops_last_of_many") && n > 100000) --n;
    if (planted("offsets_of_32_bits") && (int64_t)(n - 1) * incx > INT32_MAX) n = INT32_MAX / incx;
    if (planted("skips_zeros") && n > 0 && y[0] == 0) return 0;
    fenv_t callers;
    fegetenv(&callers);
    if (planted("ignores_rounding") || planted("ignores_flush_to_zero")) fesetenv(FE_DFL_ENV);
    const double sum = SOUND(cblas_ddot)(n, x, incx, y, incy);
    fesetenv(&callers);
    return sum;
}

double cblas_dnrm2(int n, const double *x, int incx) {
    return planted("unscaled_norm") ? sqrt(SOUND(cblas_ddot)(n, x, incx, x, incx)) : SOUND(cblas_dnrm2)(n, x, incx);
}

size_t cblas_idamax(int n, const double *x, int incx) {
    size_t best = SOUND(cblas_idamax)(n, x, incx);
    for (size_t i = best; planted("last_maximum") && i < (size_t)n; ++i)
        if (fabs(x[i * incx]) == fabs(x[best * incx])) best = i;
    return best;
}

void cblas_dscal(int n, double alpha, double *x, int incx) {
    for (int i = 0; planted("zeroes_instead_of_scaling") && alpha == 0 && incx > 0 && i < n; ++i) x[i * incx] = 0;
    SOUND(cblas_dscal)(n, alpha, x, incx);
}
