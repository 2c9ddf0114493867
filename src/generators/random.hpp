// Counter-based random numbers: each is a function of a seed and a position, never of a thread.
#pragma once

#include <cstdint>

#include "impl/numerics/arithmetic.hpp"

namespace reprosparse::generators {

using impl::mix;

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(mix(seed)) {}

  /// An independent stream for one row, point or edge.
  Random fork(std::int64_t index) const {
    return Random(state_ + static_cast<std::uint64_t>(index));
  }

  std::uint64_t bits() { return mix(state_++); }

  /// A number in [0, bound), for a bound below 2^31.
  std::int32_t below(std::int64_t bound) {
    return static_cast<std::int32_t>(((bits() >> 31) * static_cast<std::uint64_t>(bound)) >> 33);
  }

  /// An odd multiple of 2^-52 in (-1, 1). No step rounds, so no compiler flag can change it.
  double value_at(std::int64_t index) const {
    const std::uint64_t odd = (mix(state_ + static_cast<std::uint64_t>(index)) >> 11) | 1U;
    return static_cast<double>(static_cast<std::int64_t>(odd) - (std::int64_t{1} << 52)) * 0x1p-52;
  }

 private:
  std::uint64_t state_;
};

}  // namespace reprosparse::generators
