// The compiled side of reprosparse/multigrid.hpp.
#pragma once

#include "reprosparse/detail/core.hpp"

namespace reprosparse::detail {

struct GalerkinOperands {
  static constexpr const char* label = "ReproSparse::galerkin";
  Matrix r;
  Matrix a;
  Matrix p;
};

ResultPointer<GalerkinOperands> plan_result(Space space, const GalerkinOperands& in,
                                            const SpgemmOptions& options, Owner owner,
                                            Lifetime lifetime);

/// The symbolic phase reads the matrices alone.
struct JacobiOperands {
  static constexpr const char* label = "ReproSparse::jacobi";
  Matrix a;
  Matrix b;
  Number omega = {};
  Dense inverse_diagonal = {};
};

ResultPointer<JacobiOperands> plan_result(Space space, const JacobiOperands& in,
                                          const SpgemmOptions& options, Owner owner,
                                          Lifetime lifetime);

}  // namespace reprosparse::detail
