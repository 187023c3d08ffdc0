/* A library built on a BLAS with the same WIDE and HIDDEN. Each check returns whether the results were right. */
#define _DEFAULT_SOURCE
#include <sys/mman.h>

#include "convention.h"

int small_calls_are_right(void) {
    /* Each length has a neighbour, for a BLAS that reads too much to trip over. */
    const integer two[] = {2, -1}, one[] = {1, 1};
    const float complex cx[] = {1 + 2 * I, 3 - I}, cy[] = {2 - I, 4 * I};
    const double complex zx[] = {1 + 2 * I, 3 - I}, zy[] = {2 - I, 4 * I};
    const float x[] = {1, -5};
    float complex cu = 0, cc = 0;
    double complex zu = 0, zc = 0;
    CALL(cdotu_, cu, two, cx, one, cy, one);
    CALL(cdotc_, cc, two, cx, one, cy, one);
    CALL(zdotu_, zu, two, zx, one, zy, one);
    CALL(zdotc_, zc, two, zx, one, zy, one);
    const double a[] = {1, 2, 3, 4};
    double c[] = {5, 6};
    dgemm_("N", "N", two, one, two, &a[1], a, two, a, two, &a[2], c, two);
    return cu == 8 + 15 * I && zu == cu && cc == -4 + 7 * I && zc == cc && isamax_(two, x, one) == 2 &&
           cblas_sasum(2, x, 1) == 6 && c[0] == 29 && c[1] == 38;
}

#if WIDE
int huge_integers_are_right(void) {
    const integer two = 2, inc = (1LL << 32) + 1;
    const size_t page = 1 << 16, far = (size_t)1 << 34;
    char *const memory = mmap(0, far + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const int writable = PROT_READ | PROT_WRITE;
    if (mprotect(memory, page, writable) != 0 || mprotect(memory + far, page, writable) != 0) return 0;
    float *const x = (float *)memory;
    x[0] = 1;
    x[inc] = -5;
    return isamax_(&two, x, &inc) == 2 && cblas_sasum(2, x, inc) == 6;
}
#endif

#ifdef COMPUTED
int stand_in_was_displaced(void) { return COMPUTED == 0; }
#endif
