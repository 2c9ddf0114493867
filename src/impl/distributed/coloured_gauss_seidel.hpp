#pragma once

#include "impl/distributed/network_ranks.hpp"
#include "impl/solvers/rank_preconditioner.hpp"

namespace reprosparse::impl {

/// One symmetric sweep from zero, colour by colour. Each colour ends with an exchange of its
/// ghosts.
std::unique_ptr<RankPreconditioner> make_coloured_gauss_seidel(Space space, NetworkRanks& ranks,
                                                               const RankMatrix& a,
                                                               const Unknowns& rows);

}  // namespace reprosparse::impl
