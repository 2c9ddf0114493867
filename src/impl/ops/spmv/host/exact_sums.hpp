// Exact sums of a tile's rows. One addition rounds the sums of a row's high and low parts, however
// much they cancel.
#pragma once

#include "impl/launch/host/splitter.hpp"
#include "impl/ops/spmv/host/ordered_sums.hpp"
#include "impl/ops/spmv/host/products.hpp"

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
  static constexpr int width = Doubles::width;

  bool is_split(int row) const { return !__builtin_isnan(low_[row]); }

  void split(double* highs, double* lows) const {
    const Real* terms = terms_;
    const Splitter<Isa> splitter(terms, tile_.entries);
    for (int k = 0, count = tile_.entries + sum_lanes; k < count; k += width) {
      Vector high;
      Vector low;
      splitter.split(Doubles::convert(terms + k), high, low);
      Doubles::store(highs + k, high);
      Doubles::store(lows + k, low);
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
