/* tileblas: the CBLAS interface, with 32-bit integers and, under names that end in _64, with 64-bit ones.
 * Complex numbers are pairs of real ones, and complex scalars are passed by address. */

#ifndef TILEBLAS_H
#define TILEBLAS_H

/* cbindgen wrote this file. Change the Rust in capi/src, and run `make header`. */

#include <stddef.h>
#include <stdint.h>

// Which way a matrix's neighbours in memory lie.
typedef enum CBLAS_LAYOUT {
  CblasRowMajor = 101,
  CblasColMajor = 102,
} CBLAS_LAYOUT;

// What op(A) stands for.
typedef enum CBLAS_TRANSPOSE {
  CblasNoTrans = 111,
  CblasTrans = 112,
  CblasConjTrans = 113,
  // Conjugates without transposing, as in OpenBLAS.
  CblasConjNoTrans = 114,
} CBLAS_TRANSPOSE;

// The side from which A multiplies.
typedef enum CBLAS_SIDE {
  CblasLeft = 141,
  CblasRight = 142,
} CBLAS_SIDE;

// The triangle that is stored.
typedef enum CBLAS_UPLO {
  CblasUpper = 121,
  CblasLower = 122,
} CBLAS_UPLO;

// Whether a triangular matrix's diagonal is all ones, and never read.
typedef enum CBLAS_DIAG {
  CblasNonUnit = 131,
  CblasUnit = 132,
} CBLAS_DIAG;

// Where Level 3 calls on host memory run, as with the variable TILEBLAS_DEVICE.
typedef enum tileblas_device {
  TILEBLAS_DEVICE_AUTO = 0,
  TILEBLAS_DEVICE_CPU = 1,
  TILEBLAS_DEVICE_GPU = 2,
} tileblas_device;

// A copy of a matrix in the form that the kernels read. Any number of threads may multiply by it at once.
typedef struct tileblas_packed tileblas_packed;

// Where a matrix's elements lie: in blocks, which follow each other in the order that their elements do.
//
// Blocks of 1 x 1 give the plain orders. Row-major blocks of n x 1 interleave n rows, column-major ones of 1 x n
// interleave n columns, and any others are block-linear.
typedef struct tileblas_layout {
  enum CBLAS_LAYOUT order;
  int block_rows;
  int block_cols;
  // Elements from one column of blocks (row, if row-major) to the next, or 0 for the least.
  int64_t ld;
} tileblas_layout;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// gemm on groups. a, b and c have an address for each matrix, and the other lists an entry for each group
void cblas_sgemm_batch(enum CBLAS_LAYOUT layout, const enum CBLAS_TRANSPOSE *transa, const enum CBLAS_TRANSPOSE *transb, const int *m, const int *n, const int *k, const float *alpha, const float **a, const int *lda, const float **b, const int *ldb, const float *beta, float **c, const int *ldc, int group_count, const int *group_size);

void cblas_sgemm_batch_64(enum CBLAS_LAYOUT layout, const enum CBLAS_TRANSPOSE *transa, const enum CBLAS_TRANSPOSE *transb, const int64_t *m, const int64_t *n, const int64_t *k, const float *alpha, const float **a, const int64_t *lda, const float **b, const int64_t *ldb, const float *beta, float **c, const int64_t *ldc, int64_t group_count, const int64_t *group_size);

// gemm on groups. a, b and c have an address for each matrix, and the other lists an entry for each group
void cblas_dgemm_batch(enum CBLAS_LAYOUT layout, const enum CBLAS_TRANSPOSE *transa, const enum CBLAS_TRANSPOSE *transb, const int *m, const int *n, const int *k, const double *alpha, const double **a, const int *lda, const double **b, const int *ldb, const double *beta, double **c, const int *ldc, int group_count, const int *group_size);

void cblas_dgemm_batch_64(enum CBLAS_LAYOUT layout, const enum CBLAS_TRANSPOSE *transa, const enum CBLAS_TRANSPOSE *transb, const int64_t *m, const int64_t *n, const int64_t *k, const double *alpha, const double **a, const int64_t *lda, const double **b, const int64_t *ldb, const double *beta, double **c, const int64_t *ldc, int64_t group_count, const int64_t *group_size);

// gemm on groups. a, b and c have an address for each matrix, and the other lists an entry for each group
void cblas_cgemm_batch(enum CBLAS_LAYOUT layout, const enum CBLAS_TRANSPOSE *transa, const enum CBLAS_TRANSPOSE *transb, const int *m, const int *n, const int *k, const void *alpha, const void **a, const int *lda, const void **b, const int *ldb, const void *beta, void **c, const int *ldc, int group_count, const int *group_size);

void cblas_cgemm_batch_64(enum CBLAS_LAYOUT layout, const enum CBLAS_TRANSPOSE *transa, const enum CBLAS_TRANSPOSE *transb, const int64_t *m, const int64_t *n, const int64_t *k, const void *alpha, const void **a, const int64_t *lda, const void **b, const int64_t *ldb, const void *beta, void **c, const int64_t *ldc, int64_t group_count, const int64_t *group_size);

// gemm on groups. a, b and c have an address for each matrix, and the other lists an entry for each group
void cblas_zgemm_batch(enum CBLAS_LAYOUT layout, const enum CBLAS_TRANSPOSE *transa, const enum CBLAS_TRANSPOSE *transb, const int *m, const int *n, const int *k, const void *alpha, const void **a, const int *lda, const void **b, const int *ldb, const void *beta, void **c, const int *ldc, int group_count, const int *group_size);

void cblas_zgemm_batch_64(enum CBLAS_LAYOUT layout, const enum CBLAS_TRANSPOSE *transa, const enum CBLAS_TRANSPOSE *transb, const int64_t *m, const int64_t *n, const int64_t *k, const void *alpha, const void **a, const int64_t *lda, const void **b, const int64_t *ldb, const void *beta, void **c, const int64_t *ldc, int64_t group_count, const int64_t *group_size);

// gemm on batch_size sets of matrices, each a stride after the one before
void cblas_sgemm_batch_strided(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha, const float *a, int lda, int stridea, const float *b, int ldb, int strideb, float beta, float *c, int ldc, int stridec, int batch_size);

void cblas_sgemm_batch_strided_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t m, int64_t n, int64_t k, float alpha, const float *a, int64_t lda, int64_t stridea, const float *b, int64_t ldb, int64_t strideb, float beta, float *c, int64_t ldc, int64_t stridec, int64_t batch_size);

// Queues cblas_sgemm_batch_strided on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sgemm_batch_strided(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha, const float *a, int lda, int stridea, const float *b, int ldb, int strideb, float beta, float *c, int ldc, int stridec, int batch_size);

// gemm on batch_size sets of matrices, each a stride after the one before
void cblas_dgemm_batch_strided(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, double alpha, const double *a, int lda, int stridea, const double *b, int ldb, int strideb, double beta, double *c, int ldc, int stridec, int batch_size);

void cblas_dgemm_batch_strided_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t m, int64_t n, int64_t k, double alpha, const double *a, int64_t lda, int64_t stridea, const double *b, int64_t ldb, int64_t strideb, double beta, double *c, int64_t ldc, int64_t stridec, int64_t batch_size);

// Queues cblas_dgemm_batch_strided on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dgemm_batch_strided(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, double alpha, const double *a, int lda, int stridea, const double *b, int ldb, int strideb, double beta, double *c, int ldc, int stridec, int batch_size);

// gemm on batch_size sets of matrices, each a stride after the one before
void cblas_cgemm_batch_strided(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, const void *alpha, const void *a, int lda, int stridea, const void *b, int ldb, int strideb, const void *beta, void *c, int ldc, int stridec, int batch_size);

void cblas_cgemm_batch_strided_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t m, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, int64_t stridea, const void *b, int64_t ldb, int64_t strideb, const void *beta, void *c, int64_t ldc, int64_t stridec, int64_t batch_size);

// Queues cblas_cgemm_batch_strided on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cgemm_batch_strided(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, const void *alpha, const void *a, int lda, int stridea, const void *b, int ldb, int strideb, const void *beta, void *c, int ldc, int stridec, int batch_size);

// gemm on batch_size sets of matrices, each a stride after the one before
void cblas_zgemm_batch_strided(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, const void *alpha, const void *a, int lda, int stridea, const void *b, int ldb, int strideb, const void *beta, void *c, int ldc, int stridec, int batch_size);

void cblas_zgemm_batch_strided_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t m, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, int64_t stridea, const void *b, int64_t ldb, int64_t strideb, const void *beta, void *c, int64_t ldc, int64_t stridec, int64_t batch_size);

// Queues cblas_zgemm_batch_strided on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zgemm_batch_strided(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, const void *alpha, const void *a, int lda, int stridea, const void *b, int ldb, int strideb, const void *beta, void *c, int ldc, int stridec, int batch_size);

// trsm on batch_size pairs of matrices, each a stride after the one before
void cblas_strsm_batch_strided(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, float alpha, const float *a, int lda, int stridea, float *b, int ldb, int strideb, int batch_size);

void cblas_strsm_batch_strided_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int64_t m, int64_t n, float alpha, const float *a, int64_t lda, int64_t stridea, float *b, int64_t ldb, int64_t strideb, int64_t batch_size);

// Queues cblas_strsm_batch_strided on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_strsm_batch_strided(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, float alpha, const float *a, int lda, int stridea, float *b, int ldb, int strideb, int batch_size);

// trsm on batch_size pairs of matrices, each a stride after the one before
void cblas_dtrsm_batch_strided(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, double alpha, const double *a, int lda, int stridea, double *b, int ldb, int strideb, int batch_size);

void cblas_dtrsm_batch_strided_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int64_t m, int64_t n, double alpha, const double *a, int64_t lda, int64_t stridea, double *b, int64_t ldb, int64_t strideb, int64_t batch_size);

// Queues cblas_dtrsm_batch_strided on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dtrsm_batch_strided(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, double alpha, const double *a, int lda, int stridea, double *b, int ldb, int strideb, int batch_size);

// trsm on batch_size pairs of matrices, each a stride after the one before
void cblas_ctrsm_batch_strided(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, const void *alpha, const void *a, int lda, int stridea, void *b, int ldb, int strideb, int batch_size);

void cblas_ctrsm_batch_strided_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda, int64_t stridea, void *b, int64_t ldb, int64_t strideb, int64_t batch_size);

// Queues cblas_ctrsm_batch_strided on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ctrsm_batch_strided(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, const void *alpha, const void *a, int lda, int stridea, void *b, int ldb, int strideb, int batch_size);

// trsm on batch_size pairs of matrices, each a stride after the one before
void cblas_ztrsm_batch_strided(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, const void *alpha, const void *a, int lda, int stridea, void *b, int ldb, int strideb, int batch_size);

void cblas_ztrsm_batch_strided_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda, int64_t stridea, void *b, int64_t ldb, int64_t strideb, int64_t batch_size);

// Queues cblas_ztrsm_batch_strided on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ztrsm_batch_strided(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, const void *alpha, const void *a, int lda, int stridea, void *b, int ldb, int strideb, int batch_size);

// The library's version, such as "1.2.3".
const char *tileblas_version(void);

// The most threads that a call from this thread may use.
int tileblas_get_num_threads(void);

// Limits the threads of every call. A limit below 1 goes back to the environment's.
void tileblas_set_num_threads(int limit);

// Limits the threads of this thread's calls, or below 1 removes that limit. Returns the last one, or 0.
int tileblas_set_num_threads_local(int limit);

// The tileblas_device in force.
int tileblas_get_device(void);

