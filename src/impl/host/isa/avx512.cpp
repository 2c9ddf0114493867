// The inner loops for x86 CPUs with AVX-512.
#include "impl/host/kernels.hpp"

#if defined(__x86_64__)
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(                                                      \
    __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq,bmi,bmi2,popcnt"))), \
    apply_to = function)
#else
#pragma GCC target("avx512f,avx512vl,avx512bw,avx512dq,bmi,bmi2,popcnt")
#endif

#include "impl/host/isa/kernel_set.hpp"

namespace reprosparse::impl::host {
namespace {

struct Avx512 {
  static constexpr int vector_bytes = 64;
  using Integers = VectorOf<std::uint32_t, 16>::Type;

  REPROSPARSE_HOT static Integers widen(const std::uint16_t* from) {
    return reinterpret_cast<Integers>(_mm512_maskz_cvtepu16_epi32(
        0xffff, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from))));
  }

  /// In a table of eight.
  REPROSPARSE_HOT static Integers look_up(const std::int32_t* table, Integers indices) {
    return reinterpret_cast<Integers>(_mm512_maskz_permutexvar_epi32(
        0xffff, reinterpret_cast<__m512i>(indices), _mm512_maskz_loadu_epi32(0xff, table)));
  }
};

}  // namespace

const Kernels& avx512_kernels(ScalarKind scalar) {
  return *visit_scalar(scalar, KernelSets<Avx512>{});
}

}  // namespace reprosparse::impl::host

#if defined(__clang__)
#pragma clang attribute pop
#endif
#endif
