// One worker meets the terms of each column in the contract's order, so it needs no transpose.
//
// A plan gives each entry a place in a ring: the lane of its column's sum. The ring holds only the
// columns under way. Comparing the places with the caller's columns is the guard, so the sums wait
// in an array of their own until all have been compared.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "impl/ops/spmv/operands.hpp"

namespace reprosparse::impl::host {

struct Scatter {
  using Place = std::uint32_t;

  /// Neighbouring rows. Their columns are within one turn of the ring from the first.
  struct Stage {
    Range rows;
    /// Those that are complete after these rows, and not before. They are whole groups.
    Range columns;
  };

  /// One lane of this many neighbouring columns lies together, and then their next lane.
  static constexpr Place group = 8;

  /// That of lane 0, for a column that is counted from the start of the ring.
  template <class Column>
  static constexpr Column place_of(Column column) {
    return column / group * group * sum_lanes + column % group;
  }

  /// Not 0 unless `column` is the one that has `place` in a stage that starts at column `first`.
  template <class Column>
  static constexpr Column mismatch(Column column, Place place, Column first, Column mask) {
    constexpr Place lane_bits = (sum_lanes - 1) * group;
    return (place_of<Column>(column & mask) ^ (place & ~lane_bits)) | ((column - first) & ~mask);
  }

  const Stage* stages;
  Index stage_count;
  /// The caller's.
  const Place* offsets;
  /// From the first offset on, and followed by `lanes_ahead` zeros.
  const Place* places;
  /// The ring's columns, a power of two, less one.
  Place mask;
  /// Many entries go to lanes that are in no near cache.
  bool is_scattered;
  /// All zeros between calls.
  void* ring;
  void* sums;
};

/// The stages of a pattern's rows. Entries with a column beyond the pattern's do not count.
struct ScatterStages {
  std::vector<Scatter::Stage> list;
  /// What the ring must hold, a power of two.
  Index ring_columns = Scatter::group;
  /// See `Scatter`.
  bool is_scattered = false;

  ScatterStages(const Pattern& a, Index stage_entries);

  bool has_small_ring(Index entries, ScalarKind scalar) const;
};

/// A guarded plan for one worker, which reads A in its own order. Null unless that suits the call.
std::unique_ptr<detail::GuardedSpmv> plan_scatter(Space space, const Matrix& a,
                                                  const SpmvOptions& options);

}  // namespace reprosparse::impl::host
