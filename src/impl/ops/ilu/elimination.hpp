// The numeric phase of ILU. Row i needs the rows of its entries in L, as a solve with L does.
#pragma once

#include "impl/ops/ilu/factor_pattern.hpp"
#include "impl/ops/ilu/gpu/polled_elimination.hpp"
#include "impl/ops/ilu/host/eliminate_rows.hpp"
#include "impl/ops/sweep/schedule.hpp"

namespace reprosparse::impl {

class Elimination {
 public:
  /// The terms are those of the factors' pattern.
  Elimination(Space space, const FactorPattern& lu, const Terms& lower, const Terms& upper,
              ScalarKind scalar);

  /// Factors A. Returns the first row with a zero pivot, or the number of rows.
  Index run(Space space, const FactorPattern& lu, const void* values) const;

  /// L without its ones, and U.
  const void* factors() const { return factors_.memory.get(); }
  Indices diagonals() const { return diagonals_.view(); }
  std::size_t bytes() const {
    return schedule_.bytes() + diagonals_.buffer.bytes + factors_.bytes + tables_.bytes();
  }

 private:
  void pad_levels(Space space, const Levels& levels, Index rows);

  ScalarKind scalar_;
  IndexBuffer diagonals_;
  Buffer factors_;
  Schedule schedule_;
  /// Only on a host.
  host::PlaceTables tables_;
  /// Only where rows poll.
  gpu::EliminationShape shape_;
};

}  // namespace reprosparse::impl
