#pragma once

#include "impl/ops/reductions/sums.hpp"

namespace reprosparse::impl {

/// For the kinds dot, sum and norm1, which take an accumulator for each part of x's values.
inline void add_terms(Space space, Reduction kind, const Dense& x, const Dense& y,
                      LongAccumulator* sums) {
  kind == Reduction::dot ? add_products(space, x, y, true, sums)
                         : add_entries(space, x, kind == Reduction::norm1, sums);
}

/// Queues a checked reduction whose results stay on the device.
void reduce_on_device(Space space, Reduction kind, const Dense& x, const Dense& y,
                      const Dense& results, const Scratch& scratch);

}  // namespace reprosparse::impl
