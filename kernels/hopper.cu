// The kernels for Hopper's tensor cores.
#include "hopper/direct.cuh"
#include "hopper/fragments.cuh"
#include "hopper/pipeline.cuh"
#include "hopper/split.cuh"

PACK_KERNEL(pack_tensor_s, Split, float)
PACK_KERNEL(pack_tensor_d, Fragments, double)
PACK_KERNEL(pack_tensor_c, Split, Complex<float>)
PACK_KERNEL(pack_tensor_z, Fragments, Complex<double>)

extern "C" __global__ void __launch_bounds__(PIPELINE_THREADS, 1) multiply_tensor_s(const MultiplyArguments args) {
    multiply_pipelined<Split>(args);
}

extern "C" __global__ void __launch_bounds__(PIPELINE_THREADS, 1) multiply_tensor_d(const MultiplyArguments args) {
    multiply_pipelined<Fragments>(args);
}

extern "C" __global__ void __launch_bounds__(DIRECT_THREADS, 4) multiply_direct_d(const DirectArguments args) {
    multiply_direct<double>(args);
}

extern "C" __global__ void __launch_bounds__(DIRECT_THREADS, 4) multiply_direct_z(const DirectArguments args) {
    multiply_direct<Complex<double>>(args);
}
