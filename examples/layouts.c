/* Fills, a change of layout and a packed product:  cc layouts.c $(pkg-config --cflags --libs tileblas) */
#include <stdio.h>
#include <tileblas.h>

int main(void) {
    const tileblas_layout by_rows = {CblasRowMajor, 1, 1, 0}, pairs_of_rows = {CblasRowMajor, 2, 1, 0};
    double a[4 * 3], interleaved[4 * 3], b[3 * 2], c[4 * 2];

    tileblas_dfill_sequential(4, 3, 1.0, 1.0, a, &by_rows);
    tileblas_drelayout(4, 3, a, &by_rows, interleaved, &pairs_of_rows);
    for (int n = 0; n < 12; n++) printf("%g%c", interleaved[n], n < 11 ? ' ' : '\n');

    tileblas_packed *packed = tileblas_dpack(CblasRowMajor, CblasLeft, CblasNoTrans, 4, 3, a, 3);
    if (!packed) return 1;
    for (int round = 1; round <= 2; round++) {
        tileblas_dfill_diagonal(3, 2, round, 0.0, b, &by_rows);
        tileblas_dgemm_packed(CblasRowMajor, CblasNoTrans, 4, 2, 3, 1.0, packed, b, 2, 0.0, c, 2);
        printf("%g %g\n", c[6], c[7]);
    }
    tileblas_packed_free(packed);
    return 0;
}
