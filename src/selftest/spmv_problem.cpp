#include <array>
#include <string>
#include <utility>

#include "selftest/problems.hpp"
#include "selftest/reference.hpp"

namespace reprosparse::checking {
namespace {

std::string describe(const SpmvProblem& problem) {
  constexpr std::array<const char*, 4> modes{"N", "C", "T", "H"};
  constexpr std::array<const char*, 5> layouts{"left", "right", "padded left", "padded right",
                                               "strided"};
  std::string text = " (mode ";
  text += modes.at(static_cast<std::size_t>(problem.options.mode));
  text += problem.options.summation == Summation::exact ? ", exact" : ", ordered";
  if (problem.x.size() > 1) {
    text += ", " + std::to_string(problem.x.size()) + " vectors, layout ";
    text += layouts.at(static_cast<std::size_t>(problem.storage.layout));
  }
  return text + ")";
}

template <class Reduce>
Value reduced(const Target& target, const Reduce& reduce) {
  detail::Number number;
  {
    const ScopedModes application(target.modes);
    number = reduce();
  }
  return from_number(target.scalar, number);
}

}  // namespace

SpmvProblem spmv_problem(Inputs& inputs, HostMatrix a, const SpmvOptions& options, Index count) {
  const bool transposes =
      options.mode == Mode::transpose || options.mode == Mode::conjugate_transpose;
  SpmvProblem problem;
  problem.x = inputs.vectors(transposes ? length(a.rows) : a.cols, count);
  problem.y = inputs.vectors(transposes ? a.cols : length(a.rows), count);
  problem.a = std::move(a);
  problem.options = options;
  return problem;
}

Vectors reference_result(ScalarKind scalar, const SpmvProblem& problem) {
  return Reference(scalar).spmv(problem.alpha, problem.a, problem.x, problem.beta, problem.y,
                                problem.options);
}

DeviceSpmv::DeviceSpmv(const Target& target, const SpmvProblem& problem)
    : a(target, problem.a, problem.storage),
      x(target, problem.x, problem.storage),
      y(target, problem.y, problem.storage),
      operands{to_number(target.scalar, problem.alpha), a.raw(), x.raw(),
               to_number(target.scalar, problem.beta), y.raw()} {}

void verify(const Target& target, const SpmvProblem& problem, const Vectors& expected) {
  const Space space = target.space;
  DeviceSpmv in(target, problem);
  const auto run = [&](const char* kernel, const auto& multiply) {
    const DeviceVectors y(target, problem.y, problem.storage);
    in.operands.y = y.raw();
    {
      const ScopedModes application(target.modes);
      multiply();
    }
    require_same(kernel + describe(problem), y.download(), expected);
  };
  run("one-shot SpMV", [&] { detail::spmv(space, in.operands, problem.options); });

  // The plans are built on other values, which they must not remember.
  SpmvOptions copying = problem.options;
  copying.copy_values = true;
  in.a.spoil_values();
  const auto plan = detail::plan_spmv(space, in.a.raw(), in.a.owner(), problem.options);
  const auto copying_plan = detail::plan_spmv(space, in.a.raw(), in.a.owner(), copying);
  in.a.set_values(problem.a);
  run("planned SpMV", [&] { plan->apply(space, in.operands); });
  run("SpMV with copied values", [&] {
    copying_plan->update_values(space, in.a.raw());
    copying_plan->apply(space, in.operands);
  });
}

void verify(const Target& target, const SpmvProblem& problem) {
  verify(target, problem, reference_result(target.scalar, problem));
}

Value device_dot(const Target& target, const Vector& x, const Vector& y, const Storage& storage) {
  const DeviceVectors left(target, {x}, storage);
  const DeviceVectors right(target, {y}, storage);
  return reduced(target, [&] { return detail::dot(target.space, left.raw(), right.raw()); });
}

double device_norm2(const Target& target, const Vector& x, const Storage& storage) {
  const DeviceVectors stored(target, {x}, storage);
  return reduced(target, [&] { return detail::norm2(target.space, stored.raw()); }).re;
}

void verify_dot(const Target& target, const Vector& x, const Vector& y, const Storage& storage) {
  const Reference reference(target.scalar);
  require_same("dot", Vectors{{device_dot(target, x, y, storage)}}, Vectors{{reference.dot(x, y)}});
  require_same("norm2", Vectors{{Value(device_norm2(target, x, storage))}},
               Vectors{{Value(reference.norm2(x))}});
}

}  // namespace reprosparse::checking
