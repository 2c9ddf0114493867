// Finds the blocks of a CSR matrix without moving its values.
#pragma once

#include <optional>

#include "impl/checks/checked_pattern.hpp"
#include "impl/ops/reorder/reorder.hpp"

namespace reprosparse::impl {

/// The pattern of the blocks, if the rows are sorted and their entries form whole blocks of this
/// size, which divides the matrix's. It waits.
std::optional<DerivedPattern> whole_blocks(Space space, const Pattern& a, const PatternStats& stats,
                                           BlockSize block, Lifetime lifetime);

}  // namespace reprosparse::impl
