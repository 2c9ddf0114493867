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
};

/// y = op(A) * x, with `count` random columns in x and y.
SpmvProblem spmv_problem(Inputs& inputs, HostMatrix a, const SpmvOptions& options = {},
                         Index count = 1);
Vectors reference_result(ScalarKind scalar, const SpmvProblem& problem);

/// One-shot, planned, and planned with copied values.
void verify(const Target& target, const SpmvProblem& problem, const Vectors& expected);
void verify(const Target& target, const SpmvProblem& problem);

struct DeviceSpmv {
  DeviceSpmv(const Target& target, const SpmvProblem& problem);

  DeviceMatrix a;
  DeviceVectors x;
  DeviceVectors y;
  detail::SpmvOperands operands;
};

}  // namespace reprosparse::checking