// Sets the tileblas_device of later calls, and returns 0. Any other number changes nothing, and returns -1.
int tileblas_set_device(int device);

// Writes lines of "name: value" as snprintf would, on the kernels, the threads, the GPU and the settings.
//
// This starts NVIDIA's driver.
size_t tileblas_info(char *text, size_t size);

// B = alpha op(A), where A has so many rows and columns
void cblas_somatcopy(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int rows, int cols, float alpha, const float *a, int lda, float *b, int ldb);

void cblas_somatcopy_64(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int64_t rows, int64_t cols, float alpha, const float *a, int64_t lda, float *b, int64_t ldb);

// B = alpha op(A), where A has so many rows and columns
void cblas_domatcopy(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int rows, int cols, double alpha, const double *a, int lda, double *b, int ldb);

void cblas_domatcopy_64(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int64_t rows, int64_t cols, double alpha, const double *a, int64_t lda, double *b, int64_t ldb);

// B = alpha op(A), where A has so many rows and columns
void cblas_comatcopy(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int rows, int cols, const void *alpha, const void *a, int lda, void *b, int ldb);

void cblas_comatcopy_64(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int64_t rows, int64_t cols, const void *alpha, const void *a, int64_t lda, void *b, int64_t ldb);

// B = alpha op(A), where A has so many rows and columns
void cblas_zomatcopy(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int rows, int cols, const void *alpha, const void *a, int lda, void *b, int ldb);

void cblas_zomatcopy_64(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int64_t rows, int64_t cols, const void *alpha, const void *a, int64_t lda, void *b, int64_t ldb);

// A = alpha op(A), whose leading dimension changes from lda to ldb
void cblas_simatcopy(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int rows, int cols, float alpha, float *a, int lda, int ldb);

void cblas_simatcopy_64(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int64_t rows, int64_t cols, float alpha, float *a, int64_t lda, int64_t ldb);

// A = alpha op(A), whose leading dimension changes from lda to ldb
void cblas_dimatcopy(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int rows, int cols, double alpha, double *a, int lda, int ldb);

void cblas_dimatcopy_64(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int64_t rows, int64_t cols, double alpha, double *a, int64_t lda, int64_t ldb);

// A = alpha op(A), whose leading dimension changes from lda to ldb
void cblas_cimatcopy(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int rows, int cols, const void *alpha, void *a, int lda, int ldb);

void cblas_cimatcopy_64(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int64_t rows, int64_t cols, const void *alpha, void *a, int64_t lda, int64_t ldb);

// A = alpha op(A), whose leading dimension changes from lda to ldb
void cblas_zimatcopy(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int rows, int cols, const void *alpha, void *a, int lda, int ldb);

void cblas_zimatcopy_64(enum CBLAS_LAYOUT order, enum CBLAS_TRANSPOSE trans, int64_t rows, int64_t cols, const void *alpha, void *a, int64_t lda, int64_t ldb);

// C = alpha A + beta C. The cblas_ name is the same, unless the program was built on another signature
void tileblas_sgeadd(enum CBLAS_LAYOUT layout, int rows, int cols, float alpha, const float *a, int lda, float beta, float *c, int ldc);

void cblas_sgeadd_64(enum CBLAS_LAYOUT layout, int64_t rows, int64_t cols, float alpha, const float *a, int64_t lda, float beta, float *c, int64_t ldc);

// C = alpha A + beta C. The cblas_ name is the same, unless the program was built on another signature
void tileblas_dgeadd(enum CBLAS_LAYOUT layout, int rows, int cols, double alpha, const double *a, int lda, double beta, double *c, int ldc);

void cblas_dgeadd_64(enum CBLAS_LAYOUT layout, int64_t rows, int64_t cols, double alpha, const double *a, int64_t lda, double beta, double *c, int64_t ldc);

// C = alpha A + beta C. The cblas_ name is the same, unless the program was built on another signature
void tileblas_cgeadd(enum CBLAS_LAYOUT layout, int rows, int cols, const void *alpha, const void *a, int lda, const void *beta, void *c, int ldc);

void cblas_cgeadd_64(enum CBLAS_LAYOUT layout, int64_t rows, int64_t cols, const void *alpha, const void *a, int64_t lda, const void *beta, void *c, int64_t ldc);

// C = alpha A + beta C. The cblas_ name is the same, unless the program was built on another signature
void tileblas_zgeadd(enum CBLAS_LAYOUT layout, int rows, int cols, const void *alpha, const void *a, int lda, const void *beta, void *c, int ldc);

void cblas_zgeadd_64(enum CBLAS_LAYOUT layout, int64_t rows, int64_t cols, const void *alpha, const void *a, int64_t lda, const void *beta, void *c, int64_t ldc);

extern void cblas_sgeadd(enum CBLAS_LAYOUT layout, int rows, int cols, float alpha, const float *a, int lda, float beta, float *c, int ldc);

extern void cblas_dgeadd(enum CBLAS_LAYOUT layout, int rows, int cols, double alpha, const double *a, int lda, double beta, double *c, int ldc);

extern void cblas_cgeadd(enum CBLAS_LAYOUT layout, int rows, int cols, const void *alpha, const void *a, int lda, const void *beta, void *c, int ldc);

extern void cblas_zgeadd(enum CBLAS_LAYOUT layout, int rows, int cols, const void *alpha, const void *a, int lda, const void *beta, void *c, int ldc);

// The elements to allocate for a matrix, padding included, or -1 if there is no such layout.
int64_t tileblas_layout_capacity(int rows, int cols, const struct tileblas_layout *layout);

// Where element (i, j) of a matrix lies, or -1 if there is no such layout or element.
int64_t tileblas_layout_offset(int rows, int cols, const struct tileblas_layout *layout, int i, int j);

// Every element of A = value
void tileblas_sfill(int rows, int cols, float value, float *a, const struct tileblas_layout *layout);

// Queues tileblas_sfill on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sfill(void *stream, int rows, int cols, float value, float *a, const struct tileblas_layout *layout);

// Every element of A = value
void tileblas_dfill(int rows, int cols, double value, double *a, const struct tileblas_layout *layout);

// Queues tileblas_dfill on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dfill(void *stream, int rows, int cols, double value, double *a, const struct tileblas_layout *layout);

// Every element of A = value
void tileblas_cfill(int rows, int cols, const void *value, void *a, const struct tileblas_layout *layout);

// Queues tileblas_cfill on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cfill(void *stream, int rows, int cols, const void *value, void *a, const struct tileblas_layout *layout);

// Every element of A = value
void tileblas_zfill(int rows, int cols, const void *value, void *a, const struct tileblas_layout *layout);

// Queues tileblas_zfill on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zfill(void *stream, int rows, int cols, const void *value, void *a, const struct tileblas_layout *layout);

// A = 1 on its diagonal, and 0 elsewhere
void tileblas_sfill_identity(int rows, int cols, float *a, const struct tileblas_layout *layout);

// Queues tileblas_sfill_identity on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sfill_identity(void *stream, int rows, int cols, float *a, const struct tileblas_layout *layout);

// A = 1 on its diagonal, and 0 elsewhere
void tileblas_dfill_identity(int rows, int cols, double *a, const struct tileblas_layout *layout);

// Queues tileblas_dfill_identity on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dfill_identity(void *stream, int rows, int cols, double *a, const struct tileblas_layout *layout);

// A = 1 on its diagonal, and 0 elsewhere
void tileblas_cfill_identity(int rows, int cols, void *a, const struct tileblas_layout *layout);

// Queues tileblas_cfill_identity on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cfill_identity(void *stream, int rows, int cols, void *a, const struct tileblas_layout *layout);

// A = 1 on its diagonal, and 0 elsewhere
void tileblas_zfill_identity(int rows, int cols, void *a, const struct tileblas_layout *layout);

// Queues tileblas_zfill_identity on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zfill_identity(void *stream, int rows, int cols, void *a, const struct tileblas_layout *layout);

// A = value on its diagonal, and other elsewhere
void tileblas_sfill_diagonal(int rows, int cols, float value, float other, float *a, const struct tileblas_layout *layout);

// Queues tileblas_sfill_diagonal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sfill_diagonal(void *stream, int rows, int cols, float value, float other, float *a, const struct tileblas_layout *layout);

// A = value on its diagonal, and other elsewhere
void tileblas_dfill_diagonal(int rows, int cols, double value, double other, double *a, const struct tileblas_layout *layout);

// Queues tileblas_dfill_diagonal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dfill_diagonal(void *stream, int rows, int cols, double value, double other, double *a, const struct tileblas_layout *layout);

// A = value on its diagonal, and other elsewhere
void tileblas_cfill_diagonal(int rows, int cols, const void *value, const void *other, void *a, const struct tileblas_layout *layout);

// Queues tileblas_cfill_diagonal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cfill_diagonal(void *stream, int rows, int cols, const void *value, const void *other, void *a, const struct tileblas_layout *layout);

// A = value on its diagonal, and other elsewhere
void tileblas_zfill_diagonal(int rows, int cols, const void *value, const void *other, void *a, const struct tileblas_layout *layout);

// Queues tileblas_zfill_diagonal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zfill_diagonal(void *stream, int rows, int cols, const void *value, const void *other, void *a, const struct tileblas_layout *layout);

// The diagonal of A = value, and the rest stays
void tileblas_sset_diagonal(int rows, int cols, float value, float *a, const struct tileblas_layout *layout);

// Queues tileblas_sset_diagonal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sset_diagonal(void *stream, int rows, int cols, float value, float *a, const struct tileblas_layout *layout);

// The diagonal of A = value, and the rest stays
void tileblas_dset_diagonal(int rows, int cols, double value, double *a, const struct tileblas_layout *layout);

// Queues tileblas_dset_diagonal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dset_diagonal(void *stream, int rows, int cols, double value, double *a, const struct tileblas_layout *layout);

// The diagonal of A = value, and the rest stays
void tileblas_cset_diagonal(int rows, int cols, const void *value, void *a, const struct tileblas_layout *layout);

// Queues tileblas_cset_diagonal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cset_diagonal(void *stream, int rows, int cols, const void *value, void *a, const struct tileblas_layout *layout);

// The diagonal of A = value, and the rest stays
void tileblas_zset_diagonal(int rows, int cols, const void *value, void *a, const struct tileblas_layout *layout);

// Queues tileblas_zset_diagonal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zset_diagonal(void *stream, int rows, int cols, const void *value, void *a, const struct tileblas_layout *layout);

// A = value, but for its diagonal, which stays
void tileblas_sset_off_diagonal(int rows, int cols, float value, float *a, const struct tileblas_layout *layout);

// Queues tileblas_sset_off_diagonal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sset_off_diagonal(void *stream, int rows, int cols, float value, float *a, const struct tileblas_layout *layout);

// A = value, but for its diagonal, which stays
void tileblas_dset_off_diagonal(int rows, int cols, double value, double *a, const struct tileblas_layout *layout);

// Queues tileblas_dset_off_diagonal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dset_off_diagonal(void *stream, int rows, int cols, double value, double *a, const struct tileblas_layout *layout);

// A = value, but for its diagonal, which stays
void tileblas_cset_off_diagonal(int rows, int cols, const void *value, void *a, const struct tileblas_layout *layout);

// Queues tileblas_cset_off_diagonal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cset_off_diagonal(void *stream, int rows, int cols, const void *value, void *a, const struct tileblas_layout *layout);

// A = value, but for its diagonal, which stays
void tileblas_zset_off_diagonal(int rows, int cols, const void *value, void *a, const struct tileblas_layout *layout);

// Queues tileblas_zset_off_diagonal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zset_off_diagonal(void *stream, int rows, int cols, const void *value, void *a, const struct tileblas_layout *layout);

