// Loops over the OpenMP threads, or over one thread in a build without OpenMP.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "impl/runtime/threads.hpp"

namespace reprosparse::generators {

/// Enough pieces to even out the rows of a power-law graph on a many-core node.
constexpr std::int64_t max_pieces = 4096;

/// Calls `body(piece)` for every piece below `count`, in any order. It must not throw.
template <class Body>
void for_pieces(std::int64_t count, const Body& body) {
  std::atomic<std::int64_t> next{0};
  const int threads = count > 1 ? impl::usual_threads() : 1;
  impl::run_on_threads(threads, threads, [&](int /*worker*/) {
    for (std::int64_t piece = next++; piece < count; piece = next++) {
      body(piece);
    }
  });
}

/// Calls `body(i)` for every i below `count`, at least `grain` of them in a row on one thread.
template <class Body>
void for_each(std::int64_t count, std::int64_t grain, const Body& body) {
  const std::int64_t size = std::max(grain, count / max_pieces);
  for_pieces((count + size - 1) / size, [&](std::int64_t piece) {
    const std::int64_t end = std::min(count, (piece + 1) * size);
    for (std::int64_t i = piece * size; i < end; ++i) {
      body(i);
    }
  });
}

/// Grains for a body that handles a matrix row, and for one that handles an array element. The
/// second spans a huge page of doubles, so that threads do not wait for each other's page faults.
constexpr std::int64_t row_grain = 64;
constexpr std::int64_t element_grain = std::int64_t{1} << 18;

}  // namespace reprosparse::generators
