// The tentative prolongator, which holds the near-null space cut into aggregates.
#pragma once

#include "impl/solvers/multigrid/aggregates.hpp"

namespace reprosparse::impl {

/// Vectors that A maps to nearly 0, for this call. With no columns, they are the constants: one for
/// each unknown of a node.
struct Modes {
  Dense vectors = {nullptr, 0, 0};
  Buffer storage = {};

  bool are_constants() const { return vectors.cols == 0; }
};

/// Translations and rotations, from real coordinates with a row for each node. A node's unknowns
/// are its displacements and then, if there are six, its rotations.
Modes rigid_body_modes(Space space, Ranks& ranks, const Dense& coordinates, const Unknowns& rows,
                       ScalarKind scalar);

struct Tentative {
  RankMatrix prolongator;
  /// What it maps to the modes that it was made for.
  Modes coarse_modes;
};

/// `aggregates.coarse` has an unknown a node for each mode.
Tentative tentative_prolongator(Space space, Ranks& ranks, const Aggregates& aggregates,
                                const Unknowns& rows, const Modes& modes, ScalarKind scalar,
                                Lifetime lifetime);

}  // namespace reprosparse::impl
