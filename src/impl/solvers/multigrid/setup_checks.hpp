// Checks of a multigrid's set-up, against the rows of one rank.
#pragma once

#include "impl/solvers/ranks.hpp"
#include "reprosparse/detail/ops/solvers.hpp"

namespace reprosparse::impl {

/// The rows of a node, from the options and the coordinates, which must agree.
int unknowns_per_node(const detail::MultigridSetup& setup, Index rows);

void check_modes(Space space, const Dense& modes, const RankMatrix& a);

}  // namespace reprosparse::impl
