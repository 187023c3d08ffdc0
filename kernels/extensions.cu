// Batches and narrow products, for every GPU from sm_75 on.
#include "batch/product.cuh"
#include "batch/solve.cuh"
#include "narrow/portable.cuh"

#define BATCH_KERNELS(letter, T, solve_blocks)                                                                         \
    extern "C" __global__ void __launch_bounds__(BATCH_THREADS, 3)                                                     \
        multiply_batch_##letter(const __grid_constant__ BatchArguments args) {                                         \
        multiply_batch<T>(args);                                                                                       \
    }                                                                                                                  \
    extern "C" __global__ void __launch_bounds__(BATCH_THREADS, solve_blocks)                                          \
        solve_batch_##letter(const __grid_constant__ BatchArguments args) {                                            \
        solve_batch<T>(args);                                                                                          \
    }

BATCH_KERNELS(s, float, 4)
BATCH_KERNELS(d, double, 3)
BATCH_KERNELS(c, Complex<float>, 3)
BATCH_KERNELS(z, Complex<double>, 3)

#define NARROW_KERNEL(name, function)                                                                                  \
    extern "C" __global__ void __launch_bounds__(NARROW_THREADS) name(const __grid_constant__ NarrowArguments args) {  \
        function(args);                                                                                                \
    }

NARROW_KERNEL(multiply_bf16, multiply_halves<Narrow::Bfloat16>)
NARROW_KERNEL(multiply_f16, multiply_halves<Narrow::Float16>)
NARROW_KERNEL(multiply_u8, multiply_bytes)
