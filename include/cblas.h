/* The standard name of the header, with the names that programs written for other libraries expect. */
#ifndef CBLAS_H
#define CBLAS_H

#include "tileblas.h"

#define CBLAS_ORDER CBLAS_LAYOUT
#define CBLAS_INDEX size_t
#ifndef CBLAS_INT
#define CBLAS_INT int
#endif

#endif
