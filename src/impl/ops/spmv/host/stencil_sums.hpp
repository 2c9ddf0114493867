// Sums of a tile in which most rows are the one before, moved by one column.
//
// Term k of neighbouring rows then reads neighbouring elements of x. A vector holds one running sum
// of several rows, so nothing is gathered and nothing is added across a vector.
#pragma once

#include "impl/launch/host/simd.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Real>
class StencilSums {
 public:
  StencilSums(const TileHeader& header, const std::byte* data)
      : runs_(reinterpret_cast<const RowRun*>(data)), header_(header) {}

  bool pays_off() const {
    if (header_.mode != TileMode::shapes) {
      return false;
    }
    int rows = 0;
    for (int r = 0; r < header_.runs; ++r) {
      rows += is_stencil(runs_[r]) ? runs_[r].rows : 0;
    }
    return 100 * rows >= least_stencil_percent * header_.rows;
  }

  /// Returns false if it cannot prove an exact sum. Reads up to `sum_lanes` values past the tile's.
  template <class Stored>
  bool run(Summation summation, const Stored* values, const Real* x, Real* sums) const {
    if (summation == Summation::ordered) {
      return run_with<Ordered>(values, x, sums);
    }
    if constexpr (std::is_same_v<Real, double>) {
      return run_with<Exact>(values, x, sums);
    } else {
      return false;
    }
  }

 private:
  using Reals = LaneSimd<Isa, Real>;
  using Vector = typename Reals::Vector;
  static constexpr int width = Reals::width;

  // `Value` is a vector of rows or a single one.
  template <class Value>
  struct Ordered {
    Value lanes[sum_lanes];

    REPROSPARSE_HOT void add(int lane, Value term) { lanes[lane] += term; }
    REPROSPARSE_HOT Value sum() const { return join_lane_vectors<Isa>(lanes); }
    REPROSPARSE_HOT static bool is_proved() { return true; }
  };

  /// The `Cascade` of exact.hpp, for the case that nothing is lost.
  template <class Value>
  struct Exact {
    Value high;
    Value low;
    Value lost;

    REPROSPARSE_HOT static Value two_sum(Value& sum, Value term) {
      const Value before = sum;
      sum += term;
      const Value taken = sum - before;
      return (before - (sum - taken)) + (term - taken);
    }

    REPROSPARSE_HOT void add(int /*lane*/, Value term) {
      // Keeps any error that is not zero. An overflow or NaN stays in `low`, and so comes again.
      const Value error = two_sum(low, two_sum(high, term));
      lost = error != 0 ? error : lost;
    }
    REPROSPARSE_HOT Value sum() const { return high + low; }

    REPROSPARSE_HOT bool is_proved() const {
      std::uint64_t words[sizeof(Value) / sizeof(std::uint64_t)];
      std::memcpy(words, &lost, sizeof(words));
      std::uint64_t any = 0;
      for (const std::uint64_t word : words) {
        any |= word;
      }
      return any == 0;
    }
  };

  static bool is_stencil(const RowRun& run) { return run.step == 1 && run.rows >= width; }

  template <template <class> class Sum, class Stored>
  REPROSPARSE_OUT_OF_LINE bool run_with(const Stored* values, const Real* x, Real* sums) const {
    const auto* shapes = reinterpret_cast<const std::int32_t*>(runs_ + header_.runs);
    bool proved = true;
    for (int r = 0; r < header_.runs; ++r) {
      const RowRun run = runs_[r];
      const Real* first_x = x + run.first_column;
      if (is_stencil(run)) {
        for (int next = 0; next < run.rows; next += width) {
          // The last group overlaps the one before it.
          const int row = smaller(next, run.rows - width);
          Sum<Vector> sum{};
          add_rows(values + row * run.length, run.length, shapes + run.shape, first_x + row, sum);
          Reals::store(sums + row, sum.sum());
          proved &= sum.is_proved();
        }
      } else {
        for (int row = 0; row < run.rows; ++row) {
          Sum<Real> sum{};
          add_row(values + row * run.length, run.length, shapes + run.shape,
                  first_x + row * run.step, sum);
          sums[row] = sum.sum();
          proved &= sum.is_proved();
        }
      }
      values += run.rows * run.length;
      sums += run.rows;
    }
    return proved;
  }

  template <class Stored, class Sum>
  REPROSPARSE_HOT static void add_row(const Stored* values, Index length, const std::int32_t* shape,
                                      const Real* x, Sum& sum) {
    for (Index k = 0; k < length; k += sum_lanes) {
      prefetch<Isa>(values + k, prefetch_bytes);
      REPROSPARSE_UNROLL_HOT
      for (int lane = 0; lane < sum_lanes; ++lane) {
        if (k + lane < length) {
          sum.add(lane, multiply(Real{values[k + lane]}, x[shape[k + lane]]));
        }
      }
    }
  }

  template <class Stored, class Sum>
  REPROSPARSE_HOT static void add_rows(const Stored* values, Index length,
                                       const std::int32_t* shape, const Real* x, Sum& sum) {
    constexpr int line = cache_line_bytes / sizeof(Stored);
    for (Index k = 0; k < length; k += sum_lanes) {
      for (int i = 0; i < sum_lanes * width; i += line) {
        prefetch<Isa>(values + k * width + i, prefetch_bytes);
      }
      REPROSPARSE_UNROLL_HOT
      for (int lane = 0; lane < sum_lanes; lane += width) {
        if (k + lane < length) {
          add_block(values + k, length, shape + k, length - k, x, lane, sum);
        }
      }
    }
  }

  /// Adds `width` terms of `width` rows, from `first_lane` on and below `end_lane`.
  template <class Stored, class Sum>
  REPROSPARSE_HOT static void add_block(const Stored* values, Index length,
                                        const std::int32_t* shape, Index end_lane, const Real* x,
                                        int first_lane, Sum& sum) {
    Vector block[width];
    REPROSPARSE_UNROLL_HOT
    for (int row = 0; row < width; ++row) {
      block[row] = Reals::convert(values + row * length + first_lane);
    }
    Reals::transpose(block);
    REPROSPARSE_UNROLL_HOT
    for (int i = 0; i < width; ++i) {
      if (first_lane + i < end_lane) {
        sum.add(first_lane + i, block[i] * Reals::load(x + shape[first_lane + i]));
      }
    }
  }

  const RowRun* runs_;
  TileHeader header_;
};

}  // namespace reprosparse::impl::host
