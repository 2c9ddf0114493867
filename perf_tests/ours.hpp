// ReproSparse itself, through its public API.
#pragma once

#include <cstdint>

#include "contender.hpp"

namespace reprosparse::perf {

Library reprosparse_library();

/// Of the result that any library's solver has left on the device.
std::uint64_t fingerprint_of(const Problem& problem, Solver& solver);

/// Solves a problem on host arrays: on Serial, if the benchmarks themselves run on the CPU. A fused
/// operation takes its separate steps. Returns the fingerprint of the result.
std::uint64_t fingerprint_on_host(const Problem& host);

}  // namespace reprosparse::perf
