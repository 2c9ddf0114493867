// Tells whether a matrix's values have changed, at the speed of memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/runtime/backend.hpp"

namespace reprosparse::impl {

/// On a host only. Like the hash of a pattern, it is never stored, and guards against accidents.
std::uint64_t hash_of_values(Space space, const void* values, std::size_t bytes);

}  // namespace reprosparse::impl
