#include "selftest/spmv/problem.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "selftest/reductions/problem.hpp"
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
  if (problem.storage.block_rows * problem.storage.block_cols > 1) {
    text += ", blocks of " + std::to_string(problem.storage.block_rows) + " x " +
            std::to_string(problem.storage.block_cols);
  }
  return text + (problem.is_mixed ? ", mixed)" : ")");
}

HostMatrix stored_matrix(ScalarKind scalar, const SpmvProblem& problem) {
  HostMatrix a = problem.a;
  if (problem.is_mixed) {
    const Reference single(impl::single_kind(scalar));
    for (Row& row : a.rows) {
      for (Entry& entry : row) {
        entry.value = single.stored(entry.value);
      }
    }
  }
  return a;
}

Target target_of_matrix(Target target, const SpmvProblem& problem) {
  const std::vector<ScalarKind> built = built_scalars();
  const ScalarKind single = impl::single_kind(target.scalar);
  if (problem.is_mixed && std::count(built.begin(), built.end(), single) > 0) {
    target.scalar = single;
  }
  return target;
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

void add_fused_step(Inputs& inputs, SpmvProblem& problem, Fused step) {
  const auto like_y = [&] { return inputs.vectors(length(problem.y[0]), length(problem.y)); };
  if (step == Fused::residual || step == Fused::scaled_update) {
    problem.alpha = -1;
    problem.beta = 1;
    problem.b = like_y();
  }
  if (step == Fused::scaled_update) {
    problem.d = inputs.below(2) == 0 ? like_y() : Vectors{like_y()[0]};
    problem.z = like_y();
    problem.update_alpha = inputs.value();
    problem.update_beta = inputs.value();
  }
  if (step == Fused::dot) {
    problem.w = like_y();
  }
}

Vectors reference_result(ScalarKind scalar, const SpmvProblem& problem) {
  const Reference r(scalar);
  Vectors y = problem.b.empty() ? problem.y : problem.b;
  const HostMatrix op_a = r.apply(problem.options.mode, stored_matrix(scalar, problem));
  Vector terms;
  for (Index v = 0; v < length(y); ++v) {
    for (Index i = 0; i < length(op_a.rows); ++i) {
      terms.clear();
      for (const Entry& entry : op_a.rows[i]) {
        terms.push_back(r.multiply(entry.value, problem.x[v][entry.column]));
      }
      y[v][i] =
          r.update(problem.alpha, r.sum(terms, problem.options.summation), problem.beta, y[v][i]);
      if (!problem.d.empty()) {
        y[v][i] =
            r.update(problem.update_alpha, r.multiply(problem.d[v % length(problem.d)][i], y[v][i]),
                     problem.update_beta, problem.z[v][i]);
      }
    }
  }
  return y;
}

DeviceSpmv::DeviceSpmv(const Target& target, const SpmvProblem& problem)
    : a(target_of_matrix(target, problem), stored_matrix(target.scalar, problem), problem.storage),
      x(target, problem.x, problem.storage),
      y(target, problem.y, problem.storage),
      operands{to_number(target.scalar, problem.alpha), a.raw(), x.raw(),
               to_number(target.scalar, problem.beta), y.raw()} {
  const auto placed = [&](const Vectors& vectors) {
    return fused_inputs.emplace_back(target, vectors, problem.storage).raw();
  };
  if (!problem.b.empty()) {
    operands.b = placed(problem.b);
  }
  if (!problem.d.empty()) {
    operands.update = {to_number(target.scalar, problem.update_alpha), placed(problem.d),
                       to_number(target.scalar, problem.update_beta), placed(problem.z)};
  }
  if (!problem.w.empty()) {
    operands.dot = {placed(problem.w), {}, nullptr};
  }
}

void verify(const Target& target, const SpmvProblem& problem, const Vectors& expected) {
  const Space space = target.space;
  DeviceSpmv in(target, problem);
  const detail::Scratch scratch =
      problem.w.empty() ? detail::Scratch{} : detail::allocate_scratch(space);
  Vector dots;
  for (Index v = 0; v < length(problem.w); ++v) {
    dots.push_back(reference_dot(target.scalar, problem.w[v], expected[v]));
  }
  const auto run = [&](const char* kernel, const auto& multiply) {
    const DeviceVectors y(target, problem.y, problem.storage);
    const DeviceVectors results(target, {Vector(dots.size(), 7)});
    in.operands.y = y.raw();
    if (in.operands.dot) {
      in.operands.dot = {in.operands.dot->w, results.raw(), &scratch};
    }
    {
      const FloatEnvironment application(target.modes);
      multiply();
    }
    require_same(kernel + describe(problem), y.download(), expected);
    require_same(kernel + describe(problem) + ": the dot", results.download(), {dots});
  };
  if (dots.empty()) {
    run("one-shot SpMV", [&] { detail::spmv(space, in.operands, problem.options); });
  }
  if (dots.empty() && !space.backend->is_host() &&
      problem.options.summation == Summation::ordered && !impl::transposes(problem.options.mode)) {
    in.operands.expects_short_rows = true;
    run("SpMV that expects short rows", [&] { detail::spmv(space, in.operands, problem.options); });
    in.operands.expects_short_rows = false;
  }

  // The plans are built on other values, which they must not remember.
  SpmvOptions copying = problem.options;
  copying.copy_values = true;
  copying.compress_values |= problem.is_mixed;
  in.a.spoil_values();
  const auto plan = detail::plan_spmv(space, in.a.raw(), in.a.owner(), problem.options);
  const auto copying_plan = detail::plan_spmv(space, in.a.raw(), in.a.owner(), copying);
  const auto guarded_plan = impl::transposes(problem.options.mode) && dots.empty()
                                ? detail::plan_guarded_spmv(space, in.a.raw(), problem.options)
                                : nullptr;
  in.a.set_values(stored_matrix(target.scalar, problem));
  if (guarded_plan) {
    run("guarded SpMV", [&] { guarded_plan->try_apply(space, in.operands); });
  }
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
