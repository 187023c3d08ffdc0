/* Calls dgemm outside and inside a parallel region, checks the results, and prints the best time of each. */
#include <cblas.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void multiply(int n, int repeats) {
    double *const a = malloc(sizeof(double) * n * n), *const c = calloc(n * n, sizeof(double));
    for (int i = 0; i < n * n; ++i) a[i] = 1;
    for (int repeat = 0; repeat < repeats; ++repeat)
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, a, n, 1, c, n);
    for (int i = 0; i < n * n; ++i)
        if (c[i] != n * repeats) abort();
    free(a);
    free(c);
}

int main(void) {
    double outside = 1e9, inside = 1e9;
    for (int round = 0; round < 3; ++round) {
        const double start = omp_get_wtime();
        multiply(1000, 10);
        const double middle = omp_get_wtime();
#pragma omp parallel
        multiply(400, 50);
        const double end = omp_get_wtime();
        if (middle - start < outside) outside = middle - start;
        if (end - middle < inside) inside = end - middle;
    }
    printf("dgemm outside a region: %f\ndgemm inside a region: %f\n", outside, inside);
}
