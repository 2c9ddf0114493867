// Finds lines of a grid that one thread can solve in lockstep, so that their divisions overlap.
#pragma once

#include "impl/ops/sweep/host/solve_rows.hpp"

namespace reprosparse::impl::host {

/// A sweep's indices by slot.
struct NarrowPattern {
  const std::int32_t* rows;
  const std::int32_t* offsets;
  const std::int32_t* columns;
};

/// Runs with one stencil, in the order of their slots. Each row needs the one before it, in the
/// term next to the diagonal, and no row further along another line. Between two lines there may be
/// one more slot, which needs none of them: the start of a grid's line.
struct Lines {
  /// More would spill from the registers.
  static constexpr int most = 4;

  /// Each one's first slot.
  Index firsts[most];
  int count;
  Index rows;
};

/// From a run that starts these slots. Fewer than two lines mean that it has no company.
Lines find_lines(const NarrowPattern& a, const RowRuns& runs, Range slots);

}  // namespace reprosparse::impl::host
