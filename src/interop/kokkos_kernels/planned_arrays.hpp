// How a handle's plan knows the pattern that it was built for, whose arrays it does not own.
#pragma once

#include "impl/checks/known_pattern.hpp"
#include "reprosparse/detail/core.hpp"

namespace reprosparse::impl {

class PlannedArrays {
 public:
  /// Validates `a`, and fences.
  PlannedArrays(Space space, const Matrix& a)
      : backend_(space.backend), a_(a), summary_(detail::summarise(space, a)) {
    a_.values = nullptr;
  }

  /// With no values.
  const Matrix& matrix() const { return a_; }

  /// Whether `a` has the planned pattern in the planned arrays. It fences.
  bool holds(Space space, const Matrix& a) const {
    return has_addresses(space, a) && detail::summarise(space, a).hash == summary_.hash;
  }

  /// The same for a call that promises that pattern. Only a sort may have changed it.
  bool still_holds(Space space, const Matrix& a) const {
    return summary_.sorted && !checks_every_call() ? has_addresses(space, a) : holds(space, a);
  }

  bool has_addresses(Space space, const Matrix& a) const {
    return space.backend == backend_ && a.scalar == a_.scalar && same_pattern_arrays(a, a_);
  }

 private:
  const Backend* backend_;
  Matrix a_;
  detail::PatternSummary summary_;
};

}  // namespace reprosparse::impl