// A[i,j] = start + i per_row + j per_col
void tileblas_sfill_linear(int rows, int cols, float start, float per_row, float per_col, float *a, const struct tileblas_layout *layout);

// Queues tileblas_sfill_linear on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sfill_linear(void *stream, int rows, int cols, float start, float per_row, float per_col, float *a, const struct tileblas_layout *layout);

// A[i,j] = start + i per_row + j per_col
void tileblas_dfill_linear(int rows, int cols, double start, double per_row, double per_col, double *a, const struct tileblas_layout *layout);

// Queues tileblas_dfill_linear on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dfill_linear(void *stream, int rows, int cols, double start, double per_row, double per_col, double *a, const struct tileblas_layout *layout);

// A[i,j] = start + i per_row + j per_col
void tileblas_cfill_linear(int rows, int cols, const void *start, const void *per_row, const void *per_col, void *a, const struct tileblas_layout *layout);

// Queues tileblas_cfill_linear on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cfill_linear(void *stream, int rows, int cols, const void *start, const void *per_row, const void *per_col, void *a, const struct tileblas_layout *layout);

// A[i,j] = start + i per_row + j per_col
void tileblas_zfill_linear(int rows, int cols, const void *start, const void *per_row, const void *per_col, void *a, const struct tileblas_layout *layout);

// Queues tileblas_zfill_linear on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zfill_linear(void *stream, int rows, int cols, const void *start, const void *per_row, const void *per_col, void *a, const struct tileblas_layout *layout);

// A[i,j] = start + (i cols + j) step
void tileblas_sfill_sequential(int rows, int cols, float start, float step, float *a, const struct tileblas_layout *layout);

// Queues tileblas_sfill_sequential on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sfill_sequential(void *stream, int rows, int cols, float start, float step, float *a, const struct tileblas_layout *layout);

// A[i,j] = start + (i cols + j) step
void tileblas_dfill_sequential(int rows, int cols, double start, double step, double *a, const struct tileblas_layout *layout);

// Queues tileblas_dfill_sequential on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dfill_sequential(void *stream, int rows, int cols, double start, double step, double *a, const struct tileblas_layout *layout);

// A[i,j] = start + (i cols + j) step
void tileblas_cfill_sequential(int rows, int cols, const void *start, const void *step, void *a, const struct tileblas_layout *layout);

// Queues tileblas_cfill_sequential on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cfill_sequential(void *stream, int rows, int cols, const void *start, const void *step, void *a, const struct tileblas_layout *layout);

// A[i,j] = start + (i cols + j) step
void tileblas_zfill_sequential(int rows, int cols, const void *start, const void *step, void *a, const struct tileblas_layout *layout);

// Queues tileblas_zfill_sequential on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zfill_sequential(void *stream, int rows, int cols, const void *start, const void *step, void *a, const struct tileblas_layout *layout);

// Draws each part of A from [low, high), rounded down to fraction_bits binary places unless that is negative
void tileblas_sfill_uniform(int rows, int cols, double low, double high, uint64_t seed, int fraction_bits, float *a, const struct tileblas_layout *layout);

// Queues tileblas_sfill_uniform on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sfill_uniform(void *stream, int rows, int cols, double low, double high, uint64_t seed, int fraction_bits, float *a, const struct tileblas_layout *layout);

// Draws each part of A from [low, high), rounded down to fraction_bits binary places unless that is negative
void tileblas_dfill_uniform(int rows, int cols, double low, double high, uint64_t seed, int fraction_bits, double *a, const struct tileblas_layout *layout);

// Queues tileblas_dfill_uniform on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dfill_uniform(void *stream, int rows, int cols, double low, double high, uint64_t seed, int fraction_bits, double *a, const struct tileblas_layout *layout);

// Draws each part of A from [low, high), rounded down to fraction_bits binary places unless that is negative
void tileblas_cfill_uniform(int rows, int cols, double low, double high, uint64_t seed, int fraction_bits, void *a, const struct tileblas_layout *layout);

// Queues tileblas_cfill_uniform on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cfill_uniform(void *stream, int rows, int cols, double low, double high, uint64_t seed, int fraction_bits, void *a, const struct tileblas_layout *layout);

// Draws each part of A from [low, high), rounded down to fraction_bits binary places unless that is negative
void tileblas_zfill_uniform(int rows, int cols, double low, double high, uint64_t seed, int fraction_bits, void *a, const struct tileblas_layout *layout);

// Queues tileblas_zfill_uniform on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zfill_uniform(void *stream, int rows, int cols, double low, double high, uint64_t seed, int fraction_bits, void *a, const struct tileblas_layout *layout);

// Draws each part of A from a normal distribution, rounded to fraction_bits binary places unless that is negative
void tileblas_sfill_gaussian(int rows, int cols, double mean, double deviation, uint64_t seed, int fraction_bits, float *a, const struct tileblas_layout *layout);

// Queues tileblas_sfill_gaussian on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sfill_gaussian(void *stream, int rows, int cols, double mean, double deviation, uint64_t seed, int fraction_bits, float *a, const struct tileblas_layout *layout);

// Draws each part of A from a normal distribution, rounded to fraction_bits binary places unless that is negative
void tileblas_dfill_gaussian(int rows, int cols, double mean, double deviation, uint64_t seed, int fraction_bits, double *a, const struct tileblas_layout *layout);

// Queues tileblas_dfill_gaussian on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dfill_gaussian(void *stream, int rows, int cols, double mean, double deviation, uint64_t seed, int fraction_bits, double *a, const struct tileblas_layout *layout);

// Draws each part of A from a normal distribution, rounded to fraction_bits binary places unless that is negative
void tileblas_cfill_gaussian(int rows, int cols, double mean, double deviation, uint64_t seed, int fraction_bits, void *a, const struct tileblas_layout *layout);

// Queues tileblas_cfill_gaussian on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cfill_gaussian(void *stream, int rows, int cols, double mean, double deviation, uint64_t seed, int fraction_bits, void *a, const struct tileblas_layout *layout);

// Draws each part of A from a normal distribution, rounded to fraction_bits binary places unless that is negative
void tileblas_zfill_gaussian(int rows, int cols, double mean, double deviation, uint64_t seed, int fraction_bits, void *a, const struct tileblas_layout *layout);

// Queues tileblas_zfill_gaussian on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zfill_gaussian(void *stream, int rows, int cols, double mean, double deviation, uint64_t seed, int fraction_bits, void *a, const struct tileblas_layout *layout);

// The diagonal of A = x, and the rest stays. incx is at least 1
void tileblas_scopy_diagonal_in(int rows, int cols, const float *x, int incx, float *a, const struct tileblas_layout *layout);

// Queues tileblas_scopy_diagonal_in on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_scopy_diagonal_in(void *stream, int rows, int cols, const float *x, int incx, float *a, const struct tileblas_layout *layout);

// The diagonal of A = x, and the rest stays. incx is at least 1
void tileblas_dcopy_diagonal_in(int rows, int cols, const double *x, int incx, double *a, const struct tileblas_layout *layout);

// Queues tileblas_dcopy_diagonal_in on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dcopy_diagonal_in(void *stream, int rows, int cols, const double *x, int incx, double *a, const struct tileblas_layout *layout);

// The diagonal of A = x, and the rest stays. incx is at least 1
void tileblas_ccopy_diagonal_in(int rows, int cols, const void *x, int incx, void *a, const struct tileblas_layout *layout);

// Queues tileblas_ccopy_diagonal_in on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ccopy_diagonal_in(void *stream, int rows, int cols, const void *x, int incx, void *a, const struct tileblas_layout *layout);

// The diagonal of A = x, and the rest stays. incx is at least 1
void tileblas_zcopy_diagonal_in(int rows, int cols, const void *x, int incx, void *a, const struct tileblas_layout *layout);

// Queues tileblas_zcopy_diagonal_in on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zcopy_diagonal_in(void *stream, int rows, int cols, const void *x, int incx, void *a, const struct tileblas_layout *layout);

// x = the diagonal of A. incx is at least 1
void tileblas_scopy_diagonal_out(int rows, int cols, const float *a, const struct tileblas_layout *layout, float *x, int incx);

// Queues tileblas_scopy_diagonal_out on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_scopy_diagonal_out(void *stream, int rows, int cols, const float *a, const struct tileblas_layout *layout, float *x, int incx);

// x = the diagonal of A. incx is at least 1
void tileblas_dcopy_diagonal_out(int rows, int cols, const double *a, const struct tileblas_layout *layout, double *x, int incx);

// Queues tileblas_dcopy_diagonal_out on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dcopy_diagonal_out(void *stream, int rows, int cols, const double *a, const struct tileblas_layout *layout, double *x, int incx);

// x = the diagonal of A. incx is at least 1
void tileblas_ccopy_diagonal_out(int rows, int cols, const void *a, const struct tileblas_layout *layout, void *x, int incx);

// Queues tileblas_ccopy_diagonal_out on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ccopy_diagonal_out(void *stream, int rows, int cols, const void *a, const struct tileblas_layout *layout, void *x, int incx);

// x = the diagonal of A. incx is at least 1
void tileblas_zcopy_diagonal_out(int rows, int cols, const void *a, const struct tileblas_layout *layout, void *x, int incx);

// Queues tileblas_zcopy_diagonal_out on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zcopy_diagonal_out(void *stream, int rows, int cols, const void *a, const struct tileblas_layout *layout, void *x, int incx);

// B = A, bit for bit, where each has a layout of its own. They must share no element
void tileblas_srelayout(int rows, int cols, const float *a, const struct tileblas_layout *from, float *b, const struct tileblas_layout *to);

// Queues tileblas_srelayout on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_srelayout(void *stream, int rows, int cols, const float *a, const struct tileblas_layout *from, float *b, const struct tileblas_layout *to);

// B = A, bit for bit, where each has a layout of its own. They must share no element
void tileblas_drelayout(int rows, int cols, const double *a, const struct tileblas_layout *from, double *b, const struct tileblas_layout *to);

// Queues tileblas_drelayout on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_drelayout(void *stream, int rows, int cols, const double *a, const struct tileblas_layout *from, double *b, const struct tileblas_layout *to);

// B = A, bit for bit, where each has a layout of its own. They must share no element
void tileblas_crelayout(int rows, int cols, const void *a, const struct tileblas_layout *from, void *b, const struct tileblas_layout *to);

// Queues tileblas_crelayout on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_crelayout(void *stream, int rows, int cols, const void *a, const struct tileblas_layout *from, void *b, const struct tileblas_layout *to);

// B = A, bit for bit, where each has a layout of its own. They must share no element
void tileblas_zrelayout(int rows, int cols, const void *a, const struct tileblas_layout *from, void *b, const struct tileblas_layout *to);

// Queues tileblas_zrelayout on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zrelayout(void *stream, int rows, int cols, const void *a, const struct tileblas_layout *from, void *b, const struct tileblas_layout *to);

// y = alpha x + y
void cblas_saxpy(int n, float alpha, const float *x, int incx, float *y, int incy);

void cblas_saxpy_64(int64_t n, float alpha, const float *x, int64_t incx, float *y, int64_t incy);

// Queues cblas_saxpy on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_saxpy(void *stream, int n, float alpha, const float *x, int incx, float *y, int incy);

// y = alpha x + y
void cblas_daxpy(int n, double alpha, const double *x, int incx, double *y, int incy);

void cblas_daxpy_64(int64_t n, double alpha, const double *x, int64_t incx, double *y, int64_t incy);

// Queues cblas_daxpy on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_daxpy(void *stream, int n, double alpha, const double *x, int incx, double *y, int incy);

