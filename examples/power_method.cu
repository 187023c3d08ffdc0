// The largest eigenvalue of a symmetric matrix, by steps that are captured once in a CUDA graph and then replayed.
//
//   nvcc power_method.cu -ltileblas
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <tileblas.h>
#include <vector>

static void fail(const char *message) {
    std::fprintf(stderr, "%s\n", message);
    std::exit(1);
}

static void check(cudaError_t error) {
    if (error != cudaSuccess) fail(cudaGetErrorString(error));
}

static void check(int status) {
    if (status != 0) fail(tileblas_cuda_status_message(status));
}

static double *upload(const std::vector<double> &values) {
    double *array;
    check(cudaMalloc(&array, values.size() * sizeof(double)));
    check(cudaMemcpy(array, values.data(), values.size() * sizeof(double), cudaMemcpyHostToDevice));
    return array;
}

int main() {
    // Every entry is 1, so the eigenvalue is n.
    const int n = 2000;
    const double *a = upload(std::vector<double>(n * n, 1));
    std::vector<double> start(n);
    start[0] = 1;
    double *x = upload(start), *y = upload(start), *norms = upload({0, 0});
    check(cudaDeviceSynchronize());

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t step;
    check(cudaStreamCreate(&stream));
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    check(tileblas_cuda_dsymv(stream, CblasColMajor, CblasLower, n, 1, a, n, x, 1, 0, y, 1));
    check(tileblas_cuda_dnrm2(stream, n, x, 1, &norms[0]));
    check(tileblas_cuda_dnrm2(stream, n, y, 1, &norms[1]));
    check(tileblas_cuda_dcopy(stream, n, y, 1, x, 1));
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&step, graph));

    for (int i = 0; i < 10; i++) check(cudaGraphLaunch(step, stream));
    double last[2];
    check(cudaMemcpyAsync(last, norms, sizeof last, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    std::printf("%.6f\n", last[1] / last[0]);
}
