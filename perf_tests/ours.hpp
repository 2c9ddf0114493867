// ReproSparse itself, through its public API.
#pragma once

#include <cstdint>

#include "contender.hpp"

namespace reprosparse::perf {

Library reprosparse_library();

/// Of arrays on the device.
std::uint64_t fingerprint_of(const Sparse& c);
std::uint64_t fingerprint_of(const Dense& y);

/// The same solver as `reprosparse_library` has, for arrays on the host: on Serial, if the
/// benchmarks themselves run on the CPU. Runs it, and returns the fingerprint of its result.
std::uint64_t fingerprint_on_host(const Problem& host);

}  // namespace reprosparse::perf
