// Levels 1 and 2, for every GPU from sm_75 on.
#include "chain.cuh"
#include "vector/givens.cuh"
#include "vector/map.cuh"
#include "vector/mirror.cuh"
#include "vector/product.cuh"
#include "vector/reduce.cuh"
#include "vector/solve.cuh"
#include "vector/update.cuh"

#define KERNEL(letter, T, name, Arguments, ...)                                                                        \
    extern "C" __global__ void __launch_bounds__(__VA_ARGS__) name##_##letter(const vector::Arguments args) {          \
        await_previous_kernel();                                                                                       \
        admit_next_kernel();                                                                                           \
        vector::name<T>(args);                                                                                         \
    }

// The last arguments are the most threads in a block, and the fewest blocks that a multiprocessor must hold.
#define KERNELS(...)                                                                                                   \
    KERNEL(s, float, __VA_ARGS__)                                                                                      \
    KERNEL(d, double, __VA_ARGS__)                                                                                     \
    KERNEL(c, Complex<float>, __VA_ARGS__)                                                                             \
    KERNEL(z, Complex<double>, __VA_ARGS__)

KERNELS(map, MapArguments, vector::THREADS, 4)
KERNELS(reduce, ReduceArguments, vector::MOST_THREADS, 1)
KERNELS(givens, GivensArguments, 32, 1)
KERNELS(gather, ProductArguments, vector::MOST_THREADS, 1)
KERNELS(mirror, ProductArguments, vector::THREADS, 2)
KERNELS(finish, ProductArguments, vector::MOST_THREADS, 1)
KERNELS(update, UpdateArguments, vector::THREADS, 4)
KERNELS(solve, SolveArguments, vector::THREADS, 2)
