// Finds the rows of B that are shifted copies of one another, as on a structured mesh. Rows of C
// that are made of such rows repeat one another too; see `Repeat`.
#pragma once

#include "impl/ops/spgemm/host/task.hpp"

namespace reprosparse::impl::host {

/// From a sample. B's columns have 32 bits, here and below.
bool has_many_like_rows(const Pattern& b);

/// A `RowShape` for each row of B.
Buffer find_shapes(Space space, const Pattern& b);

}  // namespace reprosparse::impl::host
