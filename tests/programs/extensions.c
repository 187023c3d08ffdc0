/* A plugin that calls extensions as the BLAS under it declares them. Each check returns whether it got right results.
 * WIDE selects 64-bit integers, MKL that library's routines, and TRANSPOSES the longer signature of geadd. */
#include <stdint.h>
#include <string.h>

#if WIDE
typedef int64_t integer;
#else
typedef int32_t integer;
#endif

enum { ColMajor = 102, NoTrans = 111, Trans = 112 };
typedef const integer *integers;

static const double a[] = {1, 2, 3, 4};
static const integer one = 1, two = 2;

#define HOLDS(array, ...) (memcmp(array, (const double[]){__VA_ARGS__}, sizeof array) == 0)

#if MKL
void cblas_dgemm_batch(int, const int *, const int *, integers, integers, integers, const double *, const double **,
                       integers, const double **, integers, const double *, double **, integers, integer, integers);
void dgemm_batch_(const char *, const char *, integers, integers, integers, const double *, const double **, integers,
                  const double **, integers, const double *, double **, integers, integers, integers);
void cblas_dgemm_batch_strided(int, int, int, integer, integer, integer, double, const double *, integer, integer,
                               const double *, integer, integer, double, double *, integer, integer, integer);
void cblas_gemm_bf16bf16f32(int, int, int, integer, integer, integer, float, const uint16_t *, integer,
                            const uint16_t *, integer, float, float *, integer);
integer idamin_(integers, const double *, integers);

int extensions_are_right(void) {
    const int plain[] = {NoTrans, NoTrans};
    const integer sizes[] = {2, 1}, members[] = {1, 2};
    const double alphas[] = {1, 2}, betas[] = {0, 1}, *factors[] = {a, a + 2, a + 3};
    double c[] = {9, 9, 9, 9, 1, 1}, *results[] = {c, c + 4, c + 5}, strided[2];
    cblas_dgemm_batch(ColMajor, plain, plain, sizes, sizes, sizes, alphas, factors, sizes, factors, sizes, betas,
                      results, sizes, 2, members);
    int right = HOLDS(c, 7, 10, 15, 22, 19, 33);
    dgemm_batch_("TN", "NN", sizes, sizes, sizes, alphas, factors, sizes, factors, sizes, betas, results, sizes, &two,
                 members);
    right &= HOLDS(c, 5, 11, 11, 25, 37, 65);
    cblas_dgemm_batch_strided(ColMajor, Trans, NoTrans, 1, 1, 2, 1, a, 2, 2, a, 2, 0, 0, strided, 1, 1, 2);
    const uint16_t two_and_three[] = {0x4000, 0x4040};
    float square = 0;
    cblas_gemm_bf16bf16f32(ColMajor, Trans, NoTrans, 1, 1, 2, 1, two_and_three, 2, two_and_three, 2, 0, &square, 1);
    return right && HOLDS(strided, 5, 11) && square == 13 && idamin_(&two, (const double[]){-3, 2}, &one) == 2;
}
#else
void domatcopy_(const char *, const char *, integers, integers, const double *, const double *, integers, double *,
                integers);
void cblas_dimatcopy(int, int, integer, integer, double, double *, integer, integer);
#if TRANSPOSES
void cblas_dgeadd(int, int, int, integer, integer, double, const double *, integer, double, double *, integer);
void dgeadd_(integers, integers, const double *, const double *, integers, const double *, double *, integers,
             const char *, const char *);
#else
void cblas_dgeadd(int, integer, integer, double, const double *, integer, double, double *, integer);
void dgeadd_(integers, integers, const double *, const double *, integers, const double *, double *, integers);
#endif

int extensions_are_right(void) {
    double c[4];
    domatcopy_("R", "T", &one, &two, &a[1], a, &two, c, &two);
    int right = c[0] == 2 && c[2] == 4;
    memcpy(c, a, sizeof c);
    cblas_dimatcopy(ColMajor, Trans, 2, 2, 10, c, 2, 2);
#if TRANSPOSES
    cblas_dgeadd(ColMajor, Trans, NoTrans, 2, 2, 1, a, 2, 1, c, 2);
    dgeadd_(&two, &two, &a[0], a, &two, &a[1], c, &two, "T", "N");
    return right && HOLDS(c, 23, 69, 46, 92);
#else
    cblas_dgeadd(ColMajor, 2, 2, 1, a, 2, 1, c, 2);
    dgeadd_(&two, &two, &a[0], a, &two, &a[1], c, &two);
    return right && HOLDS(c, 23, 66, 49, 92);
#endif
}
#endif

int main(void) { return !extensions_are_right(); }