// y = alpha x + y
void cblas_caxpy(int n, const void *alpha, const void *x, int incx, void *y, int incy);

void cblas_caxpy_64(int64_t n, const void *alpha, const void *x, int64_t incx, void *y, int64_t incy);

// Queues cblas_caxpy on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_caxpy(void *stream, int n, const void *alpha, const void *x, int incx, void *y, int incy);

// y = alpha x + y
void cblas_zaxpy(int n, const void *alpha, const void *x, int incx, void *y, int incy);

void cblas_zaxpy_64(int64_t n, const void *alpha, const void *x, int64_t incx, void *y, int64_t incy);

// Queues cblas_zaxpy on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zaxpy(void *stream, int n, const void *alpha, const void *x, int incx, void *y, int incy);

// y = alpha x + beta y
void cblas_saxpby(int n, float alpha, const float *x, int incx, float beta, float *y, int incy);

void cblas_saxpby_64(int64_t n, float alpha, const float *x, int64_t incx, float beta, float *y, int64_t incy);

// y = alpha x + beta y
void cblas_daxpby(int n, double alpha, const double *x, int incx, double beta, double *y, int incy);

void cblas_daxpby_64(int64_t n, double alpha, const double *x, int64_t incx, double beta, double *y, int64_t incy);

// y = alpha x + beta y
void cblas_caxpby(int n, const void *alpha, const void *x, int incx, const void *beta, void *y, int incy);

void cblas_caxpby_64(int64_t n, const void *alpha, const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

// y = alpha x + beta y
void cblas_zaxpby(int n, const void *alpha, const void *x, int incx, const void *beta, void *y, int incy);

void cblas_zaxpby_64(int64_t n, const void *alpha, const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

// x = alpha x
void cblas_sscal(int n, float alpha, float *x, int incx);

void cblas_sscal_64(int64_t n, float alpha, float *x, int64_t incx);

// Queues cblas_sscal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sscal(void *stream, int n, float alpha, float *x, int incx);

// x = alpha x
void cblas_dscal(int n, double alpha, double *x, int incx);

void cblas_dscal_64(int64_t n, double alpha, double *x, int64_t incx);

// Queues cblas_dscal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dscal(void *stream, int n, double alpha, double *x, int incx);

// x = alpha x
void cblas_cscal(int n, const void *alpha, void *x, int incx);

void cblas_cscal_64(int64_t n, const void *alpha, void *x, int64_t incx);

// Queues cblas_cscal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cscal(void *stream, int n, const void *alpha, void *x, int incx);

// x = alpha x
void cblas_zscal(int n, const void *alpha, void *x, int incx);

void cblas_zscal_64(int64_t n, const void *alpha, void *x, int64_t incx);

// Queues cblas_zscal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zscal(void *stream, int n, const void *alpha, void *x, int incx);

// x = alpha x, for a real alpha
void cblas_csscal(int n, float alpha, void *x, int incx);

void cblas_csscal_64(int64_t n, float alpha, void *x, int64_t incx);

// Queues cblas_csscal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_csscal(void *stream, int n, float alpha, void *x, int incx);

// x = alpha x, for a real alpha
void cblas_zdscal(int n, double alpha, void *x, int incx);

void cblas_zdscal_64(int64_t n, double alpha, void *x, int64_t incx);

// Queues cblas_zdscal on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zdscal(void *stream, int n, double alpha, void *x, int incx);

// y = x
void cblas_scopy(int n, const float *x, int incx, float *y, int incy);

void cblas_scopy_64(int64_t n, const float *x, int64_t incx, float *y, int64_t incy);

// Queues cblas_scopy on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_scopy(void *stream, int n, const float *x, int incx, float *y, int incy);

// y = x
void cblas_dcopy(int n, const double *x, int incx, double *y, int incy);

void cblas_dcopy_64(int64_t n, const double *x, int64_t incx, double *y, int64_t incy);

// Queues cblas_dcopy on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dcopy(void *stream, int n, const double *x, int incx, double *y, int incy);

// y = x
void cblas_ccopy(int n, const void *x, int incx, void *y, int incy);

void cblas_ccopy_64(int64_t n, const void *x, int64_t incx, void *y, int64_t incy);

// Queues cblas_ccopy on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ccopy(void *stream, int n, const void *x, int incx, void *y, int incy);

// y = x
void cblas_zcopy(int n, const void *x, int incx, void *y, int incy);

void cblas_zcopy_64(int64_t n, const void *x, int64_t incx, void *y, int64_t incy);

// Queues cblas_zcopy on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zcopy(void *stream, int n, const void *x, int incx, void *y, int incy);

// Exchanges x and y
void cblas_sswap(int n, float *x, int incx, float *y, int incy);

void cblas_sswap_64(int64_t n, float *x, int64_t incx, float *y, int64_t incy);

// Queues cblas_sswap on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sswap(void *stream, int n, float *x, int incx, float *y, int incy);

// Exchanges x and y
void cblas_dswap(int n, double *x, int incx, double *y, int incy);

void cblas_dswap_64(int64_t n, double *x, int64_t incx, double *y, int64_t incy);

// Queues cblas_dswap on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dswap(void *stream, int n, double *x, int incx, double *y, int incy);

// Exchanges x and y
void cblas_cswap(int n, void *x, int incx, void *y, int incy);

void cblas_cswap_64(int64_t n, void *x, int64_t incx, void *y, int64_t incy);

// Queues cblas_cswap on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cswap(void *stream, int n, void *x, int incx, void *y, int incy);

// Exchanges x and y
void cblas_zswap(int n, void *x, int incx, void *y, int incy);

void cblas_zswap_64(int64_t n, void *x, int64_t incx, void *y, int64_t incy);

// Queues cblas_zswap on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zswap(void *stream, int n, void *x, int incx, void *y, int incy);

// x^T y
float cblas_sdot(int n, const float *x, int incx, const float *y, int incy);

float cblas_sdot_64(int64_t n, const float *x, int64_t incx, const float *y, int64_t incy);

// Queues cblas_sdot on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sdot(void *stream, int n, const float *x, int incx, const float *y, int incy, float *result);

// x^T y
double cblas_ddot(int n, const double *x, int incx, const double *y, int incy);

double cblas_ddot_64(int64_t n, const double *x, int64_t incx, const double *y, int64_t incy);

// Queues cblas_ddot on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ddot(void *stream, int n, const double *x, int incx, const double *y, int incy, double *result);

// result = x^T y
void cblas_cdotu_sub(int n, const void *x, int incx, const void *y, int incy, void *result);

void cblas_cdotu_sub_64(int64_t n, const void *x, int64_t incx, const void *y, int64_t incy, void *result);

// Queues cblas_cdotu on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cdotu(void *stream, int n, const void *x, int incx, const void *y, int incy, void *result);

// result = x^T y
void cblas_zdotu_sub(int n, const void *x, int incx, const void *y, int incy, void *result);

void cblas_zdotu_sub_64(int64_t n, const void *x, int64_t incx, const void *y, int64_t incy, void *result);

// Queues cblas_zdotu on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zdotu(void *stream, int n, const void *x, int incx, const void *y, int incy, void *result);

// result = x^H y
void cblas_cdotc_sub(int n, const void *x, int incx, const void *y, int incy, void *result);

void cblas_cdotc_sub_64(int64_t n, const void *x, int64_t incx, const void *y, int64_t incy, void *result);

// Queues cblas_cdotc on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cdotc(void *stream, int n, const void *x, int incx, const void *y, int incy, void *result);

// result = x^H y
void cblas_zdotc_sub(int n, const void *x, int incx, const void *y, int incy, void *result);

void cblas_zdotc_sub_64(int64_t n, const void *x, int64_t incx, const void *y, int64_t incy, void *result);

// Queues cblas_zdotc on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zdotc(void *stream, int n, const void *x, int incx, const void *y, int incy, void *result);

// x^T y, in double precision
double cblas_dsdot(int n, const float *x, int incx, const float *y, int incy);

double cblas_dsdot_64(int64_t n, const float *x, int64_t incx, const float *y, int64_t incy);

// Queues cblas_dsdot on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dsdot(void *stream, int n, const float *x, int incx, const float *y, int incy, double *result);

// alpha + x^T y, in double precision
float cblas_sdsdot(int n, float alpha, const float *x, int incx, const float *y, int incy);

float cblas_sdsdot_64(int64_t n, float alpha, const float *x, int64_t incx, const float *y, int64_t incy);

// Queues cblas_sdsdot on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sdsdot(void *stream, int n, float alpha, const float *x, int incx, const float *y, int incy, float *result);

// The Euclidean norm of x
float cblas_snrm2(int n, const float *x, int incx);

float cblas_snrm2_64(int64_t n, const float *x, int64_t incx);

// Queues cblas_snrm2 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_snrm2(void *stream, int n, const float *x, int incx, float *result);

// The Euclidean norm of x
double cblas_dnrm2(int n, const double *x, int incx);

double cblas_dnrm2_64(int64_t n, const double *x, int64_t incx);

// Queues cblas_dnrm2 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dnrm2(void *stream, int n, const double *x, int incx, double *result);

// The Euclidean norm of x
float cblas_scnrm2(int n, const void *x, int incx);

float cblas_scnrm2_64(int64_t n, const void *x, int64_t incx);

// Queues cblas_scnrm2 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_scnrm2(void *stream, int n, const void *x, int incx, float *result);

// The Euclidean norm of x
double cblas_dznrm2(int n, const void *x, int incx);

double cblas_dznrm2_64(int64_t n, const void *x, int64_t incx);

// Queues cblas_dznrm2 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dznrm2(void *stream, int n, const void *x, int incx, double *result);

// The sum of |re| + |im| over x
float cblas_sasum(int n, const float *x, int incx);

float cblas_sasum_64(int64_t n, const float *x, int64_t incx);

// Queues cblas_sasum on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sasum(void *stream, int n, const float *x, int incx, float *result);

// The sum of |re| + |im| over x
double cblas_dasum(int n, const double *x, int incx);

double cblas_dasum_64(int64_t n, const double *x, int64_t incx);

// Queues cblas_dasum on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dasum(void *stream, int n, const double *x, int incx, double *result);

// The sum of |re| + |im| over x
float cblas_scasum(int n, const void *x, int incx);

float cblas_scasum_64(int64_t n, const void *x, int64_t incx);

// Queues cblas_scasum on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_scasum(void *stream, int n, const void *x, int incx, float *result);

// The sum of |re| + |im| over x
double cblas_dzasum(int n, const void *x, int incx);

double cblas_dzasum_64(int64_t n, const void *x, int64_t incx);

// Queues cblas_dzasum on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dzasum(void *stream, int n, const void *x, int incx, double *result);

// The index, from 0, of the first element with the largest |re| + |im|
size_t cblas_isamax(int n, const float *x, int incx);

size_t cblas_isamax_64(int64_t n, const float *x, int64_t incx);

// Queues cblas_isamax on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_isamax(void *stream, int n, const float *x, int incx, size_t *result);

// The index, from 0, of the first element with the largest |re| + |im|
size_t cblas_idamax(int n, const double *x, int incx);

size_t cblas_idamax_64(int64_t n, const double *x, int64_t incx);

// Queues cblas_idamax on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_idamax(void *stream, int n, const double *x, int incx, size_t *result);

// The index, from 0, of the first element with the largest |re| + |im|
size_t cblas_icamax(int n, const void *x, int incx);

size_t cblas_icamax_64(int64_t n, const void *x, int64_t incx);

// Queues cblas_icamax on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_icamax(void *stream, int n, const void *x, int incx, size_t *result);

// The index, from 0, of the first element with the largest |re| + |im|
size_t cblas_izamax(int n, const void *x, int incx);

size_t cblas_izamax_64(int64_t n, const void *x, int64_t incx);

// Queues cblas_izamax on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_izamax(void *stream, int n, const void *x, int incx, size_t *result);

// The index, from 0, of the first element with the least |re| + |im|
size_t cblas_isamin(int n, const float *x, int incx);

size_t cblas_isamin_64(int64_t n, const float *x, int64_t incx);

// The index, from 0, of the first element with the least |re| + |im|
size_t cblas_idamin(int n, const double *x, int incx);

size_t cblas_idamin_64(int64_t n, const double *x, int64_t incx);

// The index, from 0, of the first element with the least |re| + |im|
size_t cblas_icamin(int n, const void *x, int incx);

size_t cblas_icamin_64(int64_t n, const void *x, int64_t incx);

// The index, from 0, of the first element with the least |re| + |im|
size_t cblas_izamin(int n, const void *x, int incx);

size_t cblas_izamin_64(int64_t n, const void *x, int64_t incx);

// |re| + |im|
float cblas_scabs1(const void *z);

float cblas_scabs1_64(const void *z);

// |re| + |im|
double cblas_dcabs1(const void *z);

double cblas_dcabs1_64(const void *z);

// (x, y) = (c x + s y, c y - s x)
void cblas_srot(int n, float *x, int incx, float *y, int incy, float c, float s);

void cblas_srot_64(int64_t n, float *x, int64_t incx, float *y, int64_t incy, float c, float s);

// Queues cblas_srot on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_srot(void *stream, int n, float *x, int incx, float *y, int incy, float c, float s);

// (x, y) = (c x + s y, c y - s x)
void cblas_drot(int n, double *x, int incx, double *y, int incy, double c, double s);

void cblas_drot_64(int64_t n, double *x, int64_t incx, double *y, int64_t incy, double c, double s);

// Queues cblas_drot on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_drot(void *stream, int n, double *x, int incx, double *y, int incy, double c, double s);

// (x, y) = (c x + s y, c y - s x)
void cblas_csrot(int n, void *x, int incx, void *y, int incy, float c, float s);

void cblas_csrot_64(int64_t n, void *x, int64_t incx, void *y, int64_t incy, float c, float s);

// Queues cblas_csrot on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_csrot(void *stream, int n, void *x, int incx, void *y, int incy, float c, float s);

// (x, y) = (c x + s y, c y - s x)
void cblas_zdrot(int n, void *x, int incx, void *y, int incy, double c, double s);

void cblas_zdrot_64(int64_t n, void *x, int64_t incx, void *y, int64_t incy, double c, double s);

// Queues cblas_zdrot on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zdrot(void *stream, int n, void *x, int incx, void *y, int incy, double c, double s);

// Finds the rotation (c, s) that zeros b in (a, b)
void cblas_srotg(float *a, float *b, float *c, float *s);

void cblas_srotg_64(float *a, float *b, float *c, float *s);

// Finds the rotation (c, s) that zeros b in (a, b)
void cblas_drotg(double *a, double *b, double *c, double *s);

void cblas_drotg_64(double *a, double *b, double *c, double *s);

// Finds the rotation (c, s) that zeros b in (a, b)
void cblas_crotg(void *a, void *b, float *c, void *s);

void cblas_crotg_64(void *a, void *b, float *c, void *s);

// Finds the rotation (c, s) that zeros b in (a, b)
void cblas_zrotg(void *a, void *b, double *c, void *s);

void cblas_zrotg_64(void *a, void *b, double *c, void *s);

// Applies the modified rotation in the five numbers of p to x and y
void cblas_srotm(int n, float *x, int incx, float *y, int incy, const float *p);

void cblas_srotm_64(int64_t n, float *x, int64_t incx, float *y, int64_t incy, const float *p);

// Applies the modified rotation in the five numbers of p to x and y
void cblas_drotm(int n, double *x, int incx, double *y, int incy, const double *p);

void cblas_drotm_64(int64_t n, double *x, int64_t incx, double *y, int64_t incy, const double *p);

// Finds the modified rotation p that zeros y in (sqrt(d1) x, sqrt(d2) y)
void cblas_srotmg(float *d1, float *d2, float *x, float y, float *p);

void cblas_srotmg_64(float *d1, float *d2, float *x, float y, float *p);

// Finds the modified rotation p that zeros y in (sqrt(d1) x, sqrt(d2) y)
void cblas_drotmg(double *d1, double *d2, double *x, double y, double *p);

void cblas_drotmg_64(double *d1, double *d2, double *x, double y, double *p);

// y = alpha op(A) x + beta y
void cblas_sgemv(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, float alpha, const float *a, int lda, const float *x, int incx, float beta, float *y, int incy);

void cblas_sgemv_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int64_t m, int64_t n, float alpha, const float *a, int64_t lda, const float *x, int64_t incx, float beta, float *y, int64_t incy);

// Queues cblas_sgemv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sgemv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, float alpha, const float *a, int lda, const float *x, int incx, float beta, float *y, int incy);

// y = alpha op(A) x + beta y
void cblas_dgemv(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, double alpha, const double *a, int lda, const double *x, int incx, double beta, double *y, int incy);

void cblas_dgemv_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int64_t m, int64_t n, double alpha, const double *a, int64_t lda, const double *x, int64_t incx, double beta, double *y, int64_t incy);

