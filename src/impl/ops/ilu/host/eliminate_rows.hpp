// A CPU's numeric phase. A worker keeps its row in a buffer, and finds each column's place there in
// a table of its own, with no branch that depends on the pattern.
#pragma once

#include <cstdint>

#include "impl/ops/ilu/eliminate_row.hpp"
#include "impl/ops/sweep/host/tasks.hpp"

namespace reprosparse::impl::host {

/// A table for each queue of tasks. The low bits of a column index it, and they differ within a
/// row.
class PlaceTables {
 public:
  PlaceTables() = default;
  PlaceTables(Space space, const Pattern& lu, int queues);

  std::uint8_t* of(int queue) const { return places_.as<std::uint8_t>() + queue * size_; }
  Index mask() const { return size_ - 1; }
  /// Whether adjacent rows often have one pattern, so that steps may share their look-ups.
  bool has_nodes() const { return has_nodes_; }
  std::size_t bytes() const { return places_.bytes; }

 private:
  Index size_ = 0;
  bool has_nodes_ = false;
  Buffer places_;
};

void eliminate_rows(Space space, ScalarKind scalar, const EliminationCall& call, Tasks& tasks,
                    const PlaceTables& tables);

}  // namespace reprosparse::impl::host
