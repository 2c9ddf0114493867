// The inner loops for x86 CPUs with AVX2.
#include "impl/host/isa/target.hpp"

#if defined(__x86_64__)
REPROSPARSE_BEGIN_TARGET("avx2,bmi,bmi2,popcnt")

#include "impl/host/isa/all_loops.hpp"

namespace reprosparse::impl::host {
namespace {

struct Avx2 {
  static constexpr int vector_bytes = 32;
  static constexpr bool has_fast_gather = false;
  using Integers = VectorOf<std::uint32_t, 8>::Type;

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
};

}  // namespace

Loops avx2_loops(ScalarKind scalar) { return visit_scalar(scalar, AllLoops<Avx2>{}); }

}  // namespace reprosparse::impl::host

REPROSPARSE_END_TARGET
#endif
