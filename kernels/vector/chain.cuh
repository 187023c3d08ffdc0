// From Hopper on, a kernel can be launched while the one before it still runs, which hides the gap between them.
#pragma once

// Comes before the first access to global memory. It does nothing unless the launch asked for the overlap.
__device__ inline void follow_previous_kernel() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}
