// The compiled side of reprosparse/spadd.hpp.
#pragma once

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

/// The symbolic phase reads the matrices alone.
struct SpaddOperands {
  static constexpr const char* label = "ReproSparse::spadd";
  Matrix a;
  Matrix b;
  Number alpha = {};
  Number beta = {};
};

ResultPointer<SpaddOperands> plan_result(Space space, const SpaddOperands& in,
                                         const SpaddOptions& options, Owner owner,
                                         Lifetime lifetime);

}  // namespace reprosparse::detail
