// The compiled side of reprosparse/graph.hpp.
#pragma once

#include <optional>

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

std::int64_t colour_rows(Space space, const Matrix& a, const IndexArray& colours,
                         const std::optional<IndexArray>& global_rows);
std::int64_t distance2_independent_set(Space space, const Matrix& a, const IndexArray& members,
                                       const std::optional<IndexArray>& global_rows);

}  // namespace reprosparse::detail
