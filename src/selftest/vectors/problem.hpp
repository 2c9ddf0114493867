#pragma once

#include "reprosparse/detail/ops/vectors.hpp"
#include "selftest/device_data.hpp"

namespace reprosparse::checking {

/// The alpha and the beta of all columns, or of each. Only the device can hold one for each.
struct Factors {
  Vector alpha{1};
  Vector beta{0};
  bool are_on_device = false;
};

struct UpdateProblem {
  detail::EntryTerm term = detail::EntryTerm::x;
  Factors factors;
  Vectors x;
  Vectors d;
  Vectors y;
  Storage storage = {};
};

struct GemvProblem {
  Mode mode = Mode::normal;
  Factors factors;
  /// Its columns.
  Vectors a;
  Vectors x;
  Vectors y;
  Storage storage = {};
};

Vectors reference_result(ScalarKind scalar, const UpdateProblem& problem);
Vectors reference_result(ScalarKind scalar, const GemvProblem& problem);

/// Into a third vector, into y and into x.
void verify(const Target& target, const UpdateProblem& problem);
/// With and without a workspace.
void verify(const Target& target, const GemvProblem& problem);

}  // namespace reprosparse::checking
