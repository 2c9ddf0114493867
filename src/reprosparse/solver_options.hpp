// The options and results of solve.hpp and preconditioner.hpp.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace reprosparse {

enum class Solver {
  cg,              ///< For a symmetric or Hermitian, definite A and preconditioner.
  gmres,           ///< Restarted, with the preconditioner on the right.
  flexible_gmres,  ///< The same for a preconditioner that varies. It keeps twice the vectors.
  bicgstab
};

/// What a monitor is told. Iteration 0 is the first guess.
struct Iteration {
  int number = 0;
  /// As in `SolveResult::history`.
  double residual = 0;
  /// Of the iterate, under `SolveOptions::fingerprints`.
  std::uint64_t fingerprint = 0;
};

struct SolveOptions {
  Solver solver = Solver::cg;
  /// The largest |b - A x| / |b| to accept. Unset, it is 1e-8, or 1e-5 in single precision.
  std::optional<double> tolerance = {};
  int max_iterations = 10000;
  /// GMRES starts again after this many iterations.
  int restart = 30;
  /// Called for each iteration, which the host then has to wait for.
  std::function<void(const Iteration&)> monitor = {};
  bool fingerprints = false;
};

enum class StopReason {
  converged,
  iteration_limit,
  not_finite,  ///< A NaN or an infinity, in the input or on the way.
  indefinite,  ///< CG found that A or the preconditioner is not definite.
  breakdown,   ///< The method would divide by zero.
  stagnation,  ///< Starting again did not reduce the true residual.
  divergence   ///< The residual grew by more than the precision can make up for.
};

struct SolveResult {
  StopReason reason = StopReason::converged;
  /// The reason as a phrase, with its cause.
  std::string message;
  int iterations = 0;
  /// |b - A x| / |b|, computed from the x that is returned.
  double residual = 0;
  /// That ratio for the first guess, then for each iteration as the method's recurrence has it.
  std::vector<double> history;

  bool converged() const { return reason == StopReason::converged; }
};

struct JacobiOptions {};

struct ChebyshevOptions {
  /// From 1 to 32. It takes one product with A less.
  int degree = 3;
};

struct MultigridOptions {
  /// Adjacent rows that belong to one node of the mesh. Unset, it is the rows for each point of the
  /// coordinates, or else 1.
  std::optional<int> unknowns_per_node = {};
  /// From 0 to 1: a coupling is weak below this fraction of the strongest in its row.
  double strength_threshold = 0.15;
  /// Of the Chebyshev smoother, before and after the coarse correction.
  int smoother_degree = 2;
  /// Keep the hierarchy's matrices in float. Vectors and sums keep the precision of A.
  bool single_precision = true;
};

/// The size of a matrix of a multigrid hierarchy.
struct LevelSize {
  std::int64_t rows = 0;
  std::int64_t entries = 0;
};

}  // namespace reprosparse
