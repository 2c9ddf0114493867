#pragma once

#include "impl/solvers/ranks.hpp"

namespace reprosparse::impl {

/// `Ranks::galerkin` on one device.
std::unique_ptr<RankGalerkin> local_galerkin(BlockSize nodes);

}  // namespace reprosparse::impl