// Queues cblas_dgemv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dgemv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, double alpha, const double *a, int lda, const double *x, int incx, double beta, double *y, int incy);

// y = alpha op(A) x + beta y
void cblas_cgemv(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

void cblas_cgemv_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda, const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

// Queues cblas_cgemv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cgemv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

// y = alpha op(A) x + beta y
void cblas_zgemv(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

void cblas_zgemv_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda, const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

// Queues cblas_zgemv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zgemv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

// y = alpha op(A) x + beta y, where A is a band
void cblas_sgbmv(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, int kl, int ku, float alpha, const float *a, int lda, const float *x, int incx, float beta, float *y, int incy);

void cblas_sgbmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int64_t m, int64_t n, int64_t kl, int64_t ku, float alpha, const float *a, int64_t lda, const float *x, int64_t incx, float beta, float *y, int64_t incy);

// Queues cblas_sgbmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sgbmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, int kl, int ku, float alpha, const float *a, int lda, const float *x, int incx, float beta, float *y, int incy);

// y = alpha op(A) x + beta y, where A is a band
void cblas_dgbmv(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, int kl, int ku, double alpha, const double *a, int lda, const double *x, int incx, double beta, double *y, int incy);

void cblas_dgbmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int64_t m, int64_t n, int64_t kl, int64_t ku, double alpha, const double *a, int64_t lda, const double *x, int64_t incx, double beta, double *y, int64_t incy);

// Queues cblas_dgbmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dgbmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, int kl, int ku, double alpha, const double *a, int lda, const double *x, int incx, double beta, double *y, int incy);

// y = alpha op(A) x + beta y, where A is a band
void cblas_cgbmv(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, int kl, int ku, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

void cblas_cgbmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int64_t m, int64_t n, int64_t kl, int64_t ku, const void *alpha, const void *a, int64_t lda, const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

// Queues cblas_cgbmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cgbmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, int kl, int ku, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

// y = alpha op(A) x + beta y, where A is a band
void cblas_zgbmv(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, int kl, int ku, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

void cblas_zgbmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int64_t m, int64_t n, int64_t kl, int64_t ku, const void *alpha, const void *a, int64_t lda, const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

// Queues cblas_zgbmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zgbmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE trans, int m, int n, int kl, int ku, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

// y = alpha A x + beta y, where A = A^H
void cblas_ssymv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const float *a, int lda, const float *x, int incx, float beta, float *y, int incy);

void cblas_ssymv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, float alpha, const float *a, int64_t lda, const float *x, int64_t incx, float beta, float *y, int64_t incy);

// Queues cblas_ssymv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ssymv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const float *a, int lda, const float *x, int incx, float beta, float *y, int incy);

// y = alpha A x + beta y, where A = A^H
void cblas_dsymv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const double *a, int lda, const double *x, int incx, double beta, double *y, int incy);

void cblas_dsymv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, double alpha, const double *a, int64_t lda, const double *x, int64_t incx, double beta, double *y, int64_t incy);

// Queues cblas_dsymv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dsymv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const double *a, int lda, const double *x, int incx, double beta, double *y, int incy);

// y = alpha A x + beta y, where A = A^H
void cblas_chemv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

void cblas_chemv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, const void *alpha, const void *a, int64_t lda, const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

// Queues cblas_chemv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_chemv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

// y = alpha A x + beta y, where A = A^H
void cblas_zhemv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

void cblas_zhemv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, const void *alpha, const void *a, int64_t lda, const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

// Queues cblas_zhemv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zhemv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

// y = alpha A x + beta y, where A = A^H is a band
void cblas_ssbmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, int k, float alpha, const float *a, int lda, const float *x, int incx, float beta, float *y, int incy);

void cblas_ssbmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, int64_t k, float alpha, const float *a, int64_t lda, const float *x, int64_t incx, float beta, float *y, int64_t incy);

// Queues cblas_ssbmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ssbmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, int k, float alpha, const float *a, int lda, const float *x, int incx, float beta, float *y, int incy);

// y = alpha A x + beta y, where A = A^H is a band
void cblas_dsbmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, int k, double alpha, const double *a, int lda, const double *x, int incx, double beta, double *y, int incy);

void cblas_dsbmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, int64_t k, double alpha, const double *a, int64_t lda, const double *x, int64_t incx, double beta, double *y, int64_t incy);

// Queues cblas_dsbmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dsbmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, int k, double alpha, const double *a, int lda, const double *x, int incx, double beta, double *y, int incy);

// y = alpha A x + beta y, where A = A^H is a band
void cblas_chbmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, int k, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

void cblas_chbmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

// Queues cblas_chbmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_chbmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, int k, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

// y = alpha A x + beta y, where A = A^H is a band
void cblas_zhbmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, int k, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

void cblas_zhbmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

// Queues cblas_zhbmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zhbmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, int k, const void *alpha, const void *a, int lda, const void *x, int incx, const void *beta, void *y, int incy);

// y = alpha A x + beta y, where A = A^H is packed
void cblas_sspmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const float *ap, const float *x, int incx, float beta, float *y, int incy);

void cblas_sspmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, float alpha, const float *ap, const float *x, int64_t incx, float beta, float *y, int64_t incy);

// Queues cblas_sspmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sspmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const float *ap, const float *x, int incx, float beta, float *y, int incy);

// y = alpha A x + beta y, where A = A^H is packed
void cblas_dspmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const double *ap, const double *x, int incx, double beta, double *y, int incy);

void cblas_dspmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, double alpha, const double *ap, const double *x, int64_t incx, double beta, double *y, int64_t incy);

// Queues cblas_dspmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dspmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const double *ap, const double *x, int incx, double beta, double *y, int incy);

// y = alpha A x + beta y, where A = A^H is packed
void cblas_chpmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *ap, const void *x, int incx, const void *beta, void *y, int incy);

void cblas_chpmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, const void *alpha, const void *ap, const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

// Queues cblas_chpmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_chpmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *ap, const void *x, int incx, const void *beta, void *y, int incy);

// y = alpha A x + beta y, where A = A^H is packed
void cblas_zhpmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *ap, const void *x, int incx, const void *beta, void *y, int incy);

void cblas_zhpmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, const void *alpha, const void *ap, const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

// Queues cblas_zhpmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zhpmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *ap, const void *x, int incx, const void *beta, void *y, int incy);

