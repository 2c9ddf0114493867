// Seeded systems of the kinds that multigrid is for.
#pragma once

#include "selftest/solvers/problem.hpp"

namespace reprosparse::checking {

struct Diffusion {
  Index width;
  Index height;
  /// Scales the couplings between lines of the grid.
  double anisotropy = 1;
  /// If not, the matrix is singular, and b is in its range.
  bool is_grounded = true;
  /// An upwind flow along the lines, which makes the matrix non-symmetric.
  double flow = 0;
};

/// A 5-point stencil with conductivities from 1 to 2. Complex ones are Hermitian.
SolveProblem diffusion_system(Inputs& inputs, ScalarKind scalar, const Diffusion& grid);

/// Replaces a row by that of the identity. Its column stays unless it `is_eliminated`.
void constrain(SolveProblem& problem, Index row, bool is_eliminated);

/// A block of jittered points that springs join, with its coordinates. One side is held. A depth of
/// 1 gives two unknowns a node, and any other three.
SolveProblem truss_system(Inputs& inputs, ScalarKind scalar, Index width, Index height,
                          Index depth);

}  // namespace reprosparse::checking
