// Deals the rows of a sweep that polls to a GPU's waves.
#pragma once

#include "impl/ops/sweep/tiling.hpp"

namespace reprosparse::impl {

/// A wave's rows have one key, and its lanes suffice for them.
struct DealtRows {
  /// The row in each slot.
  IndexBuffer rows;
  /// For this call: how many waves start before each slot, and before the end.
  IndexBuffer waves_before;
};

/// By their levels, or by the `colours` that are given.
DealtRows deal_to_waves(Space space, const Terms& terms, Direction direction, const Levels* colours,
                        Lifetime lifetime);

}  // namespace reprosparse::impl
