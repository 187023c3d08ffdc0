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

// The last argument is the blocks that a multiprocessor holds.
#define DIRECT_KERNEL(name, T, SQUARES, BLOCKS)                                                                        \
    extern "C" __global__ void __launch_bounds__(SQUARES * DIRECT_THREADS, BLOCKS) name(const DirectArguments args) {  \
        multiply_direct<T, SQUARES>(args);                                                                             \
    }

DIRECT_KERNEL(multiply_direct_d, double, 1, 3)
DIRECT_KERNEL(multiply_direct_z, Complex<double>, 1, 3)
DIRECT_KERNEL(multiply_pairs_d, double, 2, 1)
DIRECT_KERNEL(multiply_pairs_z, Complex<double>, 2, 1)
