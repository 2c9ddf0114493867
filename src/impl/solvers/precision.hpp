// A hierarchy's matrices in single precision.
#pragma once

#include "impl/solvers/ranks.hpp"

namespace reprosparse::impl {

/// The same pattern with values of another precision, or `a` itself if it has that one.
RankMatrix in_precision(Space space, const RankMatrix& a, ScalarKind scalar, Lifetime lifetime);

/// Rounds values to single precision, in place.
void round_to_single(Space space, const RankMatrix& a);

}  // namespace reprosparse::impl
