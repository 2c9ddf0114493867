#include "selftest/spmv/problem.hpp"

#include <array>
#include <string>
#include <utility>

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

}  // namespace

SpmvProblem spmv_problem(Inputs& inputs, HostMatrix a, const SpmvOptions& options, Index count) {
  const bool transposes = impl::transposes(options.mode);
  SpmvProblem problem;
  problem.x = inputs.vectors(transposes ? length(a.rows) : a.cols, count);
  problem.y = inputs.vectors(transposes ? a.cols : length(a.rows), count);
  problem.a = std::move(a);
  problem.options = options;
  return problem;
}

Vectors reference_result(ScalarKind scalar, const SpmvProblem& problem) {
  const Reference r(scalar);
  Vectors y = problem.y;
  const HostMatrix op_a = r.apply(problem.options.mode, problem.a);
  Vector terms;
  for (Index v = 0; v < length(y); ++v) {
    for (Index i = 0; i < length(op_a.rows); ++i) {
      terms.clear();
      for (const Entry& entry : op_a.rows[i]) {
        terms.push_back(r.multiply(entry.value, problem.x[v][entry.column]));
      }
      y[v][i] =
          r.update(problem.alpha, r.sum(terms, problem.options.summation), problem.beta, y[v][i]);
    }
  }
  return y;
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
      const FloatEnvironment application(target.modes);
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

}  // namespace reprosparse::checking
