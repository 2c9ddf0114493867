// The loops of run_scatter.hpp.
#pragma once

#include "impl/ops/spmv/host/scatter_sums.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Scalar>
class RunScatterSums {
 public:
  static void run(const SpmvCall& call, const RunScatter& plan) {
    Cursor at{plan.runs.data(), plan.places.data(), static_cast<const Scalar*>(call.values)};
    for (const Scatter::Stage& stage : plan.stages) {
      at = add_rows(call, plan.ring.as<Scalar>(), stage.rows, at);
      finish_columns(call, plan, stage.columns);
    }
  }

 private:
  using Place = RunScatter::Place;

  struct Cursor {
    const RunScatter::Run* run;
    const Place* places;
    const Scalar* values;
  };

  REPROSPARSE_OUT_OF_LINE static Cursor add_rows(const SpmvCall& call, Scalar* ring, Range rows,
                                                 Cursor at) {
    const Scalar* const x = static_cast<const Scalar*>(call.x.data);
    const bool conjugate = call.conjugate;
    for (Index row = rows.begin; row < rows.end; row += at.run++->rows) {
      const Index length = at.run->length;
      const Index count = at.run->rows;
      Index i = 0;
      if constexpr (!is_complex<Scalar>) {
        const auto take = [&](auto reals) REPROSPARSE_HOT {
          for (; i + reals.width <= count; i += reals.width) {
            add_side_by_side<decltype(reals)>(at, length, x + row + i, ring + i);
            at.values += reals.width * length;
          }
        };
        take(LaneSimd<Isa, Scalar>{});
        take(SimdUpTo<Isa, Scalar, sum_lanes / 2>{});
      }
      for (; i < count; ++i) {
        const Place* places = at.places;
        add_row<Isa, false>(at.values, places, at.run->length, x[row + i], conjugate, ring + i);
      }
      at.places += length;
    }
    return at;
  }

  /// Adds entry k of several rows at a time. That changes no sum: the terms of one lane come from
  /// rows at least `sum_lanes` apart.
  template <class Reals>
  REPROSPARSE_HOT static void add_side_by_side(const Cursor& at, Index length, const Scalar* x,
                                               Scalar* ring) {
    constexpr int width = Reals::width;
    constexpr int line = cache_line_bytes / sizeof(Scalar);
    const auto factors = Reals::load(x);
    for (Index first = 0; first < length; first += width) {
      typename Reals::Vector block[width];
      for (int i = 0; i < width * width; i += line) {
        prefetch<Isa>(at.values + first * width + i, prefetch_bytes);
      }
      REPROSPARSE_UNROLL_HOT
      for (int row = 0; row < width; ++row) {
        block[row] = Reals::load(at.values + row * length + first);
      }
      Reals::transpose(block);
      REPROSPARSE_UNROLL_HOT
      for (int k = 0; k < width; ++k) {
        if (first + k < length) {
          Scalar* const lanes = ring + at.places[first + k];
          Reals::store(lanes, Reals::load(lanes) + block[k] * factors);
        }
      }
    }
  }

  REPROSPARSE_OUT_OF_LINE static void finish_columns(const SpmvCall& call, const RunScatter& plan,
                                                     Range columns) {
    constexpr Index group = Scatter::group;
    const LastStep<Scalar> last(call);
    const bool only_stores = last.only_stores() && call.y.row_stride == 1;
    auto* const y = static_cast<Scalar*>(call.y.data);
    auto* const ring = plan.ring.as<Scalar>();
    const Index rows = call.y.rows;
    const Index mask = plan.mask;
    const Index lane_step = plan.lane_step;
    for (Index j = columns.begin; j < columns.end; j += group) {
      Scalar sums[group];
      finish_group<Isa>(ring + (j & mask), lane_step, sums);
      if (only_stores && j + group <= rows) {
        REPROSPARSE_NO_UNROLL_HOT
        for (Index i = 0; i < group; ++i) {
          y[j + i] = canonical(sums[i]);
        }
      } else {
        for (Index i = 0; i < smaller(group, rows - j); ++i) {
          last(j + i, 0, sums[i]);
        }
      }
    }
  }
};

}  // namespace reprosparse::impl::host
