// A whole Krylov solve: passes of a method, each judged by the true residual that it leaves.
#pragma once

#include <functional>

#include "impl/solvers/krylov/method.hpp"
#include "reprosparse/solver_options.hpp"

namespace reprosparse::impl {

using Fingerprint = std::function<std::uint64_t(const Dense&)>;

/// b and x are the rank's share of one vector each, and may be strided. It needs a
/// `FloatEnvironment`.
SolveResult solve_in_passes(const KrylovSystem& system, const Dense& b, const Dense& x,
                            const SolveOptions& options, const Fingerprint& fingerprint);

}  // namespace reprosparse::impl
