// Negative controls: each kernel has a fault that check_code.py must report.
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif

extern "C" {

// These two are fused by the compiler alone, which is what the library's arithmetic must prevent.
__global__ void fused_double(double* a) { a[0] = a[1] * a[2] + a[3]; }
__global__ void fused_float(float* a) { a[0] = a[1] * a[2] + a[3]; }
// A bare sum, which a later pass may fuse with a product.
__global__ void fusable_double(double* a) { a[0] = a[1] + a[2]; }

__global__ void atomic_double(double* a) { atomicAdd(a, a[1]); }
__global__ void atomic_float(float* a) { atomicAdd(a, a[1]); }

__global__ void sync_missing(int* a) {
  a[threadIdx.x] = a[0];
  a[1] = a[threadIdx.x ^ 1];
}

#ifndef __HIPCC__
__global__ void sync_whole_warp(int* a) {
  a[threadIdx.x] = a[0];
  __syncwarp();
  a[1] = a[threadIdx.x ^ 1];
}
#endif

__global__ void sync_by_workgroup(int* a) {
  a[threadIdx.x] = a[0];
  __syncthreads();
  a[1] = a[threadIdx.x ^ 1];
}
}
