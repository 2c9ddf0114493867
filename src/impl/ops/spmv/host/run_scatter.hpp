// The scatter of scatter.hpp for a pattern that needs no guard, and so no place for each entry.
//
// One lane of all the ring's columns lies together. A stencil's row then has the places of the row
// before, moved by one, and a run of such rows keeps only its first. An entry may go to a slot
// behind the ring instead, where its term waits for the caller.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "impl/ops/spmv/host/scatter.hpp"

namespace reprosparse::impl::host {

struct RunScatter {
  using Place = Scatter::Place;

  struct Run {
    std::int32_t rows;
    std::int32_t length;
  };

  /// Column `a.cols + s` stands for slot s. No other may have more entries than a chunk, or two in
  /// one row. There is no plan if the ring would be large, or its lanes far apart.
  static std::optional<RunScatter> plan(Space space, const Pattern& a, Index slots,
                                        ScalarKind scalar);

  /// Computes the call's y, with a sum of 0 where a column has only slots. The call has one vector,
  /// and the values of the untransposed matrix.
  void apply(Space space, const SpmvCall& call) const;

  std::vector<Scatter::Stage> stages;
  std::vector<Run> runs;
  /// Those of each run's first row.
  std::vector<Place> places;
  /// The ring's columns, a power of two, less one.
  Index mask;
  Index lane_step;
  /// With the slots. All must be zeros before a call, which leaves the ring so.
  Buffer ring;
  void* slots;
};

}  // namespace reprosparse::impl::host
