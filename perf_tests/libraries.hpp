#pragma once

#include <vector>

#include "contender.hpp"

namespace reprosparse::perf {

/// ReproSparse, then the peers that were built. Kokkos must be initialised.
std::vector<Library> built_libraries();

}  // namespace reprosparse::perf
