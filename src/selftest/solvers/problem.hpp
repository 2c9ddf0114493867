// A whole solve: its problem, its reference and its check.
#pragma once

#include <optional>

#include "reprosparse/detail/ops/solvers.hpp"
#include "selftest/inputs.hpp"
#include "selftest/solvers/krylov.hpp"

namespace reprosparse::checking {

struct SolveProblem {
  HostMatrix a;
  Vector b;
  /// A `MultigridSetup` has only its options here.
  std::optional<detail::PreconditionerSetup> preconditioner = {};
  SolveOptions options = {};
  /// Empty for 0.
  Vector first_guess = {};
  /// Doubles, with a column for each axis.
  Vectors coordinates = {};
  Vectors near_null_space = {};
  /// If it has rows, the preconditioner is set up for it, and then updated to `a`.
  HostMatrix earlier = {};
  Storage storage = {};
};

/// No preconditioner, and each kind with its default options.
std::vector<std::optional<detail::PreconditionerSetup>> all_preconditioners();
constexpr Solver all_solvers[] = {Solver::cg, Solver::gmres, Solver::flexible_gmres,
                                  Solver::bicgstab};

ReferenceSolve reference_result(ScalarKind scalar, const SolveProblem& problem);

/// The problem on a back end, with its preconditioner set up.
class DeviceSolve {
 public:
  DeviceSolve(const Target& target, const SolveProblem& problem);

  /// Improves x.
  SolveResult run(const SolveOptions& options) const;

  DeviceMatrix a;
  DeviceVectors b;
  DeviceVectors x;
  std::unique_ptr<detail::PreconditionerState> preconditioner;

 private:
  Target target_;
};

/// Compares x, the reason for stopping, the true residual and the history. Returns the result.
SolveResult verify(const Target& target, const SolveProblem& problem);

}  // namespace reprosparse::checking
