// Runs an operation that makes a matrix in every way that the library offers. A problem has a
// `name`, `options`, a `storage`, `operands(Uploads&)` for the library and `reference(Reference)`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include "reprosparse/detail/ops/assembly.hpp"
#include "selftest/device_data.hpp"
#include "selftest/inputs.hpp"
#include "selftest/reference.hpp"

namespace reprosparse::checking {

/// Puts a problem's operands on a back end, and keeps them. After `rewind`, the same matrices come
/// again and get new values in place.
class Uploads {
 public:
  Uploads(const Target& target, const Storage& storage) : target_(target), storage_(storage) {}

  detail::Matrix operator()(const HostMatrix& a) { return next(a); }
  detail::Triplets operator()(const HostCoo& a) {
    const detail::Matrix m = next(a);
    return {m.rows, m.cols, m.offsets, m.columns, {m.values, m.num_values, 1, 1, 0, m.scalar}};
  }
  detail::Dense operator()(const Vector& x) {
    return vectors_.emplace_back(target_, Vectors{x}, storage_).raw();
  }
  detail::Number operator()(Value a) const { return to_number(target_.scalar, a); }

  void rewind() { done_ = 0; }
  const std::vector<DeviceMatrix>& matrices() const { return matrices_; }

 private:
  template <class Host>
  detail::Matrix next(const Host& a) {
    if (done_ == matrices_.size()) {
      Storage own = storage_;
      if (own.operand_blocks) {
        own.block_rows = own.operand_blocks->at(done_).rows;
        own.block_cols = own.operand_blocks->at(done_).cols;
      }
      matrices_.emplace_back(target_, a, own);
    } else {
      matrices_[done_].set_values(a);
    }
    return matrices_[done_++].raw();
  }

  Target target_;
  Storage storage_;
  std::vector<DeviceMatrix> matrices_;
  std::vector<DeviceVectors> vectors_;
  std::size_t done_ = 0;
};

template <class Problem>
class DeviceOperands {
 public:
  using In = decltype(std::declval<Problem>().operands(std::declval<Uploads&>()));
  using Plan = detail::ResultState<In>;

  DeviceOperands(const Target& target, const Problem& problem)
      : options(problem.options),
        target_(target),
        storage_(problem.storage),
        uploads_(target, storage_),
        raw_(problem.operands(uploads_)) {}

  const In& raw() const { return raw_; }
  const std::vector<DeviceMatrix>& matrices() const { return uploads_.matrices(); }

  std::unique_ptr<Plan> plan(Lifetime lifetime = Lifetime::plan) const {
    const FloatEnvironment application(target_.modes);
    return plan_result(target_.space, raw_, options, std::make_shared<Uploads>(uploads_), lifetime);
  }

  /// Arrays of the size that the plan asks for, not yet written.
  DeviceMatrix room_for(const Plan& plan) const {
    return {target_, plan.rows(), plan.cols(), plan.nnz(), storage_};
  }

  /// Runs the numeric phase into new arrays.
  DeviceMatrix fill(Plan& plan) const {
    DeviceMatrix result = room_for(plan);
    const FloatEnvironment application(target_.modes);
    plan.fill(target_.space, raw_, result.raw(), result.owner());
    return result;
  }

  void refresh(Plan& plan, const DeviceMatrix& result) const {
    const FloatEnvironment application(target_.modes);
    plan.refresh(target_.space, raw_, result.raw());
  }

  /// Overwrites the matrices' values in place.
  void set_values(const Problem& problem) const {
    Uploads again = uploads_;
    again.rewind();
    problem.operands(again);
  }

  decltype(Problem::options) options;

 private:
  Target target_;
  Storage storage_;
  Uploads uploads_;
  In raw_;
};

template <class Problem>
HostMatrix reference_result(ScalarKind scalar, const Problem& problem) {
  return problem.reference(Reference(scalar));
}

/// One-shot; planned on other values and refreshed twice; and the same with less memory budget.
/// Throws a `Mismatch` unless each gives the expected bits.
template <class Problem>
void verify(const Target& target, const Problem& problem, const HostMatrix& expected) {
  const std::string name = Problem::name;
  DeviceOperands in(target, problem);
  require_same("one-shot " + name, in.fill(*in.plan(Lifetime::call)).download(), expected);

  const auto reuse = [&](const std::string& kernel, int repeats) {
    for (const DeviceMatrix& matrix : in.matrices()) {
      matrix.spoil_values();
    }
    const auto plan = in.plan();
    const DeviceMatrix result = in.fill(*plan);
    in.set_values(problem);
    const std::size_t before = plan->memory_bytes();
    for (int repeat = 1; repeat <= repeats; ++repeat) {
      result.spoil_values();
      in.refresh(*plan, result);
      require_same(kernel + ", repeat " + std::to_string(repeat), result.download(), expected);
    }
    return plan->memory_bytes() - std::min(before, plan->memory_bytes());
  };
  // The first repeat may write a record that the second replays.
  [[maybe_unused]] const std::size_t recorded = reuse("planned " + name, 2);
  if constexpr (std::is_same_v<decltype(in.options), SpgemmOptions>) {
    if (recorded > 0 && !target.space.backend->is_host()) {
      // A device has a smaller kind of record too.
      in.options.memory_budget = recorded - 1;
      reuse("planned " + name + " with a smaller record", 1);
    }
    in.options.memory_budget = 0;
    reuse("planned " + name + " with no memory budget", 1);
  }
}

template <class Problem>
void verify(const Target& target, const Problem& problem) {
  verify(target, problem, reference_result(target.scalar, problem));
}

}  // namespace reprosparse::checking
