#pragma once

#include "reprosparse/solver_options.hpp"
#include "selftest/solvers/algebra.hpp"

namespace reprosparse::checking {

struct ReferenceSolve {
  Vector x;
  /// Without its message.
  SolveResult result;
};

/// For a finite b that is not 0, and a finite x. An empty preconditioner stands for none.
ReferenceSolve reference_solve(ScalarKind scalar, const VectorMap& a,
                               const VectorMap& preconditioner, const Vector& b, const Vector& x,
                               const SolveOptions& options);

}  // namespace reprosparse::checking
