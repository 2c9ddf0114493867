// The compiled side of reprosparse/assembly.hpp.
#pragma once

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

struct TransposeOperands {
  static constexpr const char* label = "ReproSparse::transpose";
  Matrix a;
};

ResultPointer<TransposeOperands> plan_result(Space space, const TransposeOperands& in, Mode mode,
                                             Owner owner, Lifetime lifetime);

/// A COO matrix.
struct Triplets {
  static constexpr const char* label = "ReproSparse::assemble";
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  IndexArray row_indices;
  IndexArray columns;
  Dense values;
};

ResultPointer<Triplets> plan_result(Space space, const Triplets& in, const AssemblyOptions& options,
                                    Owner owner, Lifetime lifetime);

}  // namespace reprosparse::detail
