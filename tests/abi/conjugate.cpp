// OpenBLAS's fourth transpose, in the standard routines.
#include "workload.hpp"

using Complex = std::complex<double>;
using Array = std::vector<Complex>;

SCENARIO(conj_no_trans_conjugates) {
    const Array a = {{0, 2}, {1, 3}, {-2, 1}, {0, -4}}, conjugated = {{0, -2}, {1, -3}, {-2, -1}, {0, 4}};
    const Array b = {{1, 1}, {2, -1}, {0, 3}, {5, 2}};
    const Complex one = 1;
    for (const auto layout : {CblasRowMajor, CblasColMajor}) {
        const auto results = [&](CBLAS_TRANSPOSE op, const Complex *a) {
            std::vector<Array> c(7, b);
            cblas_zgemm(layout, op, op, 2, 2, 2, &one, a, 2, a, 2, &one, c[0].data(), 2);
            cblas_ztrmm(layout, CblasRight, CblasUpper, op, CblasNonUnit, 2, 2, &one, a, 2, c[1].data(), 2);
            cblas_ztrsm(layout, CblasLeft, CblasLower, op, CblasNonUnit, 2, 2, &one, a, 2, c[2].data(), 2);
            cblas_zgemv(layout, op, 2, 1, &one, a, 2, b.data(), 1, &one, c[3].data(), 1);
            cblas_zgbmv(layout, op, 2, 2, 1, 0, &one, a, 2, b.data(), 1, &one, c[4].data(), 1);
            cblas_ztrsv(layout, CblasUpper, op, CblasNonUnit, 2, a, 2, c[5].data(), 1);
            cblas_ztpmv(layout, CblasLower, op, CblasNonUnit, 2, a, c[6].data(), 1);
            return c;
        };
        REQUIRE(results(CblasConjNoTrans, a.data()) == results(CblasNoTrans, conjugated.data()));
    }
}
