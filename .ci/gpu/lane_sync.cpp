// Kernels whose only synchronisation is the library's lane sync, to see what that compiles to.
#include "impl/launch/gpu/lane_group.hpp"

template <int Width>
__device__ void exchange(int* a) {
  a[threadIdx.x] = a[0];
  reprosparse::impl::gpu::HardwareLaneGroup<Width>().sync();
  a[1] = a[threadIdx.x ^ 1];
}

extern "C" {
__global__ void whole_wave(int* a) { exchange<reprosparse::impl::gpu::hardware_lanes>(a); }
__global__ void part_2(int* a) { exchange<2>(a); }
__global__ void part_8(int* a) { exchange<8>(a); }
__global__ void part_16(int* a) { exchange<16>(a); }
}
