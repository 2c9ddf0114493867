#pragma once

#include "impl/ops/reductions/sums.hpp"

namespace reprosparse::impl {

/// For the kinds dot, sum and norm1, which take an accumulator for each part of x's values.
inline void add_terms(Space space, Reduction kind, const Dense& x, const Dense& y,
                      LongAccumulator* sums) {
  kind == Reduction::dot ? add_products(space, x, y, true, sums)
                         : add_entries(space, x, kind == Reduction::norm1, sums);
}

/// There is room for a result of each of x's columns, in the right type.
inline void check_results(Reduction kind, const Dense& x, const Dense& results) {
  const bool is_norm = kind != Reduction::dot && kind != Reduction::sum;
  check_scalar("the View of results", results.scalar, is_norm ? real_kind(x.scalar) : x.scalar);
  if (results.rows != x.cols) {
    fail("sizes do not match: x has ", x.cols, " columns, but there is room for ", results.rows,
         " results");
  }
}

/// Queues a checked reduction whose results stay on the device.
void reduce_on_device(Space space, Reduction kind, const Dense& x, const Dense& y,
                      const Dense& results, const Scratch& scratch);

// For a kernel that adds the terms of a sum itself, to an accumulator for each part.

LongAccumulator* zeroed_sum(Space space, const Scratch& scratch);
void round_on_device(Space space, LongAccumulator* sum, const Dense& result);

}  // namespace reprosparse::impl
