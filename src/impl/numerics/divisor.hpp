// Division of indices by a number that is known before a kernel starts.
#pragma once

#include <cstdint>

#include "impl/numerics/portability.hpp"

namespace reprosparse::impl {

/// Below 2^31, a quotient is one product with the rounded-up reciprocal (Granlund and Montgomery).
class Divisor {
 public:
  /// For a positive value.
  explicit Divisor(int value)
      : value_(value),
        shift_(value == 1 ? 31 : 63 - __builtin_clz(static_cast<unsigned>(value) - 1)),
        reciprocal_(static_cast<std::uint32_t>(((std::uint64_t{1} << shift_) - 1) / value + 1)) {}

  REPROSPARSE_INLINE int value() const { return value_; }

  // For numbers that are not negative.
  REPROSPARSE_INLINE int quotient(int number) const {
    return static_cast<int>(std::uint64_t{reciprocal_} * static_cast<unsigned>(number) >> shift_);
  }
  REPROSPARSE_INLINE std::int64_t quotient(std::int64_t number) const {
    return number >> 31 == 0 ? quotient(static_cast<int>(number)) : number / value_;
  }

 private:
  int value_;
  int shift_;
  std::uint32_t reciprocal_;
};

}  // namespace reprosparse::impl
