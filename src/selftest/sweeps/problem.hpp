// Triangular solves, Gauss-Seidel and ILU: their problems, references and checks.
#pragma once

#include <string>

#include "reprosparse/detail/ops/gauss_seidel.hpp"
#include "reprosparse/detail/ops/ilu.hpp"
#include "reprosparse/detail/ops/triangular.hpp"
#include "selftest/device_data.hpp"
#include "selftest/inputs.hpp"
#include "selftest/reference.hpp"

namespace reprosparse::checking {

struct TriangularProblem {
  HostMatrix a;
  Vectors b;
  TriangularOptions options = {};
  Storage storage = {};
};

struct GaussSeidelProblem {
  HostMatrix a;
  Vectors b;
  Vectors x;
  GaussSeidelOptions options = {};
  Sweep direction = Sweep::symmetric;
  int count = 1;
  Value omega = 1;
  Storage storage = {};
};

struct IluProblem {
  HostMatrix a;
  Vectors b;
  IluOptions options = {};
  Storage storage = {};
};

/// `a` with a diagonal that outweighs each row, so that long chains of rows stay finite. A row
/// that has none gets one at a random place, or in order if the row is sorted.
HostMatrix with_strong_diagonal(Inputs& inputs, ScalarKind scalar, HostMatrix a);

/// These follow IEEE arithmetic, also where a diagonal is zero.
Vectors reference_result(ScalarKind scalar, const TriangularProblem& problem);
Vectors reference_result(ScalarKind scalar, const GaussSeidelProblem& problem);

struct ReferenceIlu {
  HostMatrix factors;
  /// A's row of the first zero pivot, or -1.
  Index zero_pivot = -1;
  /// The result of `apply`.
  Vectors x;
};
ReferenceIlu reference_result(ScalarKind scalar, const IluProblem& problem);

/// Each runs all the ways to solve its problem. A's diagonal is whole and has no zero, unless it
/// is not needed. A zero pivot must be refused.
void verify(const Target& target, const TriangularProblem& problem);
void verify(const Target& target, const GaussSeidelProblem& problem);
void verify(const Target& target, const IluProblem& problem);

}  // namespace reprosparse::checking
