/* The error handlers of a host such as R, which lie in a library behind ours. */
#include <stdio.h>

void xerbla_(const char *name, const int *position, size_t length) {
    fprintf(stderr, "host %.*s %d\n", (int)length, name, *position);
}

void cblas_xerbla(int position, const char *name, const char *format, ...) {
    fprintf(stderr, "host %s %d format '%s'\n", name, position, format);
}
