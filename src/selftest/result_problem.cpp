#include <array>
#include <string>
#include <utility>

#include "selftest/problems.hpp"
#include "selftest/reference.hpp"

namespace reprosparse::checking {
namespace {

std::string name_of(Operation operation) {
  constexpr std::array<const char*, 5> names{"SpGEMM", "Galerkin product", "Jacobi product",
                                             "transpose", "assembly"};
  return names.at(static_cast<std::size_t>(operation));
}

bool multiplies(Operation operation) {
  return operation != Operation::transpose && operation != Operation::assembly;
}

}  // namespace

ResultProblem product_problem(HostMatrix a, HostMatrix b) {
  ResultProblem problem;
  problem.a = std::move(a);
  problem.b = std::move(b);
  return problem;
}

ResultProblem galerkin_problem(HostMatrix r, HostMatrix a, HostMatrix p, Mode mode_r) {
  ResultProblem problem = product_problem(std::move(r), std::move(a));
  problem.operation = Operation::galerkin;
  problem.c = std::move(p);
  problem.options.mode_a = mode_r;
  return problem;
}

ResultProblem jacobi_problem(Inputs& inputs, HostMatrix a, HostMatrix b) {
  ResultProblem problem = product_problem(std::move(a), std::move(b));
  problem.operation = Operation::jacobi;
  problem.omega = inputs.value();
  problem.inverse_diagonal = inputs.vector(length(problem.a.rows));
  return problem;
}

ResultProblem transpose_problem(HostMatrix a, Mode mode) {
  ResultProblem problem = product_problem(std::move(a), {});
  problem.operation = Operation::transpose;
  problem.options.mode_a = mode;
  return problem;
}

ResultProblem assembly_problem(HostCoo a) {
  ResultProblem problem;
  problem.operation = Operation::assembly;
  problem.coo = std::move(a);
  return problem;
}

HostMatrix reference_result(ScalarKind scalar, const ResultProblem& problem) {
  const Reference reference(scalar);
  HostMatrix op_a = reference.apply(problem.options.mode_a, problem.a);
  switch (problem.operation) {
    case Operation::product:
      return reference.product(op_a, reference.apply(problem.options.mode_b, problem.b));
    case Operation::galerkin:
      return reference.product(op_a, reference.product(problem.b, problem.c));
    case Operation::jacobi:
      return reference.jacobi(problem.omega, problem.inverse_diagonal, problem.a, problem.b);
    case Operation::assembly:
      return reference.assemble(problem.coo);
    case Operation::transpose:
      break;
  }
  return op_a;
}

DeviceOperands::DeviceOperands(const Target& target, const ResultProblem& problem)
    : target_(target),
      operation_(problem.operation),
      options_(problem.options),
      storage_(problem.storage),
      inverse_diagonal_(target, {problem.inverse_diagonal}, storage_) {
  raw_.a =
      (operation_ == Operation::assembly ? matrices_.emplace_back(target, problem.coo, storage_)
                                         : matrices_.emplace_back(target, problem.a, storage_))
          .raw();
  raw_.assembly = problem.assembly;
  if (multiplies(operation_)) {
    raw_.b = matrices_.emplace_back(target, problem.b, storage_).raw();
  }
  if (operation_ == Operation::galerkin) {
    raw_.c = matrices_.emplace_back(target, problem.c, storage_).raw();
  }
  if (operation_ == Operation::jacobi) {
    raw_.omega = to_number(target.scalar, problem.omega);
    raw_.inverse_diagonal = inverse_diagonal_.raw();
  }
}

std::unique_ptr<detail::ResultState> DeviceOperands::plan(const SpgemmOptions& options,
                                                          Lifetime lifetime) const {
  const ScopedModes application(target_.modes);
  return detail::plan_result(target_.space, operation_, raw_,
                             std::make_shared<std::vector<DeviceMatrix>>(matrices_), options,
                             lifetime);
}

DeviceMatrix DeviceOperands::room_for(const detail::ResultState& plan) const {
  return {target_, plan.rows(), plan.cols(), plan.nnz(), storage_};
}

DeviceMatrix DeviceOperands::fill(detail::ResultState& plan) const {
  DeviceMatrix result = room_for(plan);
  const ScopedModes application(target_.modes);
  plan.fill(target_.space, raw_, result.raw(), result.owner());
  return result;
}

void DeviceOperands::refresh(detail::ResultState& plan, const DeviceMatrix& result) const {
  const ScopedModes application(target_.modes);
  plan.refresh(target_.space, raw_, result.raw());
}

void DeviceOperands::set_values(const ResultProblem& problem) const {
  if (operation_ == Operation::assembly) {
    matrices_.front().set_values(problem.coo);
    return;
  }
  const std::array<const HostMatrix*, 3> sources{&problem.a, &problem.b, &problem.c};
  for (std::size_t k = 0; k < matrices_.size(); ++k) {
    matrices_[k].set_values(*sources.at(k));
  }
}

void DeviceOperands::spoil_values() const {
  for (const DeviceMatrix& matrix : matrices_) {
    matrix.spoil_values();
  }
}

void verify(const Target& target, const ResultProblem& problem, const HostMatrix& expected) {
  const std::string name = name_of(problem.operation);
  const DeviceOperands in(target, problem);
  require_same("one-shot " + name, in.fill(*in.plan(Lifetime::call)).download(), expected);

  const auto reuse = [&](const std::string& kernel, const SpgemmOptions& options, int repeats) {
    in.spoil_values();
    const auto plan = in.plan(options, Lifetime::plan);
    const DeviceMatrix result = in.fill(*plan);
    in.set_values(problem);
    for (int repeat = 1; repeat <= repeats; ++repeat) {
      result.spoil_values();
      in.refresh(*plan, result);
      require_same(kernel + ", repeat " + std::to_string(repeat), result.download(), expected);
    }
  };
  // The first repeat may write a record that the second replays.
  reuse("planned " + name, problem.options, 2);
  if (multiplies(problem.operation)) {
    SpgemmOptions frugal = problem.options;
    frugal.memory_budget = 0;
    reuse("planned " + name + " with no memory budget", frugal, 1);
  }
}

void verify(const Target& target, const ResultProblem& problem) {
  verify(target, problem, reference_result(target.scalar, problem));
}

}  // namespace reprosparse::checking
