// A CPU's rows. A triangular solve with 32-bit indices has loops of its own, and any other sweep
// takes `SolveRow`.
#pragma once

#include <cstdint>

#include "impl/launch/host/instruction_sets.hpp"
#include "impl/ops/sweep/host/tasks.hpp"
#include "impl/ops/sweep/packed_rows.hpp"

namespace reprosparse::impl::host {

/// Where the next slot has the next row, and that repeats this one a column on, as in a stencil,
/// neither's indices need be read.
struct RowRuns {
  /// For each slot, how far the next one's values lie, or 0 if it is no repeat.
  const std::int8_t* strides;
  /// From one row to the next: 1 or -1.
  Index step;
  /// Whether each thread's own cache holds its rows.
  bool are_cached;
  /// Whether several threads write x.
  bool are_shared;
};

/// The `strides` of rows whose columns are the caller's. Empty if the loops could not use them.
Buffer find_row_runs(Space space, const PackedView& a, Indices rows, Index step);

void solve_rows(Space space, Tasks& tasks, const SweepCall& call, const RowRuns& runs);

using NarrowSolve = void (*)(const SweepCall& call, const RowRuns& runs, Range slots, Index vector);

// per_isa.cpp
template <InstructionSet Set>
NarrowSolve narrow_solve(ScalarKind scalar, bool is_copied);

}  // namespace reprosparse::impl::host
