#pragma once

#include <memory>

#include "impl/ops/spmv/operands.hpp"

namespace reprosparse::impl::host {

/// A guarded plan for one worker, which reads A in its own order. Null unless that suits the call.
std::unique_ptr<detail::GuardedSpmv> plan_scatter(Space space, const Matrix& a,
                                                  const SpmvOptions& options);

}  // namespace reprosparse::impl::host
