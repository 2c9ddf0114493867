// The inner loops for x86 CPUs with AVX-512.
#include "impl/host/isa/target.hpp"

#if defined(__x86_64__)
REPROSPARSE_BEGIN_TARGET("avx512f,avx512vl,avx512bw,avx512dq,bmi,bmi2,popcnt")

#include "impl/host/isa/all_loops.hpp"

namespace reprosparse::impl::host {
namespace {

struct Avx512 {
  static constexpr int vector_bytes = 64;
  static constexpr bool has_fast_gather = true;
  using Integers = VectorOf<std::uint32_t, 16>::Type;

  REPROSPARSE_HOT static Integers widen(const std::uint16_t* from) {
    return reinterpret_cast<Integers>(_mm512_maskz_cvtepu16_epi32(0xffff, load(from)));
  }

  REPROSPARSE_HOT static __m512d gather(const double* from, const std::int32_t* indices) {
    return _mm512_mask_i32gather_pd(_mm512_setzero_pd(), 0xff, load(indices), from, 8);
  }

  REPROSPARSE_HOT static __m256 gather(const float* from, const std::int32_t* indices) {
    return _mm256_i32gather_ps(from, load(indices), 4);
  }

  REPROSPARSE_HOT static __m256i load(const void* from) {
    return _mm256_loadu_si256(static_cast<const __m256i*>(from));
  }

  /// In a table of eight.
  REPROSPARSE_HOT static Integers look_up(const std::int32_t* table, Integers indices) {
    return reinterpret_cast<Integers>(_mm512_maskz_permutexvar_epi32(
        0xffff, reinterpret_cast<__m512i>(indices), _mm512_maskz_loadu_epi32(0xff, table)));
  }
};

}  // namespace

/// Only the real SpMV gains from the wider vectors and the gather instruction.
Loops avx512_loops(ScalarKind scalar) {
  Loops loops = avx2_loops(scalar);
  visit_scalar(scalar, [&](auto zero) {
    if constexpr (!is_complex<decltype(zero)>) {
      static constexpr SpmvLoopsFor<Avx512, decltype(zero)> spmv{};
      loops.spmv = &spmv;
    }
  });
  return loops;
}

}  // namespace reprosparse::impl::host

REPROSPARSE_END_TARGET
#endif
