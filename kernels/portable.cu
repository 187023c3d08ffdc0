// The kernels for every GPU from sm_75 on.
#include "plain.cuh"
#include "solve.cuh"

PACK_KERNEL(pack_plain_s, Plain<float>, float)
PACK_KERNEL(pack_plain_d, Plain<double>, double)
PACK_KERNEL(pack_plain_c, Plain<float>, Complex<float>)
PACK_KERNEL(pack_plain_z, Plain<double>, Complex<double>)

extern "C" __global__ void __launch_bounds__(PLAIN_THREADS, 2) multiply_plain_s(const MultiplyArguments args) {
    multiply_plain<float, FmaUnits<float>>(args);
}

extern "C" __global__ void __launch_bounds__(PLAIN_THREADS, 1) multiply_plain_d(const MultiplyArguments args) {
#if __CUDA_ARCH__ >= 800
    multiply_plain<double, SmallMma>(args);
#else
    multiply_plain<double, FmaUnits<double>>(args);
#endif
}

SOLVE_KERNEL(solve_s, float)
SOLVE_KERNEL(solve_d, double)
SOLVE_KERNEL(solve_c, Complex<float>)
SOLVE_KERNEL(solve_z, Complex<double>)