// A = alpha x y^T + A
void cblas_sger(enum CBLAS_LAYOUT layout, int m, int n, float alpha, const float *x, int incx, const float *y, int incy, float *a, int lda);

void cblas_sger_64(enum CBLAS_LAYOUT layout, int64_t m, int64_t n, float alpha, const float *x, int64_t incx, const float *y, int64_t incy, float *a, int64_t lda);

// Queues cblas_sger on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sger(void *stream, enum CBLAS_LAYOUT layout, int m, int n, float alpha, const float *x, int incx, const float *y, int incy, float *a, int lda);

// A = alpha x y^T + A
void cblas_dger(enum CBLAS_LAYOUT layout, int m, int n, double alpha, const double *x, int incx, const double *y, int incy, double *a, int lda);

void cblas_dger_64(enum CBLAS_LAYOUT layout, int64_t m, int64_t n, double alpha, const double *x, int64_t incx, const double *y, int64_t incy, double *a, int64_t lda);

// Queues cblas_dger on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dger(void *stream, enum CBLAS_LAYOUT layout, int m, int n, double alpha, const double *x, int incx, const double *y, int incy, double *a, int lda);

// A = alpha x y^T + A
void cblas_cgeru(enum CBLAS_LAYOUT layout, int m, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *a, int lda);

void cblas_cgeru_64(enum CBLAS_LAYOUT layout, int64_t m, int64_t n, const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy, void *a, int64_t lda);

// Queues cblas_cgeru on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cgeru(void *stream, enum CBLAS_LAYOUT layout, int m, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *a, int lda);

// A = alpha x y^T + A
void cblas_zgeru(enum CBLAS_LAYOUT layout, int m, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *a, int lda);

void cblas_zgeru_64(enum CBLAS_LAYOUT layout, int64_t m, int64_t n, const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy, void *a, int64_t lda);

// Queues cblas_zgeru on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zgeru(void *stream, enum CBLAS_LAYOUT layout, int m, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *a, int lda);

// A = alpha x y^H + A
void cblas_cgerc(enum CBLAS_LAYOUT layout, int m, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *a, int lda);

void cblas_cgerc_64(enum CBLAS_LAYOUT layout, int64_t m, int64_t n, const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy, void *a, int64_t lda);

// Queues cblas_cgerc on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cgerc(void *stream, enum CBLAS_LAYOUT layout, int m, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *a, int lda);

// A = alpha x y^H + A
void cblas_zgerc(enum CBLAS_LAYOUT layout, int m, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *a, int lda);

void cblas_zgerc_64(enum CBLAS_LAYOUT layout, int64_t m, int64_t n, const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy, void *a, int64_t lda);

// Queues cblas_zgerc on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zgerc(void *stream, enum CBLAS_LAYOUT layout, int m, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *a, int lda);

// A = alpha x y^H + conj(alpha) y x^H + A, on one triangle
void cblas_ssyr2(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const float *x, int incx, const float *y, int incy, float *a, int lda);

void cblas_ssyr2_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, float alpha, const float *x, int64_t incx, const float *y, int64_t incy, float *a, int64_t lda);

// Queues cblas_ssyr2 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ssyr2(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const float *x, int incx, const float *y, int incy, float *a, int lda);

// A = alpha x y^H + conj(alpha) y x^H + A, on one triangle
void cblas_dsyr2(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const double *x, int incx, const double *y, int incy, double *a, int lda);

void cblas_dsyr2_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, double alpha, const double *x, int64_t incx, const double *y, int64_t incy, double *a, int64_t lda);

// Queues cblas_dsyr2 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dsyr2(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const double *x, int incx, const double *y, int incy, double *a, int lda);

// A = alpha x y^H + conj(alpha) y x^H + A, on one triangle
void cblas_cher2(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *a, int lda);

void cblas_cher2_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy, void *a, int64_t lda);

// Queues cblas_cher2 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cher2(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *a, int lda);

// A = alpha x y^H + conj(alpha) y x^H + A, on one triangle
void cblas_zher2(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *a, int lda);

void cblas_zher2_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy, void *a, int64_t lda);

// Queues cblas_zher2 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zher2(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *a, int lda);

// A = alpha x y^H + conj(alpha) y x^H + A, where A is packed
void cblas_sspr2(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const float *x, int incx, const float *y, int incy, float *ap);

void cblas_sspr2_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, float alpha, const float *x, int64_t incx, const float *y, int64_t incy, float *ap);

// Queues cblas_sspr2 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sspr2(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const float *x, int incx, const float *y, int incy, float *ap);

// A = alpha x y^H + conj(alpha) y x^H + A, where A is packed
void cblas_dspr2(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const double *x, int incx, const double *y, int incy, double *ap);

void cblas_dspr2_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, double alpha, const double *x, int64_t incx, const double *y, int64_t incy, double *ap);

// Queues cblas_dspr2 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dspr2(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const double *x, int incx, const double *y, int incy, double *ap);

// A = alpha x y^H + conj(alpha) y x^H + A, where A is packed
void cblas_chpr2(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *ap);

void cblas_chpr2_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy, void *ap);

// Queues cblas_chpr2 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_chpr2(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *ap);

// A = alpha x y^H + conj(alpha) y x^H + A, where A is packed
void cblas_zhpr2(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *ap);

void cblas_zhpr2_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, const void *alpha, const void *x, int64_t incx, const void *y, int64_t incy, void *ap);

// Queues cblas_zhpr2 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zhpr2(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, const void *alpha, const void *x, int incx, const void *y, int incy, void *ap);

// A = alpha x x^H + A, on one triangle
void cblas_ssyr(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const float *x, int incx, float *a, int lda);

void cblas_ssyr_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, float alpha, const float *x, int64_t incx, float *a, int64_t lda);

// Queues cblas_ssyr on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ssyr(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const float *x, int incx, float *a, int lda);

// A = alpha x x^H + A, on one triangle
void cblas_dsyr(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const double *x, int incx, double *a, int lda);

void cblas_dsyr_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, double alpha, const double *x, int64_t incx, double *a, int64_t lda);

// Queues cblas_dsyr on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dsyr(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const double *x, int incx, double *a, int lda);

// A = alpha x x^H + A, where A is packed
void cblas_sspr(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const float *x, int incx, float *ap);

void cblas_sspr_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, float alpha, const float *x, int64_t incx, float *ap);

// Queues cblas_sspr on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sspr(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const float *x, int incx, float *ap);

// A = alpha x x^H + A, where A is packed
void cblas_dspr(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const double *x, int incx, double *ap);

void cblas_dspr_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, double alpha, const double *x, int64_t incx, double *ap);

// Queues cblas_dspr on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dspr(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const double *x, int incx, double *ap);

// A = alpha x x^H + A, on one triangle
void cblas_cher(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const void *x, int incx, void *a, int lda);

void cblas_cher_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, float alpha, const void *x, int64_t incx, void *a, int64_t lda);

// Queues cblas_cher on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cher(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const void *x, int incx, void *a, int lda);

// A = alpha x x^H + A, on one triangle
void cblas_zher(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const void *x, int incx, void *a, int lda);

void cblas_zher_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, double alpha, const void *x, int64_t incx, void *a, int64_t lda);

// Queues cblas_zher on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zher(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const void *x, int incx, void *a, int lda);

// A = alpha x x^H + A, where A is packed
void cblas_chpr(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const void *x, int incx, void *ap);

void cblas_chpr_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, float alpha, const void *x, int64_t incx, void *ap);

// Queues cblas_chpr on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_chpr(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, float alpha, const void *x, int incx, void *ap);

// A = alpha x x^H + A, where A is packed
void cblas_zhpr(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const void *x, int incx, void *ap);

void cblas_zhpr_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int64_t n, double alpha, const void *x, int64_t incx, void *ap);

// Queues cblas_zhpr on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zhpr(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, int n, double alpha, const void *x, int incx, void *ap);

// x = op(A) x, where A is triangular
void cblas_strmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const float *a, int lda, float *x, int incx);

void cblas_strmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const float *a, int64_t lda, float *x, int64_t incx);

// Queues cblas_strmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_strmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const float *a, int lda, float *x, int incx);

// x = op(A) x, where A is triangular
void cblas_dtrmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const double *a, int lda, double *x, int incx);

void cblas_dtrmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const double *a, int64_t lda, double *x, int64_t incx);

// Queues cblas_dtrmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dtrmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const double *a, int lda, double *x, int incx);

// x = op(A) x, where A is triangular
void cblas_ctrmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *a, int lda, void *x, int incx);

void cblas_ctrmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const void *a, int64_t lda, void *x, int64_t incx);

// Queues cblas_ctrmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ctrmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *a, int lda, void *x, int incx);

// x = op(A) x, where A is triangular
void cblas_ztrmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *a, int lda, void *x, int incx);

void cblas_ztrmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const void *a, int64_t lda, void *x, int64_t incx);

// Queues cblas_ztrmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ztrmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *a, int lda, void *x, int incx);

// x = op(A) x, where A is triangular
// and a band
void cblas_stbmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const float *a, int lda, float *x, int incx);

void cblas_stbmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, int64_t k, const float *a, int64_t lda, float *x, int64_t incx);

// Queues cblas_stbmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_stbmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const float *a, int lda, float *x, int incx);

// x = op(A) x, where A is triangular
// and a band
void cblas_dtbmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const double *a, int lda, double *x, int incx);

void cblas_dtbmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, int64_t k, const double *a, int64_t lda, double *x, int64_t incx);

// Queues cblas_dtbmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dtbmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const double *a, int lda, double *x, int incx);

// x = op(A) x, where A is triangular
// and a band
void cblas_ctbmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const void *a, int lda, void *x, int incx);

void cblas_ctbmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, int64_t k, const void *a, int64_t lda, void *x, int64_t incx);

// Queues cblas_ctbmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ctbmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const void *a, int lda, void *x, int incx);

// x = op(A) x, where A is triangular
// and a band
void cblas_ztbmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const void *a, int lda, void *x, int incx);

void cblas_ztbmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, int64_t k, const void *a, int64_t lda, void *x, int64_t incx);

// Queues cblas_ztbmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ztbmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const void *a, int lda, void *x, int incx);

// x = op(A) x, where A is triangular
// and packed
void cblas_stpmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const float *ap, float *x, int incx);

void cblas_stpmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const float *ap, float *x, int64_t incx);

// Queues cblas_stpmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_stpmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const float *ap, float *x, int incx);

// x = op(A) x, where A is triangular
// and packed
void cblas_dtpmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const double *ap, double *x, int incx);

void cblas_dtpmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const double *ap, double *x, int64_t incx);

// Queues cblas_dtpmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dtpmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const double *ap, double *x, int incx);

// x = op(A) x, where A is triangular
// and packed
void cblas_ctpmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *ap, void *x, int incx);

void cblas_ctpmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const void *ap, void *x, int64_t incx);

// Queues cblas_ctpmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ctpmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *ap, void *x, int incx);

// x = op(A) x, where A is triangular
// and packed
void cblas_ztpmv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *ap, void *x, int incx);

void cblas_ztpmv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const void *ap, void *x, int64_t incx);

// Queues cblas_ztpmv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ztpmv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *ap, void *x, int incx);

// x = op(A)^-1 x, where A is triangular
void cblas_strsv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const float *a, int lda, float *x, int incx);

void cblas_strsv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const float *a, int64_t lda, float *x, int64_t incx);

// Queues cblas_strsv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_strsv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const float *a, int lda, float *x, int incx);

// x = op(A)^-1 x, where A is triangular
void cblas_dtrsv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const double *a, int lda, double *x, int incx);

