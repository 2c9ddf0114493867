// Ordered sums for a multivector. A vector holds one lane of several columns, so each entry of A is
// read once for all of them. Where x's rows are contiguous, nothing is gathered.
#pragma once

#include "impl/ops/spmv/host/tile.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Real>
class WideSums {
 public:
  WideSums(const SpmvCall& call, const Tile<Isa>& tile, const Real* values, Index first_row)
      : call_(call), tile_(tile), values_(values), first_row_(first_row) {}

  /// Computes y for the first columns, and returns their number. At most one is left.
  Index run() const {
    return call_.x.col_stride == 1 ? run_from<LaneSimd<Isa, Real>::width, true>(0)
                                   : run_from<SimdUpTo<Isa, Real, 4>::width, false>(0);
  }

 private:
  template <int Width, bool IsContiguous>
  Index run_from(Index column) const {
    for (; column + Width <= call_.x.cols; column += Width) {
      run_columns<Width, IsContiguous>(column);
    }
    if constexpr (Width > 2) {
      return run_from<Width / 2, IsContiguous>(column);
    } else {
      return column;
    }
  }

  template <int Width, bool IsContiguous>
  REPROSPARSE_OUT_OF_LINE void run_columns(Index column) const {
    using Reals = Simd<Isa, Real, Width>;
    const Real* x = &Strided<const Real>(call_.x)(0, column);
    const Index stride = call_.x.row_stride;
    const Index step = call_.x.col_stride;
    const auto row_of_x = [=](Index row) REPROSPARSE_HOT {
      if constexpr (IsContiguous) {
        return Reals::load(x + row * stride);
      } else {
        return Reals::generate([=](int i) REPROSPARSE_HOT { return (x + i * step)[row]; });
      }
    };
    const int rows = tile_.rows;
    Real row_sums[tile_rows][Width];
    const Real* values = values_;
    const std::int32_t* columns = tile_.columns;
    for (int row = 0; row < rows; ++row) {
      typename Reals::Vector lanes[sum_lanes] = {};
      for (Index k = tile_.offsets[row], end = tile_.offsets[row + 1]; k < end; k += sum_lanes) {
        prefetch<Isa>(values + k, prefetch_bytes);
        REPROSPARSE_UNROLL_HOT
        for (int lane = 0; lane < sum_lanes; ++lane) {
          if (k + lane == end) {
            break;
          }
          lanes[lane] += values[k + lane] * row_of_x(columns[k + lane]);
        }
      }
      const auto sums = join_lane_vectors<Isa>(lanes);
      Reals::store(row_sums[row], sums);
    }
    const LastStep<Real> last(call_);
    const Strided<Real> y(call_.y);
    const Index first_row = first_row_;
    if (last.only_stores()) {
      for (int row = 0; row < rows; ++row) {
        for (int i = 0; i < Width; ++i) {
          y(first_row + row, column + i) = canonical(row_sums[row][i]);
        }
      }
      return;
    }
    for (int row = 0; row < rows; ++row) {
      for (int i = 0; i < Width; ++i) {
        last(first_row + row, column + i, row_sums[row][i]);
      }
    }
  }

  const SpmvCall& call_;
  const Tile<Isa>& tile_;
  const Real* values_;
  Index first_row_;
};

}  // namespace reprosparse::impl::host
