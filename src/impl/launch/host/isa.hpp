// Turns on one instruction set for the rest of a per_isa.cpp, which the build compiles once for
// each. A compiler flag would also reach the inline functions that other files share, and the
// linker could then hand those to a CPU that cannot run them. So include all shared headers before
// this one, and after it only templates on `ThisIsa`, whose machine code has names of its own.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "impl/launch/host/launcher.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#define REPROSPARSE_PRAGMA(text) _Pragma(#text)

#if defined(__clang__)
#define REPROSPARSE_BEGIN_TARGET(features) \
  REPROSPARSE_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define REPROSPARSE_END_TARGET REPROSPARSE_PRAGMA(clang attribute pop)
#else
#define REPROSPARSE_BEGIN_TARGET(features) REPROSPARSE_PRAGMA(GCC target(features))
// GCC instantiates templates at the end of the file, so the target has to last until then.
#define REPROSPARSE_END_TARGET
#endif

#if defined(REPROSPARSE_ISA_AVX512)
REPROSPARSE_BEGIN_TARGET("avx512f,avx512vl,avx512bw,avx512dq,bmi,bmi2,popcnt")
#elif defined(REPROSPARSE_ISA_AVX2)
REPROSPARSE_BEGIN_TARGET("avx2,bmi,bmi2,popcnt")
#else
#undef REPROSPARSE_END_TARGET
#define REPROSPARSE_END_TARGET
#endif

#include "impl/launch/host/simd.hpp"

namespace reprosparse::impl::host {
namespace {  // NOLINT(cert-dcl59-cpp,google-build-namespaces,misc-anonymous-namespace-in-header)

/// The width of the vectors, and the few operations that the compiler cannot find itself.
#if defined(REPROSPARSE_ISA_AVX512)
struct ThisIsa {
  static constexpr InstructionSet set = InstructionSet::avx512;
  static constexpr int vector_bytes = 64;
  static constexpr bool has_fast_gather = true;
  static constexpr bool has_masks = true;
  using Integers = VectorOf<std::uint32_t, 16>::Type;
  using EightIndices = VectorOf<std::int32_t, 8>::Type;
  using Words = VectorOf<std::uint64_t, 8>::Type;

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

  /// The products of the words' low halves.
  REPROSPARSE_HOT static Words multiply_halves(Words x, Words y) {
    return reinterpret_cast<Words>(
        _mm512_maskz_mul_epu32(0xff, reinterpret_cast<__m512i>(x), reinterpret_cast<__m512i>(y)));
  }

  /// In a table of eight.
  REPROSPARSE_HOT static Integers look_up(const std::int32_t* table, Integers indices) {
    return reinterpret_cast<Integers>(_mm512_maskz_permutexvar_epi32(
        0xffff, reinterpret_cast<__m512i>(indices), _mm512_maskz_loadu_epi32(0xff, table)));
  }

  // The rest take or return a mask, with a bit for each element. Where it has none, they touch no
  // memory, and a load gives zero. Real values come eight at a time.

  REPROSPARSE_HOT static unsigned first_elements(Index count) {
    return _bzhi_u32(0xffff, static_cast<unsigned>(smaller<Index>(count, 16)));
  }

  REPROSPARSE_HOT static unsigned nonzero_elements(Integers vector) {
    return _mm512_test_epi32_mask(reinterpret_cast<__m512i>(vector),
                                  reinterpret_cast<__m512i>(vector));
  }

  REPROSPARSE_HOT static Integers load(const std::uint32_t* from, unsigned mask) {
    return reinterpret_cast<Integers>(_mm512_maskz_loadu_epi32(mask, from));
  }

  REPROSPARSE_HOT static EightIndices load_indices(const std::int32_t* from, unsigned mask) {
    return reinterpret_cast<EightIndices>(_mm256_maskz_loadu_epi32(mask, from));
  }

  /// Their low halves.
  REPROSPARSE_HOT static EightIndices load_indices(const std::int64_t* from, unsigned mask) {
    return reinterpret_cast<EightIndices>(
        _mm512_maskz_cvtepi64_epi32(0xff, _mm512_maskz_loadu_epi64(mask, from)));
  }

  template <class Real>
  REPROSPARSE_HOT static auto load_reals(const Real* from, unsigned mask) {
    if constexpr (std::is_same_v<Real, double>) {
      return _mm512_maskz_loadu_pd(mask, from);
    } else {
      return _mm256_maskz_loadu_ps(mask, from);
    }
  }