void cblas_dtrsv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const double *a, int64_t lda, double *x, int64_t incx);

// Queues cblas_dtrsv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dtrsv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const double *a, int lda, double *x, int incx);

// x = op(A)^-1 x, where A is triangular
void cblas_ctrsv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *a, int lda, void *x, int incx);

void cblas_ctrsv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const void *a, int64_t lda, void *x, int64_t incx);

// Queues cblas_ctrsv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ctrsv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *a, int lda, void *x, int incx);

// x = op(A)^-1 x, where A is triangular
void cblas_ztrsv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *a, int lda, void *x, int incx);

void cblas_ztrsv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const void *a, int64_t lda, void *x, int64_t incx);

// Queues cblas_ztrsv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ztrsv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *a, int lda, void *x, int incx);

// x = op(A)^-1 x, where A is triangular
// and a band
void cblas_stbsv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const float *a, int lda, float *x, int incx);

void cblas_stbsv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, int64_t k, const float *a, int64_t lda, float *x, int64_t incx);

// Queues cblas_stbsv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_stbsv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const float *a, int lda, float *x, int incx);

// x = op(A)^-1 x, where A is triangular
// and a band
void cblas_dtbsv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const double *a, int lda, double *x, int incx);

void cblas_dtbsv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, int64_t k, const double *a, int64_t lda, double *x, int64_t incx);

// Queues cblas_dtbsv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dtbsv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const double *a, int lda, double *x, int incx);

// x = op(A)^-1 x, where A is triangular
// and a band
void cblas_ctbsv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const void *a, int lda, void *x, int incx);

void cblas_ctbsv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, int64_t k, const void *a, int64_t lda, void *x, int64_t incx);

// Queues cblas_ctbsv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ctbsv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const void *a, int lda, void *x, int incx);

// x = op(A)^-1 x, where A is triangular
// and a band
void cblas_ztbsv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const void *a, int lda, void *x, int incx);

void cblas_ztbsv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, int64_t k, const void *a, int64_t lda, void *x, int64_t incx);

// Queues cblas_ztbsv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ztbsv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, int k, const void *a, int lda, void *x, int incx);

// x = op(A)^-1 x, where A is triangular
// and packed
void cblas_stpsv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const float *ap, float *x, int incx);

void cblas_stpsv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const float *ap, float *x, int64_t incx);

// Queues cblas_stpsv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_stpsv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const float *ap, float *x, int incx);

// x = op(A)^-1 x, where A is triangular
// and packed
void cblas_dtpsv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const double *ap, double *x, int incx);

void cblas_dtpsv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const double *ap, double *x, int64_t incx);

// Queues cblas_dtpsv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dtpsv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const double *ap, double *x, int incx);

// x = op(A)^-1 x, where A is triangular
// and packed
void cblas_ctpsv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *ap, void *x, int incx);

void cblas_ctpsv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const void *ap, void *x, int64_t incx);

// Queues cblas_ctpsv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ctpsv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *ap, void *x, int incx);

// x = op(A)^-1 x, where A is triangular
// and packed
void cblas_ztpsv(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *ap, void *x, int incx);

void cblas_ztpsv_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int64_t n, const void *ap, void *x, int64_t incx);

// Queues cblas_ztpsv on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ztpsv(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, enum CBLAS_DIAG diag, int n, const void *ap, void *x, int incx);

// C = alpha op(A) op(B) + beta C
void cblas_sgemm(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha, const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc);

void cblas_sgemm_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t m, int64_t n, int64_t k, float alpha, const float *a, int64_t lda, const float *b, int64_t ldb, float beta, float *c, int64_t ldc);

// Queues cblas_sgemm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sgemm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha, const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc);

// C = alpha op(A) op(B) + beta C
void cblas_dgemm(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, double alpha, const double *a, int lda, const double *b, int ldb, double beta, double *c, int ldc);

void cblas_dgemm_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t m, int64_t n, int64_t k, double alpha, const double *a, int64_t lda, const double *b, int64_t ldb, double beta, double *c, int64_t ldc);

// Queues cblas_dgemm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dgemm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, double alpha, const double *a, int lda, const double *b, int ldb, double beta, double *c, int ldc);

// C = alpha op(A) op(B) + beta C
void cblas_cgemm(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

void cblas_cgemm_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t m, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

// Queues cblas_cgemm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cgemm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

// C = alpha op(A) op(B) + beta C
void cblas_zgemm(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

void cblas_zgemm_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t m, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

// Queues cblas_zgemm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zgemm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

// C = alpha op(A) op(B) + beta C, on one triangle of C
void cblas_sgemmtr(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int n, int k, float alpha, const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc);

void cblas_sgemmtr_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t n, int64_t k, float alpha, const float *a, int64_t lda, const float *b, int64_t ldb, float beta, float *c, int64_t ldc);

// Queues cblas_sgemmtr on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sgemmtr(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int n, int k, float alpha, const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc);

// C = alpha op(A) op(B) + beta C, on one triangle of C
void cblas_dgemmtr(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int n, int k, double alpha, const double *a, int lda, const double *b, int ldb, double beta, double *c, int ldc);

void cblas_dgemmtr_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t n, int64_t k, double alpha, const double *a, int64_t lda, const double *b, int64_t ldb, double beta, double *c, int64_t ldc);

// Queues cblas_dgemmtr on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dgemmtr(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int n, int k, double alpha, const double *a, int lda, const double *b, int ldb, double beta, double *c, int ldc);

// C = alpha op(A) op(B) + beta C, on one triangle of C
void cblas_cgemmtr(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

void cblas_cgemmtr_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

// Queues cblas_cgemmtr on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cgemmtr(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

// C = alpha op(A) op(B) + beta C, on one triangle of C
void cblas_zgemmtr(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

void cblas_zgemmtr_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

// Queues cblas_zgemmtr on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zgemmtr(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

// The older name of gemmtr
void cblas_sgemmt(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int n, int k, float alpha, const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc);

void cblas_sgemmt_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t n, int64_t k, float alpha, const float *a, int64_t lda, const float *b, int64_t ldb, float beta, float *c, int64_t ldc);

// The older name of gemmtr
void cblas_dgemmt(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int n, int k, double alpha, const double *a, int lda, const double *b, int ldb, double beta, double *c, int ldc);

void cblas_dgemmt_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t n, int64_t k, double alpha, const double *a, int64_t lda, const double *b, int64_t ldb, double beta, double *c, int64_t ldc);

// The older name of gemmtr
void cblas_cgemmt(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

void cblas_cgemmt_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

// The older name of gemmtr
void cblas_zgemmt(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

void cblas_zgemmt_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

// C = alpha A B + beta C, or alpha B A + beta C from the right, where A is symmetric
void cblas_ssymm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int m, int n, float alpha, const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc);

void cblas_ssymm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int64_t m, int64_t n, float alpha, const float *a, int64_t lda, const float *b, int64_t ldb, float beta, float *c, int64_t ldc);

// Queues cblas_ssymm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ssymm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int m, int n, float alpha, const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc);

// C = alpha A B + beta C, or alpha B A + beta C from the right, where A is symmetric
void cblas_dsymm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int m, int n, double alpha, const double *a, int lda, const double *b, int ldb, double beta, double *c, int ldc);

void cblas_dsymm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int64_t m, int64_t n, double alpha, const double *a, int64_t lda, const double *b, int64_t ldb, double beta, double *c, int64_t ldc);

// Queues cblas_dsymm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dsymm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int m, int n, double alpha, const double *a, int lda, const double *b, int ldb, double beta, double *c, int ldc);

// C = alpha A B + beta C, or alpha B A + beta C from the right, where A is symmetric
void cblas_csymm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int m, int n, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

void cblas_csymm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

// Queues cblas_csymm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_csymm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int m, int n, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

// C = alpha A B + beta C, or alpha B A + beta C from the right, where A is symmetric
void cblas_zsymm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int m, int n, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

void cblas_zsymm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

// Queues cblas_zsymm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zsymm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int m, int n, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

// C = alpha A B + beta C, or alpha B A + beta C from the right, where A is Hermitian
void cblas_chemm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int m, int n, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

void cblas_chemm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

// Queues cblas_chemm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_chemm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int m, int n, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

// C = alpha A B + beta C, or alpha B A + beta C from the right, where A is Hermitian
void cblas_zhemm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int m, int n, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

void cblas_zhemm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

// Queues cblas_zhemm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zhemm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, int m, int n, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

// C = alpha op(A) op(A)^T + beta C, on one triangle of C
void cblas_ssyrk(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, float alpha, const float *a, int lda, float beta, float *c, int ldc);

void cblas_ssyrk_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int64_t n, int64_t k, float alpha, const float *a, int64_t lda, float beta, float *c, int64_t ldc);

// Queues cblas_ssyrk on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ssyrk(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, float alpha, const float *a, int lda, float beta, float *c, int ldc);

// C = alpha op(A) op(A)^T + beta C, on one triangle of C
void cblas_dsyrk(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, double alpha, const double *a, int lda, double beta, double *c, int ldc);

void cblas_dsyrk_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int64_t n, int64_t k, double alpha, const double *a, int64_t lda, double beta, double *c, int64_t ldc);

// Queues cblas_dsyrk on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dsyrk(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, double alpha, const double *a, int lda, double beta, double *c, int ldc);

// C = alpha op(A) op(A)^T + beta C, on one triangle of C
void cblas_csyrk(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, const void *alpha, const void *a, int lda, const void *beta, void *c, int ldc);

void cblas_csyrk_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *beta, void *c, int64_t ldc);

// Queues cblas_csyrk on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_csyrk(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, const void *alpha, const void *a, int lda, const void *beta, void *c, int ldc);

// C = alpha op(A) op(A)^T + beta C, on one triangle of C
void cblas_zsyrk(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, const void *alpha, const void *a, int lda, const void *beta, void *c, int ldc);

void cblas_zsyrk_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *beta, void *c, int64_t ldc);

// Queues cblas_zsyrk on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zsyrk(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, const void *alpha, const void *a, int lda, const void *beta, void *c, int ldc);

// C = alpha op(A) op(A)^H + beta C, on one triangle of C
void cblas_cherk(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, float alpha, const void *a, int lda, float beta, void *c, int ldc);

void cblas_cherk_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int64_t n, int64_t k, float alpha, const void *a, int64_t lda, float beta, void *c, int64_t ldc);

// Queues cblas_cherk on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cherk(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, float alpha, const void *a, int lda, float beta, void *c, int ldc);

// C = alpha op(A) op(A)^H + beta C, on one triangle of C
void cblas_zherk(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, double alpha, const void *a, int lda, double beta, void *c, int ldc);

void cblas_zherk_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int64_t n, int64_t k, double alpha, const void *a, int64_t lda, double beta, void *c, int64_t ldc);

// Queues cblas_zherk on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zherk(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, double alpha, const void *a, int lda, double beta, void *c, int ldc);

// C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, on one triangle of C
void cblas_ssyr2k(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, float alpha, const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc);

void cblas_ssyr2k_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int64_t n, int64_t k, float alpha, const float *a, int64_t lda, const float *b, int64_t ldb, float beta, float *c, int64_t ldc);

// Queues cblas_ssyr2k on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ssyr2k(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, float alpha, const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc);

// C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, on one triangle of C
void cblas_dsyr2k(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, double alpha, const double *a, int lda, const double *b, int ldb, double beta, double *c, int ldc);

void cblas_dsyr2k_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int64_t n, int64_t k, double alpha, const double *a, int64_t lda, const double *b, int64_t ldb, double beta, double *c, int64_t ldc);

// Queues cblas_dsyr2k on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dsyr2k(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, double alpha, const double *a, int lda, const double *b, int ldb, double beta, double *c, int ldc);

