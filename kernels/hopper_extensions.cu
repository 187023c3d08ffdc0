// Narrow products on Hopper's tensor cores.
#include "narrow/hopper.cuh"
#include "narrow/prepare.cuh"

#define MAPPED_KERNEL(name, kind)                                                                                      \
    extern "C" __global__ void __cluster_dims__(2) __launch_bounds__(PIPELINE_THREADS, 1)                              \
        name(const __grid_constant__ MappedArguments args) {                                                           \
        multiply_mapped<kind>(args);                                                                                   \
    }

MAPPED_KERNEL(multiply_mapped_bf16, Narrow::Bfloat16)
MAPPED_KERNEL(multiply_mapped_f16, Narrow::Float16)
MAPPED_KERNEL(multiply_mapped_u8, Narrow::Byte)

#define PREPARE_KERNEL(name, work)                                                                                     \
    extern "C" __global__ void __launch_bounds__(PREPARE_THREADS)                                                      \
        name(const __grid_constant__ PrepareArguments args) {                                                          \
        work;                                                                                                          \
    }

PREPARE_KERNEL(copy_halves, copy_lines<uint16_t>(args.from[blockIdx.y], args.to[blockIdx.y]))
PREPARE_KERNEL(copy_bytes, copy_lines<uint8_t>(args.from[blockIdx.y], args.to[blockIdx.y]))
PREPARE_KERNEL(sum_bytes, sum_lines(args, blockIdx.y))
