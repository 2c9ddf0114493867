// What a one-shot SpMV and a planned one share: the checks, and the way from operands to a call.
#pragma once

#include "impl/checks/checked_pattern.hpp"
#include "impl/ops/reorder/reorder.hpp"
#include "impl/ops/spmv/kernel.hpp"

namespace reprosparse::impl {

using detail::SpmvOperands;

/// Checks all but A's own arrays.
void check_vectors(Space space, const SpmvOperands& in, Mode mode);

/// A call with no matrix yet.
SpmvCall call_on_vectors(const SpmvOperands& in);

/// False if alpha is 0, or there are no vectors.
bool needs_matrix(const SpmvOperands& in);
/// For a product that needs no matrix, or whose rows are all empty.
void update_without_matrix(Space space, const SpmvOperands& in);

/// op(A), for a checked A. A transposed mode is mode N on the transposed pattern, which is why it
/// needs no atomics.
struct Operator {
  DerivedPattern transpose;
  Blocks blocks;
  SpmvOptions options;

  Operator(Space space, const Matrix& a, const Pattern& checked, const SpmvOptions& with,
           Lifetime lifetime);

  Pattern pattern(const Pattern& of_a) const {
    return transposes(options.mode) ? transpose.view() : of_a;
  }
  SpmvCall call(const Factor& a, const SpmvOperands& in) const;
};

/// Runs a call that has no plan.
void run_unplanned(Space space, const SpmvCall& call);

}  // namespace reprosparse::impl
