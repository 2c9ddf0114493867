// The loops of scatter.hpp.
#pragma once

#include "impl/launch/host/simd.hpp"
#include "impl/ops/spmv/host/loops.hpp"

namespace reprosparse::impl::host {

/// Adds a row's products with `factor` to their places in the ring, and moves on past the row.
template <class Isa, bool IsScattered, class Scalar, class Stored>
REPROSPARSE_HOT inline void add_row(const Stored*& value, const Scatter::Place*& place,
                                    Scatter::Place length, Scalar factor, bool conjugate,
                                    Scalar* ring) {
  const auto take = [&](int count) REPROSPARSE_HOT {
    REPROSPARSE_UNROLL_HOT
    for (int i = 0; i < count; ++i) {
      if constexpr (IsScattered) {
        __builtin_prefetch(ring + place[i + lanes_ahead], 1);
      }
      Scalar& lane = ring[place[i]];
      lane = add(lane, multiply(conjugate_if(conjugate, widened_to<Scalar>(value[i])), factor));
    }
    place += count;
    value += count;
  };
  for (;; length -= 8) {
    prefetch<Isa>(value, prefetch_bytes);
    prefetch<Isa>(place, tile_entries * sizeof(*place));
    if (length < 8) {
      break;
    }
    take(8);
  }
  if ((length & 4) != 0) {
    take(4);
  }
  if ((length & 2) != 0) {
    take(2);
  }
  if ((length & 1) != 0) {
    take(1);
  }
}

/// Joins the lanes of a group of columns, which lie `lane_step` apart, and clears them.
template <class Isa, class Scalar>
REPROSPARSE_HOT inline void finish_group(Scalar* ring, Index lane_step, Scalar* sums) {
  using Real = RealOf<Scalar>;
  constexpr int count = Scatter::group * ScalarTraits<Scalar>::parts;
  using Reals = SimdUpTo<Isa, Real, count>;
  for (int first = 0; first < count; first += Reals::width) {
    typename Reals::Vector lanes[sum_lanes];
    REPROSPARSE_UNROLL_HOT
    for (Index lane = 0; lane < sum_lanes; ++lane) {
      Real* const parts = reinterpret_cast<Real*>(ring + lane * lane_step) + first;
      lanes[lane] = Reals::load(parts);
      Reals::store(parts, typename Reals::Vector{});
    }
    Reals::store(reinterpret_cast<Real*>(sums) + first, join_lane_vectors<Isa>(lanes));
  }
}

/// `Stored` is the type of the matrix's values.
template <class Isa, class Scalar, class Stored>
class ScatterSums {
 public:
  static bool run(const SpmvCall& call, const Scatter& plan, Index vector) {
    auto* const sums = static_cast<Scalar*>(plan.sums);
    auto* const ring = static_cast<Scalar*>(plan.ring);
    for (Index s = 0; s < plan.stage_count; ++s) {
      const Scatter::Stage stage = plan.stages[s];
      if (!(call.a.columns.wide ? has_columns<std::uint64_t>(call, plan, stage)
                                : has_columns<std::uint32_t>(call, plan, stage))) {
        return false;
      }
      plan.is_scattered ? add_rows<true>(call, plan, stage.rows, vector)
                        : add_rows<false>(call, plan, stage.rows, vector);
      for (Index j = stage.columns.begin; j < stage.columns.end; j += Scatter::group) {
        finish_group<Isa>(ring + Scatter::place_of(j & plan.mask), Scatter::group, sums + j);
      }
    }
    const LastStep<Scalar> last(call);
    const Index rows = call.y.rows;
    if (last.only_stores() && call.y.row_stride == 1) {
      Scalar* __restrict const y = &Strided<Scalar>(call.y)(0, vector);
      for (Index j = 0; j < rows; ++j) {
        y[j] = canonical(sums[j]);
      }
    } else {
      for (Index j = 0; j < rows; ++j) {
        last(j, vector, sums[j]);
      }
    }
    return true;
  }

 private:
  using Place = Scatter::Place;

  template <class Column>
  static bool has_columns(const SpmvCall& call, const Scatter& plan, const Scatter::Stage& stage) {
    const Index first = plan.offsets[stage.rows.begin];
    const Index count = plan.offsets[stage.rows.end] - first;
    const Column* const columns = static_cast<const Column*>(call.a.columns.data) + first;
    const Place* const places = plan.places + (first - plan.offsets[0]);
    const auto first_column = static_cast<Column>(stage.columns.begin);
    Column differences = 0;
    for (Index k = 0; k < count; ++k) {
      differences |= Scatter::mismatch<Column>(columns[k], places[k], first_column, plan.mask);
    }
    return differences == 0;
  }

  template <bool IsScattered>
  REPROSPARSE_OUT_OF_LINE static void add_rows(const SpmvCall& call, const Scatter& plan,
                                               Range rows, Index vector) {
    const Place* const offsets = plan.offsets;
    const Place* place = plan.places + (offsets[rows.begin] - offsets[0]);
    const Stored* value = static_cast<const Stored*>(call.values) + offsets[rows.begin];
    const Strided<const Scalar> x(call.x);
    const bool conjugate = call.conjugate;
    auto* const ring = static_cast<Scalar*>(plan.ring);
    for (Index row = rows.begin; row < rows.end; ++row) {
      add_row<Isa, IsScattered>(value, place, offsets[row + 1] - offsets[row], x(row, vector),
                                conjugate, ring);
    }
  }
};

}  // namespace reprosparse::impl::host
