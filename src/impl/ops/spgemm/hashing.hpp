// The hash of a column, for the hashmap accumulators. A table takes its top bits.
#pragma once

#include <cstdint>

#include "impl/numerics/portability.hpp"

namespace reprosparse::impl {

/// Fibonacci hashing: the runs and strides of a mesh collide less than random keys would.
REPROSPARSE_INLINE std::uint32_t first_probe(std::uint32_t key) { return key * 0x9e3779b1U; }

}  // namespace reprosparse::impl
