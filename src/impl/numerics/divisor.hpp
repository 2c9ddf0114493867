// Division of indices by a number that is known before a kernel starts.
#pragma once

#include <cstdint>

#include "impl/numerics/portability.hpp"

namespace reprosparse::impl {

/// A quotient is the top half of a product with the rounded-up reciprocal (Granlund and
/// Montgomery).
class Divisor {
 public:
  /// For a positive value.
  explicit Divisor(int value) : reciprocal_((std::uint64_t{1} << 63) / value + 1) {}

  /// For a number that is not negative, and whose product with the value is below 2^63.
  REPROSPARSE_INLINE std::int64_t quotient(std::int64_t number) const {
    const std::uint64_t twice = 2 * static_cast<std::uint64_t>(number);
#if defined(__CUDA_ARCH__)
    return static_cast<std::int64_t>(__umul64hi(twice, reciprocal_));
#else
    constexpr std::uint64_t low = 0xffffffff;
    const std::uint64_t first =
        (twice >> 32) * (reciprocal_ & low) + ((twice & low) * (reciprocal_ & low) >> 32);
    const std::uint64_t second = (twice & low) * (reciprocal_ >> 32) + (first & low);
    return static_cast<std::int64_t>((twice >> 32) * (reciprocal_ >> 32) + (first >> 32) +
                                     (second >> 32));
#endif
  }

 private:
  std::uint64_t reciprocal_;
};

}  // namespace reprosparse::impl
