#pragma once

#include "impl/ops/reorder/reorder.hpp"

namespace reprosparse::impl {

/// `a` with each row sorted. Duplicates keep their order.
DerivedPattern with_sorted_rows(Space space, const Pattern& a, Index longest_row,
                                Lifetime lifetime);

}  // namespace reprosparse::impl
