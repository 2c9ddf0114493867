// An operation with its inputs. `verify` runs it in every way that the library offers, and throws
// a `Mismatch` unless each of them gives the expected bits.
#pragma once

#include <memory>

#include "reprosparse/detail/core.hpp"
#include "selftest/device_data.hpp"
#include "selftest/inputs.hpp"

namespace reprosparse::checking {

using detail::Lifetime;
using detail::Operation;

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

/// The members are those of `detail::Operands`; assembly takes `coo` in place of `a`.
struct ResultProblem {
  Operation operation = Operation::product;
  HostMatrix a;
  HostMatrix b;
  HostMatrix c;
  HostCoo coo;
  Value omega;
  Vector inverse_diagonal;
  SpgemmOptions options;
  AssemblyOptions assembly;
  Storage storage;
};

ResultProblem product_problem(HostMatrix a, HostMatrix b);
ResultProblem galerkin_problem(HostMatrix r, HostMatrix a, HostMatrix p, Mode mode_r);
ResultProblem jacobi_problem(Inputs& inputs, HostMatrix a, HostMatrix b);
ResultProblem transpose_problem(HostMatrix a, Mode mode = Mode::transpose);
ResultProblem assembly_problem(HostCoo a);
HostMatrix reference_result(ScalarKind scalar, const ResultProblem& problem);

/// One-shot; planned on other values and refreshed twice; and the same with no memory budget.
void verify(const Target& target, const ResultProblem& problem, const HostMatrix& expected);
void verify(const Target& target, const ResultProblem& problem);

class DeviceOperands {
 public:
  DeviceOperands(const Target& target, const ResultProblem& problem);

  const detail::Operands& raw() const { return raw_; }
  std::unique_ptr<detail::ResultState> plan(Lifetime lifetime = Lifetime::plan) const {
    return plan(options_, lifetime);
  }
  std::unique_ptr<detail::ResultState> plan(const SpgemmOptions& options, Lifetime lifetime) const;
  /// Arrays of the size that the plan asks for, not yet written.
  DeviceMatrix room_for(const detail::ResultState& plan) const;
  /// Runs the numeric phase into new arrays.
  DeviceMatrix fill(detail::ResultState& plan) const;
  void refresh(detail::ResultState& plan, const DeviceMatrix& result) const;
  /// Overwrites the matrices' values in place.
  void set_values(const ResultProblem& problem) const;
  void spoil_values() const;

 private:
  Target target_;
  Operation operation_;
  SpgemmOptions options_;
  Storage storage_;
  std::vector<DeviceMatrix> matrices_;
  DeviceVectors inverse_diagonal_;
  detail::Operands raw_;
};

/// Checks dot(x, y) and norm2(x).
void verify_dot(const Target& target, const Vector& x, const Vector& y,
                const Storage& storage = {});
Value device_dot(const Target& target, const Vector& x, const Vector& y,
                 const Storage& storage = {});
double device_norm2(const Target& target, const Vector& x, const Storage& storage = {});

}  // namespace reprosparse::checking
