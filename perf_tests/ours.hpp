// ReproSparse itself, through its public API.
#pragma once

#include <cstdint>

#include "contender.hpp"

namespace reprosparse::perf {

Library reprosparse_library();

/// Of arrays on the device.
std::uint64_t fingerprint_of(const Sparse& c);
std::uint64_t fingerprint_of(const Dense& y);

/// The fingerprint of an exact SpMV or dot product of host arrays, from a host back end: Serial if
/// the benchmarks themselves run on the CPU.
std::uint64_t exact_fingerprint_on_host(const Problem& host);

}  // namespace reprosparse::perf