  template <class Real, class Vector>
  REPROSPARSE_HOT static void store_reals(Real* to, Vector values, unsigned mask) {
    if constexpr (std::is_same_v<Real, double>) {
      _mm512_mask_storeu_pd(to, mask, values);
    } else {
      _mm256_mask_storeu_ps(to, mask, values);
    }
  }

  template <class Real>
  REPROSPARSE_HOT static auto gather(const Real* from, EightIndices indices, unsigned mask) {
    const auto places = reinterpret_cast<__m256i>(indices);
    if constexpr (std::is_same_v<Real, double>) {
      return _mm512_mask_i32gather_pd(_mm512_setzero_pd(), mask, places, from, 8);
    } else {
      return _mm256_mmask_i32gather_ps(_mm256_setzero_ps(), mask, places, from, 4);
    }
  }

  template <class Real, class Vector>
  REPROSPARSE_HOT static void scatter(Real* to, EightIndices indices, Vector values,
                                      unsigned mask) {
    const auto places = reinterpret_cast<__m256i>(indices);
    if constexpr (std::is_same_v<Real, double>) {
      _mm512_mask_i32scatter_pd(to, mask, places, values, 8);
    } else {
      _mm256_mask_i32scatter_ps(to, mask, places, values, 4);
    }
  }

  /// Stores the chosen elements next to one another, and returns their end.
  template <class Integer>
  REPROSPARSE_HOT static Integer* append(Integer* to, Integers vector, unsigned mask) {
    const __m512i chosen = _mm512_maskz_compress_epi32(mask, reinterpret_cast<__m512i>(vector));
    const int count = __builtin_popcount(mask);
    const unsigned stored = _bzhi_u32(0xffff, count);
    if constexpr (sizeof(Integer) == 4) {
      _mm512_mask_storeu_epi32(to, stored, chosen);
    } else {
      const __m256i low = _mm512_maskz_extracti64x4_epi64(0xf, chosen, 0);
      const __m256i high = _mm512_maskz_extracti64x4_epi64(0xf, chosen, 1);
      _mm512_mask_storeu_epi64(to, stored, _mm512_maskz_cvtepu32_epi64(0xff, low));
      _mm512_mask_storeu_epi64(to + smaller(count, 8), stored >> 8,
                               _mm512_maskz_cvtepu32_epi64(0xff, high));
    }
    return to + count;
  }
};
#elif defined(REPROSPARSE_ISA_AVX2)
struct ThisIsa {
  static constexpr InstructionSet set = InstructionSet::avx2;
  static constexpr int vector_bytes = 32;
  static constexpr bool has_fast_gather = false;
  static constexpr bool has_masks = false;
  using Integers = VectorOf<std::uint32_t, 8>::Type;
  using Words = VectorOf<std::uint64_t, 4>::Type;

  REPROSPARSE_HOT static Integers widen(const std::uint16_t* from) {
    return reinterpret_cast<Integers>(
        _mm256_cvtepu16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from))));
  }

  /// In a table of eight.
  REPROSPARSE_HOT static Integers look_up(const std::int32_t* table, Integers indices) {
    return reinterpret_cast<Integers>(
        _mm256_permutevar8x32_epi32(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(table)),
                                    reinterpret_cast<__m256i>(indices)));
  }

  /// The products of the words' low halves.
  REPROSPARSE_HOT static Words multiply_halves(Words x, Words y) {
    return reinterpret_cast<Words>(
        _mm256_mul_epu32(reinterpret_cast<__m256i>(x), reinterpret_cast<__m256i>(y)));
  }

  /// The highest bit of each element.
  REPROSPARSE_HOT static unsigned top_bits(Integers vector) {
    return _mm256_movemask_ps(reinterpret_cast<__m256>(vector));
  }
};
#else
struct ThisIsa {
  static constexpr InstructionSet set = InstructionSet::portable;
  /// SSE2, NEON and VSX all have this width. Elsewhere the compiler emits scalar code.
  static constexpr int vector_bytes = 16;
  static constexpr bool has_fast_gather = false;
  static constexpr bool has_masks = false;
  using Words = VectorOf<std::uint64_t, 2>::Type;

  /// The products of the words' low halves.
  REPROSPARSE_HOT static Words multiply_halves(Words x, Words y) {
    return (x & 0xffffffff) * (y & 0xffffffff);
  }
};
#endif

}  // namespace
}  // namespace reprosparse::impl::host
