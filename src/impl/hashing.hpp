// Double hashing of columns, for the hashmap accumulators. A table takes the top bits of each hash.
#pragma once

#include <cstdint>

#include "impl/portability.hpp"

namespace reprosparse::impl {

/// Fibonacci hashing: the runs and strides of a mesh collide less than random keys would.
REPROSPARSE_INLINE std::uint32_t first_probe(std::uint32_t key) { return key * 0x9e3779b1U; }

/// The distance between a key's probes, which must be made odd to reach every slot. Any multiplier
/// has strides that all collide, so this hash is not linear: such keys part at their second probe.
REPROSPARSE_INLINE std::uint32_t probe_step(std::uint32_t key) {
  const std::uint32_t hash = first_probe(key);
  return (hash ^ hash >> 13) * 0x85ebca6bU;
}

}  // namespace reprosparse::impl
