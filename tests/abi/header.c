/* Compiled as strict C99 and as C++, twice included. */
#include <cblas.h>
#include <tileblas.h>

int main(void) {
    const double a[] = {1, 2}, b[] = {3, 4};
    const enum CBLAS_ORDER order = CblasRowMajor;
    const CBLAS_INT one = 1;
    double c = 0;
    CBLAS_INDEX largest = cblas_idamax(2, a, one);
    cblas_dgemm(order, CblasNoTrans, CblasTrans, 1, 1, 2, 1, a, 2, b, 2, 0, &c, 1);
    return !(c == 11 && largest == 1 && cblas_ddot_64(2, a, 1, b, 1) == 11);
}
