// A program that leaves errors to the libraries. ctest reads what they print.
#include "bad_calls.hpp"
#include "scenario.hpp"

SCENARIO(bad_calls) {
    dgemm_with_short_lda();
    dtrsm_with_unknown_diag();
    dger_64_with_zero_incy();
    // As from C code that knows nothing of hidden lengths.
    const int position = 2;
    xerbla_("DPOTRF", &position, 123456789);
}
