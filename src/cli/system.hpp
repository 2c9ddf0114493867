// A timed Krylov solve on one back end. The matrix must already be there.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cli/products.hpp"
#include "cli/settings.hpp"
#include "reprosparse/detail/ops/solvers.hpp"

namespace reprosparse::cli {

/// All of a solve but its matrix. The arrays are on the host.
struct System {
  Dense host_b;
  std::optional<Dense> host_coordinates;
  Method preconditioner = Method::multigrid;
  std::optional<int> unknowns_per_node = {};
  SolveOptions options = {};
};

struct Solved : Timed<Dense> {
  /// For each column of b, up to the first that does not converge.
  std::vector<SolveResult> results;
  std::vector<LevelSize> levels;
};

/// CG if A and its conjugate transpose give the same product with the default x, or else GMRES.
Solver usual_solver(Space space, const Sparse& a);

/// Null for `Method::none`.
std::unique_ptr<detail::PreconditionerState> set_up(Space space, const Sparse& a,
                                                    const System& system);

/// From x = 0.
Solved run_solve(Space space, const Sparse& a, const System& system);

}  // namespace reprosparse::cli
