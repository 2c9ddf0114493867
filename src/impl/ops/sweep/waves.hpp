// Deals the rows of a sweep that polls to a GPU's waves.
#pragma once

#include "impl/ops/sweep/tiling.hpp"

namespace reprosparse::impl {

struct Waves {
  /// The row in each slot.
  IndexBuffer rows;
  /// The first slot of each wave, and the end of the last. A wave's rows have one key, and its
  /// lanes suffice for them.
  IndexBuffer starts;
  int count;
};

Waves deal_to_waves(Space space, const Terms& terms, const Sorted& tiles, Lifetime lifetime);

}  // namespace reprosparse::impl
