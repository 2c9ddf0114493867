// A transposed product with one vector, for ranks of one CPU thread. It reads the caller's values
// once, in their own order.
//
// Most columns get all their terms from this rank, in global order, and a scatter sums those. The
// terms of the others wait in slots. Some slots then go to their columns' owners, and each owner
// sums the terms that it has in global order. So products travel, and neither x nor partial sums.
#pragma once

#include <memory>
#include <optional>

#include "impl/distributed/owned_rows.hpp"
#include "impl/ops/spmv/host/run_scatter.hpp"

namespace reprosparse::impl {

class ScatteredTranspose {
 public:
  /// Collective. It is null on all ranks unless it suits all.
  static std::unique_ptr<ScatteredTranspose> plan(Space space, const PlacedPattern& a,
                                                  const OwnedRows& transpose, ScalarKind scalar,
                                                  Summation summation);

  /// Collective.
  void apply(Space space, SpmvCall call, const void* values) const;

 private:
  /// Not collective. Returns whether it suits this rank.
  bool try_plan(Space space, const Pattern& a, const OwnedRows& transpose, ScalarKind scalar);

  std::optional<host::RunScatter> scatter_;
  /// The columns whose terms wait, and where each one's slots start.
  RowList waiting_;
  IndexBuffer starts_;
  /// So many slots are theirs. The terms that leave come next.
  Index kept_slots_ = 0;
  std::optional<Exchange> exchange_;
  IndexBuffer arrival_slots_;
  Buffer inbox_;
  Buffer waiting_y_;
  /// For an x that is strided, or overlaps y.
  Buffer x_;
};

}  // namespace reprosparse::impl
