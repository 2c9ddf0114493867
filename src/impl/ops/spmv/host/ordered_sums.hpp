// The contract's sum of at most 256 terms, for several rows at once.
//
// A row's eight lanes are one or more vectors, and terms past its end are masked to +0. The tree
// that joins the lanes adds the upper half to the lower three times. Once a row is down to one
// vector, the halves of two rows share an addition, and so on until each row is one element.
//
// The lanes start from their first terms, and +0 is added last. That gives the same bits: either
// way it only turns a sum of -0 into +0.
#pragma once

#include "impl/ops/spmv/host/tile.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Real>
class OrderedSums {
 public:
  using Reals = LaneSimd<Isa, Real>;
  using Vector = typename Reals::Vector;
  static constexpr int width = Reals::width;

  /// `terms` and `sums` are padded.
  REPROSPARSE_OUT_OF_LINE static void run(const Tile<Isa>& tile, const Real* terms, Real* sums) {
    const std::int32_t* offsets = tile.offsets;
    run_rows(tile.rows, sums, [=](int row) REPROSPARSE_HOT {
      const Real* first = terms + offsets[row];
      return lanes_of(offsets[row + 1] - offsets[row], [=](Index k, int lane) REPROSPARSE_HOT {
        return Reals::load(first + k + lane);
      });
    });
  }

  /// Forms the products on the way. Reads up to `sum_lanes` entries past the tile's.
  template <class Stored>
  REPROSPARSE_OUT_OF_LINE static void run_fused(const Tile<Isa>& tile, const Stored* values,
                                                const Real* x, Real* sums) {
    const std::int32_t* offsets = tile.offsets;
    const std::int32_t* columns = tile.columns;
    run_rows(tile.rows, sums, [=](int row) REPROSPARSE_HOT {
      const Stored* row_values = values + offsets[row];
      const std::int32_t* row_columns = columns + offsets[row];
      return lanes_of(offsets[row + 1] - offsets[row], [=](Index k, int lane) REPROSPARSE_HOT {
        if (lane == 0) {
          prefetch_entries<Isa>(row_values + k, row_columns + k);
        }
        return Reals::convert(row_values + k + lane) * Reals::gather(x, row_columns + k + lane);
      });
    });
  }

  /// `row_vector(row)` is a row's `lanes_of`. It is asked for whole vectors of rows.
  template <class RowVector>
  REPROSPARSE_HOT static void run_rows(int rows, Real* sums, const RowVector& row_vector) {
    for (int row = 0; row < rows; row += width) {
      Reals::store(sums + row, join<width>(row, row_vector) + Vector{});
    }
  }

  /// The lanes of `length` terms, joined down to one vector. `terms(k, lane)` is the vector from
  /// term k + lane on, and may be asked for up to `sum_lanes` terms past the end.
  template <class Terms>
  REPROSPARSE_HOT static Vector lanes_of(int length, const Terms& terms) {
    static constexpr Masks masks;
    Vector lanes[vectors];
    if (length <= sum_lanes) {
      for (int v = 0; v < vectors; ++v) {
        lanes[v] = Reals::keep(terms(0, v * width), masks.rows[length] + v * width);
      }
    } else {
      for (int v = 0; v < vectors; ++v) {
        lanes[v] = terms(0, v * width);
      }
      Index k = sum_lanes;
      for (; k + sum_lanes < length; k += sum_lanes) {
        for (int v = 0; v < vectors; ++v) {
          lanes[v] += terms(k, v * width);
        }
      }
      for (int v = 0; v < vectors; ++v) {
        lanes[v] += Reals::keep(terms(k, v * width), masks.rows[length - k] + v * width);
      }
    }
    for (int half = vectors / 2; half > 0; half /= 2) {
      for (int v = 0; v < half; ++v) {
        lanes[v] += lanes[v + half];
      }
    }
    return lanes[0];
  }

 private:
  static constexpr int vectors = sum_lanes / width;

  /// Row n keeps the first n lanes.
  struct Masks {
    alignas(cache_line_bytes) typename Reals::Bit rows[sum_lanes + 1][sum_lanes] = {};

    constexpr Masks() {
      for (int n = 0; n <= sum_lanes; ++n) {
        for (int lane = 0; lane < n; ++lane) {
          rows[n][lane] = -1;
        }
      }
    }
  };

  /// `Rows` rows side by side, each joined down to `width / Rows` elements.
  template <int Rows, class RowVector>
  REPROSPARSE_HOT static Vector join(int first, const RowVector& row_vector) {
    if constexpr (Rows == 1) {
      return row_vector(first);
    } else {
      const Vector left = join<Rows / 2>(first, row_vector);
      const Vector right = join<Rows / 2>(first + Rows / 2, row_vector);
      return add_halves<width / Rows>(left, right, std::make_integer_sequence<int, width>{});
    }
  }

  template <int Half, int... I>
  REPROSPARSE_HOT static Vector add_halves(Vector left, Vector right,
                                           std::integer_sequence<int, I...> /*indices*/) {
    return __builtin_shufflevector(left, right, (I / Half * 2 * Half + I % Half)...) +
           __builtin_shufflevector(left, right, (I / Half * 2 * Half + I % Half + Half)...);
  }
};

}  // namespace reprosparse::impl::host
