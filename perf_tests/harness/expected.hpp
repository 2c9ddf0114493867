// The bits that ReproSparse must give.
#pragma once

#include <cstdint>

#include "contender.hpp"

namespace reprosparse::perf {

/// The fingerprint of a problem on host arrays, where x(i, j) is element i + j of `x.data`.
/// Ordered sums are worked out here, from the contract and with none of the library's code.
std::uint64_t expected_fingerprint(const Problem& host);

std::uint64_t fingerprint_of(double dot);

}  // namespace reprosparse::perf
