// Ordered sums for a multivector whose rows are contiguous. A vector holds one lane of several
// columns, so each entry of A loads a stretch of x and nothing is gathered.
#pragma once

#include "impl/ops/spmv/host/tile.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Real>
class WideSums {
 public:
  WideSums(const SpmvCall& call, const Tile<Isa>& tile, const Real* values, Index first_row)
      : call_(call), tile_(tile), values_(values), first_row_(first_row) {}

  /// Computes y for the first columns, and returns their number. At most one is left.
  Index run() const { return run_from<LaneSimd<Isa, Real>::width>(0); }

 private:
  template <int Width>
  Index run_from(Index column) const {
    for (; column + Width <= call_.x.cols; column += Width) {
      run_columns<Width>(column);
    }
    if constexpr (Width > 2) {
      return run_from<Width / 2>(column);
    } else {
      return column;
    }
  }

  template <int Width>
  REPROSPARSE_OUT_OF_LINE void run_columns(Index column) const {
    using Reals = Simd<Isa, Real, Width>;
    const Real* x = &Strided<const Real>(call_.x)(0, column);
    const Index stride = call_.x.row_stride;
    const LastStep<Real> last(call_);
    const Real* values = values_;
    const std::int32_t* columns = tile_.columns;
    for (int row = 0; row < tile_.rows; ++row) {
      typename Reals::Vector lanes[sum_lanes] = {};
      for (Index k = tile_.offsets[row], end = tile_.offsets[row + 1]; k < end; k += sum_lanes) {
        prefetch<Isa>(values + k, prefetch_bytes);
        REPROSPARSE_UNROLL_HOT
        for (int lane = 0; lane < sum_lanes; ++lane) {
          if (k + lane == end) {
            break;
          }
          lanes[lane] += values[k + lane] * Reals::load(x + columns[k + lane] * stride);
        }
      }
      const auto sums = join_lane_vectors<Isa>(lanes);
      for (int i = 0; i < Width; ++i) {
        last(first_row_ + row, column + i, sums[i]);
      }
    }
  }

  const SpmvCall& call_;
  const Tile<Isa>& tile_;
  const Real* values_;
  Index first_row_;
};

}  // namespace reprosparse::impl::host
