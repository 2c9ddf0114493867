// Splits terms so that their exact sum costs two ordinary ones.
//
// With all terms below 2^e, each is split into a multiple of 2^(e-45) and a rest. Up to 256 of the
// former add up without rounding, and so do the rests if they are multiples of 2^(e-91). A rest
// with lower bits (its term is below 2^(e-39), or is not finite) becomes NaN, which sends its sum
// to the slower tiers of exact.hpp. The splitting is ExtractVector of Rump, Ogita and Oishi.
#pragma once

#include "impl/launch/host/simd.hpp"

namespace reprosparse::impl::host {

template <class Isa>
class Splitter {
 public:
  using Doubles = Simd<Isa, double>;
  using Vector = typename Doubles::Vector;

  /// For `count` terms, which are followed by `vector_padding` zeros or fill whole chunks.
  template <class Real>
  REPROSPARSE_HOT Splitter(const Real* terms, int count) {
    constexpr int headroom = 7;
    constexpr int low_shift = 46;
    // One more than needed, so that the sum of the high parts cannot overflow either.
    const int exponent = larger(exponent_bound(terms, count) + headroom, low_shift + 1);
    high_rounder_ = rounder(exponent < 0x7fe ? exponent : 0x7ff);
    low_rounder_ = rounder(exponent - low_shift);
  }

  REPROSPARSE_HOT void split(Vector term, Vector& high, Vector& low) const {
    high = (term + high_rounder_) - high_rounder_;
    low = term - high;
    const Bits inexact = (low + low_rounder_) - low_rounder_ != low;
    low = reinterpret_cast<Vector>(reinterpret_cast<Bits>(low) | inexact);
  }

 private:
  using Bits = typename Doubles::Bits;
  static constexpr int width = Doubles::width;

  /// The least biased exponent that all terms but NaNs lie below.
  template <class Real>
  static int exponent_bound(const Real* terms, int count) {
    static_assert(2 * width <= vector_padding);
    Vector largest[2] = {};
    for (int k = 0; k < count; k += 2 * width) {
      for (int v = 0; v < 2; ++v) {
        const auto bits = reinterpret_cast<Bits>(Doubles::convert(terms + k + v * width));
        const auto size = reinterpret_cast<Vector>(bits & INT64_MAX);
        largest[v] = size > largest[v] ? size : largest[v];
      }
    }
    double bound = 0;
    for (int i = 0; i < width; ++i) {
      bound = larger(bound, larger<double>(largest[0][i], largest[1][i]));
    }
    return static_cast<int>(bits_of(bound) >> 52) + 1;
  }

  /// Adding and subtracting 1.5 * 2^exponent rounds to a multiple of 2^(exponent - 52). Beyond the
  /// range of double it is NaN.
  static double rounder(int biased_exponent) {
    const auto exponent = static_cast<std::uint64_t>(smaller(biased_exponent, 0x7ff));
    return bit_cast<double>(exponent << 52 | std::uint64_t{1} << 51);
  }

  double high_rounder_ = 0;
  double low_rounder_ = 0;
};

}  // namespace reprosparse::impl::host
