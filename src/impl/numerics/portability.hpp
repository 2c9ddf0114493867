// Function qualifiers for code that runs on hosts and devices. They need no Kokkos header, which
// keeps most of the library quick to compile.
#pragma once

#include <cstdint>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#if defined(__CUDACC__) || defined(__HIP__)
#define REPROSPARSE_INLINE __host__ __device__ inline __attribute__((always_inline))
#define REPROSPARSE_OUT_OF_LINE __host__ __device__ __attribute__((noinline))
#define REPROSPARSE_DEVICE __device__ inline __attribute__((always_inline))
#define REPROSPARSE_DEVICE_OUT_OF_LINE __device__ __attribute__((noinline))
#else
#define REPROSPARSE_INLINE inline
#define REPROSPARSE_OUT_OF_LINE __attribute__((noinline))
#define REPROSPARSE_DEVICE inline
#define REPROSPARSE_DEVICE_OUT_OF_LINE __attribute__((noinline))
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define REPROSPARSE_DEVICE_PASS
#define REPROSPARSE_UNROLL _Pragma("unroll")
#define REPROSPARSE_UNROLL_BY_4 _Pragma("unroll 4")
#define REPROSPARSE_NO_UNROLL _Pragma("unroll 1")
#else
#define REPROSPARSE_UNROLL
#define REPROSPARSE_UNROLL_BY_4
#define REPROSPARSE_NO_UNROLL
#endif

namespace reprosparse::impl {

template <class T>
REPROSPARSE_INLINE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
REPROSPARSE_INLINE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
REPROSPARSE_INLINE constexpr T divide_up(T a, T b) {
  return (a + b - 1) / b;
}

REPROSPARSE_INLINE int count_bits(std::uint64_t mask) {
#if defined(__CUDA_ARCH__)
  return __popcll(mask);
#else
  return __builtin_popcountll(mask);
#endif
}

REPROSPARSE_INLINE int count_bits(std::uint32_t mask) {
#if defined(__CUDA_ARCH__)
  return __popc(mask);
#else
  return __builtin_popcount(mask);
#endif
}

/// For a mask that is not 0.
REPROSPARSE_INLINE int leading_zeros(std::uint64_t mask) {
#if defined(__CUDA_ARCH__)
  return __clzll(static_cast<std::int64_t>(mask));
#else
  return __builtin_clzll(mask);
#endif
}

REPROSPARSE_INLINE int leading_zeros(std::uint32_t mask) {
#if defined(__CUDA_ARCH__)
  return __clz(static_cast<int>(mask));
#else
  return __builtin_clz(mask);
#endif
}

}  // namespace reprosparse::impl
