// Copies between layouts and fills, for every GPU from sm_75 on.
#include "layout/copy.cuh"
#include "layout/fill.cuh"

#define COPY_KERNEL(name, function)                                                                                    \
    extern "C" __global__ void __launch_bounds__(LAYOUT_THREADS) name(const __grid_constant__ CopyArguments args) {    \
        function(args);                                                                                                \
    }

#define COPY_KERNELS(bytes, Word)                                                                                      \
    COPY_KERNEL(copy_squares_##bytes, copy_squares<Word>)                                                              \
    COPY_KERNEL(copy_singly_##bytes, copy_singly<Word>)

COPY_KERNELS(1, uint8_t)
COPY_KERNELS(2, uint16_t)
COPY_KERNELS(4, uint32_t)
COPY_KERNELS(8, uint64_t)
COPY_KERNELS(16, uint4)

// With fewer registers, the compiler works the loops' invariants out again in each turn.
#define FILL_KERNEL(name, ...)                                                                                         \
    extern "C" __global__ void __launch_bounds__(LAYOUT_THREADS, 4) name(const __grid_constant__ FillArguments args) { \
        __VA_ARGS__(args);                                                                                             \
    }

#define FILL_KERNELS(name, Part, PARTS, Real)                                                                          \
    FILL_KERNEL(regular_##name, fill_regularly<Part, PARTS>)                                                           \
    FILL_KERNEL(uniform_##name, fill_randomly<Part, PARTS, Real, Rule::Uniform>)                                       \
    FILL_KERNEL(gaussian_##name, fill_randomly<Part, PARTS, Real, Rule::Gaussian>)

FILL_KERNELS(f32, float, 1, float)
FILL_KERNELS(f64, double, 1, double)
FILL_KERNELS(c32, float, 2, float)
FILL_KERNELS(c64, double, 2, double)
FILL_KERNELS(f16, Half, 1, float)
FILL_KERNELS(bf16, Bfloat, 1, float)
FILL_KERNELS(u8, uint8_t, 1, float)
FILL_KERNELS(i8, int8_t, 1, float)
FILL_KERNELS(i32, int32_t, 1, double)

FILL_KERNEL(constant_runs, fill_runs)