// C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, on one triangle of C
void cblas_csyr2k(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

void cblas_csyr2k_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

// Queues cblas_csyr2k on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_csyr2k(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

// C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, on one triangle of C
void cblas_zsyr2k(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

void cblas_zsyr2k_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

// Queues cblas_zsyr2k on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zsyr2k(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc);

// C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, on one triangle of C
void cblas_cher2k(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, float beta, void *c, int ldc);

void cblas_cher2k_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, float beta, void *c, int64_t ldc);

// Queues cblas_cher2k on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_cher2k(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, float beta, void *c, int ldc);

// C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, on one triangle of C
void cblas_zher2k(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, double beta, void *c, int ldc);

void cblas_zher2k_64(enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb, double beta, void *c, int64_t ldc);

// Queues cblas_zher2k on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_zher2k(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE trans, int n, int k, const void *alpha, const void *a, int lda, const void *b, int ldb, double beta, void *c, int ldc);

// B = alpha op(A) B, or alpha B op(A) from the right, where A is triangular
void cblas_strmm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, float alpha, const float *a, int lda, float *b, int ldb);

void cblas_strmm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int64_t m, int64_t n, float alpha, const float *a, int64_t lda, float *b, int64_t ldb);

// Queues cblas_strmm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_strmm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, float alpha, const float *a, int lda, float *b, int ldb);

// B = alpha op(A) B, or alpha B op(A) from the right, where A is triangular
void cblas_dtrmm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, double alpha, const double *a, int lda, double *b, int ldb);

void cblas_dtrmm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int64_t m, int64_t n, double alpha, const double *a, int64_t lda, double *b, int64_t ldb);

// Queues cblas_dtrmm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dtrmm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, double alpha, const double *a, int lda, double *b, int ldb);

// B = alpha op(A) B, or alpha B op(A) from the right, where A is triangular
void cblas_ctrmm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, const void *alpha, const void *a, int lda, void *b, int ldb);

void cblas_ctrmm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda, void *b, int64_t ldb);

// Queues cblas_ctrmm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ctrmm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, const void *alpha, const void *a, int lda, void *b, int ldb);

// B = alpha op(A) B, or alpha B op(A) from the right, where A is triangular
void cblas_ztrmm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, const void *alpha, const void *a, int lda, void *b, int ldb);

void cblas_ztrmm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda, void *b, int64_t ldb);

// Queues cblas_ztrmm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ztrmm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, const void *alpha, const void *a, int lda, void *b, int ldb);

// B = alpha op(A)^-1 B, or alpha B op(A)^-1 from the right, where A is triangular
void cblas_strsm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, float alpha, const float *a, int lda, float *b, int ldb);

void cblas_strsm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int64_t m, int64_t n, float alpha, const float *a, int64_t lda, float *b, int64_t ldb);

// Queues cblas_strsm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_strsm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, float alpha, const float *a, int lda, float *b, int ldb);

// B = alpha op(A)^-1 B, or alpha B op(A)^-1 from the right, where A is triangular
void cblas_dtrsm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, double alpha, const double *a, int lda, double *b, int ldb);

void cblas_dtrsm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int64_t m, int64_t n, double alpha, const double *a, int64_t lda, double *b, int64_t ldb);

// Queues cblas_dtrsm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_dtrsm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, double alpha, const double *a, int lda, double *b, int ldb);

// B = alpha op(A)^-1 B, or alpha B op(A)^-1 from the right, where A is triangular
void cblas_ctrsm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, const void *alpha, const void *a, int lda, void *b, int ldb);

void cblas_ctrsm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda, void *b, int64_t ldb);

// Queues cblas_ctrsm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ctrsm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, const void *alpha, const void *a, int lda, void *b, int ldb);

// B = alpha op(A)^-1 B, or alpha B op(A)^-1 from the right, where A is triangular
void cblas_ztrsm(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, const void *alpha, const void *a, int lda, void *b, int ldb);

void cblas_ztrsm_64(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda, void *b, int64_t ldb);

// Queues cblas_ztrsm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_ztrsm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_UPLO uplo, enum CBLAS_TRANSPOSE transa, enum CBLAS_DIAG diag, int m, int n, const void *alpha, const void *a, int lda, void *b, int ldb);

// C = clamp((((A - a_offset) (B - b_offset)^T + c_offset) c_mult + 2^20) >> 21, 0, 255), exactly.
//
// All are row-major: A is m x k, B is n x k and C is m x n. The offsets of A and B lie in 0..255.
void tileblas_bnnm(int m, int n, int k, const uint8_t *a, int a_offset, int lda, const uint8_t *b, int b_offset, int ldb, uint8_t *c, int c_offset, int ldc, int c_mult);

// Queues tileblas_bnnm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_bnnm(void *stream, int m, int n, int k, const uint8_t *a, int a_offset, int lda, const uint8_t *b, int b_offset, int ldb, uint8_t *c, int c_offset, int ldc, int c_mult);

// C = alpha op(A) op(B) + beta C, where A and B hold bfloat16 numbers
void cblas_sbgemm(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha, const uint16_t *a, int lda, const uint16_t *b, int ldb, float beta, float *c, int ldc);

void cblas_sbgemm_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t m, int64_t n, int64_t k, float alpha, const uint16_t *a, int64_t lda, const uint16_t *b, int64_t ldb, float beta, float *c, int64_t ldc);

// Queues cblas_sbgemm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_sbgemm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha, const uint16_t *a, int lda, const uint16_t *b, int ldb, float beta, float *c, int ldc);

// C = alpha op(A) op(B) + beta C, where A and B hold bfloat16 numbers
void cblas_gemm_bf16bf16f32(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha, const uint16_t *a, int lda, const uint16_t *b, int ldb, float beta, float *c, int ldc);

void cblas_gemm_bf16bf16f32_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t m, int64_t n, int64_t k, float alpha, const uint16_t *a, int64_t lda, const uint16_t *b, int64_t ldb, float beta, float *c, int64_t ldc);

// Queues cblas_gemm_bf16bf16f32 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_gemm_bf16bf16f32(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha, const uint16_t *a, int lda, const uint16_t *b, int ldb, float beta, float *c, int ldc);

// C = alpha op(A) op(B) + beta C, where A and B hold IEEE half-precision numbers
void cblas_shgemm(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha, const uint16_t *a, int lda, const uint16_t *b, int ldb, float beta, float *c, int ldc);

void cblas_shgemm_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t m, int64_t n, int64_t k, float alpha, const uint16_t *a, int64_t lda, const uint16_t *b, int64_t ldb, float beta, float *c, int64_t ldc);

// Queues cblas_shgemm on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_shgemm(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha, const uint16_t *a, int lda, const uint16_t *b, int ldb, float beta, float *c, int ldc);

// C = alpha op(A) op(B) + beta C, where A and B hold IEEE half-precision numbers
void cblas_gemm_f16f16f32(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha, const uint16_t *a, int lda, const uint16_t *b, int ldb, float beta, float *c, int ldc);

void cblas_gemm_f16f16f32_64(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int64_t m, int64_t n, int64_t k, float alpha, const uint16_t *a, int64_t lda, const uint16_t *b, int64_t ldb, float beta, float *c, int64_t ldc);

// Queues cblas_gemm_f16f16f32 on a stream, for arrays in GPU memory. 0 is success
int tileblas_cuda_gemm_f16f16f32(void *stream, enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha, const uint16_t *a, int lda, const uint16_t *b, int ldb, float beta, float *c, int ldc);

// 1 if a packed matrix has a copy on the GPU, as it does from its first product there, and else 0.
int tileblas_packed_is_on_gpu(const struct tileblas_packed *packed);

// Frees a packed matrix, on the host and on the GPU. Null is ignored.
void tileblas_packed_free(struct tileblas_packed *packed);

// Packs op(A), which has so many rows and columns, to multiply from this side. Returns null if it cannot
struct tileblas_packed *tileblas_spack(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_TRANSPOSE trans, int rows, int cols, const float *a, int lda);

// Packs op(A), which has so many rows and columns, to multiply from this side. Returns null if it cannot
struct tileblas_packed *tileblas_dpack(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_TRANSPOSE trans, int rows, int cols, const double *a, int lda);

// Packs op(A), which has so many rows and columns, to multiply from this side. Returns null if it cannot
struct tileblas_packed *tileblas_cpack(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_TRANSPOSE trans, int rows, int cols, const void *a, int lda);

// Packs op(A), which has so many rows and columns, to multiply from this side. Returns null if it cannot
struct tileblas_packed *tileblas_zpack(enum CBLAS_LAYOUT layout, enum CBLAS_SIDE side, enum CBLAS_TRANSPOSE trans, int rows, int cols, const void *a, int lda);

// C = alpha A op(B) + beta C, or alpha op(B) A + beta C if A was packed for the right. C is m x n
void tileblas_sgemm_packed(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transb, int m, int n, int k, float alpha, const struct tileblas_packed *a, const float *b, int ldb, float beta, float *c, int ldc);

// C = alpha A op(B) + beta C, or alpha op(B) A + beta C if A was packed for the right. C is m x n
void tileblas_dgemm_packed(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transb, int m, int n, int k, double alpha, const struct tileblas_packed *a, const double *b, int ldb, double beta, double *c, int ldc);

// C = alpha A op(B) + beta C, or alpha op(B) A + beta C if A was packed for the right. C is m x n
void tileblas_cgemm_packed(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transb, int m, int n, int k, const void *alpha, const struct tileblas_packed *a, const void *b, int ldb, const void *beta, void *c, int ldc);

// C = alpha A op(B) + beta C, or alpha op(B) A + beta C if A was packed for the right. C is m x n
void tileblas_zgemm_packed(enum CBLAS_LAYOUT layout, enum CBLAS_TRANSPOSE transb, int m, int n, int k, const void *alpha, const struct tileblas_packed *a, const void *b, int ldb, const void *beta, void *c, int ldc);

// Queues cblas_srotg on a stream, for numbers in GPU memory. 0 is success
int tileblas_cuda_srotg(void *stream, float *a, float *b, float *c, float *s);

// Queues cblas_drotg on a stream, for numbers in GPU memory. 0 is success
int tileblas_cuda_drotg(void *stream, double *a, double *b, double *c, double *s);

// Queues cblas_crotg on a stream, for numbers in GPU memory. 0 is success
int tileblas_cuda_crotg(void *stream, void *a, void *b, float *c, void *s);

// Queues cblas_zrotg on a stream, for numbers in GPU memory. 0 is success
int tileblas_cuda_zrotg(void *stream, void *a, void *b, double *c, void *s);

// Queues cblas_srotmg on a stream, for numbers in GPU memory. 0 is success
int tileblas_cuda_srotmg(void *stream, float *d1, float *d2, float *x, float y, float *p);

// Queues cblas_srotm on a stream. p may lie in either memory. 0 is success
int tileblas_cuda_srotm(void *stream, int n, float *x, int incx, float *y, int incy, const float *p);

// Queues cblas_drotmg on a stream, for numbers in GPU memory. 0 is success
int tileblas_cuda_drotmg(void *stream, double *d1, double *d2, double *x, double y, double *p);

// Queues cblas_drotm on a stream. p may lie in either memory. 0 is success
int tileblas_cuda_drotm(void *stream, int n, double *x, int incx, double *y, int incy, const double *p);

// The cause of a status, as text that is never freed.
//
// 0 is success, a negative status names a bad argument, and one above 1000 is 1000 plus the driver's CUresult.
const char *tileblas_cuda_status_message(int status);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TILEBLAS_H */
