// The compiled side of reprosparse/spgemm.hpp.
#pragma once

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

struct SpgemmOperands {
  static constexpr const char* label = "ReproSparse::spgemm";
  Matrix a;
  Matrix b;
};

ResultPointer<SpgemmOperands> plan_result(Space space, const SpgemmOperands& in,
                                          const SpgemmOptions& options, Owner owner,
                                          Lifetime lifetime);

}  // namespace reprosparse::detail
