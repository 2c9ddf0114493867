// Exact sums of a tile's rows, at the price of two ordinary ones.
//
// With all terms of the tile below 2^e, each is split into a multiple of 2^(e-45) and a rest. Up to
// 256 of the former add up without rounding, and so do the rests if they are multiples of
// 2^(e-91). One addition then rounds the true sum, however much it cancels. A rest with lower bits
// (its term is below 2^(e-39), or is not finite) becomes NaN, which sends its row to the slower
// tiers of exact.hpp. The splitting is ExtractVector of Rump, Ogita and Oishi.
#pragma once

#include "impl/host/spmv/ordered_sums.hpp"
#include "impl/host/spmv/products.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Real>
class ExactSums {
 public:
  /// `terms` is padded with zeros.
  ExactSums(const Tile<Isa>& tile, const Real* terms) : tile_(tile), terms_(terms) {
    alignas(cache_line_bytes) double highs[tile_entries + 2 * vector_padding];
    alignas(cache_line_bytes) double lows[tile_entries + 2 * vector_padding];
    split(highs, lows);
    OrderedSums<Isa, double>::run(tile, highs, high_);
    OrderedSums<Isa, double>::run(tile, lows, low_);
  }

  void round(Real* sums) const {
    int unfinished = 0;
    for (int row = 0, rows = tile_.rows; row < rows; ++row) {
      sums[row] = round_pair<Real>(high_[row], low_[row]);
      unfinished += is_split(row) ? 0 : 1;
    }
    for (int row = 0; unfinished > 0; ++row) {
      if (!is_split(row)) {
        sums[row] = round_slowly(tile_.offsets[row], tile_.offsets[row + 1]);
        --unfinished;
      }
    }
  }

  void add_to(LongAccumulator& sum) const {
    for (int row = 0; row < tile_.rows; ++row) {
      if (is_split(row)) {
        sum.add(high_[row]);
        sum.add(low_[row]);
      } else {
        for (int k = tile_.offsets[row]; k < tile_.offsets[row + 1]; ++k) {
          sum.add(widen(terms_[k]));
        }
      }
    }
  }

 private:
  using Doubles = Simd<Isa, double>;
  using Vector = typename Doubles::Vector;
  using Bits = typename Doubles::Bits;
  static constexpr int width = Doubles::width;

  bool is_split(int row) const { return !__builtin_isnan(low_[row]); }

  /// The least biased exponent that all terms but NaNs lie below.
  int exponent_bound() const {
    static_assert(2 * width <= vector_padding);
    Vector largest[2] = {};
    for (int k = 0, count = tile_.entries; k < count; k += 2 * width) {
      for (int v = 0; v < 2; ++v) {
        const auto bits = reinterpret_cast<Bits>(Doubles::convert(terms_ + k + v * width));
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

  void split(double* highs, double* lows) const {
    constexpr int headroom = 7;
    constexpr int low_shift = 46;
    // One more than needed, so that the sum of the high parts cannot overflow either.
    const int exponent = larger(exponent_bound() + headroom, low_shift + 1);
    const double high_rounder = rounder(exponent < 0x7fe ? exponent : 0x7ff);
    const double low_rounder = rounder(exponent - low_shift);
    const Real* terms = terms_;
    for (int k = 0, count = tile_.entries + sum_lanes; k < count; k += width) {
      const Vector term = Doubles::convert(terms + k);
      const Vector high = (term + high_rounder) - high_rounder;
      const Vector low = term - high;
      const Bits inexact = (low + low_rounder) - low_rounder != low;
      Doubles::store(highs + k, high);
      Doubles::store(lows + k, reinterpret_cast<Vector>(reinterpret_cast<Bits>(low) | inexact));
    }
  }

  Real round_slowly(int begin, int end) const {
    const auto term = [terms = terms_](Index k) { return terms[k]; };
    if (const double settled = non_finite_sum(begin, end, term, 0); !is_finite(settled)) {
      return static_cast<Real>(settled);
    }
    Cascade cascade{};
    for (int k = begin; k < end; ++k) {
      cascade.add(widen(terms_[k]));
    }
    Real sum = 0;
    return cascade.round(sum) ? sum : long_sum<Real>(begin, end, term);
  }

  const Tile<Isa>& tile_;
  const Real* terms_;
  alignas(cache_line_bytes) double high_[tile_rows + vector_padding];
  alignas(cache_line_bytes) double low_[tile_rows + vector_padding];
};

/// Adds all products of a tile to `sum`.
template <class Isa, class Scalar>
void add_exactly(const Tile<Isa>& tile, const Products<Isa, Scalar>& products, ExactSum& sum) {
  for (int part = 0; part < ScalarTraits<Scalar>::parts; ++part) {
    ExactSums<Isa, RealOf<Scalar>>(tile, products.part(part)).add_to(sum.parts[part]);
  }
  if (tile.first_entry % (LongAccumulator::terms_between_carries / 2) < tile_entries) {
    sum.carry();
  }
}

}  // namespace reprosparse::impl::host
