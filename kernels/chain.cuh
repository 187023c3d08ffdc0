// From Hopper on, a kernel can be launched while the one before it still runs. These do nothing unless a launch asked
// for that overlap.
#pragma once

// Once every block has come here, the next kernel's may take the places that are free.
__device__ inline void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

// Comes before the first access to memory that the previous kernel may use.
__device__ inline void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
