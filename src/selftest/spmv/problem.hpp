#pragma once

#include "reprosparse/detail/ops/spmv.hpp"
#include "selftest/device_data.hpp"
#include "selftest/inputs.hpp"

namespace reprosparse::checking {

struct SpmvProblem {
  HostMatrix a;
  Vectors x;
  Vectors y;
  Value alpha = 1;
  Value beta = 0;
  SpmvOptions options;
  Storage storage;
  /// A's values are rounded to single precision, and stored so if that type was built. A plan that
  /// copies them does so in any build.
  bool is_mixed = false;

  // The fused steps. Each is left out while its vectors are.
  Vectors b = {};
  Vectors d = {};
  Vectors z = {};
  Value update_alpha = 1;
  Value update_beta = 0;
  Vectors w = {};
};

/// y = op(A) * x, with `count` random columns in x and y.
SpmvProblem spmv_problem(Inputs& inputs, HostMatrix a, const SpmvOptions& options = {},
                         Index count = 1);

enum class Fused { nothing, residual, scaled_update, dot };
void add_fused_step(Inputs& inputs, SpmvProblem& problem, Fused step);

Vectors reference_result(ScalarKind scalar, const SpmvProblem& problem);

/// One-shot, planned, planned with copied values and, if transposed, guarded.
void verify(const Target& target, const SpmvProblem& problem, const Vectors& expected);
void verify(const Target& target, const SpmvProblem& problem);

struct DeviceSpmv {
  DeviceSpmv(const Target& target, const SpmvProblem& problem);

  DeviceMatrix a;
  DeviceVectors x;
  DeviceVectors y;
  detail::SpmvOperands operands;
  std::vector<DeviceVectors> fused_inputs;
};

}  // namespace reprosparse::checking
