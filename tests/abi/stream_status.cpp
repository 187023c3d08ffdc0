// What the routines for GPU memory say without one.
#include <tileblas.h>

#include <climits>
#include <cstdint>

#include "scenario.hpp"

namespace {

std::string message(int status) { return tileblas_cuda_status_message(status); }

double a = 2, c = 7;

int gemm(int m, int lda, CBLAS_TRANSPOSE transb = CblasNoTrans) {
    return tileblas_cuda_dgemm(nullptr, CblasColMajor, CblasNoTrans, transb, m, 1, 1, 1, &a, lda, &a, 1, 0, &c, 1);
}

}  // namespace

SCENARIO(a_bad_argument_is_named) {
    REQUIRE(gemm(-1, 1) < 0 && message(gemm(-1, 1)) == "the argument m is not valid");
    REQUIRE(message(gemm(1, 0)) == "the argument lda is not valid");
    REQUIRE(message(gemm(1, 1, CBLAS_TRANSPOSE(0))) == "the argument transb is not valid");
    const int status = tileblas_cuda_zherk(nullptr, CblasRowMajor, CblasLower, CblasTrans, 1, 1, 1, &a, 1, 0, &c, 1);
    REQUIRE(message(status) == "the argument trans is not valid");
    const int batch = tileblas_cuda_dgemm_batch_strided(nullptr, CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 1,
                                                        &a, 1, 0, &a, 1, 0, 0, &c, 1, 0, 2);
    REQUIRE(message(batch) == "the argument stridec is not valid");
    const int bytes = tileblas_cuda_bnnm(nullptr, 0, 0, 0, nullptr, 256, 1, nullptr, 0, 1, nullptr, 0, 1, 1);
    REQUIRE(message(bytes) == "the argument a_offset is not valid");
    REQUIRE(c == 7);
}

SCENARIO(host_memory_is_refused) {
    REQUIRE(gemm(0, 1) == 0 && message(0) == "success");
    REQUIRE(gemm(1, 1) > 0 && message(gemm(1, 1)) != "unknown status" && c == 7);
    const int batch = tileblas_cuda_dgemm_batch_strided(nullptr, CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 1,
                                                        &a, 1, 0, &a, 1, 0, 0, &c, 1, 1, 1);
    REQUIRE(batch == gemm(1, 1) && c == 7);
    std::uint8_t in = 2, out = 7;
    REQUIRE(tileblas_cuda_bnnm(nullptr, 1, 1, 1, &in, 0, 1, &in, 0, 1, &out, 0, 1, 1) == batch && out == 7);
}

SCENARIO(every_number_has_a_message) {
    for (const int status : {INT_MIN, -36, 500, 2000, INT_MAX}) REQUIRE(message(status) == "unknown status");
    REQUIRE(message(1719) == "the CUDA driver failed with error 719");
}
