#pragma once

#include "impl/ops/sweep/terms.hpp"

namespace reprosparse::impl::host {

/// The serial loop, with a thread for each right-hand side. For a single solve, it takes less time
/// than finding an order for more threads would.
void substitute(Space space, const Terms& terms, const TriangularOptions& options,
                const void* values, const Dense& b, const Dense& x);

}  // namespace reprosparse::impl::host
