#pragma once

#include <cstddef>

#include "reprosparse/error.hpp"
#include "reprosparse/options.hpp"

namespace reprosparse::detail {

/// Returns `product(options)`. What it keeps to go faster may take the room that its result needs,
/// so if memory runs out it starts again with no budget.
template <class Product>
auto with_less_memory_if_needed(SpgemmOptions options, const Product& product) {
  try {
    return product(options);
  } catch (const OutOfMemory&) {
    if (options.memory_budget == std::size_t{0}) {
      throw;
    }
  }
  options.memory_budget = 0;
  return product(options);
}

}  // namespace reprosparse::detail
