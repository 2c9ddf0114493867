// Ranks as threads of one process. They take turns.
#pragma once

#include <functional>

#include "reprosparse/detail/ops/distributed.hpp"
#include "selftest/target.hpp"

namespace reprosparse::checking {

/// Kokkos' Threads space takes calls from the main thread alone, which is rank 0.
bool serves_many_ranks(Space space);

/// Calls `work` on each of so many ranks, and rethrows the first error. Where real ranks would wait
/// forever, it throws a `Mismatch`. An odd number of ranks exchange the device's memory directly.
void on_ranks(Space space, int ranks,
              const std::function<void(const detail::NetworkPointer&)>& work);

}  // namespace reprosparse::checking
