/* A product through CBLAS:  cc multiply.c $(pkg-config --cflags --libs tileblas) */
#include <cblas.h>
#include <stdio.h>

int main(void) {
    const double a[2][3] = {{1, 2, 3}, {4, 5, 6}};
    const double b[3][2] = {{7, 8}, {9, 10}, {11, 12}};
    double c[2][2];
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2, 2, 3, 1.0, *a, 3, *b, 2, 0.0, *c, 2);
    printf("%g %g\n%g %g\n", c[0][0], c[0][1], c[1][0], c[1][1]);
    return 0;
}
